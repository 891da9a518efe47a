from conceptual_shadows.settings.base import Spec, Table


class TaggerSettings(Table):
    source: Spec = "en_core_web_sm"
