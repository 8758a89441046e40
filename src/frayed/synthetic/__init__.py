"""Seeded data whose true patterns are known."""

from frayed.synthetic.noise import shuffled
from frayed.synthetic.planting import SHAPES, Planted, planted

__all__ = ["SHAPES", "Planted", "planted", "shuffled"]
