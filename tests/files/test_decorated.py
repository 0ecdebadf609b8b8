"""Random ballots, in every layout and under any decoration, are read as they were or refused."""

import csv
import io
import json
from collections import Counter
from itertools import combinations
from random import Random

import pytest

import rankwise as rw

NAMES = ["José", "François", "Ann Lee", "oak", "elm", "Müller", "O'Neil", "Lee, Bo", "GPT-4", "B12", "tea"]
ROUNDS = 150


def ranks(ballots, items, random):
    gap = random.choice(["", "", "NA", "-", "0", "-99", "99", "x", "not ranked"])
    name = random.choice(["{}", "Rank these [{}]"]).format
    rows = [[ballot.index(item) + 1 if item in ballot else gap for item in items] for ballot in ballots]
    return [list(map(name, items)), *rows], {"gap_marks": [gap]}


def orders(ballots, items, random):
    gap = random.choice(["", "", "undervote", "N/A", "0", "blank", "skipped"])
    width, name = max(2, *map(len, ballots)), random.choice(["Rank {}", "choice_{}", "Pref{}"]).format
    rows = [ballot + [gap] * (width - len(ballot)) for ballot in ballots]
    return [[name(place + 1) for place in range(width)], *rows], {"gap_marks": [gap]}


def chains(ballots, items, random):
    mark = random.choice([" > ", ">", ";"])
    return [["ranking"], *([mark.join(ballot)] for ballot in ballots)], {
        "layout": "orders",
        "columns": "ranking",
    }


def boxes(ballots, items, random):
    grid = [(place, item) for place in range(len(items)) for item in items]
    rows = [[int(ballot[place : place + 1] == [item]) for place, item in grid] for ballot in ballots]
    return [[f"{item} ({place + 1})" for place, item in grid], *rows], {"layout": "boxes"}


def lists(ballots, items, random):
    rows = [[(ballot[place:] or [""])[0] for ballot in ballots] for place in range(max(map(len, ballots)))]
    return [[f"study {letter}" for letter in "ABCDEFGHIJKLMNOP"[: len(ballots)]], *rows], {"layout": "lists"}


def judges(ballots, items, random):
    rows = [
        [item, *(ballot.index(item) + 1 if item in ballot else "" for ballot in ballots)] for item in items
    ]
    header = [random.choice(["Wine", "candidate"]), *(f"Judge {number}" for number in range(len(ballots)))]
    return [header, *rows], {"layout": "ranks", "items_in": "rows"}


def long_ranks(ballots, items, random):
    rows = [
        [f"v{voter}", item, place]
        for voter, ballot in enumerate(ballots)
        for place, item in enumerate(ballot, 1)
    ]
    return [["voter", "item", "rank"], *rows], {}


def scores(ballots, items, random):
    gap = random.choice(["", "-", "N/A", "OOM"])
    rows = [
        [item, *(0.95 - ballot.index(item) / 8 if item in ballot else gap for ballot in ballots)]
        for item in items
    ]
    header = ["model", *(f"task {number}" for number in range(len(ballots)))]
    return [header, *rows], {"higher_is_better": True, "gap_marks": [gap]}


def _pairs(ballots, items):
    for ballot in ballots:
        rest = [item for item in items if item not in ballot]
        yield from (pair for pair in combinations(ballot + rest, 2) if pair[0] in ballot)


def battles(ballots, items, random):
    header, won, lost = random.choice(
        [
            ("left right winner", "left", "right"),
            ("home away result", "H", "A"),
            ("team1 team2 score", "2-1", "0-3"),
        ]
    )
    rows = [[a, b, won] if random.random() < 0.5 else [b, a, lost] for a, b in _pairs(ballots, items)]
    return [header.split(), *rows], {}


def wins(ballots, items, random):
    won = Counter(_pairs(ballots, items))
    return [
        ["a", "b", "wins_a", "wins_b"],
        *([a, b, won[a, b], won[b, a]] for a, b in combinations(items, 2)),
    ], {}


def matrix(ballots, items, random):
    won = Counter(_pairs(ballots, items))
    return [["", *items], *([a, *(won[a, b] for b in items)] for a in items)], {}


def decorated(rows, layout, random):
    """The table with what people add to one."""
    header, *body = rows
    by_row = layout in (ranks, orders, chains, boxes, long_ranks, battles, wins)
    if layout in (ranks, scores, judges) and random.random() < 0.3:
        cells = [[cell for cell in column if not isinstance(cell, str)] for column in zip(*body, strict=True)]
        body.append([round(sum(column) / len(column), 2) if column else "" for column in cells])
        if layout is ranks:
            header, body = ["who", *header], [[f"v{number}", *row] for number, row in enumerate(body)]
        body[-1][0] = random.choice(["Average", "Mean", "**Total**"])
    elif by_row and random.random() < 0.5:
        start, name = random.choice([0, 1, 1001]), random.choice(["id", "ID", "Respondent ID", "#", ""])
        header, body = [name, *header], [[start + number, *row] for number, row in enumerate(body)]
    if by_row and random.random() < 0.3:
        header, body = (
            [*header, "comment"],
            [[*row, random.choice(["", "fine", "no, thanks"])] for row in body],
        )
    for _ in range(random.choice([0, 0, 2])):
        body.insert(random.randint(0, len(body)), [""] * random.choice([0, len(header)]))
    return [
        *random.choice([[], [], [["Results of 2024"], []], [["Spring survey", *[""] * (len(header) - 1)]]]),
        header,
        *body,
    ]


def saved(rows, random):
    writer = csv.writer(
        text := io.StringIO(), delimiter=random.choice(",,;\t"), lineterminator=random.choice(["\n", "\r\n"])
    )
    writer.writerows(rows)
    return text.getvalue().encode(random.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def as_json(rows):
    return "".join(json.dumps(dict(zip(rows[0], row, strict=True))) + "\n" for row in rows[1:]).encode()


def as_markdown(rows):
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return ("# Results\n\n" + "".join(f"| {' | '.join(map(str, row))} |\n" for row in lines)).encode()


def wins_of(data):
    wins = data.pairwise().wins
    return {
        (a, b): wins[i, j] for i, a in enumerate(data.items) for j, b in enumerate(data.items) if wins[i, j]
    }


@pytest.mark.parametrize(
    "layout", [ranks, orders, chains, boxes, lists, judges, long_ranks, scores, battles, wins, matrix]
)
def test_the_same_ballots_or_an_error(layout):
    read = 0
    for seed in range(ROUNDS):
        random = Random(seed)
        items, short = random.sample(NAMES, random.randint(3, 6)), random.random() < 0.6
        sizes = [
            len(items),
            *(random.randint(1, len(items)) if short else len(items) for _ in range(random.randint(3, 14))),
        ]
        ballots = [random.sample(items, size) for size in sizes]
        random.shuffle(ballots)
        rows, truth = layout(ballots, items, random)
        kind = random.choice([None, None, None, as_json, as_markdown])
        content = kind(rows) if kind else saved(decorated(rows, layout, random), random)
        expected = rw.Rankings.from_orders(ballots, unranked="last")
        for options in {}, truth:
            try:
                data = rw.read(io.BytesIO(content), unranked="last", **options)
            except rw.InputError:
                continue
            assert (set(data.items), wins_of(data)) == (set(items), wins_of(expected)), (
                seed,
                options,
                content,
            )
            assert not isinstance(data, rw.Rankings) or data.orders == expected.orders, (
                seed,
                options,
                content,
            )
            read += options is truth
    assert read > 0.85 * ROUNDS
