"""Shapes that are unkind to algorithms: long and thin, full of holes, or deeply nested. Each takes a size."""

import json
import struct
import zlib
from base64 import b64encode
from collections.abc import Iterable, Sequence
from math import cos, isqrt, sin, tau

Point = tuple[float, float, float]
CORNERS = [(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)]
SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def obj(points: Iterable[Point], faces: Iterable[Sequence[int]]) -> str:
    lines = [f"v {x:.6f} {y:.6f} {z:.6f}" for x, y, z in points]
    return "\n".join(lines + ["f " + " ".join(str(corner + 1) for corner in face) for face in faces])


def prism(outline: Sequence[tuple[float, float]]) -> str:
    count = len(outline)
    walls = [(at, (at + 1) % count, (at + 1) % count + count, at + count) for at in range(count)]
    caps = [range(count - 1, -1, -1), range(count, 2 * count)]
    return obj(((x, height, z) for height in (0, 10) for x, z in outline), [*walls, *caps])


def comb(size: int) -> str:
    teeth = [(2.0 * at + x, z) for at in range(size // 4) for x, z in ((0, 1.0), (0, size), (1, size), (1, 1.0))]
    return prism([(-1, 0), *teeth, (size / 2, 0)])


def coil(size: int) -> str:
    def edge(width: float) -> list[tuple[float, float]]:
        turns = [at / 100 for at in range(size // 2)]
        return [((5 + 2 * turn + width) * cos(turn * tau), (5 + 2 * turn + width) * -sin(turn * tau)) for turn in turns]

    return prism(edge(1) + edge(0)[::-1])


def drum(size: int) -> str:
    return prism([(9 * cos(at / size * tau), -9 * sin(at / size * tau)) for at in range(size)])


def rafters(size: int) -> str:
    """Long, slanting rods in one mesh."""
    places = [divmod(rod, isqrt(size)) for rod in range(size)]
    points = ((a / 5 + x / 50 + 30 * z, b / 5 + y / 50 + 20 * z, 30.0 * z) for a, b in places for x, y, z in CORNERS)
    return obj(points, ([8 * rod + corner for corner in side] for rod in range(size) for side in SIDES))


def gltf(nodes: Sequence[object], roots: Iterable[int], images: Sequence[bytes]) -> str:
    """With a textured triangle for each image."""
    def uri(data: bytes) -> str:
        return "data:application/octet-stream;base64," + b64encode(data).decode()

    numbers = range(len(images))
    attributes = {"POSITION": 0, "TEXCOORD_0": 1}
    accessor = {"bufferView": 0, "componentType": 5126, "count": 3}
    return json.dumps({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(roots)}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": attributes, "material": number}]} for number in numbers],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": number}}} for number in numbers],
        "textures": [{"source": number} for number in numbers],
        "images": [{"uri": uri(image)} for image in images],
        "accessors": [{**accessor, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}, {**accessor, "type": "VEC2"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": uri(struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0))}],
    })


def pixel(colour: int) -> bytes:
    chunks = [b"IHDR" + struct.pack(">IIB4B", 1, 1, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(colour.to_bytes(4, "big"))]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
              for chunk in [*chunks, b"IEND"])
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def chain(size: int) -> str:
    links = [{"mesh": 0, "translation": [1, 0, 0], "children": [link + 1]} for link in range(size)]
    return gltf([*links, {"mesh": 0}], [0], [pixel(0)])


def swatches(size: int) -> str:
    nodes = [{"mesh": number, "translation": [number, 0, 0]} for number in range(size)]
    return gltf(nodes, range(size), [pixel(number) for number in range(size)])


def usd_cube(number: int) -> str:
    return f"""def Mesh "cube{number}" {{
        int[] faceVertexCounts = {[4] * 6}
        int[] faceVertexIndices = {[corner for side in SIDES for corner in side]}
        point3f[] points = {CORNERS}
        double3 xformOp:translate = ({2 * number}, 0, 0)
        uniform token[] xformOpOrder = ["xformOp:translate"]
    }}\n"""


def usd_cubes(size: int) -> str:
    return "#usda 1.0\n" + "".join(map(usd_cube, range(size)))


def usd_nest(size: int) -> str:
    return "#usda 1.0\n" + "".join(f'def Xform "level" {{\n{usd_cube(level)}' for level in range(size)) + "}\n" * size


def usd_instances(size: int) -> str:
    instances = (f'def Xform "c{number}" (instanceable = true\nreferences = </Part>) {{}}\n' for number in range(size))
    return f'#usda 1.0\nclass Xform "Part" {{\n{usd_cube(0)}}}\n' + "".join(instances)
