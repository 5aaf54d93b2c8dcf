//! What the points near one object say of it.
//!
//! Each side of it, by the axis that its faces look along, is read on its own. Points count by the area
//! that they cover, since a scanner takes far more of what is near it. By distance they fall into layers,
//! and furniture always stands in front, so the rearmost layer of some weight is the object.

use glam::{DVec3, Vec3};
use pluck_model::geometry::area_of;
use rustc_hash::FxHashMap;

use crate::measure::PlacedMesh;

/// A side needs this many points in its layer.
const FEWEST_POINTS: usize = 8;
/// The share of a side's points, by area, that a layer needs.
const LEAST_LAYER: f64 = 0.12;
/// The share of a side that its layer must cover.
const LEAST_COVER: f64 = 0.06;
/// A layer that stands far proud could be a cupboard before a wall that is out of sight. It must cover more.
const LEAST_COVER_IF_FAR: f64 = 0.5;
/// The share of the whole surface that must have been seen.
const LEAST_SEEN: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    AsBuilt,
    Off,
    Unseen,
}

#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub verdict: Verdict,
    /// The typical distance of the scan from its surface, which is positive outside.
    pub offset: Option<f64>,
    /// The share of its surface that was scanned.
    pub seen: f64,
    /// A point of the side that the offset is of.
    pub point: DVec3,
    /// Where that side looks.
    pub facing: DVec3,
}

#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// The nearest point of the model.
    pub foot: DVec3,
    pub outward: Vec3,
    pub distance: f64,
}

/// What was seen of one side.
struct Side {
    area: f64,
    area_beyond_tolerance: f64,
    median: Sample,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::AsBuilt => "as-built",
            Self::Off => "off",
            Self::Unseen => "unseen",
        }
    }
}

impl Reading {
    pub(super) fn of(placed: &PlacedMesh, mut samples: Vec<Sample>, tolerance: f64, reach: f64) -> Self {
        let point = placed.bounds().center();
        let unseen = Self { verdict: Verdict::Unseen, offset: None, seen: 0.0, point, facing: DVec3::ZERO };
        if samples.len() < FEWEST_POINTS {
            return unseen;
        }
        let mut areas = [0.0; 6];
        for triangle in 0..placed.mesh.triangle_count() {
            areas[side_of(placed.outward(triangle).as_vec3())] += area_of(placed.corners(triangle));
        }
        samples.sort_unstable_by(|a, b| {
            side_of(a.outward).cmp(&side_of(b.outward)).then(a.distance.total_cmp(&b.distance))
        });
        let of_sides = samples.chunk_by(|a, b| side_of(a.outward) == side_of(b.outward));
        let mut sides: Vec<_> = of_sides
            .filter_map(|samples| Side::of(samples, areas[side_of(samples[0].outward)], tolerance, reach))
            .collect();
        let seen: f64 = sides.iter().map(|side| side.area).sum();
        let share = (seen / areas.iter().sum::<f64>()).min(1.0);
        sides.sort_by(|a, b| a.median.distance.abs().total_cmp(&b.median.distance.abs()));
        let is_off = sides.iter().map(|side| side.area_beyond_tolerance).sum::<f64>() > seen / 2.0;
        let typical = weighted_median(sides.iter().map(|side| (side.median, side.area)));
        match typical.filter(|_| share >= LEAST_SEEN) {
            None => Self { seen: share, ..unseen },
            Some(typical) => Self {
                verdict: if is_off { Verdict::Off } else { Verdict::AsBuilt },
                offset: Some(typical.distance),
                seen: share,
                point: typical.foot,
                facing: typical.outward.as_dvec3(),
            },
        }
    }
}

/// The axes are weighted a little, so that rounding doesn't divide a face that is turned by 45 degrees.
fn side_of(outward: Vec3) -> usize {
    let axis = (outward.abs() * Vec3::new(1.0, 1.013, 1.029)).max_position();
    2 * axis + usize::from(outward[axis] > 0.0)
}

fn weighted_median<T>(sorted: impl Iterator<Item = (T, f64)> + Clone) -> Option<T> {
    let mut rest = sorted.clone().map(|(_, weight)| weight).sum::<f64>() / 2.0;
    let mut past_half = sorted.skip_while(|&(_, weight)| {
        rest -= weight;
        rest > 0.0
    });
    past_half.next().map(|(value, _)| value)
}

impl Side {
    /// `samples` are in the order of their distances.
    fn of(samples: &[Sample], area: f64, tolerance: f64, reach: f64) -> Option<Self> {
        let cell_area = area / (samples.len() / 3).clamp(16, 1024) as f64;
        let axis = side_of(samples[0].outward) / 2;
        let cell_of = |sample: &Sample| {
            let mut place = (sample.foot - samples[0].foot) / cell_area.sqrt();
            // A level face must not be divided by rounding.
            place[axis] += 0.5;
            place.to_array().map(|part| part.floor() as i32)
        };
        // The area that each point stands for.
        let weights = |samples: &[Sample]| {
            let mut counts = FxHashMap::<_, f64>::default();
            samples.iter().for_each(|sample| *counts.entry(cell_of(sample)).or_default() += 1.0);
            samples.iter().map(|sample| cell_area / counts[&cell_of(sample)]).collect::<Vec<_>>()
        };
        let layer = rearmost_layer(samples, &weights(samples), (tolerance / 2.0).max(reach / 200.0))?;
        let weighted: Vec<_> = layer.iter().copied().zip(weights(layer)).collect();
        let covered: f64 = weighted.iter().map(|&(_, weight)| weight).sum();
        let median = weighted_median(weighted.iter().copied())?;
        let is_far = median.distance > (5.0 * tolerance).min(reach / 4.0);
        let least_cover = if is_far { LEAST_COVER_IF_FAR } else { LEAST_COVER };
        if layer.len() < FEWEST_POINTS || covered < area * least_cover {
            return None;
        }
        let off = weighted.iter().filter(|(sample, _)| sample.distance.abs() > tolerance);
        let beyond: f64 = off.map(|&(_, weight)| weight).sum();
        let seen = covered.min(area);
        Some(Self { area: seen, area_beyond_tolerance: seen * beyond / covered, median })
    }
}

/// A layer is a run of steps in distance, each of which has some weight beside the heaviest.
fn rearmost_layer<'a>(samples: &'a [Sample], weights: &[f64], step: f64) -> Option<&'a [Sample]> {
    struct Bin {
        number: i64,
        members: std::ops::Range<usize>,
        weight: f64,
    }
    let number_of = |sample: &Sample| (sample.distance / step).round() as i64;
    let mut bins = Vec::<Bin>::new();
    for members in samples.chunk_by(|a, b| number_of(a) == number_of(b)) {
        let start = bins.last().map_or(0, |bin| bin.members.end);
        let range = start..start + members.len();
        let weight = weights[range.clone()].iter().sum();
        bins.push(Bin { number: number_of(&members[0]), weight, members: range });
    }
    let heaviest = bins.iter().map(|bin| bin.weight).fold(0.0, f64::max);
    let total = weights.iter().sum::<f64>();
    bins.retain(|bin| bin.weight >= heaviest * 0.04);
    let mut layers = bins.chunk_by(|a, b| a.number + 1 == b.number);
    let layer =
        layers.find(|layer| layer.iter().map(|bin| bin.weight).sum::<f64>() >= total * LEAST_LAYER)?;
    Some(&samples[layer.first()?.members.start..layer.last()?.members.end])
}
