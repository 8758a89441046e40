"""The page in a browser: Chromium, and Firefox too if FRAYED_FIREFOX names its program.

Playwright 1.58 can drive Firefox 157; 1.66 cannot.
"""

import csv
import json
import os
import re
import shutil
import subprocess

import pytest
from support import SHOP

import frayed
from frayed.report import lines

HOSTILE = ["</script><script>document.title='x'", "<img src=x onerror=alert(1)>", r"$\frac$ 茶\0"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--no-sandbox"]
FOODS = [["ham", "Crème fraîche"], ["hamburger", "ham roll"], ["shampoo", 'a, "b"']]
FIREFOX = os.environ.get("FRAYED_FIREFOX")
PATIENCE = 60_000


@pytest.fixture(scope="module", params=["chromium", *["firefox"] * bool(FIREFOX)])
def browser(request):
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None and not os.environ.get("FRAYED_FULL_TESTS"):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        if request.param == "firefox":
            # Playwright misses the return to a page that Firefox has kept in memory.
            settings = {
                "browser.sessionhistory.max_total_viewers": 0,
                "fission.bfcacheInParent": False,
            }
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=FIREFOX, firefox_user_prefs=settings
            )
        else:
            yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    # Firefox cannot emulate these.
    media = dict.fromkeys(["color_scheme", "reduced_motion", "forced_colors", "contrast"], "null")
    page, trouble = browser.new_page(viewport={"width": 390, "height": 700}, **media), []
    page.set_default_timeout(PATIENCE)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: trouble.append(dialog.message))
    page.on("request", lambda r: r.url.startswith("http") and trouble.append(r.url))

    def opened(result=None, data=None, **options):
        if result is not None:
            result.report(tmp_path / "report.html", data, **options)
        page.goto((tmp_path / "report.html").as_uri())
        page.wait_for_selector("body:not([aria-busy])")
        return page

    yield opened
    assert trouble == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.close()


@pytest.fixture
def chromium_only(browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("Playwright does this in Chromium only")


@pytest.fixture(scope="module")
def shop():
    return frayed.read(SHOP)


@pytest.fixture(scope="module")
def summary(shop):
    return frayed.summarize(shop)


@pytest.fixture(scope="module")
def rules(shop):
    return frayed.rules(shop, min_count=20)


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)


def listed(page):
    return page.eval_on_selector_all("[data-line]", "all => all.map(e => +e.dataset.line)")


def marked(page):
    return set(page.locator("mark").all_inner_texts())


def foods():
    return frayed.frequent(FOODS, min_count=1)


def test_it_opens_with_findings_whose_numbers_agree(visit, shop, summary):
    page = visit(summary, shop)
    assert page.inner_text("h1") == f"shop.csv: {len(summary)} patterns in 5,000 baskets"
    matches = frayed.match(summary, shop).drop_nulls("pattern")
    n_rows, n_described = matches["row_id"].n_unique(), 0
    baskets, patterns = list(shop), list(summary)
    for row, own in matches.group_by("row_id").agg("pattern").iter_rows():
        items = {item for place in own for item in patterns[place].items}
        n_described += len(items & set(baskets[row]))
    assert f"{n_rows:,} baskets ({n_rows / 5000:.0%})" in page.inner_text("#reach")
    assert f"account for {n_described / shop.n_entries:.0%}" in page.inner_text("#reach")
    best, first = summary.sort("strength")[0], page.locator("article").first
    assert first.locator("h3").inner_text().startswith(f"{best.count:,} baskets")
    assert f"hold {sum(best.presence):.1f} of its {len(best.items)}" in first.inner_text()
    assert first.locator("data").first.inner_text() == f"{best.presence[0]:.0%}"
    assert first.locator(".block .lacks").count() > 0
    assert "The baskets that follow the pattern" in page.inner_text("#meanings")
    assert not page.is_visible(".curves")
    page.click("#fit summary")
    assert f"{frayed.validate(summary, shop).fit:.3f}" in page.inner_text("#fit")


def test_sorting_and_details(visit, summary):
    page = visit(summary)
    expect(page.locator("[aria-sort=descending]")).to_have_text(re.compile("Rows"))
    page.click("[data-sort=count]")
    assert [summary[line].count for line in listed(page)] == sorted(summary["count"])
    page.fill("#search", "SPAGH")
    page.click(".summary .number")
    (pattern,) = summary.containing("spaghetti")
    assert page.locator(".detail .bar").count() == len(pattern.items)


def test_optional_items_are_told_from_the_heart(visit):
    rows = [["a", "b", "c"]] * 4 + [["a", "b"]] * 6
    options = {"row_error": 0.34, "column_error": 0.7, "min_length": 3}
    page = visit(frayed.afi(rows, min_count=10, **options), rows)
    assert page.locator(".summary .optional").all_inner_texts() == ["c"]
    assert "built on “a” and “b”, at times with “c”" in page.inner_text("article")


