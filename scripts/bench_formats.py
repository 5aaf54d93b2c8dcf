#!/usr/bin/env python3
"""Time the FBX, COLLADA and IFC readers, and a plan, against their peers, and print a table against the targets.

It needs the program assimp and the PyPI package ifcopenshell.
Give --python if another interpreter has that. This script needs Linux or macOS.
"""

import argparse
import os
import struct
import subprocess
import sys
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from math import ceil, cos, sin, sqrt, tau
from pathlib import Path
from statistics import median
from time import perf_counter

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
PLUCK = TARGET / "release" / "pluck"
GROWTH, GROWTH_TARGET = 10, 12

MAKE_GEOMETRY = """
import os, sys, ifcopenshell, ifcopenshell.geom as geom
model = ifcopenshell.open(sys.argv[1])
shapes = geom.iterator(geom.settings(), model, os.cpu_count())
more = shapes.initialize()
while more:
    shapes.get()
    more = shapes.next()
"""

# With the lines beyond the cut, and without the filled cells, which take far longer.
DRAW_PLAN = """
import sys, ifcopenshell, ifcopenshell.draw as draw
svg = draw.main(draw.draw_settings(cells=False, hlr_poly=True), [ifcopenshell.open(sys.argv[1])])
open(sys.argv[2], "wb").write(svg)
"""


def ring_positions(number: int, sides: int) -> list[float]:
    """A torus of sides squared vertices, each ring a little unlike the last."""
    angles, radius = [step / sides * tau for step in range(sides)], 3 + number * 1e-5
    points = (((radius + cos(b)) * cos(a), sin(b), (radius + cos(b)) * sin(a)) for a in angles for b in angles)
    return [part for point in points for part in point]


@cache
def ring_triangles(sides: int) -> list[int]:
    indices: list[int] = []
    for row in range(sides):
        here, there = row * sides, (row + 1) % sides * sides
        for first, second in ((column, (column + 1) % sides) for column in range(sides)):
            indices += [here + first, here + second, there + second, here + first, there + second, there + first]
    return indices


def ring_place(number: int, count: int) -> tuple[float, float, float]:
    row, column = divmod(number, ceil(sqrt(count)))
    return column * 9.0, 0.0, row * 9.0


def collada(count: int, sides: int) -> bytes:
    parts = ['<?xml version="1.0"?>\n<COLLADA version="1.4.1"><library_geometries>\n']
    indices = " ".join(map(str, ring_triangles(sides)))
    axes = "".join(f'<param name="{axis}" type="float"/>' for axis in "XYZ")
    for number in range(count):
        positions = " ".join(f"{part:.6f}" for part in ring_positions(number, sides))
        parts += [
            f'<geometry id="g{number}"><mesh><source id="p{number}">',
            f'<float_array id="a{number}" count="{sides * sides * 3}">{positions}</float_array><technique_common>',
            f'<accessor source="#a{number}" count="{sides * sides}" stride="3">{axes}</accessor></technique_common>',
            f'</source><vertices id="v{number}"><input semantic="POSITION" source="#p{number}"/></vertices>',
            f'<triangles count="{sides * sides * 2}"><input semantic="VERTEX" source="#v{number}" offset="0"/>',
            f"<p>{indices}</p></triangles></mesh></geometry>\n",
        ]
    parts += ['</library_geometries><library_visual_scenes><visual_scene id="scene">\n']
    for number in range(count):
        place = " ".join(map(str, ring_place(number, count)))
        parts += [f'<node id="n{number}"><translate>{place}</translate><instance_geometry url="#g{number}"/></node>\n']
    parts += ['</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#scene"/></scene></COLLADA>']
    return "".join(parts).encode()


@dataclass
class FbxRecord:
    name: str
    # Bytes are a value that is already encoded.
    values: Sequence[str | float | bytes] = ()
    children: Sequence["FbxRecord"] = ()

    def write(self, output: bytearray) -> None:
        start, values = len(output), b"".join(map(fbx_value, self.values))
        output += struct.pack("<IIIB", 0, len(self.values), len(values), len(self.name)) + self.name.encode() + values
        for child in self.children:
            child.write(output)
        output += bytes(13 if self.children else 0)
        struct.pack_into("<I", output, start, len(output))


