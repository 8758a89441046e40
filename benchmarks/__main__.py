import argparse
import importlib

SUITES = ["summary", "itemsets", "processes", "readers", "rules", "tolerant", "shapes", "spark"]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Runs benchmarks.")
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)} (default: all)")
    for suite in parser.parse_args().suites or SUITES:
        if suite not in SUITES:
            parser.error(f"no suite {suite}")
        importlib.import_module(f"benchmarks.{suite}").main()
