//! What the selection and the debug overlays look like, as sketches for the line pass.

use glam::{DVec2, DVec3, Vec3};
use pluck_model::asset::{Mesh, ShadedMesh};
use pluck_model::camera::View;
use pluck_model::component::Collider;
use pluck_model::geometry::{Aabb, Axis};
use pluck_scene::scene::{Bone, Scene};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wgpu::PrimitiveTopology::{LineList, TriangleList};

use super::lines::{Pen, Sketch};
use crate::mirror::Mirror;
use crate::{ACCENT, AXIS_COLORS, Frame, Gpu, Overlay, Overlays};

/// More normals than this would be a solid mass, so the rest are skipped evenly.
const MAX_NORMALS: usize = 200_000;
/// So would more boxes than this.
const MAX_BOXES: usize = 3000;

fn with_alpha([r, g, b]: [u8; 3], alpha: u8) -> [u8; 4] {
    [r, g, b, alpha]
}

fn color_of(overlay: Overlay, alpha: u8) -> [u8; 4] {
    with_alpha(overlay.color().unwrap_or_default(), alpha)
}

/// Whether the selection gets one box round all of it, which doesn't follow its objects by itself.
pub(crate) fn has_one_box(frame: &Frame) -> bool {
    frame.selected.len() > MAX_BOXES
}

pub(crate) fn selection_boxes(gpu: &Gpu, mirror: &Mirror, scene: &Scene, frame: &Frame) -> Sketch {
    let boxed = if has_one_box(frame) { frame.active.as_slice() } else { &frame.selected };
    let objects: Vec<_> =
        boxed.iter().flat_map(|&node| mirror.slot_of(node)).map(|slot| (slot, mirror.object(slot))).collect();
    let boxes: Vec<_> =
        objects.par_iter().with_min_len(1024).map(|(_, object)| object.mesh.fitted_box().corners()).collect();
    // Hundreds of boxes at full strength would cover what is in them.
    let others = if objects.len() > 50 { 70 } else { 150 };
    let mut sketch = Sketch::new(gpu, LineList);
    if has_one_box(frame) {
        let mut bounds = Aabb::EMPTY;
        scene.for_objects(frame.selected.iter().copied(), |_, _, placement| {
            bounds = if placement.visible { bounds.union(placement.bounds) } else { bounds };
        });
        if !bounds.is_empty() {
            sketch.box_edges(Pen::in_world(mirror, with_alpha(ACCENT, 200)), bounds.corners());
        }
    }
    for ((slot, object), corners) in objects.into_iter().zip(boxes) {
        let alpha = if frame.active == Some(object.node) { 255 } else { others };
        sketch.box_edges(Pen::on_object(slot, object, with_alpha(ACCENT, alpha)), corners);
    }
    sketch.finish()
}

/// They follow their objects.
pub(crate) fn all_normals(gpu: &Gpu, mirror: &Mirror) -> Sketch {
    let mut sketch = Sketch::new(gpu, LineList);
    let faces: usize = mirror.objects().map(|(_, object)| object.mesh.data().face_count()).sum();
    for (slot, object) in mirror.objects() {
        let pen = Pen::on_object(slot, object, color_of(Overlay::Normals, 230));
        normals(&mut sketch, pen, &object.mesh, faces / MAX_NORMALS + 1);
    }
    sketch.finish()
}

/// From the middle of each flat face, and from the vertices of the others.
fn normals(sketch: &mut Sketch, pen: Pen, mesh: &Mesh, stride: usize) {
    let (data, shaded) = (mesh.data(), ShadedMesh::new(mesh, false));
    let mut drawn = vec![false; shaded.vertices.len()];
    for corners in (0..data.face_count()).step_by(stride).map(|face| data.face(face)) {
        let vertices = corners.clone().map(|corner| shaded.corner_vertex(mesh, corner as u32) as usize);
        if vertices.clone().all(|vertex| shaded.vertices[vertex].normal == Vec3::ZERO) {
            let middle = corners.clone().map(|corner| data.corner_position(corner)).sum::<DVec3>()
                / corners.len() as f64;
            sketch.whisker(pen, middle, data.face_normal(corners).normalize_or_zero().as_vec3());
            continue;
        }
        for vertex in vertices.filter(|&vertex| !std::mem::replace(&mut drawn[vertex], true)) {
            let vertex = &shaded.vertices[vertex];
            sketch.whisker(pen, data.positions[vertex.position as usize], vertex.normal);
        }
    }
}

