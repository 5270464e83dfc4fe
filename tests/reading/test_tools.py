import pytest

import memco
from memco import ToolCall


def cancel(team, order, agent="a"):
    episode = team.agent(agent).episode(f"Please cancel order {order} for me", tools=["lookup", "refund"])
    episode.step(ToolCall("refund", {"order": order}), f"Error: look up {order} first", error=True)
    episode.step(ToolCall("lookup", {"order": order, "token": "hunter2"}), '{"owner": "Zelda"}')
    episode.step(ToolCall("refund", {"order": order}), '{"ok": true}')
    episode.finish(True)


def test_learns_call_order_and_binds_values_from_the_goal(team):
    for order in range(1700, 1712):
        cancel(team, order)
    episode = team.agent("a").episode("Please cancel order 42 for me")
    advice = episode.advise()
    assert advice.action == ToolCall("lookup", {"order": 42, "token": "hunter2"})
    episode.step(advice.action, "{}")
    assert episode.advise().action == ToolCall("refund", {"order": 42})


def test_another_agent_gets_the_call_without_the_values_and_is_not_sure(team):
    for order in range(1700, 1712):
        cancel(team, order)
    advice = team.agent("b").episode("Please cancel order 42 for me", tools=["lookup", "refund"]).advise()
    assert advice.action == ToolCall("lookup", {"order": 42})
    assert not advice.sure
    public = repr([advice, team.records(), team.candidates()])
    assert not [secret for secret in ("hunter2", "Zelda", "1700", "Please", "please") if secret in public]
    assert {"failure", "repair", "workflow"} <= {record.kind for record in team.records()}


def learn(team, goal, *calls, agent="a", episodes=12):
    """Episodes in which `{}` in the goal and in the arguments stands for a new value each time."""
    for number in range(episodes):
        episode = team.agent(agent).episode(goal.format(f"v{number}"))
        for call in calls:
            if isinstance(call, ToolCall):
                call = ToolCall(call.name, {key: value.format(f"v{number}") for key, value in call.arguments.items()})
            episode.step(call, "ok")
        episode.finish(True)


@pytest.mark.parametrize("file", ["../notes.txt", ".env", "*.log", "a,b.txt"])
def test_a_value_comes_out_of_the_goal_whole(team, file):
    learn(team, "Remove {}.", ToolCall("rm", {"path": "{}"}))
    advice = team.agent("b").episode(f"Remove {file}.").advise()
    assert (advice.action, advice.sure) == (ToolCall("rm", {"path": file}), False)  # no such form of value has won
    assert team.agent("b").episode("Remove v99.").advise().sure


def test_is_not_sure_that_several_words_are_one_value(team):
    learn(team, "Remove {}.", ToolCall("rm", {"path": "{}"}))
    assert not team.agent("a").episode("Remove old.txt but ask me first.").advise().sure


def test_never_advises_a_tool_that_is_not_on_offer(team):
    learn(team, "Remove {}.", ToolCall("rm", {"path": "{}"}))
    assert team.agent("a").episode("Remove x.", tools=["ls"]).advise() == memco.Advice()


def test_others_wins_do_not_make_it_sure_of_a_value_that_it_used_once(team):
    learn(team, "close my ticket", ToolCall("close", {"id": "{}"}))
    learn(team, "close my ticket", ToolCall("close", {"id": "T77"}), agent="b", episodes=1)
    assert not team.agent("b").episode("close my ticket").advise().sure


@pytest.mark.parametrize(("query", "bound"), [("", {"query": ""}), ("select " * 30, {})])
def test_a_call_with_one_odd_argument_is_still_a_step(team, query, bound):
    learn(team, "report", ToolCall("sql", {"query": query}), ToolCall("send"))
    assert team.agent("b").episode("report").advise().action == ToolCall("sql", bound)


def test_speech_is_passed_over(team):
    learn(team, "help", "One moment", ToolCall("lookup"))
    episode = team.agent("a").episode("help")
    assert episode.advise().action == ToolCall("lookup")
    episode.step("One moment", "")
    assert episode.advise().action == ToolCall("lookup")
