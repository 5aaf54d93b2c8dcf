//! Clips: naming one, putting a model in one of its poses, and bringing them over from another file.

mod in_place;
mod join;
mod pairing;

pub(crate) use in_place::without_travel;
pub(crate) use join::{Joined, join};

use std::sync::Arc;

use anyhow::anyhow;
use rustc_hash::FxHashMap;

use crate::asset::{ClipId, Moment};
use crate::document::Document;
use crate::format::{material_at, printable};
use crate::geometry::Aabb;
use crate::model::{ListedClip, Model};
use crate::query::fold;
use crate::scene::Showing;

/// The clip with this name, or else with this index from 0. Letter case counts only where it tells two apart.
pub fn named<'a>(clips: &'a [ListedClip], wish: &str) -> anyhow::Result<&'a ListedClip> {
    let found = (clips.iter().find(|clip| clip.name == wish))
        .or_else(|| clips.get(wish.parse::<usize>().ok()?))
        .or_else(|| clips.iter().find(|clip| fold(&clip.name) == fold(wish)));
    found.ok_or_else(|| {
        let names: Vec<_> =
            clips.iter().take(20).map(|clip| format!("\"{}\"", printable(&clip.name))).collect();
        let known = if names.is_empty() { "none".into() } else { names.join(", ") };
        anyhow!("No clip is named \"{}\". The scene has {known}.", printable(wish))
    })
}

/// What a step calls a clip: its name, unless an earlier clip has that too.
pub fn reference(clips: &[ListedClip], id: ClipId) -> Option<String> {
    let (index, clip) = clips.iter().enumerate().find(|(_, clip)| clip.id() == id)?;
    let is_first = clips[..index].iter().all(|earlier| earlier.name != clip.name);
    Some(if is_first { clip.name.clone() } else { index.to_string() })
}

pub fn showing(moment: Moment, is_moving: bool) -> Showing {
    Showing { moment, is_moving, material_at }
}

/// For figures, and for formats that have no clips. The model's keyframes no longer hold afterwards.
pub fn fix_at(model: &mut Model, moment: Moment) {
    let mut known = FxHashMap::default();
    for node in &mut model.nodes {
        node.fix_at(moment);
        let materials = node.shape.iter_mut().flat_map(|shape| &mut shape.materials);
        for material in materials.filter(|material| !material.channels.is_empty()) {
            // The old one is kept, so that no new one gets its address.
            let shown = || (material.clone(), Arc::new(material_at(material, moment)));
            *material = known.entry(Arc::as_ptr(material)).or_insert_with(shown).1.clone();
        }
    }
    model.pose_meshes();
}

/// A box round all that the scene shows in the course of a clip, judged by some of its moments.
pub fn bounds_over(document: &Document, clip: &ListedClip) -> Aabb {
    const MOMENTS: u32 = 24;
    let mut copy = document.clone();
    let bounds_at = |step: u32| {
        copy.show(Some(showing(clip.at(clip.seconds * f64::from(step) / f64::from(MOMENTS)), false)));
        copy.scene().framed_bounds()
    };
    (0..=MOMENTS).map(bounds_at).collect()
}
