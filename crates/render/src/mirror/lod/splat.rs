//! Draws boxes and points on the CPU, into an image of depths, colours and normals that the GPU lights.
//!
//! Threads take bands of rows. Each goes through its things from front to back, and skips a whole group
//! once all pixels round it hold something nearer.

use std::ops::Range;
use std::sync::Mutex;

use glam::{Affine3A, IVec2, Mat3A, UVec2, Vec2, Vec3, Vec3A, Vec3Swizzles};
use pluck_model::sync::lock;

use super::cloud::{Chunk, Cloud};
use super::colors::Color;
use super::projector::{Projector, VisibleSphere};
use super::stand_ins::{StandIn, StandIns};

const MOST_THREADS: usize = 8;
/// A box whose radius is under this many pixels is one pixel.
const TINY: f32 = 0.8;
/// No box is thinner than twice this many pixels, or a pole would come and go.
const LEAST_HALF_SIDE: f32 = 0.3;
/// Points lie at random, so it takes this many layers of them to leave few holes.
const POINT_LAYERS: f32 = 6.0;
const POINTS_PER_PIXEL: f32 = 1.5;

/// Its square still fits a shader's floats.
const FARTHEST: f32 = 1e18;

/// `passes/splats.wgsl` reads the same layout.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Texel {
    depth: f32,
    /// 0 where there is nothing.
    slot: u32,
    color: Color,
    /// In view space, from 0 to 255.
    normal: [u8; 4],
}

/// As large as the view.
pub(crate) struct Splats {
    pub size: UVec2,
    pub texels: Vec<Texel>,
}

pub(super) struct PlacedCloud<'a> {
    pub cloud: &'a Cloud,
    pub stand_in: &'a StandIn,
    pub world_from_mesh: Affine3A,
    pub scale: f32,
    /// In the screen's points.
    pub point_size: f32,
    pub is_dense: bool,
}

/// The boxes of one cluster.
pub(super) struct PlacedParts {
    pub seen: VisibleSphere,
    pub boxes: Vec<StandIn>,
}

/// Things that lie together, and are skipped together.
struct Batch<'a> {
    seen: VisibleSphere,
    area: Area,
    things: Things<'a>,
}

