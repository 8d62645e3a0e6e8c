"""Where the library's notes and progress go. It never prints; the command shows these."""

import logging

from subreg.core.keywords import with_keywords
from subreg.core.messages import Sentence

notes = logging.getLogger("subreg.notes")
progress = logging.getLogger("subreg.progress")


def _name_keywords(record: logging.LogRecord) -> bool:
    """As with errors, the command prints a note with flags."""
    record.on_command_line = Sentence(str(record.msg), *record.args or ()).on_command_line
    record.msg, record.args = with_keywords(record.getMessage()), ()
    return True


notes.addFilter(_name_keywords)
