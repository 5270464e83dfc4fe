"""Figures as Markdown."""

TAIL_SAMPLES = 100  # with fewer, a 99th percentile is just the slowest


def number(value):
    return f"{value:,.0f}" if abs(value) >= 10 else f"{value:.1f}" if abs(value) >= 1 else f"{value:.2f}"


def table(heads, rows):
    lines = [f"| {' | '.join(row)} |" for row in [heads, *rows]]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


def of_part(title, figures, clock):
    """A cell has the median at each size of store. A call that was timed often enough has its tail too."""
    columns, rows = list(dict.fromkeys(key.column for key in figures)), []
    for row in dict.fromkeys(key.row for key in figures):
        cells = [[each for key, each in figures.items() if key[1:3] == (row, column)] for column in columns]
        has_tail = all(each.count >= TAIL_SAMPLES for cell in cells for each in cell)
        for name, field in [(row, "median"), *[("… 99th percentile", "p99")] * has_tail]:
            shown = [" / ".join(number(getattr(getattr(each, clock), field)) for each in cell) for cell in cells]
            rows.append([name, *shown])
    return table([title, *columns], rows)
