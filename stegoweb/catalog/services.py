"""What forms and jobs ask of the catalog."""

from __future__ import annotations

from collections.abc import Iterator

from django.db import transaction
from django.db.models import Case, Exists, F, OuterRef, Prefetch, QuerySet, When
from django.utils import timezone

import stego
from stego import Callback

from . import downloads, files, methods, registry
from .models import LanguageModel, Pool, Start

Source, State = LanguageModel.Source, LanguageModel.State

# The library lists its default method first, and the slowest last.
_PLACES = (When(method=method.name, then=place) for place, method in enumerate(stego.list_methods()))
_CHEAPEST_FIRST = (Case(*_PLACES), "-is_default", "-uses", "pk")


def offered_pools() -> QuerySet[Pool]:
    has_starts = Exists(Start.objects.filter(pool=OuterRef("pk"), enabled=True))
    return Pool.objects.filter(has_starts, enabled=True, model__state=State.ENABLED)


def offered_models() -> QuerySet[LanguageModel]:
    """The models to hide with, each method's default first. `pools.all()` of each gives its offered pools."""
    return LanguageModel.objects.filter(state=State.ENABLED).prefetch_related(Prefetch("pools", offered_pools()))


def choose(
    *, method: str | None = None, model: str | None = None, pool: str | None = None
) -> tuple[LanguageModel, Pool | None]:
    """The model and the pool that these names mean. The model has a default, and the pool has none."""
    entries = offered_models()
    if model:
        entry = entries.filter(name=model).first() if model.isprintable() else None
        if entry is None:
            raise stego.InputError("This site does not offer that model. Choose another.", field="model")
        if method and method != entry.method:
            raise stego.InputError(f"“{entry.name}” belongs to the {entry.method.upper()} method.", field="model")
    else:
        if method:
            methods.info(method)  # Refuses one that does not exist.
        entry = (entries.filter(method=method) if method else entries.order_by(*_CHEAPEST_FIRST)).first()
        if entry is None:
            raise stego.InputError("This site offers no model for that method. Choose another.", field="method")
    chosen = next((each for each in entry.pools.all() if each.name == pool), None)
    if pool and chosen is None:
        raise stego.InputError(f"“{entry.name}” offers no such pool. Choose another.", field="pool")
    return entry, chosen


def installed_model(name: str) -> LanguageModel:
    """A disabled model still reveals, but a reveal never downloads one."""
    entry = LanguageModel.objects.filter(name=name).first() if name.isprintable() else None
    if entry is None or not entry.installed:
        raise stego.ModelMissingError("This site has no model of that name installed.", field="model")
    return entry


def load(entry: LanguageModel, progress: Callback | None = None) -> stego.Model:
    """The model itself. This never downloads: a missing pretrained model is a ModelMissingError."""
    if entry.file is not None:
        path = registry.local_path(entry)
        if not path.exists():
            if progress:
                progress(stego.Progress("Loading the model"))
            files.copy_to(entry.file, path)
        return stego.load_model(path)
    model = stego.load_model(entry.name)
    if entry.digest != model.id:  # It was installed with the `stego` command.
        registry.describe(entry, model)
    return model


def models_to_try(
    *, method: str | None = None, first: str | None = None, progress: Callback | None = None
) -> Iterator[stego.Model]:
    """Every model that a text may come from, disabled ones too, each loaded only when its turn comes.

    Those of the method `first` lead. A pretrained model that this machine lacks is left out.
    """
    entries = LanguageModel.objects.filter(method=method) if method else LanguageModel.objects.all()
    for entry in sorted(entries.order_by(*_CHEAPEST_FIRST), key=lambda entry: entry.method != first):
        if downloads.is_here(entry):
            yield load(entry, progress)


def by_digest(digest: str) -> LanguageModel | None:
    return LanguageModel.objects.filter(digest=digest).first()


def pool_mapping(pool: Pool | None) -> dict[str, float] | None:
    """A pool's enabled strings and their priorities, as `stego.hide` takes them."""
    if pool is None:
        return None
    now = timezone.now()
    starts = pool.starts.filter(enabled=True)
    # Most strings have never been used, and they share one priority.
    mapping = dict.fromkeys(starts.values_list("text", flat=True), stego.pools.priority(0, 0))
    mapping.update((start.text, start.priority(now)) for start in starts.filter(used_at__isnull=False))
    if not mapping:
        raise stego.InputError("That pool has no strings in use any more. Choose another.", field="pool")
    return mapping


@transaction.atomic
def count_use(entry: LanguageModel, pool: Pool | None = None, start: str | None = None) -> None:
    """Record a finished hide or reveal. The row lock keeps concurrent jobs from losing a count."""
    LanguageModel.objects.filter(pk=entry.pk).update(uses=F("uses") + 1)
    if pool and start and (row := pool.starts.select_for_update().filter(text=start).first()):
        now = timezone.now()
        row.recent_uses = stego.pools.decayed(row.recent_uses, row.idle_seconds(now)) + 1
        row.uses, row.used_at = row.uses + 1, now
        row.save(update_fields=["recent_uses", "uses", "used_at"])
