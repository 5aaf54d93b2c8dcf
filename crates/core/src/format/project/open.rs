//! A project file to a model.

use std::path::Path;
use std::sync::Arc;

use glam::DAffine3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::archive::Archive;
use super::binary::{Fault, entry_of};
use super::description::{Description, Manifest, NodeRecord};
use super::*;
use crate::asset::{Image, Material, Mesh, Shape};
use crate::format::write::folder_of;
use crate::format::{Error, ErrorKind, Progress};
use crate::model::{Model, Node, Origin, Problem, ProblemKind, Source};

/// Opens a project whole, or refuses it with the cause.
pub(crate) fn read(path: &Path, progress: &Progress) -> Result<Model, Error> {
    let mut model =
        read_model(path, progress).map_err(|fault| Error::new(fault.kind, path, fault.message))?;
    model.problems = missing_textures(&model, path);
    // Decoded now, on all cores, and not by the first frame that draws them.
    drawn_images(&model).par_iter().with_max_len(1).try_for_each(|image| {
        _ = image.pixels();
        progress.reach(0.95, path)
    })?;
    Ok(model)
}

fn drawn_images(model: &Model) -> Vec<&Arc<Image>> {
    let mut seen = FxHashSet::default();
    let materials = model.nodes.iter().flat_map(|node| &node.shape).flat_map(|shape| &shape.materials);
    let maps =
        materials.flat_map(|material| [&material.color_map, &material.opacity_map, &material.normal_map]);
    maps.flatten().flat_map(|map| &map.image).filter(|image| seen.insert(Arc::as_ptr(image))).collect()
}

fn read_model(path: &Path, progress: &Progress) -> Result<Model, Fault> {
    let archive = Archive::open(path, progress)?;
    check_manifest(&archive)?;
    let text = archive.read(SCENE_ENTRY, |input| input.rest())?;
    // The description is one thread's work, so the others start on the meshes without it.
    let block_count = (0..).take_while(|&block| archive.has(&mesh_entry(block))).count();
    let blocks = (0..block_count).into_par_iter().with_max_len(1).map(|block| read_block(&archive, block));
    let (described, blocks) =
        rayon::join(|| read_description(&archive, &text, path), || blocks.collect::<Result<Vec<_>, _>>());
    let ((description, mut assets), blocks) = (described?, blocks?);
    if !blocks.iter().map(Vec::len).eq(description.mesh_blocks.iter().map(|&count| count as usize)) {
        return Err(Fault::damaged("the meshes are not as many as the description says"));
    }
    assets.meshes = blocks.into_iter().flatten().collect();
    let mut nodes = Vec::with_capacity(description.nodes.len());
    for record in description.nodes {
        nodes.push(assets.node(record)?);
    }
    Ok(Model { nodes, up: description.up, viewpoint: description.viewpoint, problems: Vec::new() })
}

/// The description, with all that it refers to but the meshes.
fn read_description<'a>(
    archive: &Archive,
    text: &'a [u8],
    path: &Path,
) -> Result<(Description<'a>, Assets), Fault> {
    let parsed = str::from_utf8(text).map_err(|error| error.to_string());
    let parsed = parsed.and_then(|text| serde_json::from_str(text).map_err(|error| error.to_string()));
    let mut description: Description =
        parsed.map_err(|error| Fault::damaged(format_args!("{error} (in {SCENE_ENTRY})")))?;
    check_hierarchy(description.nodes.iter().map(|node| node.parent.map(|parent| parent as usize)))?;

    let images = description.images.par_iter().enumerate().map(|(index, name)| {
        let bytes = archive.read(&image_entry(index, name), |input| input.rest())?;
        Ok(Arc::new(Image::new(name, bytes)))
    });
    let images: Vec<_> = images.collect::<Result<_, Fault>>()?;
    let materials = description.materials.drain(..).map(|record| record.into_material(&images));
    let materials = materials.collect::<Result<_, _>>()?;

    let folder = folder_of(path);
    let sources = description.sources.par_iter().enumerate().map(|(index, record)| {
        archive.read(&source_entry(index), |input| record.read(input, &folder)).map(Arc::new)
    });
    let sources: Vec<_> = sources.collect::<Result<_, _>>()?;
    if sources.iter().map(|source| source.reading).collect::<FxHashSet<_>>().len() < sources.len() {
        return Err(Fault::damaged("a source is listed twice"));
    }
    Ok((description, Assets { meshes: Vec::new(), materials, sources }))
}

fn check_manifest(archive: &Archive) -> Result<(), Fault> {
    let foreign = || Fault {
        kind: ErrorKind::Invalid,
        message: format!(
            "this is a zip archive but not a Pluck project: it has no {MANIFEST_ENTRY} of Pluck's"
        ),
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
    Ok(())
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
struct Assets {
    meshes: Vec<Arc<Mesh>>,
    materials: Vec<Arc<Material>>,
    sources: Vec<Arc<Source>>,
}

impl Assets {
    fn node(&self, record: NodeRecord) -> Result<Node, Fault> {
        Ok(Node {
            name: (*record.name).into(),
            parent: record.parent.map(|parent| parent as usize),
            local: record.transform.map_or(DAffine3::IDENTITY, |columns| DAffine3::from_cols_array(&columns)),
            shape: record.mesh.map(|mesh| self.shape(mesh, &record.materials)).transpose()?,
            hidden: record.hidden,
            locked: record.locked,
            origin: record.origin.map(|origin| self.origin(origin)).transpose()?,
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
    let (mut seen, mut places, mut problems) = (FxHashSet::default(), FxHashMap::default(), Vec::new());
    for (node, shape) in
        model.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.shape.as_ref()?)))
    {
        let materials = shape.materials.iter().filter(|material| seen.insert(Arc::as_ptr(material)));
        for map in materials.flat_map(|material| material.maps()).filter(|map| map.image.is_none()) {
            let place = *places.entry(&map.path).or_insert_with(|| {
                let message = format!("texture {} was not found when the model was imported", map.path);
                let problem = Problem::new(ProblemKind::MissingTexture, path, None, message);
                problems.push(Problem { node: Some(node), count: 0, ..problem });
                problems.len() - 1
            });
            problems[place].count += 1;
        }
    }
    problems
}
