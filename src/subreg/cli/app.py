"""`subreg app`."""

import signal
import sys
import threading
from contextlib import suppress
from importlib.util import find_spec

from subreg.cli import console, interrupts
from subreg.cli.options import option, switch
from subreg.core.errors import InputError, needs_extra
from subreg.core.messages import Option, Sentence

# Being told to end, and the closing of the terminal's window on Unix and on Windows.
_ENDINGS = ("SIGTERM", "SIGHUP", "SIGBREAK")


def app(
    port: int = option(0, "Listen on this port. With 0, a free one is taken.", min=0, max=65_535),
    no_browser: bool = switch("--no-browser", "Only print the address."),
) -> None:
    """Open the workbench, where you bring a file and click, in your browser.

    Only this computer can reach it, and only at the address that it prints. Ctrl-C stops it, and
    deletes its copies of your files.

    Example: subreg app
    """
    if not (find_spec("flask") and find_spec("waitress")):
        raise InputError(f"the workbench {needs_extra('Flask and Waitress', 'app')}.")
    import webbrowser

    from subreg.workbench.server import workbench

    for name in (name for name in _ENDINGS if hasattr(signal, name)):
        if signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda *_: sys.exit(0))
    try:
        with interrupts.cleaning_up_first(), suppress(KeyboardInterrupt), workbench(port) as opened:
            console.write_lines([opened.address])
            console.say("The workbench is at that address. To stop it, press Ctrl-C here.")
            if not no_browser:
                # With some browsers, this returns only when they are closed.
                threading.Thread(target=webbrowser.open, args=[opened.address], daemon=True).start()
            opened.server.run()
    except OSError as error:
        if not port:
            raise
        advice = Sentence("Leave out %s, for a free one.", Option("port"))
        raise InputError(f"port {port}: {error.strerror}.", advice) from None
