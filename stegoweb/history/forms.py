from django import forms

from stegoweb.catalog import methods
from stegoweb.jobs.models import State

from .listing import CURSOR


class FilterForm(forms.Form):
    search = forms.CharField(required=False, widget=forms.SearchInput({"placeholder": "Label or text"}))
    kind = forms.ChoiceField(required=False, choices=[("", "Any kind"), ("hide", "Hides"), ("reveal", "Reveals")])
    method = forms.ChoiceField(required=False, choices=[("", "Any method"), *methods.choices()])
    state = forms.ChoiceField(required=False, choices=[("", "Any state"), *State.choices])
    before = forms.RegexField(CURSOR, required=False, widget=forms.HiddenInput)
    after = forms.RegexField(CURSOR, required=False, widget=forms.HiddenInput)
