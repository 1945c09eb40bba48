"""Two live cameras over one table. Each sees four of its six anchors, and both see the middle."""

from dataclasses import replace

import pytest

from tablecam.vision.tracker import Tracker
from tests.vision.filming import assert_right, by_id
from tests.vision.scenes import Scene, Tag, Viewpoint

PLACES = [(0, 0), (1100, 0), (1100, 380), (0, 380), (550, 0), (550, 380)]
STANDS = [(120, 110), (150, 280), (300, 190), (500, 130), (590, 260), (800, 180), (950, 100), (980, 290)]
LEFT_ONLY, IN_BOTH, RIGHT_ONLY = 10, 13, 17
VIEWS = {"left": Viewpoint((250, 150, 780), (300, 190)), "right": Viewpoint((860, 170, 780), (800, 190))}
SCENE = Scene(
    tuple(Tag(i, x, y, 40 * i, 60) for i, (x, y) in enumerate(PLACES)),
    tuple(Tag(10 + i, x, y, 50 * i, 36, 9.6 * (1 + i % 4)) for i, (x, y) in enumerate(STANDS)),
    VIEWS["left"],
)


class Crew:
    """Films a scene with every camera, at ten frames a second."""

    def __init__(self):
        self.tracker, self.frames = Tracker(SCENE.table()), 0
        self.tracker.set_cameras(dict.fromkeys(VIEWS))
        assert_right(self.play(SCENE, seconds=0.1), SCENE)

    def play(self, scene, seconds=0.8, views=VIEWS):
        for _ in range(round(10 * seconds)):
            self.frames += 1
            for name, view in views.items():
                picture = replace(scene, view=view).picture(self.frames)
                observation = self.tracker.update(picture, self.frames / 10, name)
        return observation


def test_a_stand_that_is_carried_from_one_cameras_part_to_the_others_stays_one_stand():
    carried = SCENE.moved(LEFT_ONLY, x_mm=760, y_mm=180, turn_deg=30)
    observation = Crew().play(carried)
    assert_right(observation, carried)
    assert observation.warnings == ()
    assert LEFT_ONLY in observation.cameras["right"].tags_seen


def test_a_stand_that_climbs_onto_a_roof_is_followed_where_two_cameras_see_it():
    climber = replace(SCENE.tag(IN_BOTH), height_mm=115.2)
    on_a_roof = replace(SCENE, stands=tuple(climber if tag.id == IN_BOTH else tag for tag in SCENE.stands))
    observation = Crew().play(on_a_roof)
    assert_right(observation, on_a_roof)
    assert by_id(observation)[IN_BOTH].height_mm == pytest.approx(115.2, abs=1.5)
    assert observation.warnings == ()


def test_a_bumped_camera_is_solved_again_and_moves_no_stand():
    bumped = VIEWS | {"right": replace(VIEWS["right"], target_mm=(815, 180), roll_deg=3)}
    observation = Crew().play(SCENE, seconds=1.5, views=bumped)
    assert_right(observation, SCENE)
    assert observation.warnings == ()


def test_a_lost_camera_leaves_the_other_working_and_may_come_back():
    crew, moved = Crew(), SCENE.moved(IN_BOTH, x_mm=-60)
    crew.tracker.lose_camera("right")
    tags = by_id(crew.play(moved, views={"left": VIEWS["left"]}))
    assert not tags[RIGHT_ONLY].seen
    assert tags[IN_BOTH].seen
    assert tags[IN_BOTH].x_mm == pytest.approx(moved.tag(IN_BOTH).x_mm, abs=1)
    assert_right(crew.play(moved), moved)
