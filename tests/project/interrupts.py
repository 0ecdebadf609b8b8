"""A pytest plugin that restores Ctrl-C. Background jobs start with it ignored, and tests of it would hang."""

import signal


def pytest_configure():
    signal.signal(signal.SIGINT, signal.default_int_handler)
