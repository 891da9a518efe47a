"""The stage that the sections about tags start from: the loaded tagger."""

from conceptual_shadows.sources.provenance import Provenance
from conceptual_shadows.sources.taggers import Tagger, identify_tagger, load_tagger
from conceptual_shadows.stages import probe, setting, stage, use

_spec = setting(lambda settings: settings.tagger.source)
_component = setting(lambda settings: settings.tagger.component)


@probe
def tagger_identity(spec: str = use(_spec)) -> Provenance:
    return identify_tagger(spec)


@stage("Loading the tagger", store=False)
def tagger(
    spec: str = use(_spec),
    component: str | None = use(_component),
    identity: Provenance = use(tagger_identity),
) -> Tagger:
    return load_tagger(spec, component)
