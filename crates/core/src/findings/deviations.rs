//! A scan against its model, and the colours of its points.

use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use rayon::prelude::*;

use super::frames::{Frame, file_of, shown_shapes};
use super::{open_finding, subject_of, with_ids, with_surroundings};
use crate::asset::{Mesh, Primitive};
use crate::component::{FindingKind, Findings};
use crate::deviation::{Gauge, Reading, Verdict};
use crate::document::Document;
use crate::finding::Place;
use crate::format::Progress;
use crate::geometry::Aabb;
use crate::measure::PlacedMesh;
use crate::model::Model;
use crate::objects::Objects;
use crate::scene::{IdSet, NodeId, Scene};
use crate::text::{counted, grouped};
use crate::units::Lengths;

/// How distances are counted and coloured.
#[derive(Clone, Copy, PartialEq)]
pub struct Scale {
    pub tolerance: f64,
    /// Points that are further from the model belong to none of it.
    pub reach: f64,
}

impl Scale {
    /// Sixteen of half a tolerance, one beyond those on either side, and the last for points out of reach.
    pub const BINS: usize = 19;
    /// The first bin of each colour, with that colour.
    const BANDS: [(usize, [u8; 3]); 8] = [
        (0, [44, 72, 220]),
        (1, [60, 140, 244]),
        (5, [96, 210, 236]),
        (7, [88, 196, 100]),
        (11, [244, 224, 72]),
        (13, [248, 150, 48]),
        (17, [228, 56, 48]),
        (18, [112, 112, 118]),
    ];

    /// The default tolerance is about a thousandth of the model's size, and at most 20 mm.
    pub fn new(tolerance: Option<f64>, model: Aabb, metres_per_unit: Option<f64>) -> Self {
        let at_most =
            |length: f64, metres: f64| metres_per_unit.map_or(length, |unit| length.min(metres / unit));
        let rough = (model.diagonal() * 1.5e-3).max(1e-12);
        let power = 10_f64.powf(rough.log10().floor());
        let round = [5.0, 2.0, 1.0]
            .into_iter()
            .map(|digit| digit * power)
            .find(|&round| round <= rough)
            .unwrap_or(power);
        let tolerance = tolerance.unwrap_or(at_most(round, 0.02));
        Self { tolerance, reach: at_most(model.diagonal() * 0.04, 0.5).max(10.0 * tolerance) }
    }

    pub fn bin_of(&self, distance: f32) -> usize {
        if distance.is_nan() {
            Self::BINS - 1
        } else {
            (f64::from(distance) / self.tolerance * 2.0 + 9.0).clamp(0.0, 17.0) as usize
        }
    }

    pub fn colour_of(bin: usize) -> [u8; 3] {
        Self::BANDS[Self::BANDS.partition_point(|&(first, _)| first <= bin) - 1].1
    }

    /// The words, the colour and the bins of each band, from the proudest down.
    pub fn bands(tolerance: f64, lengths: Lengths) -> Vec<(String, [u8; 3], std::ops::Range<usize>)> {
        let [one, two, four] = [1.0, 2.0, 4.0].map(|times| lengths.length(times * tolerance));
        let labels = [
            format!("Over {four} sunk"),
            format!("Up to {four} sunk"),
            format!("Up to {two} sunk"),
            format!("Within {one}"),
            format!("Up to {two} proud"),
            format!("Up to {four} proud"),
            format!("Over {four} proud"),
            "Not near the model".into(),
        ];
        let band = |index: usize| {
            let end = Self::BANDS.get(index + 1).map_or(Self::BINS, |&(first, _)| first);
            (labels[index].clone(), Self::BANDS[index].1, Self::BANDS[index].0..end)
        };
        (0..7).rev().chain([7]).map(band).collect()
    }

    /// For each of `scan`, a copy of its mesh in the colours of its distances from `model`.
    pub fn painted(
        &self,
        model: &[PlacedMesh],
        scan: &[PlacedMesh],
        progress: &Progress,
    ) -> Option<Vec<Arc<Mesh>>> {
        let gauge = Gauge::new(model, scan, self.reach);
        let colours: Vec<_> = (0..Self::BINS)
            .map(|bin| Self::colour_of(bin).map(|part| f32::from(part) / 255.0))
            .map(|[r, g, b]| [r, g, b, 1.0])
            .collect();
        let paint = |placed: &PlacedMesh| {
            let distances = gauge.distances(placed, progress)?;
            let painted = distances.par_iter().map(|&distance| colours[self.bin_of(distance)]);
            Some(Arc::new(placed.mesh.with_colors(painted.collect())))
        };
        scan.iter().map(paint).collect()
    }
}

