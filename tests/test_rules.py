import random
from fractions import Fraction

import numpy as np
import pytest
from mlxtend.frequent_patterns import association_rules
from oracles import itemsets as itemset_oracle
from oracles import rules as oracle
from scipy import stats
from support import SHOP, baskets, needs_shared, random_rows, shared, sparse_rows

import frayed


def confidences(found):
    result = {(frozenset(r.antecedent), frozenset(r.consequent)): r.confidence for r in found}
    assert len(result) == len(found), "a rule is listed twice"
    return result


def confidences_by_name(found):
    return {f"{''.join(r.antecedent)}>{''.join(r.consequent)}": r.confidence for r in found}


@pytest.mark.oracle
@pytest.mark.parametrize("source", ["data", "patterns"])
def test_equals_brute_force_under_any_options(source):
    for seed in range(250):
        rng = random.Random(seed)
        rows = random_rows(rng, max_items=6)
        items = sorted(set().union(*rows))
        count, confidence = rng.randint(1, 1 + len(rows) // 3), Fraction(rng.randint(0, 6), 6)
        longest, prune = rng.choice([1, 1, 2, 9]), rng.random() < 0.4
        limits = {}
        for side in ("antecedent", "consequent"):
            only = rng.sample(items, rng.randint(0, len(items))) if rng.random() < 0.3 else items
            limits |= {f"{side}_only": only, f"{side}_contains": only[: rng.random() < 0.2]}
        given = [frayed.afi(rows, min_count=count, row_error=0.34, kind="closed")]
        itemsets = [frozenset(p.items) for p in given[0]]
        if source == "data":
            given, itemsets = [], itemset_oracle.every_itemset(rows)
        expected = {
            rule: value
            for rule, value in oracle.rules(rows, itemsets, count, confidence, longest).items()
            if all(
                set(limits[f"{name}_contains"]) <= side <= set(limits[f"{name}_only"])
                for name, side in zip(("antecedent", "consequent"), rule, strict=True)
            )
        }
        expected = oracle.pruned(expected) if prune else expected
        found = frayed.rules(
            *given,
            rows,
            min_count=count,
            min_confidence=float(confidence),
            max_consequent=longest,
            prune=prune,
            **limits,
        )
        assert confidences(found) == {rule: float(value) for rule, value in expected.items()}, seed
        for rule in found:
            assert rule.consequent_count == itemset_oracle.exact_count(rows, set(rule.consequent))


@pytest.mark.parametrize(
    ("data", "options", "expected"),
    [
        ("3xab a 6xz", {"min_confidence": 0.75}, {"a>b": 0.75, "b>a": 1}),
        ("2xae a be", {"consequent_contains": "e"}, {"a>e": 2 / 3, "b>e": 1}),
        ("2xabe ae z", {"consequent_only": "e", "prune": True}, {"a>e": 1, "b>e": 1}),
        ("3xab a 6xz", {"min_lift": 2.5}, {"a>b": 0.75, "b>a": 1}),
        ("3xab a 6xz", {"min_lift": 2.6}, {}),
    ],
)
def test_small_cases(data, options, expected):
    assert confidences_by_name(frayed.rules(baskets(data), min_count=1, **options)) == expected


def test_condensed_patterns_are_recounted():
    rows = baskets("2xab a")
    maximal = frayed.frequent(rows, min_count=2, kind="maximal")
    assert confidences_by_name(frayed.rules(maximal, rows)) == {"a>b": 2 / 3, "b>a": 1}
    assert len(frayed.rules(maximal, baskets("a c"))) == 0
    with pytest.raises(frayed.InputError, match="data"):
        frayed.rules(maximal)


@pytest.mark.oracle
@pytest.mark.parametrize("seed", range(4))
def test_measures_agree_with_mlxtend_and_scipy(seed):
    rows = [*random_rows(random.Random(seed), 300, 5), {0, 1}, {1}, {0}]
    found = frayed.rules(rows, min_count=1, min_confidence=0, max_consequent=9, measures="all")
    theirs = association_rules(frayed.frequent(rows, min_count=1).to_mlxtend(), min_threshold=0)
    theirs = theirs.rename(columns=lambda name: name.replace(" ", "_"))
    theirs = theirs.set_index(["antecedents", "consequents"]).to_dict("index")
    assert len(theirs) == len(found)
    for rule in found:
        other = theirs[frozenset(rule.antecedent), frozenset(rule.consequent)]
        assert {name: getattr(rule, name) for name in other} == pytest.approx(other, abs=1e-9)
        both, first, second = rule.count, rule.antecedent_count, rule.consequent_count
        table = [[both, first - both], [second - both, len(rows) - first - second + both]]
        assert rule.p_value == pytest.approx(
            stats.fisher_exact(table, "greater").pvalue, abs=0, rel=1e-8
        )


@pytest.mark.oracle
@pytest.mark.parametrize("max_length", [2, 3, None])
def test_corrections_count_every_rule_that_the_frequent_items_could_form(max_length):
    rows = [*sparse_rows(random.Random(2), 300, 12), {99}]
    found = frayed.rules(rows, min_count=25, min_confidence=0.3, max_length=max_length)
    lengths = [len(rule.antecedent) + 1 for rule in found]
    holm, bh = oracle.corrected(found.column("p_value").tolist(), lengths, 12, max_length or 12)
    assert 0 < sum(value < 1 for value in holm) < len(found)
    assert found.column("p_holm") == pytest.approx(holm)
    assert found.column("p_bh") == pytest.approx(bh)


@pytest.mark.parametrize("max_length", [2, None])
def test_independent_items_keep_the_promised_error_rate(max_length):
    # Few of the pairs reach the threshold, and those only by luck.
    false_alarms = np.zeros(2)
    for seed in range(200):
        cells = np.random.default_rng(seed).random((200, 150)) < 0.03
        found = frayed.rules(cells, min_count=4, min_confidence=0, max_length=max_length)
        false_alarms += [np.any(found.column(name) <= 0.05) for name in ("p_holm", "p_bh")]
    assert max(false_alarms) <= 0.05 * 200


def test_corrections_survive_slicing_sorting_and_saving(tmp_path):
    found = frayed.rules(sparse_rows(random.Random(2), 300, 12), min_count=9, min_confidence=0.3)
    chosen = np.argsort(found.column("p_value"))[[9, 3, 4]]
    found[chosen].save(tmp_path / "rules.parquet")
    loaded = frayed.load(tmp_path / "rules.parquet")
    assert loaded.to_arrow().equals(found[chosen].to_arrow())
    for name in ("p_holm", "p_bh"):
        expected = found.column(name)[chosen].tolist()
        assert found[chosen].column(name).tolist() == expected
        assert loaded[1:].with_measures(name)[name].to_list() == expected[1:]


def test_the_recorded_call_gives_the_same_rules():
    data = frayed.read(SHOP)
    patterns = frayed.summarize(data)
    found = frayed.rules(patterns, data, min_confidence=0.8)
    again = eval(found.call, {"frayed": frayed, "data": data, "patterns": patterns})
    assert list(again) == list(found) != []


def test_a_count_of_one_is_not_told_to_go_lower():
    assert frayed.rules(baskets("a b"), min_count=1).hint.startswith("no row holds two")


def test_a_frame_of_itemsets_is_no_data():
    itemsets = frayed.frequent(baskets("3xab a"), min_count=1)
    for frame in (itemsets.to_mlxtend(), itemsets.to_polars()):
        with pytest.raises(frayed.InputError, match=r"frayed.rules\(data"):
            frayed.rules(frame, min_support=0.1)


def test_rules_are_saved_whole_and_exported(tmp_path):
    found = frayed.rules(baskets("3xab a 6xz"), min_count=1, measures="conviction")
    for rules in (found, found[:0]):
        rules.save(tmp_path / "rules.parquet")
        loaded = frayed.load(tmp_path / "rules.parquet")
        assert loaded.with_measures().to_arrow().equals(rules.with_measures().to_arrow())
    found.sort("confidence").export(tmp_path / "rules.spmf")
    assert (tmp_path / "rules.spmf").read_text().endswith("1 ==> 2 #SUP: 3 #CONF: 0.75\n")


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"consequent_contains": ["a", "b"]}, "than `max_consequent` allows"),
        ({"consequent_contains": "a", "consequent_only": "b"}, "`consequent_only` must allow"),
        ({"antecedent_contains": "a", "antecedent_only": "b"}, "`antecedent_only` must allow"),
    ],
)
def test_options_that_contradict_each_other_are_refused(options, fault):
    with pytest.raises(frayed.InputError, match=fault):
        frayed.rules(baskets("abc"), min_count=1, **options)


def test_too_many_rules_are_refused():
    with pytest.raises(frayed.TooManyPatterns, match="max_consequent"):
        frayed.rules([range(12)], min_count=1, max_consequent=11, max_patterns=10_000)


def test_the_command_takes_data_or_saved_patterns(cli, tmp_path):
    tx, saved = frayed.read(SHOP), tmp_path / "saved.parquet"
    out = cli("rules", SHOP, "--min-count", 50, "--sort", "lift", "--format", "jsonl").out
    assert f'"lift":{frayed.rules(tx, min_count=50)["lift"].max()}' in out.splitlines()[0]
    cli("summarize", SHOP, "--output", saved)
    assert cli("rules", saved, SHOP).out.count("\n") - 1 == len(
        frayed.rules(frayed.load(saved), tx)
    )


@needs_shared
def test_groceries():
    assert len(frayed.rules(shared("groceries.csv"), min_count=10)) == 5668
