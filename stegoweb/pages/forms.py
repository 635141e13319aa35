"""The two forms. They only tidy what a browser sends; the services and the library judge it."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

import stego
from stego import limits
from stegoweb.catalog.methods import MOST_BITS
from stegoweb.jobs.models import LABEL_CHARACTERS

# Browsers send spell-checked text to a service, and keep what they can complete.
PRIVATE = {"spellcheck": "false", "autocomplete": "off", "autocapitalize": "off", "autocorrect": "off", "dir": "auto"}

PART_LENGTHS = {"SMS": 160, "X": 280, "Discord": 2_000}
# A method that can write on a topic can also follow a message.
UNDERSTANDING = " or ".join(f"“{info.title}”" for info in stego.list_methods() if "topic" in info.options)


class ExactField(forms.CharField):
    """Keeps outer spaces and NUL, which Django would strip or refuse, and undoes the browser's CRLF."""

    def __init__(self, **options: Any) -> None:
        super().__init__(strip=False, required=False, **options)
        self.validators.clear()

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class UploadField(forms.FileField):
    def __init__(self, *, label: str, limit: int, too_large: str) -> None:
        widget = forms.FileInput({"data-max-bytes": limit, "data-too-large": too_large})
        super().__init__(label=label, required=False, allow_empty_file=True, widget=widget)
        self.limit, self.too_large = limit, too_large

    def clean(self, data: Any, initial: Any = None) -> stego.NamedFile | None:
        upload: UploadedFile | None = super().clean(data, initial)
        if upload is not None and (upload.size or 0) > self.limit:
            raise forms.ValidationError(self.too_large)
        return None if upload is None else stego.NamedFile(upload.read(), upload.name or "")


def line(label: str, help_text: str, **attributes: Any) -> forms.CharField:
    widget = forms.TextInput({**PRIVATE, **attributes})
    return forms.CharField(label=label, help_text=help_text, required=False, widget=widget)


class JobForm(forms.Form):
    # "new-password" stops browsers from filling in the account's password.
    passphrase = ExactField(widget=forms.PasswordInput({**PRIVATE, "autocomplete": "new-password"}, render_value=True))
    label = line("Label", "A name for this job in your history. It is stored as typed.", maxlength=LABEL_CHARACTERS)
    forget = forms.BooleanField(
        label="Don’t keep this one",
        help_text="It stays out of your history, and is deleted ten minutes after it ends.",
        required=False,
    )
    keep_for_a_day = forms.BooleanField(
        label="Keep this one for a day",
        help_text="Otherwise it is deleted ten minutes after it ends. Whoever uses this browser can see its history.",
        required=False,
    )

    typed: str  # the field that a file can stand in for
    folded: tuple[str, ...]
    private: tuple[str, ...]  # the fields that a sealed page never sends

    def withhold_private_fields(self) -> None:
        """A browser does not submit a control without a name, whatever becomes of the scripts."""
        for name in self.private:
            self.fields[name].widget.attrs["id"] = self[name].auto_id
            self[name].html_name = ""

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("file") is not None and self.cleaned_data.get(self.typed):
            self.add_error("file", "There is both a file and a typed text. Remove one of them.")
        if self.cleaned_data.get("forget") and self.cleaned_data.get("keep_for_a_day"):
            self.add_error("keep_for_a_day", "A job cannot be both kept and not kept. Untick one of the two.")
        return self.cleaned_data

    @property
    def unfolded(self) -> bool:
        return any(name in self.errors or self.initial.get(name) for name in self.folded)

    def arguments(self) -> dict[str, Any]:
        """As the service takes them."""
        data = dict(self.cleaned_data)
        upload, typed = data.pop("file"), data.pop(self.typed)
        given = {name: data.pop(name) for name in ("passphrase", "label")}
        given |= {"keep": not data.pop("forget"), self.typed: typed if upload is None else upload}
        return given | {name: value for name, value in data.items() if value}


