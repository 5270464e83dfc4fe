"""The examples and the manual's snippets, against the scripted server."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from integrations.drivers import DRIVERS, Loop, driving
from integrations.shop import FUNCTIONS, completion, goal, model, notes, refunded, words

import memco

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = sorted(path.name for path in (ROOT / "examples").glob("*.py") if path.name != "shop.py")
MANUAL = (ROOT / "docs" / "frameworks.md").read_text(encoding="utf-8")


def hasty(request):
    """Tries the refund first, unless advice names the other tool."""
    messages = [message for message in request["messages"] if message not in notes(request)]
    order, last = {"order": words(messages[1]).split()[-1]}, words(messages[-1])
    is_told = messages[-1]["role"] == "user" and any("cancel" in words(note) for note in notes(request))
    tool = "cancel" if last.startswith("Error") or is_told else "refund"
    return completion("Done." if last.startswith("Refunded") else [(tool, order)], request.get("stream"))


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_learns_to_avoid_its_first_mistake(server, tmp_path, example):
    server.script = [hasty]
    command = [sys.executable, ROOT / "examples" / example]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "Done.\n" * 6), done.stderr
    with memco.open(tmp_path / "team.db") as team:
        episodes = list(team.episodes("desk"))
    calls = [[step.action.name for step in episode.steps[:-1]] for episode in episodes]
    assert (calls[0], calls[-1]) == (["refund", "cancel", "refund"], ["cancel", "refund"])
    assert all(episode.success for episode in episodes) and f"examples/{example}" in MANUAL


def execute(call):
    return next(each for each in FUNCTIONS if each.__name__ == call.function.name)(
        **json.loads(call.function.arguments)
    )


@pytest.mark.parametrize("place", range(len(DRIVERS)), ids=lambda place: DRIVERS[place].__name__)
def test_a_snippet_stores_its_episode(team, server, place):
    server.script = [model()]
    with driving(DRIVERS[place]) as driver:
        given = {"tools": FUNCTIONS} | vars(driver) | {"team": team, "task": goal("W1"), "won": True}
        given |= {"model": "scripted", "tools": Loop.tools, "execute": execute} if isinstance(driver, Loop) else {}
        exec(re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)[place], given)
    assert [(each.agent, each.success, each.events) for each in team.episodes()] == [("support", True, refunded("W1"))]
