//! A bounding volume hierarchy over boxes, such as those of a mesh's triangles.
//!
//! The tree is single precision, in a unit cube round all boxes, which are padded. It only makes
//! proposals: the caller tests them in double precision.

use glam::{DVec3, Vec3A};
use obvhs::bvh2::{Bvh2, builder::build_bvh2};
use obvhs::ray::RayHit;
use smallvec::SmallVec;

use super::{Aabb, Ray};
use crate::hash::hash_number;

/// Well above the rounding of an `f32` near 1.
const PADDING: f64 = 2e-6;

pub struct BoxTree {
    tree: Bvh2,
    center: DVec3,
    scale: f64,
}

impl BoxTree {
    /// `bounds` holds all of `boxes`, which are numbered from 0.
    pub fn new(bounds: Aabb, boxes: impl Iterator<Item = Aabb>) -> Self {
        let (center, scale) = (bounds.center(), bounds.diagonal().max(1e-100).recip());
        let in_cube = |(bounds, number)| jittered(in_unit_cube(&bounds, center, scale), number);
        let boxes: Vec<_> = boxes.zip(0..).map(in_cube).collect();
        let tree = build_bvh2(&boxes, obvhs::BvhBuildParams::fastest_build(), &mut Default::default());
        Self { tree, center, scale }
    }

    pub fn of(boxes: &[Aabb]) -> Self {
        Self::new(boxes.iter().copied().collect(), boxes.iter().copied())
    }

    /// The numbers of all boxes, with neighbours in space close together.
    pub fn order(&self) -> &[u32] {
        &self.tree.primitive_indices
    }

    /// Offers the boxes near `ray` to `test`, which returns the distance of a hit.
    pub fn walk(&self, ray: &Ray, mut test: impl FnMut(u32) -> Option<f64>) {
        // Starting just outside the unit cube keeps a far-away origin from costing precision.
        let speed = ray.direction.length() * self.scale;
        let start =
            (self.center - ray.origin).dot(ray.direction) / ray.direction.length_squared() - 1.0 / speed;
        let origin = (ray.at(start) - self.center) * self.scale;
        let (origin, direction) = (origin.as_vec3a(), ray.direction.normalize().as_vec3a());
        if !(origin.is_finite() && direction.is_finite()) {
            return;
        }
        let in_cube = obvhs::ray::Ray::new_inf(origin, direction);
        self.tree.ray_traverse(in_cube, &mut RayHit::none(), |_, place| {
            let hit = test(self.tree.primitive_indices[place]);
            hit.map_or(f32::INFINITY, |distance| ((distance - start) * speed + PADDING) as f32)
        });
    }

    /// Offers the boxes within `reach` of `point` to `visit`, roughly the nearest first. That returns the
    /// reach from then on, or NaN to stop.
    #[inline]
    pub fn for_each_within(&self, point: DVec3, reach: f64, mut visit: impl FnMut(u32) -> f64) {
        let (nodes, at) = (&self.tree.nodes, ((point - self.center) * self.scale).as_vec3a());
        let gap = |index: u32| {
            let bounds = nodes[index as usize].aabb();
            (bounds.min - at).max(at - bounds.max).max(Vec3A::ZERO).length_squared()
        };
        let in_cube = |reach: f64| (reach * self.scale * (1.0 + 1e-6)).powi(2) as f32;
        let (mut limit, mut pending) = (in_cube(reach), SmallVec::<[(u32, f32); 64]>::new());
        if !nodes.is_empty() {
            pending.push((0, gap(0)));
        }
        while let Some((mut index, mut own_gap)) = pending.pop() {
            while own_gap <= limit {
                let node = &nodes[index as usize];
                if node.is_leaf() {
                    let members = &self.tree.primitive_indices[node.first_index as usize..];
                    for &member in &members[..node.prim_count as usize] {
                        limit = in_cube(visit(member));
                    }
                    break;
                }
                let [one, other] = [node.first_index, node.first_index + 1].map(|child| (child, gap(child)));
                let (nearer, further) = if one.1 <= other.1 { (one, other) } else { (other, one) };
                if further.1 <= limit {
                    pending.push(further);
                }
                index = nearer.0;
                own_gap = nearer.1;
            }
        }
    }

    /// Whether `test` holds for any box near `bounds`.
    pub fn any_near(&self, bounds: &Aabb, mut test: impl FnMut(u32) -> bool) -> bool {
        let mut is_found = false;
        self.for_each_near(bounds, |number| {
            is_found = test(number);
            !is_found
        });
        is_found
    }

    /// Offers the boxes near `bounds` to `visit`, until that returns false.
    pub fn for_each_near(&self, bounds: &Aabb, mut visit: impl FnMut(u32) -> bool) {
        self.tree.aabb_traverse(in_unit_cube(bounds, self.center, self.scale), |tree, leaf| {
            let leaf = &tree.nodes[leaf as usize];
            let members = &tree.primitive_indices[leaf.first_index as usize..][..leaf.prim_count as usize];
            members.iter().all(|&member| visit(member))
        });
    }
}

fn in_unit_cube(bounds: &Aabb, center: DVec3, scale: f64) -> obvhs::aabb::Aabb {
    let [min, max] = [bounds.min, bounds.max].map(|corner| (corner - center) * scale);
    obvhs::aabb::Aabb::new((min - PADDING).as_vec3a(), (max + PADDING).as_vec3a())
}

/// A hair larger, by an amount of its own. The builder joins one pair of equal boxes at a time, which
/// for thousands of them takes quadratic time and gives a tree that is a chain.
fn jittered(bounds: obvhs::aabb::Aabb, number: u64) -> obvhs::aabb::Aabb {
    let [x, y, z, _]: [u16; 4] = bytemuck::cast(hash_number(number));
    let shares = Vec3A::new(x.into(), y.into(), z.into()) / 65_536.0;
    obvhs::aabb::Aabb::new(bounds.min, bounds.max + (bounds.max - bounds.min + 4e-4) * 0.005 * shares)
}

impl std::fmt::Debug for BoxTree {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "BoxTree({} nodes)", self.tree.nodes.len())
    }
}
