//! Plans, sections and elevations as flat drawings at scale.
//!
//! A [`Drawing`] holds what is seen, in the scene's units. A [`Sheet`] lays that out on paper as marks,
//! which each format then writes in its own way.

mod beyond;
mod cover;
mod dxf;
mod edges;
mod paper;
mod pdf;
mod points;
mod rooms;
mod sheet;
mod svg;
mod title_block;

pub use paper::{Paper, parse_scale, scale_text};
pub use pdf::{Glyph, Lettering, PathStep};
pub use sheet::{Sheet, SheetOptions};

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use glam::{DAffine3, DMat3, DVec2, DVec3};

use crate::building::{self, Storey};
use crate::camera::{Cut, Side, UpAxis};
use crate::colouring::Colouring;
use crate::component::Properties;
use crate::geometry::{Aabb, Frustum, Plane};
use crate::measurement::Readings;
use crate::scene::{NodeId, Scene};
use crate::slice::Slice;
use crate::text::decimal;
use crate::units::Lengths;
use cover::Cover;

pub const ENDINGS: [&str; 3] = ["svg", "dxf", "pdf"];

type Segment = [DVec2; 2];

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub scene: &'a Scene,
    pub readings: &'a Readings,
    /// Without one, it is an elevation.
    pub cut: Option<Cut>,
    pub up: UpAxis,
    /// The way that one looks. Of a box, the side is drawn that is most nearly square to this.
    pub forward: DVec3,
    pub lengths: Lengths,
    pub metres_per_unit: f64,
    pub colouring: Option<&'a Colouring>,
    /// Whether it has the lines beyond the cut.
    pub shows_beyond: bool,
    /// Whether a plan keeps the world's axes, and is not turned square to its building.
    pub keeps_world_axes: bool,
}

/// In scene units, with Y up the page.
#[derive(Clone, Default)]
pub struct Drawing {
    /// Such as "Plan at 1.2 m".
    pub title: String,
    metres_per_unit: f64,
    is_imperial: bool,
    /// The larger first.
    cut: Vec<CutObject>,
    /// The rooms that are shown.
    tints: Vec<CutObject>,
    beyond: Vec<(Pen, Vec<Segment>)>,
    /// The points of clouds.
    dots: Vec<DVec2>,
    rooms: Vec<rooms::Label>,
    /// These three are the measurements' figures.
    dimensions: Vec<Segment>,
    thin_lines: Vec<Segment>,
    labels: Vec<Label>,
    north: Option<DVec2>,
    legend: Option<Legend>,
    min: DVec2,
    max: DVec2,
}

/// What decides how an object is drawn.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Pen {
    class: Option<Arc<str>>,
    colour: Option<[u8; 3]>,
}

#[derive(Clone)]
struct CutObject {
    name: Arc<str>,
    pen: Pen,
    outlines: Vec<Vec<DVec2>>,
    /// Empty unless the cut is filled.
    triangles: Vec<[DVec2; 3]>,
    lines: Vec<Vec<DVec2>>,
}

#[derive(Clone)]
struct Label {
    at: DVec2,
    /// A unit vector along the line of text, which never reads upside down.
    along: DVec2,
    text: String,
}

#[derive(Clone)]
struct Legend {
    title: String,
    entries: Vec<(String, [u8; 3])>,
}

/// The subject, and how the world maps to the page.
struct Projection<'a> {
    subject: Subject<'a>,
    /// To X and Y of the drawing, and the depth beyond the cut.
    page_from_world: DAffine3,
    forward: DVec3,
}

