"""A world where one verb does everything, as clicks do on a web page."""

import itertools

import memco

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


def test_an_action_that_is_needed_twice_is_not_taken_for_a_failed_try():
    listed = [*(f"press floor {floor}" for floor in range(1, 7)), "open doors"]

    def ride(team, start, end):
        episode = team.agent("lift").episode(f"carry a guest from floor {start} to floor {end}", actions=listed)
        advised = []
        for floor, reply in ((start, "The guest steps in."), (end, "The guest leaves.")):
            for action, observation in ((f"press floor {floor}", f"You reach floor {floor}."), ("open doors", reply)):
                advised.append(episode.advise().action)
                episode.step(action, observation, actions=listed)
        episode.finish(True)
        return advised

    with memco.open(":memory:") as team:
        *_, last = [ride(team, floor, floor % 6 + 1) for floor in range(1, 7)]
    assert last == ["press floor 6", "open doors", "press floor 1", "open doors"]
