"""Writes sales.csv: the first made-up baskets of shop.csv, with dates, countries and prices."""

import csv
import datetime
import random
from pathlib import Path


def main(n_orders=1000):
    rng, folder, prices = random.Random(0), Path(__file__).parent, {}
    baskets = list(csv.reader((folder / "shop.csv").read_text().splitlines()))[:n_orders]
    lines = ["Invoice,Date,Country,Product,Quantity,Price"]
    for number, basket in enumerate(baskets, 1):
        # Tacos mostly go abroad, and barbecues are for the summer.
        is_abroad = rng.random() < (0.7 if {"tortillas", "salsa", "limes"} & set(basket) else 0.1)
        country = rng.choice(["France", "Spain"]) if is_abroad else "UK"
        month = 7 if {"charcoal", "burger buns"} & set(basket) else rng.randint(1, 12)
        day = datetime.date(2024, month, rng.randint(1, 28))
        for item in basket:
            price = prices.setdefault(item, rng.randint(5, 60) / 10)
            lines.append(f"{number},{day},{country},{item},{rng.randint(1, 3)},{price}")
    (folder / "sales.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