impl Drawing {
    /// It is seen from the side that is cut away.
    pub fn of(subject: Subject) -> Result<Self> {
        let (scene, projection) = (subject.scene, Projection::of(subject));
        let mut drawing = Self {
            title: projection.title(),
            metres_per_unit: subject.metres_per_unit,
            is_imperial: subject.lengths.unit.is_some_and(|unit| unit.is_imperial()),
            dots: points::dots(&projection),
            rooms: rooms::labels(&projection),
            north: projection.north(),
            min: DVec2::INFINITY,
            max: DVec2::NEG_INFINITY,
            ..Self::default()
        };
        let (mut caps, mut drawn) = (Vec::new(), Vec::new());
        // What lies under a cut is covered by it, be it filled or not.
        if let Some(slices) = subject.cut.map(|cut| scene.slices(&Cut { is_filled: true, ..cut })) {
            for id in slices.objects() {
                for slice in slices.of(id).iter().filter(|slice| slice.normal == -projection.forward) {
                    let mut object = projection.cut_object(id, slice);
                    drawn.push(id);
                    if is_room(scene, id) {
                        drawing.tints.push(object);
                        continue;
                    }
                    caps.extend(object.triangles.iter().copied());
                    object.triangles.retain(|_| subject.cut.is_some_and(|cut| cut.is_filled));
                    drawing.cut.push(object);
                }
            }
        }
        // Smaller objects come later, so that a pipe shows within its wall.
        drawing.cut.sort_by_cached_key(|object| std::cmp::Reverse(area_of(&object.triangles).to_bits()));
        let cover = subject.shows_beyond.then(|| Cover::of(&projection, &caps)).transpose()?;
        if let Some(cover) = &cover {
            drawing.beyond = beyond::lines(&projection, cover, &mut drawn);
        }
        if drawing.cut.is_empty()
            && drawing.beyond.is_empty()
            && drawing.tints.is_empty()
            && drawing.dots.is_empty()
        {
            let (bounds, axis) = (scene.bounds(), projection.forward.abs().max_position());
            ensure!(!bounds.is_empty(), "nothing in the scene is visible");
            let [low, high] = [bounds.min, bounds.max].map(|corner| decimal(corner[axis]));
            bail!(
                "the section passes through no visible surface: along {} the scene runs from {low} to {high}",
                ["x", "y", "z"][axis]
            );
        }
        drawing.frame();
        drawing.add_dimensions(&projection, cover.as_ref());
        drawing.legend = subject.colouring.map(|colouring| legend_of(colouring, &drawn));
        Ok(drawing)
    }

    /// The plan of each storey, under its name. They are framed alike, so that they lie over each other.
    pub fn of_storeys(subject: Subject, storeys: &[Storey]) -> Result<Vec<Self>> {
        ensure!(!storeys.is_empty(), "the scene has no storeys; an IFC model has them");
        let plan = |storey: &Storey| {
            let drawing =
                Self::of(Subject { cut: Some(storey.cut), forward: -subject.up.unit(), ..subject })?;
            Ok(Self { title: storey.name.clone(), ..drawing })
        };
        // A storey that lies below all that is visible has no plan.
        let lowest = subject.scene.bounds().min;
        let with_a_plan = storeys.iter().filter(|storey| storey.cut.planes()[0].side(lowest) > 0.0);
        let mut plans = with_a_plan.map(plan).collect::<Result<Vec<_>>>()?;
        ensure!(!plans.is_empty(), "no storey has anything visible");
        let min = plans.iter().fold(DVec2::INFINITY, |min, plan| min.min(plan.min));
        let max = plans.iter().fold(DVec2::NEG_INFINITY, |max, plan| max.max(plan.max));
        for plan in &mut plans {
            plan.min = min;
            plan.max = max;
        }
        Ok(plans)
    }

