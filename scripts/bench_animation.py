#!/usr/bin/env python3
"""Time playing, and FBX to GLB, and print a table against the targets.

The peers are the PyPI packages f3d and bpy (Blender), which this Python must have. It needs Linux, Xvfb and xdotool.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from bench_compare import PLUCK, ROOT, TARGET, median_run
from benchmark.characters import write_characters
from benchmark.window import opened


def reported(*command: str | Path) -> dict[str, float]:
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    # The peers print progress before the figures.
    return dict(json.loads(output[output.rindex("{"):].splitlines()[0]))


def peer(*words: str | Path) -> dict[str, float]:
    return reported("xvfb-run", "-a", sys.executable, ROOT / "scripts" / "benchmark" / "peer.py", *words)


def row(title: str, ours: float, against: str, theirs: float, target: float) -> None:
    verdict = f"{ours / theirs:.2g}" + ("" if ours / theirs <= target else " **missed**")
    print(f"| {title} | {ours * 1e3:.0f} ms | {against}, {theirs * 1e3:.0f} ms | {verdict} | {target:g} |", flush=True)


def time_playing(folder: Path) -> None:
    few, many = folder / "10-characters.glb", folder / "100-characters.glb"
    write_characters(few, 10, 2)
    write_characters(many, 100, 2)
    tenth, ours = (reported(PLUCK, "bench", file, few, "--playing") for file in (few, many))
    title, theirs = "A frame of all geometry, playing", peer("f3d-playing", many)["frame"]
    row(title, ours["playing_frame"], "a still one", ours["still_frame"], 1.5)
    row(title, ours["playing_frame"], "F3D", theirs, 0.5)
    row(title, ours["playing_frame"], "a tenth of them", tenth["playing_frame"], 15)
    with opened(PLUCK, many) as window:
        window.wait_until_idle()
        window.send("search --onlyvisible --name Pluck windowfocus").wait()
        still, playing = window.orbit_frame(), window.playing_frame()
    row("The window's frame, playing", playing, "its orbit frame", still, 1.5)
    row("The window's frame, playing", playing, "F3D", theirs, 0.5)


def time_converting(folder: Path) -> None:
    for seconds in (3, 30):
        source = folder / f"{seconds}-seconds.glb"
        write_characters(source, 1, seconds)
        theirs = peer("bpy-converting", source)["convert"]
        ours = median_run(PLUCK, "convert", source.with_suffix(".fbx"), "-o", folder / "converted.glb")
        row(f"FBX to GLB, a clip of {seconds} s", ours.seconds, "Blender", theirs, 0.2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scenes", type=Path, default=TARGET / "bench", help="where the inputs are written")
    folder = parser.parse_args().scenes
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    print("| What | Pluck | Against | Ratio | Target |\n|---|---|---|---|---|")
    time_playing(folder)
    time_converting(folder)


if __name__ == "__main__":
    main()
