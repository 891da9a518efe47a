"""`shadows explain`."""

from pathlib import Path
from typing import Annotated

import typer

from conceptual_shadows.options import Config, Json, TaggerSpec

Sentence = Annotated[str, typer.Argument(help="The sentence, in quotes.")]
Expect = Annotated[str, typer.Option(metavar="TAG", help="The tag that the token should get.")]
Token = Annotated[str | None, typer.Option(metavar="WORD", help="The token to explain.")]
Position = Annotated[
    int | None, typer.Option(metavar="N", help="Its position, from 1, if the word occurs twice.")
]
Component = Annotated[
    str | None, typer.Option(metavar="NAME", help="The pipeline's tagger or morphologizer.")
]
CorpusFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A corpus in which to look for a contrast.")
]


def register(app: typer.Typer) -> None:
    app.command()(explain)


def explain(
    sentence: Sentence,
    expect: Expect,
    token: Token = None,
    position: Position = None,
    tagger: TaggerSpec = None,
    component: Component = None,
    corpus: CorpusFile = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Explain why a token did, or did not, get the tag that you expect."""
    from conceptual_shadows.features.cases.stages import first_case
    from conceptual_shadows.features.cases.terminal import as_json, as_text
    from conceptual_shadows.pipeline.project_settings import word_settings
    from conceptual_shadows.space import Space

    flags = {
        "cases": [{"sentence": sentence, "token": token, "position": position, "expect": expect}],
        "tagger.source": tagger,
        "tagger.component": component,
        "errors.corpus": corpus,
        "errors.sentences": True,  # that setting guards the site, not the user's own terminal
    }
    space = Space(word_settings(config, flags))
    worked = space.get(first_case)
    print(as_json(worked) if json else as_text(worked))
