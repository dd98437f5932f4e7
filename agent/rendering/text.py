"""Renders one line of text in any script, with font fallback among the installed fonts."""

import unicodedata
from collections.abc import Container
from functools import cache, lru_cache
from itertools import groupby, islice
from math import ceil
from typing import NamedTuple

import fontconfig
from PIL import Image, ImageDraw, ImageFont

MAX_GRAPHEME_COUNT = 120  # more than fit on a line
MAX_GRAPHEME_LENGTH = 12
LINE_HEIGHT, BASELINE = 1.5, 1.1  # relative to the font size
# These only modify the appearance of other characters, so they are omitted if a font lacks them.
MODIFIER_CHARACTERS = "\u200c\u200d\ufe0e\ufe0f"


class Typeface(NamedTuple):
    path: str | None  # None for Pillow's embedded font
    face_index: int
    characters: Container[str]


EMBEDDED_TYPEFACE = Typeface(None, 0, frozenset(map(chr, range(0x20, 0x7F))) | {"·", "…"})


@lru_cache(1024)
def render_text(text: str, font_size: int, is_bold: bool, max_width: int) -> Image.Image:
    """Returns the text's alpha mask, truncated with an ellipsis to `max_width` pixels."""
    graphemes = [
        str(grapheme)[:MAX_GRAPHEME_LENGTH]
        for grapheme in islice(unicodedata.iter_graphemes(text), MAX_GRAPHEME_COUNT)
    ]
    for length in range(len(graphemes), -1, -1):
        visible = graphemes if length == len(graphemes) else [*graphemes[:length], "…"]
        runs = [
            (_load_font(typeface.path, typeface.face_index, font_size), run)
            for typeface, run in split_into_runs(visible, is_bold)
        ]
        widths = [font.getlength(run) for font, run in runs]
        if sum(widths) <= max_width:
            break
    mask = Image.new("L", (ceil(sum(widths)) + 1, ceil(LINE_HEIGHT * font_size)))
    for index, (font, run) in enumerate(runs):
        position = sum(widths[:index]), round(BASELINE * font_size)
        ImageDraw.Draw(mask).text(position, run, 255, font, "ls")
    return mask


def split_into_runs(graphemes: list[str], is_bold: bool) -> list[tuple[Typeface, str]]:
    """Groups `graphemes` by typeface. One that no typeface has becomes an escape sequence."""
    typefaces = _list_typefaces(is_bold)
    assignments: list[tuple[Typeface, str]] = []
    for grapheme in graphemes:
        required = [character for character in grapheme if character not in MODIFIER_CHARACTERS]
        is_printable = all(c.isprintable() or unicodedata.category(c) == "Zs" for c in required)
        # A space stays in its run, since right-to-left words are reordered only within one.
        candidates = [assignments[-1][0]] if assignments and not grapheme.isalnum() else []
        for typeface in [*candidates, *typefaces] if is_printable else []:
            if all(character in typeface.characters for character in required):
                supported = filter(typeface.characters.__contains__, grapheme)
                assignments.append((typeface, "".join(supported)))
                break
        else:
            assignments.append((typefaces[0], ascii(grapheme)[1:-1]))
    groups = ([*group] for _, group in groupby(assignments, lambda assignment: assignment[0][:2]))
    return [(group[0][0], "".join(text for _, text in group)) for group in groups]


@cache
def _list_typefaces(is_bold: bool) -> list[Typeface]:
    """In order of preference. Bitmap fonts are excluded, since they have fixed sizes."""
    fonts = fontconfig.sort(
        f"sans-serif:weight={200 if is_bold else 80}",
        select=("file", "index", "charset", "outline"),
    )
    return [
        *(
            Typeface(font["file"], font["index"], font["charset"])
            for font in fonts
            if font["outline"]
        ),
        EMBEDDED_TYPEFACE,
    ]


@cache
def _load_font(
    path: str | None, face_index: int, size: int
) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.truetype(path, size, face_index) if path else ImageFont.load_default(size)
