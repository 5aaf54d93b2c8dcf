"""Skinned characters as GLB files. Each has 51 joints, 10,000 triangles and four joints for each vertex."""

import json
import struct
from array import array
from collections.abc import Iterable, Sequence
from math import ceil, cos, floor, sin, sqrt, tau
from pathlib import Path
from typing import Any

LIMBS, JOINTS_IN_A_LIMB, RINGS, SIDES = 5, 10, 51, 20
BONE, RADIUS, KEYS_IN_A_SECOND = 0.1, 0.09, 30
KINDS = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Glb:
    def __init__(self) -> None:
        self.data = bytearray()
        self.lists: dict[str, list[Any]] = {}

    def add(self, key: str, item: Any) -> int:
        self.lists.setdefault(key, []).append(item)
        return len(self.lists[key]) - 1

    def accessor(self, vectors: Iterable[Sequence[float]], code: str = "f") -> int:
        rows = list(vectors)
        numbers: "array[Any]" = array(code, (part for row in rows for part in row))
        width, content = len(rows[0]), numbers.tobytes()
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(content)})
        self.data += content + bytes(-len(content) % 4)
        columns = [numbers[part::width] for part in range(width)]
        return self.add("accessors", {
            "bufferView": view, "componentType": 5126 if code == "f" else 5123, "count": len(rows),
            "type": KINDS[width], "min": list(map(min, columns)), "max": list(map(max, columns)),
        })

    def write(self, path: Path) -> None:
        text = json.dumps({"asset": {"version": "2.0"}, "buffers": [{"byteLength": len(self.data)}], **self.lists})
        text += " " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text.encode()
        chunks += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def direction(limb: int) -> tuple[float, float]:
    return sin(limb * tau / LIMBS), cos(limb * tau / LIMBS)


def add_mesh(file: Glb) -> int:
    """A star of tubes."""
    positions: list[list[float]] = []
    normals, joints, weights = [], [], []
    indices: list[list[int]] = []
    for limb in range(LIMBS):
        x, y = direction(limb)
        for ring in range(RINGS):
            along = ring / (RINGS - 1) * JOINTS_IN_A_LIMB
            first = min(max(floor(along) - 2, 0), JOINTS_IN_A_LIMB - 4)
            shares = [1 / (1 + (along - joint - 1) ** 4) for joint in range(first, first + 4)]
            for side in range(SIDES):
                across, depth = cos(side * tau / SIDES), sin(side * tau / SIDES)
                here, beside = len(positions), len(positions) - side + (side + 1) % SIDES
                if ring:
                    quad = [here - SIDES, here, beside, beside - SIDES]
                    indices += [[quad[corner]] for corner in (0, 1, 2, 0, 2, 3)]
                normal = (y * across, -x * across, depth)
                positions.append([own * along * BONE + out * RADIUS for own, out in zip((x, y, 0), normal)])
                normals.append(normal)
                joints.append([1 + limb * JOINTS_IN_A_LIMB + first + step for step in range(4)])
                weights.append([share / sum(shares) for share in shares])
    attributes = {"POSITION": file.accessor(positions), "NORMAL": file.accessor(normals),
                  "JOINTS_0": file.accessor(joints, "H"), "WEIGHTS_0": file.accessor(weights)}
    return file.add("meshes", {"primitives": [{"attributes": attributes, "indices": file.accessor(indices, "H")}]})


def write_characters(path: Path, count: int, seconds: int) -> None:
    """They share a mesh, and each has a skeleton of its own. One clip turns every joint."""
    file, times = Glb(), [key / KEYS_IN_A_SECOND for key in range(seconds * KEYS_IN_A_SECOND + 1)]
    mesh, time_accessor, samplers = add_mesh(file), file.accessor([time] for time in times), []
    for phase in range(53):
        angles = [0.1 * sin(time * tau / 2 + phase) for time in times]
        turns = file.accessor((0.6 * sin(half), 0, 0.8 * sin(half), cos(half)) for half in angles)
        samplers.append({"input": time_accessor, "output": turns})
    limbs = [(*direction(limb), joint) for limb in range(LIMBS) for joint in range(1, JOINTS_IN_A_LIMB + 1)]
    places = [(0.0, 0.0), *((x * joint * BONE, y * joint * BONE) for x, y, joint in limbs)]
    binds = file.accessor((1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, 0, 1) for x, y in places)
    roots, channels, row = [], [], ceil(sqrt(count))
    for number in range(count):
        hips = {"name": f"Hips {number}", "translation": [number % row * 2.2, 1, number // row * 2.2], "children": []}
        joints = [file.add("nodes", hips)]
        for x, y, joint in limbs:
            parent = file.lists["nodes"][joints[0 if joint == 1 else -1]]
            joints.append(file.add("nodes", {"name": f"Joint {len(joints)}", "translation": [x * BONE, y * BONE, 0]}))
            parent.setdefault("children", []).append(joints[-1])
        channels += [{"sampler": node % len(samplers), "target": {"node": node, "path": "rotation"}} for node in joints]
        skin = file.add("skins", {"joints": joints, "inverseBindMatrices": binds})
        roots += [joints[0], file.add("nodes", {"name": f"Character {number}", "mesh": mesh, "skin": skin})]
    file.add("animations", {"name": "Wave", "samplers": samplers, "channels": channels})
    file.add("scenes", {"nodes": roots})
    file.write(path)
