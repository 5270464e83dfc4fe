"""The public interface, used well and badly."""

import asyncio
import dataclasses
from datetime import UTC, datetime
from itertools import repeat
from math import inf, nan
from pathlib import Path

import pytest
from msgspec.structs import replace
from recording import (
    OwnReader,
    advice_along,
    begin,
    demonstration,
    fill,
    follow,
    mixed,
    python,
    records,
    refund,
    replay,
    save,
)

import memco
from memco import InputError, Step, StoreError, ToolCall, checks
from memco.reading import FactsReader, PhraseReader, TextReader


@pytest.fixture
def team():
    with memco.open(":memory:") as team:
        yield team


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    episodes = [demonstration(number, "bathroom") for number in range(30)] + [refund(number) for number in range(5)]
    return save(tmp_path_factory.mktemp("taught") / "team.db", episodes)


def cycle():
    values = []
    values.append(values)
    return values


BAD_OPENINGS = [
    ({"goal": None}, "goal must be a string, not NoneType"),
    ({"goal": "\ud800"}, "goal .* surrogate"),
    ({"goal": "x" * (checks.MAX_TEXT + 1)}, "goal .* limit"),
    ({"observation": b"seen"}, "observation must be a string, not bytes"),
    ({"actions": "look"}, "actions must be a list of strings, not str"),
    ({"actions": [["look"]]}, "actions must be a string, not list"),
    ({"actions": ["look"] * (checks.MAX_ACTIONS + 1)}, "actions .* limit"),
    ({"tools": [len]}, "tools must be a string"),
    ({"id": 7}, "id must be a string"),
    ({"id": " "}, "id must not be blank"),
    ({"id": "a\0b"}, "NUL"),
    ({"id": "x" * (checks.MAX_NAME + 1)}, "id .* limit"),
    ({"at": datetime(2020, 1, 1)}, "time zone"),
    ({"at": "2020-01-01T00:00:00Z"}, "at must be a datetime"),
    ({"at": datetime.min.replace(tzinfo=UTC)}, "year from 2"),
    ({"actions": repeat("look")}, "limit of 50,000"),
    ({"actions": ["x" * checks.MAX_TEXT] * checks.MAX_ACTIONS}, "actions has 100,000,000,000 characters"),
    ({"tools": [{"type": "function"}]}, "given by name"),
]
BAD_STEPS = [
    ({"action": None}, "action must be a string or a memco.ToolCall"),
    ({"action": {"name": "look"}}, "not dict"),
    ({"action": ToolCall("")}, "tool's name"),
    ({"action": ToolCall("f", '{"a": 1}')}, "arguments must be a dict"),
    ({"action": ToolCall("f", {"a": object()})}, "arguments of f .* JSON"),
    ({"action": ToolCall("f", {"a": [nan]})}, "arguments of f .* JSON"),
    ({"action": ToolCall("f", {"a": cycle()})}, "arguments of f .* JSON"),
    ({"action": ToolCall("f", {"a": "\udc00"})}, "surrogate"),
    ({"observation": {"ok": True}}, "observation must be a string"),
    ({"observation": "\udc00"}, "observation .* surrogate"),
    ({"actions": ["\udc00"]}, "actions .* surrogate"),
    ({"actions": 3}, "actions must be a list"),
    ({"error": "timeout"}, "error must be True or False"),
    ({"reward": nan}, "reward must be a finite number"),
    ({"reward": 10**400}, "reward must be a finite number"),
    ({"reward": "1"}, "reward must be a finite number"),
    ({"reward": 10**5000}, "number or None, not int"),
    ({"action": {"name": "look"}}, r"Pass memco.ToolCall\(name"),
    ({"action": memco.Advice()}, "Pass advice.action"),
    ({"action": ToolCall("f", "{}")}, "json.loads"),
    ({"observation": b"dark"}, "Decode it"),
    ({"observation": None}, 'Pass ""'),
    ({"observation": "\ud83d"}, 'errors="replace"'),
]
BAD_CALLS = [
    (lambda team: team.agent(""), "agent's name"),
    (lambda team: team.agent(None), "agent's name"),
    (lambda team: team.agent("a", reader=OwnReader), "must be an instance"),
    (lambda team: team.agent("a", reader="text"), "must be an instance"),
    (lambda team: team.agent("a", reader=type("Twin", (OwnReader,), {"name": "text"})()), "already named 'text'"),
    (lambda team: team.records(team.agent("a")), "not Agent"),
    (lambda team: team.episodes(""), "blank"),
    (lambda team: team.explain("workflow-0"), "No record has the key 'workflow-0'"),
    (lambda team: team.explain(None), "key must be a string"),
    (lambda team: team.forget(), "Name one thing"),
    (lambda team: team.forget(episode="desk-0", agent="desk"), "Name one thing"),
    (lambda team: team.forget(agent=""), "blank"),
    (lambda team: team.forget(episode=0), "must be a string"),
    (lambda team: team.add({"id": "a"}), "not dict"),
    (lambda team: team.add(replace(refund(1), at=datetime(2020, 1, 1))), "time zone"),
    (lambda team: team.add(replace(refund(1), reader="")), "reader's name"),
    (lambda team: team.add(replace(refund(1), opening="a goal")), "opening must be"),
    (lambda team: team.add(replace(refund(1), events=None)), "events must be"),
    (lambda team: team.add(replace(refund(1), events=[("look", "dark")])), "events must be"),
    (lambda team: team.add(replace(refund(1), events=[Step("look", None)])), "observation must be"),
]


