"""The figure and the colours that every plot uses."""

import io
import warnings
from collections import Counter
from typing import Any

from frayed.core.errors import missing_extra, printable

try:
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    from frayed.plot.fonts import add_fallback_fonts
except ImportError:
    raise missing_extra("plotting", "report") from None

PRESENT, MISSING, ELSEWHERE = "#1f5f8b", "#f4a259", "#b9c4cc"
# Matplotlib would otherwise read a label with dollar signs as mathematics.
AS_TEXT: dict[str, Any] = {"parse_math": False, "fontsize": 8}


class Picture(Figure):
    """A figure outside pyplot, so it needs no display and is freed like any object."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__(figsize=(width, height), layout="constrained")

    def draw(self, renderer: Any) -> None:
        for text in self.findobj(Text):
            add_fallback_fonts(text)
        super().draw(renderer)

    def _repr_svg_(self) -> str:
        page = io.StringIO()
        # Text stays text, so the viewer's fonts supply any script that Matplotlib's lack.
        with (
            matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "frayed"}),
            warnings.catch_warnings(action="ignore", category=UserWarning),
        ):
            self.savefig(page, format="svg", metadata={"Date": None, "Creator": None})
        return page.getvalue()


def short(label: object, width: int = 38) -> str:
    """The label, with its middle cut out if it is long: paths differ at their ends."""
    text = printable(str(label))
    return text if len(text) <= width else f"{text[: width // 3]}…{text[width // 3 - width + 1 :]}"


def short_labels(labels: list[Any]) -> list[str]:
    """Each label shortened, unless that would make it look like a different one."""
    uses = Counter(map(short, set(labels)))
    return [short(x) if uses[short(x)] == 1 else printable(str(x)) for x in labels]


def plain(axes: Any) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=8)
