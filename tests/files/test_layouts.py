import inspect
import io

import numpy as np
import pytest

import rankwise as rw

ABC = [("A", "B", "C"), ("B", "A", "C"), ("C", "A", "B")]
TIE = frozenset("BC")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("A,B,C\n1,2,3\n2,1,3\n2,3,1\n", {}),
        ("A,B,C\n0,1,2\n1,0,2\n1,2,0\n", {"layout": "ranks"}),
        ("A,B,C\n10,20,30\n20,10,30\n20,30,10\n", {"layout": "ranks"}),
        ("id,A,B,C,Age,note\n1,1,2,3,40,x\n2,2,1,3,31,\n3,2,3,1,77,y\n", {}),
        (",A,B,C\n0,1,2,3\n1,2,1,3\n2,2,3,1\n", {}),
        ("who,A,B,C\nx,1,2,3\ny,2,1,3\nz,2,3,1\nTotal,5,6,7\n", {"layout": "ranks"}),
        (
            "Time,Rank [A],Rank [B],Rank [C],Happy?\nx,1st,2nd,3rd,4\ny,2nd,1st,3rd,1\nz,2nd,3rd,1st,2\n",
            {},
        ),
        ("RespondentID,Rank,,,Sex\n,A,B,C,Response\n91,1,2,3,f\n92,2,1,3,m\n93,2,3,1,f\n94,,,,m\n", {}),
        ("item,x,y,z\nA,1,2,2\nB,2,1,3\nC,3,3,1\n", {"layout": "ranks", "items_in": "rows"}),
        (
            "voter,item,rank\nx,A,1\nx,B,2\nx,C,3\ny,A,2\ny,B,1\ny,C,3\nz,C,1\nz,A,2\nz,B,3\n",
            {"layout": "ranks"},
        ),
        ("rank1,Rank2,rank3\nA,B,C\nB,A,C\nC,A,B\n", {}),
        ("Third choice,Your first choice,2nd choice,Ward\nC,A,B,1\nC,B,A,1\nB,C,A,2\n", {}),
        ("A,B,C\nB,A,C\nC,A,B\n", {"layout": "orders"}),
        ("id,best,next,worst\n1,A,B,C\n2,B,A,C\n3,C,A,B\n", {"layout": "orders"}),
        ("ranking\nA > B > C\nB > A > C\nC > A > B\n", {}),
        ("A>B>C\nB>A>C\nC>A>B\n", {}),
        ("ID,Rank these,Seen\n1,A;B;C;,A;B;\n2,B;A;C;,C;\n3,C;A;B;,A;\n", {}),
        ("Rank these\nA;B;C;\nB;A;C;\nC;A;B;\n", {"layout": "orders"}),
        ('id,order\n1,"A, B, C"\n2,"B, A, C"\n3,"C, A, B"\n', {}),
        (
            "model,x,y,z,Average\nA,90%,0.5,2,9\nB,85.2 %,0.7 ± 0.1,1,8\nC,7%,\u22121,**3**,7\n",
            {"higher_is_better": True},
        ),
        ("dataset,A,B,C\nx,1,2,3\ny,2,1,3\nz,2,3,1\nMean,2,2,2\n", {"higher_is_better": False}),
        (
            "name,x,y,time\nA,3,2,2\nB,2,3,3\nC,1,1,1\n",
            {"higher_is_better": {"time": False, "*": True}, "items_in": "rows"},
        ),
    ],
)
def test_every_shape_of_one_profile(file, text, options):
    assert rw.read(file(text), **options).orders == ABC
    assert rw.read(file(text), pairwise=True, **options) == rw.Rankings.from_orders(ABC).pairwise()


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("rank1,rank2,rank3\n2,3,1\n1,2,3\n", {}, 'places or items; pass layout="ranks"'),
        ("V1,V2,V3\n2,3,1\n1,2,3\n", {}, "places or items"),
        ("2,3,1\n1,2,3\n", {"layout": "ranks"}, "header_rows=1 .* header_rows=0"),
        ("a,0.5,0.7\nb,0.4,0.1\n", {"higher_is_better": True}, "header_rows="),
        ("A,B,C\n5,5,4\n3,1,3\n", {}, "do not show its layout"),
        ("model,x,y\nA,0.5,0.7\nB,0.4,0.1\n", {}, "higher_is_better=True or higher_is_better=False"),
        ("model,x,y\nA,1,2\nB,2,1\n", {}, "items_in="),
        ("name,x,y\nA,0.5,0.7\nB,0.4,0.1\n", {"higher_is_better": True}, 'items_in="rows" to rank "A", "B"'),
        ("model,x,y\nA,1,2\nB,2,1\n", {"higher_is_better": {"x": True}}, 'no direction for "y"'),
        ("model,x,y\nA,1,2\nB,2,1\n", {"higher_is_better": {"*": True, "z": False}}, 'given for "z"'),
        ("model,x\nA,85%\nB,0.9\n", {"higher_is_better": True}, 'line 3, column "x" is "0.9".* % sign'),
        ('model,x\nA,"1,234"\nB,9\n', {"higher_is_better": True}, "two readings.*decimal="),
        ("model;x;y\nA;1.234;0.5\nB;9;0.2\n", {"higher_is_better": True}, "two readings"),
        ("model;x\nA;1,5\nB;2.5\nC;3.5\n", {"higher_is_better": True}, "line 2.* decimal mark"),
        ("model,x\nA,inf\nB,1\n", {"higher_is_better": True}, 'line 2, column "x" is "inf"'),
        ("model,x,y\nA,OOM,1\nB,OOM,2\nC,3,3\n", {"higher_is_better": True}, '"OOM"'),
        ("model,x\nA,1\nA,2\n", {"higher_is_better": True}, '"A" appears twice'),
        ("model,task,acc,f1\nA,x,1,2\nB,x,2,1\n", {"higher_is_better": True}, 'value="acc" or value="f1"'),
        ("A,B,count\n1,2,30\n2,1,1\n", {"layout": "ranks"}, 'ignore="count"'),
        ("A,B,Anzahl\n1,2,30\n2,1,10\n", {"layout": "ranks"}, 'weight="Anzahl"'),
        ("rank1,rank2,votes\nA,B,3\nB,A,1\n", {}, 'weight="votes"'),
        ("A,B,w\n1,2,-1\n2,1,1\n", {"weight": "w"}, 'line 2, column "w" is "-1"'),
        ("P [A],P [B],Q [A],Q [B]\n1,2,2,1\n", {}, 'several rankings, "P", "Q"'),
        ("A,B,C\n1,2,3\n2,1\n", {}, "line 3 has 2 of the header's 3 cells"),
        ("A,B,C\n1,2,3\n2,1,3,4\n1,2,3\n", {}, "line 3 has 4 cells"),
        ("A,B,C\n1,2,3\n2,one,3\n1,3,2\n", {}, 'line 3, column "B" is "one"'),
        ("A,B\n" + "1,2\n" * 20 + "1,22\n", {}, 'line 22, column "B" is "22"'),
        ("A,B,C\n1,2,3\n1,2,\n", {}, 'line 3 ranks 2 of the 3 items; pass unranked="last"'),
        ("A,B,A\n1,2,3\n", {}, "'A' appears twice"),
        ('A,B\n1,2\n"2,1\n1,2\n', {}, "line 3 opens a quote"),
        ("A,B\n", {}, "no rows"),
        ("A,n\nx,1\n", {"layout": "ranks", "weight": "n"}, "no column holds ranks"),
        ("\n \n", {}, "empty"),
        ("A,B\n1,2\n", {"columns": "A,Z"}, 'columns= asks for "Z"'),
        ("A,B\n1,2\n", {"columns": [0, 1]}, "position from 1 to 2"),
        ("A,B\n1,2\n", {"overvote": "stop"}, "overvote= does not apply"),
        ("A,B,k\n1,2,x\n", {"where": "k=y"}, "no row holds a vote; check where="),
        ("A,B,k\n1,2,x\n2,1,y\n", {"group_by": "k"}, "2 groups"),
        ("rank1,rank2\nAnn,Cy\ncy.,Ann\n", {"unranked": "last"}, '"Cy" and "cy." may be one item'),
        ("rank1,rank2\nA,B\nB,A\nSource: clerk\n", {"unranked": "last"}, 'line 4.* "Source: clerk"'),
        ("town,best,worst\nOslo,A,B\nYork,B,A\n", {"layout": "orders"}, '"town" may or may not hold choices'),
        ("left,right,outcome\nA,B,1\nB,A,0\n", {}, 'line 2, column "outcome" is "1".*outcomes='),
        ("left,right,winner\nB,A,A\nA,B,A\n", {}, "may be an item or a side"),
        ("p,q\nA,B\nC,D\n", {"layout": "battles"}, 'columns="WINNER,LOSER"'),
        ("winner,loser\nA,\n", {}, 'line 2, column "loser" is blank'),
        (",A,B\nA,0,-1\nB,1,0\n", {}, "rather than margins"),
        (",A,B,C\nA,0,1,1\nB,1,0,1\nD,1,1,0\n", {}, 'only one of them has "C", "D"'),
    ],
)
@pytest.mark.parametrize("pairwise", [False, True])
def test_doubt_is_refused_with_its_cure(file, text, options, message, pairwise):
    with pytest.raises(ValueError, match=message):
        rw.read(file(text), pairwise=pairwise, **options)


