"""The licences of all that is built into Pluck: crates, and the C libraries, fonts and icons in them.

Tools that go by a crate's stated licence miss what it bundles, so every licence file in a crate is taken.
"""
import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

LICENCE_FILE = re.compile(r"(?i)licen[cs]e|copying|copyright|notice|patents|^([ou]fl|hack-regular|egui-icons)\b")
CODE = {".rs", ".py", ".c", ".h", ".toml", ".yml", ".sh", ".ttf", ".hbs"}
NOT_BUILT = {"tests", "test", "examples", "benches", "fixtures", "fuzz"}
# For crates that leave out the licence of what they bundle.
SUPPLIED = Path(__file__).parent / "licences"
RULE = "=" * 100

INTRODUCTION = """\
Third-party notices

Pluck contains these crates, unchanged. Each is listed with its licence, its authors and the place of its source.
Their own licence files follow. Where a crate has none, the standard text applies, with its authors as the
copyright holders: the MIT and Apache 2.0 texts are in LICENSE-MIT and LICENSE-APACHE.
The icons are Lucide's (https://lucide.dev), from the crate lucide-icons, under the ISC licence.
"""


def text(root: Path, target: str) -> str:
    listing, users_of_licence = [], defaultdict(list)
    for crate in linked_crates(root, target):
        name = f"{crate['name']} {crate['version']}"
        authors = ", ".join(re.sub(r"\s*<.*?>", "", author) for author in crate["authors"])
        facts = [crate["license"], authors, crate["repository"]]
        listing.append(f"{name}: {'; '.join(fact for fact in facts if fact)}")
        supplied = [path.read_text("utf-8") for path in SUPPLIED.glob(f"{crate['name']}.txt")]
        for licence in supplied + licences_in(Path(crate["manifest_path"]).parent):
            users_of_licence[licence].append(name)
    parts = [INTRODUCTION, "\n".join(listing)]
    parts += [f"{RULE}\nOf {', '.join(users)}:\n\n{licence}" for licence, users in users_of_licence.items()]
    return "\n\n".join(parts) + "\n"


def linked_crates(root: Path, target: str) -> list[dict[str, Any]]:
    def cargo(*words: str) -> str:
        run = subprocess.run(["cargo", *words, "--locked"], cwd=root, check=True, stdout=subprocess.PIPE)
        return run.stdout.decode("utf-8")

    tree = cargo("tree", "-p", "pluck-editor", "--target", target, "-e", "normal,no-proc-macro", "--prefix", "none")
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    crates = json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))["packages"]
    return [crate for crate in crates if crate["source"] and f"{crate['name']} v{crate['version']}" in linked]


def licences_in(folder: Path) -> list[str]:
    found = []
    for path in sorted(folder.rglob("*")):
        steps = path.relative_to(folder).parts
        is_named_so = any(LICENCE_FILE.search(step) for step in steps)
        if is_named_so and path.is_file() and path.suffix not in CODE and NOT_BUILT.isdisjoint(steps):
            found.append(path.read_text("utf-8", errors="replace").strip())
    return list(dict.fromkeys(found))
