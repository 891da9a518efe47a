import typer

from conceptual_shadows.commands._options import Config, EmbeddingsSpec, TaggerSpec


def register(app: typer.Typer) -> None:
    app.command()(fetch)


def fetch(
    config: Config = None, embeddings: EmbeddingsSpec = None, tagger: TaggerSpec = None
) -> None:
    """Download the models and corpora that a build needs, so that it can run offline."""
    from conceptual_shadows.project.memory import current_settings
    from conceptual_shadows.sections import SECTIONS
    from conceptual_shadows.sources.downloads import CORPORA, corpus_folder
    from conceptual_shadows.stages import Run
    from conceptual_shadows.storage import cache_folder

    run = Run(current_settings(config, {"embeddings.source": embeddings, "tagger.source": tagger}))
    for section in SECTIONS:
        run.key(section.study)  # a key needs each model's hash, and so its files
    for name in CORPORA:
        corpus_folder(name)
    print(f"Everything is here. The cache is {cache_folder('')}")
