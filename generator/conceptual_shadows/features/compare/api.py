"""`space.compare(...)`: a comparison that displays itself."""

from typing import Any, NamedTuple

from conceptual_shadows.features.compare.study import EmbeddingComparison
from conceptual_shadows.render.display import Picture, Records, paragraph
from conceptual_shadows.render.picture import Shadow, draw_rows

SHOWN = 5


class Moved(NamedTuple):
    label: str
    distance: float  # 0 if its neighbours stayed, 1 if they are now as far as any item
    overlap: float


class Compared(EmbeddingComparison, Picture):
    """Its picture shows how much of each axis the other embedding has lost."""

    @property
    def table(self) -> Records[Moved]:
        """Every compared item, with the one that moved most first."""
        found = self.movements
        assert found
        distances, overlaps = found.distance.tolist(), found.overlap.tolist()
        return Records(Moved(found.labels[at], distances[at], overlaps[at]) for at in found.order)

    def describe(self) -> str:
        return f"What {self.first.name} and {self.second.name} lack of each other's axes"

    def draw(self, figure: Any) -> None:
        views = {"first": self.first, "second": self.second}
        shadows = [
            Shadow(1 - v.reproduced.clip(0, 1), v.axes.layout, f"axes of the {place}", 1, "amount")
            for place, v in views.items()
        ]
        draw_rows(figure, {"share that the other lacks": shadows}, [v.name for v in views.values()])

    def _repr_html_(self) -> str:
        summary = paragraph(
            f"Of {self.shared:,} shared {self.kind}s, each keeps {self.overlap:.0%} of its nearest "
            f"neighbours ({self.shuffled_overlap:.0%} with the rows shuffled). CKA is "
            f"{self.cka:.3f} ({self.shuffled_cka:.3f})."
        )
        tables: list[Records[Any]] = [Records(self.scores), Records(self.table[:SHOWN])]
        return summary + super()._repr_html_() + "".join(t._repr_html_() for t in tables if t)
