#!/usr/bin/env python3
"""Write assets/courtyard.obj and its materials: the scene that scripts/run opens by default."""

import math
import random
from collections.abc import Sequence
from pathlib import Path

Point = tuple[float, float, float]
Faces = list[list[Point]]

MATERIALS = {
    "stone": "Kd 0.86 0.82 0.74",
    "paving": "Kd 0.66 0.64 0.61",
    "plaster": "Kd 0.93 0.90 0.85",
    "terracotta": "Kd 0.78 0.42 0.31",
    "lawn": "Kd 0.45 0.60 0.38",
    "foliage": "Kd 0.30 0.52 0.38",
    "blossom": "Kd 0.93 0.62 0.66",
    "wood": "Kd 0.58 0.40 0.27",
    "iron": "Kd 0.22 0.24 0.28\nKs 0.6 0.6 0.6\nNs 60",
    "verdigris": "Kd 0.33 0.72 0.68\nKs 0.9 0.9 0.9\nNs 70\nPm 0.7\nPr 0.32",
    "brass": "Kd 1 0.85 0.52\nKs 1 1 1\nNs 400\nPm 1\nPr 0.16",
    "lacquer": "Kd 0.82 0.22 0.24\nKs 1 1 1\nNs 90\nPc 1",
    "pool": "Kd 0.22 0.46 0.62",
    "water": "Kd 0.42 0.74 0.88\nKs 1 1 1\nNs 900\nd 0.5",
    "light": "Kd 1 0.9 0.65\nKe 1 0.86 0.55",
}


def placed(faces: Faces, at: Point, turn: float = 0) -> Faces:
    """Turn by degrees about Y, then move."""
    c, s = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    return [[(x * c + z * s + at[0], y + at[1], z * c - x * s + at[2]) for x, y, z in face] for face in faces]


def box(width: float, height: float, depth: float, at: Point = (0, 0, 0)) -> Faces:
    """A box that stands on `at`."""
    corners = [(x * width / 2, y * height, z * depth / 2) for x in (-1, 1) for y in (0, 1) for z in (-1, 1)]
    quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    return placed([[corners[i] for i in quad] for quad in quads], at)


def lathe(profile: Sequence[tuple[float, float]], sides: int = 24, at: Point = (0, 0, 0)) -> Faces:
    """Spin (radius, height) pairs about Y."""

    def point(ring: int, side: int) -> Point:
        radius, height = profile[ring]
        angle = side % sides / sides * math.tau
        return (radius * math.sin(angle), height, radius * math.cos(angle))

    quads = [
        [point(r, s), point(r, s + 1), point(r + 1, s + 1), point(r + 1, s)]
        for r in range(len(profile) - 1)
        for s in range(sides)
    ]
    return placed([list(dict.fromkeys(quad)) for quad in quads], at)


