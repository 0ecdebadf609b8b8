"""Headers of several rows that particular programs write. Each function gives the header and its height."""

import re
from collections import Counter

from rankwise.io import words
from rankwise.io.table.table import Header

Rows = list[list[str]]


def qualtrics(rows: Rows) -> tuple[Header, int] | None:
    """Codes such as ``Q1_2``, then texts such as ``Question - item``, then, in CSV, a row of import ids."""
    if len(rows) < 3:
        return None
    codes, texts, third = rows[:3]
    import_ids = "ImportId" in third[0]
    if not import_ids and not (
        codes[0][:1].isalpha()
        and words.says(codes[0], words.QUALTRICS)
        and all(text[:1].isalpha() or len(text) > 10 for code, text in zip(codes, texts, strict=True) if code)
        and any(re.fullmatch(r"Q[\d.]+_\d+", c) and "-" in text for c, text in zip(codes, texts, strict=True))
    ):
        return None
    stems = [code.rpartition("_")[0] if re.fullmatch(r".+_\d+", code) else "" for code in codes]
    parts = {stem: [t for s, t in zip(stems, texts, strict=True) if s == stem] for stem in set(stems) - {""}}
    prompts = {stem: _prompt(own) for stem, own in parts.items()}
    titles = {stem: " ".join(prompt.rstrip(" -").split()) for stem, prompt in prompts.items()}
    shared, names = Counter(titles.values()), []
    for stem, code, text in zip(stems, codes, texts, strict=True):
        if stem and prompts[stem]:
            title = titles[stem] if shared[titles[stem]] == 1 and " [" not in titles[stem] else stem
            text = f"{title} [{text[len(prompts[stem]) :].strip()}]"
        names.append(text or code)
    return Header(tuple(names), aliases=tuple(codes)), 2 + import_ids


def _prompt(texts: list[str]) -> str:
    """What the texts of one question share, up to the dash before the item."""
    first, last = min(texts), max(texts)
    shared = first[
        : next((at for at, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))
    ]
    dash = " - " if " - " in shared else "-"
    return shared[: shared.rfind(dash) + len(dash)] if dash in shared else ""


def dominion(rows: Rows) -> tuple[Header, int] | None:
    """The election, the contests, names such as ``Ann Lee(2)``, then other columns' names and parties."""
    if len(rows) < 5 or rows[2][0] or not words.says(rows[3][0], words.IDENTIFIER):
        return None
    names = (f"{contest} [{box}]" if box else own for contest, box, own in zip(*rows[1:4], strict=True))
    return (Header(tuple(names)), 4) if any(re.fullmatch(r".+\(\d+\)", box) for box in rows[2]) else None


EXPORTS = (qualtrics, dominion)
