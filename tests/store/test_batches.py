"""Many episodes in one transaction."""

import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from recording import knowledge, mixed, rebuilt, refund, save

import memco

EPISODES = mixed(40)


@settings(max_examples=3)
@given(st.integers(1, 39))
def test_batches_teach_what_single_episodes_do(new_target, cut):
    with memco.open(new_target()) as team:
        team.add_all(EPISODES[:cut])
        knowledge(team)
        receipts = team.add_all(iter(EPISODES))
        assert receipts == [memco.Receipt(each.id, place >= cut) for place, each in enumerate(EPISODES)]
        assert (tuple(team.episodes()), knowledge(team)) == (EPISODES, rebuilt(EPISODES, knowledge))


def test_a_repeat_within_a_batch_is_stored_once(team):
    assert [each.stored for each in asyncio.run(team.aadd_all([refund(1), refund(1)]))] == [True, False]
    assert team.add_all([]) == []


@pytest.mark.parametrize("bad", [replace(refund(0), success=False), replace(refund(1), agent="other"), "episode"])
def test_one_refusal_stores_none(team, bad):
    team.add(refund(0))
    with pytest.raises(memco.MemcoError):
        team.add_all([refund(1), bad])
    assert list(team.episodes()) == [refund(0)]


def test_a_frozen_team_stores_none(target):
    with memco.open(save(target, []), frozen=True) as team:
        assert (team.add_all([refund(1)]), list(team.episodes())) == ([memco.Receipt("desk-1", False)], [])
