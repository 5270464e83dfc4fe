import asyncio
import inspect
import logging
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
from recording import OwnReader, advice_along, command, demonstration, fill, knowledge, mixed, rebuilt, records, sql
from serving import served
from shed import KINDS, PLAIN, play, teach

import memco
from memco.client import link
from memco.client.team import RemoteTeam
from memco.client.wire import Batch, Votes
from memco.local.pages import GLOBAL, MEANINGS, PageId
from memco.memory import LEARNER
from memco.server.routes import clients


@pytest.fixture
def impatient(monkeypatch):
    for name in ("USUAL", "OPENING"):
        monkeypatch.setattr(link, name, link.Patience(0.2, 20))


def test_an_admins_client_does_all_that_a_file_does(server):
    episodes = mixed(18)
    with server.open() as client:
        assert [receipt.stored for receipt in client.add_all([*episodes[:9], episodes[0]])] == [True] * 9 + [False]
        fill(client, episodes)
        assert list(client.episodes()) == list(episodes)
        assert knowledge(client) == rebuilt(episodes, knowledge)
        key = client.records()[0].key
        assert client.explain(key) == server.team.explain(key)
        assert (client.block(key), client.block(key), client.blocked()) == (True, False, [key])
        assert (client.unblock(key), client.unblock(key)) == (True, False)
        assert (client.forget(episode=episodes[0].id), client.forget(agent="desk")) == (1, 2)
        assert knowledge(client) == rebuilt([each for each in episodes[1:] if each.agent != "desk"], knowledge)
        with pytest.raises(memco.ConflictError, match="another agent"):
            client.add(msgspec.structs.replace(episodes[1], agent="other"))
        with pytest.raises(memco.InputError, match="one thing"):
            client.forget()
    with pytest.raises(memco.StoreError, match="closed"):
        client.records()


def test_no_call_of_a_team_is_left_to_reach_for_a_ledger():
    members = {name: getattr(each, "fget", each) for name, each in vars(memco.Team).items() if name[0] != "_"}
    direct = {
        name for name, each in members.items() if any(word in inspect.getsource(each) for word in ("ledger", "audit."))
    }
    assert "forget" in direct
    assert direct - vars(RemoteTeam).keys() == set()


def test_an_agents_client_acts_only_as_itself(server):
    teach(server.team, episodes=2, agent="other")
    with server.open("a") as client:
        teach(client, episodes=3)
        assert {episode.agent for episode in client.episodes()} == {"a"}
        assert client.records("a") == server.team.records("a")
        for act in (
            client.agent,
            client.records,
            lambda name: client.forget(agent=name),
            lambda name: [*client.episodes(name)],
        ):
            with pytest.raises(memco.AccessError, match="reaches no other"):
                act("other")
        assert (client.forget(episode=next(client.episodes()).id), client.forget(agent="a")) == (1, 2)
        assert {id.owner for id in client._memory.mirror._copies} == {"", "a"}


def test_many_episodes_are_listed_a_batch_at_a_time(server):
    episodes = [msgspec.structs.replace(demonstration(0), id=str(number), events=()) for number in range(230)]
    with server.open("kitchen") as client:
        client.add_all(episodes)
        assert list(client.episodes()) == episodes


def test_a_frozen_client_stores_nothing(server):
    teach(server.team)
    with server.open("a", frozen=True) as client:
        assert play(client, 0).advise().action
        assert not play(client, 0, PLAIN).finish(True).stored
        with pytest.raises(memco.InputError, match="frozen"):
            client.forget(agent="a")
    assert len(list(server.team.episodes())) == 12


def test_the_async_twins_and_the_commands_take_a_url(server, monkeypatch):
    monkeypatch.setenv("MEMCO_TOKEN", server.token("a") + "\n")

    async def run():
        async with await memco.aopen(server.url + "/") as client:
            await (await client.agent("a").aepisode("ring the bell")).afinish(True)
            return [episode.goal async for episode in client.aepisodes()]

    assert asyncio.run(run()) == ["ring the bell"]
    assert "ring the bell" in command("export", "--store", server.url).out
    assert "store itself" in command("token", "list", "--store", server.url).err
    assert "/ui/" in command("ui", "--store", server.url).err


def test_steps_and_advice_make_no_request(server):
    teach(server.team)
    with server.open("a") as client:
        episode, server.paths[:] = play(client, 0, "open take"), []
        episode.step("wash mug 1", "You wash mug 1.")
        assert (episode.advise().action, server.paths) == ("press mug 1", [])


def test_a_later_episode_is_sent_only_what_has_changed(server):
    fill(server.team, mixed(36))
    sizes = []
    with server.open("kitchen") as client:
        for _ in range(2):
            server.sent.clear()
            advice_along(client.agent("kitchen"), demonstration(0))
            sizes.append(len(server.sent))
    assert sizes[1] < sizes[0] / 20