pub struct Deviations {
    pub model: Objects,
    /// One for each of those.
    pub readings: Vec<Reading>,
    pub scan: Vec<NodeId>,
    pub scale: Scale,
    pub histogram: [usize; Scale::BINS],
    /// Why nothing could be told, if that is so.
    pub note: Option<String>,
}

impl Deviations {
    /// The surfaces that are not hidden, but for those of the scan.
    pub fn model_of(scene: &Scene, scan: &[NodeId]) -> Objects {
        let scan: IdSet = scan.iter().copied().collect();
        let is_surface = |&id: &NodeId| {
            !scan.contains(id) && scene.shape(id).is_some_and(|shape| shape.mesh.triangle_count() > 0)
        };
        Objects::unhidden(scene, scene.nodes().into_iter().filter(is_surface))
    }

    /// The clouds of points that are not hidden.
    pub fn clouds_of(scene: &Scene) -> Vec<NodeId> {
        scene.objects_where(scene.nodes(), |shape, placement| {
            !placement.flags.hidden
                && shape.mesh.count(Primitive::Point) == shape.mesh.primitive_count() as usize
        })
    }

    pub fn of(
        document: &Document,
        scan: &[NodeId],
        tolerance: Option<f64>,
        progress: &Progress,
    ) -> anyhow::Result<Self> {
        let scene = document.scene();
        let (model, scan) = (Self::model_of(scene, scan), Objects::of(scene, scan.iter().copied()));
        if scan.ids.is_empty() {
            bail!("The scene has no cloud of points. Import a scan, or name a mesh as the scan.");
        }
        ensure!(!model.ids.is_empty(), "The scene has no surfaces to hold the scan against.");
        let [bounds, scanned] = [&model, &scan].map(|objects| scene.bounds_of(&objects.ids));
        let scale = Scale::new(tolerance, bounds, document.metres_per_unit());
        let gauge = Gauge::new(&model.meshes, &scan.meshes, scale.reach);
        let (readings, histogram) = gauge
            .read(&scan.meshes, scale.tolerance, |distance| scale.bin_of(distance), progress)
            .context("Cancelled.")?;

        let lengths = Lengths::of(document);
        let (total, within) = (histogram.iter().sum::<usize>(), histogram[7..11].iter().sum::<usize>());
        let ratio = scanned.diagonal() / bounds.diagonal();
        let note = if !bounds.grown(scale.reach).overlaps(&scanned) {
            Some(format!(
                "the scan is nowhere near the model, but {} from it. Bring it close with Match points, and then fit it",
                lengths.distance(bounds.gap_to(&scanned))
            ))
        } else if readings.iter().all(|reading| reading.verdict == Verdict::Unseen)
            && !(0.02..50.0).contains(&ratio)
        {
            Some(format!(
                "the scan is {} across and the model {}, so their units may differ",
                lengths.length(scanned.diagonal()),
                lengths.length(bounds.diagonal())
            ))
        } else {
            (within * 10 < total)
                .then(|| "hardly any of the scan lies on the model, so it may have to be fitted first".into())
        };
        Ok(Self { model, readings, scan: scan.ids, scale, histogram, note })
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.readings.iter().filter(|reading| reading.verdict == verdict).count()
    }

    pub fn summary(&self, lengths: Lengths) -> String {
        let off = counted(self.count(Verdict::Off), "object");
        let [as_built, unseen] =
            [Verdict::AsBuilt, Verdict::Unseen].map(|verdict| grouped(self.count(verdict)));
        let tolerance = lengths.length(self.scale.tolerance);
        format!("{off} off by more than {tolerance}, {as_built} as built, {unseen} unseen")
    }

    /// Such as `0.035 m proud`.
    pub fn offset_text(offset: f64, lengths: Lengths) -> String {
        // Further digits are noise.
        let step = 10_f64.powf(offset.abs().max(1e-12).log10().floor() - 2.0);
        let side = if offset > 0.0 { "proud" } else { "sunk" };
        format!("{} {side}", lengths.length((offset.abs() / step).round() * step))
    }

