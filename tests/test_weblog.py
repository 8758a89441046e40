import random
from datetime import UTC, datetime, timedelta, timezone

import pytest

import frayed

START = datetime(2024, 3, 1, 23, 0, tzinfo=UTC)


def line(host, minute, path, status=200, agent="Mozilla/5.0 Firefox/120.0", zone=0):
    time = (START + timedelta(minutes=minute)).astimezone(timezone(timedelta(hours=zone)))
    tail = f' "-" "{agent}"' if agent else ""
    return f'{host} - - [{time:%d/%b/%Y:%H:%M:%S %z}] "GET {path} HTTP/1.1" {status} 12{tail}'


@pytest.fixture
def read(tmp_path):
    def read_lines(lines, **options):
        (tmp_path / "access.log").write_text("\n".join(lines))
        return frayed.read(tmp_path / "access.log", **options)

    return read_lines


def plain_sessions(visits, gap):
    sessions, last = [], None
    for host, minute, path in sorted(visits):
        if last is None or last[0] != host or minute - last[1] > gap:
            sessions.append(set())
        sessions[-1].add(path)
        last = host, minute
    return sorted(map(sorted, sessions))


def test_sessions_do_not_depend_on_line_order_or_time_zone(read):
    for seed in range(40):
        rng = random.Random(seed)
        gap, agent = rng.choice([5, 30]), rng.choice(["", "Firefox"])
        visits = [
            (f"10.0.0.{rng.randrange(4)}", rng.randrange(300), f"/{rng.randrange(9)}")
            for _ in range(rng.randint(1, 60))
        ]
        lines = [line(*visit, agent=agent, zone=rng.randint(-11, 11)) for visit in visits]
        assert sorted(read(lines, gap=gap)) == plain_sessions(visits, gap), seed


NOISY = [
    line("10.0.0.1", 0, "/shop?token=secret"),
    line("10.0.0.1", 1, "/logo.PNG?v=2"),
    line("10.0.0.1", 2, "/gone", status=404),
    line("10.0.0.2", 3, "/crawled", agent="Googlebot/2.1 (+http://www.google.com/bot.html)"),
    "half a line",
]


def test_noise_is_left_out_and_counted(read):
    tx = read(NOISY)
    assert list(tx) == [["/shop"]]
    assert "1 malformed line, 1 robot request, 1 failed request, 1 page asset" in tx.source
    assert not any(word in f"{tx} {tx.to_arrow()}" for word in ("secret", "10.0.0"))


@pytest.mark.parametrize(
    ("keep", "page"),
    [("assets", "/logo.PNG"), ("failures", "/gone"), ("robots", "/crawled"),
     ("queries", "/shop?token=secret")],
)  # fmt: skip
def test_noise_can_be_kept(read, keep, page):
    assert page in read(NOISY, keep=keep).labels.to_pylist()


def test_visitors_can_be_the_row_ids(read):
    assert read(NOISY, keep="visitors").row_ids.to_pylist() == [
        {"visitor": "10.0.0.1", "start": START}
    ]