    fn add_dimensions(&mut self, projection: &Projection, cover: Option<&Cover>) {
        let Subject { readings, cut, lengths, .. } = projection.subject;
        let flat = |point: DVec3| projection.flat(point);
        let plane = Plane::through(projection.page_from_world.inverse().translation, projection.forward);
        for (_, reading) in readings.shown(cut) {
            let is_end_on =
                |&point: &DVec3| flat(point).distance(flat(reading.points[0])) <= reading.length() * 1e-3;
            let is_seen = match reading.plane {
                Some(own) => own.normal.dot(projection.forward) > 0.999,
                None => cover.is_none_or(|cover| {
                    reading.probes().iter().any(|&point| cover.shows(projection.place(point)))
                }),
            };
            if !is_seen || reading.points.iter().all(is_end_on) {
                continue;
            }
            let mut in_plane = reading.clone().constrained(Some(plane), None);
            in_plane.feet.clone_from(&reading.feet);
            let figure = in_plane.figure(lengths);
            self.dimensions.extend(figure.dimensions.iter().map(|ends| ends.map(flat)));
            let thin_lines = figure.sides.iter().chain(&figure.guides).map(|ends| ends.map(flat));
            self.thin_lines
                .extend(thin_lines.filter(|[from, to]| from.distance(*to) > reading.length() * 1e-6));
            for label in figure.labels {
                let along = projection.flat_way(label.along).normalize_or(DVec2::X);
                let along = if along.x + along.y * 1e-3 < 0.0 { -along } else { along };
                self.labels.push(Label { at: flat(label.at), along, text: label.text });
            }
        }
        for &point in self.dimensions.iter().chain(&self.thin_lines).flatten() {
            self.min = self.min.min(point);
            self.max = self.max.max(point);
        }
    }

    /// Finds its extent. A terrain beyond the cut is drawn only as far as that.
    fn frame(&mut self) {
        let is_terrain = |pen: &Pen| matches!(pen.class.as_deref(), Some("IfcSite" | "IfcGeographicElement"));
        let has_more = !self.cut.is_empty() || self.beyond.iter().any(|(pen, _)| !is_terrain(pen));
        let paths =
            self.cut.iter().chain(&self.tints).flat_map(|object| object.outlines.iter().chain(&object.lines));
        let beyond =
            self.beyond.iter().filter(|(pen, _)| !(has_more && is_terrain(pen))).flat_map(|(_, lines)| lines);
        for &point in paths.flatten().chain(beyond.flatten()).chain(&self.dots) {
            self.min = self.min.min(point);
            self.max = self.max.max(point);
        }
        let frame = Frustum::of_box(&Aabb { min: self.min.extend(-1.0), max: self.max.extend(1.0) });
        for (_, lines) in self.beyond.iter_mut().filter(|(pen, _)| is_terrain(pen)) {
            let within = |ends: &Segment| {
                let clipped = frame.clip(&ends.map(|end| end.extend(0.0)));
                Some(<[DVec3; 2]>::try_from(&clipped[..]).ok()?.map(DVec3::truncate))
            };
            *lines = lines.iter().filter_map(within).collect();
        }
    }
}

impl<'a> Projection<'a> {
    fn of(subject: Subject<'a>) -> Self {
        let Subject { scene, up, .. } = subject;
        let plane = subject.cut.map(|cut| cut.plane_facing(subject.forward));
        let forward = plane.map_or(subject.forward.normalize(), |plane| plane.normal);
        let turn = if subject.keeps_world_axes { DMat3::IDENTITY } else { building::turn(scene, up) };
        let right = Some(forward.cross(up.unit())).filter(|right| right.length() > 1e-3);
        let right = right.unwrap_or(turn.x_axis.reject_from_normalized(forward)).normalize();
        let axes = DMat3::from_cols(right, right.cross(forward), forward).transpose();
        // Map coordinates that are turned mean nothing, so a turned drawing counts from the building's origin.
        let origin = if turn == DMat3::IDENTITY {
            DVec3::ZERO
        } else {
            building::origin(scene).reject_from(up.unit())
        };
        let depths = scene.bounds().corners().map(|corner| corner.dot(forward));
        let nearest = depths.into_iter().fold(f64::INFINITY, f64::min);
        let shift = (-(axes * origin)).with_z(plane.map_or(-nearest, |plane| plane.offset));
        Self { subject, forward, page_from_world: DAffine3::from_mat3_translation(axes, shift) }
    }

    fn place(&self, point: DVec3) -> DVec3 {
        self.page_from_world.transform_point3(point)
    }

    fn flat(&self, point: DVec3) -> DVec2 {
        self.place(point).truncate()
    }

