"""The speed targets, and the table that holds measured figures against them."""

from collections.abc import Iterator
from dataclasses import dataclass

# Keys read "scene who what", as in "city f3d frame". "large" is Pluck on the scaled scene.
Figures = dict[str, float]

OWNERS = {"rapidobj": "rapidobj's", "f3d": "F3D's", "bpy": "Blender's", "pymeshlab": "MeshLab's", "pluck": "our"}
ALL = ("scan", "city", "crowd")


@dataclass
class Target:
    figure: str
    title: str
    # "who what", on the same scene unless one is named first.
    against: str
    # The greatest ratio for each scene. None is for a figure that is only reported.
    limits: dict[str, float | None]


@dataclass
class Growth:
    figure: str
    title: str
    limit: float


TARGETS = [
    Target("first_picture", "First picture", "f3d first_picture", {"scan": 0.25, "city": 0.025}),
    Target("whole_picture", "Exact picture", "pluck first_picture", dict.fromkeys([*ALL, "cloud", "textures"])),
    Target("orbit_frame", "Orbit frame", "f3d frame", {"scan": 1 / 14, "city": 1 / 35}),
    Target("orbit_frame", "Orbit frame", "city pluck orbit_frame", {"crowd": 1.5}),
    Target("orbit_frame", "Orbit frame", "scan pluck orbit_frame", {"cloud": 1.5, "textures": None}),
    Target("selected_frame", "The same, all selected", "pluck orbit_frame", {"scan": 1.3, "city": 1.2, "crowd": 1.3}),
    Target("window_memory", "Peak memory", "f3d memory", {"scan": 0.65, "city": 0.18}),
    Target("window_memory", "Peak memory", "scan pluck window_memory", dict.fromkeys(["crowd", "cloud", "textures"])),
    Target("drag_one", "Dragging one object", "pluck orbit_frame", {"crowd": None}),
    Target("drag_all", "Dragging all", "pluck orbit_frame", {"crowd": None}),
    Target("stall_import", "Longest stall: import", "pluck orbit_frame", {"crowd": 3}),
    Target("stall_stamp", "Longest stall: stamp", "pluck orbit_frame", {"crowd": 3}),
    Target("stall_save", "Longest stall: save", "pluck orbit_frame", {"crowd": 3}),
    Target("stall_duplicate", "Longest stall: duplicate all", "pluck orbit_frame", {"crowd": 3}),
    Target("stall_delete", "Longest stall: delete all", "pluck orbit_frame", {"crowd": 3}),
    Target("stall_undo", "Longest stall: undo that", "pluck orbit_frame", {"crowd": 3}),
    Target("info", "`info`", "rapidobj parse", dict.fromkeys(ALL, 0.8)),
    Target("render", "`render`", "f3d first_picture", {"scan": 0.35, "city": 0.05}),
    Target("render", "`render`", "bpy import", {"crowd": 0.06}),
    Target("memory", "Its peak memory", "f3d memory", {"scan": 0.8, "city": 0.25}),
    Target("memory", "Its peak memory", "bpy memory", {"crowd": 0.15}),
    Target("full_frame", "A frame of all geometry", "f3d frame", {"scan": 1 / 3, "city": 1 / 8}),
    Target("stencil_pick", "Stencil pick", "pluck full_frame", dict.fromkeys(ALL, 0.01)),
    Target("ray_pick", "Ray pick", "bpy ray", {"city": 0.001, "crowd": 0.001}),
    Target("box_select", "Box select", "pluck full_frame", dict.fromkeys(ALL, 2)),
    Target("move_all", "Move all", "bpy move", {"crowd": 1 / 30}),
    Target("undo_move", "Undo it", "bpy move", {"crowd": 1 / 30}),
    Target("select_all", "Select all", "bpy select_all", {"crowd": None}),
    Target("search_keystroke", "Search keystroke", "bpy search", {"crowd": 1}),
    Target("expand_root", "Expand the root", "pluck orbit_frame", {"crowd": 0.5}),
    Target("hover_frame", "Hovering frame", "pluck frame_on_the_sample", {"crowd": 1.5}),
    Target("check", "`check`", "pymeshlab topology", {"scan": 1 / 4}),
    Target("simplify", "`simplify 0.1`", "pymeshlab decimation", {"scan": 1 / 8}),
    Target("simplify_distance", "Its Hausdorff distance", "pymeshlab distance", {"scan": 1.5}),
    Target("like", "`like:`", "pluck info", {"crowd": 10}),
    Target("instance", "`instance`", "pluck info", {"crowd": 10}),
    Target("clash", "`check --clash`", "pluck info", {"crowd": 10}),
    Target("face_hover", "Hovering a face", "pluck object_hover", {"scan": 2}),
]
GROWTH = [
    Growth("first_part", "First picture of any part", 3),
    Growth("first_picture", "First picture like the exact one", 3),
    Growth("orbit_frame", "Orbit frame", 1.5),
    Growth("info", "`info`", 12),
    Growth("render", "`render`", 12),
    Growth("memory", "Its peak memory", 12),
    Growth("stencil_pick", "Stencil pick", 3),
    Growth("ray_pick", "Ray pick", 3),
    Growth("check", "`check`", 15),
    Growth("simplify", "`simplify 0.1`", 15),
    Growth("like", "`like:`", 15),
    Growth("instance", "`instance`", 15),
    Growth("clash", "`check --clash`", 15),
    Growth("face_hover", "Hovering a face", 15),
]


def needs(peer: str, scene: str) -> bool:
    return any(target.against.startswith(peer) and scene in target.limits for target in TARGETS)


def shown(key: str, value: float) -> str:
    if key.endswith("memory"):
        return f"{value:,.0f} MB"
    if key.endswith("distance"):
        return f"{value:.3g}"
    factor, unit = (1.0, "s") if value >= 1 else (1e3, "ms") if value >= 1e-3 else (1e6, "µs")
    return f"{value * factor:.3g} {unit}"


def row(figures: Figures, title: str, ours: str, theirs: str, against: str, limit: float | None) -> str:
    cells = [title, ours.split()[0], shown(ours, figures[ours])]
    if theirs in figures:
        ratio = figures[ours] / figures[theirs]
        cells += [f"{against}, {shown(theirs, figures[theirs])}", f"{ratio:.2g}"]
        cells += ["", ""] if limit is None else [f"{limit:.3g}", "yes" if ratio <= limit else "**no**"]
    else:
        cells += [f"{against}: not measured", "", "", ""]
    return f"| {' | '.join(cells)} |"


def table(figures: Figures, scale: float | None) -> Iterator[str]:
    """A row for each target whose figure was measured."""
    yield "| What | Scene | Pluck | Against | Ratio | Target | Met |\n|---|---|---|---|---|---|---|"
    for target in TARGETS:
        *other_scene, who, what = target.against.split()
        words = " on ".join([f"{OWNERS[who]} {what.replace('_', ' ')}", *other_scene])
        for scene, limit in target.limits.items():
            ours, theirs = f"{scene} pluck {target.figure}", f"{(other_scene or [scene])[0]} {who} {what}"
            if ours in figures:
                yield row(figures, target.title, ours, theirs, words, limit)
    for growth in GROWTH:
        for scene in ALL:
            large, usual = f"{scene} large {growth.figure}", f"{scene} pluck {growth.figure}"
            if large in figures:
                yield row(figures, f"{growth.title} at scale {scale:g}", large, usual, "at scale 1", growth.limit)
