"""Which of the finished covers wins, and how it is cut into messages."""

from collections.abc import Sequence

from stego.results import Candidate
from stego.writing.growing import Cover

LARGEST_EXPONENT = 1000  # that a float can hold


def candidates(covers: Sequence[Cover]) -> tuple[Candidate, ...]:
    """The quarter with the least penalty are shortlisted."""
    cut = sorted(cover.penalty for cover in covers)[(len(covers) - 1) // 4]
    return tuple(Candidate(cover.characters, _perplexity(cover), cover.penalty <= cut) for cover in covers)


def winner(among: Sequence[Candidate]) -> int:
    """The shortlisted candidate of lowest perplexity, the first on a tie."""
    shortlist = (index for index, candidate in enumerate(among) if candidate.shortlisted)
    return min(shortlist, key=lambda index: among[index].perplexity)


def messages(cover: Cover, longest: float) -> list[str]:
    """A new one begins wherever the model started afresh, or the next sentence would make it too long."""
    parts: list[list[str]] = []
    room = -1.0
    for step in cover.history():
        if len(step.sentence) > room:
            parts.append([])
            room = longest
        parts[-1].append(step.sentence)
        room = -1 if step.ends_message else room - len(step.sentence) - 1
    return [" ".join(sentences) for sentences in parts]


def _perplexity(cover: Cover) -> float:
    return 2 ** min(cover.surprise / max(1, cover.words), LARGEST_EXPONENT)
