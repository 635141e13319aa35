"""What a reveal found. Its row holds all of this encrypted, for ten minutes at most."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from django.utils import timezone

from .models import SECRET_LIFETIME, Job, Kind
from .sealing import seal, unless_wiped


@dataclass(frozen=True)
class Found:
    secret: str | bytes = field(repr=False)  # For a sealed reveal, the payload that opened.
    name: str | None = field(repr=False)  # of a file, as its sender chose it
    cover: str = field(repr=False)
    quoted: bool  # The cover stood under reply marks.
    method: str
    model: str  # its name on this site
    # The slips that were undone: words as they were received, and as they were read.
    mended: Sequence[Sequence[str]] = field(default=(), repr=False)


@dataclass(frozen=True)
class Findings:
    found: list[Found]  # in the order of the paste
    # The `code` and `message` of why the rest of the paste did not open, if it still looks like a cover.
    unopened: dict[str, str] | None = None

    @property
    def meant(self) -> Found | None:
        """The only secret, or the only one outside quoted text, as `stego.reveal` chooses."""
        fresh = [each for each in self.found if not each.quoted]
        if not (fresh or self.unopened):  # an old secret must not pass for that of a new cover which did not open
            fresh = self.found
        return fresh[0] if len({each.secret for each in fresh}) == 1 else None

    def columns(self) -> dict[str, Any]:
        return {"sealed_secret": seal(asdict(self)), "secret_expires_at": timezone.now() + SECRET_LIFETIME}


def of(job: Job) -> Findings | None:
    """None unless the job is a reveal that succeeded and has not been wiped."""
    stored = unless_wiped(job, job.sealed_secret) if job.kind == Kind.REVEAL else None
    if stored is None:
        return None
    return Findings([Found(**each) for each in stored["found"]], stored["unopened"])