/// The octree, and the boxes of all objects.
pub(crate) fn volumes(gpu: &Gpu, mirror: &Mirror, scene: &Scene, overlays: Overlays) -> Sketch {
    let mut sketch = Sketch::new(gpu, LineList);
    if overlays.contains(Overlay::Octree) {
        let pen = Pen::in_world(mirror, color_of(Overlay::Octree, 150));
        scene.octree().cubes().for_each(|cube| sketch.box_edges(pen, cube.corners()));
    }
    if overlays.contains(Overlay::Aabb) {
        let pen = Pen::in_world(mirror, color_of(Overlay::Aabb, 200));
        scene.octree().objects().for_each(|(_, bounds)| sketch.box_edges(pen, bounds.corners()));
    }
    if overlays.contains(Overlay::Obb) {
        for (slot, object) in mirror.objects().filter(|(_, object)| object.visible) {
            let pen = Pen::on_object(slot, object, color_of(Overlay::Obb, 220));
            sketch.box_edges(pen, object.mesh.fitted_box().corners());
        }
    }
    sketch.finish()
}

pub(crate) fn colliders(gpu: &Gpu, mirror: &Mirror, scene: &Scene) -> Sketch {
    let (mut sketch, pen) = (Sketch::new(gpu, LineList), Pen::in_world(mirror, [110, 235, 150, 220]));
    let mut edges = FxHashMap::default();
    scene.for_components(|_, collider: &Collider, placement| {
        if placement.visible {
            for ends in edges.entry(std::ptr::from_ref(collider)).or_insert_with(|| collider.edges()).iter() {
                let [from, to] = ends.map(|end| placement.world.transform_point3(end));
                sketch.line(pen, from, to);
            }
        }
    });
    sketch.finish()
}

/// Each bone is a pyramid that points from a joint to the next.
pub(crate) fn skeleton(gpu: &Gpu, mirror: &Mirror, scene: &Scene, bones: &[Bone]) -> Sketch {
    const EDGES: [u32; 24] = [0, 2, 0, 3, 0, 4, 0, 5, 1, 2, 1, 3, 1, 4, 1, 5, 2, 3, 3, 4, 4, 5, 5, 2];
    let (mut sketch, pen) =
        (Sketch::new(gpu, LineList), Pen::in_world(mirror, color_of(Overlay::Skeleton, 235)));
    for (joint, parent) in bones.iter().filter_map(|bone| Some((bone.joint, bone.parent?))) {
        let (own, above) = (scene.placement(joint), scene.placement(parent).world);
        let (from, along) = (above.translation, own.world.translation - above.translation);
        let Some(axis) = along.try_normalize().filter(|_| own.visible) else { continue };
        // Its sides turn with the joint, so that a twist shows.
        let side = above.matrix3.col((above.matrix3.transpose() * axis).abs().min_position());
        let across = side.reject_from_normalized(axis).normalize_or(axis.any_orthonormal_vector());
        let [a, b, c, d] = [across, axis.cross(across), -across, -axis.cross(across)]
            .map(|outward| from + along * 0.15 + outward * along.length() * 0.08);
        sketch.shape(pen, &[from, from + along, a, b, c, d], &EDGES);
    }
    sketch.finish()
}

/// The few lines that change with the view: the origin's axes, the section's frame and the pick ray.
pub(crate) fn guides(gpu: &Gpu, mirror: &Mirror, scene: &Scene, view: &View, frame: &Frame) -> Sketch {
    let mut sketch = Sketch::new(gpu, LineList);
    let depth = view.depth_of(DVec3::ZERO);
    if frame.ground.is_some() && depth > 0.0 {
        let length = view.pixel_size_at(depth) * view.scale_factor() * 40.0;
        for (axis, color) in Axis::ALL.into_iter().zip(AXIS_COLORS) {
            sketch.line(Pen::in_world(mirror, with_alpha(color, 255)), DVec3::ZERO, axis.unit() * length);
        }
    }
    if let Some(cut) = view.cut().filter(|_| !scene.bounds().is_empty() && frame.section_frame) {
        let color = cut.section().map_or([200, 205, 214], |section| AXIS_COLORS[section.axis.index()]);
        sketch.box_edges(Pen::in_world(mirror, with_alpha(color, 140)), cut.frame(scene.bounds()));
    }
    sketch.finish()
}