def fbx_value(value: str | float | bytes) -> bytes:
    if isinstance(value, str):
        return struct.pack("<cI", b"S", len(value)) + value.encode()
    if isinstance(value, bytes):
        return value
    return struct.pack("<cq", b"L", value) if isinstance(value, int) else struct.pack("<cd", b"D", value)


def fbx_array(kind: str, numbers: Sequence[float]) -> bytes:
    packed = zlib.compress(struct.pack(f"<{len(numbers)}{kind}", *numbers), 1)
    return struct.pack("<cIII", kind.encode(), len(numbers), 1, len(packed)) + packed


def fbx(count: int, sides: int) -> bytes:
    # A polygon's last index is stored as its complement.
    corners = [~index if place % 3 == 2 else index for place, index in enumerate(ring_triangles(sides))]
    indices = FbxRecord("PolygonVertexIndex", [fbx_array("i", corners)])
    objects: list[FbxRecord] = []
    links: list[FbxRecord] = []
    for number in range(count):
        mesh, node = 2 * number + 1, 2 * number + 2
        positions = FbxRecord("Vertices", [fbx_array("d", ring_positions(number, sides))])
        place = FbxRecord("P", ["Lcl Translation", "Lcl Translation", "", "A", *ring_place(number, count)])
        objects += [
            FbxRecord("Geometry", [mesh, "\0\1Geometry", "Mesh"], [positions, indices]),
            FbxRecord("Model", [node, f"n{number}\0\1Model", "Mesh"], [FbxRecord("Properties70", [], [place])]),
        ]
        links += [FbxRecord("C", ["OO", node, 0]), FbxRecord("C", ["OO", mesh, node])]
    version = struct.pack("<I", 7400)
    header = FbxRecord("FBXHeaderExtension", [], [FbxRecord("FBXVersion", [b"I" + version])])
    output = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + version)
    for record in (header, FbxRecord("Objects", [], objects), FbxRecord("Connections", [], links)):
        record.write(output)
    return bytes(output + bytes(13))


def ifc_room(number: int, columns: int) -> str:
    """A wall of its own length with a doorway and a property set, and a mapped stool."""
    row, column = divmod(number, columns)
    entities = [
        f"IFCCARTESIANPOINT(({column * 6000}.,{row * 3000}.,0.))",
        "IFCAXIS2PLACEMENT3D({0},$,$)",
        "IFCLOCALPLACEMENT(#8,{1})",
        f"IFCRECTANGLEPROFILEDEF(.AREA.,$,$,{3000 + number % 2500}.,{200 + number // 2500}.)",
        "IFCEXTRUDEDAREASOLID({3},#5,#7,3000.)",
        "IFCSHAPEREPRESENTATION(#6,'Body','SweptSolid',({4}))",
        "IFCPRODUCTDEFINITIONSHAPE($,$,({5}))",
        "IFCWALL({guid},$,'Wall',$,$,{2},{6},$,$)",
        "IFCOPENINGELEMENT({guid},$,$,$,$,{2},#33,$,$)",
        "IFCRELVOIDSELEMENT({guid},$,$,$,{7},{8})",
        "IFCFURNITURE({guid},$,'Stool',$,$,{2},#47,$,$)",
        "IFCRELCONTAINEDINSPATIALSTRUCTURE({guid},$,$,$,({7},{10}),#12)",
        "IFCPROPERTYSET({guid},$,'Pset_WallCommon',$,(#61,#65))",
        "IFCRELDEFINESBYPROPERTIES({guid},$,$,$,({7}),{12})",
    ]
    ids = range(100 + number * len(entities), 100 + (number + 1) * len(entities))
    names = [f"#{id}" for id in ids]
    records = (text.format(*names, guid=f"'{id:022}'") for id, text in zip(ids, entities))
    return "".join(f"{name}={record};\n" for name, record in zip(names, records))


def ifc(rooms: int) -> bytes:
    hut = (ROOT / "crates/core/tests/samples/hut.ifc").read_text()
    entities = "".join(ifc_room(number, ceil(sqrt(rooms))) for number in range(rooms))
    return f"{hut[: hut.rindex('ENDSEC;')]}{entities}ENDSEC;\nEND-ISO-10303-21;\n".encode()


