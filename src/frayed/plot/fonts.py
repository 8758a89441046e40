"""Finds installed fonts for the scripts that Matplotlib's own lacks, such as Chinese."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text


def add_fallback_fonts(text: Text) -> None:
    if text.get_text().isascii():
        return
    own = font_manager.get_font(font_manager.findfont(text.get_fontproperties()))
    lacking = sorted(c for c in set(text.get_text()) if not own.get_char_index(ord(c)))
    families = [*text.get_fontfamily(), *filter(None, map(_family_with, lacking))]
    text.set_fontfamily(list(dict.fromkeys(families)))


@cache
def _family_with(character: str) -> str | None:
    return next((name for name, font in _installed() if font.get_char_index(ord(character))), None)


@cache
def _installed() -> list[tuple[str, FT2Font]]:
    """A font of each family, sans-serif ones first."""
    manager = font_manager.fontManager
    # Matplotlib's cached list misses any font that was installed after it was made.
    for path in sorted(set(font_manager.findSystemFonts()) - {f.fname for f in manager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):
            manager.addfont(path)
    # "Last Resort" has a placeholder for every character.
    paths = {f.name: f.fname for f in manager.ttflist if not f.name.startswith("Last Resort")}
    fonts = []
    for name in sorted(paths, key=lambda name: ("Sans" not in name, name)):
        with suppress(OSError, RuntimeError):
            fonts.append((name, FT2Font(paths[name])))
    return fonts
