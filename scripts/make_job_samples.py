#!/usr/bin/env python3
"""Write the samples that the welcome screen offers, into crates/editor/samples."""

import itertools
import math
import random
from collections.abc import Sequence
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "crates" / "editor" / "samples"
Vector = Sequence[float]


class Exchange:
    """The records of an IFC or a STEP file."""

    def __init__(self, schema: str) -> None:
        self.schema = schema
        self.ids: dict[str, str] = {}

    def add(self, record: str, is_shared: bool = True) -> str:
        key = record if is_shared else record + " " * len(self.ids)
        return self.ids.setdefault(key, f"#{len(self.ids) + 1}")

    def write(self, name: str) -> None:
        records = "".join(f"{number}={record.rstrip()};\n" for record, number in self.ids.items())
        header = ("FILE_DESCRIPTION(('A sample'),'2;1');\n"
                  f"FILE_NAME('{name}','',(''),(''),'','','');\nFILE_SCHEMA(('{self.schema}'));")
        text = f"ISO-10303-21;\nHEADER;\n{header}\nENDSEC;\nDATA;\n{records}ENDSEC;\nEND-ISO-10303-21;\n"
        (FOLDER / name).write_text(text)


def numbers(values: Vector) -> str:
    return ",".join(repr(round(float(value), 9)) for value in values)


class House(Exchange):
    def __init__(self) -> None:
        super().__init__("IFC4")
        self.context = self.add(f"IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-5,{self.axes((0, 0, 0))},$)")

    def axes(self, origin: Vector) -> str:
        return self.add(f"IFCAXIS2PLACEMENT3D({self.add(f'IFCCARTESIANPOINT(({numbers(origin)}))')},$,$)")

    def rooted(self, kind: str, name: str, rest: str) -> str:
        """Its id follows from its name, so that it is the same in both versions."""
        guid = "".join(random.Random(kind + name).choices("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", k=21))
        return self.add(f"IFC{kind}('0{guid}',$,'{name}',$,{rest})")

    def block(self, kind: str, name: str, corner: Vector, size: Vector, rest: str = "$,$") -> str:
        profile = self.add(f"IFCRECTANGLEPROFILEDEF(.AREA.,$,$,{numbers(size[:2])})")
        up = self.add("IFCDIRECTION((0.,0.,1.))")
        middle = self.axes((size[0] / 2, size[1] / 2, 0))
        solid = self.add(f"IFCEXTRUDEDAREASOLID({profile},{middle},{up},{numbers(size[2:])})")
        body = self.add(f"IFCSHAPEREPRESENTATION({self.context},'Body','SweptSolid',({solid}))", False)
        shape = self.add(f"IFCPRODUCTDEFINITIONSHAPE($,$,({body}))")
        placement = self.add(f"IFCLOCALPLACEMENT($,{self.axes(corner)})", False)
        return self.rooted(kind, name, f"$,{placement},{shape},{rest}")

    def storey(self, name: str, level: float, partition: float, windows: Vector) -> str:
        walls = {"South": ((0, 0), (10, 0.3)), "North": ((0, 6.7), (10, 0.3)), "West": ((0, 0.3), (0.3, 6.4)),
                 "East": ((9.7, 0.3), (0.3, 6.4)), "Inner": ((partition, 0.3), (0.1, 6.4))}
        made = {side: self.block("WALL", f"{name} {side.lower()} wall", (*corner, level), (*size, 2.8))
                for side, (corner, size) in walls.items()}
        elements = [*made.values(), self.block("SLAB", f"{name} slab", (0, 0, level - 0.2), (10, 7, 0.2))]
        holes: list[tuple[str, str, Vector, Vector]] = [("DOOR", "Inner", (partition, 3, level), (0.1, 0.9, 2.1))]
        holes += [("WINDOW", side, (x, walls[side][0][1], level + 0.9), (1.4, 0.3, 1.3))
                  for x in windows for side in ("South", "North")]
        if level == 0:
            holes.append(("DOOR", "East", (9.7, 2, 0), (0.3, 1, 2.1)))
        for number, (kind, side, corner, size) in enumerate(holes, 1):
            title = f"{name} {kind.lower()} {number}"
            opening = self.block("OPENINGELEMENT", title, corner, size)
            self.rooted("RELVOIDSELEMENT", title, f"{made[side]},{opening}")
            leaf = [0.05 if length <= 0.3 else length for length in size]
            place = [start + (length - thin) / 2 for start, length, thin in zip(corner, size, leaf)]
            elements.append(self.block(kind, title, place, leaf, f"$,{numbers((size[2], max(size[:2])))},$,$,$"))
        if level > 0:
            elements.append(self.block("SLAB", "Roof", (-0.3, -0.3, level + 2.8), (10.6, 7.6, 0.2)))
        names = ("Living room", "Kitchen") if level == 0 else ("Bedroom", "Study")
        rooms = [self.block("SPACE", room, (start, 0.3, level), (end - start, 6.4, 2.8), "$,.ELEMENT.,$,$")
                 for room, start, end in zip(names, (0.3, partition + 0.1), (partition, 9.7))]
        placement = self.add(f"IFCLOCALPLACEMENT($,{self.axes((0, 0, level))})", False)
        storey = self.rooted("BUILDINGSTOREY", name, f"$,{placement},$,$,.ELEMENT.,{numbers([level])}")
        self.rooted("RELCONTAINEDINSPATIALSTRUCTURE", name, f"({','.join(elements)}),{storey}")
        self.rooted("RELAGGREGATES", name, f"{storey},({','.join(rooms)})")
        return storey


