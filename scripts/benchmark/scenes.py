"""The benchmark scenes. At scale 1:

scan   one bumpy torus of 2 million triangles, with texture coordinates and normals
city   20,000 towers of quads in 16 materials, about 1.9 million triangles
crowd  100,000 turned boxes packed in a cube, 1.2 million triangles
"""

import random
from collections.abc import Iterator
from math import ceil, cos, hypot, sin, sqrt, tau
from pathlib import Path

MATERIALS = 16


def scan(scale: float, chance: random.Random) -> Iterator[str]:
    n = int(1000 * sqrt(scale)) + 1
    angles = [step / (n - 1) * tau for step in range(n)]
    waves = [(k, chance.uniform(0, tau)) for k in (3, 7, 19, 53)]
    across = [[sin((k + 2) * b) for k, _ in waves] for b in angles]

    def ring(a: float) -> list[tuple[float, float, float]]:
        p, q, r, s = (0.4 * sin(k * a + phase) / k for k, phase in waves)
        tubes = (1 + p * w + q * x + r * y + s * z for w, x, y, z in across)
        return [((3 + t * cos(b)) * cos(a), t * sin(b), (3 + t * cos(b)) * sin(a)) for t, b in zip(tubes, angles)]

    yield "o scan\nusemtl m0\n"
    for a in angles:
        yield "".join("v %.6f %.6f %.6f\n" % point for point in ring(a))
    for a in angles:
        yield "".join(f"vt {a / tau:.6f} {b / tau:.6f}\n" for b in angles)
    for a in angles:
        here = ring(a)
        for (x, y, z), (ux, uy, uz), (vx, vy, vz) in zip(here, here[1:] + here[1:2], ring(a + tau / n)):
            ux, uy, uz, vx, vy, vz = ux - x, uy - y, uz - z, vx - x, vy - y, vz - z
            nx, ny, nz = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
            length = hypot(nx, ny, nz)
            yield f"vn {nx / length:.4f} {ny / length:.4f} {nz / length:.4f}\n"
    for row in range(n - 1):
        this, below = ([f"{i}/{i}/{i}" for i in range(r * n + 1, r * n + n + 1)] for r in (row, row + 1))
        yield "".join(f"f {a} {b} {c}\nf {b} {d} {c}\n" for a, b, c, d in zip(this, this[1:], below, below[1:]))


def city(scale: float, chance: random.Random) -> Iterator[str]:
    count, base = int(20_000 * scale), 1
    for tower in range(count):
        row, column = divmod(tower, ceil(sqrt(count)))
        sides, floors = chance.randint(4, 10), chance.randint(3, 10)
        turn, width, storey = chance.uniform(0, tau), chance.uniform(2, 4.5), chance.uniform(1.5, 4)
        yield f"o tower_{tower:06}\n"
        for floor in range(floors + 1):
            radius = width * chance.uniform(0.8, 1)
            for angle in (turn + side / sides * tau for side in range(sides)):
                yield f"v {column * 10 + radius * cos(angle):.4f} {floor * storey:.4f} {row * 10 + radius * sin(angle):.4f}\n"
        yield f"usemtl m{chance.randrange(MATERIALS)}\n"
        for low in range(base, base + floors * sides, sides):
            for a, b in ((low + side, low + (side + 1) % sides) for side in range(sides)):
                yield f"f {a} {a + sides} {b + sides} {b}\n"
        base += (floors + 1) * sides
        yield "f " + " ".join(str(base - 1 - side) for side in range(sides)) + "\n"


def crowd(scale: float, chance: random.Random) -> Iterator[str]:
    count = int(100_000 * scale)
    reach = 1.5 * count ** (1 / 3)
    for box in range(count):
        quaternion = [chance.gauss(0, 1) for _ in range(4)]
        w, x, y, z = (value * sqrt(2) / hypot(*quaternion) for value in quaternion)
        axes = [
            (1 - y * y - z * z, x * y + w * z, x * z - w * y),
            (x * y - w * z, 1 - x * x - z * z, y * z + w * x),
            (x * z + w * y, y * z - w * x, 1 - x * x - y * y),
        ]
        corners = [[chance.uniform(-reach, reach) for _ in range(3)]]
        for axis in axes:
            half = chance.uniform(0.2, 0.9)
            corners = [[c + sign * half * a for c, a in zip(corner, axis)] for corner in corners for sign in (-1, 1)]
        yield f"o box_{box:07}\n" + "".join("v %.4f %.4f %.4f\n" % tuple(corner) for corner in corners)
        yield f"usemtl m{box % MATERIALS}\n"
        for quad in ("0132", "4675", "0451", "2376", "0264", "1573"):
            yield "f " + " ".join(str(8 * box + 1 + int(corner)) for corner in quad) + "\n"


SCENES = {"scan": scan, "city": city, "crowd": crowd}


def ensure(folder: Path, name: str, scale: float, seed: int = 1) -> Path:
    """The scene's file, which is written unless it is there."""
    path = folder / f"{name}.obj"
    if not path.exists():
        chance = random.Random(seed)
        folder.mkdir(parents=True, exist_ok=True)
        colours = (" ".join(f"{chance.uniform(0.25, 0.9):.3f}" for _ in "rgb") for _ in range(MATERIALS))
        (folder / "bench.mtl").write_text("".join(f"newmtl m{i}\nKd {kd}\n" for i, kd in enumerate(colours)))
        partial = path.with_suffix(".partial")
        with partial.open("w", newline="\n") as out:
            out.write("mtllib bench.mtl\n")
            out.writelines(SCENES[name](scale, chance))
        partial.rename(path)
    return path
