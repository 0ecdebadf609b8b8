"""Each file is read right by the second try, following only what the error says."""

import json
import shlex
from pathlib import Path

import pytest

import rankwise as rw
from rankwise._errors import Option
from rankwise.cli.flags import as_flag
from rankwise.cli.main import run

CASES = Path(__file__).parent / "cases"
LAST, HIGHER = {"unranked": "last"}, {"higher_is_better": True}
TREES = "oak elm ash"

# The file, the offer that its owner would take, and its voters, order and cost.
MADE_UP = [
    ("average-row.csv", {}, 12, "Tea Coffee Cocoa", 6),
    ("ballots.abif", {}, 9, TREES, 9),
    ("ballots.blt", {}, 9, TREES, 9),
    ("battles.jsonl", {}, 3, TREES, 0),
    ("best-worst.csv", {}, 3, f"{TREES} fir", 1),
    ("directions.csv", {}, 3, "A B C", 0),
    ("drawn-winners.csv", {}, 3, "b a", 0),
    ("facts-among-scores.csv", HIGHER, 1, TREES, 0),
    ("home-draw-away.csv", {}, 4, "Y X Z", 0),
    ("invisible-space.csv", {}, 3, "Milk Tea", 1),
    ("lists-in-columns.csv", {"layout": "lists"}, 3, "GA GB GC GD", 2),
    ("loose-ties.csv", {}, 4, f"{TREES} fir", 2),
    ("marks.csv", LAST, 3, TREES, 2),
    ("non-finishers.csv", {"gap_marks": ["NC", "DQ"], **LAST}, 3, TREES, 2),
    ("own-overvote-mark.csv", {"overvote_marks": ["ov"], **LAST}, 4, TREES, 2),
    ("score-line.csv", {}, 3, TREES, 0),
    ("scores.md", HIGHER, 3, "oak elm", 1),
    ("separator-inside-cells.csv", {}, 21, f"{TREES} fir yew box", 21),
    ("short-first-ballot.csv", LAST, 4, "elm ash oak fir", 4),
    ("spreads.csv", HIGHER, 2, "A B C", 0),
    ("two-metrics.csv", {"where": ["metric=acc"], **HIGHER}, 1, "A B", 0),
    ("two-names-in-a-cell.csv", LAST, 4, TREES, 4),
    ("two-questions.csv", {"columns": "Order the trees"}, 3, TREES, 2),
    ("western-names.csv", {}, 60, "François Hélène Zoé", 40),
    ("win-counts.csv", {}, 13, TREES, 2),
    ("zero-is-unranked.csv", {"gap_marks": ["0"], **LAST}, 10, f"{TREES} fir", 4),
]
CARS = {"layout": "battles", "columns": "Item1 ID,Item2 ID", "where": ["Is Control!=1"]}

# The same, with the number of items in place of the order. None is not checked.
REAL = [
    ("exports/arena-battles.jsonl", {}, 2_136, 5, 347),
    ("exports/classifiers.md", HIGHER, 85, 9, 504),
    ("exports/clear-ballot.csv", LAST, 50, 10, 604),
    ("exports/formula-1.csv", {"gap_marks": ["NC", "DQ"], "unranked": "unknown"}, 22, 22, 601),
    ("exports/llm-base-models.csv", HIGHER, 8, 148, None),
    ("exports/premier-league.csv", {}, 380, 20, 63),
    ("exports/rctab.csv", LAST, 945, 9, 13_857),
    ("exports/votekit-albany.csv", LAST, 7_159, 5, 21_948),
    ("tables/apa-1980-all.csv", LAST, 15_449, 5, 53_206),
    ("tables/cars-10.csv", CARS, 2_675, 10, 926),
    ("tables/cars-20.csv", CARS, 2_206, 20, None),
    ("tables/classifiers-long.csv", {"value": "accuracy", **HIGHER}, 128, 8, 824),
    ("tables/classifiers-wide.csv", HIGHER, 128, 8, 824),
    ("tables/football.csv", HIGHER, 19_362, 319, None),
    ("tables/llm-leaderboard.csv", HIGHER, 14, 52, None),
    ("tables/llmfao-battles.csv", {}, 8_931, 59, 1_438),
    ("tables/minneapolis-2013.csv", LAST, 79_415, 36, None),
    ("tables/starwars-survey.csv", LAST, 836, 6, 4_240),
]


def flags(options):
    return shlex.split(" ".join(as_flag(Option(*pair)) for pair in options.items()))


def second_try(path, taken):
    """The reading under the offer ``taken``, which the first error must make. All its offers must read."""
    if taken:
        with pytest.raises(rw.InputError) as first:
            rw.read(path)
        assert taken in first.value.cures
        assert all(as_flag(Option(*pair)) in first.value.text(as_flag) for pair in taken.items())
        for cure in first.value.cures:
            rw.read(path, **cure)
    return rw.io.load(path, **taken)


@pytest.mark.parametrize(
    ("name", "taken", "voters", "order", "cost"), MADE_UP, ids=[row[0] for row in MADE_UP]
)
def test_made_up_files(name, taken, voters, order, cost, capsys):
    loaded = second_try(CASES / name, taken)
    # Where several orders are as good, the one given is among them.
    assert (loaded.account.n_voters, rw.kemeny(loaded.data).cost) == (voters, cost)
    assert loaded.data.pairwise().cost(order.split()) == cost
    assert run(["consensus", str(CASES / name), "--method", "kemeny", "--json", *flags(taken)]) == 0
    assert json.loads(capsys.readouterr().out)["cost"] == cost


def test_no_case_is_left_out():
    assert {path.name for path in CASES.glob("[a-z]*")} == {name for name, *_ in MADE_UP}


@pytest.mark.parametrize(("name", "taken", "voters", "items", "cost"), REAL, ids=[row[0] for row in REAL])
def test_real_files(data_dir, name, taken, voters, items, cost):
    loaded = second_try(data_dir / name, taken)
    assert (loaded.account.n_voters, loaded.account.n_items) == (voters, items)
    assert cost is None or rw.kemeny(loaded.data).cost == cost


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("zero-is-unranked.csv", {"layout": "ranks"}, "count from 1"),
        ("zero-is-unranked.csv", {"higher_is_better": False}, "count from 1"),
        ("lists-in-columns.csv", {"layout": "orders", **LAST}, 'layout="lists"'),
        ("two-metrics.csv", {"repeats": "mean", **HIGHER}, 'differ in "metric"'),
        ("two-metrics.csv", {"where": "metric=latency", **HIGHER}, "lower is usually better"),
        ("drawn-winners.csv", {"columns": "winner,loser"}, "some rows are draws"),
        ("ballots.abif", {"layout": "orders", **LAST}, "hold a number beside"),
        ("marks.csv", {"layout": "ranks", **LAST}, "boxes"),
        ("non-finishers.csv", {"gap_marks": "NC,DQ", **HIGHER}, "lower is usually better"),
    ],
)
def test_no_option_switches_the_checks_off(name, options, message):
    with pytest.raises(rw.InputError, match=message):
        rw.read(CASES / name, **options)


def test_a_cure_that_leads_nowhere_is_not_offered(file):
    with pytest.raises(rw.InputError) as error:
        rw.read(file("name,x,y\nA,0.5,0.7\nA,0.4,0.1\nB,1,2\n"), higher_is_better=True)
    assert error.value.cures == [{"items_in": "columns"}]