def house(name: str, partition: float, windows: Vector) -> None:
    file = House()
    units = file.add(f"IFCUNITASSIGNMENT(({file.add('IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.)')}))")
    project = file.rooted("PROJECT", "Sample", f"$,$,$,({file.context}),{units}")
    building = file.rooted("BUILDING", "House", "$,$,$,$,.ELEMENT.,$,$,$")
    storeys = [file.storey("Ground floor", 0, partition, (1, 7.4)), file.storey("Upper floor", 3, 5, windows)]
    file.rooted("RELAGGREGATES", "Project", f"{project},({building})")
    file.rooted("RELAGGREGATES", "House", f"{building},({','.join(storeys)})")
    file.write(name)


class Machine(Exchange):
    def __init__(self) -> None:
        super().__init__("AUTOMOTIVE_DESIGN")
        unit = self.add("(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))")
        self.context = self.add(f"(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT(({unit}))"
                                "REPRESENTATION_CONTEXT('',''))")

    def point(self, *coordinates: float) -> str:
        return self.add(f"CARTESIAN_POINT('',({numbers(coordinates)}))")

    def axes(self, x: float, way: float = 1) -> str:
        along, up = (self.add(f"DIRECTION('',({numbers(direction)}))") for direction in ((way, 0, 0), (0, 0, 1)))
        return self.add(f"AXIS2_PLACEMENT_3D('',{self.point(x, 0, 0)},{along},{up})")

    def rim(self, corner: Vector, flag: str) -> str:
        radius, x = corner
        vertex = self.add(f"VERTEX_POINT('',{self.point(x, 0, radius)})")
        circle = self.add(f"CIRCLE('',{self.axes(x)},{numbers([radius])})")
        record = self.add(f"EDGE_CURVE('',{vertex},{vertex},{circle},.T.)")
        for pattern in (f"ORIENTED_EDGE('',*,*,@,{flag})", "EDGE_LOOP('',(@))", "FACE_BOUND('',@,.T.)"):
            record = self.add(pattern.replace("@", record))
        return record

    def turned(self, profile: Sequence[Vector], colour: Vector) -> str:
        """The profile has radii and places along X, and runs anticlockwise."""
        faces = []
        for start, end in itertools.pairwise([*profile, profile[0]]):
            wider, longer = end[0] - start[0], end[1] - start[1]
            rims = [self.rim(corner, flag) for corner, flag in ((start, ".T."), (end, ".F.")) if corner[0]]
            if longer == 0:
                surface = f"PLANE('',{self.axes(start[1])})"
            elif wider == 0:
                surface = f"CYLINDRICAL_SURFACE('',{self.axes(start[1])},{numbers(start[:1])})"
            else:
                axes = self.axes(start[1], math.copysign(1, wider / longer))
                surface = f"CONICAL_SURFACE('',{axes},{numbers((start[0], math.atan(abs(wider / longer))))})"
            flag = ".T." if (longer or -wider) > 0 else ".F."
            if rims:
                faces.append(self.add(f"ADVANCED_FACE('',({','.join(rims)}),{self.add(surface)},{flag})"))
        shell = self.add(f"CLOSED_SHELL('',({','.join(faces)}))")
        solid = self.add(f"MANIFOLD_SOLID_BREP('',{shell})")
        style = self.add(f"COLOUR_RGB('',{numbers(colour)})")
        for pattern in ("FILL_AREA_STYLE_COLOUR('',@)", "FILL_AREA_STYLE('',(@))", "SURFACE_STYLE_FILL_AREA(@)",
                        "SURFACE_SIDE_STYLE('',(@))", "SURFACE_STYLE_USAGE(.BOTH.,@)",
                        "PRESENTATION_STYLE_ASSIGNMENT((@))", f"STYLED_ITEM('',(@),{solid})"):
            style = self.add(pattern.replace("@", style))
        return solid

    def part(self, name: str, *items: str) -> tuple[str, str]:
        """Returns its definition and its shape."""
        record = self.add(f"PRODUCT('{name}','{name}','',())")
        version = self.add(f"PRODUCT_DEFINITION_FORMATION('','',{record})")
        definition = self.add(f"PRODUCT_DEFINITION('','',{version},$)")
        shape = self.add(f"SHAPE_REPRESENTATION('{name}',({','.join([self.axes(0), *items])}),{self.context})")
        owner = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{definition})")
        self.add(f"SHAPE_DEFINITION_REPRESENTATION({owner},{shape})")
        return definition, shape

    def place(self, part: tuple[str, str], within: tuple[str, str], x: float, way: float) -> None:
        usage = self.add(f"NEXT_ASSEMBLY_USAGE_OCCURRENCE('{len(self.ids)}','','',{within[0]},{part[0]},$)")
        move = self.add(f"ITEM_DEFINED_TRANSFORMATION('','',{self.axes(0)},{self.axes(x, way)})")
        link = self.add(f"(REPRESENTATION_RELATIONSHIP('','',{part[1]},{within[1]})"
                        f"REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({move})SHAPE_REPRESENTATION_RELATIONSHIP())")
        owner = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{usage})")
        self.add(f"CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({link},{owner})")


