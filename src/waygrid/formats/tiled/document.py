"""Parses a Tiled map, tileset or template, whether it is XML or JSON.

XML is converted to the layout of Tiled's JSON, so that the rest of the reader knows one syntax.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from ...errors import WaygridError
from ..files import expecting, read_text

Json = dict[str, Any]
# A custom property's value, and the name of its class or enum in the Tiled project, or "".
# The value of one whose type is a class is a dict of its members.
Property = tuple[Any, str]

_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}
_LISTS = {
    "tileset": "tilesets",
    "tile": "tiles",
    "object": "objects",
    "wangtile": "wangtiles",
    "wangcolor": "colors",
}


def read(path: Path) -> Json:
    """The file's content. Numbers that come from XML are still strings."""
    text = read_text(path).lstrip()
    with expecting("Tiled file"):
        if text.startswith("<"):
            root = parse_xml(text)
            return _convert(root) | {"type": root.tag}
        document = json.loads(text)
        if not isinstance(document, dict):
            raise WaygridError("not a Tiled file, which is a JSON object")
        return document


def parse_xml(text: str) -> Element:
    """The root element. Entities are refused, as a few of them can expand to fill the memory."""
    with expecting("Tiled file", ParseError):
        try:
            return ElementTree.fromstring(text)
        except DefusedXmlException:
            raise WaygridError("it declares XML entities, which Tiled never writes") from None


def properties(given: list[Json] | Json | None) -> dict[str, Property]:
    """A list of custom properties, by lower-case name.

    A class's members, and all properties from before Tiled 1.2, come as a dict and not a list.
    """
    if isinstance(given, dict):
        given = [{"name": name, "value": value} for name, value in given.items()]
    return {
        # Maps and projects spell the type's key differently.
        entry["name"].strip().lower(): (
            entry.get("value"),
            entry.get("propertytype") or entry.get("propertyType") or "",
        )
        for entry in given or []
    }


def values_of(owner: Json) -> dict[str, Any]:
    """The values of an owner's custom properties, by their names as written."""
    given = owner.get("properties") or {}
    return given if isinstance(given, dict) else {p["name"]: p.get("value") for p in given}


def class_of(owner: Json) -> str:
    """The class of a tile or object. Tiled 1.9 saved it as `class`, and all others as `type`."""
    return str(owner.get("type") or owner.get("class") or "")


def _convert(element: Element) -> Json:
    result: Json = dict(element.attrib)
    if element.tag in ("map", "group"):
        result["layers"] = []
    for child in element:
        if child.tag == "properties":
            result["properties"] = [entry.attrib | {"value": _value(entry)} for entry in child]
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
        else:  # such as <ellipse/>, which JSON has as true
            result[child.tag] = _convert(child) or True
    return result


def _value(entry: Element) -> Any:
    """A property's value. Text of several lines is the element's content."""
    members = entry.findall("properties/property")
    if members or entry.get("type") == "class":
        return {member.attrib["name"]: _value(member) for member in members}
    text = entry.get("value", (entry.text or "").strip())
    if entry.get("type") in ("bool", "int", "float", "object"):
        with suppress(ValueError):  # it stays text, for `marks` to report if it matters
            return json.loads(text)
    return text


def _data(element: Element) -> str | list[str]:
    return [tile.get("gid", "0") for tile in element] or (element.text or "").strip()
