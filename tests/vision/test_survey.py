from dataclasses import replace

import numpy as np
import pytest

from tablecam.errors import InputError
from tablecam.vision.setup.survey import suggest_height_mm, survey_anchors
from tests.vision.filming import by_id, look, off_mm
from tests.vision.scenes import usual_scene

SCENE = usual_scene().moved(2, -30, 15).moved(3, 20, -10)


@pytest.mark.parametrize("lens", [True, False])
@pytest.mark.parametrize("position_mm", [(410, 160, 800), (400, -250, 700)])
def test_anchors_are_placed_by_their_own_size(position_mm, lens):
    scene = replace(SCENE, view=replace(SCENE.view, position_mm=position_mm), stands=())
    table = survey_anchors(scene.picture(), size_mm=60, lens=scene.view.lens if lens else None)
    errors_mm = [
        np.hypot(*np.subtract(a.at, (scene.tag(a.id).x_mm, scene.tag(a.id).y_mm))) for a in table.anchors
    ]
    assert max(errors_mm) < table.anchor_error < (20 if lens else 60)
    assert max(errors_mm) < (2 if lens else 10)
    assert table.anchors[0].at == (0, 0)


def test_a_surveyed_table_shows_its_larger_error():
    table = survey_anchors(SCENE.picture(), size_mm=60).with_tags(SCENE.table().tags)
    observation = look(SCENE, table)
    assert observation.warnings == ()
    assert all(off_mm(tag, SCENE) <= tag.error_mm for tag in observation.tags)
    # Printers are true to about 0.4%, and every distance from the origin depends on that.
    assert all(tag.error_mm > 0.004 * np.hypot(tag.x_mm, tag.y_mm) for tag in observation.tags)


def test_a_survey_needs_every_anchor():
    with pytest.raises(InputError, match="Anchor 2 cannot be seen"):
        survey_anchors(SCENE.covering(2).picture(), size_mm=60)


def test_a_height_is_suggested_from_a_tags_apparent_size():
    observation = look(SCENE, SCENE.table(lens=True, tags=[]))
    for stand in SCENE.stands:
        suggested = suggest_height_mm(observation.camera, by_id(observation)[stand.id], stand.size_mm)
        assert suggested == pytest.approx(stand.height_mm, abs=3.2)
