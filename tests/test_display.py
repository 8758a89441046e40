import re
import sys

import pytest
from support import SHOP, run_frayed

import frayed

RULES = ("rules", SHOP, "--min-count", 400, "--max-length", 2, "--measures", "all")


def written(value, name):
    if name.startswith("p_") and value == 0:
        return "<1e-300"
    return f"{round(value):,}" if abs(value) >= 999.5 else f"{value:.3g}"


def check_table(text, rules):
    """Every column is either whole or named below. Gives the names of those that are shown."""
    body = re.split(r"\n-+\n", text)[1].partition("... and")[0]
    rows, _, below = " ".join(body.split()).partition("No room for ")
    dropped = below.replace(",", " ").split()
    names = rules.preview().column_names[2:]
    shown = [name for name in names if name not in dropped]
    assert set(dropped) < set(names)
    numbers = [word for word in rows.split() if re.fullmatch(r"[-<]?[\d.,]+(e.\d+)?|inf", word)]
    assert numbers == [written(getattr(rule, name), name) for rule in rules for name in shown]
    assert rules[0].antecedent[0].split()[0] in rows
    return shown


@pytest.fixture(scope="module")
def rules():
    return frayed.rules(frayed.read(SHOP), min_count=400, max_length=2, measures="all")


def test_a_repr_drops_whole_columns_from_the_right(rules):
    text = repr(rules.head(5))
    shown = check_table(text, rules.head(5))
    assert 4 <= len(shown) < len(rules.preview().column_names) - 2
    assert shown == rules.preview().column_names[2 : 2 + len(shown)]
    assert text.isascii()
    assert max(map(len, text.splitlines())) <= 100


@pytest.mark.parametrize("width", [10, 40, 60, 80, 300])
def test_a_terminal_keeps_the_labels_and_the_sorted_column(cli, monkeypatch, rules, width):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", str(width))
    out = cli(*RULES, "--sort", "p_value", "--show", 3).out
    assert "p_value" in check_table(out, rules.sort("p_value").head(3))
    assert ("No room" in out) == (width < 300)
    assert len(re.search(r"\n(-+)\n", out)[1]) <= max(width, 40)


def test_a_number_just_below_a_thousand_is_written_out():
    rows = [["a", "b"]] * 3 + [[]] * 2996
    assert repr(frayed.rules(rows, min_count=3)).split()[-1] == "1,000"  # the lift is 999.7


def test_a_console_without_the_letters_gets_escapes(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("jam,чай\njam\n", "utf-8")
    command, env = ("frequent", path, "--min-count", 1), {"PYTHONIOENCODING": "cp1252"}
    assert rb"\u0447\u0430\u0439" in run_frayed(*command, "--format", "table", env=env).stdout
    assert "чай" in run_frayed(*command, env=env).stdout.decode()


def test_a_p_value_is_never_zero_and_keeps_its_name():
    text = repr(frayed.contrast([["a", "b"], ["c", "d"]] * 3000, by=[1, 2] * 3000))
    assert "p_value" in text
    assert text.count("<1e-300") == 4
