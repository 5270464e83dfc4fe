"""A replay's figures, as tables."""

from collections.abc import Sequence

from memco.cli import display
from memco.cli.options import counted
from memco.replay.figures import Figures, Share

_ERRORS_SHOWN = 10
_NAMES = {
    "previous_tool": "Previous-tool counts",
    "nearest_neighbour": "Nearest neighbour on user text",
    "five_neighbours": "Five neighbours on the last message",
    "failed_in_other_runs": "Tool has failed in other runs",
    "failed_in_this_run": "Tool last failed in this run",
}
_ROWS = {
    "advised": "Advised a call",
    "whole_call": "Tool and all arguments right",
    "arguments_given": "Arguments given, for the right tool",
    "arguments_right": "  and right",
    "sure": "Sure",
    "sure_tool": "  and the tool right",
    "sure_call": "  and the whole call right",
    "sure_without_call": "Sure of a call where the agent replied",
}


def show(figures: Figures) -> None:
    about = f"{counted(figures.runs, 'run')} of {counted(figures.tasks, 'task')} by {counted(figures.agents, 'agent')}"
    display.say(f"{about}, in {figures.folds} folds by task.")
    if figures.without_task:
        display.say(f"With no task named, the goal stood in for it in {figures.without_task}. See --task-field.")
    if figures.replayed < figures.runs:
        display.say(f"All were learned from, and a sample of {figures.replayed} was replayed.")
    _next_calls(figures)
    _warnings(figures)
    display.say("", "These are replay figures: agreement with the logs, not gains in live task success.")


def _next_calls(figures: Figures) -> None:
    own, new, count = figures.memory, figures.new_agent, figures.scored_runs
    runs = counted(count, f"{figures.scored_on} run")
    if not own.next_tool.of:
        return display.say("", f"There is no call to name in {runs}.")
    display.say("", f"The next call, in {runs}", style="bold")
    named = {"MemCo": own.next_tool, "MemCo, new agent": new.next_tool} | figures.baselines
    _table(("", "tool named"), [(_NAMES.get(name, name), _share(share)) for name, share in named.items()])
    display.say("")
    rows = [(label, _share(getattr(own, key)), _share(getattr(new, key))) for key, label in _ROWS.items()]
    return _table(("", "MemCo", "new agent"), rows)


def _warnings(figures: Figures) -> None:
    own = figures.memory.warnings
    display.say("", f"Warnings, over {counted(own.recall.of + own.in_vain.of, 'call')} in all runs", style="bold")
    if not own.recall.of:
        return display.say(
            f"MemCo warned of {counted(own.in_vain.count, 'call')}, and the logs flag none as failed.",
            "If errors show only in results, give --error-pattern, such as '^Error'.",
        )
    named = {"MemCo": own, "MemCo, new agent": figures.new_agent.warnings} | figures.warning_baselines
    rows = [(_NAMES.get(k, k), _share(w.precision), _share(w.recall), str(w.in_vain.count)) for k, w in named.items()]
    _table(("", "precision", "recall", "in vain"), rows)
    display.say("")
    errors = [(str(each.calls), str(each.warned), f"{each.tool}: {each.result}") for each in figures.errors]
    display.table(("failed", "warned", "error"), errors[:_ERRORS_SHOWN], numeric=("failed", "warned"))
    if rest := errors[_ERRORS_SHOWN:]:
        display.say(f"and {len(rest)} more (--json lists all)")
    return None


def _table(headings: tuple[str, ...], rows: Sequence[Sequence[str]]) -> None:
    display.table(headings, rows, numeric=headings[1:])


def _share(share: Share) -> str:
    return "-" if share.rate is None else f"{share.rate:.1%} ({share.count}/{share.of})"
