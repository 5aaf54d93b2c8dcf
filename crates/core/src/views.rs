//! The views that a scene holds: saved ones, and its files' cameras.

use glam::DVec3;

use crate::camera::{Camera, Cut, Projection, UpAxis, ViewMode};
use crate::component::{Lens, SavedView, SceneCamera};
use crate::query::{position_of_name, unknown_name};
use crate::scene::{NodeId, Scene};

/// A view, in the world. A camera says nothing of the mode, or of what is hidden.
pub struct NamedView {
    pub camera: Camera,
    pub cut: Option<Cut>,
    pub mode: Option<ViewMode>,
    pub hidden: Option<Vec<NodeId>>,
    pub colour_by: Option<String>,
}

/// The saved views and then the cameras, each in the order in which they came.
pub fn all(scene: &Scene) -> Vec<NodeId> {
    [saved(scene), cameras(scene)].concat()
}

pub fn cameras(scene: &Scene) -> Vec<NodeId> {
    scene.nodes_with::<SceneCamera>()
}

pub fn saved(scene: &Scene) -> Vec<NodeId> {
    scene.nodes_with::<SavedView>()
}

/// Letter case counts only where it tells two apart.
pub fn named(scene: &Scene, name: &str) -> anyhow::Result<NodeId> {
    let views = all(scene);
    let names: Vec<_> = views.iter().map(|&id| scene.name(id)).collect();
    Ok(views[position_of_name(&names, name).ok_or_else(|| unknown_name("view or camera", &names, name))?])
}

/// What a camera's lengths are multiplied by. It is not scaled by its own node, but an import that is converted
/// must look the same.
pub fn root_scale(scene: &Scene, camera: NodeId) -> f64 {
    scene.placement(scene.ancestors(camera).last().unwrap_or(camera)).world.matrix3.y_axis.length()
}

/// Moves `camera` until what shows of the scene fills its picture. With the direction to a sun, the
/// shadows on the ground are in it too.
pub fn fill_frame(camera: &mut Camera, scene: &Scene, aspect: f64, up: UpAxis, sun: Option<DVec3>) {
    /// Of a larger mesh, or of more objects, the boxes will do.
    const MOST_POINTS: usize = 2_000_000;
    let (mut points, sky) = (Vec::new(), up.unit());
    scene.for_objects(crate::objects::visible(scene), |_, shape, placement| {
        let positions = &shape.mesh.data().positions;
        if points.len() + positions.len() <= MOST_POINTS {
            points.extend(positions.iter().map(|&position| placement.world.transform_point3(position)));
        } else {
            points.extend(placement.bounds.corners());
        }
    });
    let ground = scene.standing_bounds().min.dot(sky);
    // The shadow of a very low sun would leave the scene a speck.
    let slant = sun
        .filter(|sun| sun.dot(sky) > 0.0)
        .map(|sun| sun.reject_from_normalized(sky) / sun.dot(sky).max(0.25) + sky);
    let shadows = slant
        .into_iter()
        .flat_map(|slant| points.iter().map(move |&point| point - slant * (point.dot(sky) - ground)));
    camera.fit(points.iter().copied().chain(shadows), aspect);
}

impl NamedView {
    /// `None` if the node is neither a saved view nor a camera.
    pub fn at(scene: &Scene, id: NodeId) -> Option<Self> {
        let world = scene.placement(id).world;
        if let Some(saved) = scene.component::<SavedView>(id) {
            let SavedView { camera, cut, mode, hidden, colour_by } = saved.transformed(&world);
            return Some(Self { camera, cut, mode: ViewMode::named(&mode), hidden: Some(hidden), colour_by });
        }
        let projection = match scene.shown_camera(id)?.lens {
            Lens::Perspective { angle, .. } => {
                Projection::Perspective { fov_degrees: angle.min(3.0).to_degrees() }
            }
            Lens::Orthographic { half_height, .. } => {
                Projection::Orthographic { height: (2.0 * half_height * root_scale(scene, id)).max(1e-9) }
            }
        };
        let (eye, forward) = (world.translation, (-world.matrix3.z_axis).normalize_or(DVec3::NEG_Z));
        // An orbit then goes round the scene.
        let depth = (scene.bounds().center() - eye).dot(forward).max(scene.bounds().diagonal() * 0.1);
        let target = eye + forward * if depth > 0.0 { depth } else { 1.0 };
        let camera = Camera { eye, target, up: world.matrix3.y_axis.normalize_or(DVec3::Y), projection };
        Some(Self { camera, cut: None, mode: None, hidden: None, colour_by: None })
    }
}
