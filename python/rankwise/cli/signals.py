"""A request to stop, of any kind, acts like Ctrl-C: the best result so far is still written."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def treat_as_ctrl_c() -> None:
    """A signal that is ignored, as under ``nohup``, stays ignored."""
    terminals = [descriptor for descriptor in (1, 2) if os.isatty(descriptor)]

    def stop(number: int, _: object) -> NoReturn:
        # Writing to a terminal that has hung up fails, which must not keep a file from being written.
        for descriptor in terminals:
            if not os.isatty(descriptor):
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        raise KeyboardInterrupt

    for number in STOPS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)


@contextmanager
def undisturbed() -> Iterator[None]:
    """Lets a finished result be saved. The command is about to end, so a request to stop needs no answer."""
    numbers = STOPS if threading.current_thread() is threading.main_thread() else []
    handlers = [signal.signal(number, signal.SIG_IGN) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)
