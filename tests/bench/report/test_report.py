import base64
import gzip
import json
import re
from html.parser import HTMLParser

import pytest
import typer
from msgspec.structs import replace
from playwright.sync_api import expect
from recording import refund, save
from typer.testing import CliRunner

import memco
from memco.bench.findings import Cell, Findings, Outcome
from memco.bench.journal import Journal
from memco.bench.report import markdown, paper, plots, tables, write
from memco.bench.report.comparisons import compare
from memco.bench.trials import Briefing, Cost, LoggedStep, Trial, Usage
from memco.cli.report import report

AWKWARD = '_a $\\frac$ | </script><i id="x">*b*</i> &amp; {{ 1 }} 日本語\nend'


def outcome(case="MemCo", lengths=(2, 3, 4), *, costs=None, trial=None, **fields):
    """A task for each length. One that is over the budget is lost."""
    cell = Cell(
        benchmark="alfworld",
        group="Main",
        case=case,
        split="valid_unseen",
        policy="memory",
        arm="memory alone",
        experience="demonstrations",
        lessons=400,
        steps=30,
        sure_threshold=0.8,
        seeds=(41,),
        conditions=case,
        pairings=(),
    )
    cell = replace(cell, **fields)
    step = LoggedStep("Next: go.", True, "go", "You went.", 0.9, entries=2, followed=True)
    played = [(f"task {index}", length <= cell.steps, min(length, cell.steps)) for index, length in enumerate(lengths)]
    trials = [
        replace(Trial(cell.split, seed, "cook", task, "kitchen", "eat", won, steps, (step,) * steps), **(trial or {}))
        for seed in cell.seeds
        for task, won, steps in played
    ]
    return Outcome(cell, trials, {cost.work: cost for cost in costs or []})


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.ids, self.texts, self.data, self.open = set(), [], {}, {}, (None, {})
        self.source = path.read_text(encoding="utf-8")
        self.feed(self.source)

    def handle_starttag(self, tag, attrs):
        self.open = tag, dict(attrs)
        self.tags.add(tag)
        self.ids += [value for name, value in attrs if name == "id"]

    def handle_endtag(self, tag):
        self.open = None, {}

    def handle_data(self, data):
        tag, attrs = self.open
        if attrs.get("type") == "application/gzip":
            self.data[attrs["id"]] = json.loads(gzip.decompress(base64.b64decode(data)))
        self.texts.setdefault(tag, []).append(data)


@pytest.fixture
def page(tmp_path):
    return lambda *outcomes, title="Run": Page(write(Findings(tmp_path, title, list(outcomes))).html)


def columns(table):
    return {column.heading: [(each.text, *each.notes) for each in column.entries] for column in table.columns}


def rows(*outcomes):
    return [row for comparison in compare(outcomes) for row in comparison.rows]


def test_a_group_is_compared_with_its_first_cell():
    cases = outcome(lengths=[5] * 8), outcome("lost", [99] * 8), outcome("same", [5] * 8)
    (comparison,) = compare(cases)
    shown = columns(tables.results(comparison))
    assert shown["won, %"][0] == ("100.00", "67.56 to 100.00")
    assert [entry[::2] for entry in shown["Δ steps"]] == [("",), ("+25.00", "p = 0.016"), ("+0.00", "p = 1.000")]
    assert shown["policy"] == [("memory",)] * 3
    assert shown["experience"] == [("demonstrations",)] * 3
    assert "χ²(2) = 16.00" in tables.result_notes(comparison)[-1]


def test_more_seeds_of_the_same_tasks_do_not_narrow_an_interval():
    one, three = rows(outcome(), outcome(seeds=(1, 2, 3)))
    assert (one.won.interval, one.steps.interval) == (three.won.interval, three.steps.interval)


def test_cells_with_no_common_task_have_no_difference():
    assert rows(outcome(), outcome("other", trial={"task": "elsewhere"}))[1].won.difference is None


