"""What a long-lived process keeps in memory."""

from msgspec.structs import replace
from recording import advice_along, demonstration, rebuilt

import memco
from memco.local.claims import Dated
from memco.local.recency import WINDOW
from memco.store import cache
from memco.store.ledger import FOLD


def test_dated_claims_do_not_pile_up_and_advice_is_the_same(monkeypatch):
    monkeypatch.setattr(cache, "_TAKEN", 10)
    probe = demonstration(0)
    episodes = [replace(probe, id=str(number)) for number in range(2 * WINDOW + FOLD)]

    def advice(team):
        return advice_along(team.agent(probe.agent), probe)

    with memco.open(":memory:") as team:
        for episode in episodes:
            team.add(episode)
            team.agent(probe.agent).episode(probe.goal, probe.opening.observation, actions=probe.opening.actions)
        pages = team._memory.cache._pages.values()
        assert 0 < max(sum(isinstance(each, Dated) for each in page.votes) for page in pages) <= WINDOW + FOLD + 10
        assert advice(team) == rebuilt(episodes, advice)