def test_a_client_is_told_what_was_learned_of_a_word_while_its_goals_lacked_it(server):
    def held(client, goal):
        client.agent("kitchen").episode(goal)
        return client._memory.mirror.copy(PageId(GLOBAL, "text", MEANINGS)).page.votes

    goal, episodes = demonstration(0).goal, mixed(36)
    with server.open("kitchen") as client:
        for start in range(0, len(episodes), 12):
            fill(server.team, episodes[start : start + 12])
            held(client, "ring the bell")
            with server.open("kitchen") as fresh:
                assert held(client, goal).items() >= held(fresh, goal).items() > set()


def test_a_client_notices_forgetting_and_blocking(server):
    with server.open("new") as client:

        def advice():
            return play(client, 0, "open", agent="new").advise()

        teach(server.team)
        (key,) = {entry.record.key for entry in advice().entries if entry.record.kind == "workflow"}
        server.team.block(key)
        assert advice().action is None
        server.team.unblock(key)
        assert advice().action == "take mug 1"
        server.team.forget(agent="a")
        assert advice() == memco.Advice()


def teach_gongs(team):
    for kind in KINDS:
        episode = team.agent("a").episode(f"order a {kind}", f"Stock: {kind} 1.")
        episode.step(f"buy {kind} 1", "Bought. Here: gong.")
        episode.step("ring gong", "Bong.")
        episode.finish(True)


def test_a_withheld_word_is_told_once_it_turns_up(server):
    teach_gongs(server.team)
    with server.open("b") as client:
        episode = client.agent("b").episode("order a mug", "Stock: mug 4.")
        assert "ring <thing>" in episode.advise().text and b"gong" not in server.sent
        episode.step("buy mug 4", "Bought. Here: gong.")
        assert episode.advise().action == "ring gong"


def test_a_record_with_a_masked_word_can_be_explained_and_blocked(server):
    teach_gongs(server.team)
    with server.open("b") as client:
        record = client.agent("b").episode("order a mug", "Stock: mug 4.").advise().entries[0].record
        explained = client.explain(record.key)
        assert explained.record.text == record.text
        server.team.block(explained.record.key)
        assert client.agent("b").episode("order a mug", "Stock: mug 4.").advise().action is None


def test_a_client_notices_a_relearned_store_and_a_restored_one(path, tmp_path, monkeypatch):
    with memco.open(path) as team, served(team) as server, server.open("new") as client:
        team._memory.ledger.database.copy_to(backup := tmp_path / "backup.db")
        teach(team)
        assert play(client, 0, "open take", agent="new").advise().action == "wash mug 1"
        server.stop()
        with memco.open(backup) as server.team:
            teach(server.team, "open take oil ship", episodes=14)
            server.start()
            assert play(client, 0, "open take", agent="new").advise().action == "oil mug 1"
            server.stop()
        sql(backup, "UPDATE state SET learner = 1")
        monkeypatch.setattr(memco.memory, "induce", lambda episode, reader: {})
        with memco.open(backup) as server.team:
            server.start()
            assert play(client, 0, "open take", agent="new").advise() == memco.Advice()


def test_another_learner_gives_no_advice_but_still_stores(server, monkeypatch):
    with server.open("a") as client:
        episode = play(client, 0, PLAIN)
        monkeypatch.setattr(clients, "LEARNER", LEARNER + 1)
        with pytest.raises(memco.StoreError, match="Install the same release"):
            play(client, 1)
        assert episode.finish(True).stored
    monkeypatch.setattr(memco.client.memory, "LEARNER", LEARNER + 1)
    with pytest.raises(memco.StoreError, match="Install the same release"):
        server.open("a")


def own(count):
    return [msgspec.structs.replace(demonstration(number), reader="own") for number in range(count)]


def test_episodes_that_wait_for_a_reader_are_learned_by_whoever_reaches_them(server):
    server.team.add_all(own(8))
    with server.open("kitchen") as client, server.open() as admin, memco.open(":memory:") as file:
        client.agent("kitchen", reader=OwnReader())
        assert client.records("kitchen") and not admin.records("bathroom")
        stolen = Votes(LEARNER, {each.id: {} for each in own(8)})
        assert client._link.call("POST", "/v1/votes", dict, query={"reader": "own"}, body=stolen).content["count"] == 0
        admin.agent("any", reader=OwnReader())
        fill(file, own(8)).agent("any", reader=OwnReader())
        assert records(admin) == records(file)
        with pytest.raises(memco.InputError, match="different reader"):
            admin.agent("any", reader=type("Other", (OwnReader,), {"name": "text"})())


