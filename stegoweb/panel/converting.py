"""The page that converts a published model."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

import stego
from stego import limits
from stegoweb.accounts import audit
from stegoweb.accounts.views import posted
from stegoweb.catalog import conversions
from stegoweb.jobs.models import Job

from . import orders, views
from .forms import NameField

OPTIONS = ("temperature", "cutoff", "prompt")


def _number(bounds: limits.Range, **kwargs: Any) -> forms.FloatField:
    return forms.FloatField(initial=bounds.default, required=False, **kwargs)


class ConvertForm(forms.Form):
    source = forms.CharField(
        label="Published model",
        max_length=300,
        help_text="Its name or address on the Hugging Face Hub, such as Qwen/Qwen3-0.6B. Or the name of a folder "
        f"under “{conversions.FOLDERS}” in the training worker's data folder.",
    )
    name = NameField(help_text="As the hide form will show it.")
    temperature = _number(limits.TEMPERATURE, help_text="A higher one makes covers shorter and odder.")
    cutoff = _number(
        limits.CUTOFF,
        label="Cut-off",
        help_text="The model never writes a token that is less than this times as likely as its best.",
    )
    prompt = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 6, "dir": "auto"}),
        help_text="The text that every message continues: a few examples, then a heading such as “To a friend:”. "
        "Covers are in its language and can repeat its details. Leave it empty for everyday English.",
    )

    def clean_source(self) -> str:
        source = self.cleaned_data["source"]
        if not conversions.is_folder_name(source):
            try:
                stego.check_convert(source=conversions.on_the_hub(source))
            except stego.StegoError:
                raise forms.ValidationError(
                    "Give a model on the Hub as owner/name, or a folder's name alone."
                ) from None
        return source

    def clean_prompt(self) -> str | None:
        return self.cleaned_data["prompt"] or None

    def clean(self) -> None:
        for option in OPTIONS:
            try:
                stego.check_convert(**{option: self.cleaned_data.get(option)})
            except stego.InputError as error:
                self.add_error(option, str(error))

    def save(self) -> Job | None:
        """None if the name is taken by another job, which the form then explains."""
        try:
            return orders.convert(**self.cleaned_data)
        except stego.InputError as error:
            self.add_error("name", str(error))
            return None


def convert(request: HttpRequest) -> HttpResponse:
    form = ConvertForm(posted(request))
    if form.is_valid() and (job := form.save()):
        name, source = form.cleaned_data["name"], form.cleaned_data["source"]
        audit.model(request.user, name, f"Started converting {source}", job_id=job.id)
        return redirect("admin:training_run", job.id)
    lede = (
        f"A Llama, Qwen or Mistral model of up to {limits.MODEL_BYTES // 10**9} billion weights becomes a model of "
        "the LLM method. Its licence still applies."
    )
    return views.form_page(request, form, "Convert a model", lede, "Start converting")
