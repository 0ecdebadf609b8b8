import csv
import io
import json
from pathlib import Path

import pytest

import rankwise as rw
from rankwise.rules import METHODS


def test_table(command):
    assert command("consensus votes.csv --method kemeny") == (
        0,
        "read votes.csv as orders: 5 voters, 3 items\n"
        '  items: "coffee", "milk", "tea"\n  first ballot: tea > coffee > milk\n\n'
        "rank  item\n   1  tea\n   2  coffee\n   3  milk\n\n"
        "cost 4, proved optimal\nno other order is as good\n",
        "",
    )


def test_output_for_scripts_holds_nothing_else(command):
    done = command("consensus votes.csv --json")
    expected = {"order": ["tea", "coffee", "milk"], "cost": 4, "lower_bound": 4, "optimal": True}
    assert done.json.items() >= expected.items()
    assert done.json["read"]["n_voters"] == 5
    assert "5 voters, 3 items" in done.err
    done = command("consensus votes.csv --csv")
    assert (
        done.out
        == "rank,item,best,worst,low,high,tier\n1,tea,1,1,1,3,1\n2,coffee,2,2,1,3,1\n3,milk,3,3,1,3,1\n"
    )
    assert "cost 4, proved optimal" in done.err


@pytest.mark.parametrize(
    ("name", "start"),
    [("o.json", '{"'), ("o.CSV", "rank,item"), ("o.tsv", "rank\titem"), ("o.txt", "rank  ")],
)
def test_the_ending_sets_the_format(command, name, start):
    assert command("consensus votes.csv -o", name)[:2] == (0, "")
    assert Path(name).read_text().startswith(start)


def test_example_is_labelled_as_generated(command):
    done = command("consensus --example")
    assert done.status == 0
    assert "generated data" in done.out
    assert f"cost {rw.kemeny(rw.datasets.generated_leaderboard()).cost:,}, proved optimal" in done.out


def test_other_optima(command):
    assert "2 orders have this cost, and differ in places 2-3" in command("consensus tied.csv").out
    found = command("consensus tied.csv --json").json
    assert (found["unique"], found["places"]) == (False, [[1, 1], [2, 3], [2, 3], [4, 4]])


def test_pairs_never_compared(command):
    done = command("consensus partial.csv --unranked unknown --json")
    assert (done.status, done.json["optimal"], done.json["status"]) == (0, False, "estimated")
    assert "an estimate: 1 of the 3 pairs never met" in done.json["notes"][0]
    assert "proved" not in command("consensus partial.csv --unranked unknown").out
    assert "never met" not in command("consensus partial.csv --unranked last").out


@pytest.mark.parametrize("flags", ["--method kemeny", "--certify proof.json", "--center a,b,c"])
def test_the_raw_counts_are_solved_when_asked_for(command, flags):
    done = command(f"consensus partial.csv --unranked unknown {flags}")
    assert "cost 0, proved optimal" in done.out
    assert "1 of the 3 pairs never met; this order takes the counts as they are" in done.out


def test_only_the_default_has_a_time_limit(command, hard, monkeypatch):
    monkeypatch.setattr("rankwise.cli.consensus.TIME_LIMIT", 0.0)
    done = command("consensus hard.soc --json")
    assert (done.status, done.json["status"]) == (3, "time_limit")
    assert done.json["lower_bound"] < done.json["cost"]
    assert command("consensus --example --method kemeny --ties-time-limit 0").status == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(
    "line", ["consensus votes.csv -o", "consensus votes.csv --certify", "report votes.csv -o"]
)
def test_a_failed_write_still_prints_the_result(command, line):
    done = command(line, "/dev/full")
    assert done.status == 1
    assert "1  tea" in done.out
    assert done.err.endswith("error: /dev/full: No space left on device\n")


def test_other_optima_left_unsettled(command):
    done = command("consensus --example --ties-time-limit 0")
    assert done.status == 0
    assert "proved optimal" in done.out
    assert "not settled in the time given" in done.out


def test_not_proved_has_its_own_status(command, hard):
    done = command("consensus hard.soc --time-limit 0.05 --json --certify proof.json")
    found = done.json
    assert (done.status, found["optimal"], found["unique"]) == (3, False, None)
    assert found["lower_bound"] < found["cost"] == rw.read(hard).pairwise().cost(found["order"])
    assert not Path("proof.json").exists()


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"positional"}))
def test_each_method(command, method):
    found = command("consensus votes.csv --json --method", method).json
    result = rw.aggregate(rw.read("votes.csv"), method)
    assert (tuple(found["order"]), found["cost"]) == (result.order, result.cost)
    assert found["optimal"] == (method == "kemeny")


