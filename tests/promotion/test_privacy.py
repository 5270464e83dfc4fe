import re

import pytest
from shed import KINDS, texts

PEOPLE = ["Zelda Quimby", "Omar Vexley", "Ingrid Thorsby"]


def leaks(team, secrets, *episodes):
    public = repr([team.records(), team.candidates(), [episode.advise() for episode in episodes]])
    return [secret for secret in secrets.split() if re.search(rf"\b{re.escape(secret)}\b", public, re.IGNORECASE)]


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("people", [PEOPLE, PEOPLE[:1]])
def test_values_goals_and_replies_stay_with_their_agent(team, listed, people):
    for number in range(12):
        person = people[number % len(people)]
        address = f"{person.split()[1].lower()}@corp.example"
        steps = [
            (f"invite {person}", "Denied: ask Gunther about project bluebird."),
            ("login with swordfish", "Welcome back."),
            ("enter pin Hx7!k92q", "Your balance is 48213 zloty."),
            (f"invite {person}", f"Invited {person}."),
            (f"mail {address}", "Sent."),
            ("notify Brunhilde", "Sent."),
        ]
        actions = sorted({action for action, _ in steps}) if listed else None
        episode = team.agent("a").episode(f"onboard {person} at {address}", "Portal of Initrode.", actions=actions)
        for action, observation in steps:
            episode.step(action, observation, actions=actions)
        episode.finish(True)

    other = team.agent("b").episode("onboard Tom Reed at reed@x.example", "Portal.")
    assert texts(team.records(), "workflow")
    assert "Plan" in other.advise().text
    secrets = "swordfish Hx7 k92q Zelda Quimby Vexley Thorsby corp Brunhilde Gunther bluebird 48213 Initrode"
    assert leaks(team, secrets, other) == []


def order(team, kind, agent="a", note="for the gala"):
    episode = team.agent(agent).episode(f"order a {kind} {note}", f"Stock: {kind} 1, gong.")
    episode.step(f"buy {kind} 1", "Bought.")
    episode.step("ring gong", "Bong.")
    episode.finish(True)


def test_a_goals_wording_shows_only_once_several_goals_share_it(team):
    for _ in range(5):
        order(team, "mug")
    assert leaks(team, "gala") == []
    assert team.agent("b").episode("order a mug for the gala", "Stock: mug 4.").advise().action == "buy mug 4"
    for kind in KINDS[1:3]:
        order(team, kind)
    assert leaks(team, "gala") == ["gala"]


def test_a_bare_word_shows_only_once_two_agents_have_met_it_but_works_before(team):
    for kind in KINDS:
        order(team, kind)
    blind = team.agent("b").episode("order a mug for the gala", "Stock: mug 4.")
    assert leaks(team, "gong", blind) == []

    seeing = team.agent("b").episode("order a mug for the gala", "Stock: mug 4, gong.")
    seeing.step("buy mug 4", "Bought.")
    assert seeing.advise().action == "ring gong"

    order(team, "mug", agent="c")
    assert leaks(team, "gong") == ["gong"]


def test_thoughts_never_become_records(team):
    for kind in KINDS * 2:
        episode = team.agent("a").episode(f"fetch a {kind}", "You see shelf 1, shelf 2.")
        for shelf, contents in [("shelf 1", "dust"), ("shelf 2", f"{kind} 1")]:
            episode.step(f"think: My hunch, says Gunther, is strong. I will check {shelf}.", "OK.")
            episode.step(f"go to {shelf}", f"On {shelf} is {contents}.")
        episode.step(f"take {kind} 1", f"You take {kind} 1.")
        episode.finish(True)
    assert texts(team.records(), "workflow") == ['For "fetch a <A>": take <A>']
    assert leaks(team, "hunch Gunther think") == []


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("answer", ["4821", "ann@x.org", "Bob", "mug_3", "hunter2!"])
def test_an_answer_typed_on_its_own_is_a_value(team, answer, listed):
    for _ in range(12):
        episode = team.agent("a").episode("log in", "Who is there?", actions=[answer, "quit"] if listed else None)
        episode.step(answer, "Welcome.")
        episode.finish(True)
    assert team.agent("a").episode("log in", "Who is there?").advise().action == answer
    assert leaks(team, answer.rstrip("!"), team.agent("b").episode("log in", "Who is there?")) == []
