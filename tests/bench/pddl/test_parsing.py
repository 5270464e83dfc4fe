import pytest
from bench.pddl.sample import DOMAIN, PROBLEM, edited, loaded, write_domain

from memco.bench.pddl.engine import Engine
from memco.bench.pddl.parsing import load
from memco.errors import InputError

REQUIREMENTS = "(:requirements :strips :typing :equality :negative-preconditions)"
CONSTANTS = "(:constants depot - place)"
NEED = "(at ?i depot) (at ?v depot)"
ADD = "(at ?i ?p)"


def opening(folder, domain=DOMAIN, problem=PROBLEM):
    game = Engine(loaded(folder, domain, problem))
    return game.goal, game.reset(), game.step("(load card v1)")


def refusal(folder, domain=DOMAIN, problem=PROBLEM):
    with pytest.raises(InputError) as caught:
        loaded(folder, domain, problem)
    return str(caught.value)


@pytest.mark.parametrize(
    "save",
    [
        str.upper,
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " ; (é or when\n"),
        lambda text: text.replace(" ", "\t").replace("(", "( "),
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(tmp_path, save):
    assert loaded(tmp_path, save(DOMAIN), save(PROBLEM)) == loaded(tmp_path)


@pytest.mark.parametrize(
    ("domain", "problem"),
    [
        (edited(DOMAIN, REQUIREMENTS, ""), PROBLEM),
        (edited(DOMAIN, ":strips", ":adl :durative-actions"), PROBLEM),
        (edited(edited(DOMAIN, CONSTANTS, ""), "(:action load", f"{CONSTANTS} (:action load"), PROBLEM),
        (DOMAIN, edited(PROBLEM, "home mill", "home depot mill")),
        (DOMAIN, edited(PROBLEM, " cat", " cat depot")),
        (edited(DOMAIN, CONSTANTS, "(:constants)"), edited(PROBLEM, "home mill", "home depot mill")),
        (edited(DOMAIN, "(in ?i - item ?v - van)", "(in ?x - van ?x - item)"), PROBLEM),
        (edited(DOMAIN, "(not (at ?i depot)) (in ?i ?v)", "(and (not (at ?i depot)) (and (in ?i ?v)))"), PROBLEM),
        (edited(DOMAIN, "van place)", "van place - object object)"), PROBLEM),
        (DOMAIN, edited(edited(PROBLEM, "(:domain post)", "(:domain other)"), "round", "01.a")),
        (DOMAIN, edited(PROBLEM, "(shut mill)", "(shut mill) (shut mill) (not (shut home))")),
        (DOMAIN, edited(PROBLEM, "(at card home)", "(at card home) (and (at card home))")),
    ],
    ids=range(12),
)
def test_slips_that_leave_the_meaning_clear_pass(tmp_path, domain, problem):
    assert opening(tmp_path, domain, problem) == opening(tmp_path)


@pytest.mark.parametrize("body", [":effect (rung)", ":parameters () :precondition () :effect (and (rung))"])
def test_an_action_may_have_no_parameters_or_precondition(tmp_path, body):
    game = Engine(loaded(tmp_path, edited(DOMAIN, "(:action load", f"(:action ring {body}) (:action load")))
    assert "(rung)" in game.step("ring").observation


@pytest.mark.parametrize("name", ["assign", "order", "not-in", "when_in", "object", "domain"])
def test_a_predicate_may_look_like_a_keyword(tmp_path, name):
    assert f"({name} card v1)" in opening(tmp_path, DOMAIN.replace("(in ", f"({name} "))[2].observation


def test_a_type_may_have_two_parents(tmp_path):
    instance = loaded(tmp_path, edited(DOMAIN, "van place)", "letter - paper van place)"))
    assert instance.members(["paper"]) == ["card"]
    assert instance.members(["item"]) == ["card", "box"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (ADD, "(when (rung) (at ?i ?p))", "18: conditional effects (`when`) are not supported"),
        (ADD, "(forall (?q - place) (shut ?q))", "18: quantifiers"),
        (ADD, "(oneof (rung) (shut ?p))", "18: uncertain effects"),
        (ADD, "(increase (total-cost) 1)", "18: numbers"),
        (NEED, "(exists (?q - place) (shut ?q))", "13: quantifiers"),
        (NEED, "(or (rung) (shut depot))", "13: disjunctions"),
        (NEED, "(imply (rung) (shut depot))", "13: disjunctions"),
        (NEED, "(not (and (rung) (shut depot)))", "13: disjunctions"),
        (NEED, "(>= (fuel ?v) 1)", "13: numbers"),
        (NEED, "(= (fuel ?v) 1)", "13: numbers"),
        (CONSTANTS, "(:functions (total-cost) - number)", "5: numbers"),
        (CONSTANTS, "(:derived (rung) (shut depot))", "5: derived predicates"),
        (CONSTANTS, "(:constraints (always (rung)))", "5: constraints"),
        ("(:action load", "(:durative-action load", "11: durative actions"),
        (":effect", ":efect", "10: syntax error in a PDDL domain: ':efect'"),
        ("(at ?i ?p))))", "(at ?i ?p)))", "18: the file ends before its domain does"),
        ("(at ?i ?p))))", "(at ?i ?p)))))", "18: syntax error in a PDDL domain: ')'"),
        (DOMAIN, "", "1: the file is empty"),
        (DOMAIN, PROBLEM, "1: syntax error in a PDDL domain: 'problem'"),
        (DOMAIN, "(define (domain post))", "1: the domain has no actions"),
        (ADD, "(on ?i ?p)", "18: the domain declares no predicate on"),
        (ADD, "(at ?i)", "18: (at ?i) has the wrong number of arguments"),
        (ADD, "(at ?i ?q)", "18: ?q is not a parameter of unload"),
        (ADD, "(= ?i ?p)", "18: (= ?i ?p) cannot be an effect"),
        ("(?v - van ?from", "(?v - vna ?from", "8: ?v has the type vna"),
        ("(?v - van ?from", "(?v ?v - van ?from", "7: two parameters of drive"),
        ("(:action unload", "(:action load", "15: there are two actions named load"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refused_domain_is_named_with_its_line_and_cause(tmp_path, old, new, said):
    assert refusal(tmp_path, edited(DOMAIN, old, new)).startswith(f"{tmp_path / 'domain.pddl'}, line {said}")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("(shut mill)", "(= (fuel v1) 3)", "4: numbers"),
        ("(:domain post)", "(:metric minimize (total-cost))", "2: numbers"),
        ("(at card home)", "(forall (?i - item) (at ?i home))", "5: quantifiers"),
        ("(at card home)", "(not (rung))", "5: goals with `not` or `=` are not supported"),
        ("(at card home)", "(at card hoem)", "5: (at card hoem) names hoem"),
        ("(at card home)", "(at ?i home)", "5: (at ?i home) names ?i"),
        ("(at card home) (at box depot)", "", "1: the problem has no goal facts"),
        ("(shut mill)", "(closed mill)", "4: the domain declares no predicate closed"),
        ("(shut mill)", "(shut, mill)", "4: syntax error in a PDDL problem: ','"),
        ("- van", "- lorry", "3: v1 has the type lorry"),
    ],
)
def test_a_refused_problem_is_named_with_its_line_and_cause(tmp_path, old, new, said):
    assert refusal(tmp_path, problem=edited(PROBLEM, old, new)).startswith(f"{tmp_path / 'p1.pddl'}, line {said}")


def test_an_object_that_an_action_names_must_be_declared_somewhere(tmp_path):
    assert "action load names yard" in refusal(tmp_path, edited(DOMAIN, NEED, "(at ?i yard)"))


def test_a_file_that_cannot_be_read_is_named(tmp_path):
    write_domain(tmp_path)
    (tmp_path / "p1.pddl").write_text(PROBLEM, encoding="utf-16")
    with pytest.raises(InputError, match=r"p1\.pddl is not UTF-8"):
        load(tmp_path / "domain.pddl", tmp_path / "p1.pddl")
    with pytest.raises(InputError, match=r"p2\.pddl cannot be read"):
        load(tmp_path / "domain.pddl", tmp_path / "p2.pddl")


def test_a_file_is_parsed_once_until_it_changes(tmp_path):
    first = loaded(tmp_path)
    assert loaded(tmp_path) is first
    assert loaded(tmp_path, problem=edited(PROBLEM, "(shut mill)", "")) != first
