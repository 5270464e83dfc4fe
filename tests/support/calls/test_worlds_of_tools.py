import pytest
from desks import FORMATS, JOBS, Job, after, call, jobs, library, play, servers, teach

import memco
from memco import ToolCall
from memco.reading import ToolReader


@pytest.fixture(scope="module", params=FORMATS)
def taught(request):
    """One memory has learned all the worlds, so each must be told from the others."""
    with memco.open(":memory:") as team:
        for kind in JOBS:
            teach(team.agent("veteran"), jobs(kind, 25, FORMATS[request.param]))
        yield team, FORMATS[request.param]


@pytest.mark.parametrize("kind", JOBS)
def test_a_new_agent_is_advised_every_call_whole_and_then_none(taught, kind):
    team, show = taught
    sure = []
    for job in jobs(kind, 8, show, seed=1):
        episode, advice = play(team.agent("new", reader=ToolReader()), job)
        for event, each in zip(job.events, advice, strict=True):
            if isinstance(event, str):
                assert not each.sure
            else:
                assert each.action == event[0], (job.goal, each.text)
                sure.append(each.sure)
        assert episode.advise().action is None
    assert sum(sure) >= len(sure) / 2


def test_advice_says_where_an_argument_comes_from(taught):
    team, show = taught
    job = next(job for job in jobs(library, 9, show, seed=1) if len(job.events) > 3)
    advice = play(team.agent("new"), job)[1][3]
    item = job.events[3][0].arguments["item"]
    assert advice.text.endswith(f"item is from loans[1].barcode in the result of shelf.\nNext: prolong(item='{item}')")
    assert all(entry.record.scope == "global" and entry.record.bound >= 0.35 for entry in advice.entries)


def test_a_request_in_other_words_is_not_sure(taught):
    agent = taught[0].agent("new")
    assert after(agent, "Would you bounce the machine db1.lan tonight?").sure
    assert not after(agent, "Would you never bounce the machine db1.lan tonight?").sure


@pytest.mark.parametrize("off", [{"min_bound": 1}, {"use_global": False}])
def test_statistics_advise_nothing_without_an_admitted_record(path, off):
    with memco.open(path, settings=memco.Settings(**off)) as team:
        teach(team.agent("a"), jobs(library, 6))
        goal = jobs(library, 1, seed=1)[0].goal
        assert after(team.agent("a"), goal).action.name == "whois"
        assert after(team.agent("b", reader=ToolReader()), goal) == memco.Advice()


def test_lost_episodes_make_no_call_worth_advising(team):
    teach(team.agent("a"), jobs(servers, 9), success=False)
    assert after(team.agent("a", reader=ToolReader()), jobs(servers, 1)[0].goal).action is None
    assert "workflow" not in {record.kind for record in team.records()}


def test_the_way_that_won_is_advised_though_more_episodes_lost_another_way(team):
    look, wipe, save = (call(tool, '{"ok": true}') for tool in ("look", "wipe", "save"))
    teach(team.agent("a"), [Job("tidy up", [look, save, wipe])] * 4)
    teach(team.agent("a"), [Job("tidy up", [look, wipe])] * 30, success=False)
    assert after(team.agent("b"), "tidy up", look).action == ToolCall("save")


def test_an_agent_keeps_its_own_way(team):
    for name, tool, count in [("many", "post", 40), ("few", "fax", 8)]:
        teach(team.agent(name), [Job("tell them", [call(tool, "ok")])] * count)
    assert [after(team.agent(name), "tell them").action.name for name in ("few", "many", "new")] == [
        "fax",
        "post",
        "post",
    ]


def test_a_small_set_of_values_is_found_in_any_wording_by_its_own_agent(team):
    wordings = ["{} please", "make it {} now", "I think {} is best", "go {}"]
    for number in range(12):
        speed = ["next_day", "slow", "express"][number % 3]
        goal = wordings[number % 4].format(speed.replace("_", " ").title())
        teach(team.agent("a"), [Job(goal, [call("ship", "ok", speed=speed)])])
    assert after(team.agent("a"), "next day would suit us").action == ToolCall("ship", {"speed": "next_day"})


def test_a_text_game_gets_no_advice_on_tools(taught):
    episode = taught[0].agent("player").episode("put a mug in the sink", "You see a mug.")
    assert episode.advise() == memco.Advice()
    episode.step("take mug", "You take the mug.")
    assert episode.advise() == memco.Advice()
