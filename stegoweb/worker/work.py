"""What each kind of job does. Each returns the fields to store in its row."""

from collections.abc import Callable
from typing import Any

from django.utils import timezone
from django.utils.module_loading import import_string

import stego
from stego import Callback
from stegoweb.catalog import services as catalog
from stegoweb.catalog.models import Pool
from stegoweb.jobs.models import SECRET_LIFETIME, Job, Kind, Queue
from stegoweb.jobs.sealing import seal, unseal
from stegoweb.jobs.services import installed_model

Fields = dict[str, Any]


def device_for(job: Job, best: str) -> str:
    """STBS, and reveals with the small models, are faster on the CPU."""
    return "cpu" if job.queue == Queue.CPU else best


def perform(job: Job, *, device: str, progress: Callback) -> Fields:
    assert job.sealed_input is not None
    return _BY_KIND[job.kind](job, device=device, progress=progress, **unseal(job.sealed_input))


def _hide(job: Job, *, secret: str | bytes, passphrase: str, pool_id: int | None, **options: Any) -> Fields:
    entry, default_pool = catalog.choose(model=job.model_name)
    chosen = default_pool if pool_id is None else _offered_pool(pool_id)
    model = catalog.load(entry, options["progress"])
    starts = None if options["opening"] else catalog.pool_mapping(chosen)
    hidden = stego.hide(secret, passphrase, model=model, pool=starts, **options)
    catalog.count_use(entry, chosen, hidden.start)
    figures = {
        "characters": len(hidden.text),
        "secret_bytes": len(secret.encode("utf-8", "surrogatepass") if isinstance(secret, str) else secret),
        "embedding_rate": hidden.embedding_rate,
        "perplexity": hidden.perplexity,
        "seconds": hidden.seconds,
        "candidates": len(hidden.candidates),
        "plot": [[each.characters, round(each.perplexity, 1), each.shortlisted] for each in hidden.candidates],
        "winner": hidden.winner,
        "optimal": options["optimal"],
        "topic": bool(options["topic"]),
        "own_model": entry.file_id is not None,
    }
    return {"cover": hidden.text, "serial": hidden.serial or "", "model_id": hidden.model, "figures": figures}


def _offered_pool(pool_id: int) -> Pool:
    pool = catalog.offered_pools().filter(pk=pool_id).first()
    if pool is None:
        raise stego.InputError("That pool was withdrawn while the job waited. Choose another.", field="pool")
    return pool


def _reveal(job: Job, *, text: str, passphrase: str, method: str | None, model: str | None, **options: Any) -> Fields:
    likeliest = stego.expected_method(options["serial"], options["topic"])
    models = catalog.models_to_try(method=method, first=likeliest, progress=options["progress"])
    if model:
        models = iter([catalog.load(installed_model(model), options["progress"])])
    revealed = stego.reveal_details(text, passphrase, method=method, model=models, **options)
    if entry := catalog.by_digest(revealed.model):
        catalog.count_use(entry)
    return {
        "sealed_secret": seal(revealed.secret),
        "secret_expires_at": timezone.now() + SECRET_LIFETIME,
        "method": revealed.method,
        "model_id": revealed.model,
        "model_name": entry.name if entry else "",
        "figures": {"seconds": revealed.seconds},
    }


def _work(job: Job, *, work: str, arguments: dict[str, Any], **options: Any) -> Fields:
    return {"figures": import_string(work)(**options, **arguments) or {}}


_BY_KIND: dict[str, Callable[..., Fields]] = {Kind.HIDE: _hide, Kind.REVEAL: _reveal, Kind.WORK: _work}
