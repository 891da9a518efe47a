"""Highlighted texts and the chart of gains, for the convolution's pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from markupsafe import Markup

from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.features.convolution.comparison import Gain
from conceptual_shadows.features.convolution.reading import TextExplanation
from conceptual_shadows.render.charts import BLUE, GREY, INK, RED, chart

CONTEXT = 30  # words kept on each side of a listed span, in a long text


@dataclass(frozen=True)
class Stretch:
    """Neighbouring words that lie in the same listed spans."""

    text: str
    space: bool
    spans: tuple[int, ...]


def highlights(explanation: TextExplanation, count: int) -> list[tuple[int | None, list[Stretch]]]:
    """The text in pieces, each with the span that marks it: of overlapping ones, the strongest."""
    spans, words, spaces = explanation.spans[:count], explanation.words, explanation.spaces
    marked: dict[int, int] = {}
    for number, span in enumerate(spans):
        if not any(at in marked for at in range(span.start, span.stop)):
            marked |= dict.fromkeys(range(span.start, span.stop), number)

    def covering(at: int) -> tuple[int, ...]:
        return tuple(number for number, span in enumerate(spans) if span.start <= at < span.stop)

    def run(places: list[int], within: tuple[int, ...]) -> Stretch:
        shown = [words[at][:60] for at in places], [spaces[at] for at in places]
        text = Sentence(*shown).text
        if len(places) > 3 * CONTEXT:
            head, tail = run(places[:CONTEXT], within), run(places[-CONTEXT:], within)
            text = f"{head.text} […] {tail.text}"
        return Stretch(text, spaces[places[-1]], within)

    return [
        (mark, [run(list(places), within) for within, places in groupby(piece, covering)])
        for mark, piece in groupby(range(len(words)), marked.get)
    ]


def gains(rows: Sequence[tuple[str, Gain]], factor: float, label: str) -> Markup:
    """Each interval beside zero."""
    colours = {"better": BLUE, "worse": RED, "level": GREY}
    alt = f"{label}: " + "; ".join(
        f"{name}, {gain.low * factor:.2f} to {gain.high * factor:.2f}" for name, gain in rows
    )
    with chart(alt, (5.2, 0.75 + 0.34 * len(rows)), (1.55, 0.52, 0.2, 0.1)) as drawing:
        axes = drawing.axes
        axes.axvline(0, color=INK, linewidth=0.8)
        for row, (_, gain) in enumerate(rows):
            colour = colours[gain.verdict]
            axes.plot([gain.low * factor, gain.high * factor], [row, row], color=colour, lw=2)
            axes.plot(gain.mean * factor, row, "o", color=colour)
        axes.set_yticks(range(len(rows)), [name for name, _ in rows])
        axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=label)
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
    return drawing.html
