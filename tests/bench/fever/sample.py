"""A small FEVER folder, about things that are made up."""

import json

from recording import command

PAGES = {
    "Zorbal (film)": ["Zorbal is a 1999 comedy film.", "It stars Ann Quell."],
    "Ann Quell": [f"Ann Quell won prize number {number}." for number in range(7)],
    "Réna Voss": ["Réna Voss is a singer from Oslo."],
    "Blue Tin": ["Blue Tin is an album by Réna Voss."],
}
TRAIN = [
    ("film", "Zorbal is a comedy.", "SUPPORTS"),
    ("film", "Ann Quell never won a prize.", "REFUTES"),
    ("film", "Ann Quell owns horses.", "NOT ENOUGH INFO"),
    ("film", "Zorbal is a western.", "REFUTES"),
    ("music", "Blue Tin is an album.", "SUPPORTS"),
    ("music", "Blue Tin is not an album.", "REFUTES"),
    ("music", "Réna Voss likes skiing.", "NOT ENOUGH INFO"),
    ("music", "Réna Voss is a singer.", "SUPPORTS"),
]
TEST = [
    ("film", "Zorbal is a film.", "SUPPORTS"),
    ("film", "Zorbal is a novel.", "REFUTES"),
    ("music", "Blue Tin sold well.", "NOT ENOUGH INFO"),
    ("music", "Réna Voss is from Rome.", "REFUTES"),
]


def write_lines(path, lines):
    path.write_text("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines), encoding="utf-8")
    return path


def write_folder(folder, train=TRAIN, test=TEST):
    folder.mkdir(exist_ok=True)
    write_lines(folder / "pages.jsonl", [{"title": title, "sentences": each} for title, each in PAGES.items()])
    for name, claims, first in ("train_A", train, 100), ("test", test, 200):
        lines = [dict(zip(("ab_domain", "claim", "label"), each, strict=True)) for each in claims]
        write_lines(folder / f"claims_paper_{name}.jsonl", [line | {"id": n} for n, line in enumerate(lines, first)])
    return folder


def bench(data, *options):
    return command("bench", "fever", "--data", data, "--workers", 1, "--seeds", 41, *options)


def figures(data, *options):
    return json.loads(bench(data, "--split", "paper", "--json", *options).out)["splits"]["paper"]
