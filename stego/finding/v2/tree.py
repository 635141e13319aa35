"""What one model has read of a paste. Guesses that agree on the sentences so far share their passes through it."""

from dataclasses import dataclass, field

from stego.finding.effort import Budget
from stego.formats.v2 import bits
from stego.formats.v2.bits import Bits
from stego.methods.base import Coding, Model, Scored
from stego.progress import Reporter


@dataclass(eq=False)
class Step:
    """A sentence in its context."""

    evidence: dict[Coding, float]  # for each coding that could have written it
    agreed: dict[Coding, Bits]
    context: object
    following: dict[str, "Step"] = field(default_factory=dict)  # by spelling


class Tree:
    def __init__(self, model: Model, device: str, report: Reporter) -> None:
        self.model, self._report = model, report
        self.engine = model.engine(device)
        self.root = Step({}, {}, self.engine.fresh)
        counts = range(1, model.info.most_bits + 1)
        self.codings = [Coding(), *map(Coding, counts)]
        self.optimal_codings = [Coding(count, True) for count in reversed(counts) if "optimal" in model.info.options]

    def read(self, before: Step, spelling: str, budget: Budget | None) -> Step | None:
        """None if that would take a pass through the model, and the budget is spent."""
        if spelling not in before.following:
            if budget and not budget.spend(len(spelling)):
                return None
            self._report("Reading the text")
            scored = self.engine.read(before.context, spelling, self.codings + self.optimal_codings)
            before.following[spelling] = step = _step(scored)
            if self.engine.is_fresh(step.context):  # whatever follows is read as at the start
                step.following = self.root.following
        return before.following[spelling]


def _step(scored: Scored) -> Step:
    evidence = {coding: scored.evidence(coding) for coding in scored.shares}
    return Step(evidence, {coding: bits.agreed(shares) for coding, shares in scored.shares.items()}, scored.context)
