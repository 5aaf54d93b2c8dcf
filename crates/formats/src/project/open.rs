//! A project file to a model.

use std::path::Path;
use std::sync::Arc;

use glam::DAffine3;
use pluck_model::asset::{Image, Material, Mesh, Shape, distinct};
use pluck_model::model::{Convention, Model, Node, Origin, Problem, ProblemKind, Source};
use pluck_model::node_id::NodeId;
use pluck_model::progress::Progress;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;

use super::archive::Archive;
use super::binary::{Fault, entry_of};
use super::description::{Description, IdRun, Manifest, NodeRecord};
use super::*;
use crate::lists::KeyedList;
use crate::output::folder_of;
use crate::{Error, ErrorKind};

/// Opens a project whole, or refuses it with the cause.
pub(crate) fn read(path: &Path, progress: &Progress) -> Result<Model, Error> {
    finish(read_whole(path, &mut Assets::default(), progress)?.model, path, progress)
}

/// What one file holds.
pub(super) struct ProjectFile {
    /// In a file of changes: only the changed nodes, with their parents' ids for indices.
    pub model: Model,
    pub series: Option<u64>,
    pub order: Option<Vec<IdRun>>,
}

/// Reads a file that must stand on its own.
pub(super) fn read_whole(
    path: &Path,
    assets: &mut Assets,
    progress: &Progress,
) -> Result<ProjectFile, Error> {
    let read = read_file(path, assets, progress).and_then(|file| {
        check_hierarchy(file.model.nodes.iter().map(|node| node.parent))?;
        Ok(file)
    });
    read.map_err(|fault| Error::new(fault.kind, path, fault.message))
}

/// Poses the meshes, reports missing textures, and decodes the others.
pub(super) fn finish(mut model: Model, path: &Path, progress: &Progress) -> Result<Model, Error> {
    model.pose_meshes();
    model.problems.extend(missing_textures(&model, path));
    // Decoded now, on all cores, and not by the first frame that draws them.
    Image::summarize_all(&drawn_images(&model), |_| crate::error::report_progress(progress, 0.95, path))?;
    Ok(model)
}

fn drawn_images(model: &Model) -> Vec<&Image> {
    let of_variants = model.materials().flat_map(|own| &own.variants).map(|variant| &variant.material);
    let maps = model.materials().chain(of_variants).flat_map(|material| material.drawn_maps());
    distinct(maps.flat_map(|map| &map.image)).map(|image| &**image).collect()
}

/// Adds the file's assets to those of any files before it. The hierarchy is as yet unchecked.
pub(super) fn read_file(path: &Path, assets: &mut Assets, progress: &Progress) -> Result<ProjectFile, Fault> {
    let archive = Archive::open(path, progress)?;
    match read_version(&archive)? {
        version @ ..3 => read_contents(&archive, path, assets, version, version_2::restore),
        version => read_contents(&archive, path, assets, version, materials::restore),
    }
}

/// Makes the materials from their records and the images. It may bring the sources up to date.
type Restore<M> = fn(Vec<M>, &[Arc<Image>], &mut [Source]) -> Result<Vec<Material>, Fault>;

