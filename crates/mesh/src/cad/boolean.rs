//! Union, difference and intersection of bodies, through Manifold, whose results are always closed.
//!
//! Manifold is exact, and files are rounded: an opening that should be flush with its wall may stop a
//! hair short, and leave a skin. So a cutter's flush faces are first moved just clear of the body.

use std::sync::Arc;

use glam::DAffine3;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{Error, MeshGLP, OpType};
use pluck_model::asset::{Mesh, Smoothing};
use pluck_model::geometry::{Aabb, BoxTree, normal_of};
use pluck_model::lists::push_indexed;
use rustc_hash::FxHashMap;

use super::{Facets, Paint, Precision, Triangle, sheet};
use crate::ops::{self, Tally};

/// `body` without what the cutters hold. New faces get the body's paint. A body that is open is cut as
/// a surface. `None` if a cutter that reaches it is no solid.
pub fn subtract(mut body: Facets, cutters: &[&Facets], precision: Precision) -> Option<Facets> {
    let reach = body.bounds().grown(-precision.gap.min(body.bounds().size().min_element() / 4.0));
    let mut pending: Vec<_> =
        cutters.iter().map(|&cutter| (cutter, cutter.bounds().grown(precision.gap))).collect();
    pending.retain(|(_, bounds)| bounds.grown(-precision.gap).overlaps(&reach));
    while let (Some(&Triangle { paint, .. }), false) = (body.triangles.first(), pending.is_empty()) {
        // Cutters that keep clear of each other are taken out in one go.
        let (mut together, mut taken) = (Facets::default(), Vec::<Aabb>::new());
        // Manifold takes quadratic time over the holes in one face. A few go first, and divide it.
        let (stride, mut index) = ((pending.len() / body.triangles.len().max(200)).isqrt().pow(2).max(1), 0);
        pending.retain(|(cutter, bounds)| {
            index += 1;
            let must_wait = (index - 1) % stride != 0 || taken.iter().any(|other| other.overlaps(bounds));
            if !must_wait {
                together.append(cutter);
                taken.push(*bounds);
            }
            must_wait
        });
        together.triangles.iter_mut().for_each(|triangle| triangle.paint = paint);
        body = combine(body, together, OpType::Subtract, precision)?;
    }
    Some(body)
}

/// What lies in both. `None` if `other` is no solid.
pub fn intersect(body: Facets, other: Facets, precision: Precision) -> Option<Facets> {
    combine(body, other, OpType::Intersect, precision)
}

/// What lies in either. `None` if one is no solid.
pub fn unite(body: Facets, other: Facets, precision: Precision) -> Option<Facets> {
    combine(body, other, OpType::Add, precision)
}

fn combine(body: Facets, other: Facets, operation: OpType, precision: Precision) -> Option<Facets> {
    // Manifold's own tolerance grows with the distance from the origin.
    let centre = body.bounds().center().round();
    let [body, mut other] =
        [body, other].map(|facets| facets.transformed(&DAffine3::from_translation(-centre)));
    // Faces of a union that should touch are made to overlap.
    let facing = if operation == OpType::Add { -1.0 } else { 1.0 };
    move_flush_faces(&mut other, &body, facing, precision);
    let mut looks = Looks::default();
    let second = looks.solid(&other, 1 << 31, precision)?;
    let result = match looks.solid(&body, 0, precision) {
        Some(first) => looks.facets(&first.boolean(&second, operation))?,
        None if operation == OpType::Add => return None,
        None => sheet::clipped(&body, &looks.facets(&second)?, operation == OpType::Intersect, precision),
    };
    Some(result.transformed(&DAffine3::from_translation(centre)))
}

