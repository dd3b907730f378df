"""Rewords a file reader's message for the page.

The readers write for the command line and for Python. The page has boxes in place of flags, and
its users have no use for the internals of a parser.
"""

import re
from collections.abc import Iterable

_ADVICE_FOR_PROGRAMS = re.compile(
    "|".join(
        [
            r" \([^()]*(in Python|command line)[^()]*\)",
            r" \(\w+=\)",
            r",? or use Grid\..*",
            r",? or, in Python, [^,]*(?=,)",
            r", or add --\S+ on the command line",
            r", or work through it in tiles.*",
        ]
    )
)
# What the readers' usage lines mean by their capitals.
_PLACEHOLDERS = {
    "NAME=COST": "a cost for each name (such as grass=1)",
    "NAME_OR_VALUE": "their names or values",
    "NAME": "a name",
    "N": "a number",
    "COLOUR": "a colour",
    "BLACK,WHITE": "the costs of black and white (such as 9,1)",
    "FILE": "the name of one of the files",
    "EPSG:CODE": "an EPSG code",
    "LAYER=1": "a layer's name and =1",
}
_PLACEHOLDER = re.compile(rf"(?<=” with )({'|'.join(_PLACEHOLDERS)})(?![\w=])")
_PHRASES = {
    "wg.WALL": "“wall”",
    "*=COST": "* and a cost (such as *=1)",
    "FILE.gpkg:LAYER": "roads.gpkg:main",
}
# What follows these words is the text of another library's exception.
_PARSER_TEXT = re.compile(r"(or cut short|is not a saved grid): (.*)", re.DOTALL)
_LINE_NUMBER = re.compile(r"line \d+")
# After a flag, these words go on with the sentence. Any other word is a value for the flag.
_NOT_A_VALUE = "with|for|to|or|if|and"


def label_of(option: str) -> str:
    """The name of an option's box in the Options panel."""
    return "CRS" if option == "crs" else option.replace("_", " ").capitalize()


def reworded(message: str, options: Iterable[str]) -> str:
    """The message, with each flag of these options named as its box is.

    For example, "give --walls 1 (walls= in Python)" becomes "fill in “Walls” with 1".
    """
    message = _PARSER_TEXT.sub(_line_number_alone, message)
    message = _ADVICE_FOR_PROGRAMS.sub("", message).replace("give --", "fill in --")
    for option in options:
        flag, box = rf"(?<![\w'-])--{option.replace('_', '-')}\b", f"“{label_of(option)}”"
        message = re.sub(rf"{flag} (?!(?:{_NOT_A_VALUE})\b)", f"{box} with ", message)
        message = re.sub(rf"{flag}|`{option}`|(?<=the option ){option}\b", box, message)
        message = re.sub(rf"(^|(?<=: )){option}(?= must )", box, message)
    message = _PLACEHOLDER.sub(lambda found: _PLACEHOLDERS[found[1]], message)
    for phrase, plain in _PHRASES.items():
        message = message.replace(phrase, plain)
    return message


def _line_number_alone(found: re.Match[str]) -> str:
    line = _LINE_NUMBER.search(found[2])
    return f"{found[1]} (see {line[0]})" if line else found[1]
