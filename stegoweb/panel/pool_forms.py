"""Editing pools and their start strings."""

from typing import Any

from django import forms

import stego
from stego import canonical, limits
from stegoweb.catalog import methods, pools, services
from stegoweb.catalog.models import POOL_STRINGS, LanguageModel, Pool, Start

from .stale import EditForm

COMPLAINTS_SHOWN = 20


class PoolForm(EditForm):
    guarded = ("name", "enabled")

    strings = forms.CharField(
        label="Add start strings",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "spellcheck": "false"}),
        help_text="One to a line: a sentence's first few words, or a single word for a model made of words.",
    )
    upload = forms.FileField(label="Or upload a list", required=False)

    class Meta:
        model = Pool
        fields = ["model", "name", "enabled"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "model" in self.fields:
            choices = LanguageModel.objects.filter(method__in=methods.trainable())
            self.fields["model"] = forms.ModelChoiceField(choices, empty_label=None)

    def clean_upload(self) -> str:
        upload = self.cleaned_data["upload"]
        if upload and upload.size > limits.PASTE_BYTES:
            raise forms.ValidationError(f"A list can be {limits.PASTE_BYTES // 10**6} MB at most.")
        try:
            return stego.decode_text(upload.read()) if upload else ""
        except stego.InputError:
            advice = "Save the list as plain text, one string to a line."
            raise forms.ValidationError(f"This is not a text file. {advice}") from None

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        entry = self.instance.model if self.instance.pk else data.get("model")
        if entry is None:
            return
        if entry.pools.exclude(pk=self.instance.pk).filter(name=data.get("name")).exists():
            self.add_error("name", f"{entry} has a pool of that name already.")
        # A browser forgets a chosen file. Its lines move into the box, where a refused one can be mended.
        listing = "\n".join(filter(None, [data.get("strings", "").rstrip(), data.get("upload", "")]))
        self.data = {**dict(self.data.items()), "strings": listing}
        self._check_strings(listing, entry)

    def _check_strings(self, listing: str, entry: LanguageModel) -> None:
        texts, complaints = pools.parse(listing, services.load(entry)) if listing else ([], [])
        if len(complaints) > COMPLAINTS_SHOWN:
            complaints[COMPLAINTS_SHOWN:] = [f"And {len(complaints) - COMPLAINTS_SHOWN:,} more lines."]
        if len(pools.new_in(self.instance, texts)) > (room := pools.room_in(self.instance)):
            complaints.append(f"A pool holds {POOL_STRINGS:,} strings at most. This one has room for {room:,} more.")
        self.cleaned_data["strings"] = texts
        for complaint in complaints:
            self.add_error("strings", complaint)


class StartForm(EditForm):
    guarded = ("text", "enabled")

    class Meta:
        model = Start
        fields = ["text", "enabled"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["text"].widget.attrs["aria-label"] = "Start string"
        self.fields["enabled"].widget.attrs["aria-label"] = f"Use “{self.instance.text}”"

    def clean_text(self) -> str:
        start, text = self.instance, self.cleaned_data["text"]
        if text == start.text or "text" not in self.changed_data:
            return text
        try:
            text = pools.clean(text, services.load(start.pool.model))
        except stego.InputError as error:
            raise forms.ValidationError(str(error)) from None
        if canonical(text) != canonical(start.text) and not pools.new_in(start.pool, [text]):
            raise forms.ValidationError("The pool has this string already.")
        return text


class StartFormSet(forms.BaseModelFormSet):
    def clean(self) -> None:
        edited = [form for form in self.forms if "text" in form.changed_data and not form.errors]
        if len({canonical(form.cleaned_data["text"]) for form in edited}) < len(edited):
            raise forms.ValidationError("Two strings were changed to the same text.")
