import random

import pytest

from memco.local.claims import Look, Votes, Witness
from memco.local.pages import Page


class Looks:
    reads = Look

    def __init__(self):
        self.page = Page()

    def count(self, claim, votes):
        self.page.add([(claim, votes)])


@pytest.mark.parametrize("seed", range(20))
def test_a_page_is_the_same_whenever_it_is_first_asked_about(seed):
    rng, page = random.Random(seed), Page([(Look("a", "x"), Votes(0, 1))])
    for _ in range(6):
        claims = [rng.choice([Look, Witness])(rng.choice("ab"), rng.choice("xyz")) for _ in range(4)]
        page.add((claim, Votes(rng.randrange(2), 1)) for claim in claims)
        if rng.random() < 0.3:
            page.about(Look, "a"), page.view(Looks)
    looks = {claim: votes for claim, votes in page.votes.items() if isinstance(claim, Look)}
    assert page.view(Looks).page.votes == looks
    supported = [claim.template for claim, votes in looks.items() if votes.support and claim.kind == "a"]
    assert sorted(claim.template for claim in page.about(Look, "a")) == sorted(supported)
