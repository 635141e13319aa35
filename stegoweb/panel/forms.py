"""Training, filling a pool from a corpus, and importing a model."""

import tempfile
from pathlib import Path
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.text import slugify

import stego
from stego import limits
from stegoweb.catalog import registry
from stegoweb.catalog.models import POOL_STRINGS, LanguageModel
from stegoweb.jobs.models import Job

from . import orders

METHODS = [(each.name, f"{each.name.upper()}: {each.summary}") for each in stego.list_methods() if each.trainable]
PRESETS = [
    ("default", "Default: good covers in minutes or hours"),
    ("long", "Long: five times the epochs, for a GPU"),
    ("everyday", "As the bundled model, with 512 units: for a GPU and a large corpus"),
    ("paper-256", "The paper's, with 256 units"),
    ("paper-128", "The paper's, with 128 units"),
    ("tiny", "Tiny: a quick trial, with poor covers"),
]
SPEAKERS_OFFERED = 200


def megabytes(size: int) -> str:
    return f"{size / 1e6:.3g} MB" if 10**5 <= size < 10**9 else f"{size:,} bytes"


def _save(upload: UploadedFile, path: Path) -> None:
    with path.open("wb") as stream:
        stream.writelines(upload.chunks())
    upload.seek(0)


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        return [forms.FileField.clean(self, upload) for upload in data or []]


class NameField(forms.CharField):
    """People type “My letters”. Commands and addresses are better off with my-letters."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=60, **kwargs)

    def to_python(self, value: Any) -> str:
        typed = super().to_python(value) or ""
        if typed and not slugify(typed):
            raise forms.ValidationError("Put some Latin letters or digits in the name.")
        return slugify(typed)

    def validate(self, value: str) -> None:
        super().validate(value)
        try:
            registry.check_name(value)
        except stego.InputError as error:
            raise forms.ValidationError(str(error)) from None


class CorpusForm(forms.Form):
    uploads = FilesField(
        label="Text files",
        required=False,
        help_text=f"Prose or a chat's export, {megabytes(limits.CORPUS_BYTES)} in all at most. "
        "They are deleted when the job ends.",
    )
    speaker = forms.CharField(
        label="Whose messages",
        required=False,
        max_length=200,
        help_text="For a chat only: a name as the export has it. Leave it empty to be shown the names.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        from stego.training import installed_corpora

        super().__init__(*args, **kwargs)
        if corpora := [(source, source.removeprefix("nltk:")) for source in installed_corpora()]:
            label = "Or an installed NLTK corpus"
            self.fields["nltk"] = forms.ChoiceField(label=label, choices=[("", "None"), *corpora], required=False)
            self.order_fields(self.field_order)

    def clean_uploads(self) -> list[UploadedFile]:
        uploads = self.cleaned_data["uploads"]
        if (size := sum(upload.size for upload in uploads)) > limits.CORPUS_BYTES:
            limit = megabytes(limits.CORPUS_BYTES)
            raise forms.ValidationError(f"A corpus can be {limit} at most. This is {size:,} bytes.")
        return uploads

    def clean(self) -> None:
        uploads, nltk = self.cleaned_data.pop("uploads", None), self.cleaned_data.pop("nltk", None)
        if uploads and nltk:
            self.add_error("uploads", "Choose files or an NLTK corpus, not both.")
        elif not (uploads or nltk or self.has_error("uploads")):
            self.add_error("uploads", "Choose the text to learn from.")
        elif uploads and not self.has_error("speaker"):
            self._check_speaker(uploads)
        self.cleaned_data["corpus"] = uploads or nltk

    def _check_speaker(self, uploads: list[UploadedFile]) -> None:
        """Asks now, since a job cannot. Whatever else is wrong with the corpus, the job will say."""
        from stego.training import read_corpus

        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, str(number)) for number in range(len(uploads))]
            for path, upload in zip(paths, uploads, strict=True):
                _save(upload, path)
            try:
                read_corpus(paths, self.cleaned_data["speaker"])
            except stego.SpeakerNeededError as error:
                names = [(name, f"{name} ({count:,} messages)") for name, count in error.speakers.items()]
                self.fields["speaker"].widget = forms.Select(choices=[*names[:SPEAKERS_OFFERED], ("*", "Everyone")])
                self["speaker"].help_text = ""
                problem = "Nobody in the chat has that name." if self.cleaned_data["speaker"] else "This is a chat."
                self.add_error("speaker", f"{problem} Choose whose messages to learn from.")
            except stego.StegoError as error:
                if error.field == "speaker":
                    self.add_error("speaker", str(error))


class TrainForm(CorpusForm):
    field_order = ["name", "method", "uploads", "speaker", "nltk", "preset"]

    name = NameField(help_text="As the hide form will show it.")
    method = forms.ChoiceField(choices=METHODS)
    preset = forms.ChoiceField(choices=PRESETS, help_text="For an LSTM only. Diagrams need none, and train in seconds.")

    def save(self) -> Job | None:
        """None if the name is taken by another training, which the form then explains."""
        try:
            return orders.train(**self.cleaned_data)
        except stego.InputError as error:
            self.add_error("name", str(error))
            return None


class FillForm(CorpusForm):
    field_order = ["uploads", "speaker", "nltk"]

    count = forms.IntegerField(label="How many strings", initial=500, min_value=1, max_value=POOL_STRINGS)


class ImportForm(forms.Form):
    file = forms.FileField(label="Model file", help_text="A .safetensors file from Export or from “stego train”.")
    name = NameField(required=False, help_text="Leave it empty to use the file's name.")

    def clean(self) -> None:
        if self.errors:
            return
        upload = self.cleaned_data["file"]
        if upload.size > limits.MODEL_BYTES:
            self.add_error("file", f"A model file can be {megabytes(limits.MODEL_BYTES)} at most.")
        elif not self.cleaned_data["name"]:
            try:
                self.cleaned_data["name"] = NameField().clean(Path(upload.name).stem[:60])
            except forms.ValidationError as error:
                self.add_error("name", error)

    def save(self) -> LanguageModel | None:
        """None if the file is refused, which the form then explains."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "upload.safetensors"
            _save(self.cleaned_data["file"], path)
            try:
                orders.check_not_training(self.cleaned_data["name"])
                return registry.add(path=path, name=self.cleaned_data["name"], source=LanguageModel.Source.IMPORTED)
            except stego.StegoError as error:
                field = "name" if error.field == "name" else "file"
                self.add_error(field, str(error).replace(str(path), self.cleaned_data["file"].name))
                return None
