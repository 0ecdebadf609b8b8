"""Reading and writing files: `read`, `load` and `write`."""

from rankwise.io.account import Account, Loaded
from rankwise.io.output import whole_file, write_text
from rankwise.io.reading import load, read
from rankwise.io.request import LAYOUTS
from rankwise.io.spreadsheet import csv_text
from rankwise.io.writing import write

__all__ = ["LAYOUTS", "Account", "Loaded", "csv_text", "load", "read", "whole_file", "write", "write_text"]
