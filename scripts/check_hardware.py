#!/usr/bin/env python3
"""Check and time Pluck on a graphics card, and print a table against the targets. It needs no display.

It runs the GPU tests, draws each scene with the card and with Mesa's software driver, and times frames and
clicks at 3840 x 2160. F3D is timed too if Python has it. On a machine without cargo, give --pluck and --tests.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmark.scenes import SCENES, ensure

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
SAMPLE = ROOT / "assets" / "courtyard.obj"
# In seconds, by how many times its usual size a scene has.
FRAME_TARGETS = {1: 0.004, 10: 0.016}
CLICK_TARGET, PEER_TARGET = 0.001, 0.5


def figures_of(*command: object) -> dict[str, float]:
    """Empty if the command fails."""
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode:
        return {}
    figures: dict[str, float] = json.loads(done.stdout[done.stdout.rindex("{"):].splitlines()[0])
    return figures


def marked(value: float, target: float, text: str) -> str:
    return text if value <= target else f"{text} **missed**"


def difference_from_software(pluck: Path, scene: Path, folder: Path) -> str:
    """The mean difference of a colour, from 0 to 1. Both pictures stay in `folder`."""
    card, software = (folder / f"{scene.stem}-{name}.png" for name in ("card", "software"))
    render: list[str | Path] = [pluck, "render", scene, "--shadows", "--occlusion", "-o"]
    subprocess.run([*render, card], check=True)
    drivers = sorted(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"))
    if not drivers or not shutil.which("compare"):
        return "not compared: that needs Mesa and ImageMagick"
    as_a_card = {"VK_DRIVER_FILES": str(drivers[-1]), "VK_ICD_FILENAMES": str(drivers[-1]), "PLUCK_AS_HARDWARE": "1"}
    subprocess.run([*render, software], env={**os.environ, **as_a_card}, check=True)
    compared = subprocess.run(["compare", "-metric", "MAE", card, software, "null:"], capture_output=True, text=True)
    return compared.stderr.partition("(")[2].rstrip(")\n")


def timed_row(pluck: Path, scene: Path, scale: int) -> list[str]:
    ours = figures_of(pluck, "bench", scene, SAMPLE, "--at-4k")
    if not ours:
        sys.exit(f"Pluck could not time {scene}")
    frame, click = ours["full_frame"], ours["stencil_pick"]
    peer = figures_of(sys.executable, ROOT / "scripts/benchmark/peer.py", "f3d", scene, 3840, 2160).get("frame")
    return [
        f"{scene.stem} x {scale}",
        marked(frame, FRAME_TARGETS[scale], f"{frame * 1000:.2f} ms"),
        marked(click, CLICK_TARGET, f"{click * 1000:.2f} ms"),
        marked(frame / peer, PEER_TARGET, f"{frame / peer:.2g}") if peer else "not measured",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pluck", type=Path, help="a release build to use, in place of building one")
    parser.add_argument("--tests", type=Path, help="the built test program of crates/render/tests")
    parser.add_argument("--scenes", type=Path, default=TARGET / "bench", help="where the scenes are, or will be")
    parser.add_argument("--scales", type=int, nargs="+", choices=FRAME_TARGETS, default=list(FRAME_TARGETS))
    options = parser.parse_args()
    if not options.pluck:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    pluck = options.pluck or TARGET / "release" / "pluck"

    tests = [options.tests] if options.tests else ["cargo", "test", "--workspace", "--locked", "--test", "render"]
    has_failed = subprocess.run(tests, cwd=ROOT).returncode != 0
    outside_checks = ROOT.parent / "shared" / "check.py"
    if outside_checks.exists():
        checks: list[str | Path] = [sys.executable, outside_checks, pluck, "picks", "stack", "faults"]
        has_failed |= subprocess.run(checks).returncode != 0

    for scene in [*(ensure(options.scenes, name, 1) for name in SCENES), SAMPLE]:
        print(f"{scene.stem} differs from software by {difference_from_software(pluck, scene, options.scenes)}")
    print("| Scene | Orbit frame | Click | Frame against F3D's |\n|---|---|---|---|")
    for scale in options.scales:
        for name in SCENES:
            scene = ensure(options.scenes / f"x{scale}" if scale > 1 else options.scenes, name, scale)
            print(f"| {' | '.join(timed_row(pluck, scene, scale))} |", flush=True)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
