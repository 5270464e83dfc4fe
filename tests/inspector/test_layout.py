from hypothesis import given
from hypothesis import strategies as st

from memco.inspector.graphs.layout import Arrow, Card, Graph, Line, lay_out


@given(st.integers(1, 200), st.integers(0, 600), st.randoms(use_true_random=False))
def test_any_graph_is_cut_to_a_readable_size_and_says_what_it_left_out(size, links, rng):
    cards = [Card(str(number), "x" * 500, [Line("thing", 1)] * number) for number in range(size)]
    arrows = [Arrow(rng.choice(cards).id, rng.choice(cards).id, 1) for _ in range(links)]
    picture = lay_out(Graph("", "", cards, arrows))
    shown = {card.id: card for column in picture.columns for card in column}
    assert picture.columns[0][0].id == "0"
    assert len(shown) == size - picture.cards_left_out == min(size, 60)
    assert len(picture.arrows) + picture.arrows_left_out == links
    assert all(arrow.source in shown and arrow.target in shown for arrow in picture.arrows)
    assert all(len(card.lines) + card.more == int(id) and len(card.title) < 250 for id, card in shown.items())


def test_a_card_follows_the_one_from_which_it_is_most_often_reached():
    arrows = [Arrow("a", "b", 9), Arrow("a", "c", 1), Arrow("b", "c", 8)]
    picture = lay_out(Graph("", "", [Card(id, id) for id in "abc"], arrows))
    assert [[card.id for card in column] for column in picture.columns] == [["a"], ["b"], ["c"]]
    assert {arrow.support: arrow.main for arrow in picture.arrows} == {9: True, 8: True, 1: False}


def test_among_equal_arrows_a_cards_column_is_its_distance_from_the_first():
    arrows = [Arrow(*pair, 1) for pair in ("ab", "bc", "ca", "ad", "dc")]
    picture = lay_out(Graph("", "", [Card(id, id) for id in "abcde"], arrows))
    assert ["".join(card.id for card in column) for column in picture.columns] == ["ae", "bd", "c"]
