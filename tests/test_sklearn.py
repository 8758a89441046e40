import random

import numpy as np
import pandas as pd
import pytest
from oracles import similarity as oracle
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import check_array, estimator_checks, get_tags
from support import SHOP, sparse_rows

import frayed
from frayed.sklearn import PatternFeatures


@pytest.mark.parametrize("form", [list, pd.Series, lambda rows: pd.DataFrame({"items": rows})])
def test_a_grid_search_learns_from_patterns(form):
    rows = list(frayed.read(SHOP))[:1500]
    target = ["spaghetti" in row for row in rows]
    grid = [
        {"patternfeatures__values": ["match", "share"]},
        {"patternfeatures__miner": ["ac_close"], "patternfeatures__min_support": [0.05]},
    ]
    pipeline = make_pipeline(PatternFeatures(), LogisticRegression())
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(form(rows), target)
    assert search.cv_results_["mean_test_score"].min() > 1 - sum(target) / len(target) + 0.02
    assert not search.predict(form([["never seen"], []])).any()


def test_columns_are_the_patterns():
    tx = frayed.read(SHOP)
    features = PatternFeatures(sparse_output=False).set_output(transform="pandas")
    frame = features.fit_transform(tx)
    assert frame.sum().to_dict() == {" & ".join(p.items): p.count for p in features.patterns_}


def test_shares():
    features = PatternFeatures("profiles", n_patterns=1, values="share").fit([["a", "b"]] * 5)
    assert features.transform([["a", "z"], ["b", "a"]]).toarray().tolist() == [[0.5], [1]]


@pytest.mark.oracle
def test_shares_equal_the_plain_definition():
    rows = [row for row in sparse_rows(random.Random(0)) if row]
    features = PatternFeatures("frequent", options={"min_count": 4}, values="share").fit(rows[:80])
    itemsets = [set(pattern.items) for pattern in features.patterns_]
    expected = [[oracle.similarity("precision", own, row) for own in itemsets] for row in rows]
    assert features.transform(rows).toarray().tolist() == expected


MATRIX = np.array([[1, 1, 0], [1, 1, 0], [1, 1, 1], [0, 0, 1], [1, 0, 0]])
FRAME = pd.DataFrame(MATRIX, columns=["tea", "jam", "egg"])
BASKETS = [list(FRAME.columns[row > 0]) for row in MATRIX]
HAS_PAIR = [[1], [1], [1], [0], [0]]


def pairs(min_count=3, **settings):
    options = {"min_count": min_count, "min_length": 2}
    return PatternFeatures("frequent", options=options, sparse_output=False, **settings)


ONE_HOT = {
    "matrix": MATRIX,
    "sparse": sparse.csr_array(MATRIX),
    "objects": MATRIX.astype(object),
    "flags": MATRIX.astype(bool).astype(object),
    "frame": FRAME,
    "frame of objects": FRAME.astype(object),
}


@pytest.mark.parametrize("fitted", ONE_HOT)
def test_one_hot_forms_agree(fitted):
    features = pairs().fit(ONE_HOT[fitted])
    assert features.n_features_in_ == 3
    assert list(getattr(features, "feature_names_in_", [])) == list(FRAME) * ("frame" in fitted)
    for data in [*ONE_HOT.values(), MATRIX.tolist()]:
        assert features.transform(data).tolist() == HAS_PAIR
    for data in (MATRIX[:, 1:], sparse.csr_array(np.tile(MATRIX, 2)), FRAME[["jam", "egg"]]):
        with pytest.raises(ValueError, match=r"expecting 3 features|lacks columns .* tea"):
            features.transform(data)


def test_named_columns_go_by_name():
    shuffled = FRAME[["egg", "tea", "jam"]].assign(price=9.5)
    assert pairs().fit(FRAME).transform(shuffled).tolist() == HAS_PAIR
    assert pairs().fit(FRAME).transform(BASKETS).tolist() == HAS_PAIR


def test_a_fit_on_baskets_knows_no_positions():
    features = pairs().fit(FRAME).fit(BASKETS)
    assert not hasattr(features, "n_features_in_")
    assert features.transform(FRAME).tolist() == HAS_PAIR
    with pytest.raises(ValueError, match="a matrix has no names"):
        features.transform(MATRIX)


def test_a_generator_is_read_once():
    features, rows = pairs(), (iter(row) for row in BASKETS)
    assert features.fit_transform(rows).tolist() == HAS_PAIR
    for step in (features.transform, features.fit):
        for empty in (rows, []):
            with pytest.raises(ValueError, match="no rows"):
                step(empty)


@pytest.mark.parametrize("values", ["match", "share"])
def test_no_pattern_gives_no_column(values):
    features = pairs(5, values=values)
    assert features.fit_transform(BASKETS).shape == (5, 0)
    assert features.set_params(sparse_output=True).transform(BASKETS).shape == (5, 0)
    features.set_params(sparse_output=False).set_output(transform="pandas")
    assert features.fit_transform(FRAME).shape == (5, 0)


def test_names_never_collide():
    rows = [["a", "b"], ["a & b"], ["a &", "b"], ["a", "& b"], ['"a & b"']]
    names = PatternFeatures("frequent", options={"min_count": 1}).fit(rows).get_feature_names_out()
    assert len(set(names)) == len(names) == 9
    assert {"a & b", '"a & b"'} < set(names)


def test_input_features_are_checked_and_used():
    assert list(pairs().fit(MATRIX).get_feature_names_out(list("xyz"))) == ["x & y"]
    for wrong in (["tea"], list("xyz")):
        with pytest.raises(ValueError, match="input_features"):
            pairs().fit(FRAME).get_feature_names_out(wrong)


def test_tags_and_amounts():
    tags = get_tags(PatternFeatures()).input_tags
    assert (tags.sparse, tags.allow_nan, tags.string) == (True, True, True)
    with pytest.raises(ValueError, match="several ways"):
        pairs().fit(MATRIX * 2)


def test_a_table_is_refused_with_a_step_for_the_pipeline():
    table = pd.DataFrame({"cap": ["red", "brown"] * 5, "stalk": ["long", "short"] * 5})
    with pytest.raises(ValueError, match=r"FunctionTransformer\(frayed.Transactions.from_table\)"):
        PatternFeatures().fit(table)


class Binarised(PatternFeatures):
    """The estimator checks bring any numbers, where one-hot data have only 0 and 1."""

    def fit(self, X, y=None):
        return super().fit(self.binary(X))

    def fit_transform(self, X, y=None):
        return super().fit_transform(self.binary(X))

    def transform(self, X):
        return super().transform(self.binary(X))

    def binary(self, X):
        flags = check_array(X, accept_sparse="csr", ensure_all_finite=False) > 0.5
        return pd.DataFrame(flags, X.index, X.columns) if isinstance(X, pd.DataFrame) else flags


CHECKED = Binarised("frequent", min_support=0.1, options={"max_length": 2}, sparse_output=False)


@estimator_checks.parametrize_with_checks([CHECKED])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [
        "transformer_get_feature_names_out",
        "transformer_get_feature_names_out_pandas",
        "get_feature_names_out_error",
        "set_output_transform",
        "set_output_transform_pandas",
    ],
)
def test_estimator_checks_of_names(check):
    getattr(estimator_checks, f"check_{check}")("Binarised", CHECKED)