    /// One for each object that is off, the furthest first.
    pub fn findings(&self, document: &Document) -> Findings {
        let (scene, lengths) = (document.scene(), Lengths::of(document));
        let with = |verdict: Verdict| {
            self.model.ids.iter().zip(&self.readings).filter(move |(_, reading)| reading.verdict == verdict)
        };
        let finding = |(&id, reading): (&NodeId, &Reading)| {
            let offset = reading.offset.unwrap_or_default();
            let title = format!("{}: {}", scene.name(id), Self::offset_text(offset, lengths));
            let mut finding = open_finding(title, &[reading.verdict.word()], vec![subject_of(scene, id)]);
            let side =
                if offset > 0.0 { "stands in front of its surface" } else { "lies behind its surface" };
            finding.description =
                format!("The scan {side}. {:.0}% of that was scanned.", reading.seen * 100.0);
            finding.amount = Some(offset);
            let around = with_surroundings(scene.placement(id).bounds, Aabb::EMPTY);
            finding.place = Some(Place::new(reading.point, around, reading.facing));
            finding
        };
        let mut findings: Vec<_> = with(Verdict::Off).map(finding).collect();
        findings.sort_by(|a, b| {
            b.amount.unwrap_or_default().abs().total_cmp(&a.amount.unwrap_or_default().abs())
        });
        let note = self.note.as_deref().map(|note| crate::text::sentence(note) + " ");
        Findings {
            kind: FindingKind::Deviation,
            summary: format!("{}{}.", note.unwrap_or_default(), self.summary(lengths)),
            list: with_ids(FindingKind::Deviation, findings),
            tolerance: self.scale.tolerance,
            scan: self.scan.clone(),
            as_built: with(Verdict::AsBuilt).map(|(&id, _)| id).collect(),
            histogram: self.histogram.into(),
            legend: Scale::bands(self.scale.tolerance, lengths)
                .into_iter()
                .map(|(label, colour, _)| (label, colour))
                .collect(),
            ..Findings::default()
        }
    }
}

/// A model and its scan as one, with the index of the scan's first node, and a note if the scan had to
/// be turned or scaled otherwise than the files state.
pub fn with_scan(model: Model, mut scan: Model) -> (Model, usize, Option<String>) {
    let placed = |model: &Model, world: glam::DAffine3| -> Vec<PlacedMesh> {
        shown_shapes(model)
            .map(|(shape, own)| PlacedMesh { mesh: shape.mesh.clone(), world: world * own })
            .collect()
    };
    let loose_bounds = |meshes: &[PlacedMesh]| {
        meshes.iter().map(|placed| placed.mesh.bounds().transformed(&placed.world)).collect::<Aabb>()
    };
    let mut frame = Frame::stated(&scan, &model);
    if model.metres_per_unit.is_none() || scan.metres_per_unit.is_none() {
        let surfaces = placed(&model, glam::DAffine3::IDENTITY);
        let bounds = loose_bounds(&surfaces);
        let near = Scale::new(None, bounds, model.metres_per_unit).reach / 8.0;
        let gauge = std::cell::LazyCell::new(|| Gauge::new(&surfaces, &surfaces, near));
        let share = |frame: &Frame| {
            let points = placed(&scan, frame.transform);
            let scanned = loose_bounds(&points);
            // Shrunk to a speck, any scan fits.
            let is_plausible = scanned.overlaps(&bounds) && scanned.diagonal() > bounds.diagonal() * 0.15;
            if is_plausible { gauge.share_within(&points, near) } else { 0.0 }
        };
        let mut best = 3.0 * share(&frame);
        let is_in_doubt = best < 0.6;
        for guess in frame.guesses().filter(|_| is_in_doubt) {
            if let own = share(&guess)
                && own > best.max(0.5)
            {
                frame = guess;
                best = own;
            }
        }
    }
    let note = frame.note(file_of(&scan));
    scan.transform_roots(frame.transform);
    scan.metres_per_unit = model.metres_per_unit;
    scan.up = Some(model.up_axis());
    scan.viewpoint = None;
    let first = model.nodes.len();
    (Model::merged(vec![model, scan]), first, note)
}
