"""`shadows inspect`."""

from typing import TYPE_CHECKING, Annotated

import typer

from conceptual_shadows.options import (
    SPEC_HELP,
    Config,
    Json,
    Labels,
    VectorColumn,
    WordColumn,
    embedding_flags,
)

if TYPE_CHECKING:
    from conceptual_shadows.features.overview.health import Overview


def register(app: typer.Typer) -> None:
    app.command()(inspect)


def inspect(
    spec: Annotated[str, typer.Argument(metavar="SPEC", help=SPEC_HELP)],
    labels: Labels = None,
    word_column: WordColumn = None,
    vector_column: VectorColumn = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Summarise an embedding: its size, its outliers and its health."""
    from conceptual_shadows.features.overview.stages import study
    from conceptual_shadows.pipeline.project_settings import word_settings
    from conceptual_shadows.render.data_files import plain, to_json
    from conceptual_shadows.space import Space

    settings = word_settings(config, embedding_flags(spec, labels, word_column, vector_column))
    facts = Space(settings).get(study)
    if json:
        counts = {"words": facts.total_words, "analysed_words": facts.words}
        hidden = ("total_words", "rms", "layer_rms")
        print(to_json({k: v for k, v in (plain(facts) | counts).items() if k not in hidden}))
    else:
        print(_summary(facts))


def _summary(facts: "Overview") -> str:
    from conceptual_shadows.render.markup import visible

    source = {"wordnet": "WordNet's", "model": "the model's own", "list": "from your list"}
    sizes = [f"{d} ({facts.rms[d] / facts.median_rms:.1f}x)" for d in facts.outliers[:20]]
    cosine = facts.cosine
    lines = {
        "Embedding": visible(facts.name),
        "Words": f"{facts.total_words:,}; {facts.words:,} analysed ({source[facts.source]})",
        "Dimensions": f"{facts.dimensions:,}; {len(facts.constant_dimensions):,} constant",
        "Outliers": ", ".join(sizes) + ", ..." * (len(facts.outliers) > 20) or "none",
        "Rows": f"{facts.zero_rows:,} zero, {facts.duplicate_rows:,} duplicate; "
        f"{facts.shared_rows:,} words share another's",
        "Repeated words": f"{facts.repeated_words:,} dropped",
        "Average cosine": f"{cosine.total:z.3f}; {cosine.without_outliers:z.3f} without outliers; "
        f"{cosine.centred:z.3f} centred",
    }
    return "\n".join(f"{name:<16}{value}" for name, value in lines.items())
