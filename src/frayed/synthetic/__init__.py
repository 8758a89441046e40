"""Seeded data whose true patterns are known."""

from frayed.synthetic.market_baskets import quest
from frayed.synthetic.noise import add_noise, shuffled
from frayed.synthetic.planting import SHAPES, Planted, planted

__all__ = ["SHAPES", "Planted", "add_noise", "planted", "quest", "shuffled"]
