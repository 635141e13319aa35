"""How much a reveal may do in vain. It is counted in estimated seconds, and never by a clock, so that a paste gives
the same result on every machine. Each secret that is found shows that the paste deserves as much again.
"""

MOST_SECONDS = 4.6
MOST_READINGS = 1 << 14  # each is one more chance of a forgery
UNWRAPPING_SECONDS = 2e-6  # for each character of the paste, with its layouts


class Effort:
    """For all models together."""

    def __init__(self, derivation_seconds: float, characters: int) -> None:
        self._derivation_seconds = derivation_seconds
        self._seconds = MOST_SECONDS - UNWRAPPING_SECONDS * characters
        self._heads: set[bytes] = set()
        self._budgets: list[Budget] = []
        self._readings = 0
        self.left = self._seconds

    def budget(self, size: float, seconds: float) -> "Budget":
        """For one kind of work, of which `size` units take about so long."""
        self._budgets.append(Budget(self, size, seconds / size))
        return self._budgets[-1]

    def affords(self, head: bytes) -> bool:
        """Whether a payload that begins so may be tried. A new salt costs a key derivation."""
        self._readings += 1
        if self._readings > MOST_READINGS:
            return False
        if head not in self._heads and self.left > 0:
            self._heads.add(head)
            self.left -= self._derivation_seconds
        return head in self._heads

    def refill(self) -> None:
        self.left, self._readings = self._seconds, 0
        for budget in self._budgets:
            budget.refill()


class Budget:
    def __init__(self, effort: Effort, size: float, unit_seconds: float) -> None:
        self._effort, self._size, self._unit_seconds = effort, size, unit_seconds
        self.left = size
        self.allowance = 0.0  # for work that a key has vouched for, which is not in vain

    @property
    def is_spent(self) -> bool:
        return self.allowance <= 0 and (self.left <= 0 or self._effort.left <= 0)

    def spend(self, amount: float) -> bool:
        """Whether there was anything left."""
        if self.is_spent:
            return False
        if self.allowance > 0:
            self.allowance -= amount
        else:
            self.left -= amount
            self._effort.left -= amount * self._unit_seconds
        return True

    def refill(self) -> None:
        self.left, self.allowance = self._size, 0.0
