from itertools import product

import pytest
from bench.pddl.sample import DOMAIN, PLAN, edited, loaded
from hypothesis import given, settings
from hypothesis import strategies as st

from memco.bench.game import Turn
from memco.bench.pddl.engine import Engine
from memco.bench.pddl.strips import Action, Atom, Domain, Instance, Typed

START = Turn(
    "(at box depot) (at card depot) (at v1 depot) (letter card) (parcel box) "
    "(place depot) (place home) (place mill) (shut mill) (van v1)",
    ("(drive v1 depot home)", "(load box v1)", "(load card v1)"),
    won=False,
    score=0.5,
)


@pytest.fixture
def game(tmp_path):
    return Engine(loaded(tmp_path))


def test_the_opening_text(game):
    assert game.goal == "(at card home) (at box depot)"
    assert game.reset() == START


def test_a_plan_wins_and_reset_starts_again(game):
    assert [(turn.won, turn.score) for turn in map(game.step, PLAN)] == [(False, 0.5), (False, 0.5), (True, 1.0)]
    assert game.reset() == START


def test_the_score_falls_when_a_goal_fact_is_undone(game):
    assert game.step("(load box v1)").score == 0


@pytest.mark.parametrize("typed", ["load card v1", " ( LOAD  Card\tv1 )\n", "[load card v1]", "((load card v1))"])
def test_case_spacing_and_outer_brackets_do_not_matter(game, typed):
    assert "(in card v1)" in game.step(typed).observation


@pytest.mark.parametrize("typed", ["", "()", "(load card)", "(load v1 v1)", "(drive v1 depot mill)", "(fly v1)"])
def test_an_action_that_does_not_apply_changes_nothing(game, typed):
    for _ in range(2):
        assert game.step(typed) == START._replace(observation=f"Nothing happens. {START.observation}")


def test_a_predicate_may_share_its_name_with_a_type(tmp_path):
    domain = edited(edited(DOMAIN, "(rung)", "(van ?v)"), "(at ?i depot) (at ?v depot)", "(van ?v)")
    assert Engine(loaded(tmp_path, domain)).reset().actions == ("(drive v1 depot home)",)


TYPES = (Typed("sub", ("top",)), Typed("top", ("object",)), Typed("other", ("object",)), Typed("none", ("top",)))
OBJECTS = (Typed("a", ("sub",)), Typed("b", ("top",)), Typed("c", ("other",)), Typed("d", ("object",)))
MEMBERS = {("object",): "abcd", ("top",): "ab", ("sub",): "a", ("sub", "other"): "ac", ("none",): ""}
ARITIES = {"p": 0, "q": 1, "r": 2, "s": 3}
FACTS = [Atom(name, terms) for name, arity in ARITIES.items() for terms in product("abcd", repeat=arity)]


@st.composite
def actions(draw, name):
    types = draw(st.lists(st.sampled_from([("object",), ("object",), *MEMBERS]), max_size=3))
    parameters = tuple(Typed(f"?{number}", kinds) for number, kinds in enumerate(types))
    terms = st.sampled_from([*(parameter.name for parameter in parameters), "a"])

    def atoms(arities, most):
        names = draw(st.lists(st.sampled_from(list(arities)), max_size=most))
        return tuple(Atom(name, tuple(draw(terms) for _ in range(arities[name]))) for name in names)

    tests = ARITIES | {"=": 2}
    return Action(name, parameters, atoms(tests, 3), atoms(tests, 1), atoms(ARITIES, 2), atoms(ARITIES, 2))


def ground(atoms, values):
    return {Atom(atom.predicate, tuple(values.get(term, term) for term in atom.terms)) for atom in atoms}


def successors(schemas, state):
    true = state | {Atom("=", (name, name)) for name in "abcd"}
    found = {}
    for action in schemas:
        for arguments in product(*(MEMBERS[parameter.types] for parameter in action.parameters)):
            values = dict(zip((parameter.name for parameter in action.parameters), arguments, strict=True))
            if ground(action.needs, values) <= true and not ground(action.forbids, values) & true:
                after = (state - ground(action.deletes, values)) | ground(action.adds, values)
                found[Atom(action.name, arguments).text] = after
    return found


@settings(max_examples=150)
@given(st.tuples(actions("x"), actions("y"), actions("z")), st.randoms(use_true_random=True))
def test_the_engine_agrees_with_brute_force(schemas, chance):
    state = set(chance.sample(FACTS, len(FACTS) // 2))
    game = Engine(Instance(Domain(TYPES, (), (), schemas), OBJECTS, tuple(state), (FACTS[0],)))
    turn = game.reset()
    for _ in range(6):
        expected = successors(schemas, state)
        assert turn.actions == tuple(sorted(expected))
        assert turn.observation == " ".join(sorted([*(fact.text for fact in state), "(sub a)", "(top b)", "(other c)"]))
        if expected:
            action = chance.choice(turn.actions)
            turn, state = game.step(action), expected[action]
