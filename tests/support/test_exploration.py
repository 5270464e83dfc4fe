from shed import Shed, play, teach, texts

from memco.bench.alfworld.lessons import GeneratedRoom
from memco.bench.alfworld.rooms import ROOMS
from memco.bench.teaching import watch


def practise(team, number):
    """A shed where only taking, pressing and shipping matter. Returns the verbs."""
    shed, verbs = Shed(number), []
    episode = team.agent("a").episode(
        f"prepare a {shed.kind} for sale", f"You see bin 1, {shed.box}.", actions=shed.actions(), id=f"p{number}"
    )
    while len(verbs) < 20 and not (won := verbs[-1:] == ["ship"] and "press" in verbs):
        action = episode.explore()
        verbs.append("bin" if action == "open bin 1" else action.split()[0])
        episode.step(*shed.step(verbs[-1]), actions=shed.actions())
    episode.finish(won)
    return verbs


def test_leaving_steps_out_rids_a_workflow_of_those_that_it_never_needed(team):
    teach(team, "open take wash oil press ship", episodes=3)
    for number in range(30):
        practise(team, number)
    assert play(team, 0, "open take").advise().text.startswith("Plan: press mug 1; ship mug 1\n")
    assert not any(text.endswith("take <A>; ship <A>") for text in texts(team.records(), "workflow"))


def test_exploring_changes_no_advice_and_repeats_itself(team):
    teach(team)
    episode, twin = play(team, 0, "open"), play(team, 0, "open")
    assert episode.explore() == episode.explore()
    for each in (episode, twin):
        each.step("take mug 1", "You take mug 1.", actions=["wash mug 1", "press mug 1"])
    assert episode.advise() == twin.advise()


def test_memory_learns_rooms_from_nothing(team):
    wins = []
    for number in range(120):
        room = ROOMS[1 + number % 3]
        episode, won = watch(
            GeneratedRoom(room, number % 5, number), team.agent(room), 0, 50, str(number), explores=True
        )
        episode.finish(won)
        wins.append(won)
    assert sum(wins[-30:]) >= 24 > sum(wins[:30])
