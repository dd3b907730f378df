"""The lead on each map, as dots on a logarithmic scale."""

import math
from html import escape

from .race import Result

_LEFT, _PANEL, _GAP, _TOP, _ROW = 170, 330, 24, 62, 19
_LEAST, _MOST = 0.5, 2000
_PLAIN, _PREPARED = "#1f6fb2", "#d9730d"


def chart(results: list[Result]) -> str:
    names = list(dict.fromkeys(result.name for result in results))
    width, bottom = _LEFT + 2 * _PANEL + 2 * _GAP, _TOP + _ROW * len(names)
    parts = [f'<rect width="{width}" height="{bottom + 30}" fill="white"/>']

    def x_of(lead: float, moves: int) -> float:
        share = math.log(min(max(lead, _LEAST), _MOST) / _LEAST) / math.log(_MOST / _LEAST)
        return round(_LEFT + (moves == 4) * (_PANEL + _GAP) + share * _PANEL, 1)

    def text(x: float, y: float, words: str, anchor: str = "middle") -> None:
        parts.append(f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>')

    def dot(x: float, y: float, prepared: bool) -> None:
        look = (
            f'fill="white" stroke="{_PREPARED}" stroke-width="2"'
            if prepared
            else f'fill="{_PLAIN}"'
        )
        parts.append(f'<circle cx="{x}" cy="{y}" r="{4 if prepared else 4.5}" {look}/>')

    text(12, 22, "Times as fast as the fastest other package", "start")
    for left, prepared in ((width - 270, False), (width - 140, True)):
        dot(left, 18, prepared)
        text(left + 10, 22, "after prepare()" if prepared else "as it comes", "start")
    for moves in (8, 4):
        text(x_of(30, moves), _TOP - 12, f"{moves} moves")
        for lead in (1, 10, 100, 1000):
            ink = "#555" if lead == 1 else "#ddd"
            parts.append(f'<path d="M{x_of(lead, moves)} {_TOP - 4}V{bottom}" stroke="{ink}"/>')
            text(x_of(lead, moves), bottom + 16, f"{lead}x")
    for i, name in enumerate(names):
        text(_LEFT - 6, _TOP + _ROW * i + 13, name, "end")
    for result in results:
        y = _TOP + _ROW * names.index(result.name) + 9
        plain, ready = (x_of(lead, result.moves) for lead in (result.lead, result.prepared_lead))
        parts.append(f'<path d="M{plain} {y}H{ready}" stroke="#aaa"/>')
        dot(ready, y, True)
        dot(plain, y, False)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {bottom + 30}" '
        f'width="{width}" font-family="sans-serif" font-size="12" fill="#222">\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )
