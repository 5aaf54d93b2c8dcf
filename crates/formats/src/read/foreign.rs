//! Says what a file is that Pluck doesn't read, and what to export instead.

use std::path::Path;

use super::sniff::{HEAD_SIZE, contains, is_binary};
use super::{charset, files};

const SKETCHUP: &str = "a SketchUp model (SKP); export it as COLLADA, GLB, FBX or OBJ";
const REVIT: &str = "a Revit model (RVT); export it as IFC or FBX";
const DWG: &str = "an AutoCAD drawing (DWG); export its solids as STL, or the model as FBX or IFC";
const BLENDER: &str = "a Blender file; export it as glTF, FBX or OBJ";
const MAX: &str = "a 3ds Max scene; export it as FBX, glTF or OBJ";
const RHINO: &str = "a Rhino model; export it as glTF, FBX or OBJ";

/// Several of these are compressed, or share a container, so that only the ending tells them.
pub(super) fn by_ending(path: &Path) -> Option<&'static str> {
    Some(match &*files::ending(path) {
        "skp" | "skb" => SKETCHUP,
        "rvt" | "rfa" | "rte" => REVIT,
        "dwg" => DWG,
        "blend" | "blend1" => BLENDER,
        "max" => MAX,
        "3dm" => RHINO,
        "rcp" | "rcs" => "a ReCap point cloud; export it as E57 or PTS",
        "dxf" => "a DXF drawing; export the model as FBX, IFC, OBJ or STL",
        "igs" | "iges" => "an IGES model; export it from a CAD program as STEP",
        "sldprt" | "sldasm" => "a SolidWorks model; export it as STEP",
        "f3d" => "a Fusion model; export it as STEP",
        "pln" | "pla" => "an Archicad project; export it as IFC",
        "nwd" | "nwc" => "a Navisworks model; export it as FBX",
        "ma" | "mb" => "a Maya scene; export it as FBX, USD or OBJ",
        "c4d" => "a Cinema 4D scene; export it as FBX, glTF or USD",
        "3ds" => "a 3D Studio model (3DS); export it as FBX, glTF or OBJ",
        "abc" => "an Alembic cache; export it as USD, FBX or glTF",
        "ifcxml" => "IFC as XML; export it as a plain .ifc file",
        _ => return None,
    })
}

/// What a file seems to be, if it starts like something that is no model for Pluck.
pub(super) fn by_content(bytes: &[u8]) -> Option<&'static str> {
    const SIGNATURES: &[(&[u8], &str)] = &[
        (b"version https://git-lfs", "a Git LFS pointer; run `git lfs pull` to fetch the model"),
        (b"/annex/objects/", "a git-annex pointer; run `git annex get` to fetch the model"),
        (b"PK\x03\x04", "a ZIP archive"),
        (b"\x1f\x8b", "a gzip archive; unpack it first"),
        (b"Rar!\x1a", "a RAR archive; unpack it first"),
        (b"7z\xbc\xaf", "a 7-Zip archive; unpack it first"),
        (b"\xfd7zXZ", "an xz archive; unpack it first"),
        (b"\x28\xb5\x2f\xfd", "a Zstandard archive; unpack it first"),
        (b"\x89PNG", "a PNG image, not a 3D model"),
        (b"\xff\xd8\xff", "a JPEG image, not a 3D model"),
        (b"GIF8", "a GIF image, not a 3D model"),
        (b"%PDF-", "a PDF document, not a 3D model"),
        (b"{\\rtf", "a rich text document; save it as plain text"),
        (b"\x7fELF", "a compiled program or object file (ELF), not a 3D model"),
        (b"\xcf\xfa\xed\xfe", "a compiled program or object file (Mach-O), not a 3D model"),
        (b"\xac\xed\x00\x05", "a serialised Java object, not a 3D model"),
        (b"\x00\x05\x16\x07", "the macOS metadata of another file; open the one without \"._\""),
        (b"\xff\xfe\x00\x00", "UTF-32 text; save it as UTF-8"),
        (b"\x00\x00\xfe\xff", "UTF-32 text; save it as UTF-8"),
        (b"\xd0\xcf\x11\xe0", "a Revit, 3ds Max or Office file; export a model as IFC or FBX"),
        (b"\xff\xfe\xff\x0eS\0k\0e\0t\0c\0h", SKETCHUP),
        (b"AC10", DWG),
        (b"BLENDER", BLENDER),
        (b"3D Geometry File Format", RHINO),
    ];
    let head = &bytes[..bytes.len().min(HEAD_SIZE)];
    let text = charset::narrowed_bytes(head);
    let text = text.trim_ascii_start();
    let known = SIGNATURES.iter().find(|(start, _)| head.starts_with(start) || text.starts_with(start));
    known.map(|&(_, what)| what).or_else(|| match text {
        [b'<', ..] if contains(text, "<html") || contains(text, "<!doctype html") => {
            Some("a web page, not a 3D model; download the raw file")
        }
        [b'<', ..] if !is_binary(text) => Some("an XML document, not a format that Pluck reads"),
        _ => None,
    })
}
