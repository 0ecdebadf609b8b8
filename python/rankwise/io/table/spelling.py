"""One spelling for a name, and text that stays text in a spreadsheet."""

import re
import unicodedata

# A spreadsheet may also split a cell at a semicolon, so what follows one must not start a formula either.
_FORMULA = r"(^|;)(?='*[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])"
_MARKUP = re.compile(r"\*\*|</?[biu]>|\x1b\[[\d;]*m|\x00|&nbsp;$")
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
_LOOK_ALIKES = str.maketrans(
    "\u2018\u2019\u201c\u201d\u2010\u2013\u2014", "''\"\"---", f"{_INVISIBLE}\u200c\u200d"
)


def guarded(text: str) -> str:
    """The text with an apostrophe before whatever a spreadsheet would take for a formula."""
    return re.sub(_FORMULA, r"\1'", text)


def tidy(text: str) -> str:
    """A name with composed accents and ordinary spaces, nothing invisible around it, and no guard."""
    if not text.isascii():
        text = re.sub("[\u00a0\u202f]", " ", unicodedata.normalize("NFC", text)).strip(f" {_INVISIBLE}")
    return re.sub(_FORMULA.replace("(?=", "'(?="), r"\1", text) if "'" in text else text


def folded(name: str) -> str:
    """A name without what differs when people type it: case, width, quotes, spaces, markup, a last stop."""
    plain = name if name.isascii() else unicodedata.normalize("NFKC", name).translate(_LOOK_ALIKES)
    plain = _MARKUP.sub("", plain)
    return " ".join(plain.lower().rstrip(".").split()) or name