@pytest.mark.parametrize("last", ["C", "count", "Weight", "id"])
def test_the_last_column_of_a_survey_is_an_item(file, last):
    votes = rw.read(file(f"A,B,{last}\n1,2,3\n3,1,2\n"))
    assert (votes.items, votes.n_voters) == (("A", "B", last), 2)


def test_apostrophes_are_not_quotes(file):
    votes = rw.read(file('rank1,rank2\n\'Tis,"O\'Neil, ""Tip"""\n'))
    assert votes.orders == [("'Tis", 'O\'Neil, "Tip"')]


def test_numbers_in_orders_are_names(file):
    assert rw.read(file("rank1,rank2\n007,7\n7,007\n"), layout="orders").orders == [
        ("007", "7"),
        ("7", "007"),
    ]


def test_ties_in_a_cell_and_in_ranks(file):
    assert rw.read(file("id,order\n1,A > B = C\n2,B = C > A\n")).orders == [("A", TIE), (TIE, "A")]
    assert rw.read(file("A,B,C\n1,2.5,2.5\n3,1.5,1.5\n")).orders == [("A", TIE), (TIE, "A")]


def test_marks_on_a_ballot_are_treated_and_counted(file):
    path = file("rank1,rank2,rank3\nA,overvote,B\nundervote,B,B\n,C,nan\nundervote,,\nC,A\n")
    loaded = rw.io.load(path, unranked="last")
    assert loaded.data.orders == [("A", "B"), ("B",), ("C",), ("C", "A")]
    assert loaded.account.lines()[1:] == [
        "1 blank row left out",
        '2 skipped choices marked "undervote": later choices move up',
        '1 skipped choice marked "nan": later choices move up',
        "1 overvote skipped: later choices move up",
        "1 skipped choice left blank: later choices move up",
        "1 repeated name left out: an item keeps its best place",
        'items: "A", "B", "C"',
        "first ballot: A > B",
    ]
    assert rw.read(path, unranked="last", overvote="stop").orders[:2] == [("A",), ("B",)]