def pulley() -> None:
    file, steel = Machine(), (0.72, 0.74, 0.78)
    top = file.part("Idler pulley")
    wheel = [(11, -14), (18, -14), (18, -5), (32, -5), (32, -11), (44, -11), (44, -8), (35, -2.5)]
    parts: list[tuple[str, Sequence[Vector], Vector, Vector]] = [
        ("Shaft", [(0, -34), (7, -34), (8, -33), (8, 33), (7, 34), (0, 34)], steel, [0]),
        ("Wheel", [*wheel, *((radius, -x) for radius, x in reversed(wheel))], (0.2, 0.45, 0.75), [0]),
        ("Bush", [(8, -12), (11, -12), (11, 0), (15, 0), (15, 2.5), (8, 2.5)], (0.8, 0.6, 0.25), [14, -14]),
        ("Washer", [(8.25, 0), (17, 0), (17, 2), (8.25, 2)], (0.85, 0.85, 0.85), [16.5, -16.5]),
        ("Collar", [(8, 0), (14, 0), (14, 8), (12.5, 9.5), (8, 9.5)], (0.3, 0.32, 0.36), [18.5, -18.5]),
    ]
    for name, profile, colour, places in parts:
        part = file.part(name, file.turned(profile, colour))
        for x in places:
            file.place(part, top, x, math.copysign(1, x))
    file.write("pulley.step")


