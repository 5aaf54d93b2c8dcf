#!/usr/bin/env python3
"""Builds a tarball, and with Debian's dpkg-dev a .deb, in target/packages."""
import gzip
import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import common
from common import IMPORTED, PROJECT, ROOT, VERSION, Job, copy, output_of, write

COMPLETIONS = {
    "bash": "bash-completion/completions/pluck",
    "zsh": "zsh/vendor-completions/_pluck",
    "fish": "fish/vendor_completions.d/pluck.fish",
}
# These are loaded while Pluck runs, so dpkg-shlibdeps can't see them.
LOADED = (
    "libvulkan1, mesa-vulkan-drivers | vulkan-icd, libxkbcommon-x11-0, libx11-xcb1, libxcursor1, libxi6, "
    "libwayland-client0"
)
DESCRIPTION = """\
3D scene editor for large scenes from other programs
 Pluck opens glTF, FBX, IFC, STEP, OBJ, USD, COLLADA, 3MF, STL, PLY and LAS,
 selects exactly what you point at, and saves or exports the result. It
 measures, checks and repairs meshes, in a window or from the command line."""


def lay_out(prefix: Path, job: Job) -> None:
    program, share = prefix / "bin/pluck", prefix / "share"
    copy(job.program, program, 0o755)
    subprocess.run(["strip", program], check=True)
    mime_types = "".join(f"{kind.mime_type};" for kind in [PROJECT, *IMPORTED])
    entry = (ROOT / "packaging/pluck.desktop").read_text("utf-8")
    write(share / "applications/pluck.desktop", f"{entry}MimeType={mime_types}\n")
    write(share / "mime/packages/pluck.xml", mime_package())
    copy(common.ICON, share / "icons/hicolor/256x256/apps/pluck.png")
    for shell, path in COMPLETIONS.items():
        write(share / path, output_of(program, "completions", shell) + "\n")
    common.add_papers(share / "doc/pluck", job)
    (share / "man/man1").mkdir(parents=True)
    (share / "man/man1/pluck.1.gz").write_bytes(gzip.compress(manual_page(program).encode(), mtime=0))
    copy(ROOT / "packaging/pluck-thumbnailer", prefix / "bin/pluck-thumbnailer", 0o755)
    thumbnailer = "[Thumbnailer Entry]\nTryExec=pluck-thumbnailer\nExec=pluck-thumbnailer %s %i %o\n"
    write(share / "thumbnailers/pluck.thumbnailer", f"{thumbnailer}MimeType={mime_types}\n")


def manual_page(program: Path) -> str:
    """The program's own help, with a section for each subcommand."""
    def section(title: str, text: str) -> str:
        escaped = text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")
        return f'.SH "{title}"\n.nf\n' + "".join(f"\\&{line}\n" for line in escaped.splitlines()) + ".fi\n"

    overview = output_of(program, "--help")
    names = re.findall(r"^  (\w+) ", overview.split("Commands:")[1].split("\n\n")[0], re.MULTILINE)
    page = f'.TH PLUCK 1 "" "Pluck {VERSION}"\n.SH NAME\npluck \\- 3D scene editor\n' + section("DESCRIPTION", overview)
    page += "".join(section(name.upper(), output_of(program, name, "--help")) for name in names if name != "help")
    return page + section("SEE ALSO", "The manual is in /usr/share/doc/pluck/docs.")


def mime_package() -> str:
    lines = ['<?xml version="1.0"?>', '<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">']
    for kind in [PROJECT, *IMPORTED]:
        patterns = "".join(f'<glob pattern="*.{ending}"/>' for ending in kind.endings)
        lines.append(f'  <mime-type type="{kind.mime_type}"><comment>{kind.name}</comment>{patterns}</mime-type>')
    return "\n".join([*lines, "</mime-info>\n"])


def make_tarball(prefix: Path, job: Job) -> Path:
    def as_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "root", "root"
        return entry

    name = f"pluck-{VERSION}-linux-{job.architecture}"
    path = job.output / f"{name}.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(prefix, name, filter=as_root)
        archive.add(ROOT / "packaging/install.sh", f"{name}/install.sh", filter=as_root)
    return path


def make_deb(prefix: Path, job: Job) -> Path:
    # dpkg-shlibdeps wants to be in a source package.
    write(job.stage / "debian/control", "Source: pluck\n")
    linked = output_of("dpkg-shlibdeps", "-O", prefix / "bin/pluck", folder=job.stage).split("=", 1)[1]
    architecture = output_of("dpkg", "--print-architecture")
    fields = {
        "Package": "pluck",
        "Version": VERSION,
        "Architecture": architecture,
        "Maintainer": "The Pluck developers",
        "Section": "graphics",
        "Priority": "optional",
        "Installed-Size": sum(path.stat().st_size for path in prefix.rglob("*")) // 1024,
        "Depends": f"{linked}, {LOADED}",
        "Recommends": "xdg-desktop-portal, zenity, libegl1, libfontconfig1",
        "Description": DESCRIPTION,
    }
    write(prefix.parent / "DEBIAN/control", "".join(f"{name}: {value}\n" for name, value in fields.items()))
    write(
        prefix / "share/doc/pluck/copyright",
        "Copyright 2026 The Pluck developers, under LICENSE-MIT or /usr/share/common-licenses/Apache-2.0,\n"
        "at your choice. THIRD-PARTY-NOTICES.txt has the licences of what Pluck contains.\n",
    )
    path = job.output / f"pluck_{VERSION}_{architecture}.deb"
    output_of("dpkg-deb", "--build", "--root-owner-group", prefix.parent, path)
    return path


def main() -> None:
    os.umask(0o022)
    job = common.start(__doc__, "linux", "pluck")
    prefix = job.stage / "root/usr"
    lay_out(prefix, job)
    print(make_tarball(prefix, job))
    print(make_deb(prefix, job) if shutil.which("dpkg-shlibdeps") else "There is no dpkg-dev, so no .deb was made.")


if __name__ == "__main__":
    main()
