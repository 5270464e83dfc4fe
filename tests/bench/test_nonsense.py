import random
import re

import pytest
from bench.alfworld_games import small_task

from memco.bench import nonsense
from memco.bench.alfworld.demonstrator import RandomSearcher
from memco.bench.alfworld.engine import Engine
from memco.bench.alfworld.rooms import generate
from memco.bench.nonsense import Nonsense
from memco.errors import MemcoError


def wrapped(seed=0):
    return Nonsense(Engine(small_task()), seed)


def words(*texts):
    return set(re.findall(r"[a-z]+|\d+", " ".join(texts).lower()))


def test_only_the_seed_decides_the_words():
    assert wrapped().encode("shelf") == "melodukij"
    assert wrapped(seed=1).encode("shelf") != "melodukij"


def test_case_and_punctuation_are_kept():
    word = wrapped().encode("shelf")
    assert wrapped().encode("Shelf, SHELF/shelf.") == f"{word.capitalize()}, {word.upper()}/{word}."


def test_numbers_are_replaced_too():
    one, ten, again = wrapped().encode("1 10 1").split()
    assert one == again != ten
    assert (one + ten).isalpha()


def test_a_demonstrator_wins_through_it_and_no_word_leaks():
    task = generate("kitchen", 0, 0)
    game, demonstrator = Nonsense(Engine(task), 0), RandomSearcher(task, random.Random(0))
    turn = game.reset()
    for _ in range(100):
        plain = words(task.goal, game.plain.observation, *game.plain.actions)
        shown = words(game.goal, turn.observation, *turn.actions)
        assert plain.isdisjoint(shown)
        assert len(plain) == len(shown)
        assert list(turn.actions) == sorted(map(game.encode, game.plain.actions))
        turn = game.step(game.encode(demonstrator.act(game.plain)))
    assert turn.won


def test_plain_commands_do_not_work_but_untidy_nonsense_does():
    game = wrapped()
    game.reset()
    assert game.step("go to shelf 1").observation == game.encode("Nothing happens.")
    game.step(game.encode(" go to shelf 1\n"))
    assert game.plain.observation.startswith("You arrive")


def test_there_is_no_plain_turn_before_reset():
    with pytest.raises(MemcoError, match="reset"):
        _ = wrapped().plain


def test_two_words_never_share_a_nonsense_word(monkeypatch):
    monkeypatch.setattr(nonsense, "_PATTERN", ("b", "a"))
    with pytest.raises(MemcoError, match="another seed"):
        wrapped(seed=-1).encode("two words")