# Each scene at a scale.
SCENES: dict[str, Callable[[int], bytes]] = {
    "ring.fbx": lambda scale: fbx(1, round(400 * sqrt(scale))),
    "rings.fbx": lambda scale: fbx(1000 * scale, 12),
    "ring.dae": lambda scale: collada(1, round(400 * sqrt(scale))),
    "rings.dae": lambda scale: collada(1000 * scale, 12),
    "rooms.ifc": lambda scale: ifc(2000 * scale),
}


def write_scene(file: Path, scale: int) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(SCENES[file.name](scale))


def ensure(folder: Path, name: str, scale: int) -> Path:
    file = folder / f"x{scale}" / name
    if not file.exists():
        # In a process of its own, since a child's peak memory starts at its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_scene, file, scale).result()
    return file


@dataclass
class Cost:
    seconds: float
    megabytes: float


def run(command: Sequence[str | Path]) -> Cost:
    began = perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    return Cost(perf_counter() - began, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def measure(command: Sequence[str | Path], runs: int) -> Cost:
    costs = [run(command) for _ in range(runs)]
    return Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def ratio(ours: float, theirs: float, target: float) -> str:
    return f"{ours / theirs:.2g}" + ("" if ours / theirs <= target else " **missed**")


def plan_row(folder: Path, python: str, runs: int) -> list[str]:
    """A plan of 20,000 elements. The peer takes minutes, and is run once."""
    small, large = (ensure(folder, "rooms.ifc", scale) for scale in (5, 5 * GROWTH))
    plan = folder / "plan.svg"
    ours, grown = (measure([PLUCK, "section", file, "--section=z<1.2", "-o", plan], runs) for file in (small, large))
    theirs = run([python, "-c", DRAW_PLAN, small, plan])
    return cells_of("A plan of 20,000 elements", ours, "IfcOpenShell's SVG", theirs, 0.5) + growth_of(ours, grown)


def cells_of(name: str, ours: Cost, peer: str, theirs: Cost, target: float) -> list[str]:
    times = [f"{ours.seconds * 1000:,.0f} ms", f"{peer}, {theirs.seconds * 1000:,.0f} ms"]
    return [name, *times, ratio(ours.seconds, theirs.seconds, target), f"{target}"]


def growth_of(small: Cost, large: Cost) -> list[str]:
    time = ratio(large.seconds, small.seconds, GROWTH_TARGET)
    return [f"{time}, {ratio(large.megabytes, small.megabytes, GROWTH_TARGET)}", f"{GROWTH_TARGET}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, help="further files to time, at their own size only")
    parser.add_argument("--scenes", type=Path, default=TARGET / "bench", help="where the scenes are, or will be")
    parser.add_argument("--python", default=sys.executable, help="an interpreter that has ifcopenshell")
    parser.add_argument("--runs", type=int, default=5, help="runs of each process, of which the median counts")
    options = parser.parse_args()
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)

    print(f"| File | Pluck | Against | Ratio | Target | At {GROWTH} times the size: time, memory | Target |")
    print("|---|---|---|---|---|---|---|")
    for file in [ensure(options.scenes, name, 1) for name in SCENES] + options.files:
        ours = measure([PLUCK, "info", file], options.runs)
        if file.suffix.lower() == ".ifc":
            peer, target, command = "IfcOpenShell", 0.1, [options.python, "-c", MAKE_GEOMETRY, file]
        else:
            peer, target, command = "`assimp info`", 1, ["assimp", "info", file]
        theirs = measure(command, options.runs)
        cells = cells_of(f"{file.name}, {file.stat().st_size / 1e6:.2g} MB", ours, peer, theirs, target)
        if file in options.files:
            cells += ["", ""]
        else:
            large = ensure(options.scenes, file.name, GROWTH)
            cells += growth_of(ours, measure([PLUCK, "info", large], options.runs))
        print(f"| {' | '.join(cells)} |", flush=True)
    print(f"| {' | '.join(plan_row(options.scenes, options.python, options.runs))} |")


if __name__ == "__main__":
    main()
