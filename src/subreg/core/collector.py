"""Python's cycle collector, in the processes that are subreg's own."""

import atexit
import gc


def collect_rarely() -> None:
    """We make many objects and few cycles. By default, a third of a short run is collecting."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
