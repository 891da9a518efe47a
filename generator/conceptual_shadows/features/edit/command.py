"""`shadows edit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from conceptual_shadows.options import (
    SPEC_HELP,
    Config,
    Json,
    Labels,
    Pairs,
    Queries,
    Texts,
    VectorColumn,
    WordColumn,
    embedding_flags,
)

if TYPE_CHECKING:
    from conceptual_shadows.features.edit.study import EditEvidence, Erasure

OUT_HELP = "Ends in .npz, .parquet, .npy, .vec, .txt or .bin."


def register(app: typer.Typer) -> None:
    app.command()(edit)


def edit(
    out: Annotated[Path, typer.Option(metavar="FILE", help=OUT_HELP)],
    spec: Annotated[str | None, typer.Argument(metavar="[SPEC]", help=SPEC_HELP)] = None,
    zero: Annotated[
        str | None, typer.Option(metavar="outliers|105,140", help="Zero these dimensions.")
    ] = None,
    center: Annotated[
        bool, typer.Option("--center", "--centre", help="Subtract the mean.")
    ] = False,
    remove_top: Annotated[
        int | None, typer.Option(metavar="N", help="Subtract the mean and N leading directions.")
    ] = None,
    erase: Annotated[
        str | None, typer.Option(metavar="CONCEPT", help="Erase a concept or a column.")
    ] = None,
    keep: Annotated[
        int | None, typer.Option(metavar="N", help="Keep N principal directions.")
    ] = None,
    quantize: Annotated[
        str | None,
        typer.Option("--quantize", "--quantise", metavar="int8|binary", help="Round the values."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    texts: Texts = None,
    pairs: Pairs = None,
    queries: Queries = None,
    labels: Labels = None,
    word_column: WordColumn = None,
    vector_column: VectorColumn = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Write an edited copy of an embedding, and score it before and after."""
    from conceptual_shadows.features.edit.api import Edited, inputs_of
    from conceptual_shadows.features.edit.files import targets
    from conceptual_shadows.features.edit.transform import EditSteps
    from conceptual_shadows.pipeline.project_settings import current_settings
    from conceptual_shadows.pipeline.stages import Run
    from conceptual_shadows.render.data_files import plain, to_json
    from conceptual_shadows.render.markup import visible

    flags = embedding_flags(spec, labels, word_column, vector_column, texts=texts)
    settings = current_settings(
        config, flags | {"compare.pairs": pairs, "compare.queries": queries}
    )
    targets(out.expanduser(), inputs_of(settings), force)  # before the long work
    edited = Edited(Run(settings), EditSteps(zero, center, remove_top, erase, keep, quantize))
    evidence = edited.evidence  # first, so that a faulty yardstick leaves no file behind
    vectors, transform, *_ = edited.save(out, force)
    if json:
        print(to_json(plain(evidence) | {"vectors": str(vectors), "transform": str(transform)}))
        return
    lines = [
        f"Wrote {vectors}: {'; '.join(edited.transform.steps)}.",
        f"To edit new vectors x alike: t = np.load({str(transform)!r}); {edited.transform.formula}",
        "",
        *_before_and_after(evidence),
        *(_erasure(evidence.erasure) if erase else ()),
    ]
    print("\n".join(map(visible, lines)))


def _before_and_after(evidence: "EditEvidence") -> list[str]:
    from conceptual_shadows.features.compare.terminal import NO_YARDSTICK, interval, label, table

    edited, random = evidence.edited, evidence.random
    verdicts = {"first": "worse", "second": "better", None: "no clear difference"}
    sizes = (f"{-(-bits // 8):,}" for bits in (evidence.bits_before, edited.bits, random.bits))
    rows = [
        ["", "before", "after", "random edit", "after less before (95%)", ""],
        ["Bytes that a vector needs", *sizes, "", ""],
        ["Neighbour overlap", "1.000", f"{edited.overlap:.3f}", f"{random.overlap:.3f}", "", ""],
    ]
    for d, control in zip(edited.scores, random.scores, strict=True):
        scores = (f"{value:z.3f}" for value in (d.first, d.second, control.second))
        rows.append([label(d), *scores, interval(d), verdicts[d.better]])
    return table(rows) + [NO_YARDSTICK] * (not edited.scores)


def _erasure(erasure: "Erasure | None") -> list[str]:
    from conceptual_shadows.features.compare.terminal import table

    if erasure is None:
        return ["", "Too few items have a value to check the erasure. Do not assume it is gone."]
    names = {
        "probe_on_fitted": "Linear probe, trained on the eraser's rows",
        "probe_on_unseen": "Linear probe, trained on unseen rows",
        "nearest": "Nearest neighbour",
    }
    measure = "variance explained" if erasure.numeric else "accuracy, averaged over classes"
    on = "items, with an eraser fitted on half of those that have a value"
    if erasure.by_lean:
        on = "other words that leaned furthest to either side"
    rows = [["", "before", "after", "chance"]] + [
        [
            name,
            *(f"{getattr(c, key):.1%}" for c in (erasure.before, erasure.after)),
            f"{erasure.chance:.1%}",
        ]
        for key, name in names.items()
    ]
    return [
        "",
        f"What is left of {erasure.name} ({measure})",
        f"Tested on {erasure.tested:,} {on}.",
        *table(rows),
        "The erasure is linear. Whatever stays above chance can still be read from the vectors.",
    ]
