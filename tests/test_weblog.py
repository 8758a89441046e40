import random
from datetime import UTC, datetime, timedelta, timezone

import pyarrow as pa
import pytest

import frayed
from frayed.core import labels
from frayed.readers import weblog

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


def test_times_may_be_in_the_iso_form(read):
    stamps = ["2024-03-01T23:00:00+01:00", "2024-03-01T22:20:00Z", "2024-03-01T23:00:00.5+00:00"]
    assert len(read(list(map(stamped, stamps)))) == 2


def test_impossible_times_are_malformed_lines(read):
    days = ["29/Feb/2023", "31/Apr/2024", "00/Jan/2024", "32/Jan/2024", "01/Foo/2024"]
    hours = ["24:00:00 +0000", "10:60:00 +0000", "10:00:61 +0000", "1:0:0:00 +0000"]
    hours += ["10:00:00 +0060", "10:00:00 -2400"]
    bad = [f"{day}:10:00:00 +0000" for day in days] + [f"01/Jan/2024:{hour}" for hour in hours]
    good = ["29/Feb/2024:10:00:00 +0000", "1/JAN/2024:10:00:00 -0330", "31/Dec/2016:23:59:60 +0000"]
    tx = read(map(stamped, bad + good))
    assert len(tx) == 3
    assert "11 malformed lines" in tx.source


def rows_of(lines, keep=None, depth=None):
    coded = weblog.sessions(weblog.read_requests("\n".join(lines)), None, keep, depth)
    return labels.decode(coded.rows, coded.labels).to_pylist()


# Two visitors take turns. {n} is the visitor, and {i} changes with each request.
VISITS = [(1, "/a"), (2, "/b"), (1, "/c"), (2, "/d")]
TWO_SESSIONS = [["/a", "/c"], ["/b", "/d"]]
V4 = "203.0.113.{n}"


def visits(lead, middle="", tail=""):
    form = lead + " [01/Mar/2024:10:0{i}:00 +0000] " + middle + '"GET {path} HTTP/1.1" 200 12'
    form += ' "-" "Mozilla/5.0 Chrome/120.0.0.0"' + tail
    return [form.format(n=n, i=i, path=path) for i, (n, path) in enumerate(VISITS)]


@pytest.mark.parametrize(
    ("lead", "visitor"),
    [
        ("2001:db8::{n} - -", "2001:db8::1"),
        ("2001:DB8:0:0:0:0:0:{n} - -", "2001:db8:0:0:0:0:0:1"),
        ("[2001:db8::{n}]:500{i} - -", "2001:db8::1"),
        ("example.org:443 2001:db8::{n} - -", "2001:db8::1"),
        ("pc{n}.example.net - -", "pc1.example.net"),
        ("pc{n}.example.net ident Ann Lee", "pc1.example.net"),
        ("example.org pc{n}.example.net - -", "pc1.example.net"),
        ("example.org:80 pc{n}.example.net - ann", "pc1.example.net"),
        *(
            (lead.replace("@", V4), "203.0.113.1")
            for lead in [
                "@:500{i} - -", "::ffff:@ - -", "@ - Ann Lee", '@ - ""', "@ example.org -",
                "example.org @ - -", "example.org:80 @ - -", "198.51.100.9:80 @ - -",
                "@, 10.0.0.{i} - -", "@,198.51.100.{i}, 10.0.0.9 - -", '"@, 10.0.0.9" - -',
                "10.0.0.9 @ - -", "@ 10.0.0.9 - -", "10.0.0.9 (@) - -", "- @ - -",
                "Mar  1 10:00:0{i} 10.0.0.9 nginx[7]: @ - -", "web-1  | @ - -",
                "2024-03-01T10:00:0{i}Z stdout F @ - -",
            ]
        ),
    ],
)  # fmt: skip
def test_the_visitor_is_found_before_the_time(read, lead, visitor):
    tx = read(visits(lead), keep="visitors")
    assert list(tx) == TWO_SESSIONS
    assert tx.row_ids[0]["visitor"].as_py() == visitor
    assert "merged" not in tx.source


@pytest.mark.parametrize(
    ("client", "middle", "tail"),
    [
        (V4, "56{i} example.org ", ' 0.00{i} "-"'),
        ("10.0.0.9", "", f' "{V4}, 198.51.100.{{i}}"'),
        ("10.0.0.9", "", f" {V4}"),
        ("79a59df900b949e5", f"{V4} - 3E57{{i}} WEBSITE.GET.OBJECT key ", ""),  # Amazon S3
        ("10.0.0.9", "", ' rt=0.{i} ua="10.0.1.{i}:80" xff="2001:db8::{n}"'),
        ("10.0.0.9", "", ' "192.168.0.{n}"'),
        ("198.51.100.9", "", f' "{V4}:500{{i}}"'),
        (V4, "", ' "192.168.0.{i}"'),  # private behind public
        (V4, "", ' "198.51.100.9"'),  # the server's own
    ],
)
def test_extra_fields_and_forwarded_addresses(read, client, middle, tail):
    tx = read(visits(f"{client} - -", middle, tail))
    assert list(tx) == TWO_SESSIONS
    assert "private address" not in tx.source


def test_a_network_with_more_edges_than_visitors(read):
    rng = random.Random(0)
    lines = [
        line(f"172.68.0.{rng.randrange(30)}", minute, "/", agent=f"Firefox/{n}") + f' "81.2.0.{n}"'
        for minute in range(20)
        for n in range(9)
    ]
    assert len(read(lines)) == 9


