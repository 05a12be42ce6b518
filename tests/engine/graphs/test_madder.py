import math

import numpy as np
import pytest

import akpy
from tests.engine.graphs.rooms import BASES, caster, sweep
from tests.rig import build_project, dc, open_engine

ROOM = {"front": (4, "glass"), "right": (5, "fence"), "back": (4.5, "wood"), "left": (5.5, "stone")}
ANGLES = {"front": 0, "right": 90, "back": 180, "left": -90}


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    return build_project(tmp_path_factory.mktemp("madder"), 'sound a "a.wav"\nevent go { play a }', a=dc(9))


@pytest.mark.parametrize("axes", BASES)
def test_each_quadrant_has_its_nearest_wall(banks, axes):
    walls = sweep(akpy.Madder(open_engine(banks, axes=axes), caster(axes, **ROOM))).walls
    for side, (distance, material) in ROOM.items():
        assert (walls[side].distance, walls[side].material) == (pytest.approx(distance), material)
        assert math.remainder(walls[side].angle - ANGLES[side], 360) == pytest.approx(0)
    assert walls["nearest"] == walls["front"]


@pytest.mark.parametrize("axes", BASES)
def test_walls_follow_a_turn_and_a_step_at_once(banks, axes):
    engine = open_engine(banks, axes=axes)
    madder = sweep(akpy.Madder(engine, caster(axes, front=(4, "glass")), max_distance=5))
    right, ahead, _ = BASES[axes]
    engine.listener.set_position(ahead, front=right)
    madder.update()
    assert madder.walls["left"] == (pytest.approx(3), pytest.approx(-90), "glass")
    assert "right" not in madder.walls


def test_a_listener_who_looks_straight_down_keeps_its_heading(banks):
    engine = open_engine(banks)
    engine.listener.set_position((0, 0, 0), front=(1, 0, 0))
    engine.listener.set_position((0, 0, 0), front=(0, -1, 0))
    assert sweep(akpy.Madder(engine, caster(right=(2, "wood")))).walls["nearest"].angle == pytest.approx(0)


def test_an_update_casts_one_ray_in_each_quadrant(banks):
    madder = akpy.Madder(open_engine(banks, units_per_metre=100), lambda *ray: None)
    madder.inside = False
    madder.update()
    angles = [np.degrees(np.arctan2(ray.direction[0], ray.direction[2])) for ray in madder.rays]
    assert np.round(angles).tolist() == [-40, 50, 140, -130]
    assert {(ray.distance, ray.material) for ray in madder.rays} == {(3000, None)}
    assert len(sweep(madder).rays) == 36 and not madder.walls


@pytest.mark.parametrize("axes", ["y_up", "z_up"])
def test_a_ceiling_means_inside_unless_the_game_says_otherwise(banks, axes):
    engine = open_engine(banks, axes=axes)
    assert not sweep(akpy.Madder(engine, caster(axes, **ROOM))).is_inside
    madder = sweep(akpy.Madder(engine, caster(axes, top=(3, "concrete"))))
    assert madder.is_inside and not madder.walls
    madder.inside = False
    assert not madder.is_inside


def test_switched_off_it_casts_nothing(banks):
    calls = []
    madder = sweep(akpy.Madder(open_engine(banks), lambda *ray: calls.append(ray) or (1, "wood")))
    madder.enabled = False
    calls.clear()
    madder.update()
    assert not (calls or madder.rays or madder.walls or madder.is_inside)


@pytest.mark.parametrize(
    ("cast", "message"),
    [
        (lambda *ray: 1 / 0, "the ray cast from .* raised ZeroDivisionError"),
        (lambda *ray: 3.0, r"returned 3.0; return \(distance, material name\)"),
        (lambda *ray: (1, 7), r"returned \(1, 7\)"),
        (lambda *ray: (math.nan, "wood"), "must be a finite number"),
        (lambda *ray: (-1, "wood"), "must be at least 0"),
    ],
)
def test_a_broken_ray_cast_is_named(banks, cast, message):
    with pytest.raises(akpy.AkError, match=message):
        akpy.Madder(open_engine(banks), cast).update()
