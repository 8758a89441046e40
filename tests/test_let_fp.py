import random

import numpy as np
import pytest
from oracles import similarity as oracle
from support import random_rows, sparse_rows

import frayed
from frayed.core.parallel import Job
from frayed.core.weighted_rows import WeightedRows
from frayed.letfp.genetic_kernels import Archive, Population, breed, enrol
from frayed.letfp.similarity import SIMILARITIES, Scorer, similarity_of
from frayed.letfp.similarity_kernels import HIGHEST_TOLERANCE, LOWEST_TOLERANCE
from frayed.overlaps import length_bitsets
from frayed.overlaps.inverted_index import InvertedIndex

URLS = ["/", "/a", "/b", "/a/x", "/a/y", "/a/x/1", "/a/x/2", "/a/y/1/2"]
URLS += [f"/c/{number % 3}/{number}" for number in range(40)]


def sessions(rng):
    rows = [row for row in random_rows(rng) if row] + [set(range(len(URLS)))]
    rows.append(set(rng.sample(range(len(URLS)), 35)))
    return [{URLS[item] for item in row} for row in rows]


@pytest.mark.oracle
@pytest.mark.parametrize("name", SIMILARITIES)
def test_similarity_support_and_tolerance_follow_the_paper(name):
    for seed in range(25):
        rng = random.Random(seed)
        rows, max_missing = sessions(rng), rng.randint(0, 2)
        pattern = rng.choice([rng.choice(rows), set(rng.sample(URLS[:8], rng.randint(1, 5)))])
        tx = frayed.Transactions.from_baskets(rows)
        coded, labels = frayed.Patterns.from_itemsets([pattern]).recoded_for(tx)
        options = {"similarity": name, "max_missing": max_missing, "path_separator": "/"}
        measure = similarity_of(options, tx.labels)
        scores = [oracle.similarity(name, pattern, row, max_missing) for row in rows]

        _, found = measure.nearest(InvertedIndex.of(tx.coded(), len(labels)), coded)
        assert found.tolist() == pytest.approx(scores)

        merged = WeightedRows(tx.coded(), tx.n_items)
        (tolerance,), (support,) = measure.fit(Job("test"), merged, coded, steps=1)
        updated = oracle.next_tolerance(scores, HIGHEST_TOLERANCE)
        assert tolerance == pytest.approx(min(max(updated, LOWEST_TOLERANCE), HIGHEST_TOLERANCE))
        assert support == pytest.approx(oracle.total_support(scores, tolerance))


def test_recovers_planted_patterns():
    tx, truth = frayed.synthetic.planted(seed=11)
    found = {tuple(p.items) for p in frayed.let_fp(tx)}
    assert len(found & {tuple(p.items) for p in truth}) >= 19
    assert len(found) <= 30


@pytest.mark.oracle
@pytest.mark.parametrize("zoom", [False, True])
@pytest.mark.parametrize("postprocess", ["original", "aggregate", "robustified"])
def test_columns_follow_their_definitions(zoom, postprocess):
    rows = sparse_rows(random.Random(1), n_rows=300)
    found = list(frayed.let_fp(rows, zoom=zoom, postprocess=postprocess))
    assert found
    scores = [[oracle.similarity("minpc", set(p.items), row) for p in found] for row in rows]
    for index, pattern in enumerate(found):
        own = [
            row
            for row, line in zip(rows, scores, strict=True)
            if line.index(max(line)) == index and (1 - line[index]) ** 2 <= 3 * pattern.tolerance
        ]
        missing = sum(len(set(pattern.items) - row) for row in own)
        column = [line[index] for line, row in zip(scores, rows, strict=True) if row]
        assert pattern.count == len(own)
        assert pattern.exact_count == sum(set(pattern.items) <= row for row in rows)
        assert pattern.miss_rate == pytest.approx(missing / max(1, len(own) * len(pattern.items)))
        assert pattern.soft_count == pytest.approx(oracle.total_support(column, pattern.tolerance))


@pytest.mark.parametrize("name", SIMILARITIES)
def test_every_similarity_finds_an_obvious_pattern(name):
    found = frayed.let_fp([["/a/1", "/a/2", "/b"]] * 30, similarity=name)
    assert [(p.items, p.count) for p in found] == [(["/a/1", "/a/2", "/b"], 30)]


@pytest.mark.parametrize("rows", [[[]], [["a"]], [[], []] * 9])
def test_too_little_data_gives_no_patterns(rows):
    found = frayed.let_fp(rows)
    assert len(found) == 0
    assert found.hint


@pytest.mark.parametrize("similarity", ["minpc", "precision", "coverage"])
def test_patterns_have_rows_and_keep_them_when_sorted_or_sliced(similarity):
    for seed in range(8):
        rows = sparse_rows(random.Random(seed), n_rows=300, n_items=25)
        found = frayed.let_fp(rows, similarity=similarity)
        counts = found["count"].to_list()
        assert counts == sorted(counts, reverse=True)
        assert min(counts) > 0
        for part in (found, found[::-1], found[1::2]):
            matched = frayed.match(part, rows)["pattern"].to_list()
            assert [matched.count(place) for place in range(len(part))] == part["count"].to_list()


@pytest.mark.parametrize("separator", ["", None, 1])
def test_a_path_separator_must_be_text(separator):
    with pytest.raises(frayed.InputError, match="path_separator"):
        frayed.let_fp([["/a"]], similarity="hierarchy", path_separator=separator)


@pytest.mark.oracle
@pytest.mark.parametrize("name", SIMILARITIES)
def test_bitsets_and_the_index_give_the_same_support(name):
    rng = random.Random(0)
    rows = [row for _ in range(20) for row in sessions(rng) for _ in range(rng.choice([1, 1, 90]))]
    tx = frayed.Transactions.from_baskets(rows)
    merged = WeightedRows(tx.coded(), tx.n_items)
    options = {"similarity": name, "max_missing": 1, "path_separator": "/"}
    scorer = Scorer(Job("test"), similarity_of(options, tx.labels), merged)
    by_bitsets = scorer.fit(merged.rows)
    scorer._spare = [scorer.sample._replace(bitsets=length_bitsets.NO_BITSETS)]
    scorer.batch = merged.n_rows
    assert np.allclose(by_bitsets, scorer.fit(merged.rows))


@pytest.mark.oracle
def test_breeding_follows_its_rates():
    couple, genes = frayed.Transactions.from_baskets([range(40), range(20, 60)]).coded(), 100
    first, n_items, n_copies = couple.take(np.arange(5000) % 2), 0, 0
    archive = Archive(
        np.zeros(5010, np.int64), np.empty(10**6, np.uint32), np.zeros(1 << 14, np.int64)
    )
    parents, children = np.empty((2, 5000), np.int64)
    size = enrol(archive, *first, parents)
    breed(archive, size, Population(parents, children, np.arange(genes), np.array([7])))
    for place, child in enumerate(children):
        held = set(archive.items[archive.offsets[child] : archive.offsets[child + 1]].tolist())
        n_items += len(held - set(range(60))) + len(set(range(20, 40)) - held)
        n_copies += parents[place] != parents[place ^ 1] and child == parents[place]
    assert n_items == pytest.approx(5000 * 60 * 0.001, rel=0.2)
    assert n_copies == pytest.approx(2500 * 0.1 * 0.999**genes, rel=0.25)
