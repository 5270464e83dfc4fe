"""Things that have bare names and must be found, with several tasks for each, and perhaps no list of actions."""

import itertools

BENCHES = ["north bench", "south bench", "east bench"]
PLANTS = ["fern", "ivy", "basil"]
OPENING = "There is a north bench, a south bench, an east bench and a can."
REFUSED = "You can't do that."


def begin(team, verb, plant):
    episode = team.agent("a").episode(f"Please {verb} the {plant}", OPENING)
    episode.step("grab can", "You grab the can.")
    return episode


def teach(team, verbs, rounds, *, hasty):
    for verb, plant, bench in itertools.product(verbs, PLANTS, BENCHES * rounds):
        episode = begin(team, verb, plant)
        if hasty and bench != BENCHES[0]:
            episode.step(f"{verb} {plant}", REFUSED)
        episode.step(f"walk to {bench}", f"On the {bench} you see a {plant}.")
        episode.step(f"{verb} {plant}", f"You {verb} the {plant}.")
        episode.finish(True)


def test_a_step_that_fails_before_its_thing_is_seen_waits_for_the_search(team):
    teach(team, ["water"], 2, hasty=True)
    episode = begin(team, "water", "fern")
    for reply in ("nothing", "a fern"):
        action = episode.advise().action
        assert action.startswith("walk to")
        episode.step(action, f"On the {action.removeprefix('walk to ')} you see {reply}.")
    assert episode.advise().action == "water fern"


def test_a_kind_that_has_a_part_in_several_tasks_is_no_less_trusted(team):
    teach(team, ["water", "prune", "repot"], 2, hasty=False)
    assert begin(team, "prune", "fern").advise().sure
