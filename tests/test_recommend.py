import random

import pytest
from oracles import rules as oracle
from support import SHOP, baskets, random_rows

import frayed


def candidates(source, basket):
    for found in source:
        if isinstance(source, frayed.Rules):
            applies = set(found.antecedent) <= basket
            yield from ((item, found.confidence) for item in found.consequent if applies)
        else:
            share = len(basket.intersection(found.items)) / len(found.items)
            presence = getattr(found, "presence", [1] * len(found.items))
            yield from ((item, share * p) for item, p in zip(found.items, presence, strict=True))


@pytest.mark.oracle
@pytest.mark.parametrize(
    "mine",
    [
        lambda rows: frayed.rules(rows, min_count=2, min_confidence=0.2, max_consequent=2),
        lambda rows: frayed.ac_close(rows, min_count=2),
        lambda rows: frayed.profiles(rows, n_patterns=3),
    ],
)
def test_equals_brute_force(mine):
    for seed in range(60):
        rng = random.Random(seed)
        source, k = mine(random_rows(rng, 60, 7)), rng.randint(1, 4)
        new = [set(rng.sample(range(9), rng.randint(0, 4))) for _ in range(6)]
        lines = frayed.recommend(source, new, k=k).to_dicts()
        for row, basket in enumerate(new):
            best = oracle.best_scores(candidates(source, basket), basket)
            own = [line for line in lines if line["row_id"] == row]
            assert [line["score"] for line in own] == sorted(best.values(), reverse=True)[:k]
            assert [line["rank"] for line in own] == list(
                range(1, len({x["item"] for x in own}) + 1)
            )
            for line in own:
                behind = source[[line["source"]]]
                assert (line["item"], best[line["item"]]) in candidates(behind, basket)
                assert set(line["because"]) == basket.intersection(behind[0][0])


def test_an_item_is_recommended_once():
    found = frayed.rules(baskets("ac bc"), min_count=1, consequent_only="c")
    assert frayed.recommend(found, baskets("ab"))["item"].to_list() == ["c"]


def test_past_baskets_give_companions_and_else_popular_items():
    lines = frayed.recommend(baskets("6xz 3xab a"), [["a"], []], k=1)
    assert lines.columns == ["row_id", "rank", "item", "score", "because"]
    assert lines.select("row_id", "item", "because").rows() == [(0, "b", ["a"]), (1, "z", [])]


def test_too_many_recommendations_are_refused(monkeypatch):
    monkeypatch.setattr("frayed.recommending.lines.MAX_RECOMMENDATIONS", 4)
    found = frayed.rules(baskets("abc"), min_count=1)
    assert len(frayed.recommend(found, baskets("a b"), k=2)) == 4
    with pytest.raises(frayed.InputError, match="lower `k`"):
        frayed.recommend(found, baskets("a b c"), k=2)


def test_the_command_takes_saved_rules_or_past_baskets(cli, tmp_path):
    (tmp_path / "new.jsonl").write_text('["spaghetti"]\n')
    cli("rules", SHOP, "--min-count", 50, "--output", tmp_path / "rules.parquet")
    for source in (tmp_path / "rules.parquet", SHOP):
        status, out, _ = cli("recommend", source, tmp_path / "new.jsonl", "--k", 2)
        assert (status, out.count("spaghetti")) == (0, 2)


def test_orders_serve_a_typed_cart_without_the_excluded(cli, tmp_path):
    (tmp_path / "cart.csv").write_text("tea\n")
    flags = ["--transaction", "Invoice", "--item", "Product", "--exclude", "scones", "--k", 1]
    out = cli("recommend", SHOP.with_name("orders.csv"), tmp_path / "cart.csv", *flags).out
    assert out.splitlines()[1].startswith("0,1,jam,")
