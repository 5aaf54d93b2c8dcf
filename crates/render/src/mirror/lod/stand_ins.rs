//! A box for each object, in groups of neighbours.
//!
//! Objects are grouped once, when they arrive. An edit refits the groups that it touches, so they
//! stay right, and only get looser if their members are scattered.

use glam::{Affine3A, DAffine3, DVec3, Vec3};
use pluck_model::asset::{Mesh, Primitive};
use pluck_model::geometry::{Aabb, Obb};
use rayon::prelude::*;

use super::colors;
use super::parts::PartBox;
use super::projector::VisibleSphere;
use crate::mirror::draws::DOT_COST;
use crate::mirror::{Mirror, Object};

const GROUP_SIZE: usize = 64;
/// A mesh of more primitives than this is not measured: it gets its upright box, and is taken to fill it.
const MEASURED_PRIMITIVES: u32 = 4096;
/// How far a box is from the surface that fills it, as a share of its radius.
const ERROR_OF_A_SOLID: f32 = 0.25;

#[derive(Clone, Copy, Default)]
pub(super) struct StandIn {
    /// From the mirror's origin.
    pub center: Vec3,
    /// Of a sphere round the whole object.
    pub radius: f32,
    /// From the centre to three of the box's faces.
    pub axes: [Vec3; 3],
    /// How far the box is from the object's shape, in the scene's units.
    pub error: f32,
    /// What drawing the object in full costs, in triangles. It is 0 for one that is hidden or deleted.
    pub cost: u32,
    pub slot: u32,
    pub color: colors::Color,
    /// The box's share of its full size, so that a railing covers no more pixels than it did.
    fill: f32,
    /// Stands for all that `color` depends on.
    color_key: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    pub center: Vec3,
    pub radius: f32,
    pub largest_error: f32,
    pub cost: usize,
}

#[derive(Default)]
pub(super) struct StandIns {
    /// A list for each group, and all but the last are full. Growing one list for all would stall a frame.
    members: Vec<Vec<StandIn>>,
    count: usize,
    pub groups: Vec<Group>,
    packing: u64,
    materials_revision: u64,
}

impl StandIns {
    /// Those that are not hidden.
    pub fn members_of(&self, group: usize) -> impl Iterator<Item = &StandIn> {
        self.members[group].iter().filter(|member| member.cost > 0)
    }

    pub fn sync(&mut self, mirror: &mut Mirror) {
        if self.packing != mirror.packing {
            *self = Self { packing: mirror.packing, ..Self::default() };
        }
        let is_touched = std::mem::take(&mut mirror.touched);
        let mirror = &*mirror;
        let revision = mirror.materials.revision;
        let has_new_textures = std::mem::replace(&mut self.materials_revision, revision) != revision;
        if is_touched.is_empty() && !has_new_textures {
            return;
        }

        let is_stale = |slot: u32| has_new_textures || is_touched.get(slot as usize) == Some(&true);
        let refresh = |(members, group): (&mut Vec<StandIn>, &mut Group)| {
            let mut has_changed = false;
            for member in members.iter_mut().filter(|member| is_stale(member.slot)) {
                member.follow(mirror);
                has_changed = true;
            }
            if has_changed {
                *group = Group::around(members);
            }
        };
        // A small edit must not queue behind other work for the pool's threads.
        let is_small = !has_new_textures
            && is_touched.iter().take(self.count + 1).filter(|&&touched| touched).count() < 2048;
        let groups = self.members.par_iter_mut().zip(&mut self.groups);
        groups.with_min_len(if is_small { usize::MAX } else { 16 }).for_each(refresh);
        self.add_newcomers(mirror);
    }

    fn add_newcomers(&mut self, mirror: &Mirror) {
        let (known, objects) = (self.count, &mirror.objects);
        // The slots' order is that of the meshes' memory. The groups' order would miss the cache.
        let measured = (known..objects.len()).into_par_iter().with_min_len(256).map(|index| {
            let mut member = StandIn { slot: index as u32 + 1, ..StandIn::default() };
            member.follow(mirror);
            member
        });
        let measured: Vec<_> = measured.collect();
        let region: Aabb = objects.iter_from(known).map(|object| object.bounds).collect();
        let places = objects.iter_from(known).map(|object| region.z_order(object.bounds.center()));
        let mut order: Vec<_> = places.zip(0_u32..).collect();
        order.sort_unstable();
        self.members.resize_with(objects.len().div_ceil(GROUP_SIZE), || Vec::with_capacity(GROUP_SIZE));
        for (_, index) in order {
            self.members[self.count / GROUP_SIZE].push(measured[index as usize]);
            self.count += 1;
        }
        self.groups.truncate(known / GROUP_SIZE);
        self.groups.extend(self.members[known / GROUP_SIZE..].iter().map(|members| Group::around(members)));
    }
}

