"""Writing text so that a file is replaced whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO, TypeAlias

FilePath: TypeAlias = str | os.PathLike[str]


@contextmanager
def whole_file(path: FilePath) -> Iterator[TextIO]:
    """A UTF-8 stream whose text replaces the file at ``path`` only if the block ends without an error.

    A link is followed, and a replaced file keeps its permissions. A device or pipe is written to directly.
    """
    target = os.path.realpath(path := os.fspath(path))
    draft = os.path.join(os.path.dirname(target), f".rankwise-{os.urandom(8).hex()}.tmp")
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "w", encoding="utf-8", newline="") as stream:
                yield stream
            return
        with open(draft, "x", encoding="utf-8", newline="") as stream:
            if os.path.exists(target):
                os.chmod(draft, os.stat(target).st_mode & 0o777)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.errno and error.filename in (draft, None):
            raise OSError(error.errno, error.strerror, path) from None
        raise
    finally:
        with suppress(OSError):
            os.remove(draft)


def write_text(path: FilePath, text: str) -> None:
    """Write ``text`` to ``path`` as UTF-8, whole or not at all."""
    with whole_file(path) as stream:
        stream.write(text)
