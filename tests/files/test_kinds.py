"""Files as other programs and people write them."""

import json

import pytest

import rankwise as rw

ABC = [("A", "B", "C"), ("B", "A", "C"), ("C", "A", "B"), ("A", "C", "B")]
PLACES = ["1,2,3", "2,1,3", "2,3,1", "1,3,2"]
HIGHER = {"higher_is_better": True}


def lines(header, pattern, rows=PLACES):
    return (
        header + "\n" + "".join(pattern.format(row, n=number + 1) + "\n" for number, row in enumerate(rows))
    )


def ticks(mark, blank):
    return [
        ",".join(mark if ballot[place] == item else blank for place in range(3) for item in "ABC")
        for ballot in ABC
    ]


def box_names(pattern):
    return ",".join(pattern.format(item, place) for place in (1, 2, 3) for item in "ABC")


CHOICES = [",".join(ballot) for ballot in ABC]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (lines("V1,Q1_1,Q1_2,Q1_3\nResponseID,Rank-A,Rank-B,Rank-C", "R_{n},{}"), {}),
        (lines("StartDate,Q1_1,Q1_2,Q1_3\nStart Date,Rank - A,Rank - B,Rank - C", "x,{}"), {"columns": "Q1"}),
        (
            lines(
                f"Poll{',' * 9}\n{',Mayor' * 9}\n,{box_names('{}({})')}\nCvrNumber{',NP' * 9}",
                '="{n}",{}',
                ticks("1", "0"),
            ),
            {},
        ),
        (lines(box_names("{}_rank{}"), "{}", ticks("X", "")), {}),
        (
            lines(
                "Cast Vote Record,Mayor Choice 1 of 3,Mayor Choice 2 of 3,Mayor Choice 3 of 3",
                "{n},{}",
                CHOICES,
            ),
            {},
        ),
        (lines("Status,Finished,A,B,C", "0,1,{}"), {}),
        (lines("Q [A],Q [B],Q [C]", "{}").replace("1", "1 (best)"), {}),
        (lines("A,B,C", "{}", [*PLACES[:2], "A,B,C", *PLACES[2:]]), {}),
        (lines("A,B,C", "{}") + "6,9,9\n", {}),
        (lines("who,A,B,C", "v{n},{}") + "Mean,1.5,2.25,2.25\nMin,1,1,1\n", {}),
        (lines("who,A,B,C", "v{n},{}") + "Moyenne,1.5,2.25,2.25\n", {"where": "who!=Moyenne"}),
        ("".join(", ".join(f'"{item}"' for item in ballot) + "\n" for ballot in ABC), {}),
        (lines("user,ranking", 'u{n},"{}"', map(list, ABC)), {}),
        ("Wine,Judge 1,Judge 2,Judge 3,Judge 4,Total\nA,1,2,2,1,6\nB,2,1,3,3,9\nC,3,3,1,2,9\n", {}),
        ("Rank,w,x,y,z\n3,C,C,B,B\n1,A,B,C,A\n2,B,A,A,C\n", {"layout": "lists"}),
        (json.dumps(ABC), {}),
        (
            json.dumps(
                {"version": 1, "ballots": [{"voter": n, "ranking": ballot} for n, ballot in enumerate(ABC)]}
            ),
            {},
        ),
        (json.dumps(dict(zip("wxyz", ABC, strict=True))), {"layout": "lists"}),
        (json.dumps({"columns": list("ABC"), "data": json.loads(f"[[{'],['.join(PLACES)}]]")}), {}),
        (
            "Text\n\n| A | [B](http://b) | `C` |\n|:-|-:|---|\n"
            + lines("", "| {} |").replace(",", " | ")[1:],
            {},
        ),
        ("{}\n=a:[A] # first\n1: a>B>C\n1:[B]>a>C\n1: a/3, B/1, C/5\n1:a/5>C/2>B/0\n2:\n", {}),
        (
            "4 2\n-4\n(x) 1 1 4 2 3 0\n1 2 - 1 3 0\n1 3 1 2 0\n1 1 3 2 0\n0\n"
            '"A" "Lab"\n"B"\n"C"\n"D"\n"Title"\n',
            {},
        ),
    ],
)
def test_one_profile_from_many_programs(file, text, options):
    assert rw.read(file(text, "export.txt"), **options).orders == ABC


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Team,Opponent,Result\nx,y,W\ny,x,L\nx,y,L\nx,y,D\n", {}),
        ("HomeTeam,AwayTeam,HTR,FTR\nx,y,D,H\ny,x,D,A\nx,y,H,A\nx,y,A,D\n", {}),
        (
            "Heim;Gast;Ergebnis\nx;y;2:1\ny;x;0:3\nx;y;9:10\nx;y;0:0\n",
            {"layout": "battles", "columns": "1-3"},
        ),
        (
            "model_a,model_b,winner_model_a,winner_model_b,winner_tie\n"
            "x,y,1,0,0\ny,x,0,1,0\nx,y,0,1,0\nx,y,0,0,1\n",
            {},
        ),
        (
            "date,home,away,home_score,away_score\n2021-12-31,y,x,5,0\n2022-01-01,x,y,1,0\n2022-06-01,y,x,0,2\n"
            "2023-01-01,y,x,1,0\n2023-12-31,x,y,0,0\n2024-01-01,y,x,3,0\n",
            {"where": ["date>=2022", "date<=2023"], **HIGHER},
        ),
        ("winner,loser,result\nx,y,KO\nx,y,points\ny,x,KO\ny,x,Draw\n", {}),
        ("White,Black,Result\nx,y,1-0\ny,x,0-1\ny,x,1-0\nx,y,\u00bd-\u00bd\nx,y,*\n", {"gap_marks": "*"}),
    ],
)
def test_one_log_from_many_programs(file, text, options):
    assert rw.read(file(text), **options) == rw.Pairwise(
        [[0, 2], [1, 0]], ties=[[0, 1], [1, 0]], items=["x", "y"]
    )


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("A,B,C\n1,2,0\n0,1,2\n2,1,0\n", {}, 'gap_marks=\\["0"\\]'),
        ("A,B,C\n1,2,3\n1,-99,2\n", {"layout": "ranks"}, 'gap_marks=\\["-99"\\]'),
        (lines("Absentee,A,B,C", "0,{}"), {}, 'numbers in "Absentee" do not go with them'),
        (lines("who,A,B,C", "v{n},{}") + "Moyenne,1.5,2.25,2.25\n", {}, "mean of each column"),
        ("5 A > B\n3 B > A\n", {}, "hold a number beside"),
        ("5: A, B, C\n3: B, A, C\n2: C, B, A\n", {}, "hold a number beside"),
        ("5,A>B\n3,B>A\n", {}, 'weight="1"'),
        (lines("", "York,{}", CHOICES), {}, "may or may not hold choices"),
        ("Trees\noak,elm,ash\nelm,oak,ash\n", {}, "a title or a ballot"),
        ("A B C\nB A C\nC A B\n", {}, "header_rows=0"),
        ("id,order\n1,2;3;1\n2,1;2;3\n", {}, "places or items"),
        ("Rank 1,Rank 2\nA,B\nB,A\nA/B,C\n", {}, 'overvote_marks=\\["A/B"\\]'),
        ("Rank 1,Rank 2,Rank 3\nA,XX,XX\nB,XX,XX\nA,B,XX\n", {}, '"XX" may be the file\'s own mark'),
        (lines("chosen,rejected", "good {n},bad {n}", range(20)), {}, "occur only once"),
        ("winner,loser\na,b\nDraw,a\n", {}, "an outcome and no side"),
        ("p,q,r\na,b,left\nb,a,right\n", {"layout": "battles", "columns": "p,q"}, '"r" may say who won'),
        ("winner,loser,winner_score,loser_score\na,b,1,1\n", {}, "equal scores"),
        ("model,task,shots,acc\nA,x,0,1\nA,x,5,2\nB,x,0,3\nB,x,5,4\n", HIGHER, 'differ in "shots"'),
        ("model,a,b,c,experts\nA,.1,.2,.3,8\nB,.2,.1,.4,64\n", HIGHER, 'ignore="experts"'),
        ("model,maths,latency\nA,1,2\nB,2,1\n", HIGHER, 'lower is usually better for "latency"'),
        (lines("Status,A,B,C", "Web,{}") + "Survey Preview,1,2,3\n", {}, "Status!=Survey Preview"),
        ("d,winner,loser\n1/2/2022,a,b\n", {"where": "d>=2022-02-01"}, "only a date such as"),
        ("%PDF-1.7", {}, "it is a PDF, which is not read"),
        ("<html><table>", {}, "HTML"),
        ('{"a": 1,}', {}, "line 1, column .* no JSON"),
        ("3 1\n5 1 2 3 0\n3 2 1 0\n", {}, "cut short"),
    ],
)
def test_what_would_be_misread_is_refused(file, text, options, message):
    with pytest.raises(rw.InputError, match=message):
        rw.read(file(text, "export.txt"), unranked="last", **options)


