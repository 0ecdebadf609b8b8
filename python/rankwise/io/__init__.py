"""Reading and writing files."""

from rankwise.io.output import whole_file, write_text
from rankwise.io.reading import read
from rankwise.io.writing import write

__all__ = ["read", "whole_file", "write", "write_text"]
