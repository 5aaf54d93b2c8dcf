//! The files that were imported: where they are, and the fingerprints that a reload starts from.

use std::io::{self, Write};
use std::path::Path;

use glam::DAffine3;
use pluck_model::geometry::Aabb;
use pluck_model::model::{
    ComponentPrint, Convention, FileRead, Fineness, Geometry, Item, MaterialPrint, Source,
};
use serde::{Deserialize, Serialize};

use super::binary::{Fault, Input, put};
use super::file_record::FileRecord;

const NO_PARENT: u32 = u32::MAX;
const MOVED: u32 = 1;
const HAS_GEOMETRY: u32 = 2;
const HAS_COMPONENTS: u32 = 4;
const HAS_IDENTITY: u32 = 8;

#[derive(Serialize, Deserialize)]
pub(super) struct SourceRecord {
    #[serde(flatten)]
    file: FileRecord,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    side_files: Vec<FileRecord>,
    #[serde(default = "first_readers")]
    readers: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    convention: Option<Convention>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    left_out: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fineness: Option<Fineness>,
}

fn first_readers() -> u32 {
    1
}

impl SourceRecord {
    /// `folder` is the project's, and is absolute.
    pub(super) fn of(source: &Source, folder: &Path) -> Self {
        let side_files = source.file.side_files.iter();
        Self {
            file: FileRecord::of(source.path(), source.file.stamp, folder),
            side_files: side_files.map(|file| FileRecord::of(&file.path, file.stamp, folder)).collect(),
            readers: source.readers,
            convention: source.convention,
            left_out: source.file.left_out.clone(),
            fineness: source.file.fineness,
        }
    }

    pub(super) fn read(&self, input: &mut Input, folder: &Path, version: u64) -> Result<Source, Fault> {
        let [key, reading]: [u64; 2] = input.value()?;
        let [material_count, item_count]: [u32; 2] = input.value()?;
        let read_print = |_| {
            let pairs: u32 = if version < 3 { 2 } else { input.value()? };
            Ok(MaterialPrint(input.list(pairs)?.into()))
        };
        let materials = (0..material_count).map(read_print).collect::<Result<_, Fault>>()?;
        let items = (0..item_count).map(|index| read_item(input, index, material_count));
        Ok(Source {
            items: items.collect::<Result<_, _>>()?,
            materials,
            file: FileRead {
                path: self.file.locate(folder),
                stamp: self.file.stamp,
                side_files: self.side_files.iter().map(|file| file.side_file(folder)).collect(),
                left_out: self.left_out.clone(),
                fineness: self.fineness,
                was_denied_a_file: false,
            },
            readers: self.readers,
            convention: self.convention.filter(|stated| Convention::is_sound_unit(stated.metres_per_unit)),
            key,
            reading,
        })
    }
}

fn read_item(input: &mut Input, index: u32, material_count: u32) -> Result<Item, Fault> {
    let [parent, flags, name_length, slots]: [u32; 4] = input.value()?;
    let name = String::from_utf8(input.list(name_length)?).map_err(Fault::damaged)?;
    let mut item = Item {
        name: name.into(),
        parent: (parent != NO_PARENT).then_some(parent),
        materials: (0..slots).map(|_| input.value()).collect::<Result<_, _>>()?,
        moved: None,
        geometry: None,
        components: Box::default(),
        identity: None,
    };
    if flags & MOVED != 0 {
        item.moved = Some(Box::new(DAffine3::from_cols_array(&input.value()?)));
    }
    if flags & HAS_GEOMETRY != 0 {
        let (digest, primitives, [min, max]) = (input.value()?, input.value()?, input.value()?);
        item.geometry = Some(Geometry { digest, primitives, bounds: Aabb { min, max } });
    }
    if flags & HAS_COMPONENTS != 0 {
        let count: u32 = input.value()?;
        let prints = input.list::<[u64; 2]>(count)?.into_iter();
        item.components = prints.map(|[key, value]| ComponentPrint { key, value }).collect();
    }
    if flags & HAS_IDENTITY != 0 {
        item.identity = std::num::NonZeroU64::new(input.value()?);
    }
    if item.parent.is_some_and(|parent| parent >= index)
        || item.materials.iter().any(|&m| m >= material_count)
    {
        return Err(Fault::damaged("an imported item names a parent or a material that is not there"));
    }
    Ok(item)
}

pub(super) fn write(out: &mut impl Write, source: &Source) -> io::Result<()> {
    put(out, &[source.key, source.reading])?;
    put(out, &[source.materials.len() as u32, source.items.len() as u32])?;
    for print in &source.materials {
        put(out, &[print.0.len() as u32])?;
        put(out, &print.0)?;
    }
    for item in &source.items {
        let flags = item.moved.as_ref().map_or(0, |_| MOVED)
            | item.geometry.map_or(0, |_| HAS_GEOMETRY)
            | item.components.first().map_or(0, |_| HAS_COMPONENTS)
            | item.identity.map_or(0, |_| HAS_IDENTITY);
        put(
            out,
            &[item.parent.unwrap_or(NO_PARENT), flags, item.name.len() as u32, item.materials.len() as u32],
        )?;
        put(out, item.name.as_bytes())?;
        put(out, &item.materials)?;
        if let Some(moved) = &item.moved {
            put(out, &moved.to_cols_array())?;
        }
        if let Some(Geometry { digest, primitives, bounds }) = item.geometry {
            put(out, &[digest])?;
            put(out, &[primitives])?;
            put(out, &[bounds.min, bounds.max])?;
        }
        if !item.components.is_empty() {
            put(out, &[item.components.len() as u32])?;
            item.components.iter().try_for_each(|print| put(out, &[print.key, print.value]))?;
        }
        item.identity.iter().try_for_each(|identity| put(out, &[identity.get()]))?;
    }
    Ok(())
}