def causes(cases):
    return [cause for _, cause in cases]


@pytest.mark.parametrize(("arguments", "cause"), BAD_OPENINGS, ids=causes(BAD_OPENINGS))
def test_a_bad_opening_is_refused(team, arguments, cause):
    with pytest.raises(InputError, match=cause):
        team.agent("a").episode(**{"goal": "win"} | arguments)


@pytest.mark.parametrize(("arguments", "cause"), BAD_STEPS, ids=causes(BAD_STEPS))
def test_a_bad_step_is_refused_and_the_episode_goes_on(team, arguments, cause):
    episode = replay(team.agent("kitchen"), demonstration(0))
    with pytest.raises(InputError, match=cause):
        episode.step(**{"action": "look", "observation": "dark"} | arguments)
    episode.finish(True)
    assert list(team.episodes()) == [demonstration(0)]


@pytest.mark.parametrize(("success", "score"), [("yes", None), (0.5, None), ([True], None), (True, nan), (True, inf)])
def test_a_bad_finish_can_be_made_again(team, success, score):
    episode = replay(team.agent("desk"), refund(0))
    with pytest.raises(InputError, match="success" if score is None else "score"):
        episode.finish(success, score=score)
    assert episode.finish(1, score=0.5).stored
    assert list(team.episodes()) == [refund(0)]


@pytest.mark.parametrize(("call", "cause"), BAD_CALLS, ids=causes(BAD_CALLS))
def test_a_bad_call_on_the_team_changes_nothing(team, call, cause):
    team.add(refund(0))
    with pytest.raises(InputError, match=cause):
        call(team)
    assert list(team.episodes()) == [refund(0)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"target": None}, "path of a file"),
        ({"target": ""}, "path of a file"),
        ({"target": b"team.db"}, "path of a file"),
        ({"target": "a\0b"}, "path of a file"),
        ({"target": "ftp://me:secret@localhost/team"}, "ftp://"),
        ({"settings": {"alpha": 0.1}}, "memco.Settings"),
        ({"frozen": "no"}, "frozen must be True or False"),
    ],
)
def test_a_bad_open_creates_nothing(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=cause) as error:
        memco.open(**{"target": "team.db"} | arguments)
    assert "secret" not in str(error.value)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("min_bound", 1.5),
        ("min_bound", nan),
        ("alpha", 0),
        ("alpha", "0.05"),
        ("sure_threshold", -1),
        ("token_budget", 1.5),
        ("max_entries", 0),
        ("admission", "vote"),
        ("facets", "goal"),
        ("selection", "best"),
        ("similarity", "cosine"),
        ("lookahead", -1),
    ],
)
def test_bad_settings_are_named(name, value):
    with pytest.raises(InputError, match=f"Settings.{name} must be"):
        memco.Settings(**{name: value})


def test_a_finished_episode_takes_nothing_more(team):
    episode = replay(team.agent("kitchen"), demonstration(0))
    assert episode.finish(True).stored
    for late in (lambda: episode.step("look", "dark"), lambda: episode.observe("hello")):
        with pytest.raises(InputError, match="is finished"):
            late()
    assert not episode.finish(True).stored
    with pytest.raises(memco.ConflictError):
        episode.finish(False)
    assert list(team.episodes()) == [demonstration(0)]