def test_each_side_of_all_rules_is_filtered(visit, rules):
    page = visit(rules)
    wanted = rules.containing(consequent="nori").sort("lift")
    page.fill("#consequent", "nori")
    page.select_option("#sort", "lift")
    assert f"{len(wanted):,} of {len(rules):,} rules" in page.inner_text("#shown")
    assert [rules[line] for line in listed(page)] == list(wanted.head(50))
    page.locator("[data-side=antecedent]", has_text="wasabi").first.click()
    assert page.input_value("#antecedent") == "wasabi"
    assert rules[listed(page)[0]] == wanted.containing(antecedent="wasabi")[0]
    page.click("#clear")
    page.click("#more")
    assert len(listed(page)) == min(300, len(rules))


def test_search_finds_items(visit):
    page = visit(foods())
    for query, items in {
        "HAM": {"ham"},
        "ham*": {"ham", "ham roll", "hamburger", "shampoo"},
        "ha": {"ham", "ham roll", "hamburger"},
        "creme": {"Crème fraîche"},
        "roll, hamburger": {"ham roll", "hamburger"},
        'a, "b"': {'a, "b"'},
        "roll ham": set(),
    }.items():
        page.fill("#search", query)
        assert marked(page) == items, query
    assert page.inner_text("#shown").startswith("No pattern on this page matches")
    assert not page.is_visible("#results")
    page.fill("#search", "ham")
    assert "Type ham* to include 3 other items" in page.inner_text("#shown")
    page.fill("#search", "shampoo")
    page.locator("span.item", has_text="a,").click()
    assert (len(listed(page)), marked(page)) == (1, set(FOODS[2]))


def test_back_and_links_restore_the_list(visit, tmp_path):
    (tmp_path / "away.html").write_text("<!doctype html><meta charset=utf-8>away")
    page = visit(foods())
    page.fill("#search", "creme")
    before = listed(page)
    page.goto((tmp_path / "away.html").as_uri())
    page.evaluate("setTimeout(() => history.back())")
    expect(page.locator("#shown")).to_contain_text("2 of 9")
    assert (page.input_value("#search"), listed(page)) == ("creme", before)
    page.locator(".opener").last.click()
    page.get_by_text("Link to this pattern").click()
    expect(page.locator("#shown")).to_contain_text("1 of 9")
    page.reload()
    expect(page.locator(".detail")).to_be_visible()
    assert listed(page) == before[-1:]
    page.evaluate("history.back()")
    expect(page.locator("#search")).to_have_value("creme")
    assert listed(page) == before


def pasted(page):
    page.evaluate("document.body.append(document.createElement('textarea'))")
    page.locator("textarea").last.focus()
    page.keyboard.press("Control+V")
    expect(page.locator("textarea").last).not_to_have_value("")
    return page.locator("textarea").last.input_value()


def test_copied_text_has_items_apart_and_no_formula(visit, tmp_path):
    page = visit(frayed.frequent([["=1+1", "b\n=2"]], min_count=1, min_length=2))
    page.click(".opener")
    page.click(".copy")
    expect(page.locator(".copy")).to_have_text("Copied")
    assert pasted(page).splitlines()[1:] == [
        r"Items: “=1+1”, “b\u000a=2”",
        "Rows: 1",
        "Share: 100%",
        "Link: report.html#line=0",
    ]
    page.locator(".opener").focus()
    page.evaluate("getSelection().selectAllChildren(document.querySelector('td.items'))")
    page.keyboard.press("Control+C")
    assert pasted(page).strip() == r"'=1+1, b\u000a=2"


@pytest.mark.usefixtures("chromium_only")
def test_a_contrast_is_filtered_by_group_and_downloaded(visit, tmp_path):
    rows = [["=tea", 'a, "b"', n] for n in "abcdefghij" * 4] + [[*"xy", n] for n in "klmn" * 9]
    found = frayed.contrast(rows, by=["=south"] * 40 + ["north"] * 36)
    page = visit(found, rows)
    assert "40 of the group's 40 rows (100%), against 0%" in page.inner_text("#findings")
    page.select_option("#group", label="=south")
    with page.expect_download() as download:
        page.click("#download")
    with open(download.value.path(), encoding="utf-8-sig") as file:
        saved = list(csv.DictReader(file))
    wanted = [line for line in found if line.group == "=south"]
    assert [json.loads(line["items"]) for line in saved] == [line.items for line in wanted]
    assert [float(line["ratio"]) for line in saved] == [line.ratio for line in wanted]
    assert {line["group"] for line in saved} == {"'=south"}


def test_a_contrast_shows_the_item_that_it_rests_on(visit):
    toys = [["ball", "kite", "top"], ["ball", "kite"]]
    abroad = [["postage", *toys[n % 2]] for n in range(40)]
    rows = abroad + [[*toys[n % 2], "tea"] for n in range(30)] + [[*"xyz"], [*"wxyz"]] * 5
    patterns = frayed.ac_close(
        abroad, min_count=40, row_error=0.3, column_error=0.6, kind="maximal"
    )
    found = frayed.contrast(rows, by=["abroad"] * 40 + ["home"] * 40, patterns=patterns)
    page = visit(found, rows)
    text = " ".join(page.inner_text("#findings").split())
    assert "On average they hold 3.5 of its 4 items" in text
    assert "“postage” sets the group apart by far" in text
    assert "postage 100% 100% 0% ball 100% 100% 75%" in text
    page.click(".opener")
    assert "top 50% 50% 38%" in " ".join(page.inner_text(".detail").split())


