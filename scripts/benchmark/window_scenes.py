"""The scenes that only the window is timed on.

cloud     20 million coloured points on a bumpy torus
textures  300 panels, each with a texture of its own, 2,048 pixels square
"""

import random
import struct
import zlib
from math import cos, sin, tau
from pathlib import Path

CLOUD_SIDE = 4473
PANELS, PANELS_IN_A_ROW, TEXTURE_SIDE = 300, 20, 2048


def write_cloud(path: Path) -> None:
    properties = [f"property float {axis}" for axis in "xyz"]
    properties += [f"property uchar {channel}" for channel in ("red", "green", "blue")]
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {CLOUD_SIDE**2}", *properties, "end_header"]
    angles = [step / CLOUD_SIDE * tau for step in range(CLOUD_SIDE)]
    ring = [(cos(b), sin(b), sin(9 * b), int(170 + 70 * sin(b))) for b in angles]
    point = struct.Struct("<3f3B").pack
    with path.open("wb") as out:
        out.write("\n".join([*header, ""]).encode())
        for a in angles:
            x, z, height, red = cos(a), sin(a), 0.08 * sin(7 * a), int(170 + 70 * cos(a))
            for outward, up, wave, green in ring:
                tube = 1 + height * wave
                out.write(point((3 + tube * outward) * x, tube * up, (3 + tube * outward) * z, red, green, 140))


def chequered_png(chance: random.Random) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    def band() -> bytes:
        return (b"\0" + b"".join(chance.randbytes(3) * 128 for _ in range(TEXTURE_SIDE // 128))) * 128

    rows = b"".join(band() for _ in range(TEXTURE_SIDE // 128))
    header = struct.pack(">IIBBBBB", TEXTURE_SIDE, TEXTURE_SIDE, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 1)) + chunk(b"IEND", b"")


def write_textures(path: Path) -> None:
    chance, images = random.Random(1), path.parent / "textures"
    images.mkdir(exist_ok=True)
    library, lines = [], ["mtllib textures.mtl", "vt 0 0", "vt 1 0", "vt 1 1", "vt 0 1"]
    for panel in range(PANELS):
        (images / f"{panel}.png").write_bytes(chequered_png(chance))
        library.append(f"newmtl t{panel}\nKd 1 1 1\nmap_Kd textures/{panel}.png\n")
        z, x = divmod(panel, PANELS_IN_A_ROW)
        lines.append(f"o panel_{panel}")
        lines += [f"v {x + dx} 0 {z - dz}" for dx, dz in ((0, 0), (0.95, 0), (0.95, 0.95), (0, 0.95))]
        lines += [f"usemtl t{panel}", "f -4/1 -3/2 -2/3 -1/4"]
    (path.parent / "textures.mtl").write_text("".join(library))
    path.write_text("\n".join([*lines, ""]))


WINDOW_SCENES = {"cloud": ("cloud.ply", write_cloud), "textures": ("textures.obj", write_textures)}


def ensure_window_scene(folder: Path, name: str) -> Path:
    """The scene's file, which is written unless it is there."""
    file_name, write = WINDOW_SCENES[name]
    path = folder / file_name
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        write(path.with_suffix(".partial"))
        path.with_suffix(".partial").rename(path)
    return path
