//! A model to a project file.

use std::hash::Hash;
use std::io::{self, BufWriter, Seek, Write};
use std::sync::Arc;

use glam::DAffine3;
use rustc_hash::FxHashMap;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::description::{Description, Manifest, NodeRecord};
use super::materials::MaterialRecord;
use super::open::check_hierarchy;
use super::sources::SourceRecord;
use super::unfailing::Unfailing;
use super::*;
use crate::asset::{Image, Material, Mesh};
use crate::camera::Viewpoint;
use crate::format::write::{Job, Staged, folder_of};
use crate::model::{Model, Node, Source};

/// A block is closed once it is this large. Blocks are what the threads share out on opening.
const BLOCK_BYTES: usize = 2 << 20;

pub(crate) fn write(model: &Model, job: &mut Job) -> io::Result<()> {
    check_hierarchy(model.nodes.iter().map(|node| node.parent))
        .map_err(|fault| job.refusal(fault.kind, fault.message))?;
    let mut assets = Assets::default();
    let nodes = model.nodes.iter().map(|node| assets.record(node, job)).collect();
    let mut images = Numbered::default();
    let materials = assets.materials.list.iter();
    let materials = materials
        .map(|material| MaterialRecord::of(material, |image| images.number(Arc::as_ptr(image), image)));
    let materials = materials.collect();
    let (blocks, folder) = (blocks(&assets.meshes.list), folder_of(job.path));
    let description = Description {
        up: model.up,
        viewpoint: model.viewpoint.filter(survives_json),
        mesh_blocks: blocks.iter().map(|block| block.len() as u32).collect(),
        images: images.list.iter().map(|image| image.name().to_owned()).collect(),
        sources: assets.sources.list.iter().map(|source| SourceRecord::of(source, &folder)).collect(),
        materials,
        nodes,
    };
    let mut staged = Staged::replacing(job.path)?;
    write_archive(&mut staged, job, &description, &blocks, &images.list, &assets.sources.list)?;
    let synced = staged.sync()?;
    job.reach(1.0)?;
    synced.commit()
}

fn write_archive(
    out: impl Write + Seek,
    job: &Job,
    description: &Description,
    blocks: &[&[Arc<Mesh>]],
    images: &[Arc<Image>],
    sources: &[Arc<Source>],
) -> io::Result<()> {
    let mut zip = Entries { zip: ZipWriter::new(Unfailing::new(out)), job };
    let written_by = format!("Pluck {}", env!("CARGO_PKG_VERSION"));
    let manifest = Manifest { format: FORMAT.into(), version: VERSION.into(), written_by };
    let total = (blocks.len() + images.len() + 1) as f32 / 0.9;
    zip.add(MANIFEST_ENTRY, 0.0, |out| Ok(serde_json::to_writer(out, &manifest)?))?;
    zip.add(SCENE_ENTRY, 0.0, |out| description.write(out))?;
    for (index, block) in blocks.iter().enumerate() {
        zip.add(&mesh_entry(index), index as f32 / total, |out| {
            block.iter().try_for_each(|mesh| meshes::write(out, mesh.data()))
        })?;
    }
    for (index, image) in images.iter().enumerate() {
        let done = (blocks.len() + index) as f32 / total;
        zip.add(&image_entry(index, image.name()), done, |out| out.write_all(image.bytes()))?;
    }
    for (index, source) in sources.iter().enumerate() {
        zip.add(&source_entry(index), 0.9, |out| sources::write(out, source))?;
    }
    zip.zip.finish()?.into_result()
}

struct Entries<'a, W: Write + Seek> {
    zip: ZipWriter<Unfailing<W>>,
    job: &'a Job<'a>,
}

impl<W: Write + Seek> Entries<'_, W> {
    fn add(
        &mut self,
        name: &str,
        done: f32,
        fill: impl FnOnce(&mut BufWriter<&mut ZipWriter<Unfailing<W>>>) -> io::Result<()>,
    ) -> io::Result<()> {
        self.job.reach(done)?;
        if self.zip.get_ref().is_some_and(Unfailing::has_failed) {
            return Ok(());
        }
        let options =
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(true);
        self.zip.start_file(name, options)?;
        let mut out = BufWriter::with_capacity(1 << 18, &mut self.zip);
        fill(&mut out)?;
        out.flush()
    }
}

/// What the nodes refer to, in the order of first use.
#[derive(Default)]
struct Assets {
    meshes: Numbered<*const Mesh, Mesh>,
    materials: Numbered<*const Material, Material>,
    sources: Numbered<u64, Source>,
}

impl Assets {
    fn record<'a>(&mut self, node: &'a Node, job: &mut Job) -> NodeRecord<'a> {
        // JSON has no way to write such a number, and one bad object must not stop a save.
        if !node.local.is_finite() {
            job.note(format!("{} had a transform that is not a number, and was saved unmoved", node.name));
        }
        let moved = node.local.is_finite() && node.local != DAffine3::IDENTITY;
        let materials = node.shape.iter().flat_map(|shape| &shape.materials);
        NodeRecord {
            name: (*node.name).into(),
            parent: node.parent.map(|parent| parent as u32),
            transform: moved.then(|| Box::new(node.local.to_cols_array())),
            mesh: node.shape.as_ref().map(|shape| self.meshes.number(Arc::as_ptr(&shape.mesh), &shape.mesh)),
            materials: materials
                .map(|material| self.materials.number(Arc::as_ptr(material), material))
                .collect(),
            hidden: node.hidden,
            locked: node.locked,
            origin: (node.origin.as_ref())
                .map(|origin| [self.sources.number(origin.source.reading, &origin.source), origin.item]),
        }
    }
}

struct Numbered<K, T> {
    list: Vec<Arc<T>>,
    numbers: FxHashMap<K, u32>,
}

impl<K, T> Default for Numbered<K, T> {
    fn default() -> Self {
        Self { list: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<K: Hash + Eq, T> Numbered<K, T> {
    fn number(&mut self, key: K, value: &Arc<T>) -> u32 {
        *self.numbers.entry(key).or_insert_with(|| {
            self.list.push(value.clone());
            self.list.len() as u32 - 1
        })
    }
}

fn blocks(meshes: &[Arc<Mesh>]) -> Vec<&[Arc<Mesh>]> {
    let mut bytes = 0;
    let closes_block = |mesh: &Arc<Mesh>| {
        bytes = if bytes >= BLOCK_BYTES { 0 } else { bytes } + mesh.byte_size();
        bytes >= BLOCK_BYTES
    };
    meshes.split_inclusive(closes_block).collect()
}

/// A camera that is not a number would be written as `null` and make the file unreadable.
fn survives_json(viewpoint: &Viewpoint) -> bool {
    serde_json::to_value(viewpoint).and_then(serde_json::from_value::<Viewpoint>).is_ok()
}
