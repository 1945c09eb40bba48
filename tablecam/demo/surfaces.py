"""The table top. Textures have one texel a millimetre, and their rows run along +y."""

import math
from collections.abc import Sequence
from itertools import product

import cv2
import numpy as np

from tablecam.demo.bricks import Colour, colour_of, disc, shade
from tablecam.demo.camera import PICTURE, SimulatedCamera
from tablecam.demo.scenery import Plot
from tablecam.demo.simulated_model import Surface
from tablecam.geometry.lengths import STUD_MM
from tablecam.geometry.plane import Point
from tablecam.vision.arrays import Picture

_MAT_BORDER_MM = 64
_PLANK_MM = 150
_ROAD_MM = 96
_GRASS = [colour_of(code) for code in ("#3d8f47", "#378643", "#459a4b", "#8d9297")]
_ASPHALT, _ROAD_PAINT = colour_of("#565a60"), colour_of("#d9d9d2")


def draw_surface(
    camera: SimulatedCamera, size_mm: Point, surface: Surface, grid_mm: float, plots: Sequence[Plot]
) -> Picture:
    """The camera's picture of the bare table."""
    table_mm = camera.table_map(PICTURE)
    picture = _lay(_wood(), table_mm, 0, np.empty((*PICTURE.shape, 3), np.uint8), cv2.BORDER_WRAP)
    if surface == "wood":
        return picture
    if surface == "plates":
        return _lay(_baseplates(size_mm, grid_mm, plots), table_mm, 0, picture, cv2.BORDER_TRANSPARENT)
    mat = _stars(round(size_mm[0]) + 2 * _MAT_BORDER_MM, round(size_mm[1]) + 2 * _MAT_BORDER_MM)
    if surface == "hex":
        mat = _with_hexes(mat, grid_mm)
    cv2.rectangle(mat, (0, 0), (mat.shape[1] - 1, mat.shape[0] - 1), colour_of("#2b2622"), 5)
    return _lay(mat, table_mm, _MAT_BORDER_MM, picture, cv2.BORDER_TRANSPARENT)


def _lay(texture: Picture, table_mm: Picture, border_mm: int, picture: Picture, border_mode: int) -> Picture:
    columns, rows = cv2.split(table_mm + np.float32(border_mm - 0.5))
    return cv2.remap(texture, columns, rows, cv2.INTER_LINEAR, picture, border_mode)


def _clouds(random: np.random.Generator, width: int, height: int, cell: int) -> Picture:
    """Fractal noise of about unit spread, whose largest features are `cell` texels across."""
    total = np.zeros((height, width), np.float32)
    for octave in range(5):
        shape = (2 + height * 2**octave // cell, 2 + width * 2**octave // cell)
        noise = random.standard_normal(shape, np.float32) * np.float32(0.85 * 0.55**octave)
        total += cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC)
    return total


def _wood() -> Picture:
    random = np.random.default_rng(1)
    planks = []
    for _ in range(4):
        grain = 0.035 * _clouds(random, 60, _PLANK_MM, 24) + random.uniform(0.92, 1.04)
        grain[:2] *= 0.62
        planks.append(grain)
    tones = (np.concatenate(planks)[..., None] * colour_of("#a9794c")).astype(np.uint8)
    half: Picture = cv2.resize(tones, (1200, len(tones)), interpolation=cv2.INTER_CUBIC)
    return cv2.hconcat([half, cv2.flip(half, 1)])


