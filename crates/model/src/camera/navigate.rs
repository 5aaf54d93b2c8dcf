use glam::{DQuat, DVec2, DVec3};

use super::{Camera, Projection, UpAxis};
use crate::geometry::Aabb;

/// A standard direction to look from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Front,
    Back,
    Right,
    Left,
    Top,
    Bottom,
    /// From the front, to the right and above: the view of a newly opened file.
    Corner,
}

impl Side {
    /// The unit vector from the target to the eye.
    pub fn direction(self, up: UpAxis) -> DVec3 {
        let front = DVec3::X.cross(up.unit());
        match self {
            Self::Front => front,
            Self::Back => -front,
            Self::Right => DVec3::X,
            Self::Left => DVec3::NEG_X,
            Self::Top => up.unit(),
            Self::Bottom => -up.unit(),
            Self::Corner => (front + DVec3::X * 0.65 + up.unit() * 0.6).normalize(),
        }
    }
}

impl Camera {
    /// A perspective camera that shows all of `bounds` in a picture `aspect` times as wide as high.
    pub fn framing(bounds: Aabb, up: UpAxis, aspect: f64) -> Self {
        let mut camera = Self::default();
        camera.look_from(Side::Corner, up);
        camera.frame(bounds, aspect);
        camera
    }

    /// Moves round the target to a standard view.
    pub fn look_from(&mut self, side: Side, up: UpAxis) {
        self.eye = self.target + side.direction(up) * self.focus_distance();
        self.up = match side {
            Side::Top => Side::Back.direction(up),
            Side::Bottom => Side::Front.direction(up),
            _ => up.unit(),
        };
    }

    /// Keeps the direction, and moves so that `bounds` fills the picture with a margin.
    pub fn frame(&mut self, bounds: Aabb, aspect: f64) {
        const MARGIN: f64 = 1.15;
        if bounds.is_empty() {
            return;
        }
        let lone_point = bounds.diagonal() == 0.0;
        let bounds = if lone_point { Aabb::around(bounds.min, DVec3::splat(0.5)) } else { bounds };
        let [right, up, forward] = self.axes();
        let offsets = bounds.corners().map(|corner| corner - bounds.center());
        let height =
            |offset: DVec3| 2.0 * MARGIN * offset.dot(up).abs().max(offset.dot(right).abs() / aspect);
        let distance = if self.is_orthographic() {
            let height = offsets.map(height).into_iter().fold(bounds.diagonal() * 0.01, f64::max);
            self.projection = Projection::Orthographic { height };
            bounds.diagonal() * 2.0
        } else {
            let needed = |offset: DVec3| height(offset) / self.height_at(1.0) - offset.dot(forward);
            offsets.map(needed).into_iter().fold(bounds.diagonal() * 0.6, f64::max)
        };
        self.target = bounds.center();
        self.eye = self.target - forward * distance;
    }

    /// Moves until `points` fill the picture, but for a thin margin. It goes on looking the same way.
    pub fn fit(&mut self, points: impl IntoIterator<Item = DVec3>, aspect: f64) {
        const MARGIN: f64 = 1.06;
        let ([right, up, forward], start) = (self.axes(), self.target);
        let spread = if self.is_orthographic() { 0.0 } else { self.height_at(1.0) / 2.0 / MARGIN };
        let slopes = DVec2::new(spread * aspect, spread);
        // How far out each of the four sides of the view must lie, at the target's depth.
        let (mut low, mut high, mut bounds) = (DVec2::INFINITY, DVec2::NEG_INFINITY, Aabb::EMPTY);
        for point in points {
            let offset = point - start;
            let (across, depth) = (DVec2::new(offset.dot(right), offset.dot(up)), offset.dot(forward));
            low = low.min(across + slopes * depth);
            high = high.max(across - slopes * depth);
            bounds = bounds.union(Aabb { min: point, max: point });
        }
        if bounds.is_empty() || bounds.diagonal() == 0.0 {
            return self.frame(bounds, aspect);
        }
        let (middle, size) = (low.midpoint(high), high - low);
        let depth = (bounds.center() - start).dot(forward);
        let distance = if self.is_orthographic() {
            let height = (size.y.max(size.x / aspect) * MARGIN).max(bounds.diagonal() * 0.01);
            self.projection = Projection::Orthographic { height };
            bounds.diagonal() * 2.0
        } else {
            ((size / slopes).max_element() / 2.0 + depth).max(bounds.diagonal() * 0.3)
        };
        self.target = start + right * middle.x + up * middle.y + forward * depth;
        self.eye = self.target - forward * distance;
    }

