import warnings

import numpy as np
import pytest
from support import SHOP

import frayed
from frayed import plot
from frayed.matching.presence import presence_of
from frayed.plot import fonts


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


def test_long_labels_stay_distinct():
    paths = [f"/shuttle/missions/sts-{n}/images/a-long-name-of-a-page.html" for n in (70, 71)]
    picture = plot.presence(frayed.frequent([paths], min_count=1))
    assert len({label.get_text() for label in picture.axes[0].get_yticklabels()}) == 2
    assert "1 row<" in picture._repr_svg_()


@pytest.mark.parametrize(
    "label", ["\N{SCRIPT SMALL G} is in a font of Matplotlib's", "緑茶とおにぎり"]
)
def test_saved_plots_borrow_glyphs_from_installed_fonts(tmp_path, label):
    if not all(map(fonts._family_with, label)):
        pytest.skip("no installed font has these characters")
    picture = plot.presence(frayed.frequent([[label, "b"]], min_count=1))
    with warnings.catch_warnings(action="error", category=UserWarning):
        picture.savefig(tmp_path / "a.png")
        picture.savefig(tmp_path / "a.pdf")


def test_a_dark_line_parts_the_patterns():
    found = frayed.Patterns.from_itemsets([["a", "b"], ["c", "d"]])
    (line,) = frayed.plot.presence(found).axes[0].lines
    assert (line.get_ydata()[0], line.get_color()) == (1.5, "black")
