"""Runs suites, and with --write puts their tables into the docs."""

import argparse
import importlib
import re

from benchmarks import common

BENCHMARKS = ["summary", "users", "itemsets", "processes", "readers", "rules", "recommend"]
BENCHMARKS += ["pairs", "groups", "tolerant", "shapes", "interfaces", "spark"]
GROUPS = {"all": BENCHMARKS, "experiments": ["paper_ac_close", "paper_let_fp"]}
SUITES = [*BENCHMARKS, *GROUPS["experiments"]]


def write_into_docs(suite, text):
    block = re.compile(rf"(<!-- {suite} -->\n).*?(<!-- end -->)", re.DOTALL)
    for page in common.DOCS.glob("*.md"):
        new, found = block.subn(lambda m: f"{m[1]}{text}\n{m[2]}", page.read_text())
        if found:
            page.write_text(new)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="+", choices=[*GROUPS, *SUITES])
    parser.add_argument("--write", action="store_true", help="replace the tables in docs/")
    given = parser.parse_args()
    common.PICTURES = common.DOCS / "images" if given.write else common.ROOT / "build"
    common.PICTURES.mkdir(exist_ok=True)
    for suite in (suite for name in given.names for suite in GROUPS.get(name, [name])):
        common.said.clear()
        importlib.import_module(f"benchmarks.{suite}").main()
        if given.write:
            write_into_docs(suite, "".join(common.said))
