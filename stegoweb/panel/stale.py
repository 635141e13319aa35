"""Saving a page that was opened before someone else, or another tab, changed the same rows."""

import re
from collections.abc import Container
from typing import Any

from django import forms
from django.http import QueryDict

_ROW_FIELD = re.compile(r"(?P<prefix>form|initial-form)-(?P<row>\d+)-(?P<name>\w+)")
_ROW_ID = re.compile(r"form-\d+-id")


class EditForm(forms.ModelForm):
    """Changes only the fields that the admin edited. The page carries what each field showed at first."""

    guarded: tuple[str, ...]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            for name in self.guarded:
                self.fields[name].show_hidden_initial = True

    def edited(self) -> list[str]:
        return [name for name in self.guarded if name in self.changed_data]

    def clean(self) -> None:
        if not self.instance.pk:
            return
        for name in self.guarded:
            stored = getattr(self.instance, name)
            if name not in self.changed_data:
                self.cleaned_data[name] = stored
            elif name in self.cleaned_data:
                self._refuse_clash(name, stored)

    def _refuse_clash(self, name: str, stored: Any) -> None:
        key = self[name].html_initial_name
        shown = self.fields[name].to_python(self.data.get(key, stored))
        if stored in (shown, self.cleaned_data[name]):
            return
        self.add_error(name, f"This became “{stored}” after you opened the page. Save again to replace that.")
        # They have now seen the other edit, so the next save goes through.
        self.data = {**dict(self.data.items()), key: stored}


def drop_deleted_rows(posted: QueryDict, existing: Container[str]) -> QueryDict:
    """A list's form without the rows whose ids are gone. The rest are numbered again, as a formset needs."""
    rows = [key.split("-")[1] for key, pk in posted.items() if _ROW_ID.fullmatch(key) and pk in existing]
    numbers = {row: number for number, row in enumerate(rows)}
    kept = posted.copy()
    kept.clear()
    for key, values in posted.lists():
        match = _ROW_FIELD.fullmatch(key)
        if match is None:
            kept.setlist(key, values)
        elif match["row"] in numbers:
            kept.setlist(f"{match['prefix']}-{numbers[match['row']]}-{match['name']}", values)
    kept["form-TOTAL_FORMS"] = kept["form-INITIAL_FORMS"] = str(len(rows))
    return kept


def typed_in(posted: QueryDict, field: str) -> list[str]:
    """What the admin typed into one column of a list, in the rows where they changed it."""
    keys = [key for key in posted if re.fullmatch(rf"form-\d+-{field}", key)]
    return [str(posted[key]) for key in keys if posted[key] != posted.get(f"initial-{key}")]
