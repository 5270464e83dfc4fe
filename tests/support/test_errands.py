"""Goals that stay the same, while what to do depends on what the agent finds and reads."""

import random

import pytest
from apothecary import TOOLS, UNSEEN, Apothecary, Museum, demonstration, play
from msgspec.structs import replace
from recording import rebuilt

import memco
from memco import Opening, Step

SHOP = [demonstration(Apothecary(seed), seed) for seed in range(40)]
HALL = [demonstration(Museum(seed, pays=True), f"hall-{seed}") for seed in range(15)]


@pytest.fixture(scope="module")
def team():
    with memco.open(":memory:") as team:
        team.add_all(SHOP + HALL)
        yield team


def wins(agent, games):
    return sum(bool(play(agent, game)) and game.won for game in games)


def errands(team, agent=None):
    return [record for record in team.records(agent) if record.kind == "errand"]


@pytest.mark.parametrize("name", ["clerk", "newcomer"])
def test_it_follows_a_note_about_things_that_it_has_never_met(team, name):
    assert wins(team.agent(name), [Apothecary(seed, UNSEEN) for seed in range(100, 120)]) == 20


def test_the_advice_says_what_is_left_to_do(team):
    game = Apothecary(3, UNSEEN)
    first, second, *_, last = play(team.agent("clerk"), game)
    assert first.action == "consult ledger" and first.sure and first.entries[0].record.kind == "errand"
    assert all(f"fetch {herb}" in second.text for herb in game.wanted)
    assert last.text.startswith("To do: ring bell\n")


def test_a_newcomer_is_told_no_name_that_it_has_not_seen(team):
    game = next(game for game in map(Apothecary, range(100, 200)) if "Wither" in game.wanted.values())
    assert "drying rack" not in play(team.agent("newcomer"), game)[1].text


def test_shared_records_hold_no_name_and_no_wording_of_a_note(team):
    text = " ".join(record.text for record in errands(team))
    assert "treat <A> with" in text
    assert not any(word in text for word in [*" ".join(TOOLS).split(), "wolfsbane", "Distil", "distil", "some"])


def test_things_belong_where_others_with_the_same_word_did(team):
    game = Museum(0, ["clay bowl", "silk sash", "bronze bell"])
    assert len(play(team.agent("clerk"), game)) == 6 and game.won


@pytest.mark.parametrize("pays", [False, True])
def test_a_strange_thing_is_tried_in_one_place_after_another_and_never_surely(team, pays):
    game = Museum(0, ["clay jar", "jade cup"], pays)
    given = play(team.agent("clerk"), game)
    assert game.won and not any(advice.sure for advice in given if "jade" in advice.text)
    assert [advice.action for advice in given].count("lift clay jar") == 1


def test_it_is_silent_on_another_goal(team):
    game = Apothecary(100)
    assert team.agent("clerk").episode("Sweep the floor.", game.look(), actions=game.actions()).advise().action is None


def test_wins_that_ignore_a_cue_count_against_it():
    def careless(seed):
        game = Apothecary(seed)
        told = game._consult
        game._consult = lambda name: f"{told(name)}\nPound some nightshade."
        return demonstration(game, f"careless-{seed}")

    def pounding(episodes):
        return rebuilt(episodes, lambda team: sorted((each.against, each.text) for each in errands(team, "clerk"))[-1])

    ignoring = [each for each in map(careless, range(50, 70)) if "nightshade with" not in str(each.events)]
    assert pounding(SHOP + ignoring[:5])[0] > pounding(SHOP)[0]


def test_an_errand_is_explained_by_its_episodes(team):
    record = next(each for each in errands(team) if each.against)
    explained = team.explain(record.key)
    assert (len(explained.supporting), len(explained.contradicting)) == (record.support, record.against)


def test_a_few_wins_are_followed_but_not_surely():
    advice = rebuilt(SHOP[:8], lambda team: play(team.agent("clerk"), Apothecary(100))[0])
    assert advice.action == "consult ledger" and not advice.sure


def test_lost_episodes_lower_the_confidence():
    lost = [replace(each, id=f"lost-{each.id}", success=False) for each in SHOP[:20]]
    advice = rebuilt(SHOP + lost, lambda team: play(team.agent("clerk"), Apothecary(100))[0])
    assert advice.action == "consult ledger" and 0.5 < advice.confidence < 0.8


def test_a_blocked_errand_is_not_followed():
    with memco.open(":memory:") as team:
        team.add_all(SHOP)
        for record in errands(team):
            if "consult" in record.text:
                team.block(record.key)
        game = Apothecary(100)
        assert "To do" not in team.agent("clerk").episode(game.goal, game.look(), actions=game.actions()).advise().text


def sorting_office(seed, parcels=("crate", "tube", "sack", "long box", "padded bag")):
    """A slip names both a parcel and the numbered chute that it is for."""
    rng = random.Random(seed)
    parcel, chute = rng.choice(parcels), f"chute {rng.randrange(1, 5)}"
    actions = ("check slip", *[f"send {each} down chute {number}" for each in parcels for number in range(1, 5)])
    room = f"A depot. You see a slip, a {', a '.join(parcels)}, a chute 1, a chute 2, a chute 3, a chute 4."
    steps = (
        Step("check slip", f"It says: route the {parcel} by way of {chute}.", actions),
        Step(f"send {parcel} down {chute}", f"The {parcel} slides away.", ("check slip",)),
    )
    return replace(SHOP[0], id=str(seed), opening=Opening("Do as you are told.", room, actions), events=steps)


def test_a_note_may_name_both_things_of_a_step():
    with memco.open(":memory:") as team:
        team.add_all(list(map(sorting_office, range(12))))
        for episode in [sorting_office(seed, ("keg", "flat packet", "urn")) for seed in range(20, 26)]:
            goal, room, actions = episode.opening.goal, episode.opening.observation, episode.opening.actions
            live = team.agent("clerk").episode(goal, room, actions=actions)
            for step in episode.steps:
                assert live.advise().action == step.action
                live.step(step.action, step.observation, actions=step.actions)


def knowledge(team):
    return errands(team), [play(team.agent("clerk"), game) for game in (Apothecary(100, UNSEEN), Museum(100))]


@pytest.mark.parametrize("seed", range(2))
def test_the_order_of_arrival_changes_nothing_and_forgetting_is_never_having_seen(seed, tmp_path):
    episodes = random.Random(seed).sample(SHOP[:14] + HALL[:6], 20)
    with memco.open(tmp_path / "team.db") as team:
        team.add_all(episodes)
        knowledge(team)
        team.forget(episode=episodes[0].id)
        assert knowledge(team) == rebuilt(sorted(episodes[1:], key=lambda each: each.id), knowledge)
