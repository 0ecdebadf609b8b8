"""Opens a path, standard input or a stream, and gives its bytes or its text."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import IO, Any

from rankwise._core import formats
from rankwise._errors import Cure, InputError, Option
from rankwise.io.account import Tally

PART_BYTES = 1 << 22
"""Text counted at a time, and the sample for the layout: more makes fewer calls, less needs less memory."""

MAX_BYTES = 1 << 31
"""The most text that is held whole."""


def _too_large() -> InputError:
    return InputError(
        f"it is past the limit of {MAX_BYTES >> 30} GiB for reading whole",
        Cure("to count a table with one ballot or battle per row in parts", pairwise=True),
    )


class Source:
    """A stream of bytes whose first part is at hand."""

    def __init__(self, stream: IO[Any], name: str, encoding: str | None, tally: Tally, size: int) -> None:
        self.stream, self.name, self.ending = stream, name, ending_of(name.lower().removesuffix(".gz"))
        self._encoding, self._tally, self._ended = encoding, tally, False
        self.head = self._next_part(size)
        self._texts = self._decode()

    def _next_part(self, size: int) -> bytes:
        if self._ended:
            return b""
        part = self.stream.read(size)
        # Asking again would cost a large buffer, and only a raw stream stops short before its end.
        self._ended = len(part) < size and not isinstance(self.stream, io.RawIOBase)
        if isinstance(part, str):
            self._encoding = "utf-8"
            return part.encode()
        return bytes(part)

    def seekable(self) -> IO[bytes]:
        """The whole content, for the formats that keep their index at the end."""
        if self.stream.seekable() and self.stream.tell() == len(self.head):
            self.stream.seek(0)
            return self.stream
        return io.BytesIO(self.head + self.stream.read())

    def _decode(self) -> Iterator[str]:
        named = self._encoding
        decoder: Any = codecs.getincrementaldecoder(named)() if named else formats.Decoder(self.head)
        lines, part, line = io.IncrementalNewlineDecoder(decoder, translate=True), self.head, 1
        while part:
            following = self._next_part(PART_BYTES)
            try:
                text = lines.decode(part, final=not following)
            except UnicodeError as error:
                line += part.count(b"\n", 0, getattr(error, "start", 0))
                raise InputError(
                    f"line {line:,} is not {named or decoder.encoding} text; if this is a text file, "
                    "name its encoding, as in ",
                    Option("encoding", "cp1252"),
                ) from None
            if part is self.head:
                # The bytes are as large as the text, and of no more use.
                text, self.head = text.removeprefix("\ufeff"), b""
                if not named and not decoder.encoding.startswith("UTF"):
                    self._tally.notes.append(
                        f"read as {decoder.encoding}; if names look wrong, name the encoding"
                    )
            yield text if following or text.endswith("\n") else text + "\n"
            if part := following:
                line += text.count("\n")

    @cached_property
    def opening(self) -> str:
        """The first part of the text."""
        if not (text := next(self._texts, "")) or text.isspace():
            raise InputError("it is empty")
        return text

    def parts(self) -> Iterator[str]:
        """The text in parts, with every line ending in a line feed."""
        yield self.opening
        yield from self._texts

    def text(self) -> str:
        """All the text, within the limit."""
        texts, size = [], 0
        for text in self.parts():
            texts.append(text)
            if (size := size + len(text)) > MAX_BYTES:
                raise _too_large()
        return "".join(texts)


def ending_of(name: str) -> str:
    """``csv`` for ``votes.CSV``."""
    return os.path.splitext(name)[1][1:].lower()


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def name_of(source: Any) -> str:
    """What to call the source in messages."""
    if isinstance(source, list | tuple):
        return name_of(source[0]) if len(source) == 1 else f"{len(source):,} files"
    if is_path(source):
        return "standard input" if source == "-" else os.fsdecode(source)
    name = getattr(source, "name", None) if isinstance(source, io.IOBase) else None
    return name if isinstance(name, str) else f"the {type(source).__name__}"


def files_in(folder: Any) -> list[str]:
    """The files of a folder and of its partitions, such as ``year=2024``, but for hidden ones."""
    paths: list[str] = []
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if not entry.name.startswith((".", "_")):
            paths += [entry.path] if entry.is_file() else files_in(entry.path) if "=" in entry.name else []
    return paths


@contextmanager
def opened(source: Any, encoding: str | None, tally: Tally, *, in_parts: bool = False) -> Iterator[Source]:
    """The source, unpacked if its name ends in ``.gz``. A stream that the caller opened stays open."""
    name, first = name_of(source), PART_BYTES
    with ExitStack() as stack:
        if isinstance(source, str) and source == "-":
            source = getattr(sys.stdin, "buffer", sys.stdin)
        elif is_path(source):
            source = stack.enter_context(open(source, "rb"))
            if (size := os.fstat(source.fileno()).st_size) > MAX_BYTES and not in_parts:
                raise _too_large()
            # A file that is wanted whole is one part, and a small one needs no larger buffer.
            first = first if not size or (in_parts and size >= first) else size + 1
        if not name.lower().endswith(".gz"):
            yield Source(source, name, encoding, tally, first)
            return
        import gzip
        import zlib

        try:
            unpacked: Any = stack.enter_context(gzip.open(source))
            yield Source(unpacked, name, encoding, tally, PART_BYTES)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"it is not a whole gzip file ({error}); fetch it again") from None
