"""What is learned in English is learned in other scripts, with accents, in capitals and among emoji."""
# ruff: noqa: RUF001

import random
import re
from unicodedata import normalize

import pytest
from desks import Job, freight, greenhouse, jobs, library, meters, parcels, printers, teach, tickets
from desks import play as converse
from hypothesis import given
from hypothesis import strategies as st
from test_worlds import play
from tongues import TONGUES, Retold, retell
from worlds.chores import Warehouse
from worlds.rooms import Office
from worlds.wordings import Dba, Kiln

import memco
from memco.reading import ToolReader
from memco.reading.scripts import caseless
from memco.reading.text.lexicon import Lexicon, split
from memco.reading.text.words import spelled

LESSONS, TASKS = 8, 4


def shout(text):
    return re.sub(r"(?<![\w@.])[A-Za-z]+(?![\w@]|\.\w)", lambda word: word[0].upper(), text)


def adorn(text):
    return text + random.Random(text).choice(["🙂", " 🙏🏽", " ❤️", "\0", "\u200f"])


CHANGES = {
    "capitals": (str, str.upper),
    "turkish capitals": (TONGUES["turkish"], str.upper),
    "greek capitals": (TONGUES["greek"], lambda goal: normalize("NFD", goal.upper()).replace("\u0301", "")),
    "decomposed goal": (TONGUES["composed"], lambda goal: normalize("NFD", goal)),
    "ornaments": (str, adorn),
}
RETELLINGS = {name: (tongue, str) for name, tongue in TONGUES.items()} | CHANGES


def wins(team, kind, tell, goal):
    for number in range(LESSONS):
        for site in range(kind.sites):
            world = Retold(kind(f"train {site} {number}", site), tell)
            script = world.demonstrate()
            play(world, team.agent(f"agent {site}"), lambda _, script=script: next(script), 99).finish(world.won)
    tasks = [Retold(kind(f"test {number}", 9 + number), tell, goal) for number in range(TASKS)]
    for world in tasks:
        play(world, team.agent("new"), lambda episode: episode.advise().action, kind.limit)
    return sum(world.won for world in tasks)


@pytest.mark.parametrize("name", RETELLINGS)
@pytest.mark.parametrize("kind", [Warehouse, Office])
def test_commands_are_learned_in_any_script(team, kind, name):
    assert wins(team, kind, *RETELLINGS[name]) == TASKS


@pytest.mark.parametrize(("kind", "name"), [(Dba, "capitals"), (Dba, "devanagari"), (Kiln, "chinese")])
def test_values_are_taken_from_a_goal_in_any_script(team, kind, name):
    with memco.open(":memory:") as plain:
        assert wins(team, kind, *RETELLINGS[name]) == wins(plain, kind, str, str) > TASKS / 2


@pytest.mark.parametrize(
    ("goal", "intro", "look", "seen", "take", "put", "things"),
    [
        (
            "把{}放到桌子上。",
            "你在房间里，看到桌子1和柜子1。",
            "打开柜子1",
            "柜子1里有一个{}2。",
            "从柜子1拿起{}2",
            "把{}2放到桌子1上",
            "杯子 书 苹果 笔记本",
        ),
        (
            "{}を机に置いて",
            "部屋には机1と棚1がある。",
            "棚1を開ける",
            "棚1の中に{}2がある。",
            "棚1から{}2を取る",
            "{}2を机1に置く",
            "コップ 本 りんご 鉛筆",
        ),
        (
            "วาง{}บนโต๊ะ",
            "คุณเห็นโต๊ะ 1 และตู้ 1",
            "เปิดตู้ 1",
            "ในตู้ 1 มี{} 2",
            "หยิบ{} 2 จากตู้ 1",
            "วาง{} 2 บนโต๊ะ 1",
            "แก้ว หนังสือ ปากกา กุญแจ",
        ),
    ],
    ids=["chinese", "japanese", "thai"],
)
def test_a_new_thing_is_handled_in_a_language_with_no_spaces(team, goal, intro, look, seen, take, put, things):
    def advice(thing):
        episode, advised = team.agent("a").episode(goal.format(thing), intro, actions=[look]), []
        for action, reply, then in [(look, seen, [take]), (take, "", [put]), (put, "", [])]:
            advised.append(episode.advise().action)
            episode.step(action.format(thing), reply.format(thing), actions=[each.format(thing) for each in then])
        episode.finish(True)
        return advised

    *_, last = map(advice, things.split())
    assert last == [each.format(things.split()[-1]) for each in (look, take, put)]


def calls_match(team, kinds, tell, goal=str):
    def retold(kind, count, seed=0):
        return [Job(*retell(job, tell)) for job in jobs(kind, count, seed=seed)]

    for kind in kinds:
        teach(team.agent("veteran"), retold(kind, 14))
    for job in [job for kind in kinds for job in retold(kind, TASKS, seed=1)]:
        _, advice = converse(team.agent("new", reader=ToolReader()), job._replace(goal=goal(job.goal)))
        for event, each in zip(job.events, advice, strict=True):
            assert isinstance(event, str) or each.action == event[0], (job.goal, each.text)


@pytest.mark.parametrize("name", TONGUES)
def test_calls_are_learned_in_any_script(team, name):
    calls_match(team, [library, parcels, greenhouse, tickets, printers, meters], TONGUES[name])


@pytest.mark.parametrize("change", [shout, adorn])
def test_a_request_is_understood_in_capitals_or_with_ornaments(team, change):
    calls_match(team, [library, parcels, greenhouse, freight, meters], str, change)


@given(st.text("aßİıΐςéǅ\u0301\u0323кक़", max_size=6))
def test_a_word_is_the_same_in_any_case_and_composition(word):
    assert caseless(word) == caseless(normalize("NFD", word)) == caseless(caseless(word))


@given(st.lists(st.text("杯子书กิ่を", min_size=1, max_size=3), max_size=4), st.text("杯子书กิ่をコ1a。", max_size=20))
def test_cutting_at_known_words_loses_nothing(words, text):
    lexicon = Lexicon()
    lexicon.add(" ".join(words))
    assert caseless(spelled(split(f"杯{text}", lexicon))) == caseless(f"杯{text}")


def test_an_emoji_may_be_a_name(team):
    for thing in "🔑🍎📕🧦":
        episode = team.agent("a").episode(
            f"fetch the {thing}", f"Here: 🪨, {thing}.", actions=["take 🪨", f"take {thing}"]
        )
        advised = episode.advise().action
        episode.step(f"take {thing}", "Taken.", actions=[])
        episode.finish(True)
    assert advised == "take 🧦"


def test_an_empty_goal_is_learned_like_any_other(team):
    for _ in range(2):
        episode = team.agent("a").episode("", "", actions=["wait", "ring"])
        advised = episode.advise().action
        episode.step("ring", "", actions=[])
        episode.finish(True)
    assert advised == "ring"
    assert team.agent("a").episode("win", actions=["wait", "ring"]).advise() == memco.Advice()
