"""Errands whose steps leave no trace, are ordered by a note or come one at a time, in rooms with named exits."""

from functools import partial

import pytest
from msgspec.structs import replace
from works import Foreman, Workshop, demonstration, play

import memco
from memco import Step

WORLDS = {
    "the job stands after the name": Workshop,
    "the job is the title of a list": partial(Workshop, note="titles"),
    "the note gives the order": partial(Workshop, note="clauses"),
    "one thing can be carried": partial(Workshop, hands=1),
    "a character asks for one thing after another": Foreman,
}


@pytest.fixture(scope="module")
def fitter():
    with memco.open(":memory:") as team:
        team.add_all([demonstration(Workshop(seed), seed) for seed in range(80)])
        yield team.agent("fitter")


@pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)
def test_it_wins_after_demonstrations_that_wander(world):
    with memco.open(":memory:") as team:
        team.add_all([demonstration(world(seed), seed, slips=0.1) for seed in range(35)])
        for game in map(world, range(100, 110)):
            play(team.agent("fitter"), game)
            assert game.won


def test_no_job_is_done_twice(fitter):
    game = Workshop(100)
    actions = [advice.action for advice in play(fitter, game)]
    assert [actions.count(f"{job} {part}") for part, job in game.jobs] == [1] * len(game.jobs)


def test_it_is_not_sure_once_the_last_step_has_failed_to_end_the_episode(fitter):
    game = Workshop(100)
    game.left.append(("anvil", "weld"))
    given = play(fitter, game)
    last = [advice.action for advice in given].index("clock out")
    assert given[0].sure and given[last + 1 :] and not any(advice.sure for advice in given[last + 1 :])
    assert len(given) < 45


def test_a_thing_that_is_nowhere_does_not_hold_up_the_rest(fitter):
    game = Workshop(100)
    game.jobs.append(("anvil", "weld"))
    assert not play(fitter, game)[-1].sure and game.won


@pytest.mark.parametrize("line", ["- {}: needs oiling", "Oil the {} first."])
@pytest.mark.parametrize("seed", range(100, 104))
def test_it_is_not_sure_after_a_line_that_no_win_has_had_about_a_thing_it_has_seen(fitter, line, seed):
    assert all(advice.sure for advice in play(fitter, Workshop(seed))[-2:])
    game = Workshop(seed)
    told, extra = game.do, line.format(game.wanted[0])
    game.do = lambda action: f"{told(action)}\n{extra}" if action == "read docket" else told(action)
    given = play(fitter, game)
    seen = [advice.action for advice in given].index(f"pick up {game.wanted[0]}")
    read = [advice.action for advice in given].index("read docket")
    assert game.won and not any(advice.sure for advice in given[max(seen, read + 1) :])


class Unclocked(Workshop):
    """It is won by the last job."""

    def tasks(self):
        return [task for task in super().tasks() if task != "clock out"]

    def do(self, action):
        reply = super().do(action)
        self.won = self.over = not self.left
        return reply


@pytest.mark.parametrize("verb", ["walk", "look", "inventory"])
def test_wins_that_went_on_after_the_work_was_done_teach_the_same(verb):
    def overrun(seed):
        done = demonstration(game := Unclocked(seed), seed)
        action = next(action for action in game.actions() if action.startswith(verb))
        return replace(done, events=(*done.events, Step(action, game.step(action), tuple(game.actions()))))

    with memco.open(":memory:") as team:
        team.add_all(map(overrun, range(35)))
        for game in map(Unclocked, range(100, 110)):
            play(team.agent("fitter"), game)
            assert game.won


def test_wins_that_end_with_words_the_world_does_not_take_teach_the_same():
    def signed_off(seed):
        done = demonstration(game := Workshop(seed), seed)
        return replace(done, events=(*done.events, Step("I am done.", "Nothing happens.", tuple(game.actions()))))

    with memco.open(":memory:") as team:
        team.add_all(map(signed_off, range(35)))
        for game in map(Workshop, range(100, 110)):
            play(team.agent("fitter"), game)
            assert game.won


@pytest.mark.parametrize("banner", ["Step {count}. ", "[Turn {count}/80] ", "> {action}\n"])
def test_a_count_or_an_echo_before_every_reply_changes_no_advice(banner):
    class Bannered(Workshop):
        count = 0

        def step(self, action):
            self.count += 1
            return banner.format(count=self.count, action=action) + super().step(action)

    def advised(world):
        with memco.open(":memory:") as team:
            team.add_all([demonstration(world(seed), seed) for seed in range(35)])
            games = list(map(world, range(100, 105)))
            actions = [advice.action for game in games for advice in play(team.agent("fitter"), game)]
        assert all(game.won for game in games)
        return actions

    assert advised(Bannered) == advised(Workshop)


@pytest.mark.parametrize("steps", range(1, 12))
def test_a_way_that_is_no_longer_listed_is_not_advised(fitter, steps):
    game = Workshop(100)
    episode = fitter.episode(game.goal, game.look(), actions=game.actions())
    for _ in range(steps):
        action = episode.advise().action
        episode.step(action, game.step(action), actions=game.actions())
    left = [action for action in game.actions() if not action.startswith("walk")]
    episode.step("inventory", game.step("inventory"), actions=left)
    assert episode.advise().action in (*left, None)
