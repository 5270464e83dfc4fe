"""Made-up words, drawn by Zipf's law, so that new ones keep coming as they do in real text."""

from itertools import accumulate, product

_SYLLABLES = ["".join(each) for each in product("bdfgklmnprtvz", "aiou")]
WORDS = ["".join(each) for each in product(_SYLLABLES, repeat=3)][::7]  # about 20,000
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def draw(rng, count):
    return rng.choices(WORDS, cum_weights=_WEIGHTS, k=count)
