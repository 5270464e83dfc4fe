import random


class World:
    """`site` fixes the layout and `seed` the task. `table` maps each command to a function and its arguments."""

    limit, listed, noise, huh = 30, True, 0.0, "Nothing happens."
    demos, sites, signals = 40, 2, False  # episodes an agent; agents; whether error= and reward= are passed
    error, reward = False, None

    def __init__(self, seed, site):
        name = type(self).__name__
        self.r, self.layout = random.Random(f"{name}/{seed}"), random.Random(f"{name}/site/{site}")
        self.done = self.won = False
        self.f = set()  # flags
        self.setup()

    def moves(self):
        return list(self.table())

    def actions(self):
        return self.moves() if self.listed else None

    def step(self, action):
        call = self.table().get(action)
        return call[0](*call[1:]) if call else self.huh

    def flag(self, flag, text):
        self.f.add(flag)
        return text

    def end(self, won, text):
        self.done, self.won = True, bool(won)
        return text

    def mixed(self, xs):
        xs = list(xs)
        self.r.shuffle(xs)
        return xs

    def scatter(self, things, places):
        at = {p: [] for p in places}
        for t in things:
            at[self.r.choice(places)].append(t)
        return at

    def idle(self):
        """Harmless useless or mistaken commands that a noisy demonstrator slips in."""
        return []

    def demonstrate(self):
        for a in self.demo():
            while self.noise and self.r.random() < self.noise:
                yield self.r.choice(self.idle())
            yield a
