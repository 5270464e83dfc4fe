"""Votes are cast again when the learner changes, and late when their reader is late."""

from itertools import count

import pytest
from msgspec.structs import replace
from recording import OwnReader, demonstration, fill, knowledge, mixed, rebuilt, records, refund, replay, save, sql

import memco
from memco import memory
from memco.store import ledger

EPISODES = 12


@pytest.fixture
def outdated(target, monkeypatch):
    """A store whose votes this learner cannot even read."""
    monkeypatch.setattr(ledger, "FOLD", 5)
    monkeypatch.setattr(ledger, "_BATCH", 4)
    save(target, mixed(EPISODES))
    sql(target, "UPDATE tallies SET claim = '?' || claim")
    sql(target, "UPDATE episodes SET ballot = substr(body, 1, 9)")
    monkeypatch.setattr(memory, "LEARNER", memory.LEARNER + 1)
    return target


@pytest.mark.parametrize("frozen", [False, True])
def test_a_new_learner_learns_the_store_again(outdated, frozen):
    with memco.open(outdated, frozen=frozen) as team:
        assert tuple(team.episodes()) == mixed(EPISODES)
        assert knowledge(team) == rebuilt(mixed(EPISODES), knowledge)


def test_relearning_goes_on_where_it_stopped(outdated, monkeypatch):
    vote, calls = memory._vote, count(1)

    def interrupted(episode, reader):
        if next(calls) == 6:
            raise KeyboardInterrupt
        return vote(episode, reader)

    monkeypatch.setattr(memory, "_vote", interrupted)
    with pytest.raises(KeyboardInterrupt):
        memco.open(outdated)
    with memco.open(outdated) as team:
        assert next(calls) - 1 == 6 + EPISODES - 4
        assert records(team) == rebuilt(mixed(EPISODES))


def test_an_episode_forgotten_during_relearning_stays_forgotten(outdated, monkeypatch):
    vote, calls = memory._vote, count()

    def overtaken(episode, reader):
        if not next(calls):
            with memco.open(outdated) as other:
                other.forget(episode=episode.id)
        return vote(episode, reader)

    monkeypatch.setattr(memory, "_vote", overtaken)
    with memco.open(outdated) as team:
        assert records(team) == rebuilt(mixed(EPISODES)[1:])


def test_an_open_handle_stops_when_a_newer_release_takes_over(target):
    with memco.open(target) as team:
        sql(target, "UPDATE state SET learner = learner + 1")
        for use in (team.records, lambda: team.add(refund(0))):
            with pytest.raises(memco.StoreError, match="newer release"):
                use()
    assert sql(target, "SELECT id FROM episodes") == []


def test_the_episodes_of_a_custom_reader_wait_for_it(target):
    with memco.open(":memory:") as source:
        for number in range(4):
            replay(source.agent("kitchen", reader=OwnReader()), demonstration(number, "kitchen")).finish(True)
        episodes, expected = list(source.episodes()), records(source)
    assert expected["kitchen"]
    with memco.open(target) as team, memco.open(target) as other:
        fill(team, [*episodes, replace(episodes[0], id="spare")])
        assert team.forget(episode="spare") == 1
        assert list(team.episodes()) == episodes
        assert not any(records(other).values())
        team.agent("kitchen", reader=OwnReader())
        assert records(team) == records(other) == expected
