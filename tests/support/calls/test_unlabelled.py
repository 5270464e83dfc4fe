import pytest
from desks import JOBS, Job, after, call, jobs, library, play, teach

from memco import ToolCall
from memco.reading import CallReader, ToolReader

LOOK, WIPE, SAVE = (call(tool, '{"ok": true}') for tool in ("look", "wipe", "save"))


@pytest.mark.parametrize("kind", JOBS)
def test_the_usual_call_is_advised_whole_and_is_never_sure(team, kind):
    teach(team.agent("veteran"), jobs(kind, 25), success=None)
    for job in jobs(kind, 4, seed=1):
        episode, advice = play(team.agent("new", reader=ToolReader()), job)
        for event, each in zip(job.events, advice, strict=True):
            assert isinstance(event, str) or each.action == event[0]
            assert each.confidence <= 0.5
        assert episode.advise().action is None


def test_nothing_is_said_to_have_won(team):
    teach(team.agent("a"), [Job("tidy up", [LOOK, SAVE])] * 8 + [Job("tidy up", [LOOK, WIPE])], success=None)
    advice = after(team.agent("a"), "tidy up", LOOK)
    assert advice.text == "save came after look 8 of 9 times in episodes of unknown outcome.\nNext: save()"
    assert {record.text for record in team.records()} == {
        f"{tool} works, in episodes of unknown outcome" for tool in ("look", "save")
    }


def test_a_repair_is_not_sure_either(team):
    refused = call("save", "Error: nothing has been looked at")
    teach(team.agent("a"), [Job("tidy up", [refused, LOOK, SAVE])] * 30, success=None)
    advice = after(team.agent("a"), "tidy up", refused)
    assert (advice.action, advice.sure) == (ToolCall("look"), False)


def test_a_written_call_is_only_hinted_at(team):
    agent = team.agent("a", reader=CallReader())
    teach(agent, [Job("Is it so?", [("Finish[YES]", "")])] * 20, success=None)
    assert after(agent, "Is it so?").text.endswith("Next: Finish[YES]")


def test_the_way_that_won_comes_before_the_usual_one(team):
    teach(team.agent("a"), [Job("tidy up", [LOOK, SAVE])] * 8)
    teach(team.agent("a"), [Job("tidy up", [LOOK, WIPE])] * 100, success=None)
    advice = after(team.agent("b"), "tidy up", LOOK)
    assert advice.action == ToolCall("save")
    assert advice.confidence > 0.5


def test_a_win_at_another_task_does_not_silence_custom(team):
    teach(team.agent("a"), [Job("tidy up", [LOOK, SAVE])])
    teach(team.agent("a"), jobs(library, 25), success=None)
    job = jobs(library, 1, seed=1)[0]
    assert [each.action for each in play(team.agent("a"), job)[1]] == [event[0] for event in job.events]


@pytest.mark.parametrize(("wins", "words"), [(0, "unknown outcome"), (3, "winning")])
def test_a_blocked_tool_is_not_advised(team, wins, words):
    teach(team.agent("a"), [Job("tidy up", [LOOK, WIPE])] * wins)
    teach(team.agent("a"), [Job("tidy up", [LOOK, WIPE])] * 9, success=None)
    team.block(next(each.key for each in team.records() if each.text.startswith("wipe works") and words in each.text))
    assert "wipe" not in after(team.agent("a"), "tidy up", LOOK).text
