//! The names and areas of the rooms that a section passes through, be they hidden or not.

use glam::{DVec2, DVec3, IVec2};
use rustc_hash::FxHashMap;

use super::{Drawing, Projection, Segment, area_of};
use crate::building;
use crate::camera::Cut;
use crate::component::Properties;
use crate::list::is_of_quantities;
use crate::list::properties::{flattened, in_unit};
use crate::scene::NodeId;
use crate::slice::Slice;
use crate::units::{Lengths, System, Unit};

/// The names under which files state a room's floor area, the best first.
const AREAS: [&str; 3] = ["NetFloorArea", "Area", "GrossFloorArea"];

#[derive(Clone)]
pub(super) struct Label {
    pub at: DVec2,
    /// How wide the room is there.
    pub room: f64,
    pub lines: Vec<String>,
    outlines: Vec<Vec<DVec2>>,
}

/// The lines of a drawing, by the squares of a coarse grid that they reach into.
pub(super) struct Obstacles {
    squares: FxHashMap<IVec2, Vec<Segment>>,
    side: f64,
}

impl Obstacles {
    /// `text_reach` is how far the text of a dimension reaches from its line.
    pub fn of(drawing: &Drawing, text_reach: f64) -> Self {
        let across = (drawing.rooms.len() as f64).sqrt();
        let side = (drawing.max - drawing.min).max_element() / across;
        let mut obstacles = Self { squares: FxHashMap::default(), side };
        let cut = drawing.cut.iter().flat_map(|object| sides_of(&object.outlines));
        let beyond = drawing.beyond.iter().flat_map(|(_, lines)| lines);
        let texts = drawing.labels.iter().map(|label| {
            [-1.5, 1.5].map(|side| label.at + (label.along.perp() + label.along * side) * text_reach)
        });
        for ends @ [from, to] in cut.chain(texts).chain(beyond.chain(&drawing.dimensions).copied()) {
            for square in obstacles.squares_under(from.min(to), from.max(to)) {
                obstacles.squares.entry(square).or_default().push(ends);
            }
        }
        obstacles
    }

    fn squares_under(&self, low: DVec2, high: DVec2) -> impl Iterator<Item = IVec2> + use<> {
        let [low, high] = [low, high].map(|corner| (corner / self.side).floor().as_ivec2());
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
    }

    /// The nearest place in its room at which no line runs through a label of this size, if there is one.
    pub fn clear_place(&self, label: &Label, size: DVec2) -> DVec2 {
        let half = size / 2.0;
        let is_clear = |&at: &DVec2| {
            let crosses = |[from, to]: Segment| {
                let across = (to - from).perp();
                (from.min(to).cmplt(at + half) & from.max(to).cmpgt(at - half)).all()
                    && (at - from).dot(across).abs() < half.dot(across.abs())
            };
            let near =
                self.squares_under(at - half, at + half).filter_map(|square| self.squares.get(&square));
            crossings(&label.outlines, at).filter(|&x| x > 0.0).count() % 2 == 1
                && !sides_of(&label.outlines).chain(near.flatten().copied()).any(crosses)
        };
        let mut steps: Vec<_> = (-8..=8).flat_map(|y| (-8..=8).map(move |x| IVec2::new(x, y))).collect();
        steps.sort_by_key(|step| step.length_squared());
        let mut places = steps.into_iter().map(|step| label.at + step.as_dvec2() * half.min_element());
        places.find(is_clear).unwrap_or(label.at)
    }
}

fn sides_of(rings: &[Vec<DVec2>]) -> impl Iterator<Item = Segment> {
    rings.iter().flat_map(|ring| crate::geometry::sides_of(ring))
}

/// How far to the right of a point each side is that passes level with it.
fn crossings(rings: &[Vec<DVec2>], at: DVec2) -> impl Iterator<Item = f64> {
    let spanning = sides_of(rings).filter(move |[from, to]| (from.y > at.y) != (to.y > at.y));
    spanning.map(move |[from, to]| from.x + (to.x - from.x) * (at.y - from.y) / (to.y - from.y) - at.x)
}

