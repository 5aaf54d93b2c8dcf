#!/usr/bin/env python3
"""Time `pluck diff` and `pluck deviation`, and print a table against the targets.

The peer is the program CloudCompare, if it is there. This script needs Linux.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import time
from array import array
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmark import scenes

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
PLUCK = TARGET / "release" / "pluck"
FACES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]


@dataclass
class Run:
    seconds: float
    megabytes: float


@dataclass
class Box:
    corner: Sequence[float]
    size: Sequence[float]


def median_run(*command: str | Path) -> Run:
    def run() -> Run:
        start, environment = time.perf_counter(), {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
        process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"This failed: {' '.join(map(str, command))}")
        return Run(time.perf_counter() - start, usage.ru_maxrss / 1000)

    return sorted((run() for _ in range(3)), key=lambda run: run.seconds)[1]


def building() -> list[Box]:
    """Three storeys of 8 by 5 rooms, each with a floor, two walls, a column and a row of beams."""
    parts = [Box((0, 0, 0), (4, 4, 0.2)), Box((0, 0, 0.2), (4, 0.2, 2.8)), Box((0, 0.2, 0.2), (0.2, 3.8, 2.8))]
    parts += [Box((2, 2, 0.2), (0.3, 0.3, 2.6)), *(Box((0.2, 0.6 * n, 2.8), (3.8, 0.1, 0.2)) for n in range(1, 7))]
    rooms = [(4 * x, 4 * y, 3 * z) for x in range(8) for y in range(5) for z in range(3)]
    return [Box([a + b for a, b in zip(room, part.corner)], part.size) for room in rooms for part in parts]


def write_model(path: Path, boxes: Sequence[Box]) -> None:
    with path.open("w") as out:
        for number, box in enumerate(boxes):
            out.write(f"o part_{number}\n")
            for corner in range(8):
                x, y, z = (box.corner[axis] + box.size[axis] * (corner >> axis & 1) for axis in range(3))
                out.write(f"v {x:.3f} {y:.3f} {z:.3f}\n")
            out.writelines("f " + " ".join(str(8 * number + 1 + corner) for corner in face) + "\n" for face in FACES)


def write_cloud(path: Path, boxes: Sequence[Box], count: int) -> None:
    """The points are in no order, and up to 5 mm off their surfaces."""
    chance, numbers = random.Random(1), array("f")
    sides = [(box, axis) for box in boxes for axis in range(3)]
    areas = [box.size[axis - 1] * box.size[axis - 2] for box, axis in sides]
    for box, axis in chance.choices(sides, areas, k=count):
        point = [start + size * chance.random() for start, size in zip(box.corner, box.size)]
        point[axis] = box.corner[axis] + box.size[axis] * chance.getrandbits(1) + chance.uniform(-0.005, 0.005)
        numbers.extend(point)
    properties = "".join(f"property float {axis}\n" for axis in "xyz")
    header = f"ply\nformat binary_{sys.byteorder}_endian 1.0\nelement vertex {count}\n{properties}end_header\n"
    path.write_bytes(header.encode() + numbers.tobytes())


def row(title: str, ours: Run, against: str, theirs: Run, target: float) -> None:
    ratio = ours.seconds / theirs.seconds
    verdict = f"{ratio:.2g}" + ("" if ratio <= target else " **missed**")
    own = f"{ours.seconds:.2f} s, {ours.megabytes:.0f} MB"
    print(f"| {title} | {own} | {against}, {theirs.seconds:.2f} s | {verdict} | {target:.2g} |", flush=True)


def time_diffs(folder: Path) -> None:
    for name in ("crowd", "city"):
        first, other = scenes.ensure(folder, name, 1), scenes.ensure(folder / "other", name, 1, seed=2)
        for title, second in ((f"`diff` of {name} and itself", first), (f"`diff` with another {name}", other)):
            ours = median_run(PLUCK, "diff", first, second)
            row(title, ours, "`info` on both", median_run(PLUCK, "info", first, second), 5)
        tenths = [scenes.ensure(folder / f"tenth-{seed}", name, 0.1, seed) for seed in (1, 2)]
        row("The same", ours, "a tenth of both", median_run(PLUCK, "diff", *tenths), 15)


def time_deviation(folder: Path) -> None:
    model, small, large = folder / "building.obj", folder / "building-1.ply", folder / "building-10.ply"
    if not large.exists():
        write_model(model, building())
        # In other processes, since this one's peak memory would count as that of its children.
        with ProcessPoolExecutor() as pool:
            list(pool.map(write_cloud, (small, large), (building(), building()), (1_000_000, 10_000_000)))
    title, ours = "`deviation` of 10 million points", median_run(PLUCK, "deviation", model, large)
    if shutil.which("CloudCompare"):
        peer = median_run("CloudCompare", "-SILENT", "-AUTO_SAVE", "OFF", "-O", large, "-O", model, "-C2M_DIST")
        row(title, ours, "CloudCompare", peer, 1 / 3)
    row(title, ours, "a tenth of them", median_run(PLUCK, "deviation", model, small), 15)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scenes", type=Path, default=TARGET / "bench", help="where the inputs are kept")
    folder = parser.parse_args().scenes
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    print("| What | Pluck | Against | Ratio | Target |\n|---|---|---|---|---|")
    time_diffs(folder)
    time_deviation(folder)


if __name__ == "__main__":
    main()
