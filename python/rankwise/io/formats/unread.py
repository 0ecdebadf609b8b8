"""Formats that are known and not read, so that the error can name them."""

import re
from functools import partial

from rankwise.io.formats.base import Format


def _text(name: str, opening: str, ending: str, even_as_csv: bool = False) -> Format:
    return Format(name, (ending,), opening=partial(re.match, opening), even_as_csv=even_as_csv)


FORMATS = [
    Format("a PDF", (), (b"%PDF-",)),
    Format("an image", (), (b"\x89PNG", b"\xff\xd8\xff", b"GIF89a")),
    Format("an SPSS file", ("sav",), (b"$FL2@", b"$FL3@")),
    Format("a Stata file", ("dta",), (b"<stata_dta>",)),
    Format("R data", ("rds", "rdata", "rda")),
    Format("an SQLite database", (), (b"SQLite format 3",)),
    Format("an Arrow or Feather file", (), (b"ARROW1\0",)),
    Format("a NumPy array", (), (b"\x93NUMPY",)),
    Format("an HDF5 file", (), (b"\x89HDF",)),
    Format("a pickle", ("pkl", "pickle"), (b"\x80\x04\x95", b"\x80\x05\x95")),
    Format(
        "a packed file whose name does not end in .gz",
        (),
        (b"\x1f\x8b\x08", b"BZh91AY", b"\xfd7zXZ", b"(\xb5/\xfd"),
    ),
    Format("YAML or TOML", ("yaml", "yml", "toml")),
    Format("PrefLib's categories, matchings or graphs", ("cat", "wmd", "pwg", "tog", "mjg", "wmg")),
    _text("HTML or XML", r"(?i)\s*<(\?xml|!doctype|html|table)\b(?!>[,\t])", "html", even_as_csv=True),
    _text("ARFF", r"(?i)(\s*%.*\n)*\s*@relation\b", "arff"),
    _text("the Condorcet Election Format", r"(?i)(\s*#.*\n)*?\s*#/\s*(candidates|number of seats)", "cvotes"),
    _text("a ChoicePlus ballot file", r"(\s*[.#].*\n)*\s*[\w-]+,\s*\d+\) \w", "prm"),
    _text("TREC relevance judgements", r"(\S+[ \t]+0[ \t]+\D\S*[ \t]+-?\d *\n){3}", "qrels"),
]