pub(super) fn labels(projection: &Projection) -> Vec<Label> {
    let (scene, Some(cut)) = (projection.subject.scene, projection.subject.cut) else { return Vec::new() };
    let label = |id: NodeId| {
        // The rooms of a hidden storey go with it.
        scene.parent(id).is_none_or(|parent| !scene.placement(parent).flags.hidden).then_some(())?;
        let filled = Cut { is_filled: true, ..cut };
        let slices = Slice::all_of(&scene.shape(id)?.mesh, &scene.placement(id).world, &filled);
        let room =
            projection.cut_object(id, slices.iter().find(|slice| slice.normal == -projection.forward)?);
        let (at, width) = roomiest_place(&room.triangles, &room.outlines)?;
        let properties = scene.component::<Properties>(id)?;
        let long_name = properties.text("LongName").filter(|&name| !room.name.contains(name));
        let mut lines = vec![long_name.map_or(room.name.to_string(), |name| format!("{} {name}", room.name))];
        if projection.is_plan() {
            lines.push(area_text(floor_area(projection, id), projection));
        }
        Some(Label { at, room: width, lines, outlines: room.outlines })
    };
    building::rooms(scene).into_iter().filter_map(label).collect()
}

/// The file's own figure, so that the plan agrees with the schedule. Without one, what the body covers.
fn floor_area(projection: &Projection, id: NodeId) -> f64 {
    let (scene, sky) = (projection.subject.scene, projection.subject.up.unit());
    let properties = in_unit(scene, id, Some(projection.subject.metres_per_unit)).unwrap_or_default();
    let stated = AREAS.into_iter().find_map(|wanted| {
        flattened(properties.iter())
            .find(|&(set, name, _)| name == wanted && is_of_quantities(set))?
            .2
            .as_f64()
            .filter(|&area| area > 0.0)
    });
    stated.unwrap_or_else(|| {
        let (Some(shape), world) = (scene.shape(id), scene.placement(id).world) else { return 0.0 };
        let seen_from_above = |[a, b, c]: [DVec3; 3]| {
            (world.matrix3 * (b - a)).cross(world.matrix3 * (c - a)).dot(sky).abs() / 2.0
        };
        // The floor and the ceiling each count once.
        (0..shape.mesh.triangle_count())
            .map(|triangle| seen_from_above(shape.mesh.primitive_positions(triangle)))
            .sum::<f64>()
            / 2.0
    })
}

/// In square metres or square feet, to a hundredth.
fn area_text(area: f64, projection: &Projection) -> String {
    let is_imperial = projection.subject.lengths.unit.is_some_and(Unit::is_imperial);
    let lengths = Lengths::new(Some(1.0), if is_imperial { System::Imperial } else { System::Metric });
    let factor = projection.subject.metres_per_unit * lengths.factor;
    format!("{:.2}{}²", area * factor.powi(2), lengths.suffix())
}

/// The room's middle if that is well clear of its walls, or else the clearest place, and the width there.
fn roomiest_place(triangles: &[[DVec2; 3]], outlines: &[Vec<DVec2>]) -> Option<(DVec2, f64)> {
    const TRIED: usize = 64;
    let clearance = |at: DVec2| {
        let distance = |[from, to]: Segment| {
            from.lerp(to, ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
                .distance(at)
        };
        let is_inside = crossings(outlines, at).filter(|&x| x > 0.0).count() % 2 == 1;
        if is_inside { sides_of(outlines).map(distance).fold(f64::INFINITY, f64::min) } else { 0.0 }
    };
    let centre_of = |corners: &[DVec2; 3]| corners.iter().sum::<DVec2>() / 3.0;
    let middle = triangles.iter().map(|corners| centre_of(corners) * area_of(&[*corners])).sum::<DVec2>()
        / area_of(triangles);
    let mut largest = triangles.to_vec();
    largest.sort_by(|a, b| area_of(&[*b]).total_cmp(&area_of(&[*a])));
    let others = largest
        .iter()
        .take(TRIED)
        .flat_map(|corners @ &[a, b, c]| [centre_of(corners), a.midpoint(b), b.midpoint(c), c.midpoint(a)]);
    let scored = others.map(|at| (clearance(at), at)).chain([(clearance(middle) * 1.3, middle)]);
    let (_, at) = scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(clearance, _)| *clearance > 0.0)?;
    Some((at, 2.0 * crossings(outlines, at).map(f64::abs).fold(f64::INFINITY, f64::min)))
}
