"""A case says who plays, with what memory, and on what. An experiment is a list of them."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from memco.bench.baselines.options import BaselineOptions
from memco.bench.choices import MEMORY, RANDOM, Arm, BaselineName, Constraint, Source
from memco.bench.model.options import ModelOptions
from memco.errors import InputError
from memco.settings import Settings

SIMILARITIES = ("cosine", "bm25")

_Count = Annotated[int, Meta(ge=1)]
_ARMS = {Arm.ALONE: "model alone", Arm.ADVICE: "model with advice", Arm.MEMORY_FIRST: "memory first"}


class Case(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: str = ""
    group: str = ""
    policy: Annotated[str, Meta(min_length=1)] = MEMORY
    arm: Arm | None = None
    """With a model and no baseline, the default is the paper's: advice."""
    baseline: BaselineName | None = None
    splits: tuple[str, ...] = ()
    seeds: Annotated[tuple[int, ...], Meta(min_length=1)] = (41, 42, 43)
    games: _Count | None = None
    """A sample of each split, the same for every case."""
    steps: _Count = 30
    experience: Source = Source.DEMONSTRATIONS
    demonstrations: Annotated[int, Meta(ge=0)] = 100
    train_steps: _Count | None = None
    mislabelled: Annotated[float, Meta(ge=0, le=1)] = 0.0
    unreliable: Annotated[int, Meta(ge=0)] = 0
    """The episodes of a further agent, which tosses a coin for each outcome."""
    after_change: Annotated[int, Meta(ge=0)] = 80
    """The episodes that follow, where a split's world changes."""
    settings: dict[str, Any] = {}
    model: ModelOptions = ModelOptions()
    baselines: BaselineOptions = BaselineOptions()

    @property
    def has_model(self) -> bool:
        return self.policy not in (MEMORY, RANDOM)

    @property
    def needs_model(self) -> bool:
        return bool(self.arm or self.baseline) or self.experience == Source.OWN

    @property
    def is_advised(self) -> bool:
        return self.policy != RANDOM and self.arm != Arm.ALONE and not self.baseline

    @property
    def is_briefed(self) -> bool:
        """ICL is the worked example alone, which every model has."""
        return self.baseline not in (None, BaselineName.ICL)

    @property
    def learns(self) -> bool:
        return self.is_advised or self.is_briefed

    @property
    def arm_name(self) -> str:
        if not self.has_model:
            return "memory alone" if self.is_advised else RANDOM
        name = f"model with {self.baseline}" if self.baseline else _ARMS[self.arm or Arm.ADVICE]
        return name if self.model.constrain == Constraint.NONE else f"{name}, held by {self.model.constrain}"

    def check(self) -> None:
        if len(set(self.seeds)) < len(self.seeds):
            raise InputError("A seed is given twice.")
        if self.arm and self.baseline:
            raise InputError("An arm is a way to use MemCo, and a baseline takes its place. Give one of the two.")
        if not self.has_model and self.needs_model:
            raise InputError(f"An arm, a baseline or own experience needs a model, and the policy is `{self.policy}`.")
        if self.settings.get("similarity") not in (None, *SIMILARITIES):
            raise InputError(f"settings.similarity must be one of {SIMILARITIES}.")
        if unknown := sorted(self.settings.keys() - Settings.__dataclass_fields__.keys()):
            raise InputError(f"There is no setting {unknown[0]!r}.")
        Settings(**{name: value for name, value in self.settings.items() if name != "similarity"})

    def memory_settings(self) -> Settings:
        if not (name := self.settings.get("similarity")):
            return Settings(**self.settings)
        from memco.bench.baselines import similarity

        score = getattr(similarity, name)
        score("a", ["b"])  # a model that cannot be loaded must stop the run, and not crash each game
        return Settings(**{**self.settings, "similarity": score})

    def teacher(self) -> "Case":
        """All that decides what is stored. Ablations and baselines share it, and so one snapshot of experience."""
        plays = self.experience == Source.OWN
        return Case(
            policy=self.policy if plays else MEMORY,
            model=self.model if plays else ModelOptions(),
            steps=self.train_steps or self.steps,
            experience=self.experience,
            demonstrations=self.demonstrations,
            mislabelled=self.mislabelled,
            unreliable=self.unreliable,
        )

    def conditions(self) -> object:
        """All that decides how a trial goes, but for what is stored."""
        return (
            self.policy,
            self.arm_name,
            self.steps,
            (self.model.constrain, self.model.reply_tokens, self.model.request) if self.has_model else None,
            self.settings if self.is_advised else None,
            self.baselines if self.is_briefed else None,
        )
