"""JSON from a user's file, with errors that give the place."""

import json
from typing import Any

from subreg.core.errors import InputError, located


def parse_json(text: str, source: str, advice: str, line: int = 1) -> Any:
    """`text` begins on `line` of `source`."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line += error.lineno - 1
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
    except (RecursionError, ValueError):
        cause = "nested too deeply, or a number is too long"
    raise InputError(f"{located(source, line)}: this is not valid JSON ({cause}). {advice}")
