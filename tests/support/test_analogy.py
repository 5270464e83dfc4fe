import random

import pytest
from bindery import COLOURS, TRAIN, UNSEEN, Bindery, demonstrate, play, taught
from hypothesis import given, settings
from hypothesis import strategies as st
from recording import sql

import memco
from memco.reading import PhraseReader

TESTS = range(100, 112)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("bindery") / "team.db"
    with memco.open(path) as team:
        taught(team)
    return path


@pytest.fixture(scope="module")
def frozen(store):
    with memco.open(store, frozen=True) as team:
        yield team


def won(agent, world, **options):
    play(agent, world, **options)
    return world.won


@pytest.mark.parametrize("agent", ["binder", "newcomer"])
@pytest.mark.parametrize("task", ["sort", "bind"])
def test_a_task_is_won_with_things_that_no_episode_had(frozen, agent, task):
    assert all(won(frozen.agent(agent), Bindery(seed, task, UNSEEN)) for seed in TESTS)


def test_the_demonstrators_detour_is_left_out(frozen):
    world = Bindery(0)
    world.room = world.shelved = world.where[world.book] = "attic"
    _, given = play(frozen.agent("binder"), world)
    assert world.won
    assert not any("cellar" in advice.action for advice in given)


def test_a_choice_goes_by_the_reading_and_is_not_given_away_before_it(frozen):
    for weight, crate in [(5, "light"), (95, "heavy")]:
        world = Bindery(200)
        world.weight = weight
        _, given = play(frozen.agent("binder"), world)
        assert given[-1].action.endswith(getattr(world, crate))
        assert not any("crate" in advice.text for advice in given[:-1])


def test_a_thing_that_is_not_where_the_goal_says_is_sought_and_the_advice_is_not_sure(frozen):
    world = Bindery(0, "bind")
    world.where[world.book] = "yard"
    _, given = play(frozen.agent("binder"), world, steps=50)
    assert world.won
    assert given[0].sure and not given[-1].sure


def test_an_agent_that_goes_its_own_way_is_led_back(frozen):
    for seed in TESTS:
        world, rng = Bindery(seed, "bind"), random.Random(seed)

        def policy(advice, world=world, rng=rng):
            harmless = [each for each in world.actions() if each.startswith(("walk", "lift", "unbar"))]
            return rng.choice([*harmless, "dance wildly"]) if rng.random() < 0.25 else advice.action

        assert won(frozen.agent("binder"), world, policy=policy, steps=80)


def test_memory_is_silent_on_an_unrelated_goal_and_explores_the_list(frozen):
    world = Bindery(0)
    episode = frozen.agent("binder").episode("Water the plants.", world.survey(), actions=world.actions())
    assert episode.advise() == memco.Advice()
    assert episode.explore() in world.actions()


def test_one_win_serves_its_own_agent_and_two_pass_the_gate(team):
    demonstrate(team.agent("binder"), Bindery(0, "bind"))
    assert won(team.agent("binder"), Bindery(0, "bind"))
    assert not team.records() and not won(team.agent("newcomer"), Bindery(0, "bind"))
    demonstrate(team.agent("other"), Bindery(1, "bind"))
    assert [(each.text, each.support) for each in team.records()] == [
        ("For goals of some wordings: lift <A>; tie <A> with …; lay <A> upon …", 2)
    ]
    assert won(team.agent("newcomer"), Bindery(0, "bind"))


def test_an_outline_that_loses_leaves_global_memory(team):
    for seed in range(2):
        demonstrate(team.agent("binder"), Bindery(seed, "bind"))
    episode, _ = play(team.agent("newcomer"), Bindery(2, "bind"), id="lost")
    episode.finish(False)
    assert not team.records()
    assert team.explain(team.candidates()[0].key).contradicting == ("lost",)


def test_no_word_of_a_goal_or_a_name_is_among_the_shared_votes(store):
    with memco.open(store) as team:
        demonstrate(team.agent("binder"), Bindery(0), id="passing")
        team.forget(episode="passing")  # which folds every vote into the table
    shared = " ".join(claim for (claim,) in sql(store, "SELECT claim FROM tallies WHERE owner = ''"))
    assert "Precedent" in shared
    assert not [word for word in [*TRAIN, *COLOURS, "attic", "ounces", "scale"] if word in shared]


def test_order_of_arrival_and_a_forgotten_episode_change_nothing(frozen, team):
    episodes = list(frozen.episodes())
    demonstrate(team.agent("binder"), Bindery(50), id="passing")
    team.add_all(random.Random(0).sample(episodes, len(episodes)))
    team.forget(episode="passing")
    assert team.records() == frozen.records()
    for seed in TESTS:
        assert play(team.agent("binder"), Bindery(seed))[1] == play(frozen.agent("binder"), Bindery(seed))[1]


def test_the_reader_keeps_the_contract(frozen):
    memco.check_reader(PhraseReader(), list(frozen.episodes())[:4])


words = st.sampled_from(
    ["lay", "walk to", "lift", "upon", "atlas", "gate", "to", "7", "{0}", "", "\n", "…", "İ", "Ada"]
)
phrases = st.lists(words, max_size=5).map(" ".join)


@settings(max_examples=20)
@given(
    st.integers(0, 50), st.lists(st.tuples(phrases, phrases, st.none() | st.lists(phrases, max_size=12)), max_size=6)
)
def test_any_steps_can_be_followed_and_learned_and_advice_is_always_listed(seed, steps):
    with memco.open(":memory:") as team:
        agent, world = team.agent("binder", reader=PhraseReader()), Bindery(seed)
        demonstrate(agent, Bindery(seed))
        for _ in range(2):
            listed = world.actions()
            episode = agent.episode(world.goal, world.survey(), actions=listed)
            for action, observation, actions in steps:
                episode.step(action, observation, actions=actions)
                listed = listed if actions is None else actions
                assert episode.advise().action in (None, *listed)
            assert episode.finish(True).stored