pub(crate) fn pick_ray(gpu: &Gpu, mirror: &Mirror, scene: &Scene, frame: &Frame) -> Sketch {
    let mut sketch = Sketch::new(gpu, LineList);
    if let Some(trace) = frame.trace.as_ref().filter(|_| frame.overlays.contains(Overlay::Ray)) {
        let beyond = trace.ray.origin.distance(scene.bounds().center()) + scene.bounds().diagonal();
        let pen = Pen::in_world(mirror, color_of(Overlay::Ray, 255));
        let end = trace.ray.at(trace.hit.map_or(beyond, |hit| hit.distance));
        sketch.line(pen, trace.ray.origin, end);
        // Seen from where it was cast, the ray is a single point. So it runs in a funnel that ends where it does.
        let (across, length) = (trace.ray.direction.any_orthonormal_pair(), end.distance(trace.ray.origin));
        let on_ring = |share: f64, sixteenth: u32| {
            let way = DVec2::from_angle(f64::from(sixteenth) * std::f64::consts::TAU / 16.0);
            trace.ray.origin.lerp(end, share)
                + (across.0 * way.x + across.1 * way.y) * length * 0.03 * (1.0 - share)
        };
        for sixteenth in 0..16 {
            for share in [0.3, 0.45, 0.7] {
                sketch.line(pen, on_ring(share, sixteenth), on_ring(share, sixteenth + 1));
            }
            if sixteenth % 4 == 0 {
                sketch.line(pen, on_ring(0.3, sixteenth), end);
            }
        }
    }
    sketch.finish()
}

pub(crate) fn visited_cells(gpu: &Gpu, mirror: &Mirror, frame: &Frame) -> Sketch {
    const FACES: [u32; 36] = [
        0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1,
        7, 3,
    ];
    let mut sketch = Sketch::new(gpu, TriangleList);
    if let Some(trace) = frame.trace.as_ref().filter(|_| frame.overlays.contains(Overlay::Visited)) {
        let pen = Pen::in_world(mirror, color_of(Overlay::Visited, 22));
        trace.cells.iter().for_each(|cube| sketch.shape(pen, &cube.corners(), &FACES));
    }
    sketch.finish()
}

/// The half of a small sphere that faces the camera, shaded facet by facet.
pub(crate) fn cursor_sphere(gpu: &Gpu, mirror: &Mirror, view: &View, frame: &Frame) -> Sketch {
    const RINGS: u32 = 6;
    const SECTORS: u32 = 20;
    let mut sketch = Sketch::new(gpu, TriangleList);
    if let Some(center) = frame.cursor_point.filter(|_| frame.overlays.contains(Overlay::Hit)) {
        let [right, up, forward] = view.axes();
        let radius = view.pixel_size_at(view.depth_of(center)) * view.scale_factor() * 7.0;
        let outward = |ring: u32, sector: u32| {
            let tilt = f64::from(ring) / f64::from(RINGS) * std::f64::consts::FRAC_PI_2;
            let turn = f64::from(sector) / f64::from(SECTORS) * std::f64::consts::TAU;
            (right * turn.cos() + up * turn.sin()) * tilt.sin() - forward * tilt.cos()
        };
        for (ring, sector) in (0..RINGS).flat_map(|ring| (0..SECTORS).map(move |sector| (ring, sector))) {
            let light = outward(ring, sector).dot((up * 0.6 - right * 0.4 - forward).normalize()).max(0.0);
            let shine = (light.powi(16) * 150.0) as u8 + 20;
            let corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
                .map(|(r, s)| center + outward(ring + r, sector + s) * radius);
            let pen = Pen::in_world(mirror, [(130.0 + 125.0 * light) as u8, shine, shine, 255]);
            sketch.shape(pen, &corners, &[0, 1, 2, 0, 2, 3]);
        }
    }
    sketch.finish()
}