impl StandIn {
    /// Whether its box is within `error` pixels of the truth.
    #[inline]
    pub fn suffices(&self, seen: &VisibleSphere, error: f32) -> bool {
        self.error <= error * seen.pixel && seen.nearest > 0.0
    }

    /// For a part of this one's object, which must be drawn whatever its size.
    pub fn of_part(&self, part: &PartBox, world_from_mesh: &Affine3A, color: colors::Color) -> Self {
        let axes = [0, 1, 2].map(|axis| Vec3::from(world_from_mesh.matrix3.col(axis) * part.half_size[axis]));
        let radius = axes.into_iter().map(Vec3::abs).sum::<Vec3>().length();
        let color = colors::Color { srgb: part.color.unwrap_or(color.srgb), ..color };
        Self {
            center: world_from_mesh.transform_point3(part.center),
            radius,
            axes,
            error: 0.0,
            color,
            ..*self
        }
    }

    fn follow(&mut self, mirror: &Mirror) {
        let object = mirror.object(self.slot);
        let mesh = &*object.mesh;
        self.cost = if object.visible { cost_of(mesh) } else { 0 };
        if !object.visible {
            return;
        }
        let local = if mesh.primitive_count() <= MEASURED_PRIMITIVES && object.deformer.is_none() {
            mesh.fitted_box()
        } else {
            Obb {
                frame: DAffine3::IDENTITY,
                bounds: if object.deformer.is_some() { mesh.loose_bounds() } else { mesh.bounds() },
            }
        };
        if self.fill == 0.0 {
            self.fill = fill_of(mesh, local.bounds.size());
        }
        let color_key = colors::key_of(object, &mirror.materials);
        if std::mem::replace(&mut self.color_key, color_key) != color_key {
            self.color = colors::mean_of(mirror, object, None);
        }
        self.place(&local, object, mirror.origin);
    }

    fn place(&mut self, local: &Obb, object: &Object, origin: DVec3) {
        let world = object.world * local.frame;
        // Rays need a box that has some thickness.
        let half = (local.bounds.size() / 2.0).max(DVec3::splat(local.bounds.diagonal() * 1e-4));
        let [a, b, c] = [0, 1, 2].map(|axis| (world.matrix3.col(axis) * half[axis]).as_vec3());
        let corners = [a + b + c, a + b - c, a - b + c, a - b - c];
        self.center = (world.transform_point3(local.bounds.center()) - origin).as_vec3();
        self.radius = corners.map(Vec3::length_squared).into_iter().fold(0.0, f32::max).sqrt();
        // An object may have been scaled flat.
        let or_across = |axis: Vec3, [one, other]: [Vec3; 2]| {
            if axis == Vec3::ZERO { one.cross(other).normalize_or_zero() * self.radius * 1e-4 } else { axis }
        };
        self.axes =
            [or_across(a, [b, c]), or_across(b, [c, a]), or_across(c, [a, b])].map(|axis| axis * self.fill);
        self.error = error_of_a_box(self.radius, self.fill);
    }
}

fn cost_of(mesh: &Mesh) -> u32 {
    let dots = if mesh.point_size() > 1.0 { mesh.count(Primitive::Point) } else { 0 };
    mesh.primitive_count().saturating_add((dots * (DOT_COST - 1)) as u32)
}

fn fill_of(mesh: &Mesh, size: DVec3) -> f32 {
    let is_measured = mesh.triangle_count() == 0 || mesh.primitive_count() <= MEASURED_PRIMITIVES;
    if is_measured { fill_of_a_box(size, mesh.area(&DAffine3::IDENTITY)) } else { 1.0 }
}

/// The share of its size at which a box covers as much as a surface within it. Averaged over all
/// directions, a closed surface covers a quarter of its area, and a sheet a half.
pub(super) fn fill_of_a_box(size: DVec3, area: f64) -> f32 {
    let box_area = 2.0 * (size.x * size.y + size.y * size.z + size.z * size.x);
    let is_sheet = size.min_element() < size.max_element() * 0.05;
    (area * if is_sheet { 2.0 } else { 1.0 } / box_area.max(1e-300)).sqrt().clamp(0.1, 1.0) as f32
}

pub(super) fn error_of_a_box(radius: f32, fill: f32) -> f32 {
    radius * (1.0 - fill).max(ERROR_OF_A_SOLID)
}

impl Group {
    fn around(members: &[StandIn]) -> Self {
        let shown = members.iter().filter(|member| member.cost > 0);
        let (mut low, mut high, mut group) = (Vec3::MAX, Vec3::MIN, Self::default());
        for member in shown.clone() {
            low = low.min(member.center - member.radius);
            high = high.max(member.center + member.radius);
            group.largest_error = group.largest_error.max(member.error);
            group.cost += member.cost as usize;
        }
        group.center = low.midpoint(high);
        group.radius =
            shown.map(|member| member.center.distance(group.center) + member.radius).fold(0.0, f32::max);
        group
    }
}
