#!/usr/bin/env python3
"""Time jobs on awkward shapes at two sizes, and print a table against the targets.

The peers are the program gltfpack and the PyPI package usd-core, if they are there. This script needs Linux or macOS.
"""

import argparse
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmark import awkward

ROOT = Path(__file__).resolve().parent.parent
PLUCK = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / "pluck"
GROWTH_TARGET = 15

READ_USD = """
import sys
from pxr import Usd, UsdGeom
stage, transforms = Usd.Stage.Open(sys.argv[1]), UsdGeom.XformCache()
for prim in stage.Traverse(Usd.TraverseInstanceProxies()):
    if mesh := UsdGeom.Mesh(prim):
        mesh.GetPointsAttr().Get(), mesh.GetFaceVertexIndicesAttr().Get(), transforms.GetLocalToWorldTransform(prim)
"""


@dataclass
class Peer:
    name: str
    # The input is added at the end.
    command: Sequence[str]
    target: float
    is_there: bool


GLTFPACK = Peer("gltfpack", ["gltfpack", "-si", "0.5", "-o", "peer.glb", "-i"], 3, bool(shutil.which("gltfpack")))
USD_CORE = Peer("usd-core", [sys.executable, "-c", READ_USD], 1, bool(importlib.util.find_spec("pxr")))


@dataclass
class Job:
    title: str
    shape: Callable[[int], str]
    ending: str
    size: int
    # The input is added at the end.
    arguments: Sequence[str]
    peer: Peer | None = None


def edit(*steps: str) -> list[str]:
    return ["edit", "-o", "out.glb", "--do=select *", *(f"--do={step}" for step in steps)]


SECTION = ["section", "--section=y<5.1", "-o", "out.svg"]
JOBS = [
    Job("`simplify`", awkward.rafters, "obj", 2000, edit("simplify 0.5"), GLTFPACK),
    Job("`simplify`", awkward.coil, "obj", 3000, edit("simplify 0.5"), GLTFPACK),
    Job("`check`", awkward.rafters, "obj", 2000, ["check"]),
    Job("`check`", awkward.drum, "obj", 2000, ["check"]),
    Job("`solid`", awkward.rafters, "obj", 2000, edit("solid")),
    Job("A drawing", awkward.comb, "obj", 5000, SECTION),
    Job("A drawing", awkward.coil, "obj", 5000, SECTION),
    Job("A drawing", awkward.rafters, "obj", 2000, SECTION),
    Job("`crop`", awkward.comb, "obj", 3000, edit("crop y<5.1")),
    Job("`join`", awkward.chain, "gltf", 3000, edit("join")),
    Job("`pivot centre`", awkward.chain, "gltf", 3000, edit("pivot centre")),
    Job("`measure gap`", awkward.drum, "obj", 2000, edit("duplicate", "scale 0.9", "select *", "measure gap")),
    Job("Writing textures", awkward.swatches, "gltf", 400, ["convert", "-o", "out.obj"]),
    Job("Reading", awkward.usd_cubes, "usda", 2000, ["info"], USD_CORE),
    Job("Reading", awkward.usd_nest, "usda", 90, ["info"], USD_CORE),
    Job("Reading", awkward.usd_instances, "usda", 2000, ["info"], USD_CORE),
]


def processor_seconds(command: Sequence[str | Path]) -> float:
    """The least of three runs, each in an empty folder."""
    def run() -> float:
        with tempfile.TemporaryDirectory() as folder:
            process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"This failed: {' '.join(map(str, command))}")
        return float(usage.ru_utime + usage.ru_stime)

    return min(run() for _ in range(3))


def ratio(ours: float, theirs: float, target: float) -> str:
    return f"{ours / theirs:.2g}" + ("" if ours / theirs <= target else " **missed**")


def row(job: Job, folder: Path) -> list[str]:
    small, large = (folder / f"{name}.{job.ending}" for name in ("small", "large"))
    small.write_text(job.shape(job.size))
    large.write_text(job.shape(10 * job.size))
    before, after = (processor_seconds([PLUCK, *job.arguments, file]) for file in (small, large))
    cells = [job.title, job.shape.__name__, f"{after:.2f} s", ratio(after, before, GROWTH_TARGET)]
    if not job.peer or not job.peer.is_there:
        return [*cells, ""]
    return [*cells, f"{job.peer.name}: {ratio(after, processor_seconds([*job.peer.command, large]), job.peer.target)}"]


def main() -> None:
    argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter).parse_args()
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    print("| Job | Shape | Time | Against a tenth of it | Against a peer |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for job in JOBS:
            print(f"| {' | '.join(row(job, Path(folder)))} |", flush=True)


if __name__ == "__main__":
    main()
