"""The library's keywords, spelled as flags."""

import re
import shlex
from dataclasses import fields

from rankwise._errors import Option
from rankwise.io.request import Request

_KEYWORDS = "|".join(field.name for field in fields(Request) if field.name not in ("source", "items")) + (
    "|method|k|points|start|damping|prior|center|radius|certify|time_limit|n_jobs|random_state"
    "|n_buckets|shape|max_dimension|tolerance|tie_cost|n_resamples|confidence|resample"
)
# Quoted text is the user's own, and is matched only so that it is passed over.
_MENTION = re.compile(
    rf"""
    (?<![^\s(])(?P<keyword>{_KEYWORDS})
    (?: =(?: "(?P<text>[^"]*)" | (?P<word>True|False|\d+)(?!\.?\w) | (?![\w]) )
      | (?=[ ](?:must|cannot|lists|leaves)\b) )
    | (?<!\S)(?P<bare>time_limit|n_jobs|random_state|n_buckets|max_dimension)(?![^\s,;])
    | "[^"]*"
    """,
    re.VERBOSE,
)
_FLAGS = {"n_buckets": "--buckets"}
_PHRASES = {
    "higher_is_better=False": "--lower-is-better",
    "higher_is_better= names": "a direction is given for",
    "higher_is_better= gives no direction": "there is no direction",
    'add them, or "*" for all others': "add --higher-is-better or --lower-is-better for all others",
}


def flag(keyword: str) -> str:
    return _FLAGS.get(keyword, f"--{keyword.replace('_', '-')}")


def as_flag(option: Option) -> str:
    """An option as it is typed on the command line."""
    return flag(option.name) + ("" if option.value in (..., True) else f" {shlex.quote(str(option.value))}")


def _spell(found: re.Match[str]) -> str:
    keyword, value = found["keyword"] or found["bare"], found["text"] or found["word"]
    if keyword is None or (found["keyword"] and "=" not in found[0] and found.start() > 0):
        return found[0]
    return flag(keyword) if value in (None, "True") else f"{flag(keyword)} {shlex.quote(value)}"


def as_flags(message: str) -> str:
    """A message of the library, with ``unranked="last"`` as ``--unranked last``."""
    for phrase, spelling in _PHRASES.items():
        message = message.replace(phrase, spelling)
    return _MENTION.sub(_spell, message)
