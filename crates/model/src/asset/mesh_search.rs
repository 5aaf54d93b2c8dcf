//! Finding primitives in a mesh, through trees that are built when first needed.

use std::ops::Range;
use std::sync::OnceLock;

use super::Mesh;
use super::range_tree::RangeTree;
use super::triangle_tree::TriangleTree;
use crate::geometry::{Aabb, Containment, Frustum, Ray};

/// Up to this many primitives, testing them all is quicker than any tree.
const SMALL: u32 = 128;
/// A triangle tree of up to this size takes a few milliseconds, so a ray builds it on the spot.
const QUICK_TO_BUILD: u32 = 20_000;

#[derive(Debug, Default)]
pub(super) struct Trees {
    ranges: OnceLock<Box<RangeTree>>,
    triangles: OnceLock<Box<TriangleTree>>,
}

impl Mesh {
    /// Builds what picking will want, so that no later call has to. Meant for a background thread;
    /// picks that arrive before it is done take another path and don't wait.
    pub fn prepare(&self) {
        if self.primitive_count() > SMALL {
            self.range_tree();
        }
        self.fitted_box();
        if self.triangle_count() > QUICK_TO_BUILD {
            self.triangle_tree();
        }
    }

    /// Calls `visit`, in order, with ranges that hold every primitive of `wanted` that touches `frustum`,
    /// which is in the mesh's own space. Ranges are trimmed no finer than `grain` primitives.
    pub fn for_ranges_in(
        &self,
        wanted: Range<u32>,
        frustum: &Frustum,
        grain: u32,
        visit: impl FnMut(Range<u32>),
    ) {
        self.for_ranges(wanted, grain, |bounds| frustum.classify(bounds), visit);
    }

    /// Offers the triangles near `ray` to `test`, which returns the distance of a hit.
    pub fn for_triangles_near(&self, ray: &Ray, mut test: impl FnMut(u32) -> Option<f64>) {
        let count = self.triangle_count();
        if count > SMALL && (count <= QUICK_TO_BUILD || self.trees.triangles.get().is_some()) {
            return self.triangle_tree().walk(ray, test);
        }
        let pierced =
            |bounds: &Aabb| bounds.ray_span(ray).map_or(Containment::Outside, |_| Containment::Partial);
        self.for_ranges(0..count, 1, pierced, |range| range.for_each(|triangle| _ = test(triangle)));
    }

    /// For a caller that is about to cast many rays.
    pub fn prepare_for_rays(&self) {
        if self.triangle_count() > SMALL {
            self.triangle_tree();
        }
    }

    /// Offers the triangles near `bounds` to `visit`, until that returns false.
    pub fn for_triangles_in(&self, bounds: &Aabb, visit: impl FnMut(u32) -> bool) {
        if self.triangle_count() > SMALL {
            self.triangle_tree().for_each_near(self, bounds, visit);
        } else {
            (0..self.triangle_count()).all(visit);
        }
    }

    /// Whether `test` holds for any triangle near `bounds`.
    pub fn any_triangle_in(&self, bounds: &Aabb, mut test: impl FnMut(u32) -> bool) -> bool {
        let mut is_found = false;
        self.for_triangles_in(bounds, |triangle| {
            is_found = test(triangle);
            !is_found
        });
        is_found
    }

    fn for_ranges(
        &self,
        wanted: Range<u32>,
        grain: u32,
        test: impl Fn(&Aabb) -> Containment,
        mut visit: impl FnMut(Range<u32>),
    ) {
        let wanted = wanted.start..wanted.end.min(self.primitive_count());
        match test(&self.bounds()) {
            _ if wanted.is_empty() => {}
            Containment::Outside => {}
            Containment::Partial if self.primitive_count() > grain.max(SMALL) => {
                self.range_tree().visit(wanted, grain, test, visit)
            }
            _ => visit(wanted),
        }
    }

    fn range_tree(&self) -> &RangeTree {
        self.trees.ranges.get_or_init(|| Box::new(RangeTree::new(self)))
    }

    fn triangle_tree(&self) -> &TriangleTree {
        self.trees.triangles.get_or_init(|| Box::new(TriangleTree::new(self)))
    }
}
