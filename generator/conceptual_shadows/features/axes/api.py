"""`space.atlas()`."""

from conceptual_shadows.features.axes.atlas import draw
from conceptual_shadows.features.axes.study import AxesStudy
from conceptual_shadows.render.atlas_picture import AtlasPicture, Axis
from conceptual_shadows.render.display import Records


def atlas_of(study: AxesStudy) -> AtlasPicture:
    regions = {axis: region.label for region in study.regions for axis in region.axes}
    table = Records(
        Axis(axis, name, regions.get(axis), ", ".join(study.top_words[axis]))
        for axis, name in enumerate(study.naming.names)
    )
    return AtlasPicture(study.layout.shape, draw(study, "no topic"), table)
