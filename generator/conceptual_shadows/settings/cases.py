from conceptual_shadows.settings.base import Table


class Case(Table):
    sentence: str
    token: str
    expect: str