class HideForm(JobForm):
    secret = ExactField(
        label="Secret message",
        widget=forms.Textarea({**PRIVATE, "rows": 5, "data-cover-limit": limits.COVER_BYTES}),
    )
    file = UploadField(
        label="Or a file",
        limit=limits.SECRET_BYTES,
        too_large=f"A secret can be {limits.SECRET_BYTES // 1024} KiB at most. Choose a smaller file.",
    )
    method = forms.ChoiceField(choices=[(info.name, info.title) for info in stego.list_methods()], required=False)
    reply_to = forms.CharField(
        label="Reply to",
        help_text=(
            f"Your friend’s last message, if any. Only {UNDERSTANDING} understands it;"
            " the others merely echo its words. The server sees it."
        ),
        required=False,
        widget=forms.Textarea({**PRIVATE, "rows": 1, "placeholder": "Free on Saturday?"}),
    )
    part_length = forms.TypedChoiceField(
        label="Split into parts",
        help_text="For an app that limits the length of a message.",
        choices=[
            ("", "None"),
            *((length, f"{app}: {length:,} characters") for app, length in PART_LENGTHS.items()),
        ],
        coerce=int,
        required=False,
    )
    model = forms.CharField(required=False, widget=forms.Select)
    pool = forms.CharField(
        label="Start strings",
        help_text="A ready-made opening. It adds a sentence.",
        required=False,
        widget=forms.Select,
    )
    topic = line("Topic", "For example, “the garden”. The receiver need not be told it.")
    opening = line("Opening words", "Begin the text in your own words. The receiver need not be told them.")
    optimal = forms.BooleanField(
        label="Optimal sentences, as published",
        help_text="The text is the likeliest one and carries nothing. The serial is long, and it carries the message.",
        required=False,
    )
    candidates = forms.IntegerField(
        help_text="How many texts to write and choose from.",
        required=False,
        min_value=1,
        max_value=limits.CANDIDATES,
        widget=forms.NumberInput({"placeholder": "Automatic"}),
    )
    bits = forms.TypedChoiceField(
        label="Coder",
        help_text="Fixed-length coding is easier to spot.",
        choices=[
            ("", "Arithmetic"),
            *((bits, f"Fixed, {bits} bit{'s' * (bits > 1)} a step") for bits in range(1, MOST_BITS + 1)),
        ],
        coerce=int,
        required=False,
    )

    typed = "secret"
    private = ("secret", "file", "passphrase")
    folded = ("model", "pool", "topic", "opening", "optimal", "candidates", "bits", "label", "keep_for_a_day")

    def list_choices(self, models: list[dict[str, Any]]) -> None:
        """All the site's models and pools. The page's script narrows them to the chosen method."""
        pools = dict.fromkeys(pool for model in models for pool in model["pools"])
        model_choices = [(model["name"], model["name"]) for model in models]
        self.fields["model"].widget.choices = [("", "Default"), *model_choices]
        self.fields["pool"].widget.choices = [("", "None"), *((pool, pool) for pool in pools)]


class RevealForm(JobForm):
    text = ExactField(label="Cover text", widget=forms.Textarea({**PRIVATE, "rows": 7, "class": "prose"}))
    # UTF-16 takes two bytes for a character. The service holds the decoded text to the limit itself.
    file = UploadField(
        label="Or a file",
        limit=2 * limits.PASTE_BYTES + 2,
        too_large=f"A text can be {limits.PASTE_BYTES // 10**6} MB at most. Choose a smaller file.",
    )
    serial = line("Serial number", "Only if the sender gave you one.", **{"class": "mono"})
    topic = line("Topic", "Only for a cover in format 1 whose sender gave you a topic.")

    typed = "text"
    private = ("passphrase",)
    folded = ("topic", "label", "keep_for_a_day")

    def clean_file(self) -> str | None:
        data = self.cleaned_data["file"]
        try:
            return None if data is None else stego.decode_text(data)
        except stego.StegoError as error:
            raise forms.ValidationError(str(error)) from None
