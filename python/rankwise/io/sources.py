"""Opens a path, standard input or a stream, and tells which format it holds."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from rankwise.io.account import Tally

PART_BYTES = 1 << 22
"""Text counted at a time, and the sample for the layout: more makes fewer calls, less needs less memory."""

MAX_BYTES = 1 << 31
"""The most text that is held whole."""

TOO_LARGE = (
    f"it is past the limit of {MAX_BYTES >> 30} GiB for reading whole; pass pairwise=True to count a table "
    "with one ballot or battle per row in parts"
)
PREFLIB_TYPES = ("soc", "soi", "toc", "toi")
_MAGIC = {b"PAR1": "parquet", b"PK\x03\x04": "workbook", b"\xd0\xcf\x11\xe0": "workbook"}
_OPENINGS = {
    "preflib": r"\s*(#.*\n\s*)*?# *(DATA TYPE|NUMBER ALTERNATIVES) *:|\s*\d+ *\n\s*[01] *,",
    "lolib": r"\s*\d+ *\n\s*-?\d+(\s+-?\d+|\s*$)",
    "trec": r"\s*\S+[ \t]+[Qq]0([ \t]+\S+){4}[ \t]*(\n|$)",
}


class Opened:
    """A stream of bytes whose first part is at hand."""

    def __init__(self, stream: IO[Any], name: str, encoding: str | None, size: int = 0) -> None:
        self.stream, self.encoding, self._ended = stream, encoding, False
        self.suffix = os.path.splitext(name.lower().removesuffix(".gz"))[1][1:]
        # A small file of known size needs no buffer for a whole part, which would cost more than parsing it.
        self.head = self._next_part(min(size + 1, PART_BYTES) if size else PART_BYTES)
        self.container = _MAGIC.get(self.head[:4], "text")

    def _next_part(self, size: int) -> bytes:
        if self._ended:
            return b""
        part = self.stream.read(size)
        # Asking again would cost a large buffer, and only a raw stream stops short before its end.
        self._ended = len(part) < size and not isinstance(self.stream, io.RawIOBase)
        if isinstance(part, str):
            self.encoding = "utf-8"
            return part.encode()
        return bytes(part)

    def seekable(self) -> IO[bytes]:
        """The whole content, for the formats that keep their index at the end."""
        if self.stream.seekable() and self.stream.tell() == len(self.head):
            self.stream.seek(0)
            return self.stream
        return io.BytesIO(self.head + self.stream.read())

    def parts(self, tally: Tally) -> Iterator[str]:
        """The text in parts, with every line ending in a line feed."""
        encoding = self.encoding or "utf-8"
        try:
            "".encode(encoding)
            if not self.head.isascii():
                codecs.getincrementaldecoder(encoding)().decode(self.head)
        except LookupError:
            raise ValueError(
                f'{encoding!r} is no text encoding; pass one such as encoding="cp1252"'
            ) from None
        except UnicodeError:
            if self.encoding is None:
                import chardet

                encoding = chardet.detect(self.head, prefer_superset=True)["encoding"] or encoding
                tally.notes.append(f"not UTF-8, so read as {encoding}; if names look wrong, pass encoding=")
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
        part, line = self.head, 1
        while part:
            following = self._next_part(PART_BYTES)
            try:
                text = decoder.decode(part, final=not following)
            except UnicodeError as error:
                line += part.count(b"\n", 0, getattr(error, "start", 0))
                raise ValueError(
                    f"line {line:,} is not {encoding} text; if this is a text file, "
                    'name its encoding, as in encoding="cp1252"'
                ) from None
            text = text.removeprefix("\ufeff") if part is self.head else text
            yield text if following or text.endswith("\n") else text + "\n"
            if part := following:
                line += text.count("\n")


def text_layout(opening: str, suffix: str) -> str | None:
    """The layout of a file that is no table, from its name or else its first lines."""
    if suffix in PREFLIB_TYPES:
        return "preflib"
    if suffix in ("run", "trec"):
        return "trec"
    if suffix in ("csv", "tsv"):
        return None
    return next((layout for layout, start in _OPENINGS.items() if re.match(start, opening[:4096])), None)


def joined(parts: Iterator[str]) -> str:
    """All the text, within the limit."""
    texts, size = [], 0
    for text in parts:
        texts.append(text)
        if (size := size + len(text)) > MAX_BYTES:
            raise ValueError(TOO_LARGE)
    return "".join(texts)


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


@contextmanager
def opened(source: Any, encoding: str | None, *, in_parts: bool = False) -> Iterator[Opened]:
    """The source, unpacked if its name ends in ``.gz``. A stream that the caller opened stays open."""
    name, size = name_of(source), 0
    with ExitStack() as stack:
        if isinstance(source, str) and source == "-":
            source = getattr(sys.stdin, "buffer", sys.stdin)
        elif is_path(source):
            source = stack.enter_context(open(source, "rb"))
            if (size := os.fstat(source.fileno()).st_size) > MAX_BYTES and not in_parts:
                raise ValueError(TOO_LARGE)
        if not name.lower().endswith(".gz"):
            yield Opened(source, name, encoding, size)
            return
        import gzip
        import zlib

        try:
            yield Opened(stack.enter_context(gzip.open(source)), name, encoding)  # type: ignore[arg-type]
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise ValueError(f"it is not a whole gzip file ({error}); fetch it again") from None
