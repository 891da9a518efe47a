from conceptual_shadows.settings.base import Table


class CnnSettings(Table):
    pass
