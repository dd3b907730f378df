"""Writes SVG pictures: the route as lines, over an embedded image of the map."""

import base64
import io
from itertools import cycle
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
from numpy.typing import ArrayLike

from ..grid import Grid
from . import palette, picture
from .canvas import Canvas
from .paths import stops_of
from .several import AnyRoute, Routes, lines_of


def dumps(thing: Grid | AnyRoute | Routes, grid: Grid | None, crop: bool) -> bytes:
    scene, routes = picture.scene_for(thing, grid, crop), lines_of(thing)
    canvas, png = scene.canvas, io.BytesIO()
    scene.paint(scene.shades).save(png, "PNG")
    width, height = canvas.pixels
    size = {"width": str(width), "height": str(height)}
    root = Element("svg", size, xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
    SubElement(root, "title").text = scene.caption(picture.caption(thing))
    link = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    SubElement(root, "image", size, href=link, style="image-rendering:pixelated")

    pen = {"fill": "none", "stroke-width": f"{canvas.line_width:.2f}"}
    pen |= {"stroke-linejoin": "round", "stroke-linecap": "round"}
    dashed = pen | {"stroke-width": f"{canvas.dash_width:.2f}"}
    dashed["stroke-dasharray"] = f"{canvas.dash_pitch / 2:.2f}"
    for route, name, colour in routes:
        for link in scene.links(route.array):
            x1, y1, x2, y2 = (f"{at:.2f}" for at in link.flat)
            SubElement(root, "line", dashed, x1=x1, y1=y1, x2=x2, y2=y2, stroke=colour)
        for line in scene.lines(route.array):
            points = " ".join(f"{x:.2f},{y:.2f}" for x, y in line)
            drawn = SubElement(root, "polyline", pen, stroke=colour, points=points)
            if name:
                SubElement(drawn, "title").text = f"{name}: {picture.caption(route)}"
    for route, _, _ in routes:
        for number, stop in enumerate(stops_of(route), 1):
            _add_stop(root, canvas, stop, number)
    marked: list[Grid | AnyRoute] = [line.route for line in routes] or [scene.grid]
    ends = [cell for owner in marked for cell in picture.ends_of(owner)]
    for cell, colour in zip(ends, cycle((palette.START, palette.GOAL))):
        if cell is not None:
            x, y = canvas.centres(np.asarray(cell))[0]
            place = {"cx": f"{x:.2f}", "cy": f"{y:.2f}", "r": f"{canvas.dot_radius:.2f}"}
            SubElement(root, "circle", place, fill=colour, stroke=palette.PAPER)
    document: bytes = tostring(root, "utf-8", xml_declaration=True)
    return document


def _add_stop(root: Element, canvas: Canvas, cell: ArrayLike, number: int) -> None:
    x, y = (f"{at:.2f}" for at in canvas.centres(cell)[0])
    dot = {"cx": x, "cy": y, "r": f"{canvas.number_radius:.2f}"}
    SubElement(root, "circle", dot, fill=palette.STOP, stroke=palette.PAPER)
    font = {"font-family": "sans-serif", "font-size": f"{canvas.number_size(number):.2f}"}
    place = {"x": x, "y": y, "dy": "0.35em", "text-anchor": "middle"}
    SubElement(root, "text", font | place, fill=palette.INK).text = str(number)
