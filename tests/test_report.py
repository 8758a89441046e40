import os
import shutil

import numpy as np
import pytest
from support import SHOP

import frayed
from frayed import plot
from frayed.matching.presence import presence_of

HOSTILE = ["<script>document.title='x'</script>", "<img src=x onerror=alert(1)>", r"$\frac$ 茶\0"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--no-sandbox"]


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None and not os.environ.get("FRAYED_FULL_TESTS"):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser):
    page, trouble = browser.new_page(viewport={"width": 380, "height": 700}, offline=True), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: trouble.append(dialog.message))
    page.on("request", lambda r: r.is_navigation_request() or trouble.append(r.url))
    yield lambda path: page.goto(path.as_uri()) and page
    assert trouble == []
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.close()


def column(page, place):
    return page.locator(f".summary:visible td:nth-child({place})").all_inner_texts()


def test_search_sort_and_details(cli, visit, tmp_path):
    assert cli("summarize", SHOP, "--report", tmp_path / "report.html").status == 0
    found, page = frayed.summarize(frayed.read(SHOP)), visit(tmp_path / "report.html")
    counts = [f"{pattern.count:,}" for pattern in found]
    assert (column(page, 4), page.locator("img").count()) == (counts, 2)
    assert "frayed summarize" in page.inner_text("pre")
    for _ in range(2):
        page.get_by_role("button", name="Rows").click()
    assert column(page, 4) == counts[::-1]
    page.fill("#search", "SPAGH")
    (pattern,) = (p for p in found if "spaghetti" in p.items)
    assert column(page, 4) == [f"{pattern.count:,}"]
    page.click(".summary:visible")
    assert page.locator(".detail:visible .bar").count() == len(pattern.items)


@pytest.mark.parametrize("miner", [frayed.ac_close, frayed.rules])
def test_labels_stay_text(visit, tmp_path, miner):
    rows = [HOSTILE] * 5 + [HOSTILE[:2]]
    miner(rows, min_count=2).report(tmp_path / "report.html", rows, command=HOSTILE[1])
    page = visit(tmp_path / "report.html")
    assert set(page.locator(".item").all_inner_texts()) == set(HOSTILE)
    assert page.title() != "x"


def test_an_empty_result_says_what_to_try(visit, tmp_path):
    frayed.frequent([["a"], ["b"]], min_count=2).report(tmp_path / "report.html")
    assert "best support" in visit(tmp_path / "report.html").inner_text(".note")


def test_a_million_patterns_make_a_small_page(tmp_path):
    rows = [range(20)] * 2
    frayed.frequent(rows, min_count=2).report(tmp_path / "report.html", rows)
    page = (tmp_path / "report.html").read_text()
    assert len(page) < 1_000_000
    assert "leaves out the other 1,048,075" in page


def test_presence_is_counted_for_tolerant_itemsets():
    rows = [["a", "b", "c"]] * 2 + [["a", "b"], ["a", "c"], ["z"]]
    found = frayed.ac_close(rows, min_count=4, row_error=0.34, column_error=0.3, min_length=3)
    assert presence_of(found, frayed.Transactions.from_baskets(rows)).tolist() == [1, 0.75, 0.75]
    with pytest.raises(frayed.InputError, match="pass the data too"):
        plot.presence(found)


def test_empty_results_are_not_plotted():
    rows = [["a"], ["b"]]
    for draw in (plot.blocks, plot.presence):
        with pytest.raises(frayed.InputError, match="no patterns to plot"):
            draw(frayed.frequent(rows, min_count=2), rows)
    with pytest.raises(frayed.InputError, match="at least one rule"):
        plot.rules(frayed.rules(rows, min_count=1))


def test_plots_show_the_numbers(tmp_path):
    tx = frayed.read(SHOP)
    found, rules = frayed.summarize(tx)[:3], frayed.rules(tx, min_count=99)
    bars = plot.presence(found).axes[0].containers[1]
    assert [bar.get_width() for bar in bars] == pytest.approx(100 * found.presence)
    picture = plot.curves({"few": found[:1], "$more": found}, tx)
    expected = 100 * frayed.validate(found, tx).curves["coverage"].to_numpy()
    assert picture.axes[0].lines[1].get_ydata() == pytest.approx(expected)
    assert len(plot.rules(rules).axes[0].collections[0].get_offsets()) == len(rules)
    cells = plot.blocks(found, tx).axes[0].images[0].get_array()
    assert np.sum(cells == 2) / np.sum(cells >= 2) == pytest.approx(
        1 - found.presence.mean(), abs=0.06
    )
    picture.savefig(tmp_path / "curves.png")
