"""No failure here is flagged, and none is in English."""

import json

import pytest
from desks import Job, after, call, teach

from memco import ToolCall

ERRORS = {
    "prose for data": ("Auftrag {0} ist noch offen", '{{"betrag": 5, "auftrag": "{0}"}}'),
    "prose for prose": ("Auftrag {0} ist noch offen", "Auftrag {0} erstattet"),
    "other keys": ('{{"fehler": "{0} ist noch offen"}}', '{{"betrag": 5}}'),
    "a flag": ('{{"gut": false}}', '{{"gut": true}}'),
    "one word": ("Nein", "Gut"),
    "a repr": ("{{'code': 409, 'grund': 'OFFEN'}}", "{{'betrag': 5}}"),
}


def steps(order, style):
    refused, done = (text.format(order) for text in ERRORS[style])
    listed = call("orders", json.dumps({"orders": [{"id": order, "sum": 5}]}))
    return (
        listed,
        call("refund", refused, order=order),
        call("cancel", "{}", order=order),
        call("refund", done, order=order),
    )


@pytest.fixture(params=ERRORS)
def style(request, team):
    teach(team.agent("a"), [Job("I want a refund", steps(f"{n}-A", request.param)) for n in range(20, 28)])
    return request.param


def test_what_a_failing_call_needed_is_advised_first(team, style):
    listed, _, cancel, refund = steps("17-A", style)
    advice = after(team.agent("b"), "I want a refund", listed)
    assert advice.text.splitlines()[-3:] == [
        "order is from orders[0].id in the result of orders.",
        "refund failed before cancel in 8 of 8 episodes.",
        "Next: cancel(order='17-A')",
    ]
    assert after(team.agent("b"), "I want a refund", listed, cancel).action == refund[0]


def test_a_failure_is_recognised_and_repaired(team, style):
    listed, failed, cancel, refund = steps("17-A", style)
    advice = after(team.agent("b"), "I want a refund", listed, failed)
    assert advice.action == cancel[0]
    assert "repair" in {entry.record.kind for entry in advice.entries}
    assert after(team.agent("b"), "I want a refund", listed, failed, cancel).action == refund[0]
    assert after(team.agent("b"), "I want a refund", listed, failed, cancel, refund).action is None


def test_a_need_is_contradicted_by_doing_without(team, style):
    assert "refund fails before cancel" in [record.text for record in team.records()]
    teach(team.agent("c"), [Job("I want a refund", steps(f"{n}-A", style)[::3]) for n in range(30, 50)])
    [need] = [record for record in team.candidates() if record.text == "refund fails before cancel"]
    explained = team.explain(need.key)
    assert (need.support, need.against) == (len(explained.supporting), len(explained.contradicting)) == (8, 20)


def test_a_chain_of_needs_is_followed_to_its_start(team):
    no = "geht noch nicht"
    events = [call("c", no), call("b", no), call("a", "{}"), call("b", '{"x": 1}'), call("c", '{"y": 1}')]
    teach(team.agent("a"), [Job("los", events)] * 5)
    worked = events[2:]
    assert [after(team.agent("b"), "los", *worked[:done]).action.name for done in range(3)] == ["a", "b", "c"]


def test_a_retry_changes_what_was_wrong_and_keeps_the_rest(team):
    def job(number):
        room, wrong = f"R{number}", f"Saal R{number} ist belegt, frei ist S{number}"
        booked = call("book", '{"nr": 1}', room=f"S{number}", note=f"n{number * 7}")
        return Job(f"Buche {room}", [call("book", wrong, room=room, note=f"n{number * 7}"), booked])

    teach(team.agent("a"), map(job, range(8)))
    goal, (failed, booked) = job(50)
    advice = after(team.agent("b"), goal, failed)
    assert advice.action == booked[0]
    assert "change room" in advice.text


def test_a_passing_fault_is_simply_retried(team):
    events = [call("ping", "Zeit ist abgelaufen", host="h1"), call("ping", '{"ms": 3}', host="h1")]
    teach(team.agent("a"), [Job("teste h1", events)] * 4)
    assert after(team.agent("b"), "teste h2", call("ping", "Zeit ist abgelaufen", host="h2")).action == ToolCall(
        "ping", {"host": "h2"}
    )


def test_a_tool_that_always_fails_is_warned_of_and_not_advised(team):
    for _ in range(6):
        episode = team.agent("a").episode("hol es")
        episode.step(ToolCall("old"), "weg", error=True)
        episode.step(ToolCall("new"), "{}")
        episode.finish(True)
    advice = after(team.agent("b"), "hol es", tools=["old", "new"])
    assert advice.action == ToolCall("new")
    assert "old failed in 6 of 6 episodes." in advice.text


@pytest.mark.parametrize(
    "events",
    [
        [call("state", '{"state": "on"}'), call("flip", "ok"), call("state", '{"state": "off"}')],
        [call("state", "Die Lampe ist an"), call("flip", "ok"), call("state", "Die Lampe ist aus")],
        [call("read", "ein alter Text"), call("write", "ok", text="ganz neu"), call("read", "ganz neu")],
        [call("sky", "Sonne und warm", town="Rom"), call("sky", "Es regnet seit gestern", town="Oslo")],
        [call("find", "[]", word="x"), call("find", '["y"]', word="y")],
    ],
)
def test_replies_that_merely_differ_are_no_failures(team, events):
    teach(team.agent("a"), [Job("los", events)] * 3)
    assert not {"failure", "repair"} & {record.kind for record in team.records("a")}


def test_a_repair_that_keeps_failing_is_not_sure_and_is_given_up(team):
    late = call("ping", "Zeit ist abgelaufen", host="h1")
    teach(team.agent("a"), [Job("teste h1", [late, call("ping", '{"ms": 3}', host="h1")])] * 12)
    advice = [after(team.agent("b"), "teste h1", *[late] * times) for times in (1, 2, 4)]
    assert [(each.action, each.sure) for each in advice] == [(late[0], True), (late[0], False), (None, False)]


@pytest.mark.parametrize("reply", ["Zugriff wurde verweigert", '{"fehler": "Zugriff wurde verweigert"}', ""])
def test_a_reply_never_seen_before_ends_being_sure(team, reply):
    saved = call("save", '{"bytes": 5}')
    teach(team.agent("a"), [Job("los", [saved, call("wipe", "{}")])] * 12)
    assert after(team.agent("b"), "los", saved).sure
    assert not after(team.agent("b"), "los", call("save", reply)).sure