fn read_contents<M: DeserializeOwned + Send + Sync>(
    archive: &Archive,
    path: &Path,
    assets: &mut Assets,
    version: u64,
    restore: Restore<M>,
) -> Result<ProjectFile, Fault> {
    let text = archive.read(SCENE_ENTRY, |input| input.rest())?;
    // The description is one thread's work, so the others start on the meshes without it.
    let block_count = (0..).take_while(|&block| archive.has(&mesh_entry(block))).count();
    let blocks = (0..block_count).into_par_iter().with_max_len(1).map(|block| read_block(archive, block));
    let (described, blocks) = rayon::join(
        || read_description(archive, &text, path, assets, version, restore),
        || blocks.collect::<Result<Vec<_>, _>>(),
    );
    let (description, blocks) = (described?, blocks?);
    if !blocks.iter().map(Vec::len).eq(description.mesh_blocks.iter().map(|&count| count as usize)) {
        return Err(Fault::damaged("the meshes are not as many as the description says"));
    }
    assets.meshes.extend(blocks.into_iter().flatten());
    if description.metres_per_unit.is_some_and(|metres| !Convention::is_sound_unit(metres)) {
        return Err(Fault::damaged("its unit is not a usable length"));
    }
    let Description { up, metres_per_unit, viewpoint, colour_by, series, order, nodes: records, .. } =
        description;
    let (mut nodes, mut id) = (Vec::with_capacity(records.len()), NodeId::ROOT);
    for record in records {
        id = NodeId(record.id.unwrap_or(id.0.saturating_add(1)));
        nodes.push(assets.node(record, id)?);
    }
    Ok(ProjectFile {
        model: Model { up, metres_per_unit, viewpoint, colour_by, ..Model::of(nodes) },
        series,
        order,
    })
}

/// Reads the description, and all that it refers to but the meshes.
fn read_description<'a, M: DeserializeOwned + Sync>(
    archive: &Archive,
    text: &'a [u8],
    path: &Path,
    assets: &mut Assets,
    version: u64,
    restore: Restore<M>,
) -> Result<Description<'a, M>, Fault> {
    let parsed = str::from_utf8(text).map_err(|error| error.to_string());
    let parsed = parsed.and_then(|text| serde_json::from_str(text).map_err(|error| error.to_string()));
    let mut description: Description<M> =
        parsed.map_err(|error| Fault::damaged(format_args!("{error} (in {SCENE_ENTRY})")))?;

    if description.order.is_some() && assets.file_count == 0 {
        let message = "this is a part of an autosave; start Pluck to be offered the whole".into();
        return Err(Fault { kind: ErrorKind::Invalid, message });
    }
    assets.file_count += 1;

    let folder = folder_of(path);
    let images = description.images.par_iter().enumerate().map(|(index, name)| {
        let bytes = archive.read(&image_entry(index, name), |input| input.rest())?;
        Ok(Arc::new(match description.image_files.get(&index) {
            Some(file) => Image::new(name, bytes).following(file.side_file(&folder)),
            None => Image::new(name, bytes),
        }))
    });
    assets.images.extend(images.collect::<Result<Vec<_>, Fault>>()?);
    let sources = description.sources.par_iter().enumerate().map(|(index, record)| {
        archive.read(&source_entry(index), |input| record.read(input, &folder, version))
    });
    let mut sources = sources.collect::<Result<Vec<_>, _>>()?;
    let materials = restore(std::mem::take(&mut description.materials), &assets.images, &mut sources)?;
    let shared = |material: Material| {
        if material == *Material::plain() {
            Material::plain()
        } else {
            Arc::new(material.with_finite_numbers())
        }
    };
    assets.materials.extend(materials.into_iter().map(shared));
    assets.sources.extend(sources.into_iter().map(Arc::new));
    let readings: FxHashSet<_> = assets.sources.iter().map(|source| source.reading).collect();
    if readings.len() < assets.sources.len() {
        return Err(Fault::damaged("a source is listed twice"));
    }
    Ok(description)
}

fn read_version(archive: &Archive) -> Result<u64, Fault> {
    let foreign = || {
        let message =
            format!("this is a zip archive but not a Pluck project: it has no {MANIFEST_ENTRY} of Pluck's");
        Fault { kind: ErrorKind::Invalid, message }
    };
    if !archive.has(MANIFEST_ENTRY) {
        return Err(foreign());
    }
    let text = archive.read(MANIFEST_ENTRY, |input| input.rest())?;
    let manifest =
        serde_json::from_slice::<Manifest>(&text).ok().filter(|manifest| manifest.format == FORMAT);
    let Manifest { version, written_by, .. } = manifest.ok_or_else(foreign)?;
    if version > VERSION.into() {
        let message = format!(
            "the project is from a newer version ({written_by:.40}, format {version}); \
             this one reads formats up to {VERSION}, so update Pluck to open it"
        );
        return Err(Fault { kind: ErrorKind::Unsupported, message });
    }
    Ok(version)
}

