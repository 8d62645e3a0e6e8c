"""A picture, its SVG, and its file."""

import math
import os
from html import escape
from pathlib import Path

from subreg.core.errors import InputError
from subreg.core.symbols import shortened
from subreg.formats.output import require_output, write_atomically
from subreg.report.pictures.fonts import FAMILY
from subreg.report.pictures.scenes import PAPER, Box, Scene, Shape, Text

_SUFFIXES = (".svg", ".png", ".pdf")

_MARGIN = 12
_FONTS = f"'{FAMILY}', 'Segoe UI', 'Lucida Grande', Arial, sans-serif"


class Picture:
    """What `draw` gives. A notebook displays it."""

    def __init__(self, scene: Scene, description: str) -> None:
        width, height = (math.ceil(side + 2 * _MARGIN) for side in (scene.width, scene.height))
        self.scene = Scene(width, height, scene.moved(_MARGIN, _MARGIN))
        self.description = shortened(description, 300)

    @property
    def svg(self) -> str:
        """Its symbols are text, which can be searched and edited, in the viewer's fonts."""
        width, height, shapes = self.scene
        lines = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" role="img" font-family="{_FONTS}">',
            f"<title>{escape(self.description)}</title>",
            f'<rect width="{width}" height="{height}" rx="6" fill="{PAPER}"/>',
        ]
        return "\n".join([*lines, *map(_element, shapes), "</svg>\n"])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as `.svg`, `.png` or `.pdf`, by the extension."""
        suffix = _suffix(Path(path))
        if suffix == ".svg":
            write_atomically(Path(path), [self.svg])
        else:
            from subreg.report.pictures.painting import figure_of, image_of

            write_atomically(Path(path), [image_of(figure_of(self.scene), suffix[1:], dpi=288)])

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<picture: {self.description}>"


def require_picture_output(path: Path) -> None:
    _suffix(path)
    require_output(path)


def _suffix(path: Path) -> str:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path}: a picture's name ends in .svg, .png or .pdf. Rename it.")
    return path.suffix.lower()


def _element(shape: Shape) -> str:
    if isinstance(shape, Text):
        x, y = shape.baseline
        anchor = ' text-anchor="middle"' if shape.centred else ""
        return (
            f'<text x="{x:.1f}" y="{y:.1f}" font-size="{shape.size}" fill="{shape.colour}"{anchor}>'
            f"{escape(shape.text)}</text>"
        )
    if isinstance(shape, Box):
        (left, top), (right, bottom) = shape.points
        return (
            f'<rect x="{left:.1f}" y="{top:.1f}" width="{right - left:.1f}" '
            f'height="{bottom - top:.1f}" rx="{shape.radius:.1f}" fill="{shape.fill}" '
            f'stroke="{shape.colour}"/>'
        )
    start, *others = (f"{x:.1f} {y:.1f}" for x, y in shape.points)
    path = f"M{start}{'C' if shape.style == 'curve' else 'L'}{' '.join(others)}"
    if shape.style == "filled":
        return f'<path d="{path}Z" fill="{shape.colour}"/>'
    dots = ' stroke-dasharray="2 3"' if shape.style == "dotted" else ""
    return (
        f'<path d="{path}" fill="none" stroke="{shape.colour}" stroke-width="{shape.width}"{dots}/>'
    )