    /// Swings round the target like a turntable, by radians to the right and down. It stops at the poles.
    pub fn orbit(&mut self, radians: DVec2, up: UpAxis) {
        self.eye = self.target + self.turn(radians, up) * (self.eye - self.target);
    }

    /// Turns the head and leaves the eye where it is.
    pub fn look_around(&mut self, radians: DVec2, up: UpAxis) {
        self.target = self.eye + self.turn(radians, up) * (self.target - self.eye);
    }

    /// Moves the eye and the target together.
    pub fn translate(&mut self, offset: DVec3) {
        self.eye += offset;
        self.target += offset;
    }

    /// Moves the target along the line of sight to `depth`. The picture stays the same.
    pub fn focus_at(&mut self, depth: f64) {
        if depth > self.closest_focus() {
            self.target = self.eye + self.axes()[2] * depth;
        }
    }

    /// Scales the view by `factor` (below 1 is closer), while `anchor` stays on the same pixel.
    pub fn zoom(&mut self, factor: f64, anchor: DVec3) {
        let extent = self.height_at(self.focus_distance());
        let is_too_close = factor < 1.0 && extent * factor < self.closest_focus();
        if is_too_close || (factor > 1.0 && extent * factor > 1e15) {
            return;
        }
        if self.is_orthographic() {
            self.projection = Projection::Orthographic { height: extent * factor };
            self.translate((anchor - self.target).reject_from_normalized(self.axes()[2]) * (1.0 - factor));
        } else {
            self.eye = anchor + (self.eye - anchor) * factor;
            self.target = anchor + (self.target - anchor) * factor;
        }
    }

    /// Changes the projection, and keeps the size of things at the target.
    pub fn set_orthographic(&mut self, orthographic: bool) {
        let height = self.height_at(self.focus_distance());
        if orthographic {
            self.projection = Projection::Orthographic { height };
        } else if self.is_orthographic() {
            self.projection = Projection::Perspective { fov_degrees: Self::DEFAULT_FOV };
            self.eye = self.target - self.axes()[2] * (height / self.height_at(1.0));
        }
    }

    /// An orthographic camera backed out of `bounds`, so that it cuts nothing; any other unchanged.
    pub fn clear_of(mut self, bounds: Aabb) -> Self {
        if self.is_orthographic() && !bounds.is_empty() {
            let reach = bounds.center().distance(self.target) + bounds.diagonal();
            self.eye = self.target - self.axes()[2] * (reach + 2.0 * self.height_at(0.0));
        }
        self
    }

    /// Any closer, and rounding in the eye's coordinates would shake the picture.
    fn closest_focus(&self) -> f64 {
        (self.eye.abs().max_element() * 1e-11).max(1e-9)
    }

    /// Turns `self.up`, and returns the turn for the caller to apply to the line of sight.
    fn turn(&mut self, radians: DVec2, sky: UpAxis) -> DQuat {
        let [right, up, forward] = self.axes();
        let pitch = (-forward.dot(sky.unit())).clamp(-1.0, 1.0).asin();
        let limit = std::f64::consts::FRAC_PI_2;
        let tilt = (pitch + radians.y).clamp(-limit, limit) - pitch;
        let turn = DQuat::from_axis_angle(sky.unit(), -radians.x) * DQuat::from_axis_angle(right, -tilt);
        self.up = turn * up;
        turn
    }
}
