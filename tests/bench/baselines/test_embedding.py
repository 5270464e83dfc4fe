import logging

import pytest
from bench.baselines.scripted import KETTLE, TAX

from memco.bench.baselines import embedding
from memco.bench.baselines.embedding import Index, embed
from memco.bench.baselines.similarity import bm25, cosine
from memco.errors import MemcoError


def test_a_vector_is_of_unit_length_and_does_not_drift():
    vector = embed("This is an example sentence")
    assert vector[:3] == pytest.approx([0.067657, 0.063496, 0.048713], abs=1e-5)
    assert vector @ vector == pytest.approx(1)
    assert not vector.flags.writeable


def test_text_is_read_to_256_tokens_with_its_two_markers():
    assert (embed("the " * 253 + "cat") != embed("the " * 253 + "dog")).any()
    assert (embed("the " * 254 + "cat") == embed("the " * 254 + "dog")).all()


def test_a_failed_download_names_its_cause(monkeypatch):
    def refuse(*_, **__):
        raise OSError("disk is full")

    monkeypatch.setattr(embedding, "hf_hub_download", refuse)
    embedding._model.cache_clear()
    with pytest.raises(MemcoError, match=r"all-MiniLM-L6-v2.*disk is full"):
        embed("a text that no other test embeds")


def test_the_index_keeps_ties_in_order_of_arrival():
    index = Index()
    for key, text in [(7, TAX), (5, KETTLE), (9, KETTLE), (1, KETTLE)]:
        index.put(key, text)
    assert [key for key, _ in index.nearest(KETTLE, 9)] == [5, 9, 1, 7]
    index.remove(9)
    assert index.nearest(KETTLE, 9, at_least=0.5) == [(5, 1.0), (1, 1.0)]


def test_cosine_goes_by_meaning_whatever_else_is_scored():
    near, far = cosine("make tea", [KETTLE, TAX])
    assert near > far
    assert cosine("make tea", [KETTLE]) == [near]


def test_bm25_is_scaled_and_silent(capfd, caplog):
    caplog.set_level(logging.DEBUG)
    best, some, none, empty = bm25("open door 1", ["open door 1", "open door 2", "wait", ""])
    assert 1 == best > some > none == empty == 0
    assert (*capfd.readouterr(), caplog.text) == ("", "", "")


@pytest.mark.parametrize(("query", "texts"), [("", ["door"]), ("the", ["the", "of"]), ("door", [""]), ("door", [])])
def test_bm25_without_words_is_zero(query, texts):
    assert bm25(query, texts) == [0] * len(texts)
