//! A model to a project file.

use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use glam::DAffine3;
use pluck_model::asset::{Image, Mesh};
use pluck_model::camera::Viewpoint;
use pluck_model::model::{Model, Node, Source, Stamp};
use pluck_model::node_id::NodeId;
use pluck_model::progress::Progress;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::description::{Description, IdRun, Manifest, NodeRecord};
use super::file_record::FileRecord;
use super::materials::MaterialRecord;
use super::numbering::Numbering;
use super::open::check_hierarchy;
use super::sources::SourceRecord;
use super::unfailing::Unfailing;
use super::*;
use crate::lists::batches;
use crate::output::{Job, Staged, Synced, folder_of};
use crate::{Error, ErrorKind};

/// A block is closed once it is this large. Blocks are what the threads share out on opening.
const BLOCK_BYTES: usize = 2 << 20;

/// Which file [`save_project`] may replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replace {
    /// Whatever is there.
    Anything,
    /// Only this version of the file, or with `None` no file at all. A file that is gone is no obstacle.
    Only(Option<Stamp>),
}

/// Saves a project, and returns the stamp of the new file. It fails with [`ErrorKind::Changed`] if
/// `replace` doesn't allow for the file that is at `path`, which is checked again at the last moment.
pub fn save_project(
    model: &Model,
    path: &Path,
    replace: Replace,
    progress: &Progress,
) -> Result<Option<Stamp>, Error> {
    Job::new(path, progress).run(|job| {
        check_replace(replace, job)?;
        let synced = stage(Contents::whole(model, job)?, &mut Numbering::default(), job)?;
        let stamp = synced.stamp();
        check_replace(replace, job)?;
        synced.commit()?;
        Ok(stamp)
    })
}

fn check_replace(replace: Replace, job: &Job) -> io::Result<()> {
    match (replace, Stamp::of(job.path)) {
        (Replace::Only(known), now @ Some(_)) if now != known => {
            Err(job
                .refusal(ErrorKind::Changed, "another window or program has changed it since it was opened"))
        }
        _ => Ok(()),
    }
}

pub(crate) fn write(model: &Model, job: &mut Job) -> io::Result<()> {
    stage(Contents::whole(model, job)?, &mut Numbering::default(), job)?.commit()
}

/// What one file holds of a model.
pub(super) struct Contents<'a> {
    pub model: &'a Model,
    pub nodes: Vec<ListedNode<'a>>,
    pub series: Option<u64>,
    pub order: Option<Vec<IdRun>>,
}

pub(super) struct ListedNode<'a> {
    pub node: &'a Node,
    pub id: NodeId,
    /// The parent, as [`NodeRecord::parent`] states it.
    pub parent: Option<u32>,
}

impl<'a> Contents<'a> {
    pub(super) fn whole(model: &'a Model, job: &Job) -> io::Result<Self> {
        check_model(model, job)?;
        let listed = |(node, id): (&'a Node, NodeId)| ListedNode {
            node,
            id,
            parent: node.parent.map(|index| index as u32),
        };
        let nodes = model.nodes.iter().zip(model.usable_ids()).map(listed).collect();
        Ok(Self { model, nodes, series: None, order: None })
    }
}

pub(super) fn check_model(model: &Model, job: &Job) -> io::Result<()> {
    check_hierarchy(model.nodes.iter().map(|node| node.parent))
        .map_err(|fault| job.refusal(fault.kind, fault.message))
}

/// Writes the file beside its target, with those of the nodes' assets that have no number yet.
pub(super) fn stage(contents: Contents, numbering: &mut Numbering, job: &mut Job) -> io::Result<Synced> {
    let mut nodes = Vec::with_capacity(contents.nodes.len());
    let mut next_id = NodeId::FIRST.0;
    for ListedNode { node, id, parent } in contents.nodes {
        let stated_id = (id.0 != next_id).then_some(id.0);
        nodes.push(NodeRecord { id: stated_id, parent, ..node_record(node, numbering, job) });
        next_id = id.0 + 1;
    }
    let Numbering { meshes, materials, images, sources } = numbering;
    let materials =
        materials.new.iter().map(|material| MaterialRecord::of(material, |image| images.number(image)));
    let materials = materials.collect();
    let (blocks, folder) = (batches(&meshes.new, BLOCK_BYTES, |mesh| mesh.byte_size()), folder_of(job.path));
    let file_of = |(index, image): (usize, &Arc<Image>)| {
        image.file().map(|file| (index, FileRecord::of(&file.path, file.stamp, &folder)))
    };
    let description = Description {
        up: contents.model.up,
        metres_per_unit: contents.model.metres_per_unit,
        viewpoint: contents.model.viewpoint.filter(survives_json),
        colour_by: contents.model.colour_by.clone(),
        series: contents.series,
        order: contents.order,
        mesh_blocks: blocks.iter().map(|block| block.len() as u32).collect(),
        images: images.new.iter().map(|image| image.name().to_owned()).collect(),
        image_files: images.new.iter().enumerate().filter_map(file_of).collect(),
        sources: sources.new.iter().map(|source| SourceRecord::of(source, &folder)).collect(),
        materials,
        nodes,
    };
    let mut staged = Staged::replacing(job.path)?;
    write_archive(&mut staged, job, &description, &blocks, &images.new, &sources.new)?;
    let synced = staged.sync()?;
    job.report_progress(1.0)?;
    Ok(synced)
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
    let manifest =
        Manifest { format: FORMAT.into(), version: VERSION.into(), written_by: crate::GENERATOR.into() };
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
        self.job.report_progress(done)?;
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

/// All but the id and the parent.
fn node_record<'a>(node: &'a Node, numbering: &mut Numbering, job: &mut Job) -> NodeRecord<'a> {
    // JSON has no way to write such a number, and one bad object must not stop a save.
    if !node.local.is_finite() {
        job.note(format!("{} had a transform that is not a number, and was saved unmoved", node.name));
    }
    let moved = node.local.is_finite() && node.local != DAffine3::IDENTITY;
    let materials = node.shape.iter().flat_map(|shape| &shape.materials);
    NodeRecord {
        name: (*node.name).into(),
        id: None,
        parent: None,
        transform: moved.then(|| Box::new(node.local.to_cols_array())),
        mesh: node.shape.as_ref().map(|shape| numbering.meshes.number(shape.mesh.at_rest())),
        materials: materials.map(|material| numbering.materials.number(material)).collect(),
        hidden: node.hidden,
        locked: node.locked,
        origin: node.origin.as_ref().map(|origin| [numbering.sources.number(&origin.source), origin.item]),
        components: node.components.clone(),
    }
}

/// A camera that is not a number would be written as `null` and make the file unreadable.
fn survives_json(viewpoint: &Viewpoint) -> bool {
    serde_json::to_value(viewpoint).and_then(serde_json::from_value::<Viewpoint>).is_ok()
}