/// Moves each face of `cutter` that lies in one of `body`'s out past it. With `facing` 1 those are the
/// faces that look the same way, and with -1 the opposite way.
fn move_flush_faces(cutter: &mut Facets, body: &Facets, facing: f64, precision: Precision) {
    let clearance = precision.gap / 500.0;
    let faces: Vec<_> = body.triangles.iter().map(|triangle| body.positions(triangle)).collect();
    let boxes: Vec<_> = faces.iter().map(|&corners| Aabb::of_points(corners)).collect();
    let tree = (faces.len() * cutter.triangles.len() > 20_000).then(|| BoxTree::of(&boxes));
    let stated = cutter.points.clone();
    for triangle in &cutter.triangles {
        let corners = triangle.corners.map(|corner| stated[corner as usize]);
        let (normal, bounds) = (normal_of(corners), Aabb::of_points(corners).grown(precision.gap));
        let mut overhang = None;
        let mut compare = |face: u32| {
            let heights = faces[face as usize].map(|point| (point - corners[0]).dot(normal));
            if heights.iter().all(|height| height.abs() <= precision.gap)
                && boxes[face as usize].overlaps(&bounds)
                && normal_of(faces[face as usize]).dot(normal) * facing > 0.999
            {
                overhang = Some(heights.into_iter().fold(overhang.unwrap_or(f64::MIN), f64::max));
            }
            true
        };
        match &tree {
            Some(tree) => tree.for_each_near(&bounds, compare),
            None => (0..faces.len() as u32).for_each(|face| _ = compare(face)),
        }
        let Some(overhang) = overhang else { continue };
        for corner in triangle.corners {
            let point = &mut cutter.points[corner as usize];
            *point += normal * (overhang + clearance - (*point - corners[0]).dot(normal)).max(0.0);
        }
    }
}

/// The paint and smoothing of faces, by the numbers that Manifold carries through for them.
#[derive(Default)]
struct Looks {
    list: Vec<(Paint, Smoothing)>,
    numbers: FxHashMap<(Paint, Smoothing), u32>,
}

impl Looks {
    /// `None` if it is open, even with its seams closed. `groups` keeps its smoothing apart from another's.
    fn solid(&mut self, body: &Facets, groups: u32, precision: Precision) -> Option<Manifold> {
        let mut number = |triangle: &Triangle| {
            let look = match triangle.smoothing {
                Smoothing::Group(group) => (triangle.paint, Smoothing::Group(group ^ groups)),
                smoothing => (triangle.paint, smoothing),
            };
            *self.numbers.entry(look).or_insert_with(|| push_indexed(&mut self.list, look))
        };
        let mut import = |body: &Facets| {
            let solid = Manifold::from_mesh_glp(&MeshGLP::<f64, u32> {
                num_prop: 3,
                vert_properties: bytemuck::cast_slice(&body.points).to_vec(),
                tri_verts: body.triangles.iter().flat_map(|triangle| triangle.corners).collect(),
                face_id: body.triangles.iter().map(&mut number).collect(),
                tolerance: precision.gap / 50.0,
                ..Default::default()
            });
            (solid.status() == Error::NoError).then_some(solid)
        };
        import(body).or_else(|| import(&mended(body)?))
    }

    fn facets(&self, solid: &Manifold) -> Option<Facets> {
        let mesh = (solid.status() == Error::NoError).then(|| solid.get_mesh_glp::<f64, u32>(-1))?;
        let triangle = |(&corners, &look): (&[u32; 3], &u32)| {
            let &(paint, smoothing) = self.list.get(look as usize)?;
            Some(Triangle { corners, paint, smoothing })
        };
        let triangles = mesh.tri_verts.as_chunks().0.iter().zip(&mesh.face_id).map(triangle);
        let points = bytemuck::cast_slice(&mesh.vert_properties).to_vec();
        Some(Facets { points, triangles: triangles.collect::<Option<_>>()?, uvs: Vec::new() })
    }
}

/// With its seams and T-junctions closed and its faces turned to agree, if it encloses a volume.
fn mended(body: &Facets) -> Option<Facets> {
    let (data, paints) = body.clone().into_mesh();
    let mesh = Arc::new(Mesh::new(data).ok()?);
    mesh.volume(&DAffine3::IDENTITY)?;
    let mesh = ops::repair(&mesh, &|_| true, &mut Tally::default())?;
    let triangle = |number: u32| {
        let (run, corners) = (mesh.data().run_of(mesh.face_of(number)), mesh.primitive_indices(number));
        Triangle { corners, paint: paints[run.material as usize], smoothing: run.smoothing }
    };
    let triangles = (0..mesh.triangle_count()).map(triangle).collect();
    Some(Facets { points: mesh.data().positions.clone(), triangles, uvs: Vec::new() }.welded())
}
