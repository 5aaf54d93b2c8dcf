#!/usr/bin/env python3
"""Time converting a folder, and print a table against the targets.

The peer is glTF-Transform. --node-modules names a folder in which npm has installed @gltf-transform/cli.
The script needs Linux.
"""

import argparse
import math
import random
import subprocess
from pathlib import Path

from bench_compare import PLUCK, ROOT, TARGET, median_run, row

# One process for all files, which is far quicker than its command line for each.
PEER = """
import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { mkdirSync, readdirSync } from 'node:fs';
const [from, to] = process.argv.slice(2), io = new NodeIO().registerExtensions(ALL_EXTENSIONS);
mkdirSync(to, { recursive: true });
const names = readdirSync(from).filter((name) => name.endsWith('.gltf'));
await Promise.all(names.map(async (name) => io.write(`${to}/${name}.glb`, await io.read(`${from}/${name}`))));
"""


def vase(chance: random.Random) -> str:
    """As OBJ, with 200 to 2,000 triangles."""
    rings, sides = chance.randint(8, 30), chance.randint(14, 34)
    lines = []
    for ring in range(rings):
        radius = chance.uniform(0.3, 0.5)
        for angle in (math.tau * side / sides for side in range(sides)):
            lines.append(f"v {radius * math.cos(angle):.4f} {ring / rings:.4f} {radius * math.sin(angle):.4f}")
    for ring in range(rings - 1):
        for side in range(sides):
            first, second = (ring * sides + (side + step) % sides + 1 for step in (0, 1))
            lines.append(f"f {first} {first + sides} {second + sides} {second}")
    return "\n".join(lines) + "\n"


def kit(folder: Path, count: int) -> Path:
    sources, pieces, chance = folder / f"obj-{count}", folder / f"kit-{count}", random.Random(1)
    if not pieces.exists():
        sources.mkdir(parents=True, exist_ok=True)
        for number in range(count):
            (sources / f"vase-{number}.obj").write_text(vase(chance))
        subprocess.run([PLUCK, "convert", sources, "-o", f"{pieces}/", "--to", "gltf"], check=True, capture_output=True)
    return pieces


def time_converting(folder: Path, node_modules: Path | None) -> None:
    title, pieces = "A folder of 500 glTF files to GLB", kit(folder, 500)
    ours = median_run(PLUCK, "convert", pieces, "-o", f"{folder}/ours/")
    if node_modules:
        script = node_modules / "convert-folder.mjs"
        script.write_text(PEER)
        row(title, ours, "glTF-Transform", median_run("node", script, pieces, folder / "theirs"), 1 / 3)
    row("Ten times as many", median_run(PLUCK, "convert", kit(folder, 5000), "-o", f"{folder}/more/"), "500", ours, 15)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scenes", type=Path, default=TARGET / "bench", help="where the inputs are written")
    parser.add_argument("--node-modules", type=Path)
    arguments = parser.parse_args()
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    print("| What | Pluck | Against | Ratio | Target |\n|---|---|---|---|---|")
    time_converting(arguments.scenes, arguments.node_modules)


if __name__ == "__main__":
    main()
