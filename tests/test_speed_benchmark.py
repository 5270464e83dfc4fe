import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def benchmark(work, options):
    command = [sys.executable, "-m", "benchmarks.speed", "--work", work, "--sizes", "30", "--episodes", "2"]
    printed = subprocess.run([*command, *options.split()], cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True)
    return printed.stdout, json.loads((work / "figures.json").read_text())


def test_each_reader_is_timed_with_advice_to_give(tmp_path):
    printed, found = benchmark(tmp_path, "--parts python")
    acted = {each["column"]: each["wall"]["median"] for each in found["figures"] if "an action" in each["row"]}
    assert acted.keys() == {"text", "phrases", "tools", "facts"} and all(acted.values())
    assert "| Python | text | phrases | tools | facts |\n|---|" in printed
    assert found["targets"] and not any("peer" in each["what"] for each in found["targets"])


def test_each_interface_gives_figures(tmp_path):
    parts = "start cli http client mcp frameworks"
    _, found = benchmark(tmp_path, f"--readers tools --parts {parts}")
    assert {each["part"] for each in found["figures"]} == set(parts.split())
