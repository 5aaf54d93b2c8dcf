#!/usr/bin/env python3
"""Builds Pluck.app, and on a Mac a disk image of it, in target/packages."""
import os
import plistlib
import shutil
import struct
import subprocess
from pathlib import Path

import common
from common import IMPORTED, PROJECT, ROOT, TARGET, VERSION

IDENTIFIER = "app.pluck.editor"
PROJECT_TYPE = "app.pluck.project"
OLDEST_SYSTEM = "11.0"
PROCESSORS = ["aarch64-apple-darwin", "x86_64-apple-darwin"]


def build_universal(program_name: str) -> Path:
    """One program for both processors. Without a deployment target, its C++ would need this Mac's version."""
    subprocess.run(["rustup", "target", "add", *PROCESSORS], cwd=ROOT, check=True)
    command = ["cargo", "build", "--release", "--locked", *(f"--target={target}" for target in PROCESSORS)]
    subprocess.run(command, cwd=ROOT, check=True, env={**os.environ, "MACOSX_DEPLOYMENT_TARGET": OLDEST_SYSTEM})
    program, halves = TARGET / program_name, [TARGET / target / "release" / program_name for target in PROCESSORS]
    subprocess.run(["lipo", "-create", "-output", program, *halves], check=True)
    return program


def information() -> dict[str, object]:
    project = {
        "CFBundleTypeName": PROJECT.name,
        "CFBundleTypeRole": "Editor",
        "LSHandlerRank": "Owner",
        "LSItemContentTypes": [PROJECT_TYPE],
    }
    # By ending, since each program that reads these formats has declared types of its own for them.
    imported = [
        {
            "CFBundleTypeName": kind.name,
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "Alternate",
            "CFBundleTypeExtensions": list(kind.endings),
        }
        for kind in IMPORTED
    ]
    declaration = {
        "UTTypeIdentifier": PROJECT_TYPE,
        "UTTypeDescription": PROJECT.name,
        "UTTypeConformsTo": ["public.data", "public.3d-content"],
        "UTTypeTagSpecification": {"public.filename-extension": list(PROJECT.endings)},
    }
    return {
        "CFBundleName": "Pluck",
        "CFBundleIdentifier": IDENTIFIER,
        "CFBundleExecutable": "pluck",
        "CFBundleIconFile": "pluck.icns",
        "CFBundlePackageType": "APPL",
        "CFBundleInfoDictionaryVersion": "6.0",
        "CFBundleVersion": VERSION,
        "CFBundleShortVersionString": VERSION,
        "CFBundleDocumentTypes": [project, *imported],
        "UTExportedTypeDeclarations": [declaration],
        "LSApplicationCategoryType": "public.app-category.graphics-design",
        "LSMinimumSystemVersion": OLDEST_SYSTEM,
        "NSHighResolutionCapable": True,
    }


def icon_file(png: bytes) -> bytes:
    """An .icns file with one entry: ic08 is a PNG of 256 pixels square. Lengths include their headers."""
    entry = b"ic08" + struct.pack(">I", 8 + len(png)) + png
    return b"icns" + struct.pack(">I", 8 + len(entry)) + entry


def make_disk_image(app: Path, path: Path) -> Path:
    # Apple silicon runs only what is signed. This signature names no developer.
    subprocess.run(["codesign", "--force", "--sign", "-", app], check=True)
    (app.parent / "Applications").symlink_to("/Applications")
    subprocess.run(["hdiutil", "create", "-ov", "-volname", "Pluck", "-srcfolder", app.parent, path], check=True)
    return path


def main() -> None:
    job = common.start(__doc__, "apple", "pluck", build_universal)
    app = job.stage / "Pluck.app"
    common.copy(job.program, app / "Contents/MacOS/pluck", 0o755)
    common.add_papers(app / "Contents/Resources", job)
    (app / "Contents/Resources/pluck.icns").write_bytes(icon_file(common.ICON.read_bytes()))
    (app / "Contents/Info.plist").write_bytes(plistlib.dumps(information()))
    print(app)
    if shutil.which("hdiutil"):
        print(make_disk_image(app, job.output / f"pluck-{VERSION}-macos.dmg"))


if __name__ == "__main__":
    main()
