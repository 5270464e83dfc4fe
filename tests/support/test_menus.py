"""A world where one verb does everything, as clicks do on a web page."""

import itertools

DISHES, SIZES = ["Pad Thai", "Green Curry", "Mango Rice"], ["small", "large"]


def clicks(*names):
    return [f"click[{name}]" for name in names]


def order(team, size, dish):
    """The advice before each step, with the step."""
    options = clicks(*SIZES, "Add to cart", "Back")
    episode = team.agent("a").episode(f"Order a {size} {dish}", ", ".join(DISHES), actions=clicks(*DISHES))
    replies = [f"{dish}. Size: small, large", f"Selected {size}", "Cart has 1 item", "Thank you"]
    lists, advised = [options, options, clicks("Checkout", "Back"), []], []
    for action, reply, actions in zip(clicks(dish, size, "Add to cart", "Checkout"), replies, lists, strict=True):
        advised.append((episode.advise(), action))
        episode.step(action, reply, actions=actions)
    episode.finish(True)
    return advised


def test_choosing_what_the_goal_names_is_not_taken_for_a_search(team):
    orders = [order(team, size, dish) for size, dish in itertools.product(SIZES * 2, DISHES)]
    assert all(advice.action == action for each in orders for advice, action in each if advice.sure)
    assert all(advice.sure for advice, _ in orders[-1])
