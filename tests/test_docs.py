"""The manual's examples run, its links lead somewhere, and its tables keep up with the code."""

import dataclasses
import inspect
import json
import re
import shlex
import tomllib
from pathlib import Path

import msgspec
import pytest
from fastapi.testclient import TestClient
from markdown_it import MarkdownIt
from recording import command
from typer.main import get_command

import memco
from memco import reading
from memco.bench import experiments
from memco.bench.cases import Case
from memco.cli import app

ROOT = Path(__file__).resolve().parents[1]
PAGES = ["README.md", "CHANGELOG.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]
RUN_BY = {
    "README.md": "test_docs.py",
    "docs/guide.md": "test_docs.py",
    "docs/inspector.md": "test_docs.py",
    "docs/readers.md": "test_docs.py",
    "docs/environments.md": "bench/test_environment.py",
    "docs/frameworks.md": "integrations/test_examples.py",
    "docs/server.md": "server/test_manual.py",
    "docs/traces.md": "cli/test_importing.py",
}
"""The tests that run each page's Python."""


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language="python"):
    found = re.findall(rf"```{language}\n(.*?)```", text(page), re.DOTALL)
    assert found
    return "\n".join(found)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", ["docs/guide.md", "docs/readers.md"])
def test_examples_hold(page):
    assert "assert " in blocks(page)
    exec(blocks(page), {})


def test_the_readmes_loop_stores_its_episode():
    class Env:
        def step(self, action):
            return "Ding.", [], True, action == "ring bell"

    given = {"goal": "ring the bell", "observation": "A bell.", "actions": ["ring bell"], "done": False, "prompt": ""}
    exec(blocks("README.md"), {**given, "env": Env(), "ask_model": lambda prompt: "ring bell"})
    with memco.open("team.db") as team:
        assert [(episode.agent, episode.success) for episode in team.episodes()] == [("kitchen", True)]


def test_the_inspector_mounts_as_shown():
    exec(blocks("docs/inspector.md"), made := {})
    with made["team"], TestClient(made["app"]) as client:
        assert client.get("/ui/api/team").status_code == 401
        assert client.get("/ui/api/team", headers={"Authorization": f"Bearer {made['token']}"}).json()["agents"] == []


def test_the_export_example_is_what_a_store_writes(team):
    line = blocks("docs/store.md", "json").strip()
    team.add(msgspec.json.decode(line, type=memco.StoredEpisode))
    assert [msgspec.json.encode(episode).decode() for episode in team.episodes()] == [line]


def test_the_example_experiment_loads():
    Path("mine.toml").write_text(blocks("docs/experiments.md", "toml"), encoding="utf-8")
    cases = experiments.load("mine.toml", "alfworld", {}, ()).cases
    assert [(case.name, case.demonstrations) for case in cases] == [("MemCo", 100), ("MemCo", 10), ("local only", 100)]
    assert [key for key in Case.__struct_fields__ if f"`{key}`" not in text("docs/experiments.md")] == []


def test_the_guides_commands_work_on_its_store():
    exec(blocks("docs/guide.md"), made := {})
    lines = blocks("docs/guide.md", "sh").replace("KEY", made["workflow"].key).splitlines()
    outcomes = [command(*shlex.split(line, comments=True)[1:]) for line in lines]
    assert [(each.status, each.err) for each in outcomes] == [(0, "")] * len(lines)
    assert made["workflow"].key in outcomes[0].out and outcomes[-1].out == "Forgot 9 episodes.\n"


def tokens(page):
    return [
        each for block in MarkdownIt().enable("table").parse(text(page)) for each in [block, *(block.children or ())]
    ]


def fences(page, language):
    return [each.content for each in tokens(page) if each.type == "fence" and each.info == language]


def spans(markdown):
    return re.findall(r"`([^`\n]+)`", markdown)


def test_every_python_example_has_its_test():
    assert {page for page in PAGES if fences(page, "python")} == RUN_BY.keys()
    assert [page for page, test in RUN_BY.items() if Path(page).name not in text(f"tests/{test}")] == []


@pytest.mark.parametrize("page", PAGES)
def test_json_examples_parse(page):
    assert all(isinstance(json.loads(each), dict) for each in fences(page, "json"))


