import pytest

import frayed
from frayed.synthetic import add_noise, quest


def test_quest_is_seeded_and_has_the_asked_shape():
    tx = quest(n_rows=120_000, n_items=1000, mean_length=12, seed=3)
    assert (len(tx), tx.n_items, tx.lengths.min()) == (120_000, 1000, 1)
    assert tx.lengths.mean() == pytest.approx(12, rel=0.05)
    assert list(quest(n_rows=9, seed=3)) == list(quest(n_rows=9, seed=3)) != list(quest(n_rows=9))


@pytest.mark.parametrize("options", [{"n_items": 1, "pattern_length": 1}, {"pattern_length": 50}])
def test_quest_fills_every_row_in_odd_settings(options):
    assert quest(n_rows=300, mean_length=1, corruption=1, **options).lengths.min() >= 1


def test_noise_has_the_asked_rates():
    clean = quest(seed=1)
    before = clean.to_sparse().toarray()
    after = add_noise(clean, drop_rate=0.2, add_rate=0.05).to_sparse().toarray()
    assert after[before].mean() == pytest.approx(0.8, abs=0.005)
    assert after[~before].mean() == pytest.approx(0.05, abs=0.001)


def test_generated_files_can_be_mined(cli, tmp_path):
    data, truth = tmp_path / "data.csv", tmp_path / "truth.parquet"
    assert cli("generate", "short", "--seed", 4, "--output", data, "--truth", truth).status == 0
    assert frayed.compare(frayed.summarize(frayed.read(data)), frayed.load(truth)).exact >= 19
    assert cli("generate", "--n-rows", 7, "--drop-rate", "50%").out.count("\n") == 8
