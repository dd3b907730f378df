"""Writes SVG pictures: the route as lines, over an embedded image of the map."""

import base64
import io
from itertools import cycle
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from .._grid_access import AnyGrid
from ..placement import Points
from . import palette, picture, vehicles
from .paths import numbers_on
from .pen import Number, Pen
from .scene import Sign
from .several import AnyRoute, Routes, lines_of


def dumps(thing: AnyGrid | AnyRoute | Routes, grid: AnyGrid | None, crop: bool) -> bytes:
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
    thin = pen | {"stroke-width": f"{canvas.outline_width:.2f}"}
    for route, name, colour in routes:
        for ink, outlines in vehicles.bodies(canvas, route):
            for line in outlines:
                SubElement(root, "polyline", thin, stroke=ink, points=_listed(line))
        for link in scene.links(route.array):
            x1, y1, x2, y2 = (f"{at:.2f}" for at in link.flat)
            SubElement(root, "line", dashed, x1=x1, y1=y1, x2=x2, y2=y2, stroke=colour)
        for line in scene.lines(route.array):
            drawn = SubElement(root, "polyline", pen, stroke=colour, points=_listed(line))
            if name:
                SubElement(drawn, "title").text = f"{name}: {picture.caption(route)}"
    for line in vehicles.reversing(canvas, thing):
        SubElement(root, "polyline", pen, stroke=palette.REVERSING, points=_listed(line))
    for sign in scene.signs:
        _add_sign(root, sign)
    marked: list[AnyGrid | AnyRoute] = [line.route for line in routes] or [scene.grid]
    ends = [cell for owner in marked for cell in picture.ends_of(owner)]
    for cell, colour in zip(ends, cycle((palette.START, palette.GOAL))):
        for x, y in () if cell is None else canvas.centres(np.asarray(cell)):
            place = {"cx": f"{x:.2f}", "cy": f"{y:.2f}", "r": f"{canvas.dot_radius:.2f}"}
            SubElement(root, "circle", place, fill=colour, stroke=palette.PAPER)
    for route, _, _ in routes:
        for number in numbers_on(route):
            for centre in canvas.places_of(number):
                _add_number(root, canvas, centre, number)
    document: bytes = tostring(root, "utf-8", xml_declaration=True)
    return document


def _listed(points: Points) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points)


def _add_sign(root: Element, sign: Sign) -> None:
    edged = {"stroke": palette.PAPER, "stroke-width": "3", "paint-order": "stroke"}
    edged["stroke-linejoin"] = "round"
    if len(sign.outline):
        SubElement(root, "polygon", edged, fill=palette.STAIRS, points=_listed(sign.outline))
    if sign.text:
        font = {"font-family": "sans-serif", "font-size": str(sign.size), "fill": palette.INK}
        x, y = (f"{at:.2f}" for at in sign.at)
        SubElement(root, "text", font | edged, x=x, y=y, dy="0.35em").text = sign.text


def _add_number(root: Element, canvas: Pen, centre: Points, number: Number) -> None:
    x, y = (f"{at:.2f}" for at in centre)
    dot = {"cx": x, "cy": y, "r": f"{canvas.number_radius:.2f}"}
    SubElement(root, "circle", dot, fill=number.colour, stroke=palette.PAPER)
    font = {"font-family": "sans-serif", "font-size": f"{canvas.number_size(number.value):.2f}"}
    place = {"x": x, "y": y, "dy": "0.35em", "text-anchor": "middle"}
    SubElement(root, "text", font | place, fill=palette.INK).text = str(number.value)