def test_costs_include_memorys_own():
    costs = [
        Cost("", "write", 20, 40, Usage(60, 1000, 200)),
        Cost("", "read", 3, 0.03, Usage(3, 20, 10)),
        Cost("", "play", 3, 9, Usage(12, 270, 30)),
    ]
    shown = columns(tables.costs(rows(outcome(lessons=10, costs=costs, trial={"usage": Usage(4, 90, 10)}))))
    assert shown["policy, an episode"] == [("4.00 calls", "90 + 10 tokens", "3.00 s")]
    assert shown["a write"] == [("3.00 calls", "60 tokens", "2.00 s")]
    assert shown["a read"] == [("1.00 calls", "10 tokens", "10.0 ms")]
    assert shown["in all, an episode"] == [("15.00 calls", "310 tokens")]


def test_success_against_steps_counts_only_wins():
    assert plots.won_within(*rows(outcome(lengths=(1, 3, 3, 9), steps=4))) == [0, 0.25, 0.25, 0.75, 0.75]


def test_a_curve_varies_one_thing_in_one_case():
    found = rows(outcome(), outcome(steps=10), outcome(lessons=0), outcome("other", steps=50))
    assert [[row.cell.steps for row in line] for line in plots.curves(found, "steps")] == [[10, 30]]
    assert [[row.cell.lessons for row in line] for line in plots.curves(found, "lessons")] == [[0, 400]]
    assert [row.label for row in found[2:]] == ["MemCo, 30 steps, 0 lessons", "other"]


def test_the_papers_figures_stand_beside_the_matching_cases():
    ours = [
        outcome(split="paper_unseen_merged", **each) for each in ({"lessons": 4}, {}, {"steps": 10}, {"case": "BM25"})
    ]
    main, ablations, budgets = (columns(block.table) for block in paper.blocks(rows(*ours, outcome())))
    assert main["source"] == [("this run", "3 games")] + [("paper",)] * 6
    assert (main["policy"][-1], main["won, %"][-1]) == (("Qwen3-32B",), ("97.46",))
    assert ablations["paper, Qwen3-32B: won, %"] == [("97.86",), ("97.50",)]
    assert ablations["experience"][0] == ("demonstrations",)
    assert budgets["paper, Qwen3-32B: won, %"] == [("51.43",), ("97.50",)]
    assert not list(paper.blocks(rows(outcome(split="paper_seen", benchmark="other"))))


def test_only_sections_with_data_are_shown(page):
    assert page(outcome(lengths=[3], policy="a model")).texts["h2"] == ["Main", "Episodes"]
    assert "h2" not in page(outcome(lengths=[])).texts


def test_a_full_page_is_reproducible_and_needs_no_network(page):
    given = {"split": "paper_seen", "costs": [Cost("", "write", 1, 1)], "stores": ("gone.db",), "records": (3,)}
    cases = [outcome(**given, **each) for each in ({}, {"steps": 3}, {"lessons": 0}, {"case": "cosine"})]
    shown = page(*cases)
    assert shown.texts["h2"] == ["Main", "Beside the paper", "Calibration", "Costs", "Global records", "Episodes"]
    assert shown.texts["h4"][:4] == ["Success against steps", "Budget curve", "Learning curve", "Paired differences"]
    assert all("Policy memory; experience: demonstrations." in caption for caption in shown.texts["figcaption"])
    assert len(shown.ids) == len(set(shown.ids))
    assert not re.search(r'(href|src)="(?!#|data:)|url\((?!#)|@import', shown.source)
    assert shown.source == page(*cases).source


def test_stored_text_stays_text(page, tmp_path):
    names = dict.fromkeys(("group", "split", "arm", "experience", "benchmark"), AWKWARD)
    trial = {"goal": AWKWARD, "briefing": Briefing(AWKWARD, 1)}
    cases = outcome("_a $x$ <i>", **names, stores=(AWKWARD,)), outcome(AWKWARD, policy=AWKWARD, trial=trial, **names)
    shown = page(*cases, title=AWKWARD)
    assert "i" not in shown.tags
    assert shown.texts["h1"] == [AWKWARD]
    assert "_a $x$ <i>" in shown.texts["text"]
    assert AWKWARD in shown.data["episode-data"]["strings"]
    text = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert "<" not in text
    for table in re.findall(r"(?m)(?:^\|.*\n)+", text):
        assert len({len(re.findall(r"(?<!\\)\|", line)) for line in table.splitlines()}) == 1


