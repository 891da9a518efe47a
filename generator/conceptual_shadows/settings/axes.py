from conceptual_shadows.settings.base import Table


class AxesSettings(Table):
    pass
