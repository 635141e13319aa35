"""The work of reveals, sealed or not."""

from collections.abc import Iterator

import stego
from stego import sealed
from stegoweb.catalog import services as catalog
from stegoweb.jobs import failures
from stegoweb.jobs.findings import Findings, Found

from .asking import asker
from .assignment import Assignment, Result, release_connection


def reveal(
    assignment: Assignment,
    *,
    text: str,
    serial: str | None,
    topic: str | None,
    method: str | None,
    model: str | None,
    passphrase: str | None = None,
) -> Result:
    models = _sharing(assignment, _models(model, method, stego.expected_method(serial, topic), assignment.progress))
    device, progress = assignment.device, assignment.progress
    if passphrase is None:
        ask = asker(assignment.job, assignment.row)
        secrets = sealed.find(
            text, ask, serial=serial, topic=topic, method=method, model=models, device=device, progress=progress
        )
    else:
        secrets = stego.reveal_all(
            text, passphrase, serial=serial, topic=topic, method=method, model=models, device=device, progress=progress
        )
    findings = _findings(secrets)
    return Result(
        {
            **findings.columns(),
            "method": secrets[0].method,
            "model_id": secrets[0].model,
            "model_name": findings.found[0].model,
            "figures": {"seconds": max(each.seconds for each in secrets), "secrets": len(secrets)},
        }
    )


def _models(
    name: str | None, method: str | None, likeliest: str | None, progress: stego.Callback
) -> Iterator[stego.Model]:
    if name:
        return iter([catalog.load(catalog.installed_model(name), progress)])
    return catalog.models_to_try(method=method, first=likeliest, progress=progress)


def _sharing(assignment: Assignment, models: Iterator[stego.Model]) -> Iterator[stego.Model]:
    """The same models. Once the search reaches a pretrained one, the worker may take other jobs."""
    for model in models:
        release_connection()
        if model.info.prefers_gpu:
            assignment.share_worker()
        yield model


def _findings(secrets: stego.Secrets) -> Findings:
    names = {}
    for digest in {each.model for each in secrets}:
        if entry := catalog.by_digest(digest):
            catalog.count_use(entry)
            names[digest] = entry.name
    found = [_found(each, names.get(each.model, "")) for each in secrets]
    error = secrets.unopened
    return Findings(found, {"code": error.code, "message": failures.describe(error)} if error else None)


def _found(revealed: stego.Revealed, model_name: str) -> Found:
    secret, name = revealed.secret, None
    if isinstance(secret, stego.NamedFile):
        name, secret = secret.name, bytes(secret)
    return Found(secret, name, revealed.cover, revealed.quoted, revealed.method, model_name, revealed.mended)
