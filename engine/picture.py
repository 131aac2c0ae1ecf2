"""The size and style of an exported figure."""

from dataclasses import dataclass

from .options import option, real_number, switch, whole_number
from .text import Text

CM_PER_INCH = 2.54
_UNITS = {"cm": 1.0, "mm": 0.1, "in": CM_PER_INCH}


def centimetres(given: object) -> float:
    """Read a length such as "8.5cm" or "3.5in". A bare number is in centimetres."""
    typed = str(given).strip().lower()
    number, unit = (typed[:-2], typed[-2:]) if typed[-2:] in _UNITS else (typed, "cm")
    return real_number(3 / _UNITS[unit], 200 / _UNITS[unit])(number) * _UNITS[unit]


@dataclass(frozen=True)
class PictureStyle:
    width: float = option(
        17.0, Text("The picture's width, from 3 to 200 cm, such as 8.5cm or 3.5in."), centimetres, metavar="LENGTH"
    )
    height: float | None = option(
        None,
        Text("The picture's height, from 3 to 200 cm. By default it suits the figure."),
        centimetres,
        metavar="LENGTH",
    )
    dpi: int = option(
        300, Text("The resolution in dots per inch, from 30 to 2400."), whole_number(30, 2400), metavar="N"
    )
    font_size: float = option(
        9.0, Text("The size of the picture's text in points, from 4 to 72."), real_number(4, 72), metavar="POINTS"
    )
    title: str | None = option(None, Text("A title above the picture."), metavar="TEXT")
    greyscale: bool = option(False, Text("Draw the picture in shades of grey."), switch)
