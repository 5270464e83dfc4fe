import random
from itertools import product

import pytest

from memco.local.calls.claims import Cue
from memco.local.claims import Votes
from memco.local.pages import Page
from memco.support.calls.ranking import Cues, Customs

SIGNS, TOOLS = ["", "w1", "w2", "had a"], "abc"


def counts(cues):
    tallies = [cues.at(after, sign) for after, sign in product([None, *TOOLS], SIGNS)]
    return [(each.won, each.unwon) for each in tallies], +cues.novelties, cues.has_unlabelled


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("view", [Cues, Customs])
def test_cues_that_were_kept_up_to_date_equal_those_of_a_fresh_page(view, seed):
    rng, page = random.Random(seed), Page()
    for _ in range(12):
        call = rng.choice(TOOLS), rng.choice(TOOLS), rng.choice([True, False, None])
        page.add((Cue(sign, *call), Votes(1, 0, rng.choice([1, 1, 2]))) for sign in {"", rng.choice(SIGNS)})
        if rng.random() < 0.3:
            counts(page.view(view))
    assert counts(page.view(view)) == counts(Page(page.votes.items()).view(view))
    assert any(won for won, _ in counts(page.view(view))[0])
