#!/usr/bin/env python3
"""Builds a zip archive, and with NSIS an installer, in target/packages."""
import os
import shutil
import struct
import subprocess
from pathlib import Path

import common
from common import IMPORTED, ROOT, VERSION, Job

GRAPHICAL, CONSOLE = 2, 3


def add_programs(folder: Path, job: Job) -> None:
    """pluck.exe opens no console. A shell takes pluck.com first, and waits for it."""
    common.copy(job.program, folder / "pluck.com", 0o755)
    program = bytearray(job.program.read_bytes())
    # The PE signature has 4 bytes, the file header 20, and the subsystem is 68 into the optional header.
    subsystem_at = struct.unpack_from("<I", program, 0x3C)[0] + 4 + 20 + 68
    if struct.unpack_from("<H", program, subsystem_at)[0] != CONSOLE:
        raise SystemExit(f"{job.program} is not a Windows console program")
    struct.pack_into("<H", program, subsystem_at, GRAPHICAL)
    (folder / "pluck.exe").write_bytes(program)


def make_installer(makensis: str, folder: Path, job: Job) -> Path:
    endings = [ending for kind in IMPORTED for ending in kind.endings]
    lines = "".join(f"  !insertmacro ${{ACTION}} .{ending}\n" for ending in endings)
    common.write(job.stage / "endings.nsh", f"!macro FOR_EACH_ENDING ACTION\n{lines}!macroend\n")
    path = job.output / f"{folder.name}-setup.exe"
    icon = ROOT / "crates/editor/windows/pluck.ico"
    values = {"VERSION": VERSION, "FILES": folder, "ENDINGS": job.stage / "endings.nsh", "ICON": icon, "OUTPUT": path}
    defines = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run([makensis, "-V2", "-WX", *defines, ROOT / "packaging/installer.nsi"], check=True)
    return path


def main() -> None:
    # Users then need no Visual C++ runtime.
    os.environ["RUSTFLAGS"] = os.environ.get("RUSTFLAGS", "") + " -C target-feature=+crt-static"
    job = common.start(__doc__, "windows", "pluck.exe")
    folder = job.stage / f"pluck-{VERSION}-windows-{job.architecture}"
    add_programs(folder, job)
    common.add_papers(folder, job)
    print(shutil.make_archive(str(job.output / folder.name), "zip", job.stage, folder.name))
    makensis = shutil.which("makensis") or shutil.which("makensis", path=r"C:\Program Files (x86)\NSIS")
    print(make_installer(makensis, folder, job) if makensis else "There is no NSIS, so no installer was made.")


if __name__ == "__main__":
    main()
