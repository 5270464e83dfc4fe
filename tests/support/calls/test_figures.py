"""Only a number in a result tells which call is next."""

import json
import random

import pytest
from desks import Job, after, call, teach

REPLIES = {
    "a field": lambda stock, noise: json.dumps({"weight": noise, "stock": stock}),
    "an inner field, as text": lambda stock, noise: json.dumps({"bin": noise, "level": {"stock": str(stock)}}),
    "a lone row": lambda stock, noise: json.dumps([{"weight": noise, "stock": stock}]),
    "a bare number": lambda stock, noise: str(stock),
    "prose": lambda stock, noise: f"There are {stock} left in aisle {noise + 1000}",
}


def sale(number, stock, reply=REPLIES["a field"], then=None):
    sku, noise = f"S-{number + 1000}", random.Random(number).randrange(100, 999)
    then = then or ("sell" if stock else "reorder")
    return Job(f"Sell {sku}", [call("count", reply(stock, noise), sku=sku), call(then, "Done.", sku=sku)])


def advice(team, job):
    return after(team.agent("a"), job.goal, job.events[0])


@pytest.mark.parametrize("reply", REPLIES.values(), ids=REPLIES)
@pytest.mark.parametrize("zeros", [0, 1, 3])
def test_a_rare_zero(team, reply, zeros):
    teach(team.agent("a"), [sale(number, (number >= zeros) * (number % 9 + 1), reply) for number in range(60)])
    usual, rare = (advice(team, sale(99, stock, reply)) for stock in (5, 0))
    assert usual.action.name == "sell" and usual.confidence > 0.8
    assert not rare.sure
    assert rare.action.name == ("reorder" if zeros > 1 else "sell")


def test_a_threshold_is_learned_except_close_to_it(team):
    rng = random.Random(0)
    stocks = [int(2 ** rng.uniform(3, 9)) for _ in range(150)]
    teach(team.agent("a"), [sale(n, stock, then="sell" if stock < 100 else "audit") for n, stock in enumerate(stocks)])
    given = {stock: advice(team, sale(999, stock)) for stock in (20, 99, 101, 300)}
    assert [(given[stock].action.name, given[stock].sure) for stock in (20, 300)] == [("sell", True), ("audit", True)]
    assert not (given[99].sure or given[101].sure)


def test_the_user_may_speak_in_between(team):
    def chat(number, stock):
        goal, (counted, then) = sale(number, stock)
        return Job(goal, [counted, "Go on.", then])

    teach(team.agent("a"), [chat(number, number // 3) for number in range(60)])
    goal, events = chat(99, 0)
    assert after(team.agent("a"), goal, *events[:2]).action.name == "reorder"


def test_a_size_that_has_never_been_seen(team):
    teach(team.agent("a"), [sale(number, number + 1) for number in range(30)])
    assert [advice(team, sale(99, stock)).sure for stock in (45, 5000, -3)] == [True, False, False]


@pytest.mark.parametrize("stock", ["1e999", "NaN", "9" * 400, "-0.0"])
def test_any_number_can_be_read(team, stock):
    teach(team.agent("a"), [job := sale(0, 1, lambda *_: f'{{"stock": {stock}}}')] * 2)
    assert advice(team, job).action.name == "sell"
