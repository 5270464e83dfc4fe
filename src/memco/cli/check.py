"""`memco check`."""

from typing import Annotated

import typer

from memco.cli import options


def check(
    paths: options.LogPaths,
    success_field: options.SuccessField = None,
    success_when: options.SuccessWhen = None,
    agent_field: options.AgentField = None,
    agent: options.FixedAgent = None,
    task_field: options.TaskField = None,
    error_pattern: Annotated[
        str | None,
        typer.Option(metavar="REGEX", help="A call also counts as failed if its result has this, such as '^Error'."),
    ] = None,
    json: options.AsJson = False,
) -> None:
    """Replay your logs, and see how often advice from other tasks would have been right. It needs no store."""
    from memco.cli import display, figures
    from memco.cli.problems import Problems
    from memco.replay import folds
    from memco.traces import Fields, Logs

    logs, problems = Logs(paths, Fields(success_field, success_when, agent_field, agent, task_field)), Problems()
    with display.progress() as progress:
        found = folds.check(logs.runs(problems, progress), error_pattern=error_pattern, progress=progress)
    (display.as_json if json else figures.show)(found)
    problems.conclude()
