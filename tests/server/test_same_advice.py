"""A client is told less than the file holds, and advises the same."""

import random

import apothecary
import pytest
from bindery import UNSEEN, Bindery, taught
from bindery import play as play_bindery
from desks import JOBS, jobs
from desks import play as play_job
from desks import teach as teach_jobs
from recording import AGENTS, OwnReader, advice_along, demonstration, fill, mixed, replay
from shed import KINDS
from test_worlds import NEW_SITE, WORLDS, play
from tongues import TONGUES, Retold
from worlds.chores import Warehouse

import memco

BELLS = ["gong", "chime", "brass triangle"]


def gist(advice):
    return advice.text, advice.action, advice.sure, round(advice.confidence, 9)


@pytest.mark.parametrize("kind", WORLDS, ids=lambda kind: kind.__name__)
def test_a_newcomer_is_advised_as_from_the_file_by_what_one_agent_alone_has_met(server, kind):
    for number in range(12):
        world = kind(f"train 0 {number}", 0)
        script = world.demonstrate()
        play(world, server.team.agent("old"), lambda _, script=script: next(script), 99).finish(world.won)

    def advised(team, number):
        given = []

        def choose(episode):
            given.append(gist(episode.advise()))
            return episode.advise().action

        play(world := kind(f"test {number}", NEW_SITE + number), team.agent("new"), choose, kind.limit)
        # Where a thing is kept is not told to one who may not be told its name, so that search goes its own way.
        return world.won, [] if any("find <thing>" in text for text, *_ in given) else given

    with server.open("new") as client:
        assert [advised(client, number) for number in range(3)] == [advised(server.team, n) for n in range(3)]


@pytest.mark.parametrize("name", ["clerk", "newcomer"])
def test_a_client_runs_errands_as_the_file_does(server, name):
    server.team.add_all([apothecary.demonstration(apothecary.Apothecary(seed), seed) for seed in range(20)])

    def advised(team):
        given = apothecary.play(team.agent(name), game := apothecary.Apothecary(100, apothecary.UNSEEN))
        return game.won, list(map(gist, given))

    with server.open(name) as client:
        assert advised(client) == advised(server.team) and advised(client)[0]


@pytest.mark.parametrize("agent", [AGENTS[0], "desk", "newcomer", None])
def test_a_client_keeps_level_as_episodes_arrive(server, agent):
    episodes, name = mixed(36), agent or AGENTS[1]
    with server.open(agent) as client:
        for start in range(0, len(episodes), 6):
            fill(server.team, episodes[start : start + 6])
            for probe in episodes[start::11]:
                assert advice_along(client.agent(name), probe) == advice_along(server.team.agent(name), probe)


@pytest.mark.parametrize("seed", range(3))
def test_a_client_keeps_level_as_words_turn_up_and_become_common(server, seed):
    def order(team, agent, bell, number):
        kind = KINDS[number]
        episode = team.agent(agent).episode(f"order a {kind} by {'post' if number else bell}", f"Stock: {kind} 1.")
        advice = [episode.advise().text.partition("\n")[0]]  # the plan, as the search may differ
        is_guess = any(entry.record.kind == "outline" for entry in episode.advise().entries)
        episode.step(f"buy {kind} 1", f"Bought. Here: {bell}.", actions=[f"ring {bell}", "leave"])
        advice.append(gist(episode.advise()))
        episode.step(f"ring {bell}", "Bong.")
        return episode, [] if is_guess else advice  # a guess weighs kinds that the client may not be told of

    rng = random.Random(seed)
    jobs = [(rng.choice("aabc"), rng.choice(BELLS), rng.randrange(4)) for _ in range(12)]
    with server.open("a") as writer, server.open("onlooker") as onlooker:
        for agent, *job in jobs:
            for client, name in [(writer, "a"), (onlooker, "onlooker")]:
                pairs = zip(order(client, name, *job)[1], order(server.team, name, *job)[1], strict=True)
                assert [remote for remote, local in pairs if remote != local and "<thing>" not in repr(local)] == []
            order(server.team, agent, *job)[0].finish(True)


def test_precedents_are_followed_alike(server):
    taught(server.team, 6)
    with server.open("newcomer") as client:
        for task in ("sort", "bind"):
            worlds = [Bindery(100, task, UNSEEN) for _ in range(2)]
            teams = zip((client, server.team), worlds, strict=True)
            remote, local = [play_bindery(team.agent("newcomer"), world)[1] for team, world in teams]
            assert remote == local
            assert worlds[0].won


def test_calls_are_advised_alike(server):
    with server.open("a") as teacher, server.open("b") as client:
        for kind in JOBS[:3]:
            teach_jobs(teacher.agent("a"), jobs(kind, 8))
            (job,) = jobs(kind, 1, seed=1)
            advice = play_job(client.agent("b"), job)[1]
            assert advice == play_job(server.team.agent("b"), job)[1]
            assert advice[0].action


def test_the_clients_settings_decide(server, path):
    fill(server.team, mixed(20))
    settings = memco.Settings(min_bound=0.6, alpha=0.2, use_local=False)
    with server.open(AGENTS[0], settings=settings) as client, memco.open(path, settings=settings) as file:
        assert client.records() == file.records() != server.team.records()
        assert client.candidates() == file.candidates()
        probe = demonstration(40)
        assert advice_along(client.agent(AGENTS[0]), probe) == advice_along(file.agent(AGENTS[0]), probe)


def test_a_reader_that_only_the_client_has_learns_as_in_a_file(server):
    lessons, probe = [demonstration(4 * number) for number in range(8)], demonstration(40)
    with server.open("a") as client, server.open("b") as other, memco.open(":memory:") as file:
        for team in (client, file):
            for lesson in lessons:
                replay(team.agent("a", reader=OwnReader()), lesson).finish(True)
        assert client.records() == file.records() != []
        remote, local = (advice_along(team.agent("b", reader=OwnReader()), probe) for team in (other, file))
        assert remote == local


@pytest.mark.parametrize(("tongue", "ornament"), [("chinese", ""), ("thai", ""), ("greek", "🙂")])
def test_a_client_is_told_the_words_that_it_has_seen_in_any_script(server, tongue, ornament):
    for number in range(12):
        world = Retold(Warehouse(f"train 0 {number}", 0), TONGUES[tongue])
        script = world.demonstrate()
        play(world, server.team.agent("old"), lambda _, script=script: next(script), 99).finish(world.won)
    with server.open("new") as client:
        for number in range(3):
            world = Retold(
                Warehouse(f"test {number}", NEW_SITE + number), TONGUES[tongue], lambda goal: goal + ornament
            )
            play(world, client.agent("new"), lambda episode: episode.advise().action, world.limit)
            assert world.won
