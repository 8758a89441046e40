"""Writes shop.csv: made-up baskets in which eight meals hide among gaps and stray items."""

from pathlib import Path

import numpy as np

MEALS = {  # items: (share of the baskets, chance that an item is left out)
    "spaghetti, tinned tomatoes, minced beef, onions, garlic, parmesan": (0.20, 0.20),
    "cereal, milk, bananas, yoghurt, orange juice": (0.18, 0.15),
    "tortillas, black beans, avocados, limes, salsa, sour cream, coriander": (0.12, 0.25),
    "flour, sugar, butter, eggs, baking powder, vanilla": (0.10, 0.20),
    "basmati rice, chicken thighs, curry paste, coconut milk, naan": (0.08, 0.15),
    "charcoal, sausages, burger buns, ketchup, beer, sweetcorn": (0.05, 0.25),
    "nappies, baby wipes, baby food": (0.03, 0.10),
    "sushi rice, nori, salmon, wasabi, soy sauce, pickled ginger": (0.01, 0.15),
}
OTHERS = (
    "bread, apples, coffee, tea, crisps, chocolate, potatoes, carrots, cheddar, ham, soap, "
    "toothpaste, batteries, light bulbs, cat food, bin bags, olive oil, lemons, grapes, honey, "
    "jam, peanuts, ice cream, frozen peas, mushrooms, lettuce, cucumber, red wine, cola, biscuits"
)


def main(n_baskets=5000):
    rng = np.random.default_rng(0)
    strays = OTHERS.split(", ") + [item for meal in MEALS for item in meal.split(", ")]
    popularity = 1 / np.arange(4, 4 + len(strays))
    shares = [share for share, _ in MEALS.values()]
    lines = []
    for meal in rng.choice([*MEALS, ""], n_baskets, p=[*shares, 1 - sum(shares)]):
        basket = [item for item in meal.split(", ") if meal and rng.random() > MEALS[meal][1]]
        n_strays = rng.poisson(1.5) if basket else 2 + rng.poisson(2)
        basket += rng.choice(strays, n_strays, p=popularity / popularity.sum()).tolist()
        lines.append(",".join(rng.permutation(list(dict.fromkeys(basket)))) + "\n")
    Path(__file__).with_name("shop.csv").write_text("".join(lines))


if __name__ == "__main__":
    main()