def test_a_comma_in_a_name_does_not_split_a_line_of_orders(file):
    assert rw.read(file("Ann > Lee, Bo > Cy\nCy > Lee, Bo > Ann\n")).items == ("Ann", "Cy", "Lee, Bo")
    assert rw.read(file("a > b,c > d\n1,2\n")).items == ("a > b", "c > d")


def test_voters_have_names_and_weights_by_name(file):
    scores = file("model,mmlu,gsm,arc\nA,1,2,3\nB,2,1,1\nC,,,\n")
    votes = rw.read(scores, weights={"mmlu": 2.5, "*": 1}, **HIGHER)
    assert (votes.voters, votes.weights.tolist(), votes.items) == (
        ("mmlu", "gsm", "arc"),
        [2.5, 1, 1],
        tuple("ABC"),
    )
    assert rw.read(file("task,A,B,C\nx,1,2,\n", "turned.csv"), **HIGHER).items == tuple("ABC")
    assert rw.read(file(lines("judge,A,B,C", "j{n},{}", PLACES[:2]), "ranks.csv")).voters == ("j1", "j2")
    for weights, message in ({"mmlu": 2}, 'no weight for "gsm"'), ({"mlu": 2, "*": 1}, 'given for "mlu"'):
        with pytest.raises(ValueError, match=message):
            rw.read(scores, weights=weights, **HIGHER)


