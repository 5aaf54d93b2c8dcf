//! The JSON entries. Whatever has its usual value is left out.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use pluck_model::camera::{UpAxis, Viewpoint};
use pluck_model::component::Components;
use pluck_model::json::is_default;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::file_record::FileRecord;
use super::materials::MaterialRecord;
use super::sources::SourceRecord;

/// Stays the same in every version, so that any Pluck can say why it can't open a file.
#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    pub format: String,
    pub version: u64,
    #[serde(default)]
    pub written_by: String,
}

/// `M` is the version's record of a material.
#[derive(Deserialize)]
pub(super) struct Description<'a, M = MaterialRecord> {
    pub up: Option<UpAxis>,
    pub metres_per_unit: Option<f64>,
    pub viewpoint: Option<Viewpoint>,
    pub colour_by: Option<String>,
    /// Ties the files of an incremental project together.
    pub series: Option<u64>,
    /// Only in a file of changes: the ids of all nodes, in hierarchy order.
    pub order: Option<Vec<IdRun>>,
    /// How many meshes each block holds.
    pub mesh_blocks: Vec<u32>,
    /// File names.
    pub images: Vec<String>,
    /// The files that images follow, by the place of each image in the list above.
    #[serde(default)]
    pub image_files: BTreeMap<usize, FileRecord>,
    pub materials: Vec<M>,
    pub sources: Vec<SourceRecord>,
    #[serde(borrow)]
    pub nodes: Vec<NodeRecord<'a>>,
}

/// Consecutive ids.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct IdRun {
    pub first: u32,
    pub count: u32,
}

impl Description<'_> {
    /// Writes a record on each line, which is both compact and easy to read.
    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{{\n\"up\": {},", serde_json::to_string(&self.up)?)?;
        writeln!(out, "\"viewpoint\": {},", serde_json::to_string(&self.viewpoint)?)?;
        if let Some(metres) = self.metres_per_unit {
            writeln!(out, "\"metres_per_unit\": {},", serde_json::to_string(&metres)?)?;
        }
        if let Some(name) = &self.colour_by {
            writeln!(out, "\"colour_by\": {},", serde_json::to_string(name)?)?;
        }
        if let Some(series) = self.series {
            writeln!(out, "\"series\": {series},")?;
        }
        if let Some(order) = &self.order {
            write_list(out, "order", order, ",")?;
        }
        writeln!(out, "\"mesh_blocks\": {},", serde_json::to_string(&self.mesh_blocks)?)?;
        write_list(out, "images", &self.images, ",")?;
        writeln!(out, "\"image_files\": {},", serde_json::to_string(&self.image_files)?)?;
        write_list(out, "materials", &self.materials, ",")?;
        write_list(out, "sources", &self.sources, ",")?;
        write_list(out, "nodes", &self.nodes, "\n}")
    }
}

fn write_list(out: &mut impl Write, key: &str, records: &[impl Serialize], end: &str) -> io::Result<()> {
    write!(out, "\"{key}\": [")?;
    for (index, record) in records.iter().enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut *out, record)?;
    }
    writeln!(out, "\n]{end}")
}

#[derive(Serialize, Deserialize)]
pub(super) struct NodeRecord<'a> {
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    /// Left out if it is one more than that of the record before.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<u32>,
    /// An index; in a file of changes, an id.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: Option<u32>,
    /// The three axes and the translation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub transform: Option<Box<[f64; 12]>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mesh: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub materials: SmallVec<[u32; 4]>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    /// A source, and an item of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: Option<[u32; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub components: Components,
}