def test_names_can_be_joined_or_kept_apart(file):
    path = file("winner,loser\nCy,Ann\ncy.,Ann\n")
    assert rw.read(path, names="lower") == rw.Pairwise([[0, 0], [2, 0]], items=["ann", "cy"])
    assert rw.read(path, names="exact").items == ("Ann", "Cy", "cy.")


def test_a_missing_score_is_unknown(file):
    votes = rw.read(file("model,x,y,z\nA,90,40,-\nB,80,N/A,5\n"), higher_is_better=True)
    assert votes.pairwise().wins.tolist() == [[0, 1], [0, 0]]


@pytest.mark.parametrize(
    ("repeats", "order"),
    [(None, (frozenset("AB"),)), ("median", ("B", "A")), ("min", ("B", "A")), ("max", ("A", "B"))],
)
def test_repeated_runs(file, repeats, order):
    path = file("model,task,seed,score\nA,x,1,0.1\nA,x,2,0.2\nA,x,3,0.6\nA,x,4,\nB,x,1,0.3\n")
    assert rw.read(path, higher_is_better=True, repeats=repeats).orders == [order]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("winner,loser,draw\nx,y,0\nx,y,False\ny,x,\nx,y,1\n", {}),
        ("left,right,winner\nx,y,left\ny,x,Right\nx,y,right\nx,y,tie\nx,x,left\nx,y,\n", {}),
        ("model_a,model_b,winner\nx,y,model_a\ny,x,model_b\nx,y,model_b\nx,y,tie (bothbad)\n", {}),
        ("player1,player2,winner\nx,y,x\ny,x,x\nx,y,y\nx,y,draw\n", {}),
        ("White,Black,Result\nx,y,1-0\ny,x,0-1\nx,y,0-1\nx,y,1/2-1/2\n", {}),
        (
            "o,p,q,n\n1,x,y,2\n0.0,x,y,1\n0.5,x,y,1\n",
            {"columns": "p,q,o", "outcomes": [1, 0, 0.5], "weight": 4},
        ),
        (
            "p,q,s,t\nx,y,2,1\ny,x,0,3\nx,y,0,1\nx,y,2,2\n",
            {"layout": "battles", "columns": "1-4", "higher_is_better": True},
        ),
    ],
)
def test_every_shape_of_one_log(file, text, options):
    assert rw.read(file(text), **options) == rw.Pairwise(
        [[0, 2], [1, 0]], ties=[[0, 1], [1, 0]], items=["x", "y"]
    )


@pytest.mark.parametrize("text", [",A,B\nB,1.5,-\nA,X,3\n", "wins,A,B\nA,,3\nB,1.5,9\n", "A,B\n0,3\n1.5,0\n"])
def test_a_matrix_is_matched_by_label(file, text):
    assert rw.read(file(text), layout="matrix") == rw.Pairwise([[0, 3], [1.5, 0]], items=["A", "B"])


@pytest.mark.parametrize("columns", ["Q1", "q1 [*", "2-3", [2, "B"], "A,B", np.array([2, 3])])
def test_columns_by_question_pattern_position_or_name(file, columns):
    path = file("id,Q1 [A],Q1 [B],Q2 [C],Q2 [D]\n1,2,1,1,2\n")
    assert rw.read(path, columns=columns).orders == [("B", "A")]


def test_groups_weights_and_filters(file):
    path = file("town,A,B,n,check\nYork,1,2,2.5,0\nOslo,2,1,1,0.0\nYork,2,1,9,1\nYork,2,1,1,0\n")
    for where in "check=0", ["check != 1"], {"check": [0, 7]}:
        loaded = rw.io.load(path, group_by="town", weight="n", where=where)
        assert {name: votes.weights.tolist() for name, votes in loaded.groups.items()} == {
            "York": [2.5, 1],
            "Oslo": [1],
        }
        assert (loaded.account.n_voters, loaded.account.to_dict()["n_groups"]) == (4.5, 2)


def test_a_filter_on_an_item_keeps_the_item(file):
    assert rw.read(file("A,B,C\n1,2,3\n2,1,3\n"), where="A=1").orders == ABC[:1]


def test_the_account_spells_out_control_codes(file):
    assert "\\x1b[31m" in str(rw.io.load(file("A,B,\x1b[31m\n1,2,x\n")).account)


def test_options_are_declared_and_checked(file):
    assert inspect.signature(rw.read).parameters == inspect.signature(rw.io.load).parameters
    assert all(name in rw.read.__doc__ for name in inspect.signature(rw.read).parameters)
    with pytest.raises(TypeError, match="colums"):
        rw.read(file("A,B\n1,2\n"), colums="A")
    with pytest.raises(TypeError, match="from_ranks"):
        rw.read(np.eye(2))


def test_many_measurements_that_sometimes_repeat_keep_their_values_and_ties():
    scores = np.random.default_rng(0).integers(-9000, 9000, (400, 60)) / 100
    text = "\n".join([",".join(f"m{k}" for k in range(60)), *(",".join(map(str, row)) for row in scores)])
    votes = rw.read(io.StringIO(text), higher_is_better=True)
    assert votes.has_ties
    assert np.array_equal(votes.ranks, rw.Rankings.from_scores(scores, higher_is_better=True).ranks)
