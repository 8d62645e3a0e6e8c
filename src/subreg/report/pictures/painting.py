"""Scenes as Matplotlib figures, and figures as the bytes of image files."""

import io
import math
import warnings
from typing import Any

import matplotlib
from matplotlib import patches, text
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from subreg.report.pictures.fonts import families_for
from subreg.report.pictures.scenes import Box, Scene, Stroke, Text

_PIXELS_PER_INCH = 96
_POINTS_PER_PIXEL = 0.75
# A larger PNG gets fewer dots per inch.
_MAX_DOTS, _LONGEST_SIDE = 40_000_000, 60_000
# Without a date, the same picture is the same file. The name tells which files may be replaced.
_METADATA: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None, "Creator": "subreg"},
    "png": {"Software": "subreg"},
    "svg": {"Date": None, "Creator": "subreg"},
}


def figure_of(scene: Scene) -> Figure:
    figure = Figure(figsize=(scene.width / _PIXELS_PER_INCH, scene.height / _PIXELS_PER_INCH))
    to_shares = Affine2D().scale(1 / scene.width, -1 / scene.height).translate(0, 1)
    for shape in scene.shapes:
        artist = _text(shape) if isinstance(shape, Text) else _patch(shape)
        artist.set_transform(to_shares + figure.transFigure)
        figure.add_artist(artist)
    return with_fonts(figure)


def with_fonts(figure: Figure) -> Figure:
    """The figure, once its texts are literal and have fonts for all of their characters."""
    texts = figure.findobj(text.Text)
    families = families_for(each.get_text() for each in texts)
    for each in texts:
        each.set(fontfamily=families, parse_math=False, usetex=False)
    return figure


def image_of(figure: Figure, image_format: str, dpi: float) -> bytes:
    width, height = figure.get_size_inches()
    dpi = min(dpi, math.sqrt(_MAX_DOTS / (width * height)), _LONGEST_SIDE / max(width, height))
    # Publishers want Type 42 fonts, but only a TrueType font can be one, and a fallback may not be.
    fallback = any(len(each.get_fontfamily()) > 1 for each in figure.findobj(text.Text))
    settings: dict[Any, Any] = {"pdf.fonttype": 3 if fallback else 42, "svg.hashsalt": "subreg"}
    image = io.BytesIO()
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        # `with_fonts` has said so already.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(image, format=image_format, dpi=dpi, metadata=_METADATA.get(image_format))
    return image.getvalue()


def _text(shape: Text) -> text.Text:
    size, anchor = shape.size * _POINTS_PER_PIXEL, "center" if shape.centred else "left"
    return text.Text(*shape.baseline, shape.text, color=shape.colour, fontsize=size, ha=anchor)


def _patch(shape: Stroke | Box) -> patches.Patch:
    if isinstance(shape, Box):
        (left, top), (right, bottom) = shape.points
        if right - left <= 2 * shape.radius + 0.01:
            outline = Path.circle((left + shape.radius, top + shape.radius), shape.radius)
        else:
            style = f"round,pad=0,rounding_size={shape.radius}"
            box = patches.FancyBboxPatch((left, top), right - left, bottom - top, style)
            outline = box.get_path()
        return patches.PathPatch(outline, fc=shape.fill, ec=shape.colour, lw=_POINTS_PER_PIXEL)
    if shape.style == "filled":
        return patches.Polygon(shape.points, fc=shape.colour, lw=0)
    step = Path.CURVE4 if shape.style == "curve" else Path.LINETO
    return patches.PathPatch(
        Path(shape.points, [Path.MOVETO, *[step] * (len(shape.points) - 1)]),
        fill=False,
        ec=shape.colour,
        lw=shape.width * _POINTS_PER_PIXEL,
        ls=(0, (1.7, 2.5)) if shape.style == "dotted" else "-",
    )