def ball(radius: float, at: Point, sides: int = 24) -> Faces:
    angles = [ring / (sides // 2) * math.pi for ring in range(sides // 2 + 1)]
    return lathe([(round(radius * math.sin(a), 9), -radius * math.cos(a)) for a in angles], sides, at)


def ring(radius: float, thickness: float) -> Faces:
    """An upright ring that faces Z."""
    angles = [step % 14 / 14 * math.tau for step in range(15)]
    flat = lathe([(radius + thickness * math.cos(a), thickness * math.sin(a)) for a in angles], 56)
    return [[(x, -z, y) for x, y, z in face] for face in flat]


def arch(span: float, height: float, width: float, depth: float) -> Faces:
    """A wall with a round-headed opening, whose front and back are single concave polygons."""
    curve = [(-span / 2 * math.cos(a), height - span / 2 - 0.4 + span / 2 * math.sin(a)) for a in
             (step / 14 * math.pi for step in range(15))]
    edge = [(-width / 2, 0.0), (-span / 2, 0.0), *curve, (span / 2, 0.0), (width / 2, 0.0),
            (width / 2, height), (-width / 2, height)]
    front, back = ([(x, y, z) for x, y in edge] for z in (depth / 2, -depth / 2))
    return [front, back[::-1], *([front[i], front[i - 1], back[i - 1], back[i]] for i in range(len(edge)))]


class Writer:
    def __init__(self) -> None:
        self.lines = ["# The Pluck sample scene, written by scripts/make_sample.py", "mtllib courtyard.mtl"]
        self.vertices = 0

    def group(self, name: str) -> None:
        self.lines.append(f"o {name}")

    def part(self, name: str, **faces_by_material: Faces) -> None:
        numbers: dict[str, int] = {}
        statements = []
        for material, faces in faces_by_material.items():
            statements.append(f"usemtl {material}")
            for face in faces:
                corners = ["v " + " ".join(f"{round(value, 3) + 0:g}" for value in point) for point in face]
                indices = [numbers.setdefault(corner, self.vertices + len(numbers) + 1) for corner in corners]
                statements.append("f " + " ".join(map(str, indices)))
        self.lines += [f"g {name}", *numbers, *statements]
        self.vertices += len(numbers)


def grounds(out: Writer) -> None:
    out.group("Grounds")
    out.part("Terrace", paving=box(17, 0.3, 13))
    out.part("West lawn", lawn=box(4.2, 0.08, 5.4, (-5.9, 0.3, 3.3)))
    out.part("East lawn", lawn=box(3.2, 0.08, 4.6, (6.4, 0.3, -3.7)))
    for index in range(3):
        out.part(f"Stepping stone {index + 1}", stone=placed(box(0.8, 0.06, 0.55), (-4.6 - index * 1.1, 0.38, 4.9 - index * 0.35), -20 * index))
    out.group("Arcade")
    for index in range(4):
        out.part(f"Arch {index + 1}", plaster=placed(arch(1.6, 3.2, 2.3, 0.4), (-2.2 + index * 2.3, 0.3, -6.0)))
    out.part("Coping", terracotta=box(9.5, 0.18, 0.7, (1.25, 3.5, -6.0)))


def pavilion(out: Writer) -> None:
    x, z = -5.3, -3.0
    out.group("Pavilion")
    out.part("Steps", stone=lathe([(0, 0), (2.8, 0), (2.8, 0.16), (2.45, 0.16), (2.45, 0.32), (0, 0.32)], 48, (x, 0.3, z)))
    shaft = [(0.27, 0), (0.27, 0.12), (0.18, 0.2), (0.18, 0.3), (0.15, 2.2), (0.15, 2.3), (0.26, 2.42), (0.26, 2.5)]
    for index in range(8):
        angle = (index + 0.2) / 8 * math.tau
        out.part(f"Column {index + 1}", plaster=lathe(shaft, 30, (x + 1.95 * math.sin(angle), 0.62, z + 1.95 * math.cos(angle))))
    out.part("Cornice", stone=lathe([(1.6, 0), (2.25, 0), (2.25, 0.22), (2.45, 0.3), (2.45, 0.4), (1.6, 0.4), (1.6, 0)], 48, (x, 3.12, z)))
    dome = [(round(2.15 * math.cos(a), 9), 1.55 * math.sin(a)) for a in (step / 10 * math.pi / 2 for step in range(11))]
    out.part("Dome", verdigris=lathe(dome, 48, (x, 3.52, z)) + ball(0.16, (x, 5.2, z), 16))
    urn = [(0, 0), (0.35, 0), (0.35, 0.1), (0.14, 0.25), (0.3, 0.5), (0.48, 0.9), (0.4, 1.2), (0.25, 1.35), (0.34, 1.5), (0, 1.4)]
    out.part("Urn", terracotta=lathe(urn, 28, (x, 0.62, z)))


def fountain(out: Writer) -> None:
    x, z = 0.4, 0.8
    out.group("Fountain")
    out.part("Basin", stone=lathe([(2.5, 0), (2.5, 0.45), (2.2, 0.45), (2.2, 0.05)], 72, (x, 0.3, z)), pool=lathe([(2.2, 0.05), (0, 0.05)], 72, (x, 0.3, z)))
    out.part("Water", water=lathe([(2.2, 0.33), (0, 0.33)], 72, (x, 0.3, z)))
    # From the first view, the orb shows through the ring, and a box pick can't reach it.
    out.part("Ring", brass=placed(ring(1.25, 0.17), (x + 0.3, 2.2, z + 0.5), 30))
    out.part("Ring base", stone=placed(box(0.9, 0.5, 0.55), (x + 0.3, 0.35, z + 0.5), 30))
    out.part("Orb", lacquer=ball(0.42, (x - 0.55, 1.5, z - 0.75), 28))
    out.part("Orb stand", stone=lathe([(0.3, 0), (0.2, 0.15), (0.2, 0.68), (0.28, 0.76), (0, 0.76)], 24, (x - 0.55, 0.35, z - 0.75)))


def furniture(out: Writer) -> None:
    x, z = 5.8, 3.4
    out.group("Cafe")
    out.part("Table", iron=lathe([(0.4, 0), (0.06, 0.08), (0.06, 0.85)], 16, (x, 0.3, z)), plaster=lathe([(0, 0.85), (0.85, 0.85), (0.85, 0.92), (0, 0.92)], 72, (x, 0.3, z)))
    legs = [face for dx in (-0.24, 0.24) for dz in (-0.24, 0.24) for face in box(0.05, 1.1 if dz > 0 else 0.52, 0.05, (dx, 0, dz))]
    seat = box(0.58, 0.05, 0.58, (0, 0.52, 0)) + box(0.58, 0.26, 0.07, (0, 0.86, 0.24))
    for index in range(4):
        turn = 20 + index * 90
        at = (x + 1.3 * math.sin(math.radians(turn)), 0.3, z + 1.3 * math.cos(math.radians(turn)))
        out.part(f"Chair {index + 1}", iron=placed(legs, at, turn), wood=placed(seat, at, turn))
    out.part("Vase", lacquer=lathe([(0.07, 0), (0.13, 0.1), (0.12, 0.2), (0.05, 0.3), (0.07, 0.36)], 16, (x, 1.22, z)))
    out.group("Lamps")
    for index, (lx, lz) in enumerate([(-3.1, 5.7), (7.8, -0.5), (2.9, -3.9)]):
        post = lathe([(0.17, 0), (0.15, 0.3), (0.05, 0.45), (0.04, 2.3), (0.13, 2.4)], 12, (lx, 0.3, lz))
        out.part(f"Lamp {index + 1}", iron=post, light=ball(0.22, (lx, 2.88, lz)))


def plants(out: Writer) -> None:
    chance = random.Random(4)
    out.group("Trees")
    for index, (x, z, height) in enumerate([(7.2, -5.0, 4.8), (5.7, -3.6, 3.7), (7.3, -2.6, 3.0)]):
        crown = [(0, 0.5), (0.5, 0.7), (0.62, height * 0.35), (0.42, height * 0.7), (0, height)]
        out.part(f"Cypress {index + 1}", wood=lathe([(0.1, 0), (0.1, 0.6)], 7, (x, 0.38, z)), foliage=lathe(crown, 9, (x, 0.38, z)))
    x, z = -6.5, 2.9
    spots = [(x, 2.75, z), *((x + 0.6 * math.cos(turn), 2.5 + chance.uniform(0, 0.4), z + 0.6 * math.sin(turn)) for turn in (0, 1.3, 2.5, 3.8, 5))]
    crown = [face for spot in spots for face in ball(chance.uniform(0.55, 0.85), spot, 7)]
    out.part("Cherry tree", wood=lathe([(0.22, 0), (0.14, 0.5), (0.11, 2.2)], 7, (x, 0.38, z)), blossom=crown)
    out.group("Pots")
    for index in range(3):
        x, z = -1.05 + index * 2.3, -5.2
        pot = lathe([(0.2, 0), (0.3, 0.42), (0.34, 0.42), (0.34, 0.5), (0, 0.48)], 12, (x, 0.3, z))
        out.part(f"Pot {index + 1}", terracotta=pot, foliage=ball(0.38, (x, 1.08, z), 8))


def main() -> None:
    out = Writer()
    for section in (grounds, pavilion, fountain, furniture, plants):
        section(out)
    assets = Path(__file__).resolve().parent.parent / "assets"
    (assets / "courtyard.obj").write_text("\n".join(out.lines) + "\n")
    (assets / "courtyard.mtl").write_text("\n".join(f"newmtl {name}\n{lines}\n" for name, lines in MATERIALS.items()))


if __name__ == "__main__":
    main()
