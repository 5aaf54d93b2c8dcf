//! The files that were imported: where they are, and the fingerprints that a reload starts from.

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf, Prefix};

use glam::DAffine3;
use serde::{Deserialize, Serialize};

use super::binary::{Fault, Input, put};
use crate::geometry::Aabb;
use crate::model::{Geometry, Item, MaterialPrint, Source, Stamp};

const NO_PARENT: u32 = u32::MAX;
const MOVED: u32 = 1;
const HAS_GEOMETRY: u32 = 2;

#[derive(Serialize, Deserialize)]
pub(super) struct SourceRecord {
    path: String,
    /// From the project's folder, with `/` between the names.
    relative_path: Option<String>,
    stamp: Option<Stamp>,
}

impl SourceRecord {
    /// `folder` is the project's, and is absolute.
    pub(super) fn of(source: &Source, folder: &Path) -> Self {
        let shared = source.path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
        let up = folder.components().skip(shared).map(|_| "..".into());
        let down = source.path.components().skip(shared).map(|name| name.as_os_str().to_string_lossy());
        Self {
            path: source.path.to_string_lossy().into_owned(),
            relative_path: (shared > 0).then(|| up.chain(down).collect::<Vec<_>>().join("/")),
            stamp: source.stamp,
        }
    }

    /// A source that has moved along with the project is preferred to the one that stayed behind.
    fn locate(&self, folder: &Path) -> PathBuf {
        let mut beside = folder.to_owned();
        for name in Path::new(self.relative_path.as_deref().unwrap_or_default()).components() {
            match name {
                Component::ParentDir => drop(beside.pop()),
                Component::Normal(name) => beside.push(name),
                _ => {}
            }
        }
        let stated = PathBuf::from(&self.path);
        // Merely asking a network share about a file tells it who the user is.
        let is_local_or_ours = match stated.components().next() {
            Some(first @ Component::Prefix(prefix)) => {
                matches!(prefix.kind(), Prefix::Disk(_) | Prefix::VerbatimDisk(_))
                    || folder.components().next() == Some(first)
            }
            _ => true,
        };
        if beside.is_file() || !is_local_or_ours { beside } else { stated }
    }

    pub(super) fn read(&self, input: &mut Input, folder: &Path) -> Result<Source, Fault> {
        let [key, reading]: [u64; 2] = input.value()?;
        let [material_count, item_count]: [u32; 2] = input.value()?;
        let prints = input.list::<[u64; 4]>(material_count)?.into_iter();
        let materials =
            prints.map(|[name, color, opacity, rest]| MaterialPrint { name, color, opacity, rest });
        let items = (0..item_count).map(|index| read_item(input, index, material_count));
        Ok(Source {
            items: items.collect::<Result<_, _>>()?,
            materials: materials.collect(),
            path: self.locate(folder),
            stamp: self.stamp,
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
    };
    if flags & MOVED != 0 {
        item.moved = Some(Box::new(DAffine3::from_cols_array(&input.value()?)));
    }
    if flags & HAS_GEOMETRY != 0 {
        let (digest, primitives, [min, max]) = (input.value()?, input.value()?, input.value()?);
        item.geometry = Some(Geometry { digest, primitives, bounds: Aabb { min, max } });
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
        put(out, &[print.name, print.color, print.opacity, print.rest])?;
    }
    for item in &source.items {
        let flags = item.moved.as_ref().map_or(0, |_| MOVED) | item.geometry.map_or(0, |_| HAS_GEOMETRY);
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
    }
    Ok(())
}
