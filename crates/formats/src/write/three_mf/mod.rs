//! 3MF, in millimetres: an object and a build item for each piece that is to be printed.
//!
//! Equal positions are welded. The names of a piece's parts are in `Metadata/Slic3r_PE_model.config`, as
//! PrusaSlicer writes them.

mod model;
mod pieces;
mod properties;

use std::collections::BTreeMap;
use std::io::{self, Cursor, Seek, Write};

use pluck_model::component;
use pluck_model::model::Model;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use self::pieces::{Piece, Pieces};
use self::properties::Properties;
use super::Sizes;
use super::export::Export;
use super::plain_meshes::{self, Feature, Object};
use super::xml::{DECLARATION, escaped};
use crate::output::Job;

const CONTENT_TYPES: &str = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
<Default Extension="png" ContentType="image/png"/>
<Default Extension="jpg" ContentType="image/jpeg"/>
<Default Extension="config" ContentType="application/xml"/>
<Default Extension="txt" ContentType="text/plain"/>
</Types>
"#;
const MODEL_PART: &str = "3D/3dmodel.model";
/// The metadata that the core specification names, but for the program's own.
const METADATA: [&str; 8] = [
    "Title",
    "Designer",
    "Description",
    "Copyright",
    "LicenseTerms",
    "Rating",
    "CreationDate",
    "ModificationDate",
];
/// Past this many triangles, the model's part may need ZIP64, which some readers lack.
const LARGE_MODEL: usize = 15_000_000;

pub(crate) fn write(model: &Model, job: &mut Job) -> io::Result<Sizes> {
    let mut export = Export::of_visible(model, job)?;
    plain_meshes::bring_near_origin(&mut export, job);
    let objects = Object::surfaces_of(&export, "3MF", job)?;
    let (pieces, metadata) = (Pieces::of(&export, model.is_from("3mf")), Metadata::of(&export));
    let mut lacking =
        vec![Feature::Shading, Feature::Normals, Feature::Lines, Feature::Points, Feature::Fields];
    if pieces.lacks_groups {
        lacking.push(Feature::Groups);
    }
    if metadata.lacks_some {
        lacking.push(Feature::Properties);
    }
    plain_meshes::note_losses("3MF", &lacking, &export, job);
    if model.metres_per_unit.is_none() {
        job.remark("the scene states no unit, so its numbers are written as millimetres");
    }
    let properties = Properties::of(&export.materials(), job)?;

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let packed = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(3));
    zip.start_file("[Content_Types].xml", packed)?;
    write!(zip, "{DECLARATION}{CONTENT_TYPES}")?;
    zip.start_file("_rels/.rels", packed)?;
    write_relationships(&mut zip, "3dmodel", [MODEL_PART])?;
    let triangles: usize = objects.iter().map(|object| object.mesh().triangle_count() as usize).sum();
    zip.start_file(MODEL_PART, packed.large_file(triangles > LARGE_MODEL))?;
    let ids = model::write(
        &pieces.list,
        &metadata.kept,
        &properties,
        &mut io::BufWriter::with_capacity(1 << 16, &mut zip),
        job,
    )?;
    if pieces.list.iter().any(|piece| piece.parts.len() > 1) {
        zip.start_file("Metadata/Slic3r_PE_model.config", packed)?;
        write_parts(&pieces.list, &ids, &mut io::BufWriter::new(&mut zip))?;
    }
    if !properties.textures.is_empty() {
        zip.start_file("3D/_rels/3dmodel.model.rels", packed)?;
        write_relationships(&mut zip, "3dtexture", properties.textures.iter().map(|texture| &*texture.part))?;
    }
    for texture in &properties.textures {
        zip.start_file(&texture.part, stored())?;
        zip.write_all(texture.image.bytes())?;
    }
    let mut bytes = zip.finish()?.into_inner();

    let marks = plain_meshes::source_marks(model, job);
    if !marks(0).is_empty() {
        let length = with_marks(&bytes, &marks(0))?.len();
        bytes = with_marks(&bytes, &marks(length as u64))?;
    }
    plain_meshes::write_file(job, |output| output.write_all(&bytes))?;
    let images = properties.textures.iter().map(|texture| texture.image.bytes().len() as u64).sum();
    Ok(Sizes { meshes: bytes.len() as u64 - images, images, other: 0 })
}

/// What the scene's properties come to.
#[derive(Default)]
struct Metadata<'a> {
    kept: BTreeMap<&'a str, &'a str>,
    lacks_some: bool,
}

impl<'a> Metadata<'a> {
    fn of(export: &Export<'a>) -> Self {
        let mut metadata = Self::default();
        for entry in &export.entries {
            let all =
                entry.node.components.get::<component::Properties>().into_iter().flat_map(|own| own.iter());
            for (name, value) in all.filter(|&(name, _)| name != "Application") {
                let text = value.as_str().filter(|_| entry.stands_for_a_file() && METADATA.contains(&name));
                metadata.lacks_some |=
                    text.is_none_or(|text| *metadata.kept.entry(name).or_insert(text) != text);
            }
        }
        metadata
    }
}

/// Names the parts that share a piece's mesh, in the way that PrusaSlicer, Bambu Studio and their
/// forks read.
fn write_parts(pieces: &[Piece], ids: &[usize], output: &mut impl Write) -> io::Result<()> {
    let name =
        |owner, name: &str| format!(r#"<metadata type="{owner}" key="name" value="{}"/>"#, escaped(name));
    writeln!(output, "{DECLARATION}<config>")?;
    for (piece, id) in pieces.iter().zip(ids).filter(|(piece, _)| piece.parts.len() > 1) {
        writeln!(output, r#"<object id="{id}" instances_count="1">{}"#, name("object", piece.name))?;
        let mut first = 0;
        for part in &piece.parts {
            let (last, name) =
                (first + part.mesh().triangle_count() as usize - 1, name("volume", &part.entry.node.name));
            writeln!(output, r#"<volume firstid="{first}" lastid="{last}">{name}</volume>"#)?;
            first = last + 1;
        }
        writeln!(output, "</object>")?;
    }
    writeln!(output, "</config>")?;
    output.flush()
}

fn stored() -> SimpleFileOptions {
    SimpleFileOptions::default().compression_method(CompressionMethod::Stored)
}

fn write_relationships<'a>(
    output: &mut ZipWriter<impl Write + Seek>,
    kind: &str,
    parts: impl IntoIterator<Item = &'a str>,
) -> io::Result<()> {
    writeln!(
        output,
        r#"{DECLARATION}<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">"#
    )?;
    let kind = format!("http://schemas.microsoft.com/3dmanufacturing/2013/01/{kind}");
    for (number, part) in parts.into_iter().enumerate() {
        writeln!(output, r#"<Relationship Id="rel{number}" Target="/{part}" Type="{kind}"/>"#)?;
    }
    writeln!(output, "</Relationships>")
}

/// The package with `marks` as its first entry, where they can be read without unpacking it.
fn with_marks(package: &[u8], marks: &str) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("Metadata/pluck.txt", stored())?;
    zip.write_all(marks.as_bytes())?;
    zip.merge_archive(ZipArchive::new(Cursor::new(package))?)?;
    Ok(zip.finish()?.into_inner())
}
