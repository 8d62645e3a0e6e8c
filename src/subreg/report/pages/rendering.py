"""Filling in the templates. Whatever is not marked as safe is escaped."""

import hashlib
import re
from base64 import b64encode
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from subreg.core.errors import SubregError
from subreg.report.pictures.picture import Picture
from subreg.report.tables import cell_text

_WORD_BREAK = re.compile(r"(\s+|(?<=\])(?=\[)|(?<=\|))")
# A browser may break a line after a hyphen or a dot, and before a stress mark.
_FRAGILE = re.compile(r"[-ˈˌ]|\w\.\w")
_SCRIPTS = ("page.js", "spellings.js", "matching.js", "constraints.js")


class Drawn(NamedTuple):
    """A picture, or why there is none."""

    picture: Picture | None
    refusal: str = ""


def drawn(draw: Callable[..., Picture], *arguments: Any) -> Drawn:
    try:
        return Drawn(draw(*arguments))
    except SubregError as error:
        return Drawn(None, error.on_command_line)


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    loader = PackageLoader(__package__)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    folder = files(__package__) / "templates"
    script = "".join((folder / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    # The page's policy lets the browser run this one script, and load nothing.
    script_hash = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    environment.globals.update(script=script, script_hash=script_hash)
    environment.filters["cell"] = cell_text
    environment.filters["words"] = _WORD_BREAK.split
    environment.tests["fragile"] = _FRAGILE.search
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment
