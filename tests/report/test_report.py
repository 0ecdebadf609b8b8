import re
from collections import defaultdict
from html.parser import HTMLParser

import numpy as np
import pytest

import rankwise as rw
from rankwise.report import build_report, figures, write_report

SECTIONS = ["answer", "ranking", "method", "pairs", "rules"]


class Page(HTMLParser):
    """The tags of a page, and the text and table rows of each section."""

    def __init__(self, report):
        super().__init__()
        self.tags, self.section, self.cell = [], "head", None
        self.texts, self.rows = defaultdict(str), defaultdict(list)
        self.feed(report.html())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag == "section":
            self.section = dict(attributes)["id"]
        elif tag == "tr":
            self.rows[self.section].append([])
        elif tag in ("td", "th"):
            self.cell = ""

    def handle_endtag(self, tag):
        if tag in ("td", "th"):
            self.rows[self.section][-1].append(self.cell.strip())
            self.cell = None

    def handle_data(self, text):
        self.texts[self.section] += text
        if self.cell is not None:
            self.cell += text


def noisy(n_items, n_voters, noise):
    scores = np.linspace(1, 0, n_items) + noise * np.random.default_rng(0).normal(size=(n_voters, n_items))
    return rw.Rankings.from_scores(scores, higher_is_better=True, items=[f"i{i}x" for i in range(n_items)])


def test_the_numbers_on_the_page():
    votes = rw.Rankings.from_orders(
        [list("bca"), list("ab"), list("cd")], weights=[2, 3, 1], unranked="unknown"
    )
    report = build_report(votes, n_resamples=200)
    page, order = Page(report), report.consensus.order
    assert list(page.texts)[1:] == SECTIONS
    assert "2 of the 6 pairs never met" in page.texts["method"]
    assert "proved" not in report.html()
    assert {row[1]: row[5] for row in page.rows["ranking"][1:]} == {
        "a": "5",
        "b": "5",
        "c": "3",
        "d provisional": "1",
    }
    shares = {
        (order[i], order[j]): cell
        for i, row in enumerate(page.rows["pairs"][1:])
        for j, cell in enumerate(row[1:])
    }
    assert [shares[tuple(pair)] for pair in ("ab", "ba", "cd", "dc", "ad")] == ["60", "40", "100", "0", ""]
    shown = next(row for row in page.rows["rules"] if row[0].startswith("Borda"))
    assert shown[1] == str(rw.compare(votes, ["borda"], consensus=order)["borda"].distance)


def words(page, section):
    return " ".join(page.texts[section].split())


def is_green(page):
    return any("firm" in attributes.get("class", "").split() for _, attributes in page.tags)


def test_the_answer_comes_first():
    votes = rw.Rankings.from_orders([list("abcd"), list("acbd")], weights=[20, 20])
    page, found = Page(build_report(votes)), rw.rank(votes)
    assert words(page, "answer").startswith("a is clearly first.")
    assert "runner-up, b, by 40 to 0" in words(page, "answer")
    assert [row[3:5] for row in page.rows["ranking"][1:]] == [
        ["1", "1"],
        ["2\u20133", "2"],
        ["2\u20133", "2"],
        ["4", "3"],
    ]
    assert found.tiers == (("a",), ("b", "c"), ("d",))
    assert "Cost 20, proved optimal" in words(page, "method")
    assert "1 equally good order" in words(page, "method")
    assert is_green(page)


@pytest.mark.parametrize("weights", [[1, 1], [8, 1], [500, 499]])
def test_no_green_for_a_result_that_rests_on_little(weights):
    page = Page(build_report(rw.Rankings.from_orders([list("abc"), list("cba")], weights=weights)))
    assert "proved optimal" in words(page, "method")
    assert not is_green(page)


def test_names_stay_text_and_nothing_is_loaded():
    names = [
        "<script>alert(1)</script>",
        '"><img src=x>',
        "{{ 7 * 7 }}",
        "$x$",
        "&amp;",
        "\x1b[31m\u202e\ud800",
    ]
    report = build_report(
        rw.Rankings.from_orders([names, names[::-1]]), title="</title><script>", n_resamples=20
    )
    page = Page(report)
    assert not {"script", "img", "iframe"} & {tag for tag, _ in page.tags}
    links = [
        attributes[name] for _, attributes in page.tags for name in ("href", "src") if name in attributes
    ]
    assert all(link.startswith(("#", "data:")) for link in links)
    for section in ("ranking", "pairs"):
        assert all(name in page.texts[section] for name in [*names[:-1], r"\x1b[31m\u202e\ud800"])
    assert b"\x1b" not in report.html().encode()
    assert "<script" not in report._repr_html_()


def test_hard_data_say_what_is_not_proved():
    report = build_report(noisy(150, 25, 100), time_limit=0.1)
    page = Page(report)
    assert not report.consensus.optimal
    assert "not proved" in page.texts["answer"]
    assert "No order goes against fewer" not in page.texts["method"]
    assert not is_green(page)


def test_no_item_is_dropped_from_a_long_page():
    votes = noisy(200, 5, 0.005)
    page = Page(build_report(votes, n_resamples=20))
    assert [row[1] for row in page.rows["ranking"] if row[0] != "#"] == list(rw.rank(votes).order)


def test_the_paths_paint_each_cell_its_own_shade():
    pairs, rows = noisy(30, 9, 0.3).pairwise(), np.random.default_rng(0).permutation(30)
    painted = np.full((30, 30), -1)
    for shade, path in figures.heat_map(pairs, rows).paths().items():
        for x, y, length in (map(int, stroke) for stroke in re.findall(r"M(\d+) (\d+)h(\d+)", path)):
            painted[y, x : x + length] = shade
    margins = pairs.margins[np.ix_(rows, rows)]
    assert np.array_equal(painted - 5, np.sign(margins) * np.ceil(np.abs(margins) * 5 / 9))


@pytest.mark.parametrize(
    "data",
    [
        rw.Rankings.from_orders([["alone"]]),
        rw.Rankings.from_orders([[1, 2], [2, 1]], weights=[0.1, 1 / 3]),
        rw.Rankings.from_orders([[{"a", "b"}]], items=["a", "b", "c"], unranked="unknown"),
        rw.Pairwise(np.zeros((3, 3))),
        rw.Pairwise([[0, 0.5], [1.25, 0]]),
    ],
    ids=repr,
)
def test_degenerate_data(data):
    page = Page(build_report(data, n_resamples=20))
    assert len(page.rows["ranking"]) == data.n_items + 1
    assert not re.search(r"\b(nan|inf|None)\b", " ".join(page.texts[section] for section in SECTIONS))


def test_the_page_names_its_file_but_no_folder(tmp_path):
    (log := tmp_path / "log.csv").write_text("winner,loser\na,b\nb,c\na,c\n")
    report = write_report(rw.io.load(log), tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text(encoding="utf-8") == report.html()
    assert "log.csv" in report.html()
    assert tmp_path.name not in report.html()


def test_the_page_is_the_same_at_any_n_jobs():
    one, two = (build_report(noisy(12, 6, 0.5), n_jobs=n_jobs, n_resamples=100).html() for n_jobs in (1, 2))
    assert one == two


def test_bad_input_is_refused_before_any_search(monkeypatch):
    monkeypatch.setattr("rankwise.standings.rank.kemeny", None)
    votes = noisy(3, 3, 1)
    for options in ({"confidence": 2}, {"n_resamples": 0}, {"resample": "comparisons"}, {"time_limit": -1}):
        with pytest.raises(ValueError, match=next(iter(options))):
            build_report(votes, **options)
    with pytest.raises(TypeError, match="from_ranks"):
        build_report([[1, 2]])
    with pytest.raises(ValueError, match="limit of 5,000"):
        build_report(noisy(5001, 1, 0))
