"""What holds for any episodes, whatever the learner makes of them."""

import re
from datetime import UTC, timedelta, timezone
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from recording import (
    AGENTS,
    START,
    advice_along,
    command,
    demonstration,
    fill,
    knowledge,
    mixed,
    rebuilt,
    records,
    refund,
    replay,
    save,
    sql,
)

import memco
from memco import News, Opening, Step, StoredEpisode, ToolCall
from memco.store.ledger import FOLD

POOL = 2 * FOLD
# An example fills whole stores, so there are few, and shrinking one would take minutes.
few = settings(max_examples=3, phases=[Phase.generate])
randoms = st.randoms(use_true_random=True)


def history(rng):
    """Long enough that some votes are folded into the tallies, and some are not."""
    return rng.sample(mixed(POOL), FOLD + rng.randint(2, 8))


def tallies(path):
    """The table with every ballot in it: forgetting folds them."""
    with memco.open(path) as team:
        team.add(replace(refund(0), id="passing"))
        team.forget(episode="passing")
    return sql(path, "SELECT * FROM tallies ORDER BY owner, reader, topic, claim")


@few
@given(randoms)
def test_the_order_of_arrival_does_not_matter(new_target, rng):
    episodes = history(rng)
    known = rebuilt(episodes, knowledge)
    assert all(known.values())
    assert any(advice.text for probe in known["advice"] for advice in probe)
    assert rebuilt(rng.sample(episodes, len(episodes)), knowledge, new_target()) == known


@few
@given(randoms)
def test_a_repeated_id_changes_nothing(new_target, rng):
    episodes = history(rng)
    with memco.open(new_target()) as team:
        before = records(fill(team, episodes))
        for episode in (episodes[0], rng.choice(episodes), episodes[-1]):
            assert not team.add(episode).stored
            later = replay(team.agent(episode.agent), replace(episode, at=episode.at + timedelta(days=1)))
            assert not later.finish(episode.success, score=episode.score).stored
            with pytest.raises(memco.ConflictError, match="another agent"):
                team.add(replace(episode, agent="other"))
            for change in ({"success": not episode.success}, {"score": 9}, {"events": episode.events[1:]}):
                with pytest.raises(memco.ConflictError, match="other content"):
                    team.add(replace(episode, **change))
        assert records(team) == before
        assert list(team.episodes()) == episodes


@pytest.mark.parametrize("what", ["episode", "agent"])
@settings(few, max_examples=2)
@given(randoms)
def test_forgetting_equals_never_having_seen(new_target, what, rng):
    episodes = history(rng)
    name = {"episode": lambda episode: episode.id, "agent": lambda episode: episode.agent}[what]
    gone = {name(episodes[-1]), name(rng.choice(episodes[:FOLD]))}
    kept = [episode for episode in episodes if name(episode) not in gone]
    seen, unseen = save(new_target(), episodes), save(new_target(), kept)
    with memco.open(seen) as team, memco.open(seen, frozen=True) as other, memco.open(unseen) as innocent:
        assert knowledge(team) == knowledge(other)
        assert sum(team.forget(**{what: each}) for each in gone) == len(episodes) - len(kept)
        assert knowledge(team) == knowledge(other) == knowledge(innocent)
        assert list(other.episodes()) == kept
    assert tallies(seen) == tallies(unseen)


@few
@given(randoms)
def test_a_reopened_store_equals_one_that_was_read_as_it_grew(new_target, rng):
    episodes, target = history(rng), new_target()
    with memco.open(target) as team:
        for episode in episodes:
            receipt = replay(team.agent(episode.agent), episode).finish(episode.success, score=episode.score)
            assert receipt == memco.Receipt(episode.id, stored=True)
        live = knowledge(team)
    with memco.open(target) as team:
        assert knowledge(team) == live
        assert list(team.episodes()) == episodes


@few
@given(randoms)
def test_no_instance_name_leaves_its_agent(rng):
    instance = re.compile(r"[a-z]+ \d+\b|W7\d+")
    episodes = history(rng)
    names = set(instance.findall(" ".join(f"{each.opening} {each.events}" for each in episodes)))
    with memco.open(":memory:") as team:
        fill(team, episodes)
        assert names & set(instance.findall(str(team.records("kitchen"))))
        assert not names & set(instance.findall(str(team.records() + team.candidates())))
        given_advice = []
        for episode in [*rng.sample(episodes, 5), refund(100)]:
            for index, advice in enumerate(advice_along(team.agent("newcomer"), episode)):
                shown = set(instance.findall(f"{episode.opening} {episode.events[:index]}"))
                assert names & set(instance.findall(str(advice).replace("\\n", " "))) <= shown
                given_advice.append(advice.text)
        assert any(given_advice)