def test_markdown_escapes_markup_and_little_else():
    assert markdown.escape("_a_ paper_seen|<b>\n[x](y) \\\x1b") == r"\_a\_ paper_seen\|&lt;b&gt; \[x\](y) \\\\x1b"


def test_the_viewer_has_every_episode_and_keeps_repeats_once(page):
    data = page(outcome(seeds=(1, 2)), outcome("twin", seeds=(1, 2))).data["episode-data"]
    assert [cell["trials"] for cell in data["cells"]] == [list(range(6))] * 2
    assert [len(data["logs"][log]) for log in data["trials"]["log"]] == [2, 3, 4] * 2
    assert (len(data["logs"]), [data["strings"][each] for each in data["steps"]["advice"]]) == (3, ["Next: go."])


def test_records_are_listed_and_a_bad_store_is_named(page, tmp_path):
    with memco.open(tmp_path / "team.db") as team:
        for name in "ab" * 2:
            episode = team.agent(name).episode("ring the bell", "A bell.", actions=["ring bell"])
            episode.step("ring bell", "Ding.")
            episode.finish(True)
        expected = [[each.kind, each.text, each.support, each.against, round(each.bound, 3)] for each in team.records()]
    (tmp_path / "bad.db").write_text("not a store")
    shown = page(*(outcome(name, stores=(f"{name}.db",)) for name in ("team", "gone", "bad")))
    assert expected
    assert [store["records"] for store in shown.data["record-data"]] == [expected]
    assert "gone.db is missing" in shown.source
    assert "bad.db cannot be read" in shown.source
    assert not (tmp_path / "gone.db").exists()


def test_the_report_may_go_elsewhere(tmp_path):
    written = write(Findings(tmp_path, "Run", [outcome()]), tmp_path / "new" / "place")
    assert written.html == tmp_path / "new" / "place" / "report.html"
    assert written.markdown.read_text(encoding="utf-8").startswith(written.summary)
    assert "| MemCo (budget 30) | memory alone | memory | demonstrations |" in written.summary


def test_the_command_reports_a_run_without_title_or_group(tmp_path):
    cell, trials, _ = outcome(lengths=[3], group="", pairings=(("cook", "task 0"),), trial={"conditions": "MemCo"})
    journal = Journal(tmp_path, {})
    journal.add(trials, [])
    journal.finish("", [cell])
    app = typer.Typer()
    app.command()(report)
    printed = CliRunner().invoke(app, [str(tmp_path)], catch_exceptions=False).output.splitlines()
    assert [line for line in printed if line.startswith("#")][:2] == ["# Benchmark run", "## Results"]
    assert printed[-2:] == [f"Wrote {tmp_path / name}" for name in ("report.html", "report.md")]


def test_the_page_lists_records_and_steps_in_a_browser(tmp_path, tab):
    save(tmp_path / "team.db", map(refund, range(3)))
    played = outcome(lengths=(2, 40), stores=("team.db",), trial={"goal": AWKWARD})
    tab.goto(write(Findings(tmp_path, "Run", [played])).html.as_uri())
    tab.locator("#record-filter").fill("begin with")
    expect(tab.locator("#record-rows td")).to_have_text(["workflow", "Begin with look_up", "3", "0", "0.526"])
    tab.locator("#episodes").scroll_into_view_if_needed()
    expect(tab.locator("#transcript code")).to_have_count(2)
    tab.locator("#outcome").select_option("lost")
    expect(tab.locator("#transcript code")).to_have_count(30)
    assert tab.locator("#transcript h3").text_content() == AWKWARD
