//! Clips: naming one, putting a model in one of its poses, and bringing them over from another file.

mod in_place;
mod join;
mod pairing;

pub(crate) use in_place::without_travel;
pub(crate) use join::{Joined, join};

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::asset::{ClipId, Moment};
use crate::document::Document;
use crate::format::material_at;
use crate::geometry::Aabb;
use crate::model::{ListedClip, Model};
use crate::query::{position_of_name_or_index, unknown_name};
use crate::scene::Showing;

/// The clip with this name, or else with this index from 0. Letter case counts only where it tells two apart.
pub fn named<'a>(clips: &'a [ListedClip], wish: &str) -> anyhow::Result<&'a ListedClip> {
    let names: Vec<_> = clips.iter().map(|clip| &clip.name).collect();
    Ok(&clips[position_of_name_or_index(&names, wish).ok_or_else(|| unknown_name("clip", &names, wish))?])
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
