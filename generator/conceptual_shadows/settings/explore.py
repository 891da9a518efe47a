from conceptual_shadows.settings.base import Table


class ExploreSettings(Table):
    pass
