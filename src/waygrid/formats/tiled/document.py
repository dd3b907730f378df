"""Reads a map, tileset or template in either syntax, into the shape of Tiled's JSON."""

import json
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from ...errors import WaygridError
from ..files import expecting, read_text

Json = dict[str, Any]

_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "wangtile": "wangtiles"}


def read(path: Path) -> Json:
    """Numbers from XML stay strings."""
    text = read_text(path).lstrip()
    with expecting("Tiled file", ParseError):
        if not text.startswith("<"):
            document = json.loads(text)
            if not isinstance(document, dict):
                raise WaygridError("not a Tiled file, which is a JSON object")
            return document
        try:
            root = ElementTree.fromstring(text)
        except DefusedXmlException:
            raise WaygridError("it declares XML entities, which Tiled never writes") from None
        return _convert(root) | {"type": root.tag}


def properties(owner: Json) -> Json:
    """Custom properties by lower-case name. Before Tiled 1.2 they were a dict."""
    given = owner.get("properties") or {}
    pairs = (
        given.items() if isinstance(given, dict) else ((p["name"], p.get("value")) for p in given)
    )
    return {name.strip().lower(): value for name, value in pairs}


def _convert(element: Element) -> Json:
    result: Json = dict(element.attrib)
    if element.tag in ("map", "group"):
        result["layers"] = []
    for child in element:
        if child.tag == "properties":
            result["properties"] = {p.attrib["name"]: p.get("value", p.text) for p in child}
        elif child.tag == "data":
            result |= child.attrib
            if chunks := child.findall("chunk"):
                result["chunks"] = [chunk.attrib | {"data": _data(chunk)} for chunk in chunks]
            else:
                result["data"] = _data(child)
        elif child.tag in _LAYERS and "layers" in result:
            result["layers"].append(_convert(child) | {"type": _LAYERS[child.tag]})
        elif element.tag == "template":
            result[child.tag] = _convert(child)
        elif child.tag in _LISTS:
            result.setdefault(_LISTS[child.tag], []).append(_convert(child))
        elif child.tag in ("polygon", "polyline"):
            points = (pair.split(",") for pair in child.attrib["points"].split())
            result[child.tag] = [{"x": x, "y": y} for x, y in points]
        elif child.tag == "image":
            sizes = (name for name in ("width", "height") if name in child.attrib)
            result |= {f"image{name}": child.attrib[name] for name in sizes}
        elif child.tag == "wangsets":
            result["wangsets"] = [_convert(wangset) for wangset in child]
        elif child.tag == "wangcolor":
            result.setdefault("colors", []).append(child.attrib)
        else:  # such as <ellipse/>, which JSON has as true
            result[child.tag] = _convert(child) or True
    return result


def _data(element: Element) -> str | list[str]:
    return [tile.get("gid", "0") for tile in element] or (element.text or "").strip()
