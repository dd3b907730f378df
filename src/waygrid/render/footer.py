"""Draws the strip under a picture, with its caption and the meaning of its colours."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from . import palette

_NARROWEST, _MARGIN, _LINE, _BAR = 400, 10, 22, 12

Key = list[tuple[str, str]]  # each colour, with what it stands for


class Scale(NamedTuple):
    shades: range
    labels: list[str]  # spread evenly from one end to the other


def with_footer(
    picture: Image.Image, caption: str, scale: Scale | None = None, key: Key | None = None
) -> Image.Image:
    """The picture stays at the top left, so a pixel's place still tells its cell."""
    width = max(picture.width, _NARROWEST)
    text_size = max(14, width // 80)
    zoom = text_size / 14
    margin, line, bar = (round(length * zoom) for length in (_MARGIN, _LINE, _BAR))
    rows = caption.split("\n")
    height = picture.height + margin + line * len(rows) + (bar + line + margin // 2 if scale else 0)
    font, key = ImageFont.load_default(text_size), key or []
    places = _flow([font.getlength(label) + line + 2 * margin for _, label in key], width - margin)
    key_height = line * (places[-1][1] + 1) if key else 0
    sheet = Image.new("RGB", (width, height + key_height), palette.PAPER)
    sheet.paste(picture)
    pen = ImageDraw.Draw(sheet)
    for place, text in enumerate(rows):
        top = picture.height + margin * 2 // 3 + line * place
        pen.text((margin, top), text, palette.INK, font)
    for (colour, label), (along, row) in zip(key, places, strict=True):
        left, y = margin + along, top + line * (row + 1)
        pen.rectangle((left, y + 3 * zoom, left + bar, y + 3 * zoom + bar), colour)
        pen.text((left + bar + margin // 2, y), label, palette.INK, font)
    top += key_height
    if scale:
        length = min(width - 2 * margin, round(520 * zoom))
        colours = Image.fromarray(palette.COLOURS[scale.shades][np.newaxis])
        sheet.paste(colours.resize((length, bar)), (margin, top + line))
        below, last = top + line + bar, len(scale.labels) - 1
        # Labels are written from right to left, and one that has no room is left out.
        free_up_to = float(width + margin)
        for index, label in reversed(list(enumerate(scale.labels))):
            x = margin + (length - 1) * index // last
            pen.line((x, below, x, below + 3), palette.INK)
            anchor = "la" if index == 0 else "ra" if index == last else "ma"
            start, _, end, _ = pen.textbbox((x, below + 3), label, font, anchor)
            if end + margin // 2 <= free_up_to:
                pen.text((x, below + 3), label, palette.INK, font, anchor)
                free_up_to = start
    return sheet


def _flow(widths: list[float], room: int) -> list[tuple[float, int]]:
    """Set items in rows, as words are. Returns how far along which row each begins."""
    places, along, row = [], 0.0, 0
    for width in widths:
        if along and along + width > room:
            along, row = 0, row + 1
        places.append((along, row))
        along += width
    return places
