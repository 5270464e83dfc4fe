"""Facts: four to six blocks in random towers. The goal is where two to four random moves lead."""

from string import ascii_lowercase

from memco import Opening, Step


def play(number, agent, rng):
    towers, held = [], None
    for block in rng.sample(ascii_lowercase, rng.randint(4, 6)):
        if towers and rng.random() < 0.6:
            rng.choice(towers).append(block)
        else:
            towers.append([block])

    def resting():
        return [f"(on {t[at]} {t[at - 1]})" if at else f"(table {t[0]})" for t in towers for at in range(len(t))]

    def state():
        return " ".join([*resting(), *[f"(clear {t[-1]})" for t in towers], f"(holding {held})" if held else "(free)"])

    def moves():
        """Each with its tower."""
        if held:
            return {f"(drop {held})": [], **{f"(stack {held} {t[-1]})": t for t in towers}}
        return {f"(unstack {t[-1]} {t[-2]})" if t[1:] else f"(lift {t[0]})": t for t in towers}

    start, steps = (state(), tuple(moves())), []
    for _ in range(2 * rng.randint(2, 4)):
        action, tower = rng.choice(list(moves().items()))
        if held:
            towers += [tower] * (not tower)
            tower.append(held)
        held = None if held else tower.pop()
        towers = [each for each in towers if each]
        steps.append(Step(action, state(), tuple(moves())))
    return Opening(" ".join(resting()), *start), steps
