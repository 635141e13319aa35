"""The one source of salts, padding and choices: the operating system's."""

import random

rng = random.SystemRandom()