enum Things<'a> {
    Boxes { group: usize },
    Parts(&'a [StandIn]),
    Points { cloud: &'a PlacedCloud<'a>, chunk: &'a Chunk },
}

/// Draws the clouds, the parts, and the objects' boxes that are within `box_error` pixels. `None` if there are none.
pub(super) fn draw(
    projector: &Projector,
    stand_ins: &StandIns,
    groups: &[(usize, VisibleSphere)],
    box_error: f32,
    clouds: &[PlacedCloud],
    parts: &[PlacedParts],
) -> Option<Splats> {
    let mut batches = Vec::new();
    let mut add = |seen, things| batches.push(Batch { seen, area: Area::around(projector, &seen), things });
    for &(group, seen) in groups {
        let suffices = |member: &StandIn| {
            projector
                .visible_sphere(member.center, member.radius)
                .is_some_and(|seen| member.suffices(&seen, box_error))
        };
        let whole = &stand_ins.groups[group];
        if whole.largest_error <= box_error * seen.pixel || stand_ins.members_of(group).any(suffices) {
            add(seen, Things::Boxes { group });
        }
    }
    for PlacedParts { seen, boxes } in parts {
        add(*seen, Things::Parts(boxes));
    }
    for cloud in clouds {
        for chunk in &cloud.cloud.chunks {
            let center = cloud.world_from_mesh.transform_point3(chunk.center);
            let Some(seen) = projector.visible_sphere(center, chunk.radius * cloud.scale) else { continue };
            add(seen, Things::Points { cloud, chunk });
        }
    }
    if batches.is_empty() {
        return None;
    }
    batches.sort_unstable_by(|a, b| a.seen.nearest.total_cmp(&b.seen.nearest));

    let nothing = Texel { depth: FARTHEST, ..bytemuck::Zeroable::zeroed() };
    let mut texels = vec![nothing; projector.size.element_product() as usize];
    for_each_band(projector, &mut texels, |band| {
        for Batch { seen, area, things } in &batches {
            if band.may_show(area, seen.nearest) {
                match *things {
                    Things::Boxes { group } => {
                        stand_ins.members_of(group).for_each(|member| band.draw_box(member, box_error))
                    }
                    Things::Parts(boxes) => boxes.iter().for_each(|part| band.draw_box(part, box_error)),
                    Things::Points { cloud, chunk } => band.draw_points(cloud, chunk, seen),
                }
            }
        }
    });
    Some(Splats { size: projector.size, texels })
}

/// With threads of its own, since the shared pool may be busy with a long job.
fn for_each_band(projector: &Projector, texels: &mut [Texel], draw: impl Fn(&mut Band) + Sync) {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let (width, rows) = (projector.size.x as usize, (projector.size.y as usize).div_ceil(threads * 2));
    let bands = Mutex::new(texels.chunks_mut(rows * width).zip((0..).step_by(rows)));
    let work = || {
        let next = || lock(&bands).next();
        while let Some((texels, top)) = next() {
            let end = IVec2::new(width as i32, top + (texels.len() / width) as i32);
            draw(&mut Band { projector, area: Area { start: IVec2::new(0, top), end }, texels });
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no thread to spare, this one does all the work.
            _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}

/// Pixels from `start` up to `end`.
#[derive(Clone, Copy)]
struct Area {
    start: IVec2,
    end: IVec2,
}

impl Area {
    /// The pixels whose centres are within `reach` of `center`, along each axis.
    #[inline]
    fn near(center: Vec2, reach: Vec2) -> Self {
        // A cast rounds towards zero, which matters only off the screen.
        Self { start: (center - reach + 0.5).as_ivec2(), end: (center + reach + 0.5).as_ivec2() }
    }

    /// All that things within a sphere can cover.
    fn around(projector: &Projector, seen: &VisibleSphere) -> Self {
        if seen.nearest <= 0.0 {
            return Self { start: IVec2::ZERO, end: projector.size.as_ivec2() };
        }
        let center = projector.project(seen.center);
        // Away from the middle of the view, a sphere looks longer.
        let stretch = 1.0 + (center - projector.size.as_vec2() / 2.0).abs() * projector.pixel_growth;
        Self::near(center, stretch * (seen.center.z - seen.nearest) / seen.pixel + 1.5)
    }
}

struct Band<'a> {
    projector: &'a Projector,
    area: Area,
    texels: &'a mut [Texel],
}

impl Band<'_> {
    /// The rows and the columns of `area` that are in the band.
    #[inline]
    fn clip(&self, area: &Area) -> (Range<i32>, Range<i32>) {
        let (start, end) = (area.start.max(self.area.start), area.end.min(self.area.end));
        (start.y..end.y, start.x..end.x)
    }

    #[inline]
    fn index(&self, x: i32, y: i32) -> usize {
        (y - self.area.start.y) as usize * self.area.end.x as usize + x as usize
    }

    /// Whether something at `depth` would be the nearest at any pixel of `area`.
    #[inline]
    fn may_show(&self, area: &Area, depth: f32) -> bool {
        let (mut rows, columns) = self.clip(area);
        let row = |y| &self.texels[self.index(columns.start, y)..self.index(columns.end, y)];
        !columns.is_empty() && rows.any(|y| row(y).iter().any(|texel| texel.depth > depth))
    }

    #[inline]
    fn fill(&mut self, area: &Area, depth: f32, texel: impl Fn() -> Texel) {
        let (rows, columns) = self.clip(area);
        for y in rows {
            for x in columns.clone() {
                let index = self.index(x, y);
                if depth < self.texels[index].depth {
                    self.texels[index] = texel();
                }
            }
        }
    }

    #[inline]
    fn draw_box(&mut self, stand_in: &StandIn, error: f32) {
        let projector = self.projector;
        let seen = projector
            .visible_sphere(stand_in.center, stand_in.radius)
            .filter(|seen| stand_in.suffices(seen, error));
        let Some(seen) = seen.filter(|_| !projector.is_cut_away(stand_in.center, 0.0)) else { return };
        let (center, radius) = (projector.project(seen.center), stand_in.radius / seen.pixel);
        let axes = || stand_in.axes.map(|axis| projector.view_from_world * Vec3A::from(axis));
        let texel = |depth, normal: Vec3A| Texel {
            depth,
            slot: stand_in.slot,
            color: stand_in.color,
            normal: (normal * 127.0 + 128.0).extend(0.0).to_array().map(|part| part as u8),
        };
        if radius >= TINY && !self.may_show(&Area::near(center, Vec2::splat(radius)), seen.nearest) {
            return;
        }
        // A box may fall between the centres of pixels, and must show all the same.
        let depth = seen.center.z;
        self.fill(&Area::near(center, Vec2::splat(0.5)), depth, || texel(depth, mean_normal(axes())));
        if radius < TINY {
            return;
        }

        // A box is small, so all rays through it are as good as parallel. Its axes go to pixels.
        let pixel = projector.pixel_at(seen.center.z);
        let slope = seen.center.xy() * projector.pixel_growth / pixel;
        let normals = axes().map(Vec3A::normalize_or_zero);
        let lengths = stand_in.axes.map(|axis| (axis.length() / pixel).max(LEAST_HALF_SIDE));
        let [a, b, c] = [0, 1, 2].map(|index| {
            let axis = normals[index] * lengths[index];
            axis - (slope * axis.z).extend(0.0).to_vec3a()
        });
        let box_from_screen = Mat3A::from_cols(a, b, c).inverse();
        // A ray is between a pair of faces for `half` of its depth to each side of `middle`.
        let along = box_from_screen.z_axis;
        let per_depth = along.abs().max(Vec3A::splat(1e-6)).copysign(along).recip();
        let half = per_depth.abs();
        let (across, down) = (-box_from_screen.x_axis * per_depth, -box_from_screen.y_axis * per_depth);
        let (rows, columns) = self.clip(&Area::near(center, (a.abs() + b.abs() + c.abs()).xy()));
        for y in rows {
            let row_middle = down * (y as f32 + 0.5 - center.y);
            for x in columns.clone() {
                let middle = row_middle + across * (x as f32 + 0.5 - center.x);
                let (enters, index) = (middle - half, self.index(x, y));
                let depth = seen.center.z + enters.max_element() * pixel;
                if enters.max_element() <= (middle + half).min_element() && depth < self.texels[index].depth {
                    let face = enters.max_position();
                    self.texels[index] = texel(depth, normals[face] * -along[face].signum());
                }
            }
        }
    }

    /// Takes about as many of the chunk's points as it has pixels, and makes them as wide as it takes to
    /// cover what all of the mesh's points would.
    fn draw_points(&mut self, placed: &PlacedCloud, chunk: &Chunk, seen: &VisibleSphere) {
        let projector = self.projector;
        let pixel = projector.pixel_at(seen.center.z.max(0.0)).max(f32::MIN_POSITIVE);
        let pixels = (chunk.area * (placed.scale / pixel).powi(2)).max(1.0);
        let count = chunk.points.len().min((pixels * POINTS_PER_PIXEL).ceil() as usize);
        let true_size = placed.point_size * projector.scale_factor;
        let truly_covered = (chunk.points.len() * placed.cloud.stride) as f32 * true_size * true_size;
        let size = (truly_covered.min(pixels * POINT_LAYERS) / count as f32).sqrt().max(true_size).max(1.0);

        let kind = if placed.is_dense { Color::DENSE_POINT } else { Color::STROKE };
        for point in &placed.cloud.points[chunk.points.clone()][..count] {
            let world = placed.world_from_mesh.transform_point3(point.position);
            let at = projector.to_view(world);
            if at.z > 0.0 && !projector.is_cut_away(world, 0.0) {
                let color = Color { srgb: point.color.unwrap_or(placed.stand_in.color.srgb), kind };
                let texel = || Texel { depth: at.z, slot: placed.stand_in.slot, color, normal: [128; 4] };
                self.fill(&Area::near(projector.project(at), Vec2::splat(size / 2.0)), at.z, texel);
            }
        }
    }
}

/// Of the faces that look at the eye, each by the area that it shows.
fn mean_normal([a, b, c]: [Vec3A; 3]) -> Vec3A {
    let faces = [a.cross(b), b.cross(c), c.cross(a)];
    let sum: Vec3A = faces.into_iter().map(|face| face.normalize_or_zero() * -face.z).sum();
    sum.normalize_or(Vec3::NEG_Z.into())
}