def anchors(page):
    """As GitHub makes them."""
    found = tokens(page)
    headings = [found[at + 1].content for at, each in enumerate(found) if each.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    addresses = [each.attrs.get("href") or each.attrs.get("src") for each in tokens(page)]
    for address in addresses:
        if address and "://" not in address:
            file, _, anchor = address.partition("#")
            yield ((ROOT / page).parent / file).resolve() if file else ROOT / page, anchor


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    assert [(file, at) for file, at in links(page) if not file.exists() or (at and at not in anchors(file))] == []


def test_the_readme_lists_every_page():
    assert {ROOT / page for page in PAGES[1:]} - {file for file, _ in links("README.md")} == set()


def commands(group=None):
    for name, each in (group or get_command(app)).commands.items():
        if hasattr(each, "commands"):
            yield from ((f"{name} {inner}", found) for inner, found in commands(each))
        else:
            yield name, each


def options(found):
    return {option for each in found.params for option in each.opts if option.startswith("--")}


def flags(line):
    return set(re.findall(r"(?<![\w-])--[a-z-]+", line))


@pytest.mark.parametrize("page", [page for page in PAGES if page != "CHANGELOG.md"])
def test_commands_and_files_that_a_page_shows_exist(page):
    known = {name: options(each) for name, each in commands()} | {
        name: set() for name in ("token", "--version", "--help")
    }
    code = "\n".join([*fences(page, "sh"), *[each.content for each in tokens(page) if each.type == "code_inline"]])
    for line in re.findall(r"(?:^|run (?:--extra \S+ )*|\$\(|&& )memco ([^&#\n]+)", code, re.MULTILINE):
        name = max((name for name in known if f"{line} ".startswith(f"{name} ")), key=len, default=None)
        assert name and flags(line.removeprefix(name)) <= known[name], line
    assert [each for each in re.findall(r"\b(?:benchmarks|examples)/\w+\.py", code) if not (ROOT / each).exists()] == []


@pytest.mark.parametrize(("name", "found"), list(commands()), ids=lambda each: each if isinstance(each, str) else "")
def test_every_command_is_documented_with_its_options(name, found):
    overview, bench = text("docs/commands.md").split("## `memco bench`")
    table, _, common = overview.partition("\n\nCommands on a store")
    rows = "".join(row for row in table.splitlines() if f"`memco {name}" in row.partition(" | ")[0])
    assert rows
    assert options(found) - flags(rows + (bench + text("docs/benchmarks.md") if name == "bench" else common)) == set()


def test_settings_are_documented_with_their_defaults():
    rows = re.findall(r"^\| (`.+?`) \| (.+?) \| ", text("docs/interface.md").split("## Settings")[1], re.MULTILINE)
    stated = {name: default for names, default in rows for name in spans(names)}
    for field in dataclasses.fields(memco.Settings):
        default = stated[field.name]
        assert eval(default.strip("`") if "`" in default else default.replace(",", "")) == field.default


def test_every_public_name_is_documented():
    words = set(re.findall(r"\w+", " ".join(spans(text("docs/interface.md")))))
    values = [getattr(memco, name) for name in memco.__all__]
    types = [each for each in values if isinstance(each, type) and not issubclass(each, Exception)]
    members = {name for each in types for name in dir(each) if not name.startswith("_")}
    assert {*memco.__all__, *members} - words == set()


@pytest.mark.parametrize("owner", [memco, memco.Team, memco.Agent, memco.Episode], ids=lambda each: each.__name__)
def test_calls_are_documented_with_their_parameters(owner):
    shown = spans(text("docs/interface.md"))
    for name, function in inspect.getmembers(owner, inspect.isfunction):
        is_twin = name.startswith("a") and hasattr(owner, name[1:])
        if not (name.startswith("_") or is_twin or name == "check_reader"):
            calls = " ".join(each for each in shown if re.match(rf"(\w+\.)?{name}\(", each))
            assert set(inspect.signature(function).parameters) - set(re.findall(r"\w+", calls)) <= {"self"}, name


def test_every_extra_is_documented():
    table = text("docs/interface.md").split("## Extras")[1].split("\n## ")[0]
    listed = {name for row in re.findall(r"^\| (.+?) \|", table, re.MULTILINE) for name in spans(row)}
    assert listed == tomllib.loads(text("pyproject.toml"))["project"]["optional-dependencies"].keys()


def test_every_reader_in_the_table_can_be_chosen(team):
    names = re.findall(r"\| `(\w+Reader)` \|", text("docs/readers.md"))
    assert sorted(names) == [name for name in reading.__all__ if name.endswith("Reader") and name != "Reader"]
    for name in names:
        assert team.agent("a", reader=getattr(reading, name)()).episode("ring the bell").finish(None).stored
