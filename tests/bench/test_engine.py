import pytest
from bench.alfworld_games import small_task

from memco.bench.alfworld.engine import Engine
from memco.bench.alfworld.world import Objective
from memco.errors import InputError

TAKE_APPLE = ("go to shelf 1", "take apple 1 from shelf 1")


def play(*actions, objective=None, wording="new"):
    engine = Engine(small_task(objective), wording)
    return [engine.reset(), *map(engine.step, actions)][-1]


def test_the_first_turn_shows_the_room_and_sorted_actions():
    turn = play(wording=None)
    assert turn.observation == (
        "You are in the middle of a room. Looking quickly around you, you see "
        "a fridge 1, a microwave 1, a shelf 2, a shelf 1, and a sinkbasin 1."
    )
    assert turn.actions[2:] == ("go to shelf 1", "go to shelf 2", "go to sinkbasin 1", "inventory", "look")
    assert not turn.won


@pytest.mark.parametrize(
    ("actions", "observation"),
    [
        (["look"], "You are in the middle of a room. Looking quickly around you, you see nothing."),
        (["go to fridge 1"], "You arrive at fridge 1. The fridge 1 is closed."),
        (
            ["go to fridge 1", " open fridge 1\n"],
            "You open the fridge 1. The fridge 1 is open. In it, you see a apple 2.",
        ),
        (["go to fridge 1", "open fridge 1", "close fridge 1"], "You close the fridge 1."),
        (["go to fridge 1", "take apple 2 from fridge 1"], "Nothing happens."),
        (["go to shelf 1", "go to shelf 2"], "Nothing happens."),
        (["go to shelf 1", "examine bowl 1"], "Nothing happens."),
        (
            ["go to shelf 1", "take bowl 1 from shelf 1", "examine bowl 1"],
            "This is a normal bowl 1. In it, you see a apple 1.",
        ),
        ([*TAKE_APPLE, "examine apple 1"], "There's nothing special about apple 1."),
        (["go to shelf 1", "use desklamp 1", "use desklamp 1"], "You turn on the desklamp 1."),
        ([*TAKE_APPLE, "inventory"], "You are carrying: a apple 1."),
        ([*TAKE_APPLE, "take bowl 1 from shelf 1"], "Nothing happens."),
        ([*TAKE_APPLE, "go to fridge 1", "move apple 1 to fridge 1"], "Nothing happens."),
        ([*TAKE_APPLE, "go to fridge 1", "cool apple 1 with fridge 1", "examine apple 1"], "This is a cold apple 1."),
        (
            [*TAKE_APPLE, "move apple 1 to shelf 2", "look"],
            "You are facing the shelf 2, and shelf 1. Next to it, you see a apple 1.",
        ),
        (
            ["go to shelf 1", "take knife 1 from shelf 1", "examine shelf 2"],
            "On the shelf 2, you see a desklamp 1, and a knife 1.",
        ),
        (
            [
                "go to shelf 1",
                "take knife 1 from shelf 1",
                "slice apple 1 with knife 1",
                "move knife 1 to shelf 1",
                "take apple 1 from shelf 1",
                "examine apple 1",
            ],
            "This is a sliced apple 1.",
        ),
    ],
)
def test_feedback(actions, observation):
    assert play(*actions).observation == observation


def test_the_wordings_differ_in_arrival_put_and_help():
    assert play("go to sinkbasin 1", wording="old").observation.startswith("You arrive at loc 4. ")
    put = (*TAKE_APPLE, "put apple 1 in/on shelf 2")
    assert play(*put, wording="old").observation == "You put the apple 1 in/on the shelf 2."
    assert play(*put).observation == play("help", wording="old").observation == "Nothing happens."
    assert play("help").observation.startswith("Available commands:\n")


def test_an_unknown_wording_is_refused():
    with pytest.raises(InputError, match="'old' or 'new'"):
        Engine(small_task(), "newest")


def test_cooling_undoes_heating():
    objective = Objective("apple", "sinkbasin", "heat")
    heat = (*TAKE_APPLE, "go to microwave 1", "heat apple 1 with microwave 1")
    deliver = ("go to sinkbasin 1", "move apple 1 to sinkbasin 1")
    assert play(*heat, *deliver, objective=objective).won
    assert not play(*heat, "go to fridge 1", "cool apple 1 with fridge 1", *deliver, objective=objective).won


def test_two_things_must_be_in_the_same_receptacle():
    objective = Objective("apple", "shelf", amount=2)
    fetch = ("go to fridge 1", "open fridge 1", "take apple 2 from fridge 1", "go to shelf 1")
    assert play(*fetch, "move apple 2 to shelf 1", objective=objective).won
    assert not play(*fetch, "move apple 2 to shelf 2", objective=objective).won


def test_looking_needs_the_thing_in_hand_beside_the_lit_lamp():
    objective = Objective("apple", "desklamp", lamp=True)
    assert not play(*TAKE_APPLE, objective=objective).won
    assert play(*TAKE_APPLE, "use desklamp 1", objective=objective).won
    assert not play(*TAKE_APPLE, "use desklamp 1", "go to fridge 1", objective=objective).won


def test_reset_forgets_the_last_game():
    engine = Engine(small_task())
    actions = (*TAKE_APPLE, "examine apple 1", "go to fridge 1", "cool apple 1 with fridge 1", "open fridge 1")
    assert [engine.reset(), *map(engine.step, actions)] == [engine.reset(), *map(engine.step, actions)]
