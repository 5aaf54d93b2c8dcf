#!/usr/bin/env python3
"""Time booleans and `solid`, and print a table against the targets.

The peers are manifold3d and MeshLab. --python names an interpreter that has manifold3d, pymeshlab, trimesh and
numpy, which also writes the inputs. All read and write binary PLY. The script needs Linux.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from bench_compare import PLUCK, ROOT, TARGET, Run, median_run, row

# The bumpy ring of the scene `scan`, with this many vertices each way: whole, turned, and with 200 holes.
INPUTS = """
import sys, numpy as np, trimesh
folder, n = sys.argv[1], int(sys.argv[2])
a, b = np.meshgrid(*[np.arange(n) * 2 * np.pi / n] * 2, indexing="ij")
tube = 1 + 0.4 * sum(np.sin(k * a + k) * np.sin((k + 2) * b) / k for k in (3, 7, 19, 53))
points = np.stack([(3 + tube * np.cos(b)) * np.cos(a), tube * np.sin(b), (3 + tube * np.cos(b)) * np.sin(a)], -1)
points, i = points.reshape(-1, 3), np.arange(n * n).reshape(n, n)
right, up = np.roll(i, -1, 1), np.roll(i, -1, 0)
faces = np.stack([i, right, up, right, np.roll(up, -1, 1), up], -1).reshape(-1, 3)
kept = np.ones((n, n), bool)
for x, y, r in np.random.default_rng(1).uniform([0, 0, 0.003], [1, 1, 0.012], (200, 3)) * n:
    rows, columns = np.ogrid[:n, :n]
    kept &= (rows - x) ** 2 + (columns - y) ** 2 > r * r
for name, at, own in (("a", points, faces), ("b", points[:, [1, 2, 0]] + 0.7, faces),
                      ("holes", points, faces[kept.ravel().repeat(2)])):
    trimesh.Trimesh(at, own, process=False).export(f"{folder}/{name}.ply")
"""
MANIFOLD = """
import sys, manifold3d as m, numpy as np, trimesh
def read(path):
    mesh = trimesh.load(path, process=False)
    return m.Manifold(m.Mesh(np.float32(mesh.vertices), np.uint32(mesh.faces)))
result = (read(sys.argv[1]) + read(sys.argv[2])).to_mesh()
trimesh.Trimesh(result.vert_properties, result.tri_verts, process=False).export(sys.argv[3])
"""
MESHLAB = """
import sys, pymeshlab
meshes = pymeshlab.MeshSet()
meshes.load_new_mesh(sys.argv[1])
meshes.meshing_remove_duplicate_vertices()
meshes.meshing_remove_duplicate_faces()
meshes.meshing_remove_null_faces()
meshes.meshing_repair_non_manifold_edges()
meshes.meshing_repair_non_manifold_vertices()
meshes.meshing_re_orient_faces_coherently()
meshes.compute_selection_by_self_intersections_per_face()
meshes.meshing_remove_selected_faces()
meshes.meshing_close_holes(maxholesize=100000)
meshes.save_current_mesh(sys.argv[2])
"""


def inputs(python: str, scenes: Path, side: int) -> Path:
    folder = scenes / f"solids-{side}"
    if not folder.exists():
        folder.mkdir(parents=True)
        subprocess.run([python, "-c", INPUTS, folder, str(side)], check=True)
    return folder


def edit(folder: Path, source: str, *steps: str) -> Run:
    return median_run(PLUCK, "edit", folder / source, "-o", folder / "ours.ply", *(f"--do={step}" for step in steps))


def time_solids(python: str, folder: Path, size: str) -> None:
    theirs = folder / "theirs.ply"
    ours = edit(folder, "a.ply", f'import "{folder / "b.ply"}"', "select *", "union")
    peer = median_run(python, "-c", MANIFOLD, folder / "a.ply", folder / "b.ply", theirs)
    row(f"`union` of two scans of {size} triangles", ours, "manifold3d", peer, 1)
    ours = edit(folder, "holes.ply", "select *", "solid")
    peer = median_run(python, "-c", MESHLAB, folder / "holes.ply", theirs)
    row(f"`solid` of one with 200 holes, in {ours.megabytes:.0f} MB", ours, "MeshLab", peer, 0.25)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scenes", type=Path, default=TARGET / "bench", help="where the inputs are written")
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--large", action="store_true", help="also at ten times the size, which needs 16 GB")
    arguments = parser.parse_args()
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    print("| What | Pluck | Against | Ratio | Target |\n|---|---|---|---|---|")
    for side, size in [(316, "200,000"), (1000, "2 million"), (3162, "20 million")][: 2 + arguments.large]:
        time_solids(arguments.python, inputs(arguments.python, arguments.scenes, side), size)


if __name__ == "__main__":
    main()
