"""Markdown tables, ready for docs/performance.md."""


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def table_head(*names: str) -> str:
    return f"{row(*names)}\n{row('---', *['--:'] * (len(names) - 1))}"


def duration(seconds: float) -> str:
    value, unit = (seconds * 1e6, "µs") if seconds < 1e-3 else (seconds * 1e3, "ms")
    return f"{value:.{0 if value >= 100 else 1}f} {unit}"
