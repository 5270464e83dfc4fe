"""Whether a store came through a load whole."""

from collections import Counter

import msgspec

import memco
from benchmarks.speed.load import FORK, decode

PROBES = 10


def require(target, lines, receipts, servers):
    verdicts = check(target, lines, receipts) | freshness(target)
    verdicts["No log reports a deadlock"] = not any("deadlock" in each.log.read_text() for each in servers)
    if failed := [claim for claim, holds in verdicts.items() if not holds]:
        raise AssertionError(f"This does not hold: {'. '.join(failed)}.")


def check(target, lines, receipts):
    def records(team):
        return [team.records(), team.candidates(), *map(team.records, sorted(agents))]

    sent, agents, found, altered = {decode(line).id: line for line in lines}, set(), Counter(), 0
    with memco.open(target) as team, memco.open(":memory:") as serial:
        for episode in team.episodes():
            found[episode.id] += 1
            altered += msgspec.json.encode(episode) != sent.get(episode.id)
        for line in lines:
            serial.add(episode := decode(line))
            agents.add(episode.agent)
        expected = records(serial)
        return {
            f"All {len(lines):,} were acknowledged, and none is lost": sent.keys() == set(receipts) == found.keys(),
            "None is altered or stored twice": not altered and found.total() == len(found),
            f"All {sum(map(len, expected)):,} records equal those of a serial rebuild": records(team) == expected,
        }


def probe(team, number):
    """A goal that no episode has had, and the action that wins it."""
    actions = [f"pull lever {each}" for each in range(100 * number, 100 * number + 50)]
    return team.agent("probe").episode(f"open gate {number}", "A gate.", actions=actions), actions[17]


def teach(target, pipe):
    with memco.open(target) as team:
        for number in iter(pipe.recv, None):
            episode, action = probe(team, number)
            episode.step(action, "The gate opens.")
            pipe.send(episode.finish(True).stored)


def freshness(target):
    """The reader has the pages in its cache already, as it asks before too."""
    ours, theirs = FORK.Pipe()
    FORK.Process(target=teach, args=(target, theirs), daemon=True).start()
    learned = 0
    with memco.open(target) as team:

        def knows(number):
            episode, action = probe(team, number)
            return action in episode.advise().text

        for number in range(PROBES):
            knew = knows(number)
            ours.send(number)
            ours.recv()
            learned += knows(number) and not knew
    ours.send(None)
    return {"Advice in another process reflects a finished episode at once": learned == PROBES}