def test_an_episode_at_its_limit_can_still_be_finished(team, monkeypatch):
    monkeypatch.setattr(checks, "MAX_EVENTS", len(refund(0).events))
    episode = replay(team.agent("desk"), refund(0))
    with pytest.raises(InputError, match="at most 4 steps"):
        episode.observe("one more")
    episode.finish(True, score=0.5)
    assert list(team.episodes()) == [refund(0)]


def test_an_episode_that_is_full_of_text_can_still_be_finished(team, monkeypatch):
    monkeypatch.setattr(checks, "MAX_EPISODE", 20)
    episode = team.agent("a").episode("win")
    episode.step("look", "dark", actions=["look"])
    with pytest.raises(InputError, match="at most 20 characters"):
        episode.step("look", "dark", actions=["look"])
    episode.observe("hello")
    assert episode.finish(True).stored
    with pytest.raises(InputError, match="at most 20 characters"):
        team.add(refund(0))


@pytest.mark.parametrize("reader", [TextReader(), PhraseReader(), FactsReader()], ids=lambda reader: reader.name)
def test_a_step_that_the_reader_refuses_leaves_no_trace(team, reader):
    episode = team.agent("a", reader=reader).episode("win", actions=["look"])
    with pytest.raises(InputError, match="cannot read a ToolCall"):
        episode.step(ToolCall("f"), "done")
    assert episode.explore() == "look"
    episode.finish(True)
    assert next(team.episodes()).events == ()


def test_a_forgotten_await_is_named(team):
    episode, reply = team.agent("a").episode("win"), asyncio.sleep(0)
    for call in (
        lambda: episode.step(reply, ""),
        lambda: episode.step("look", reply),
        lambda: episode.step("look", "", actions=reply),
    ):
        with pytest.raises(InputError, match="Await it"):
            call()
    reply.close()


def test_what_numpy_gives_is_taken_as_plain_values(team):
    import numpy as np

    episode = team.agent("a").episode(np.str_("win"), actions=np.array(["look"]))
    call = ToolCall("f", {"n": np.int64(3), "xs": np.array([0.5]), "file": Path("a.txt")})
    episode.step(call, "", error=np.False_, reward=np.float32(1))
    episode.finish(np.True_)
    [stored] = team.episodes()
    assert stored.success is True
    assert stored.steps == (Step(ToolCall("f", {"n": 3, "xs": [0.5], "file": "a.txt"}), "", reward=1.0),)


def test_what_was_passed_is_copied(team):
    actions, arguments = ["look"], {"ids": [1], "at": datetime(2020, 1, 1, tzinfo=UTC)}
    episode = team.agent("a").episode("win", actions=actions)
    episode.step(ToolCall("f", arguments), "done", actions=iter(actions))
    actions.clear()
    arguments["ids"].clear()
    episode.finish(None)
    [stored] = team.episodes()
    assert stored.opening.actions == ("look",)
    assert stored.steps == (Step(ToolCall("f", {"ids": [1], "at": "2020-01-01T00:00:00Z"}), "done", ("look",)),)


def test_defaults_are_a_new_id_and_the_present(team):
    before = datetime.now(UTC)
    ids = [team.agent("a").episode("win").finish(True).id for _ in range(2)]
    assert [episode.id for episode in team.episodes("a")] == ids
    assert all(before <= episode.at <= datetime.now(UTC) for episode in team.episodes())


def test_an_agent_is_immutable(team):
    with pytest.raises(dataclasses.FrozenInstanceError):
        team.agent("a").name = "b"


def test_a_closed_team_says_so(tmp_path):
    with memco.open(tmp_path / "team.db") as team:
        agent = team.agent("desk")
        episode = replay(agent, refund(1))
        team.add(refund(0))
    team.close()
    for call in (
        team.records,
        team.candidates,
        lambda: list(team.episodes()),
        lambda: team.explain("workflow-0"),
        lambda: team.add(refund(2)),
        lambda: team.forget(agent="desk"),
        lambda: agent.episode("win"),
        lambda: episode.finish(True),
    ):
        with pytest.raises(StoreError, match="has been closed"):
            call()
    with memco.open(tmp_path / "team.db") as team:
        assert list(team.episodes()) == [refund(0)]


