#!/usr/bin/env python3
"""Time reading STEP, and print a table against the targets.

The peer is cascadio, which is Open CASCADE. --python names a Python that has it and cadquery-ocp-novtk.
The peer's time leaves out starting Python. The script needs Linux.
"""

import argparse
import re
import subprocess
from pathlib import Path

from bench_compare import PLUCK, ROOT, TARGET, Run, median_run, row

PEER = """
import sys, time, cascadio
def once():
    start = time.perf_counter()
    cascadio.step_to_glb(*sys.argv[1:])
    return time.perf_counter() - start
first = once()
print(first if first > 20 else sorted([first, once(), once()])[1])
"""

# A block with a bore, a countersink and one rounded side, of 20 kB.
PART = """
import sys
from OCP.BRepAlgoAPI import BRepAlgoAPI_Cut
from OCP.BRepFilletAPI import BRepFilletAPI_MakeFillet
from OCP.BRepPrimAPI import BRepPrimAPI_MakeBox, BRepPrimAPI_MakeCone, BRepPrimAPI_MakeCylinder
from OCP.gp import gp_Ax2, gp_Dir, gp_Pnt
from OCP.Interface import Interface_Static
from OCP.STEPControl import STEPControl_AsIs, STEPControl_Writer
from OCP.TopAbs import TopAbs_EDGE
from OCP.TopExp import TopExp_Explorer
from OCP.TopoDS import TopoDS
block = BRepPrimAPI_MakeBox(30, 20, 10).Shape()
rounding, edges = BRepFilletAPI_MakeFillet(block), TopExp_Explorer(block, TopAbs_EDGE)
for _ in range(4):
    rounding.Add(2, TopoDS.Edge(edges.Current()))
    edges.Next()
at = lambda z: gp_Ax2(gp_Pnt(15, 10, z), gp_Dir(0, 0, 1))
block = BRepAlgoAPI_Cut(rounding.Shape(), BRepPrimAPI_MakeCylinder(at(0), 3, 10).Shape()).Shape()
block = BRepAlgoAPI_Cut(block, BRepPrimAPI_MakeCone(at(8), 3, 5, 2).Shape()).Shape()
writer = STEPControl_Writer()
Interface_Static.SetIVal_s("write.surfacecurve.mode", 0)
writer.Transfer(block, STEPControl_AsIs)
writer.Write(sys.argv[1])
"""

# What places one part. Its records are numbered from 1 to 9, and those of the assembly from 91.
PLACING = """#1=CARTESIAN_POINT('',({x}.,{y}.,{z}.));
#2=AXIS2_PLACEMENT_3D('',#1,$,$);
#3=ITEM_DEFINED_TRANSFORMATION('','',@92,#2);
#4=(REPRESENTATION_RELATIONSHIP('','',{shape},@97)REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(#3)
SHAPE_REPRESENTATION_RELATIONSHIP());
#5=NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',@95,{definition},$);
#6=PRODUCT_DEFINITION_SHAPE('','',#5);
#7=CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(#4,#6);
"""
ASSEMBLY = """#91=CARTESIAN_POINT('',(0.,0.,0.));
#92=AXIS2_PLACEMENT_3D('',#91,$,$);
#93=PRODUCT('assembly','assembly','',());
#94=PRODUCT_DEFINITION_FORMATION('','',#93);
#95=PRODUCT_DEFINITION('','',#94,$);
#96=PRODUCT_DEFINITION_SHAPE('','',#95);
#97=SHAPE_REPRESENTATION('',(#92),#100);
#98=SHAPE_DEFINITION_REPRESENTATION(#96,#97);
#99=(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.));
#100=(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT((#99))REPRESENTATION_CONTEXT('',''));
"""


def renumbered(records: str, offset: int) -> str:
    return re.sub(r"#(\d+)", lambda found: f"#{int(found[1]) + offset}", records)


def assembly(folder: Path, python: str, count: int) -> Path:
    """Each part has records of its own, so nothing is shared."""
    path, part = folder / f"assembly-{count}.step", folder / "part.step"
    if path.exists():
        return path
    subprocess.run([python, "-c", PART, part], check=True, capture_output=True)
    header, rest = part.read_text().split("DATA;")
    records = rest.split("ENDSEC;")[0]
    shape, definition = (int(re.findall(rf"#(\d+) = {name}\(", records)[0])
                         for name in ("ADVANCED_BREP_SHAPE_REPRESENTATION", "PRODUCT_DEFINITION"))
    with path.open("w") as out:
        out.write(f"{header}DATA;\n{ASSEMBLY}")
        for number in range(count):
            first = 1000 * (number + 1)
            place = {"x": number % 25 * 35, "y": number // 25 % 25 * 25, "z": number // 625 * 15}
            placing = PLACING.format(shape=f"@{first + shape}", definition=f"@{first + definition}", **place)
            out.write(renumbered(records, first) + renumbered(placing, first + 900).replace("@", "#"))
        out.write("ENDSEC;\nEND-ISO-10303-21;\n")
    return path


def convert(file: Path, folder: Path, python: str) -> tuple[Run, Run]:
    ours = median_run(PLUCK, "convert", file, "-o", folder / "ours.glb")
    peer = subprocess.run([python, "-c", PEER, file, folder / "theirs.glb"], check=True, capture_output=True, text=True)
    return ours, Run(float(peer.stdout.split()[-1]), 0)


def time_files(files: list[Path], folder: Path, python: str) -> None:
    runs = {file: convert(file, folder, python) for file in files}
    ours, theirs = (Run(sum(pair[side].seconds for pair in runs.values()), 0) for side in (0, 1))
    row(f"{len(files)} files to GLB", ours, "cascadio", theirs, 0.25)
    worst = max(files, key=lambda file: runs[file][0].seconds / runs[file][1].seconds)
    row(f"The worst of them, {worst.name}", runs[worst][0], "cascadio", runs[worst][1], 1)


def time_assemblies(folder: Path, python: str) -> None:
    small, large = (assembly(folder, python, count) for count in (1000, 10_000))
    ours, theirs = convert(small, folder, python)
    row("1,000 parts to GLB", ours, "cascadio", theirs, 0.25)
    opened = median_run(PLUCK, "info", large)
    row("Opening 10,000 parts", opened, "1,000", median_run(PLUCK, "info", small), 15)
    size = large.stat().st_size / 1e6
    print(f"| Its memory | {opened.megabytes:.0f} MB | the file, {size:.0f} MB | {opened.megabytes / size:.2g} | 5 |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, help="real STEP files, to be timed too")
    parser.add_argument("--scenes", type=Path, default=TARGET / "bench", help="where the inputs are written")
    parser.add_argument("--python", default="python3")
    arguments = parser.parse_args()
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    arguments.scenes.mkdir(parents=True, exist_ok=True)
    print("| What | Pluck | Against | Ratio | Target |\n|---|---|---|---|---|")
    if arguments.files:
        time_files(arguments.files, arguments.scenes, arguments.python)
    time_assemblies(arguments.scenes, arguments.python)


if __name__ == "__main__":
    main()
