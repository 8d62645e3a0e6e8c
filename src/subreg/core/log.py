"""Where the library's notes and progress go. It never prints; the command shows these."""

import logging

notes = logging.getLogger("subreg.notes")
progress = logging.getLogger("subreg.progress")
