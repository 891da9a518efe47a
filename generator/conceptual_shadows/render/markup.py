"""Keeping users' text as text in pages, and formatting numbers."""

import html
import math
import re
from collections.abc import Iterable

import numpy as np
from markupsafe import Markup

from conceptual_shadows.core.explicit import split_explicit

# Everything that HTML, Markdown or one of its extensions could act on. A numeric entity is inert
# in all of them, so the same escaping serves inside and outside raw HTML.
_ACTIVE = re.compile(r"[&<>\"'`*_{}\[\]|\\#!$~^]")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\ud800-\udfff]")
_TAG_OR_BREAK = re.compile(r"(<[^>]*>|\n)")
# The word is an attribute, so no search index holds it. `explicit.js` makes the same button.
_HIDDEN = Markup(
    '<button type="button" class="hidden-word" data-word="{}" '
    'title="A sexual word, obscenity or slur. Click to show it.">hidden</button>'
)
NO_NUMBER = "n/a"
LONGEST_PLAIN = 1e12


def visible(text: str) -> str:
    """Control characters, which could steer a terminal or break a line, written as escapes."""
    return _UNPRINTABLE.sub(lambda m: m[0].encode("unicode_escape").decode(), text)


def as_text(value: object) -> Markup:
    """Applied to every `{{ value }}`. Only `Markup` passes through unchanged."""
    if isinstance(value, Markup):
        return value
    if isinstance(value, float | np.floating) and not math.isfinite(value):
        value = NO_NUMBER
    return Markup(_ACTIVE.sub(lambda m: f"&#{ord(m[0])};", visible(str(value))))


def hide_explicit(content: object) -> Markup:
    """Text or HTML, with a button that shows it in place of each explicit word."""
    parts = _TAG_OR_BREAK.split(as_text(content))
    for at in range(0, len(parts), 2):
        pieces = split_explicit(html.unescape(parts[at]))
        if len(pieces) > 1:
            texts = enumerate(map(as_text, pieces))
            parts[at] = "".join(_HIDDEN.format(text) if n % 2 else text for n, text in texts)
    return Markup("".join(parts))


def join(items: Iterable[object], separator: str = ", ") -> Markup:
    return Markup(separator).join(map(as_text, items))


def series(items: Iterable[object], conjunction: str = "and") -> Markup:
    """a, b and c"""
    *others, last = list(items) or [""]
    return join([join(others), last], f" {conjunction} ") if others else as_text(last)


def number(value: float, digits: int = 2) -> str:
    """With fixed decimals, or with significant ones for a value that would round to nothing."""
    if not math.isfinite(value):
        return NO_NUMBER
    text = f"{value:,.{digits}f}" if abs(value) < LONGEST_PLAIN else f"{value:.3g}"
    if digits and 0 < abs(value) < 0.5 * 10**-digits:
        text = f"{value:.1g}" if abs(value) >= 1e-3 else f"{0:.{digits}f}"
    return text.replace("-", "−")


def signed(value: float, digits: int = 2) -> str:
    return ("+" if 0 < value < math.inf else "") + number(value, digits)


def count(value: int, noun: str = "", plural: str = "") -> str:
    """1,234, or with a noun: 1 word, 2 words."""
    return f"{value:,} {noun if value == 1 else plural or noun + 's'}" if noun else f"{value:,}"


def percent(share: float, digits: int = 0) -> str:
    """Never rounds a part up to everything, or down to nothing."""
    if not math.isfinite(share):
        return NO_NUMBER
    step = 10.0**-digits
    if 0 < share * 100 < step / 2:
        return f"under {step:.{digits}f}%"
    if 100 - step / 2 <= share * 100 < 100:
        return f"over {100 - step:.{digits}f}%"
    return f"{share * 100:.{digits}f}%".replace("-", "−")