@pytest.mark.parametrize("frozen", [False, True])
def test_an_empty_memory_gives_no_advice_at_all(frozen):
    with memco.open(":memory:", frozen=frozen) as team:
        advice = [each for episode in mixed(9) for each in advice_along(team.agent("a"), episode)]
    assert advice == [memco.Advice("", None, 0.0, False, ())] * len(advice)


def test_advising_and_exploring_have_no_side_effects(taught):
    episode = demonstration(100, "bathroom")
    with memco.open(taught) as team:
        agent, before = team.agent("bathroom"), records(team)
        eager = begin(agent, episode)
        for index, event in enumerate(episode.events):
            quiet = replay(agent, replace(episode, events=episode.events[:index]))
            assert eager.explore() == eager.explore()
            assert eager.advise() == eager.advise() == quiet.advise() != memco.Advice()
            follow(eager, event)
        assert records(team) == before


def test_advice_keeps_to_the_list_and_the_budget(taught):
    episode = demonstration(100, "bathroom")
    offered = [episode.opening.actions, *[step.actions for step in episode.steps]]
    with memco.open(taught, settings=memco.Settings(token_budget=0)) as team:
        advice = advice_along(team.agent("newcomer"), episode)
    assert any(each.action for each in advice)
    for each, actions in zip(advice, offered, strict=False):
        assert each.action in (None, *actions)
        assert each.text == ""


def test_the_goal_decides_between_text_and_tools(taught):
    with memco.open(taught) as team:
        action = team.agent("newcomer").episode("Please refund order Z99").advise().action
    assert isinstance(action, ToolCall)
    assert action.arguments == {"order": "Z99"}


def test_exploring_is_seeded_by_the_id(team):
    opening = demonstration(0).opening

    def draws():
        agent = team.agent("a")
        return [agent.episode(opening.goal, actions=opening.actions, id=str(id)).explore() for id in range(10)]

    assert draws() == draws()
    assert 1 < len(set(draws())) <= len(set(draws()) & set(opening.actions))
    assert team.agent("a").episode("win").explore() is None


def test_an_unfinished_episode_leaves_nothing(team):
    replay(team.agent("kitchen"), demonstration(0))
    assert not list(team.episodes())
    assert not any(records(team).values())
    assert team.forget(agent="kitchen") == 0


def test_episodes_can_be_forgotten_while_they_are_listed(team, monkeypatch):
    monkeypatch.setattr("memco.store.ledger._BATCH", 2)
    fill(team, map(refund, range(5)))
    assert [team.forget(episode=episode.id) for episode in team.episodes()] == [1] * 5
    assert not any(records(team).values())


def test_the_async_twins_do_the_same(tmp_path):
    async def use():
        async with await memco.aopen(tmp_path / "team.db") as team:
            for episode in mixed(9):
                assert (await team.aadd(episode)).stored
            live = await team.agent("a").aepisode("win", "dark", actions=["look"], id="twin")
            assert await live.afinish(False, score=2) == memco.Receipt("twin", stored=True)
            assert [episode async for episode in team.aepisodes()] == list(team.episodes())
            assert await team.arecords("kitchen") == team.records("kitchen")
            assert await team.acandidates() == team.candidates()
            key = team.records()[0].key
            assert await team.aexplain(key) == team.explain(key)
            assert await team.aforget(episode="twin") == 1
            with pytest.raises(InputError):
                await team.aforget()
        with pytest.raises(StoreError, match="closed"):
            await team.arecords()

    asyncio.run(use())


def test_every_public_name_exists():
    assert all(getattr(memco, name) for name in dir(memco))
    assert not hasattr(memco, "missing")


def test_importing_and_asking_for_help_leave_the_database_library_alone():
    code = """
import atexit, sys, memco.cli
atexit.register(lambda: print("heavy:", sorted({"sqlalchemy", "alembic"} & sys.modules.keys())))
memco.cli.main()
"""
    with python(code, "--help") as process:
        out, _ = process.communicate()
    assert "Usage:" in out
    assert out.endswith("heavy: []\n")


def test_arguments_that_could_not_be_read_back_everywhere_are_refused(team):
    arguments, episode = {}, team.agent("desk").episode("Nest")
    for _ in range(99):
        arguments = {"a": arguments}
    episode.step(memco.ToolCall("f", arguments), "")
    with pytest.raises(memco.InputError, match="nested more than 100 deep"):
        episode.step(memco.ToolCall("f", {"a": arguments}), "")