def test_times_as_pythons_servers_write_them(read):
    lines = [f'10.0.0.{n} - - [01/Mar/2024 1{n}:00:00] "GET /{n} HTTP/1.1" 200 -' for n in (1, 2)]
    assert list(read(lines)) == [["/1"], ["/2"]]


def test_one_private_address_is_remarked_on(read):
    assert "one private address" in read(visits("172.17.0.1 - -")).source
    assert "private address" not in read(visits("172.32.0.1 - -")).source


def test_sites_are_merged_with_a_note_or_kept(read):
    lines = visits("site{n}.org:44{i} " + V4 + " - -")
    assert "2 sites are merged" in read(lines).source
    assert next(iter(read(lines, keep="sites"))) == ["site1.org/a", "site1.org/c"]


IIS = [
    "#Software: Microsoft Internet Information Services 10.0",
    "#Fields: date time cs-method cs-uri-stem cs-uri-query c-ip cs(User-Agent) sc-status",
    "2024-03-01 10:00:00 GET /a q=1 203.0.113.1 Mozilla/5.0+(X11) 200",
    "2024-03-01 10:01:00 GET /b - 203.0.113.2 Mozilla/5.0+(X11) 200",
    "2024-03-01 10:01:00 GET /gone - 203.0.113.2 Mozilla/5.0+(X11) 404",
    "2024-03-01 10:01:00 GET /x - 203.0.113.3 Screaming+Frog+SEO+Spider 200",
    "2024-03-01 10:01:00 GET /cut",
    "#Fields: c-ip time date cs(User-Agent) cs-uri X-Forwarded-For",
    '10.0.0.9 10:02:00.5 2024-03-01 "Mozilla/5.0 (X11)" /c 203.0.113.1,+10.0.0.8',
    "203.0.113.2 10:03 2024-03-01 Mozilla/5.0+(X11) /d -",
]


@pytest.mark.parametrize("ending", ["", "\r"])
def test_w3c_logs_may_change_their_fields(read, ending):
    lines = [line + ending for line in IIS]
    tx = read(lines)
    assert list(tx) == TWO_SESSIONS
    assert "1 malformed line, 1 robot request, 1 failed request" in tx.source
    assert rows_of(lines, "queries") == [["/a?q=1", "/c"], ["/b", "/d"]]


def test_cloudfront_logs(read):
    head = "#Fields: date time c-ip cs-method cs(Host) cs-uri-stem sc-status cs(User-Agent) x-edge"
    form = "2024-03-01\t10:0{}:00\t2001:db8::{}\tGET\td1.example.net\t{}\t200\tMozilla%20(X11)\t"
    lines = [form.format(i, *visit) for i, visit in enumerate(VISITS)]
    assert list(read(["#Version: 1.0", head, *lines])) == TWO_SESSIONS


@pytest.mark.parametrize("text", ["", "\n \n", "\n".join(IIS[:2])])
def test_a_rotated_log_may_be_empty(text):
    empty, full = weblog.read_requests(text), weblog.read_requests("\n".join(IIS))
    assert len(empty) == 0
    assert weblog.sessions(pa.concat_tables([empty, full]), None, None).rows.n_rows == 2


@pytest.mark.parametrize(
    ("lines", "depth", "words"),
    [
        ([], None, "no requests"),
        (["milk,tea"], None, "Common, Combined or W3C"),
        ([*IIS[:2], "a b"], None, "no line fits"),
        (["#Fields: time c-ip cs-uri-stem", "10:00:00 203.0.113.1 /a"], None, "has no date"),
        (NOISY[1:], None, "no page views: left out 1 malformed"),
        (IIS, 0, "`depth` must be a whole number"),
    ],
)
def test_refusals(lines, depth, words):
    with pytest.raises(frayed.InputError, match=words):
        rows_of(lines, depth=depth)


def test_what_belongs_to_a_path():
    paths = ["/why%3F", "/why%3Fnot", "/map;x=1", "/cart;jsessionid=A1?b", "/a.css%3Fv=1"]
    assert rows_of([line("pc", 0, path) for path in paths]) == [
        ["/cart", "/map;x=1", "/why%3F", "/why%3Fnot"]
    ]


def test_depth_keeps_the_first_parts_of_paths():
    lines = [line("pc", 0, path) for path in ["/", "/a/", "/a/b/c?d=/e", "/f/g.png", "/h"]]
    assert rows_of(lines, depth=1) == [["/", "/a", "/h"]]
    assert rows_of(lines, "queries", depth=2) == [["/", "/a/", "/a/b?d=/e", "/h"]]
    assert rows_of(lines, depth=10**6) == rows_of(lines)


@pytest.mark.parametrize(
    ("path", "agent", "is_robot"),
    [
        ("/", "ELB-HealthChecker/2.0", True),
        ("/", "kube-probe/1.29", True),
        ("/", "Tiny Tiny RSS/1.11", True),
        ("/", "UniversalFeedParser/4.2", True),
        ("/healthz", "", True),
        ("/blog/atom.xml", "Mozilla/5.0", True),
        ("/health", "checker/1", True),
        ("/health", "Mozilla/5.0", False),
        ("/feed", "", False),
    ],
)
def test_health_checks_and_feed_pollers_are_robots(path, agent, is_robot):
    rows = rows_of([line("pc", 0, "/a"), line("other", 1, path, agent=agent)])
    assert rows == [["/a"]] + [[path]] * (not is_robot)
