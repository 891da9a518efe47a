from conceptual_shadows.settings.base import Table


class PosSettings(Table):
    pass
