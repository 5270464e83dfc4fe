import unicodedata

import pytest
from bench.fever.sample import write_folder, write_lines
from hypothesis import given
from hypothesis import strategies as st

from memco.bench.fever.corpus import Corpus
from memco.bench.fever.engine import LABELS, Engine
from memco.errors import InputError


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return Corpus.open(write_folder(tmp_path_factory.mktemp("fever")) / "pages.jsonl")


def replies(corpus, *actions):
    game = Engine("A claim.", "REFUTES", corpus)
    return [game.step(action).observation for action in actions]


@pytest.mark.parametrize(
    "title", ["Réna Voss", "réna_voss", ' "Réna  Voss" ', unicodedata.normalize("NFD", "Réna Voss")]
)
def test_a_title_is_found_however_it_is_typed(corpus, title):
    assert replies(corpus, f"search[{title}]") == ["Réna Voss is a singer from Oslo."]


def test_a_miss_offers_titles_and_a_titles_words_count_most(corpus):
    assert replies(corpus, "Search[Quell NOT]", "Search[rena]", "Search[?]") == [
        "Could not find [Quell NOT]. Similar: [Ann Quell], [Zorbal (film)].",
        "Could not find [rena]. Similar: [Réna Voss], [Blue Tin].",
        "Could not find [?]. Similar: none.",
    ]


def test_lookup_steps_through_the_whole_page(corpus):
    said = replies(corpus, "Lookup[6]", "Search[Ann Quell]", "Lookup[6]", "Lookup[6]", "Lookup[PRIZE]", "Lookup[prize]")
    assert said[0].startswith("No page is open") and said[1].endswith("number 4.")
    assert said[2:4] == ["(Result 1 / 1) Ann Quell won prize number 6.", "No more results."]
    assert said[5] == "(Result 2 / 7) Ann Quell won prize number 1."


@pytest.mark.parametrize(
    ("action", "won", "lost"),
    [
        ("Finish[REFUTES]", True, False),
        ("finish[refutes]", True, False),
        ("Finish[SUPPORTS]", False, True),
        ("Finish[maybe]", False, True),
        ("Finish[]", False, False),
        ("REFUTES", False, False),
    ],
)
def test_only_finish_ends_a_game(corpus, action, won, lost):
    turn = Engine("A claim.", "REFUTES", corpus).step(action)
    assert (turn.won, turn.lost, turn.actions) == (won, lost, None)


@given(st.lists(st.builds("{}[{}]".format, st.sampled_from(["Search", "Lookup"]), st.text() | st.just("Blue Tin"))))
def test_nothing_before_finish_depends_on_the_label(corpus, actions):
    games = [Engine("A claim.", label, corpus) for label in LABELS]
    assert len({(game.goal, game.reset(), *map(game.step, actions)) for game in games}) == 1


def test_an_apostrophe_may_be_curly(tmp_path):
    path = write_lines(tmp_path / "a.jsonl", [{"title": "O\u2019Quell", "sentences": ["One."]}])
    assert Corpus.open(path).page("O'Quell").sentences == ["One."]


def test_lines_of_one_title_make_one_page_and_an_empty_file_is_refused(tmp_path):
    lines = [{"title": "A", "sentences": ["One.", ""]}, {"title": "A", "sentences": ["Two."]}]
    assert Corpus.open(write_lines(tmp_path / "a.jsonl", lines)).page("A").sentences == ["One.", "Two."]
    with pytest.raises(InputError, match="holds no pages"):
        Corpus.open(write_lines(tmp_path / "b.jsonl", []))
