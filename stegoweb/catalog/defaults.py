"""Which model each method uses when a hide names none.

An admin's choice stands for as long as that model is enabled. Without one, the site takes the best
model that is enabled, so an upgrade or an installation can change the default.
"""

from django.db import transaction

import stego

from .models import LanguageModel, lock_catalog

Source, State = LanguageModel.Source, LanguageModel.State


@transaction.atomic
def choose(entry: LanguageModel) -> None:
    """An admin's choice. It enables the model too."""
    lock_catalog()
    _set(entry, chosen=True)


@transaction.atomic
def release(entry: LanguageModel) -> None:
    """Forget that an admin chose this model, so that the site chooses again."""
    lock_catalog()
    LanguageModel.objects.filter(pk=entry.pk).update(chosen_by_admin=False)
    settle(entry.method)


def settle(method: str) -> None:
    """Give the method its default after any change to its models. The caller holds the catalog's lock."""
    enabled = list(LanguageModel.objects.filter(method=method, state=State.ENABLED).order_by("pk"))
    if enabled and not any(entry.chosen_by_admin for entry in enabled):
        _set(_best(enabled), chosen=False)


def welcome(entry: LanguageModel) -> None:
    """A pretrained model has just been installed. It is enabled if it is to become the default."""
    default = LanguageModel.objects.filter(method=entry.method, is_default=True).first()
    # A method without a default is one that the admins have switched off.
    if default and not default.chosen_by_admin and entry.size > default.size:
        LanguageModel.objects.filter(pk=entry.pk).update(state=State.ENABLED)
    settle(entry.method)


def _best(entries: list[LanguageModel]) -> LanguageModel:
    pretrained = [entry for entry in entries if entry.source == Source.PRETRAINED]
    if installed := [entry for entry in pretrained if entry.installed]:
        return max(installed, key=lambda entry: entry.size)
    if pretrained:
        return min(pretrained, key=lambda entry: entry.size)  # The shortest download.
    # The library lists its default first. The site's own models follow, oldest first.
    places = {info.name: place for place, info in enumerate(stego.list_models())}
    return min(entries, key=lambda entry: (places.get(entry.name, len(places)), entry.pk))


def _set(entry: LanguageModel, *, chosen: bool) -> None:
    others = LanguageModel.objects.filter(method=entry.method, is_default=True).exclude(pk=entry.pk)
    others.update(is_default=False, chosen_by_admin=False)
    row = LanguageModel.objects.filter(pk=entry.pk)
    row.update(is_default=True, chosen_by_admin=chosen, state=State.ENABLED)
