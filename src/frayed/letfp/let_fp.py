"""Local, error-tolerant patterns, as published."""

from dataclasses import replace

from frayed.core.errors import InputError, check_choice
from frayed.core.options import share, whole_number
from frayed.core.parallel import Job, limits_threads
from frayed.core.weighted_rows import WeightedRows, distinct
from frayed.letfp.local_search import LocalSearch
from frayed.letfp.nearest_pattern import NearestPattern
from frayed.letfp.results import nearest_patterns
from frayed.letfp.similarity import SIMILARITIES, similarity_of
from frayed.matching.value import with_value
from frayed.tables.patterns import Patterns
from frayed.tables.result import plain_parameters
from frayed.tables.transactions import Data, non_empty

POSTPROCESSING = ("original", "aggregate", "robustified")


@limits_threads
@with_value
def let_fp(
    data: Data,
    *,
    similarity: str = "minpc",
    zoom: bool = True,
    postprocess: str = "robustified",
    item_cut: float = 0.1,
    max_missing: int = 1,
    path_separator: str = "/",
    seed: int = 0,
    threads: int | None = None,
) -> Patterns:
    """Nasraoui and Goswami's patterns, each with its own tolerance (equations 9-15).

    `zoom` and `postprocess` give the six variants of the paper's Table 1. Post-processing keeps
    the items in more than a share `item_cut` of a pattern's rows. `max_missing` belongs to the
    `"fault_tolerant"` similarity, and `path_separator` to `"hierarchy"`. For everyday use,
    `summarize` finds better patterns sooner.

    >>> baskets = [["a", "b", "c", "d"]] * 20 + [["a", "b", "c"]] * 5 + [["x", "y"]] * 10
    >>> [(p.items, p.count) for p in let_fp(baskets)]
    [(['a', 'b', 'c', 'd'], 25), (['x', 'y'], 10)]
    """
    tx = non_empty(data)
    check_choice("similarity", similarity, SIMILARITIES)
    check_choice("postprocess", postprocess, POSTPROCESSING)
    if not isinstance(path_separator, str) or not path_separator:
        raise InputError("`path_separator` must be some text, such as '/'")
    parameters = plain_parameters(
        similarity=similarity,
        zoom=bool(zoom),
        postprocess=postprocess,
        item_cut=float(share("item_cut", item_cut)),
        max_missing=whole_number("max_missing", max_missing, least=0),
        path_separator=path_separator,
        seed=whole_number("seed", seed, least=0),
    )
    measure = similarity_of(parameters, tx.labels)
    with Job("let_fp") as job:
        merged = WeightedRows(tx.coded(), tx.n_items)
        search = LocalSearch(job, merged, measure, bool(zoom), seed)
        found, tolerances = search.run()
        if postprocess != "original":
            found = search.aggregate(found, tolerances, item_cut, postprocess == "robustified")
        found = distinct(found, tx.n_items)
        tolerances, soft_counts = measure.fit(job, merged, found)
        matcher = NearestPattern(found, tolerances, similarity, max_missing, path_separator)
        columns = {"soft_count": soft_counts, "tolerance": tolerances}
        result = nearest_patterns(
            job, tx, merged, matcher, soft_counts, columns, miner="let_fp", _parameters=parameters
        )
    hint = "" if len(result) else f"no {search.least_rows} rows are alike enough"
    return replace(result, hint=hint)
