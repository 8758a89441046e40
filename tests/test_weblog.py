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


def stamped(stamp, host="10.0.0.1"):
    return f'{host} - - [{stamp}] "GET /a HTTP/1.1" 200 12'


def test_times_need_no_time_zones_from_the_system(read, monkeypatch):
    monkeypatch.delattr("pyarrow.compute.strptime")  # on Windows it has no %z
    rng = random.Random(0)
    times = sorted(START + timedelta(seconds=rng.randint(-(2**31), 2**31)) for _ in range(500))
    zones = [timezone(timedelta(minutes=rng.randint(-840, 840))) for _ in times]
    lines = [
        stamped(f"{time.astimezone(zone):%d/%b/%Y:%H:%M:%S %z}", host)
        for host, (time, zone) in enumerate(zip(times, zones, strict=True))
    ]
    assert read(lines, keep="visitors").row_ids.field("start").to_pylist() == times


def test_impossible_times_are_malformed_lines(read):
    days = ["29/Feb/2023", "31/Apr/2024", "00/Jan/2024", "32/Jan/2024", "01/Foo/2024"]
    hours = ["24:00:00 +0000", "10:60:00 +0000", "10:00:61 +0000", "1:0:0:00 +0000"]
    hours += ["10:00:00 +0060", "10:00:00 -2400"]
    bad = [f"{day}:10:00:00 +0000" for day in days] + [f"01/Jan/2024:{hour}" for hour in hours]
    good = ["29/Feb/2024:10:00:00 +0000", "1/JAN/2024:10:00:00 -0330", "31/Dec/2016:23:59:60 +0000"]
    tx = read(map(stamped, bad + good))
    assert len(tx) == 3
    assert "11 malformed lines" in tx.source
