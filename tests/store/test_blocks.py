"""Records that people have blocked."""

import asyncio

import pytest
from msgspec.structs import replace
from recording import command, knowledge, mixed, records, refund
from shed import play, teach

import memco
from memco import Opening, Step, ToolCall, memory
from memco.local.claims import Failure, Votes
from memco.local.pages import Page, PageId
from memco.promotion.records import record_key
from memco.support.blocking import without


def used(team):
    return {entry.record.key for probe in knowledge(team)["advice"] for advice in probe for entry in advice.entries}


def workflow(team):
    return next(record.key for record in team.records() if record.kind == "workflow")


def test_no_advice_uses_a_blocked_record_in_any_handle(team, target):
    team.add_all(mixed(24))
    with memco.open(target, frozen=True) as other:
        before, keys = knowledge(other), used(other)
        assert len({key.split("-")[0] for key in keys}) > 2
        assert all(team.block(key) for key in keys)
        assert other.blocked() == sorted(keys)
        assert not keys & (used(other) | {record.key for record in other.records()})
        assert all(team.unblock(key) for key in keys)
        assert knowledge(other) == before


def test_a_blocked_order_of_calls_gives_way_to_another(team):
    def beginning_with(tool, number):
        steps = tuple(Step(ToolCall(name), '{"ok": true}') for name in (tool, "close"))
        return replace(refund(number), opening=Opening("Help me", tools=("north", "south", "close")), events=steps)

    def advised():
        return team.agent("desk").episode("Help me", tools=["north", "south", "close"]).advise().action.name

    team.add_all(beginning_with("north" if number % 3 else "south", number) for number in range(24))
    assert advised() == "north"
    team.block(next(record.key for record in team.records() if record.text == "Begin with north"))
    assert advised() == "south"
    team.add_all(beginning_with("north", number) for number in range(24, 48))
    assert advised() == "south"


def test_a_blocked_find_no_longer_steers_the_search(team):
    def begin(agent):
        return team.agent(agent).episode("get a mug", "You see bin 1, box 1.", actions=["open bin 1", "open box 1"])

    for number in range(18):
        episode, home = begin("a"), "box 1" if number % 3 else "bin 1"
        for place in ("bin 1", "box 1"):
            actions = ["open bin 1", "open box 1", *["take mug 1"] * (home in (place, "bin 1"))]
            episode.step(
                f"open {place}", f"Inside {place} is {'mug 1' if place == home else 'nothing'}.", actions=actions
            )
        episode.step("take mug 1", "You take mug 1.")
        episode.finish(True)
    assert begin("b").advise().action == "open box 1"
    team.block(next(each.key for each in team.records() if each.kind == "actionable" and "box" in each.text))
    assert begin("b").advise().action == "open bin 1"


@pytest.mark.parametrize("every", [1, 2, 5])
def test_advice_copes_with_any_blocks(every):
    with memco.open(":memory:") as team:
        team.add_all(mixed(18))
        keys = sorted({record.key for listed in records(team).values() for record in listed})[::every]
        assert all(team.block(key, must_exist=False) for key in keys)
        assert not used(team) & set(keys)


def test_a_blocked_record_says_so(team):
    teach(team)
    key = workflow(team)
    assert [team.block(key), team.block(key)] == [True, False]
    for listed in (team.candidates(), team.records("a")):
        assert [record.key for record in listed if record.blocked] == [key]
    for why in (team.explain(key), team.explain(key, "a")):
        assert (why.admitted, why.record.blocked, why.record.support) == (False, True, 12)
        assert "blocked" in why.reason


def test_a_block_outlasts_forgetting_and_relearning(target, monkeypatch):
    with memco.open(target) as team:
        teach(team)
        team.block(key := workflow(team))
        team.forget(agent="a")
        assert (team.blocked(), team.block(key)) == ([key], False)
        teach(team)
    monkeypatch.setattr(memory, "LEARNER", memory.LEARNER + 1)
    with memco.open(target) as team:
        assert team.explain(key).record.blocked
        assert key not in {entry.record.key for entry in play(team, 0, "open take").advise().entries}


@pytest.mark.parametrize("key", ["workflow-000000000000", "workflow", "", "a\0", None])
def test_a_mistyped_key_is_refused(team, key):
    with pytest.raises(memco.InputError, match="key"):
        team.block(key)
    assert team.blocked() == []


def test_a_frozen_team_changes_no_block(team, target):
    teach(team)
    with memco.open(target, frozen=True) as frozen:
        for change in (frozen.block, frozen.unblock):
            with pytest.raises(memco.InputError, match="frozen"):
                change(workflow(team))


def test_the_async_twins(team):
    async def both(key):
        return await team.ablock(key, must_exist=False), await team.ablocked(), await team.aunblock(key)

    assert asyncio.run(both(key := "repair-0123456789ab")) == (True, [key], True)
    assert not team.unblock(key)


def test_the_commands(team, target):
    teach(team)
    key = workflow(team)
    assert command("block", key, "--store", target).out == f"Blocked {key}.\n"
    assert "(blocked)" in command("records", "--candidates", "--store", target).out
    assert "it is blocked" in command("explain", key, "--store", target).out
    assert [command("unblock", key, "--store", target).status for _ in range(2)] == [0, 1]
    assert workflow(team) == key


def test_blocks_go_through_an_export_even_without_their_records(team, target, new_target, tmp_path):
    export, copy = tmp_path / "export.jsonl", new_target()
    team.block("repair-0123456789ab", must_exist=False)
    for added in ("0 episodes", "12 episodes"):
        export.write_text(command("export", "--store", target).out, encoding="utf-8")
        assert "Would add 1 block." in command("import", export, "--store", copy, "--dry-run").out
        said = command("import", export, "--store", copy).out
        assert f"Added {added}" in said and "Added 1 block." in said
        assert command("export", "--store", copy).out == export.read_text(encoding="utf-8")
        if not team.records():
            teach(team)
            team.block(workflow(team))
    assert "block" not in command("export", "--store", target, "--agent", "a").out


def test_an_export_with_a_bad_block_is_refused_whole(target, tmp_path):
    export = tmp_path / "export.jsonl"
    export.write_text("".join(f'{{"format":"memco/block/1","key":"{key}"}}\n' for key in ("repair-0123456789ab", "x")))
    outcome = command("import", export, "--store", target)
    assert (outcome.status, "line 2" in outcome.err) == (1, True)
    assert "no store" in command("records", "--store", target).err


def test_a_copy_of_a_page_follows_changing_blocks():
    id, claims = PageId("", "text", "general"), [Failure("push"), Failure("pull")]
    page, keys = Page((claim, Votes(3, 1, 3)) for claim in claims), [record_key(id, claim) for claim in claims]
    for blocked, kept in [({keys[0]}, [0, 3]), ({keys[1]}, [3, 0]), (set(keys), [0, 0]), (set(), [3, 3])]:
        rest = without(frozenset(blocked), id, page)
        assert [rest[claim][:2] for claim in claims] == [(support, 1) for support in kept]
    assert without(frozenset([*keys, "another page's"]), id, page) is without(frozenset(keys), id, page)