def _stars(width: int, height: int) -> Picture:
    random = np.random.default_rng(11)
    small = (width // 4, height // 4)
    glow = np.full((small[1], small[0], 3), colour_of("#0d1226"), np.float32)
    for code in ("#3a1a4e", "#0c3852", "#14204e"):
        density = np.clip(0.42 * _clouds(random, *small, 130) + 0.28, 0, None)
        glow += np.tanh(density**2)[..., None] * np.array(colour_of(code), np.float32) * 0.7
    mat = cv2.resize(cv2.convertScaleAbs(glow), (width, height), interpolation=cv2.INTER_LINEAR)
    count = width * height // 700
    ys, xs = random.integers(height, size=count), random.integers(width, size=count)
    mat[ys, xs] = np.maximum(mat[ys, xs], (70 + 185 * random.random((count, 1)) ** 2).astype(np.uint8))
    for index in range(count // 25):
        tint = colour_of(("#dfe8ff", "#ffe2b8", "#9fc0ff")[index % 3])
        centre = (int(xs[index]) * 4, int(ys[index]) * 4)
        cv2.circle(mat, centre, int(random.integers(2, 7)), tint, cv2.FILLED, cv2.LINE_AA, shift=2)
    return mat


def _with_hexes(mat: Picture, spacing_mm: float) -> Picture:
    row_mm = spacing_mm * math.sqrt(3) / 2
    corners = disc((0, 0), spacing_mm / math.sqrt(3), 6)[:4] + _MAT_BORDER_MM - 0.5
    spare = math.ceil(_MAT_BORDER_MM / row_mm) + 1
    rows, columns = (
        range(-spare, int(mat.shape[0] / row_mm) + 1),
        range(-spare, int(mat.shape[1] / spacing_mm) + 1),
    )
    edges = [
        np.rint(16 * (corners + np.array([(column + row % 2 / 2) * spacing_mm, row * row_mm]))).astype(
            np.int32
        )
        for row, column in product(rows, columns)
    ]
    lined = cv2.polylines(mat.copy(), edges, False, colour_of("#8fb0d8"), 1, cv2.LINE_AA, shift=4)
    return cv2.addWeighted(mat, 0.5, lined, 0.5, 0)


def _road_mm(size_mm: Point, axis: int, plots: Sequence[Plot]) -> int:
    """Where a road crosses an axis: as near to the middle as the plots allow."""
    spans = [np.array(plot.outline_mm)[:, axis] for plot in plots]

    def awkwardness(at_mm: int) -> tuple[int, float]:
        in_the_way = sum(span.min() - _ROAD_MM / 2 < at_mm < span.max() + _ROAD_MM / 2 for span in spans)
        return (in_the_way, abs(at_mm - size_mm[axis] / 2))

    return min(range(_ROAD_MM, round(size_mm[axis]) - _ROAD_MM, 16), key=awkwardness)


def _baseplates(size_mm: Point, plate_mm: float, plots: Sequence[Plot]) -> Picture:
    width, height = round(size_mm[0]), round(size_mm[1])
    field = np.empty((height, width, 3), np.uint8)
    xs, ys = ([round(at) for at in np.arange(0, side + plate_mm, plate_mm)] for side in (width, height))
    plates = [_studded(colour, math.ceil(plate_mm) + 1) for colour in _GRASS]
    random = np.random.default_rng(3)
    for column, row in product(range(len(xs) - 1), range(len(ys) - 1)):
        patch = field[ys[row] : ys[row + 1], xs[column] : xs[column + 1]]
        plate = plates[3 if random.random() < 0.17 else (column + 2 * row) % 3]
        patch[:] = plate[: patch.shape[0], : patch.shape[1]]
    road_x, road_y = (_road_mm(size_mm, axis, plots) for axis in (0, 1))
    roads = [field[:, road_x - _ROAD_MM // 2 : road_x + _ROAD_MM // 2].swapaxes(0, 1)]
    roads.append(field[road_y - _ROAD_MM // 2 : road_y + _ROAD_MM // 2])
    for road in roads:
        road[:] = shade(_ASPHALT, 1.3)
    for road in roads:
        road[6:-6] = _ASPHALT
    for road, crossing in zip(roads, (road_y, road_x), strict=True):
        along = np.arange(road.shape[1])
        dashes = (along % 64 < 32) & (np.abs(along - crossing) > _ROAD_MM / 2)
        road[_ROAD_MM // 2 - 2 : _ROAD_MM // 2 + 2, dashes] = _ROAD_PAINT
    for seam in [field[:, x - 1 : x + 1] for x in xs[1:]] + [field[y - 1 : y + 1] for y in ys[1:]]:
        seam[:] = seam * 0.65
    return field


def _studded(colour: Colour, side_mm: int) -> Picture:
    pitch = round(STUD_MM)
    stud = np.full((10 * pitch, 10 * pitch, 3), colour, np.uint8)
    for centre, radius, light in (((47, 31), 25, 0.68), ((37, 43), 24, 1.22), ((41, 39), 19, 1.06)):
        cv2.circle(stud, centre, radius, shade(colour, light), cv2.FILLED)
    # Detail finer than the camera's pixels would only come out as moire.
    stud_mm = cv2.resize(cv2.GaussianBlur(stud, (0, 0), 5), (pitch, pitch), interpolation=cv2.INTER_AREA)
    return np.tile(stud_mm, (side_mm // pitch + 1, side_mm // pitch + 1, 1))
