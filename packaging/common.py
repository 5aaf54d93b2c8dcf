"""What the three packaging scripts share: the program, the papers that go with it, and its file types."""
import argparse
import os
import shutil
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path

import notices

ROOT = Path(__file__).resolve().parent.parent
ICON = ROOT / "crates/editor/icon.png"
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
VERSION: str = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["workspace"]["package"]["version"]


@dataclass(frozen=True)
class FileType:
    name: str
    endings: tuple[str, ...]
    mime_type: str


PROJECT = FileType("Pluck project", ("pluck",), "application/x-pluck-project")
# Pluck offers to open these, and leaves the choice of the usual program to the user.
IMPORTED = [
    FileType("glTF scene", ("gltf",), "model/gltf+json"),
    FileType("Binary glTF scene", ("glb",), "model/gltf-binary"),
    FileType("FBX scene", ("fbx",), "model/x-fbx"),
    FileType("IFC model", ("ifc", "ifczip"), "model/x-ifc"),
    FileType("OBJ model", ("obj",), "model/obj"),
    FileType("USD scene", ("usd", "usda", "usdc"), "model/x-usd"),
    FileType("USDZ scene", ("usdz",), "model/vnd.usdz+zip"),
    FileType("COLLADA scene", ("dae", "zae"), "model/vnd.collada+xml"),
    FileType("3MF model", ("3mf",), "model/3mf"),
    FileType("STL model", ("stl",), "model/stl"),
    FileType("PLY model", ("ply",), "model/x-ply"),
    FileType("LAS point cloud", ("las",), "application/vnd.las"),
    FileType("LAZ point cloud", ("laz",), "application/vnd.laszip"),
]


@dataclass(frozen=True)
class Job:
    program: Path
    # Rust's name for the system that the program runs on.
    target: str
    # An empty folder to work in, and the one for the packages.
    stage: Path
    output: Path

    @property
    def architecture(self) -> str:
        return self.target.split("-")[0]


def start(description: str | None, system: str, program_name: str) -> Job:
    """Reads the command line, and builds the program unless it is given."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--program", type=Path, help="package this build, and don't make one")
    parser.add_argument("--target", help="the system that --program was built for, such as x86_64-pc-windows-gnu")
    arguments = parser.parse_args()
    target: str = arguments.target or output_of("rustc", "--print", "host-tuple")
    if system not in target or (arguments.target and not arguments.program):
        parser.error(f"run this on {system}, or give --program and --target")
    if not arguments.program:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    stage = TARGET / "packages" / f"stage-{system}"
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir(parents=True)
    return Job((arguments.program or TARGET / "release" / program_name).resolve(), target, stage, stage.parent)


def output_of(*command: str | Path, folder: Path = ROOT) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout.strip()


def copy(source: Path, destination: Path, mode: int = 0o644) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, destination)
    destination.chmod(mode)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def add_papers(folder: Path, job: Job) -> None:
    """The manual, the sample scene, the licences and the notices."""
    for name in ("README.md", "LICENSE-MIT", "LICENSE-APACHE"):
        copy(ROOT / name, folder / name)
    for name in ("docs", "assets"):
        shutil.copytree(ROOT / name, folder / name)
    write(folder / "THIRD-PARTY-NOTICES.txt", notices.text(ROOT, job.target))