@few
@given(randoms)
def test_an_explanation_lists_one_episode_for_each_vote(rng):
    episodes = history(rng)
    with memco.open(":memory:") as team:
        fill(team, episodes)
        agent, admitted = rng.choice(AGENTS[:4]), team.records()
        for owner, listed in [(None, admitted), (None, team.candidates()), (agent, team.records(agent))]:
            voters = {episode.id for episode in team.episodes(owner)}
            for kind in sorted({record.kind for record in listed}):
                record = rng.choice([record for record in listed if record.kind == kind])
                why = team.explain(record.key, owner)
                assert (why.record, why.agent) == (record, owner)
                # A local workflow that names an instance is admitted without the name, and so under another key.
                if not (owner and kind == "workflow"):
                    assert why.admitted == (record.key in {each.key for each in admitted})
                assert (len(set(why.supporting)), len(set(why.contradicting))) == (record.support, record.against)
                assert {*why.supporting, *why.contradicting} <= voters
                assert record.bound == memco.wilson_lower_bound(record.support, record.against)


@settings(few, max_examples=10)
@given(st.integers(0, POOL - 1), st.integers(1, 3))
def test_an_episode_has_one_vote_however_often_it_repeats_itself(number, times):
    episode = mixed(POOL)[number]
    known = rebuilt([replace(episode, events=episode.events * times)])
    assert {record.support + record.against for listed in known.values() for record in listed} <= {1}
    assert known["global"] == []


def test_an_unknown_outcome_casts_no_vote_on_a_workflow():
    won = [demonstration(number) for number in range(8)]

    def workflows(team):
        return [record for listed in records(team).values() for record in listed if record.kind == "workflow"]

    unsettled = [replace(episode, id=f"{episode.id}?", success=None) for episode in won]
    assert rebuilt(unsettled, workflows) == []
    assert rebuilt(won + unsettled, workflows) == rebuilt(won, workflows) != []


odd = st.sampled_from(
    ["{0}", "{", "}", "%s", "\0", "\r\n", "\u2028", "\x85", "\ufeff", "İß", "e\u0301", "😀", "=", "²"]
)
texts = st.text(max_size=12) | st.lists(odd | st.sampled_from(["mug 1", "take", "."]), max_size=5).map(" ".join)
names = texts.filter(lambda text: text.strip() and "\0" not in text)
numbers = st.floats(allow_nan=False, allow_infinity=False)
lists = st.none() | st.lists(texts, max_size=3).map(tuple)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | numbers | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)
calls = st.builds(ToolCall, names, st.dictionaries(texts, values, max_size=2))
steps = st.builds(Step, texts | calls, texts, lists, st.booleans(), st.none() | numbers)
zones = st.integers(-1439, 1439).map(lambda minutes: timezone(timedelta(minutes=minutes)))
any_episode = st.builds(
    StoredEpisode,
    id=names,
    agent=names,
    at=st.datetimes(timezones=zones),
    success=st.none() | st.booleans(),
    score=st.none() | numbers,
    opening=st.builds(Opening, texts, texts, lists, lists),
    events=st.lists(steps | st.builds(News, texts), max_size=4).map(tuple),
)


@settings(max_examples=20)
@given(st.lists(any_episode, min_size=1, max_size=4, unique_by=lambda episode: episode.id))
@example(list(mixed(9)))
@example([replace(mixed(1)[0], agent=" spaced\r")])
def test_export_then_import_loses_nothing(new_target, episodes):
    with TemporaryDirectory() as folder:
        source, export, copy = new_target(), Path(folder, "export"), new_target()
        with memco.open(source) as team:
            for episode in episodes:
                replay(team.agent(episode.agent), episode).finish(episode.success, score=episode.score)
        assert command("export", "--store", source, "--output", export).status == 0
        assert command("import", export, "--store", copy).status == 0
        with memco.open(source) as team, memco.open(copy) as twin:
            assert list(twin.episodes()) == episodes
            assert [each.at.utcoffset() for each in twin.episodes()] == [each.at.utcoffset() for each in episodes]
            for agent in (None, *[episode.agent for episode in episodes]):
                assert twin.records(agent) == team.records(agent)
        assert command("export", "--store", copy).out.encode() == export.read_bytes()


@pytest.mark.parametrize("seconds", [1172, -86399])
def test_a_zone_that_json_cannot_spell_keeps_its_instant(seconds):
    at = START.astimezone(timezone(timedelta(seconds=seconds)))
    with memco.open(":memory:") as team:
        team.agent("a").episode("goal", at=at).finish(True)
        assert next(team.episodes()).at.astimezone(UTC) == START
