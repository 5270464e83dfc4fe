"""Advice is not sure where things stand as they never have."""

import json

import pytest
from desks import Job, after, call, teach

from memco import ToolCall

USUAL = {"refills": 2, "drug": "Aspirin 5 mg", "patient": {"barred": False}}


def refill(number, found=USUAL):
    rx = f"RX{number}"
    return Job(f"Refill {rx}", [call("lookup", json.dumps(found), rx=rx), call("dispense", '{"ok": true}', rx=rx)])


def deploy(number, report):
    name = f"svc-{number}"
    return Job(f"Deploy {name}", [call("test", report, target=name), call("build", "Built.", target=name)])


def advice_after_first(team, job):
    return after(team.agent("b"), job.goal, job.events[0])


@pytest.mark.parametrize(
    "found", [{"error": "not_found"}, {"ok": False}, USUAL | {"recalled": True}, USUAL | {"patient": {"barred": True}}]
)
def test_a_new_kind_of_object(team, found):
    teach(team.agent("a"), [refill(number) for number in range(20)])
    assert advice_after_first(team, refill(99)).sure
    assert not advice_after_first(team, refill(99, found)).sure


@pytest.mark.parametrize("report", ["2 failed, 5 passed in 0.2s", "Traceback (most recent call last)\n" + "in f " * 99])
def test_a_new_kind_of_prose(team, report):
    teach(team.agent("a"), [deploy(number, f"{number} passed in 0.{number}s") for number in range(20)])
    assert advice_after_first(team, deploy(99, "77 passed in 3.1s")).sure
    assert not advice_after_first(team, deploy(99, report)).sure


def test_replies_that_always_differ_surprise_nobody(team):
    words = [first + second for first in "bcdfg" for second in ("at", "en", "ib", "ox", "um")]
    teach(team.agent("a"), [deploy(number, f"All {word} passed") for number, word in enumerate(words)])
    assert advice_after_first(team, deploy(99, "All zed passed")).sure


def test_a_call_that_has_been_made_already(team):
    teach(team.agent("a"), [refill(number) for number in range(20)])
    goal, events = refill(99)
    assert not after(team.agent("b"), goal, *reversed(events)).sure


def test_a_call_whose_keys_are_data_is_not_whole(team):
    teach(team.agent("a"), [Job("Share it", [call("grant", "ok", **{"ann@mail.example": "read"})])] * 20)
    advice = after(team.agent("a"), "Share it")
    assert (advice.action, advice.sure) == (ToolCall("grant"), False)
    assert advice.text.endswith("grant(…=…)")
