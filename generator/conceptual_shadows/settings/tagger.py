from conceptual_shadows.settings.base import Spec, Table


class TaggerSettings(Table):
    source: Spec = "en_core_web_sm"
    component: str | None = None  # of a spaCy pipeline with both a tagger and a morphologizer