@pytest.mark.parametrize("pairwise", [False, True])
def test_a_log_names_its_judges(file, pairwise):
    log = file("worker,winner,loser\nw2,b,a\nw1,a,b\nw2,b,a\n")
    pairs = rw.read(log, voter="worker", weights={"w1": 5, "*": 1}, pairwise=pairwise)
    assert (pairs.voters, pairs.wins.tolist()) == (("w1", "w2"), [[0, 5], [2, 0]])
    assert rw.read(log).voters is None


def test_best_and_worst_say_nothing_of_the_others(file):
    by_name = rw.read(file("item1,item2,item3,item4,best,worst\na,b,c,d,b,d\n"))
    assert by_name == rw.read(file("alt1,alt2,alt3,alt4,best,worst\na,b,c,d,2,4\n"))
    assert by_name.wins.tolist() == [[0, 0, 0, 1], [1, 0, 1, 1], [0, 0, 0, 1], [0, 0, 0, 0]]
    assert not by_name.ties.any()


@pytest.mark.parametrize(
    "text",
    [
        "# a comment\n1 Q0 x 1 2 t more\n1 Q0 y 2 -inf t more\n",
        "1 x 1 2.0 t\n1 y 2 1.0 t\n",
        "1 0 x 1 2.0 t\n1 0 y 2 1.0 t\n",
    ],
)
def test_runs_as_systems_write_them(file, text):
    votes = rw.read(file(text, "input.txt"), weights={"t": 2})
    assert (votes.orders, votes.voters, votes.n_voters) == ([("x", "y")], ("t",), 2)


@pytest.mark.parametrize("ending", ["abif", "blt", "md"])
def test_written_ballots_read_back(tmp_path, ending):
    names = ["a|b", "*x* [1]", "Lee, Bo", 'say "x"', "é > <b>"]
    votes = rw.Rankings.from_orders(
        [[names[0], set(names[1:3])], names[::-1]], items=names, weights=[3, 1], unranked="last"
    )
    rw.write(votes, path := tmp_path / f"ballots.{ending}")
    assert rw.read(path, unranked="last") == votes
