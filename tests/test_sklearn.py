import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from support import SHOP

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
    features = PatternFeatures(n_patterns=1, values="share").fit([["a", "b"]] * 5)
    assert features.transform([["a", "z"], ["b", "a"]]).toarray().tolist() == [[0.5], [1]]
