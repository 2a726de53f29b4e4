"""The painters' source of chance."""

import math
import random


class Luck(random.Random):
    """A seeded generator, with the draws that painting needs."""

    def chance(self, odds: float) -> bool:
        return self.random() < odds

    def pick(self, **weights: float) -> str:
        """Return the name of one keyword, as often as its weight says."""
        return self.choices(list(weights), list(weights.values()))[0]

    def size(self, low: float, high: float) -> float:
        """Return a length that is as likely to be doubled as halved."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def sometimes(self, odds: float, low: float, high: float) -> float:
        """Return a length with these odds, and else zero."""
        return self.uniform(low, high) if self.chance(odds) else 0.0

    def sign(self) -> int:
        return self.choice((-1, 1))

    def seed_for_later(self) -> int:
        """Return a seed, so that all things of one family can be drawn alike."""
        return self.getrandbits(32)
