from conceptual_shadows.settings.base import Table


class Concept(Table):
    name: str
