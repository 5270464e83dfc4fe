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
