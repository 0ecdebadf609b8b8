import csv

import pytest

import rankwise as rw

CLASSIFIERS = "resnet fcn mlp encoder cnn twiesn mcdcnn tlenet"


@pytest.mark.parametrize(
    ("name", "options", "order", "cost"),
    [
        ("apa-1980-complete", {}, "A C E D B", 26_967),
        ("apa-1980-all", {"unranked": "last"}, "C A E D B", 53_206),
        ("apa-1980-all", {"unranked": "unknown"}, "C A E D B", 31_240),
        ("starwars-survey", {"unranked": "last"}, None, 4_240),
        ("starwars-survey", {"unranked": "unknown", "columns": "10-15"}, None, 4_238),
        ("classifiers-wide", {"higher_is_better": True}, CLASSIFIERS, 824),
        ("classifiers-long", {"higher_is_better": True, "value": "accuracy"}, CLASSIFIERS, 824),
        ("llmfao-battles", {}, None, 1_438),
        ("cars-10", {"layout": "battles", "columns": "Item*", "where": "Is Control=0"}, None, 926),
    ],
)
def test_known_consensus(data_dir, name, options, order, cost):
    best = rw.kemeny(rw.read(data_dir / "tables" / f"{name}.csv", **options))
    assert best.cost == cost
    assert order is None or " ".join(best.order) == order


def test_a_survey_export_is_accounted_for(data_dir):
    loaded = rw.io.load(data_dir / "tables/starwars-survey.csv", unranked="last")
    account = loaded.account
    assert (account.n_voters, account.blank_rows, len(account.ignored_columns)) == (836, 350, 31)
    assert [name.split()[3] for name in rw.kemeny(loaded.data).order] == ["V", "IV", "VI", "I", "II", "III"]


def test_a_cast_vote_record_equals_a_plain_reading(data_dir):
    with open(path := data_dir / "tables/minneapolis-2013.csv", newline="") as file:
        rows = list(csv.reader(file))[1:]
    orders = [[name for name in dict.fromkeys(row) if name not in ("undervote", "overvote")] for row in rows]
    assert rw.read(path, unranked="last") == rw.Rankings.from_orders(filter(None, orders), unranked="last")


def test_runs_equal_a_plain_reading(data_dir):
    topics = rw.io.load(data_dir / "tables/trec", unranked="last").groups
    assert len(topics) == 5
    runs = [
        list(map(str.split, path.read_text().splitlines()))
        for path in sorted((data_dir / "tables/trec").iterdir())
    ]
    for topic, votes in topics.items():
        scores = [{line[2]: float(line[4]) for line in run if line[0] == topic} for run in runs]
        assert votes.orders == rw.Rankings.from_scores(scores, higher_is_better=True).orders
