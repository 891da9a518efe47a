"""The convolution's five pages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from markupsafe import Markup

from conceptual_shadows.core.basis import Basis
from conceptual_shadows.core.privacy import CommonWords
from conceptual_shadows.core.texts import Sentence
from conceptual_shadows.features.axes.stages import bases
from conceptual_shadows.features.convolution.comparison import Gain
from conceptual_shadows.features.convolution.dreams import Dream
from conceptual_shadows.features.convolution.reading import Kernel, TextExplanation
from conceptual_shadows.features.convolution.stages import publishable_words
from conceptual_shadows.features.convolution.study import CnnStudy
from conceptual_shadows.pipeline.stages import setting, use
from conceptual_shadows.render.charts import BLUE, GREY, INK, RED, chart
from conceptual_shadows.render.site import Site

CONTEXT = 30  # words kept on each side of a listed span, in a long text


@dataclass(frozen=True)
class Stretch:
    """Neighbouring words that lie in the same listed spans."""

    text: str
    space: bool
    spans: tuple[int, ...]


def write(site: Site, result: CnnStudy, bases: dict[str, Basis] = use(bases)) -> None:
    site.csv("cnn/kernels.csv", _kernel_table(result.reading.all_kernels))
    if files := result.downloads:
        site.file("cnn/transfer.npz", files.embedding.tobytes())
        site.file("cnn/model.npz", files.model.tobytes())
    site.page("cnn", "cnn")
    for page in ("kernels", "predictions", "dreams", "transfer"):
        site.page(f"cnn/{page}", f"cnn_{page}", bases=bases)


def without_downloads(result: CnnStudy) -> CnnStudy:
    return replace(result, downloads=None) if result.downloads else result


def without_texts(
    result: CnnStudy,
    common: CommonWords = use(publishable_words),
    typed_dreams: list[str] | None = setting("cnn.dreams"),
) -> CnnStudy:
    """Both downloads list the texts' words. A dream from the settings is there to be shown."""

    def kernels(found: list[Kernel]) -> list[Kernel]:
        return [
            replace(k, phrases=[], columns=[[w for w in c if w.word in common] for c in k.columns])
            for k in found
        ]

    def is_public(dream: Dream) -> bool:
        typed = dream.frames[0].words
        return all(w in typed or w in common for frame in dream.frames for w in frame.words)

    reading, change, labels = result.reading, result.reading.regrouping, result.scale.labels
    if change:
        kept = (example for example in change.examples if example.word in common)
        cut = [replace(e, before=common.among(e.before), after=common.among(e.after)) for e in kept]
        change = replace(change, examples=cut)
    reading = replace(
        reading,
        positive=kernels(reading.positive),
        negative=kernels(reading.negative),
        all_kernels=kernels(reading.all_kernels),
        predictions=None,
        dreams=list(filter(is_public, reading.dreams)) if typed_dreams else [],
        regrouping=change,
    )
    scale = replace(result.scale, labels=labels if common.among(labels or ()) == labels else None)
    return replace(result, reading=reading, scale=scale, downloads=None)


def _kernel_table(kernels: list[Kernel]) -> dict[str, list[Any]]:
    table: dict[str, list[Any]] = {
        "kernel": [kernel.number for kernel in kernels],
        "weight": [kernel.weight for kernel in kernels],
        "influence": [kernel.influence for kernel in kernels],
    }
    for at in range(len(kernels[0].columns)):
        table[f"column {at + 1}"] = [" ".join(w.word for w in k.columns[at]) for k in kernels]
    return table | {"phrases": [" | ".join(p.word for p in k.phrases) for k in kernels]}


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
    with chart(alt, (4.4, 0.75 + 0.34 * len(rows)), (1.3, 0.52, 0.2, 0.1)) as drawing:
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


PUBLIC = {"embedding": without_downloads, "texts": without_texts}
FIGURES = highlights, gains