# The blocks of each piece: a material, a corner and a size.
PIECES: dict[str, list[tuple[str, Vector, Vector]]] = {
    "floor": [("paving", (-1, -0.1, -1), (2, 0.1, 2))],
    "wall": [("stone", (-1, 0, -0.15), (2, 1.6, 0.3)), ("trim", (-1, 1.6, -0.2), (2, 0.12, 0.4))],
    "gate": [("stone", (-1, 0, -0.15), (0.4, 2, 0.3)), ("stone", (0.6, 0, -0.15), (0.4, 2, 0.3)),
             ("trim", (-1, 2, -0.2), (2, 0.3, 0.4))],
    "pillar": [("stone", (-0.25, 0, -0.25), (0.5, 2.1, 0.5)), ("trim", (-0.32, 2.1, -0.32), (0.64, 0.16, 0.64))],
    "crate": [("wood", (-0.35, 0, -0.35), (0.7, 0.7, 0.7))],
}
COLOURS = {"paving": "0.55 0.56 0.52", "stone": "0.78 0.72 0.62", "trim": "0.66 0.33 0.24", "wood": "0.6 0.42 0.22"}
SIDES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]


def piece(name: str, x: float = 0, z: float = 0, is_turned: bool = False) -> str:
    lines = [f"o {name}"]
    for material, corner, size in PIECES[name]:
        for index in range(8):
            a, y, b = (corner[axis] + size[axis] * (index >> axis & 1) for axis in range(3))
            lines.append(f"v {x + (b if is_turned else a):g} {y:g} {z + (-a if is_turned else b):g}")
        lines += [f"usemtl {material}", *("f " + " ".join(str(index - 8) for index in side) for side in SIDES)]
    return "\n".join(lines) + "\n"


def level() -> None:
    (FOLDER / "kit/kit.mtl").write_text("".join(f"newmtl {name}\nKd {colour}\n" for name, colour in COLOURS.items()))
    for name in PIECES:
        (FOLDER / f"kit/{name}.obj").write_text("mtllib kit.mtl\n" + piece(name))
    yard = [piece("floor", x, z) for x in (-2, 0, 2) for z in (-2, 0, 2)]
    yard += [piece("gate" if x == 0 else "wall", x, -3) for x in (-2, 0, 2)]
    yard += [piece("wall", -3, z, True) for z in (-2, 0)]
    yard += [piece("pillar", -3, -3), piece("pillar", 3, -3), piece("pillar", -3, 1), piece("crate", -2, -2)]
    (FOLDER / "yard.obj").write_text("mtllib kit/kit.mtl\n" + "".join(yard))


def vase() -> None:
    """As a scan leaves it: without a bottom or a top, with two holes and a speck."""
    rings, sides, lines = 24, 32, ["o Vase"]
    for ring, side in itertools.product(range(rings), range(sides)):
        angle = math.tau * side / sides
        radius = (20 + 9 * math.sin(ring / 3.9)) * (1 + 0.05 * math.cos(8 * angle + ring / 2))
        lines.append(f"v {radius * math.cos(angle):.2f} {ring * 3.5:g} {radius * math.sin(angle):.2f}")
    for ring, side in itertools.product(range(rings - 1), range(sides)):
        if min(math.dist((ring, side), middle) for middle in ((7, 5), (15, 9))) > 1.5:
            first, second = (ring * sides + (side + step) % sides + 1 for step in (0, 1))
            lines.append(f"f {first} {first + sides} {second + sides} {second}")
    lines += ["v 34 40 5", "v 34.6 40 5", "v 34 40.6 5", "f -3 -2 -1"]
    (FOLDER / "vase.obj").write_text("\n".join(lines) + "\n")


def main() -> None:
    (FOLDER / "kit").mkdir(parents=True, exist_ok=True)
    house("house.ifc", 6, (1, 7.4))
    house("house-revised.ifc", 5.2, (1, 7.4, 3))
    pulley()
    level()
    vase()


if __name__ == "__main__":
    main()
