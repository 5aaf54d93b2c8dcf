//! The camera, how people move it, and the one mapping between pixels and the scene.

mod cut;
mod navigate;
mod object_colors;
mod view;
mod view_mode;

pub use cut::{Cut, CutShape};
pub use navigate::Side;
pub use object_colors::{ObjectColors, Painted};
pub use view::{PixelRect, View};
pub use view_mode::ViewMode;

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

use crate::geometry::{Axis, Plane};

/// Where the scene is seen from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// The viewer's position. Nothing behind it is seen, in either projection.
    pub eye: DVec3,
    /// The point in the middle of the picture, round which the camera orbits.
    pub target: DVec3,
    /// Roughly towards the top of the picture.
    pub up: DVec3,
    /// The lens.
    pub projection: Projection,
}

/// How the scene is flattened into a picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Projection {
    /// Far things look small.
    Perspective {
        /// The vertical field of view.
        fov_degrees: f64,
    },
    /// Parallel rays.
    Orthographic {
        /// The height of the view in scene units.
        height: f64,
    },
}

impl Camera {
    /// The vertical field of view of a new camera, in degrees.
    pub const DEFAULT_FOV: f64 = 45.0;

    /// A perspective camera with Y up.
    pub fn looking_at(eye: DVec3, target: DVec3) -> Self {
        let projection = Projection::Perspective { fov_degrees: Self::DEFAULT_FOV };
        Self { eye, target, up: DVec3::Y, projection }
    }

    /// Unit vectors to the right, up and forward. A useless `up` is replaced.
    pub fn axes(&self) -> [DVec3; 3] {
        let forward = (self.target - self.eye).normalize_or(DVec3::NEG_Z);
        let right = [self.up.normalize_or_zero(), DVec3::NEG_Z, DVec3::Y]
            .map(|up| forward.cross(up))
            .into_iter()
            .find(|right| right.length_squared() > 1e-18)
            .map_or(DVec3::X, DVec3::normalize);
        [right, right.cross(forward), forward]
    }

    /// The distance from the eye to the target.
    pub fn focus_distance(&self) -> f64 {
        self.eye.distance(self.target)
    }

    /// How many scene units the picture spans from top to bottom, at `depth` in front of the eye.
    pub fn height_at(&self, depth: f64) -> f64 {
        match self.projection {
            Projection::Perspective { fov_degrees } => 2.0 * depth * (fov_degrees.to_radians() / 2.0).tan(),
            Projection::Orthographic { height } => height,
        }
    }

    /// The same camera after the scene has been through `transform`.
    pub fn transformed(self, transform: &DAffine3) -> Self {
        let projection = match self.projection {
            Projection::Orthographic { height } => {
                Projection::Orthographic { height: height * transform.matrix3.determinant().abs().cbrt() }
            }
            perspective => perspective,
        };
        Self {
            eye: transform.transform_point3(self.eye),
            target: transform.transform_point3(self.target),
            up: transform.transform_vector3(self.up),
            projection,
        }
    }

    /// Whether the rays are parallel.
    pub fn is_orthographic(&self) -> bool {
        matches!(self.projection, Projection::Orthographic { .. })
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::looking_at(DVec3::new(6.0, 5.0, 9.0), DVec3::ZERO)
    }
}

/// Which axis points to the sky. A view setting: it changes no coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum UpAxis {
    /// As in games and glTF.
    #[default]
    Y,
    /// As in maps, CAD and 3D printing.
    Z,
}

impl UpAxis {
    /// The coordinate axis.
    pub fn axis(self) -> Axis {
        match self {
            Self::Y => Axis::Y,
            Self::Z => Axis::Z,
        }
    }

    /// The unit vector to the sky.
    pub fn unit(self) -> DVec3 {
        self.axis().unit()
    }
}

/// A plane that cuts away part of the view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    /// The axis that the plane crosses.
    pub axis: Axis,
    /// The coordinate at which the plane crosses the axis.
    pub position: f64,
    /// Whether what lies above `position` is kept, and not what lies below.
    pub keep_above: bool,
}

impl Section {
    /// The plane, whose inside is what stays in view.
    pub fn plane(&self) -> Plane {
        let unit = self.axis.unit();
        Plane::through(unit * self.position, if self.keep_above { unit } else { -unit })
    }
}

/// How a scene is being looked at: all of the view that a project file keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "SavedViewpoint")]
pub struct Viewpoint {
    pub camera: Camera,
    /// The axis to the sky.
    pub up: UpAxis,
    /// The section, if one is on.
    pub cut: Option<Cut>,
}

#[derive(Deserialize)]
struct SavedViewpoint {
    camera: Camera,
    up: UpAxis,
    cut: Option<Cut>,
    /// Up to version 2 of the project file, this held a filled plane across an axis.
    section: Option<Section>,
}

impl From<SavedViewpoint> for Viewpoint {
    fn from(SavedViewpoint { camera, up, cut, section }: SavedViewpoint) -> Self {
        Self { camera, up, cut: cut.or(section.map(|section| Cut::filled(CutShape::Axis(section)))) }
    }
}