/// Each node's parent must be the node before it or one of that node's ancestors.
pub(super) fn check_hierarchy(parents: impl ExactSizeIterator<Item = Option<usize>>) -> Result<(), Fault> {
    if parents.len() > MAX_NODES {
        let message = format!("the project has {} nodes, and the limit is {MAX_NODES}", parents.len());
        return Err(Fault { kind: ErrorKind::TooLarge, message });
    }
    let mut lineage = Vec::new();
    for (node, parent) in parents.enumerate() {
        while lineage.last().copied() != parent {
            lineage
                .pop()
                .ok_or_else(|| Fault::damaged(format_args!("node {node} doesn't follow its parent")))?;
        }
        lineage.push(node);
    }
    Ok(())
}

fn read_block(archive: &Archive, block: usize) -> Result<Vec<Arc<Mesh>>, Fault> {
    archive.read(&mesh_entry(block), |input| {
        let mut block = Vec::new();
        while !input.is_used_up() {
            let mesh = Mesh::new(meshes::read(input)?);
            block.push(Arc::new(mesh.map_err(|cause| Fault::damaged(format_args!("in a mesh, {cause}")))?));
        }
        Ok(block)
    })
}

/// What the nodes refer to by number.
#[derive(Default)]
pub(super) struct Assets {
    /// How many files they have come from.
    file_count: usize,
    images: Vec<Arc<Image>>,
    meshes: Vec<Arc<Mesh>>,
    materials: Vec<Arc<Material>>,
    sources: Vec<Arc<Source>>,
}

impl Assets {
    fn node(&self, record: NodeRecord, id: NodeId) -> Result<Node, Fault> {
        Ok(Node {
            name: (*record.name).into(),
            parent: record.parent.map(|parent| parent as usize),
            local: record.transform.map_or(DAffine3::IDENTITY, |columns| DAffine3::from_cols_array(&columns)),
            shape: record.mesh.map(|mesh| self.shape(mesh, &record.materials)).transpose()?,
            hidden: record.hidden,
            locked: record.locked,
            origin: record.origin.map(|origin| self.origin(origin)).transpose()?,
            components: record.components,
            id: Some(id),
        })
    }

    fn shape(&self, mesh: u32, materials: &[u32]) -> Result<Shape, Fault> {
        let mesh = entry_of(&self.meshes, mesh, "mesh")?.clone();
        if materials.len() < mesh.material_slots() {
            return Err(Fault::damaged("a node has fewer materials than its mesh needs"));
        }
        let materials =
            materials.iter().map(|&material| entry_of(&self.materials, material, "material").cloned());
        Ok(Shape { mesh, materials: materials.collect::<Result<_, _>>()? })
    }

    fn origin(&self, [source, item]: [u32; 2]) -> Result<Origin, Fault> {
        let source = entry_of(&self.sources, source, "source")?;
        entry_of(&source.items, item, "imported item")?;
        Ok(Origin { source: source.clone(), item })
    }
}

/// One problem for each texture that was missing when the project was saved.
fn missing_textures(model: &Model, path: &Path) -> Vec<Problem> {
    let (mut seen, mut problems) = (FxHashSet::default(), KeyedList::default());
    let shapes =
        model.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.shape.as_ref()?)));
    for (node, shape) in shapes {
        let materials = shape.materials.iter().filter(|material| seen.insert(Arc::as_ptr(material)));
        for map in materials.flat_map(|material| &material.maps).filter(|map| map.image.is_none()) {
            let place = problems.index_with(&map.path, |_| {
                let message = format!("texture {} was not found when the model was imported", map.path);
                let problem = Problem::new(ProblemKind::MissingTexture, path, None, message);
                Problem { node: Some(node), count: 0, ..problem }
            });
            problems.values[place].count += 1;
        }
    }
    problems.values
}
