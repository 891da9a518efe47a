"""`shadows cnn`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from conceptual_shadows.options import Config, EmbeddingsSpec, Json

if TYPE_CHECKING:
    from conceptual_shadows.features.convolution.api import TextConvolution


Text = Annotated[str, typer.Argument(help="The text, in quotes.")]
Texts = Annotated[list[str], typer.Argument(metavar="TEXT...", help="Each text in quotes.")]
Target = Annotated[Path, typer.Argument(metavar="FILE", help="The .npz file to write.")]
Saved = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A saved model, in place of the report's.")
]
Data = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A table of texts and scores to train on.")
]
Toward = Annotated[
    str | None,
    typer.Option(metavar="END", help="0 or 1, low or high, or a label. By default, the far end."),
]
Words = Annotated[int | None, typer.Option(min=3, metavar="N", help="How many words to export.")]


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, help="Use the text convolution on texts of your own.")
    for command in (score, explain, dream, save, export):
        group.command()(command)
    app.add_typer(group, name="cnn")


def score(
    texts: Texts,
    model: Saved = None,
    data: Data = None,
    embeddings: EmbeddingsSpec = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Score texts."""
    from conceptual_shadows.features.convolution import terminal as convolution

    cnn = _convolution(model, data, embeddings, config)
    explanations = [cnn.explain(text) for text in texts]
    print((convolution.scores_json if json else convolution.scores_text)(explanations))


def explain(
    text: Text,
    model: Saved = None,
    data: Data = None,
    embeddings: EmbeddingsSpec = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Show each span's exact share of a text's score."""
    from conceptual_shadows.features.convolution import terminal as convolution

    explanation = _convolution(model, data, embeddings, config).explain(text)
    print((convolution.as_json if json else convolution.explanation_text)(explanation))


def dream(
    text: Text,
    toward: Toward = None,
    model: Saved = None,
    data: Data = None,
    embeddings: EmbeddingsSpec = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Move a text's vectors toward one end of the scale, and read them back as words."""
    from conceptual_shadows.features.convolution import terminal as convolution

    dreamt = _convolution(model, data, embeddings, config).dream(text, toward)
    print((convolution.as_json if json else convolution.dream_text)(dreamt))


def save(
    file: Target, data: Data = None, embeddings: EmbeddingsSpec = None, config: Config = None
) -> None:
    """Save the trained model, for --model."""
    _convolution(None, data, embeddings, config).save(file)
    print(f"The model is in {file}")


def export(
    file: Target,
    words: Words = None,
    model: Saved = None,
    data: Data = None,
    embeddings: EmbeddingsSpec = None,
    config: Config = None,
) -> None:
    """Write words described by their kernel responses, for --embeddings."""
    _convolution(model, data, embeddings, config).export(file, words)
    print(f"The embedding is in {file}")


def _convolution(
    saved: Path | None, data: Path | None, spec: str | None, config: Path | None
) -> "TextConvolution":
    """The saved model, or else the one that `shadows build` trains, from the same cache."""
    from conceptual_shadows.errors import ShadowsError
    from conceptual_shadows.features.convolution.api import TextConvolution
    from conceptual_shadows.features.convolution.files import load_model
    from conceptual_shadows.pipeline.project_settings import word_settings
    from conceptual_shadows.space import Space

    if saved and data:
        raise ShadowsError("--model loads a model, and --data trains one. Give one of them.")
    space = Space(word_settings(config, {"embeddings.source": spec, "cnn.data": data}))
    return TextConvolution(space, load_model(saved) if saved else None)
