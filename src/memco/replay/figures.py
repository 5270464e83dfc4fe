"""What a replay counts."""

from msgspec import Struct, field

from memco.episodes import ToolCall
from memco.support.advice import Advice


class Share(Struct):
    """`rate` is None when there was nothing to count."""

    count: int = 0
    of: int = 0
    rate: float | None = None

    def add(self, hit: bool) -> None:
        self.count += hit
        self.of += 1
        self.rate = self.count / self.of


class Warnings(Struct):
    """`precision` is the calls that failed of those warned of, and `recall` those warned of among all that failed."""

    precision: Share = field(default_factory=Share)
    recall: Share = field(default_factory=Share)
    in_vain: Share = field(default_factory=Share)
    """Calls that were warned of, among all that worked."""

    def add(self, *, warned: bool, failed: bool) -> None:
        (self.recall if failed else self.in_vain).add(warned)
        if warned:
            self.precision.add(failed)


class Advised(Struct):
    """How one memory did. docs/traces.md defines each figure."""

    next_tool: Share = field(default_factory=Share)
    whole_call: Share = field(default_factory=Share)
    advised: Share = field(default_factory=Share)
    sure: Share = field(default_factory=Share)
    sure_tool: Share = field(default_factory=Share)
    sure_call: Share = field(default_factory=Share)
    sure_without_call: Share = field(default_factory=Share)
    arguments_given: Share = field(default_factory=Share)
    arguments_right: Share = field(default_factory=Share)
    warnings: Warnings = field(default_factory=Warnings)

    def add(self, advice: Advice, made: ToolCall) -> None:
        call = advice.action if isinstance(advice.action, ToolCall) else None
        named = call is not None and call.name == made.name
        self.next_tool.add(named)
        self.whole_call.add(call == made)
        self.advised.add(call is not None)
        self.sure.add(advice.sure)
        if advice.sure:
            self.sure_tool.add(named)
            self.sure_call.add(call == made)
        if call is not None and named:
            for name in made.arguments:
                self.arguments_given.add(name in call.arguments)
            for name, value in call.arguments.items():
                self.arguments_right.add(name in made.arguments and made.arguments[name] == value)


class Error(Struct):
    """Failed calls to one tool whose results read alike, and how many of them memory warned of."""

    tool: str
    result: str
    calls: int = 0
    warned: int = 0


class Figures(Struct, kw_only=True):
    runs: int
    tasks: int
    without_task: int
    """Runs whose goal stood in for their task."""
    agents: int
    folds: int
    replayed: int = 0
    scored_on: str
    """`successful` runs, or `unlabelled` ones when none is known to have succeeded."""
    scored_runs: int = 0
    memory: Advised = field(default_factory=Advised)
    new_agent: Advised = field(default_factory=Advised)
    baselines: dict[str, Share] = field(default_factory=dict)
    warning_baselines: dict[str, Warnings] = field(default_factory=dict)
    errors: list[Error] = field(default_factory=list)
