//! The points of clouds that lie in a thin slice behind the cut.

use glam::DVec2;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Projection;
use crate::camera::CutShape;
use crate::objects::Objects;

/// How many metres deep the slice behind a plane is, unless that is much of the cloud.
const DEPTH: f64 = 0.05;
/// Points closer than this share of the scene's size are one dot on any paper.
const FINEST: f64 = 1.0 / 5000.0;

pub(super) fn dots(projection: &Projection) -> Vec<DVec2> {
    let (scene, Some(cut)) = (projection.subject.scene, projection.subject.cut) else { return Vec::new() };
    let (size, planes) = (scene.bounds().diagonal(), cut.planes());
    let usual = (DEPTH / projection.subject.metres_per_unit).min(size / 100.0);
    let depth = match cut.shape {
        // A thin box is a slice that someone has chosen.
        CutShape::Box { min, max } => {
            Some((max - min).dot(projection.forward.abs())).filter(|&depth| depth < size / 10.0)
        }
        _ => None,
    };
    let nodes = if scene.totals().strokes > 0 { scene.nodes() } else { Vec::new() };
    let (mut dots, mut cells) = (Vec::new(), FxHashSet::default());
    for placed in Objects::filtered(scene, nodes, |placement| placement.visible).meshes {
        let data = placed.mesh.data();
        let in_slice = |&index: &u32| {
            let point = placed.world.transform_point3(data.positions[index as usize]);
            let on_page = projection.place(point);
            (on_page.z.abs() <= depth.unwrap_or(usual) && planes.iter().all(|plane| plane.side(point) >= 0.0))
                .then(|| on_page.truncate())
        };
        let found: Vec<_> =
            data.points.par_iter().flat_map(|set| set.positions.par_iter().filter_map(in_slice)).collect();
        dots.extend(
            found.into_iter().filter(|dot| {
                cells.insert((*dot / (size * FINEST)).floor().to_array().map(|part| part as i64))
            }),
        );
    }
    dots
}
