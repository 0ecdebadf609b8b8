"""Rules on the command line, and in `rank`."""

from pathlib import Path

import pytest

import rankwise as rw
from rankwise.cli.constraints import Constraints
from rankwise.constraints import Before, Parity, Quota, Within

ITEMS = ["tea", "Coffee", "milk, hot", "day before yesterday", 7]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("TEA  before coffee", Before("tea", "Coffee")),
        ("day before yesterday before 7", Before("day before yesterday", 7)),
        ("tea after day before yesterday", Before("day before yesterday", "tea")),
        ("milk, hot in top 2", Within("milk, hot", 1, 2)),
        ("tea in places 2-3", Within("tea", 2, 3)),
        ("tea in place 2", Within("tea", 2, 2)),
        ("tea in place 2 or better", Within("tea", 1, 2)),
        ("tea in place 2 or lower", Within("tea", 2)),
        ('At most 0 of "milk, hot", 7 in the top 2', Quota(["milk, hot", 7], 2, at_most=0)),
        ("at least 1 and at most 1 of tea, 7 in the top 3", Quota(["tea", 7], 3, 1, 1)),
        ("parity within 5% for tea, 7", Parity(["tea", 7], 0.05)),
        ("parity for tea", Parity(["tea"])),
    ],
)
def test_rules_in_words(text, rule):
    assert Constraints((text,)).on(ITEMS, []) == [rule]
    if "milk" not in text:
        assert Constraints((str(rule),)).on(ITEMS, []) == [rule]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_of_rules_with_groups_from_a_column(command, encoding):
    Path("rules.txt").write_text(
        "# Ours\r\n\r\nat least 1 of Kind = dairy in the top 1\r\n", encoding=encoding
    )
    Path("drinks.csv").write_text("Drinks\n\nkind;name\nleaf;Tea\nDairy;milk\nbean;coffee\ndairy;kefir\n")
    found = command("consensus votes.csv --constraints rules.txt --attributes drinks.csv --json").json
    assert (found["order"], found["price"], found["optimal"]) == (["milk", "tea", "coffee"], 6, True)
    assert found["binding"] == found["constraints"] == ["at least 1 of milk in the top 1"]


def test_groups_come_from_the_data_file(command):
    Path("models.csv").write_text("model,licence,a,b\nx,closed,9.5,9.1\ny,closed,7.5,8.2\nz,open,1.5,2.5\n")
    done = command("consensus models.csv --higher-is-better --json --constraint", "parity for licence=open")
    assert done.json["order"] == ["x", "z", "y"]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (["tee before milk"], '"tee" is not an item; give one such as tea'),
        (["tea wins"], "this is no rule"),
        (["tea in place 4"], "there are 3 items"),
        (["parity for kind=leaf"], "votes.csv has no row for"),
        (["tea in place 1", "milk in top 2", "coffee before tea"], "tea in place 1; coffee before tea; drop"),
    ],
)
def test_bad_rules_are_named(command, rules, message):
    done = command("consensus votes.csv", *(part for rule in rules for part in ("--constraint", rule)))
    assert (done.status, done.out.count("rank ")) == (1, 0)
    assert message in done.err


def test_the_proof_and_the_report_state_the_rules(command):
    assert not command("consensus votes.csv --constraint 'milk before tea' --certify proof.json").status
    assert command("verify votes.csv proof.json").out.endswith("rules costs less\nrule: milk before tea\n")
    page = command("report votes.csv --constraint 'milk before tea' -o -").out
    assert "<li>milk before tea</li>" in page
    assert "at a price of 2 over the free optimum" in page


def test_explain(command):
    assert command("explain votes.csv --for Milk --json").json["extra_costs"] == [6, 2, 0]
    found = command("explain votes.csv --for coffee --reach 1 --json").json
    assert found["pairs"] == [
        {"rises": "coffee", "falls": "tea", "votes_for": 2, "votes_against": 3, "extra_cost": 1}
    ]
    assert command("explain votes.csv").status == 2


def test_a_checkpoint_is_never_an_input(command, hard):
    assert command("consensus hard.soc --checkpoint state --time-limit 0.2").status == 3
    assert "other data" in command("consensus votes.csv --checkpoint state").err
    assert "never overwritten" in command("consensus votes.csv --checkpoint votes.csv").err


@pytest.mark.parametrize("method", [None, "kemeny"])
def test_rank_meets_rules_on_data_with_gaps(method):
    votes = rw.Rankings.from_orders(
        [["a", "b"], ["b", "c"], ["c", "d"]],
        items=[*"abcd", "idle"],
        weights=[30, 40, 50],
        unranked="unknown",
    )
    assert rw.rank(votes, method=method, constraints=[Before("a", "d")]).order == ("a", "b", "c", "d", "idle")
    found = rw.rank(votes, method=method, constraints=[Before("b", "a"), Within("idle", 2, 2)])
    assert found.order[1] == "idle"
    assert found.order.index("b") < found.order.index("a")
    assert sum(found.tiers, ()) == found.order
    assert ((found.low <= found.ranks) & (found.ranks <= found.high)).all()
    assert "binding: b before a" in found.notes
    with pytest.raises(ValueError, match="do not apply to borda"):
        rw.rank(votes, method="borda", constraints=[Before("a", "d")])


def test_a_rule_does_not_blur_what_the_data_say():
    from rankwise.report import build_report

    report = build_report(rw.datasets.political_goals(), constraints=[Within("Protect free speech", worst=1)])
    table = report.consensus.to_dict()
    assert (table["low"], table["high"]) == ([1, 1, 2, 3], [4, 2, 3, 4])
    assert "is first under the rules" in report.html()
    assert "little evidence" not in report.html()
