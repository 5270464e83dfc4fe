"""MemSkill's skills, which say how to write memories, and the designer that evolves them."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from memco.bench.baselines.protocol import Trajectory
from memco.bench.baselines.rendering import abridge, cut, numbered, render
from memco.bench.baselines.replies import commands

# The source's settings.
_MOST_SKILLS = 30
_CHANGES = 3  # that the designer makes between two rounds

_CASES = 4  # shown to the designer, with the next two sizes, so that they fit a small context
_EPISODE_TOKENS, _MEMORY_TOKENS = 500, 250

_DESIGN = """{cases}

Current skills:
{skills}

A skill is an instruction for writing memories from past episodes. In each case above, an agent read memories that \
these skills wrote, and failed. What kind of knowledge did it lack? Add or refine skills so that such knowledge is \
written down. Begin a skill with Insert, Update or Delete, and keep it general. Reply with at most {changes} lines of \
these forms:
ADD: <new skill>
REFINE <number>: <better wording of that skill>"""

Operation = Literal["insert", "update", "delete", "noop"]


class Skill(NamedTuple):
    operation: Operation
    instruction: str


FIRST_SKILLS = (
    Skill("insert", "Insert each new fact or procedure that would help with later tasks and is not yet in memory."),
    Skill("update", "Update a memory that this part of the episode corrects or adds detail to."),
    Skill("delete", "Delete a memory that this part of the episode shows to be wrong or out of date."),
    Skill("noop", "Change nothing if this part of the episode holds nothing new or useful."),
)


class Case(NamedTuple):
    """A practice task that was lost, what was read for it, and the success rate of the bank that it was read from."""

    episode: Trajectory
    memories: list[str]
    reward: float


def redesign(skills: Sequence[Skill], cases: Sequence[Case], ask: Callable[[str], str]) -> tuple[Skill, ...]:
    if not cases:
        return tuple(skills)
    shown = "\n\n".join(map(_describe, _hardest(cases)))
    reply = ask(_DESIGN.format(cases=shown, skills=numbered(each.instruction for each in skills), changes=_CHANGES))
    changes = [each for each in commands(reply, ("add",), ("refine",), len(skills)) if each.text]
    revised = list(skills)
    for verb, text, target in changes[:_CHANGES]:
        if any(text == each.instruction for each in revised):
            continue
        if verb == "refine":
            revised[target] = revised[target]._replace(instruction=text)
        elif len(revised) < _MOST_SKILLS:
            revised.append(Skill(_operation(text), text))
    return tuple(revised)


def _hardest(cases: Sequence[Case]) -> list[Case]:
    """One case for each goal: the goals lost most often, and then those lost with the worst banks."""
    losses = Counter(case.episode.goal for case in cases)
    hardest: dict[str, Case] = {}
    for case in sorted(cases, key=lambda case: (-losses[case.episode.goal], case.reward)):
        hardest.setdefault(case.episode.goal, case)
    return list(hardest.values())[:_CASES]


def _describe(case: Case) -> str:
    memories = cut("\n".join(f"- {memory}" for memory in case.memories), _MEMORY_TOKENS) or "(none)"
    return f"{abridge(render(case.episode), _EPISODE_TOKENS)}\nMemories that it read:\n{memories}"


def _operation(instruction: str) -> Operation:
    start = instruction.lower()
    return "update" if start.startswith("update") else "delete" if start.startswith("delete") else "insert"
