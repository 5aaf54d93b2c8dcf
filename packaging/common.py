"""What the three packaging scripts share: the program, the papers that go with it, and its file types."""
import argparse
import os
import re
import shutil
import subprocess
import tomllib
from collections.abc import Callable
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


def read_file_types() -> list[FileType]:
    """One for each MIME type in the program's table. A build for another system can't be run and asked."""
    table = (ROOT / "crates/formats/src/table.rs").read_text("utf-8")
    types: dict[str, FileType] = {}
    for name, endings, mime_type in re.findall(r'FileType::new\(\s*"([^"]+)",\s*&\[(.*?)\],\s*"([^"]*)"', table):
        known = types[mime_type].endings if mime_type in types else ()
        types[mime_type] = FileType(name, (*known, *re.findall(r"\w+", endings)), mime_type)
    return [kind for kind in types.values() if kind.mime_type]


PROJECT = next(kind for kind in read_file_types() if "pluck" in kind.endings)
# Pluck offers to open these, and leaves the choice of the usual program to the user.
IMPORTED = [kind for kind in read_file_types() if kind != PROJECT]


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


def build(program_name: str) -> Path:
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    return TARGET / "release" / program_name


def start(description: str | None, system: str, program_name: str, make: Callable[[str], Path] = build) -> Job:
    """Reads the command line, and builds the program unless it is given."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--program", type=Path, help="package this build, and don't make one")
    parser.add_argument("--target", help="the system that --program was built for, such as x86_64-pc-windows-gnu")
    arguments = parser.parse_args()
    target: str = arguments.target or output_of("rustc", "--print", "host-tuple")
    if system not in target or (arguments.target and not arguments.program):
        parser.error(f"run this on {system}, or give --program and --target")
    program: Path = arguments.program or make(program_name)
    stage = TARGET / "packages" / f"stage-{system}"
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir(parents=True)
    return Job(program.resolve(), target, stage, stage.parent)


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
    for name in ("README.md", "CHANGELOG.md", "LICENSE-MIT", "LICENSE-APACHE"):
        copy(ROOT / name, folder / name)
    for name in ("docs", "assets"):
        shutil.copytree(ROOT / name, folder / name)
    write(folder / "THIRD-PARTY-NOTICES.txt", notices.text(ROOT, job.target))
