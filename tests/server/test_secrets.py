"""Secrets are planted in one agent's episodes, and looked for in every byte that another's token can fetch."""

import asyncio
import json
import typing

import msgspec
import pytest
from bindery import Bindery, taught
from desks import Job, call
from desks import teach as teach_jobs
from serving import mcp_call
from shed import KINDS

import memco
from memco.client.wire import Sync, Update, Wanted
from memco.digests import digest
from memco.local.claims import Asked, Look, Votes
from memco.local.pages import GENERAL, GLOBAL, Page, goal_topic
from memco.local.precedents.claims import Precedent, Stock, Wording
from memco.memory import LEARNER
from memco.reading.forms import Rule
from memco.server import secrecy
from memco.server.disclosure import Audience
from memco.store import codec

OWNER = "wombat"
SECRETS = "wombat quokka divorce bluebird gong zelda quimby swordfish 48213 initrode gunther puce sesame"
SHARED_GOAL = "order a mug today"


def plant(team):
    agent = team.agent(OWNER)
    for number in range(9):
        kind = KINDS[number % 3]
        for goal in ("order a mug for the divorce of bluebird", f"order a {kind} today"):
            stock = f"Stock of Initrode: gunther {kind} 1, puce hat, red hat, gong."
            actions = [f"buy {kind} 1", "ring gong", "wear puce hat", "wear red hat"] if number % 2 else None
            episode = agent.episode(goal, stock, actions=actions, id=f"quokka-{number}-{len(goal)}")
            if number % 3 == 0:
                episode.step("login with swordfish", "Denied: ask Zelda Quimby.", error=True)
            episode.step(f"buy {kind} 1", "Bought for 48213.")
            episode.step("ring gong", "Bong.")
            episode.finish(number != 4)
        events = [call("login", json.dumps({"zelda": 48213}), password="sesame"), call("pay", "ok", who="Quimby")]
        teach_jobs(agent, [Job("Pay Zelda Quimby for the divorce", events)])
    for record in team.records(OWNER):
        if "sesame" in record.text:
            team.block(record.key)


def sync(http, reader, goal, topics, **more):
    pages = [Wanted(shared, topic) for topic in topics for shared in (True, False)]
    answer = http.post("/v1/sync", content=msgspec.json.encode(Sync(LEARNER, "spy", reader, goal, pages, **more)))
    assert answer.status_code == 200, answer.text
    return [
        claim for each in msgspec.json.decode(answer.content, type=list[Update]) for claim, _ in codec.votes(each.votes)
    ]


def every_page(http, team, goal):
    ids = {(id.reader, id.topic) for id in team._memory.ledger.page_ids(None)}
    return [claim for reader, topic in ids for claim in sync(http, reader, goal, [topic])]


def fetch_everything(server):
    """By every route, and with the keys and topics that only an admin could know."""
    team = server.team
    keys = {record.key for record in [*team.records(), *team.candidates(), *team.records(OWNER)]}
    with server.http("spy") as http, server.open("spy") as client:
        for goal in (SHARED_GOAL, "order a pen for the party of five", "Pay Tom", ""):
            assert every_page(http, team, goal)
            opening = {"goal": goal, "observation": "Stock: mug 4."}
            assert http.post("/v1/advice", json={"id": "x", "opening": opening}).status_code == 200
            episode = client.agent("spy").episode(**opening)
            episode.step("buy mug 4", "Bought.")
        for path in ("records", "candidates", "episodes", "episodes?waiting_for=text", "blocks", "identity"):
            assert http.get(f"/v1/{path}").status_code == 200
        assert http.get("/metrics").status_code == 403
        for path in ("/health", "/openapi.json", "/docs"):
            http.get(path)
        for key in keys:
            http.get("/v1/explain", params={"key": key})
    token = server.token("spy")
    begun = asyncio.run(mcp_call(server.url, token, "begin", goal=SHARED_GOAL, observation="Stock: mug 4."))
    for key in begun.structured_content["records"]:
        asyncio.run(mcp_call(server.url, token, "explain", key=key))
    return server.sent.decode().casefold()


