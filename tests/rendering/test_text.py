import pytest

from lamplighter.rendering import text
from lamplighter.rendering.text import EMBEDDED_TYPEFACE, Typeface, render_text, split_into_runs

LATIN, ARABIC = Typeface("latin", 0, "ab \n\u202e"), Typeface("arabic", 0, "عب ")


@pytest.mark.parametrize(
    ("graphemes", "expected"),
    [
        ("a ع بb", [(LATIN, "a "), (ARABIC, "ع ب"), (LATIN, "b")]),
        ("a神", [(LATIN, r"a\u795e")]),
        ("a\n\u202e\ud800", [(LATIN, r"a\n\u202e\ud800")]),
        (["a\ufe0f"], [(LATIN, "a")]),
        ("", []),
    ],
)
def test_each_grapheme_has_a_typeface_or_is_escaped(monkeypatch, graphemes, expected):
    monkeypatch.setattr(text, "_list_typefaces", lambda is_bold: [LATIN, ARABIC])
    assert split_into_runs([*graphemes], False) == expected


def test_text_is_drawn_without_installed_fonts(monkeypatch):
    monkeypatch.setattr(text, "_list_typefaces", lambda is_bold: [EMBEDDED_TYPEFACE])
    assert render_text.__wrapped__("Turn 3 · 神", 20, True, 500).getextrema() == (0, 255)


def test_long_text_is_truncated_to_the_width():
    assert 80 < render_text("m" * 500, 12, False, 100).width <= 101
