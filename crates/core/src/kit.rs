//! A kit: the models in a folder, and each as a piece that is ready to be stamped.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use glam::{DAffine3, DVec3};

use crate::component::{Animation, Component, GltfFile, Piece, Pivot, Skin};
use crate::format::READ_ENDINGS;
use crate::geometry::{Aabb, inverse_of};
use crate::model::{Model, Node};
use crate::workspace::has_ending;

/// A folder with more files than this was chosen by mistake.
const MOST_FILES: usize = 200_000;

/// The files in a folder and those below it that may be models, in the order of their paths.
/// Hidden ones are left out.
pub fn models_in(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    folder.read_dir().with_context(|| folder.display().to_string())?;
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown);
    let mut models = Vec::new();
    for (count, entry) in entries.flatten().enumerate() {
        ensure!(
            count < MOST_FILES,
            "{}: it holds more than 200,000 files; choose a folder within it",
            folder.display()
        );
        let path = entry.into_path();
        if has_ending(&path, &READ_ENDINGS) && !has_ending(&path, &["bcf", "bcfzip"]) && !path.is_dir() {
            models.push(path);
        }
    }
    Ok(models)
}

/// A file's model under one root, which is named after the file and has its pivot at the origin.
pub struct KitPiece {
    pub path: PathBuf,
    pub model: Model,
    /// In the model's own unit.
    pub bounds: Aabb,
}

impl KitPiece {
    pub fn new(path: PathBuf, mut model: Model) -> Self {
        let file_origin = reduce_to_one_root(&mut model);
        let worlds = model.world_transforms();
        let placed = model.nodes.iter().zip(&worlds);
        let bounds: Aabb =
            placed.filter_map(|(node, world)| Some(node.shape.as_ref()?.mesh.bounds_after(world))).collect();
        // Some kits are exported from a scene in which the pieces lie side by side.
        let foot = || bounds.center() - model.up_axis().unit() * bounds.size() / 2.0;
        let stated = [file_origin, worlds[0].translation]
            .into_iter()
            .find(|&origin| bounds.is_empty() || bounds.is_near(origin));
        let origin = stated.unwrap_or_else(foot);

        let root = &mut model.nodes[0];
        let pivot = inverse_of(&root.local).unwrap_or_default().transform_point3(origin);
        if pivot.length() > bounds.diagonal() * 1e-9 {
            root.components.insert(Pivot(pivot));
        }
        root.components.insert(Piece {});
        root.name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        root.local = DAffine3::from_translation(-origin) * root.local;
        model.problems.iter_mut().for_each(|problem| problem.node = None);
        Self { path, bounds: bounds.transformed(&DAffine3::from_translation(-origin)), model }
    }
}

/// The group that stands for a file goes if it holds only one node. Returns where the file's origin is.
fn reduce_to_one_root(model: &mut Model) -> DVec3 {
    let count_under = |parent| model.nodes.iter().filter(|node| node.parent == parent).count();
    if count_under(None) != 1 {
        for node in &mut model.nodes {
            node.parent = Some(node.parent.map_or(0, |parent| parent + 1));
        }
        model.nodes.insert(0, Node::new("", None, None));
        return DVec3::ZERO;
    }
    let (root, origin) = (&model.nodes[0], model.nodes[0].local.translation);
    let is_wrapper = root.shape.is_none() && root.components.keys().all(|key| key == GltfFile::KEY);
    // Keyframes and joints need a node above them that can be moved.
    let is_still = !model.has::<Animation>() && !model.has::<Skin>();
    if is_wrapper && is_still && count_under(Some(0)) == 1 {
        let root = model.nodes.remove(0);
        for node in &mut model.nodes {
            node.parent = node.parent.and_then(|parent| parent.checked_sub(1));
        }
        let only = &mut model.nodes[0];
        only.local = root.local * only.local;
        only.components.copy_key(GltfFile::KEY, &root.components);
    }
    origin
}
