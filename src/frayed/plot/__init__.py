"""Pictures of results. Each is a Matplotlib figure: it shows in a notebook, and has `savefig`."""

from frayed.plot.patterns import blocks, presence
from frayed.plot.quality import curves, rules

__all__ = ["blocks", "curves", "presence", "rules"]
