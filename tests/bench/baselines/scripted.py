"""Episodes and models for the baselines' tests."""

from memco.bench.baselines.options import BaselineOptions
from memco.bench.baselines.protocol import Kit, Trajectory

KETTLE, TAX = "boil water in the kettle", "file the quarterly tax return"
SMALLEST = BaselineOptions(memskill_rounds=2, memskill_rollouts=1, memskill_tasks=1, memskill_episodes=1)


def episode(goal=KETTLE, won=True, mark="begin"):
    return Trajectory(goal, "You are at home.", ((mark, "Done.", True),), won)


class Model:
    """Answers by the first phrase that the prompt holds, with a text or a function of the prompt."""

    def __init__(self, script=None):
        self.script, self.prompts = script or {}, []

    def __call__(self, prompt):
        self.prompts.append(prompt)
        reply = next((reply for phrase, reply in self.script.items() if phrase in prompt), "")
        return reply(prompt) if callable(reply) else reply

    def asked(self, phrase):
        return [prompt for prompt in self.prompts if phrase in prompt]


def lose(read, count):
    read(KETTLE)
    return [episode(won=False)] * count


def kit(model=None, practise=lose, seed=0):
    return Kit(model or Model(), practise, seed)


def filled(store, episodes):
    for each in episodes:
        store.write(each)
    return store
