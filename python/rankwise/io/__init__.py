"""Reading and writing files: `read`, `load` and `write`.

Reading has three stages, each in a folder:

1. `formats` turns a file into votes, or into a table;
2. `table` finds the table's header, and chooses its rows and columns;
3. `layouts` tells what those mean, and checks the result.

`interpret` and `plan` take a table through them, and `parts` counts one that is too large to hold. `words`
has every word that a stage knows, and `options` every option.
"""

from rankwise._errors import InputError
from rankwise._files import whole_file, write_text
from rankwise.io.account import Account, Loaded
from rankwise.io.reading import load, read
from rankwise.io.writing import csv_text, write

__all__ = ["Account", "InputError", "Loaded", "csv_text", "load", "read", "whole_file", "write", "write_text"]
