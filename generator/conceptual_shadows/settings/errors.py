from conceptual_shadows.settings.base import Table


class ErrorsSettings(Table):
    pass
