//! How a finding is seen. A view holds what a BCF viewpoint does.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::{DAffine3, DVec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Finding, Subject, id_from};
use crate::camera::{Camera, Cut, CutShape, UpAxis};
use crate::geometry::Aabb;
use crate::json::is_default;
use crate::lists::greatest_by;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FindingView {
    pub id: String,
    pub camera: Option<Camera>,
    /// For each plane of its section, a point and the direction to the side that stays.
    #[serde(skip_serializing_if = "is_default")]
    pub planes: Vec<[DVec3; 2]>,
    #[serde(skip_serializing_if = "is_default")]
    pub selected: Vec<Subject>,
    /// Whether the exceptions are all that shows. Otherwise they are all that is hidden.
    #[serde(skip_serializing_if = "is_default")]
    pub isolates: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub exceptions: Vec<Subject>,
    #[serde(skip_serializing_if = "is_default")]
    pub tints: Vec<Tint>,
    /// What someone has drawn into the scene.
    #[serde(skip_serializing_if = "is_default")]
    pub lines: Vec<[DVec3; 2]>,
    #[serde(skip_serializing_if = "is_default")]
    pub picture: Option<Picture>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tint {
    /// Six hexadecimal digits, or eight with alpha first.
    pub colour: String,
    pub subjects: Vec<Subject>,
}

/// The bytes of a PNG or a JPEG file.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture(pub Arc<[u8]>);

impl FindingView {
    /// The width of a picture of a finding, over its height.
    pub const ASPECT: f64 = 4.0 / 3.0;

    pub fn set_cut(&mut self, cut: Option<Cut>) {
        let planes = cut.iter().flat_map(Cut::planes);
        self.planes = planes.map(|plane| [plane.normal * -plane.offset, plane.normal]).collect();
    }

    /// Its planes as a section of a scene within `bounds`. Several must make a box along the axes, or
    /// only the one that the camera looks through counts.
    pub fn cut(&self, bounds: Aabb) -> Option<Cut> {
        let is_level = |[_, normal]: &[DVec3; 2]| normal.normalize().abs().max_element() > 1.0 - 1e-6;
        if self.planes.len() > 1 && self.planes.iter().all(is_level) && !bounds.is_empty() {
            let Aabb { mut min, mut max } = bounds.grown(bounds.diagonal() * 0.01);
            for [point, normal] in &self.planes {
                let axis = normal.abs().max_position();
                let side = if normal[axis] > 0.0 { &mut min } else { &mut max };
                side[axis] = point[axis];
            }
            return Some(Cut::filled(CutShape::Box { min: min.min(max), max }));
        }
        let forward = self.camera.unwrap_or_default().axes()[2];
        let &[point, normal] = greatest_by(&self.planes, |[_, normal]| normal.dot(forward))?;
        Some(Cut::filled(CutShape::plane(point, normal)))
    }

    /// The same view of a scene that has been moved, turned or evenly scaled.
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        let plane = |&[point, normal]: &[DVec3; 2]| {
            [transform.transform_point3(point), transform.transform_vector3(normal).normalize_or(DVec3::Z)]
        };
        Self {
            camera: self.camera.map(|camera| camera.transformed(transform)),
            planes: self.planes.iter().map(plane).collect(),
            lines: self.lines.iter().map(|line| line.map(|end| transform.transform_point3(end))).collect(),
            ..self.clone()
        }
    }
}

impl Finding {
    /// Its views after `world`. If it has none but a place, it is one of that, with only its objects.
    pub fn views_in(&self, world: &DAffine3, up: UpAxis) -> Vec<FindingView> {
        let Some(place) = self.place.filter(|_| self.views.is_empty()) else {
            return self.views.iter().map(|view| view.transformed(world)).collect();
        };
        let mut camera = Camera::framing(Aabb::around(DVec3::ZERO, DVec3::ONE), up, FindingView::ASPECT);
        if let Some(from) = world.transform_vector3(place.from).try_normalize() {
            // From a little to the side and above, so that depth shows.
            let side = up.unit().cross(from).try_normalize().unwrap_or(camera.axes()[0]);
            let above = if from.dot(up.unit()).abs() > 0.9 { side.cross(up.unit()) } else { up.unit() };
            camera.eye = camera.target + from + side * 0.45 + above * 0.4;
        }
        camera.frame(place.bounds().transformed(world), FindingView::ASPECT);
        let selected = self.subjects.clone();
        vec![FindingView { id: id_from(&self.id), camera: Some(camera), selected, ..FindingView::default() }]
    }
}

impl Serialize for Picture {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Picture {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(STANDARD.decode(String::deserialize(deserializer)?).map_err(de::Error::custom)?.into()))
    }
}
