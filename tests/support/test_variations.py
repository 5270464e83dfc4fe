"""Goals that ask for an action by which no episode has won."""

import pytest
from shed import KINDS, play

import memco
from memco.bench.game import Turn
from memco.bench.nonsense import Nonsense

STATIONS = {"wash": "tub", "paint": "easel", "dry": "oven"}
PLACES = ["crate 1", "crate 2", "crate 3", "easel 1", "oven 1", "tub 1", "van 1"]


class Workshop:
    """A thing is treated at a station that the goal does not name. It is listed only there, with the thing in hand."""

    def __init__(self, number, verb, word=None, home="crate 2"):
        kind = KINDS[number % len(KINDS)]
        self.goal, self.verb = f"send one {word or verb} {kind} by van", verb
        self.thing, self.home, self.at, self.held, self.done = f"{kind} 1", home, "", False, None

    def actions(self):
        here = [f"{verb} {self.thing} at {self.at}" for verb, kind in STATIONS.items() if self.at == f"{kind} 1"]
        here += [f"load {self.thing} into van 1"] * (self.at == "van 1")
        grab = [f"grab {self.thing} off {self.at}"] * (self.at == self.home)
        return (*[f"visit {place}" for place in PLACES if place != self.at], *(here if self.held else grab))

    def reset(self):
        return Turn(f"You see {', '.join(PLACES)}.", self.actions(), False)

    def step(self, action):
        verb, _, rest = action.partition(" ")
        self.at, self.held = rest if verb == "visit" else self.at, self.held or verb == "grab"
        self.done = verb if verb in STATIONS else self.done
        seen = f" You see {self.thing}." * (self.at == self.home and not self.held)
        return Turn(f"You {action}.{seen}", self.actions(), verb == "load" and self.done == self.verb)

    def script(self):
        station = f"{STATIONS[self.verb]} 1"
        fetch = [f"visit {self.home}", f"grab {self.thing} off {self.home}"]
        treat = [f"visit {station}", f"{self.verb} {self.thing} at {station}"]
        return [*fetch, *treat, "visit van 1", f"load {self.thing} into van 1"]


@pytest.fixture(params=[False, True], ids=["English", "nonsense"])
def run(request, team):
    def run(world, *, shown=False, agent="a"):
        """A demonstration is stored. Otherwise: whether advice alone won, and the advice."""
        game = Nonsense(world, 0) if request.param else world
        turn, given = game.reset(), []
        episode = team.agent(agent).episode(game.goal, turn.observation, actions=turn.actions)
        script = iter(map(game.encode if request.param else str, world.script()))
        while not turn.won and len(given) < 16:
            given.append(episode.advise())
            if (action := next(script) if shown else given[-1].action) is None:
                break
            turn = game.step(action)
            episode.step(action, turn.observation, actions=turn.actions)
        return episode.finish(turn.won) if shown else (turn.won, given)

    return run


def teach(run, count=6, **options):
    for number in range(count):
        run(Workshop(number, "wash", **options), shown=True)


def test_a_verb_that_was_only_listed_is_done_where_it_was_listed(run):
    teach(run, home="oven 1")
    won, given = run(Workshop(0, "dry", home="oven 1"), agent="newcomer")
    assert won and len(given) == 5
    assert all(0 < advice.confidence <= 0.25 and not advice.sure for advice in given)


@pytest.mark.parametrize("word", ["paint", "glossy"])
def test_a_new_word_where_verbs_have_been_is_searched_for(run, word):
    teach(run)
    assert run(Workshop(0, "paint", word))[0]


def test_a_new_word_may_mean_an_action_that_only_another_wording_has_won_by(run):
    teach(run, home="crate 1")
    for number in range(2):
        world = Workshop(number, "dry", home="crate 1")
        world.goal = f"dry this {KINDS[number]} then use the van"
        run(world, shown=True)
    won, given = run(Workshop(3, "dry", "parched", home="crate 1"))
    assert won and len(given) == len(run(Workshop(3, "wash", home="crate 1"))[1])


@pytest.mark.parametrize("goal", ["water the plants", "never send one mug by van", "paint the town"])
def test_any_other_new_word_gets_no_advice(run, goal):
    teach(run, count=12, home="easel 1")
    world = Workshop(0, "wash")
    world.goal = goal
    assert run(world)[1] == [memco.Advice()]


def test_after_long_experience_a_new_word_is_not_taken_for_an_action(run):
    teach(run, count=24)
    assert run(Workshop(0, "dry", "broken"))[1] == [memco.Advice()]


def test_an_action_on_one_thing_is_varied_too(team):
    for number in range(6):
        play(team, number, "open take wash ship", goal=f"wash and sell a {KINDS[number]}").finish(True)
    advice = play(team, 0, "open take", goal="oil and sell a mug").advise()
    assert (advice.action, advice.text.splitlines()[0]) == ("oil mug 1", "Plan: oil mug 1; ship mug 1")


def test_the_known_action_does_not_stand_in_for_the_new_one(team):
    def deliver(verb, kind):
        goal, actions = f"{verb} one {kind} to the bin", [f"take {kind} 1", "wait"]
        episode = team.agent("a").episode(goal, f"You see {kind} 1, bin 1.", actions=actions)
        episode.step(actions[0], f"You take {kind} 1.", actions=[f"drop {kind} 1 into bin 1", "wait"])
        return episode

    for kind in KINDS * 2:
        episode = deliver("drop", kind)
        episode.step(f"drop {kind} 1 into bin 1", "Done.", actions=["wait"])
        episode.finish(True)
    assert deliver("tie", "mug").advise().action is None