    fn flat_way(&self, way: DVec3) -> DVec2 {
        self.page_from_world.transform_vector3(way).truncate()
    }

    fn is_plan(&self) -> bool {
        self.forward.dot(self.subject.up.unit()) < -0.999
    }

    fn north(&self) -> Option<DVec2> {
        let north = building::north(self.subject.scene, self.subject.up).filter(|_| self.is_plan())?;
        self.flat_way(north).try_normalize()
    }

    fn title(&self) -> String {
        let Subject { scene, cut, up, lengths, .. } = self.subject;
        match (cut, self.is_plan()) {
            (Some(_), true) => format!("Plan at {}", lengths.length(self.page_from_world.translation.z)),
            (Some(_), false) => "Section".into(),
            (None, true) => "Roof plan".into(),
            (None, false) => {
                let towards_viewer = building::turn(scene, up).transpose() * -self.forward;
                let sides = [
                    (Side::Front, "Front"),
                    (Side::Back, "Back"),
                    (Side::Left, "Left"),
                    (Side::Right, "Right"),
                ];
                let side = sides.into_iter().find(|(side, _)| side.direction(up).dot(towards_viewer) > 0.999);
                side.map_or("View".into(), |(_, name)| format!("{name} elevation"))
            }
        }
    }

    fn pen_of(&self, id: NodeId) -> Pen {
        let properties = self.subject.scene.component::<Properties>(id);
        let class = properties.as_deref().and_then(Properties::ifc_class);
        Pen {
            class: class
                .map(|class| class.trim_end_matches("StandardCase").trim_end_matches("ElementedCase").into()),
            colour: self.subject.colouring.and_then(|colouring| colouring.colours.of(id)),
        }
    }

    fn cut_object(&self, id: NodeId, slice: &Slice) -> CutObject {
        let flat_paths = |paths: &[Vec<DVec3>]| {
            paths.iter().map(|path| path.iter().map(|&point| self.flat(point)).collect()).collect()
        };
        let (pen, mut slice) = (self.pen_of(id), Cow::Borrowed(slice));
        // A wall is solid, even if its file has left a gap somewhere in its body.
        if pen.class.is_some() && pen.is_structure() && !slice.lines.is_empty() {
            slice = Cow::Owned(slice.into_owned().with_loops_filled());
        }
        let triangles = slice.triangles.iter().map(|corners| corners.map(|at| self.flat(at))).collect();
        let (outlines, lines) = (flat_paths(&slice.outlines), flat_paths(&slice.lines));
        CutObject { name: self.subject.scene.name(id), pen, outlines, triangles, lines }
    }
}

fn is_room(scene: &Scene, id: NodeId) -> bool {
    building::node_is(scene, id, Properties::is_room)
}

fn area_of(triangles: &[[DVec2; 3]]) -> f64 {
    triangles.iter().fold(0.0, |area, [a, b, c]| area + (b - a).perp_dot(c - a).abs() / 2.0)
}

/// The entries that have a colour, as far as the drawing has any of their objects.
fn legend_of(colouring: &Colouring, drawn: &[NodeId]) -> Legend {
    let drawn: crate::scene::IdSet = drawn.iter().copied().collect();
    let entries = colouring.entries.iter().filter(|entry| entry.objects.iter().any(|&id| drawn.contains(id)));
    Legend {
        title: colouring.title.clone(),
        entries: entries.filter_map(|entry| Some((entry.label.clone(), entry.colour?))).collect(),
    }
}

/// One file. Only a PDF takes several sheets, as its pages, and needs `lettering`.
pub fn to_bytes(sheets: &[Sheet], ending: &str, lettering: &Lettering) -> Result<Vec<u8>> {
    Ok(match (ending, sheets) {
        ("pdf", _) => pdf::write(sheets, lettering),
        ("dxf", [sheet]) => dxf::write(sheet)?.into_bytes(),
        (_, [sheet]) => svg::write(sheet)?.into_bytes(),
        _ => bail!("only a PDF holds several drawings"),
    })
}