def test_pairs_attract_and_avoid(visit):
    rows = [["tea", "jam"], ["egg", "ham"]] * 30 + [["tea", "egg"], ["jam", "ham"]] * 15
    page = visit(found := frayed.pairs(rows), rows)
    assert "“egg” and “jam” avoid each other" in page.inner_text("#findings")
    page.select_option("#direction", "attract")
    assert listed(page) == [place for place, pair in enumerate(found) if pair.ratio > 1]


def test_orders_are_led_by_their_value(visit):
    orders = {"Invoice": [1, 1, 2, 2, 3, 3], "Product": [*"ababyz"], "Price": [1, 1, 1, 1, 70, 80]}
    tx = frayed.Transactions.from_long(orders, transaction="Invoice", item="Product", value="Price")
    page = visit(frayed.frequent(tx, min_count=1), tx)
    first = page.locator("article").first.inner_text()
    assert "1 row (33%) holds “y” and “z”" in first
    assert "worth 150 in that row" in first


@pytest.mark.usefixtures("chromium_only")
def test_print(visit, rules, tmp_path):
    page = visit(rules)
    page.emulate_media(media="print")
    assert page.locator("input:visible, select:visible, .action:visible").count() == 0
    assert page.locator(".summary .bar i").first.evaluate(
        "bar => bar.offsetHeight > 0 && getComputedStyle(bar).printColorAdjust == 'exact'"
    )
    page.pdf(path=tmp_path / "a.pdf", format="A4")
    page.emulate_media(media="screen")
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    text = subprocess.check_output(["pdftotext", "-layout", tmp_path / "a.pdf", "-"], text=True)
    sheets = [sheet for sheet in text.split("\f") if re.search(r"\d% +\d+\.\d+\n", sheet)]
    assert len(sheets) > 1
    assert all(re.search("Share +Con.*dence +Lift", sheet) for sheet in sheets)


def test_paths_are_whole_on_a_phone(visit):
    paths = [f"/shuttle/missions/sts-{n}/images/{'long' * 12}.html" for n in (70, 71, 72)]
    rows = [paths] * 4 + [paths[:2], paths[1:]]
    page = visit(frayed.ac_close(rows, min_count=6, row_error=0.34, min_length=3), rows)
    names = page.locator("article .bars span:first-child")
    assert sorted(names.all_inner_texts()) == paths
    assert names.evaluate_all("all => all.every(e => parseInt(getComputedStyle(e).fontSize) > 12)")


def test_the_keyboard(visit, rules):
    page = visit(rules)
    page.locator(".opener").nth(30).focus()
    for _ in range(20):
        page.keyboard.press("Shift+Tab")
        page.wait_for_function(
            "() => document.activeElement.getBoundingClientRect().top"
            " >= document.querySelector('thead').getBoundingClientRect().bottom"
        )
    top = page.evaluate("scrollY")
    page.keyboard.press("Space")
    expect(page.locator("[data-line='10'] .detail")).to_be_visible()
    assert page.evaluate("scrollY") == top


@pytest.mark.parametrize("measures", [[], ["--measures", "all"]])
def test_the_sorted_column_has_an_arrow(cli, visit, tmp_path, measures):
    order = ("--sort", "conviction", "--sort", "lift", "--report", tmp_path / "report.html")
    assert cli("rules", SHOP, "--min-count", 99, *measures, *order).status == 0
    page = visit()
    assert page.inner_text("[aria-sort=descending]") == "Conviction"
    assert listed(page) == sorted(listed(page))


@pytest.mark.parametrize("miner", [frayed.ac_close, frayed.rules])
def test_labels_stay_text(visit, miner):
    rows = [HOSTILE] * 5 + [HOSTILE[:2]]
    page = visit(miner(rows, min_count=2), rows, command=HOSTILE[1])
    assert set(page.locator(".summary .item").all_inner_texts()) == set(HOSTILE)
    page.locator(".opener").first.click()
    assert (page.title() != "x", page.locator("img").count()) == (True, 0)


def test_a_large_result_is_searched_up_to_a_stated_limit(visit, tmp_path):
    found = frayed.frequent([range(18)] * 2, min_count=2)
    page = visit(found, [range(18)] * 2)
    assert "first 200,000 patterns, and leave out the other 62,143" in page.inner_text("#limit")
    page.fill("#search", "17, 3")
    n_found = len(found.head(lines.MOST_LINES).containing(17, 3))
    assert page.inner_text("#shown").startswith(f"{n_found:,} of 200,000")
    assert (tmp_path / "report.html").stat().st_size < 3_000_000


def test_an_empty_result_says_what_to_try(visit):
    page = visit(frayed.frequent([["a"], ["b"]], min_count=2))
    assert "best support" in page.inner_text(".note")