@pytest.mark.parametrize(
    "vote",
    [
        [["Failure", "open {0}"], [1000, 0, 0]],
        [["Failure", "open {0:>999999999}"], [1, 0, 0]],
        [["Failure", "open {7}"], [1, 0, 0]],
        [["Route", "a goal", [["open {0}", []]], True], [1, 0, 0]],
        [["NoSuchClaim"], [1, 0, 0]],
    ],
)
def test_votes_that_no_episode_could_cast_are_refused(server, vote):
    (episode,), topics = own(1), {"general": msgspec.Raw(msgspec.json.encode([vote]))}
    with server.open("kitchen") as client:
        with pytest.raises(memco.InputError, match="not valid"):
            client._link.call("POST", "/v1/batches", list, body=Batch([episode], Votes(LEARNER, {episode.id: topics})))
        shipped = msgspec.structs.replace(episode, reader="text")
        client._link.call("POST", "/v1/batches", list, body=Batch([shipped], Votes(LEARNER, {episode.id: topics})))
    assert records(server.team) == rebuilt([shipped])


def test_an_outage_is_an_error_at_finish_which_can_be_called_again(server, impatient):
    teach_gongs(server.team)
    with server.open("b") as client:
        episode = client.agent("b").episode("order a mug", "Stock: mug 4.")
        server.stop()
        episode.step("buy mug 4", "Bought. Here: gong.")
        episode.advise()
        with pytest.raises(memco.StoreError, match="not available"):
            episode.finish(True)
        server.start()
        assert episode.finish(True).stored
    assert [len(each.steps) for each in server.team.episodes("b")] == [1]


def test_a_finish_waits_for_a_restart_and_holds_up_no_advice(server):
    teach(server.team)
    with server.open("a") as client, ThreadPoolExecutor() as pool:
        done, live = play(client, 0, PLAIN), play(client, 1)
        server.stop()
        waiting = [pool.submit(done.finish, True), pool.submit(play, client, 2)]
        threading.Event().wait(0.2)
        assert pool.submit(live.advise).result(5).action
        server.start()
        assert waiting[0].result().stored and waiting[1].result().advise().action


def lose_one_answer(server):
    async def meddle(scope, receive, send):
        server.meddle = None

        async def lose(message):
            pass

        await server.app(scope, receive, lose)
        await send({"type": "http.response.start", "status": 502, "headers": []})
        await send({"type": "http.response.body", "body": repr(scope["headers"]).encode()})

    server.meddle = meddle


def test_a_lost_answer_stores_once_and_forgets_once(server):
    with server.open("a") as client:
        episode = play(client, 0, PLAIN)
        lose_one_answer(server)
        assert episode.finish(True).stored
        assert len(list(client.episodes())) == 1
        lose_one_answer(server)
        with pytest.raises(memco.StoreError, match="may have carried out") as refused:
            client.forget(agent="a")
        assert "Bearer" not in str(refused.value)


def test_too_large_an_episode_is_refused_before_it_is_sent(team):
    with served(team, max_body=50_000) as server, server.open("a") as client:
        assert client.agent("a").episode("read", "x" * 40_000).finish(True).stored
        with pytest.raises(memco.InputError, match="--max-body"):
            client.agent("a").episode("read", "x" * 50_000).finish(True)


def test_no_error_or_log_shows_the_token(server, impatient, caplog):
    caplog.set_level(logging.DEBUG)
    secret, shown = "memco_" + "sesame", []
    tries = [(server.url, token) for token in (secret, f"{secret}\nX: y", f"{secret}é", secret.encode(), None, "")]
    tries += [(url, secret) for url in (server.url.replace("//", f"//me:{secret}@"), f"{server.url}?token={secret}")]
    tries += [(f"http://{secret}:x", secret), (f"{server.url}/elsewhere", secret)]
    for url, token in tries:
        with pytest.raises(memco.MemcoError) as refused:
            memco.open(url, token=token)
        shown += traceback.format_exception(refused.value)
    with memco.open(server.url, token=(real := server.token("a"))) as client:
        shown += [repr(client), repr(client.agent("a")), caplog.text]
    assert "sesame" not in "".join(shown) and real not in "".join(shown)


def test_threads_share_a_client(server):
    episodes = mixed(24)
    with server.open() as client, ThreadPoolExecutor(4) as pool:

        def work(episode):
            advice_along(client.agent(episode.agent), episode)
            client.add(episode)

        list(pool.map(work, episodes))
        assert knowledge(client) == rebuilt(episodes, knowledge)


def test_a_server_works_on_either_database(target):
    episodes = mixed(18)
    with memco.open(target) as team, served(team) as server, server.open() as admin, server.open("desk") as desk:
        with ThreadPoolExecutor(12) as pool:
            list(pool.map(admin.add, episodes))
        assert knowledge(admin) == rebuilt(episodes, knowledge)
        assert advice_along(desk.agent("desk"), episodes[8]) == advice_along(team.agent("desk"), episodes[8])
        assert [desk.forget(episode=each.id) for each in episodes[7:9]] == [0, 1]
