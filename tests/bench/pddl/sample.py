"""A small typed domain with a problem and its plan."""

import json

from memco.bench.pddl.parsing import load

DOMAIN = """\
; Things go by van.
(define (domain post)
  (:requirements :strips :typing :equality :negative-preconditions)
  (:types letter parcel - item van place)
  (:constants depot - place)
  (:predicates (at ?x - (either item van) ?p - place) (in ?i - item ?v - van) (shut ?p - place) (rung))
  (:action drive
    :parameters (?v - van ?from ?to - place)
    :precondition (and (at ?v ?from) (not (= ?from ?to)) (not (shut ?to)))
    :effect (and (not (at ?v ?from)) (at ?v ?to)))
  (:action load
    :parameters (?i - item ?v - van)
    :precondition (and (at ?i depot) (at ?v depot))
    :effect (and (not (at ?i depot)) (in ?i ?v)))
  (:action unload
    :parameters (?i - (either letter parcel) ?v - van ?p - place)
    :precondition (and (in ?i ?v) (at ?v ?p))
    :effect (and (not (in ?i ?v)) (at ?i ?p))))
"""

PROBLEM = """\
(define (problem round)
  (:domain post)
  (:objects card - letter box - parcel v1 - van home mill - place cat)
  (:init (at card depot) (at box depot) (at v1 depot) (shut mill))
  (:goal (and (at card home) (at box depot))))
"""

PLAN = ("(load card v1)", "(drive v1 depot home)", "(unload card v1 home)")


def write_domain(folder, problems=("p1.pddl",), domain=DOMAIN, problem=PROBLEM):
    for name, text in {"domain.pddl": domain, **dict.fromkeys(problems, problem)}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def write_plans(folder, *records):
    lines = [json.dumps({"domain": "post", "plan": PLAN} | record) for record in records]
    (folder / "plans.jsonl").write_text("\n".join(lines))


def loaded(folder, domain=DOMAIN, problem=PROBLEM):
    write_domain(folder, domain=domain, problem=problem)
    return load(folder / "domain.pddl", folder / "p1.pddl")


def edited(text, old, new):
    assert old in text
    return text.replace(old, new, 1)