def test_no_byte_that_another_agent_can_fetch_holds_a_secret_or_its_digest(server):
    plant(server.team)
    ids = server.team._memory.ledger.page_ids(GLOBAL)
    held = [claim for page in server.team._memory.cache.load(ids) for claim in page.votes]
    assert all(word in repr(held) for word in ("divorce", "gong", "puce", "gunther", digest(OWNER)))
    digests = [digest(OWNER), *[claim.goal for claim in held if isinstance(claim, Asked)]]

    fetched = fetch_everything(server)
    assert "order a {0} today" in fetched and "ring <thing>" in fetched
    assert [secret for secret in SECRETS.split() + digests if secret in fetched] == []


def test_an_admin_is_sent_what_an_agent_is_not(server):
    plant(server.team)
    with server.http() as http:
        assert "divorce" in repr(every_page(http, server.team, ""))


def test_a_block_of_another_agents_record_is_not_told(server):
    plant(server.team)
    assert (keys := server.team.blocked())
    with server.http("spy") as http, server.open(OWNER) as owner:
        every_page(http, server.team, "Pay Tom")
        assert http.get("/v1/blocks").json() == []
        assert not any(key.encode() in server.sent for key in keys)
        assert owner.blocked() == keys


def test_a_wording_goes_to_a_client_whose_goal_has_it_and_a_word_to_one_that_has_seen_it(server):
    plant(server.team)
    shape = "order a {0} for the divorce of bluebird"
    with server.http("spy") as http:
        assert sync(http, "text", "order a pen", [goal_topic(shape)]) == []
        told = sync(http, "text", "Order a pen for the divorce of bluebird.", [GENERAL, goal_topic(shape)])
        assert Rule("goal", shape) in told and "gong" not in repr(told)
        assert Rule("kind", "gong") in sync(http, "text", "", [GENERAL], words=frozenset(["gong"]))


def test_precedents_go_only_to_a_client_whose_goal_is_near(server):
    taught(server.team, 2)
    with server.http("spy") as http:
        far, near = (
            {type(each) for each in every_page(http, server.team, goal)} for goal in ("wash up", Bindery(7).goal)
        )
    assert near >= {Precedent, Wording, Stock}
    assert far and far.isdisjoint({Precedent, Wording, Stock})


def test_explain_names_only_the_agents_own_episodes(server):
    plant(server.team)
    with server.open("spy") as client:
        episode = client.agent("spy").episode(SHARED_GOAL, "Stock: mug 4, gong.", id="mine")
        episode.step("buy mug 4", "Bought.")
        episode.step("ring gong", "Bong.")
        episode.finish(True)
        explained = [client.explain(record.key) for record in client.records()]
    assert {id for each in explained for id in each.supporting + each.contradicting} == {"mine"}


def test_another_agents_record_or_episode_reads_like_none_at_all(server):
    plant(server.team)
    theirs = next(record.key for record in server.team.records(OWNER) if record.kind == "case")
    with server.open("spy") as client:
        refusals = set()
        for key in (theirs, "case-000000000000"):
            with pytest.raises(memco.InputError) as refused:
                client.explain(key)
            refusals.add(str(refused.value).replace(key, ""))
        client.agent("spy").episode("one", id="mine").finish(True)
        for id in ("mine", next(server.team.episodes(OWNER)).id):
            with pytest.raises(memco.ConflictError) as refused:
                client.agent("spy").episode("two", id=id).finish(True)
            refusals.add(str(refused.value).replace(id, ""))
        assert len(refusals) == 2
        assert client.forget(episode=id) == client.forget(episode="none") == 0
    assert id in {episode.id for episode in server.team.episodes()}


def test_every_field_of_every_claim_is_classed():
    """If this fails, say in server/secrecy.py what the new claim or field may give away."""
    assert [kind.__name__ for kind in typing.get_args(codec._AnyClaim) if not secrecy.is_classed(kind)] == []


@pytest.mark.parametrize("change", [lambda fields: fields.pop(Look), lambda fields: fields[Look].pop("template")])
def test_a_claim_that_is_not_wholly_classed_is_not_sent(monkeypatch, change):
    def told():
        page = Page([(Look("", "open {0}"), Votes(1, 0, 1))])
        audience = Audience(Sync(LEARNER, "a", "text", "", []), Page(), page, set(), reads_text=True)
        return audience.disclose(page, page.votes, is_general=True).votes

    assert told()
    monkeypatch.setattr(secrecy, "FIELDS", fields := {kind: dict(each) for kind, each in secrecy.FIELDS.items()})
    change(fields)
    assert told() == {}