def test_options_of_a_method(command):
    assert (
        command("consensus votes.csv --json --method positional --points 0,0,-1").json["order"][0] == "coffee"
    )
    assert command("consensus votes.csv --json --method k-approval --k 1").json["scores"] == [3, 2, 0]


def test_center_and_radius(command):
    Path("order.txt").write_text("milk\ncoffee\n\ntea\n")
    Path("order.json").write_text(json.dumps({"order": ["milk", "coffee", "tea"]}, indent=1))
    for center in ("milk, coffee,tea", "order.txt", "order.json"):
        done = command("consensus votes.csv --json --radius 1 --center", center)
        assert (done.status, done.json["status"]) == (3, "optimal_in_ball")
        assert done.json["order"] == ["coffee", "milk", "tea"]
    assert command("consensus votes.csv --json --radius 0 --center borda").json["order"][0] == "coffee"


def test_center_names_numbered_items(command):
    Path("matrix").write_text("3\n0 2 2\n1 0 2\n1 1 0\n")
    assert command("consensus matrix --json --center 2,1,0 --radius 0").json["order"] == [2, 1, 0]


def test_directions_by_benchmark(command):
    line = "consensus scores.csv --json --higher-is-better"
    votes = rw.read("scores.csv", higher_is_better={"*": True, "latency": False})
    assert command(line, "--lower-is-better-for", "lat*").json["cost"] == rw.kemeny(votes).cost == 2
    assert command(line, "--higher-is-better-for", "latency").json["cost"] == 1
    assert "pass --higher-is-better --lower-is-better-for latency if so" in command(line).err
    assert command("consensus scores.csv --json --lower-is-better").json["order"][0] == "small"


def test_groups(command):
    groups = command("consensus towns.csv --group-by town --json").json["groups"]
    assert {town: found["order"][0] for town, found in groups.items()} == {"Oslo": "coffee", "York": "tea"}
    rows = list(csv.DictReader(io.StringIO(command("consensus towns.csv --group-by town --csv").out)))
    assert [(row["group"], row["item"]) for row in rows][::2] == [("Oslo", "coffee"), ("York", "tea")]
    assert list(command("consensus towns.csv --group-by town --group York --json").json["groups"]) == ["York"]


def test_runs_are_written_back_as_a_run(command):
    run = "7 Q0 d1 1 2 rankwise\n7 Q0 d2 2 1 rankwise\n8 Q0 d2 1 2 rankwise\n8 Q0 d3 2 1 rankwise\n"
    done = command("consensus runs/one.run runs/two.run")
    assert done.out == run
    assert "topic 8: cost 0, proved optimal" in done.err
    command("consensus runs --method borda -o fused.run")
    assert Path("fused.run").read_text() == run
    assert "topic 7\nrank  item" in command("consensus runs --table").out


def test_ctrl_c_between_groups_keeps_the_finished_ones(command, monkeypatch):
    results = [rw.rank(rw.io.load("runs").groups["7"])]

    def once(*_, **__):
        if not results:
            raise KeyboardInterrupt
        return results.pop()

    monkeypatch.setattr(rw, "rank", once)
    done = command("consensus runs -o fused.run")
    assert (done.status, done.out) == (130, "7 Q0 d1 1 2 rankwise\n7 Q0 d2 2 1 rankwise\n")
    assert "1 group not reached" in done.err
    assert not Path("fused.run").exists()


@pytest.mark.parametrize(
    ("name", "flags", "cost"),
    [
        ("preflib/00015-00000059.soc", "", 982),
        ("tables/classifiers-wide.csv", "--higher-is-better", 824),
        ("tables/apa-1980-complete.csv", "", 26967),
        ("tables/apa-1980-all.csv", "--unranked last", 53206),
        ("tables/apa-1980-all.csv", "--unranked unknown --pairwise", 31240),
        ("tables/starwars-survey.csv", "--unranked last", 4240),
        ("tables/starwars-survey.csv", "--unranked unknown --columns 10-15", 4238),
        ("tables/llmfao-battles.csv", "", 1438),
        ("tables/cars-10.csv", "--layout battles --columns 2,3 --where 'Is Control=0'", 926),
    ],
)
def test_real_files(command, data_dir, name, flags, cost):
    done = command(f"consensus --method kemeny --ties-time-limit 0 {flags}", data_dir / name)
    assert done.status == 0, done.err
    assert f"cost {cost:,}, proved optimal" in done.out
