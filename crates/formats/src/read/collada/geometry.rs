//! A `<mesh>`: its sources, and the primitives that index them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use glam::{DAffine3, DVec2, DVec3, Vec2};
use pluck_model::asset::{Smoothing, srgb_from_linear};
use pluck_model::geometry::normal_matrix;
use rustc_hash::FxHashMap;

use crate::lists::KeyedList;
use crate::read::polygons::{ABSENT, Corner, Polygons, fan_triangles, strip_triangles};
use crate::read::xml::{self, Element};

/// More indices for each corner than this is no real file's.
const MAX_STRIDE: usize = 256;

#[derive(Default)]
pub(super) struct Geometry {
    pub polygons: Polygons,
    /// For each material slot, the symbol that an instance binds a material to.
    pub symbols: KeyedList<String>,
    pub has_further_uvs: bool,
}

/// In the order of a layout's channels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Semantic {
    Position,
    Uv,
    Normal,
    Color,
}

/// Where a primitive finds one attribute.
#[derive(Clone, Copy)]
struct Channel {
    /// Which of a corner's indices is its own.
    offset: usize,
    /// Its source's place in the mesh's list.
    first: u32,
    count: u32,
}

#[derive(Default)]
struct Layout {
    stride: usize,
    channels: [Option<Channel>; 4],
}

#[derive(Default)]
struct MeshReader<'a> {
    /// Its `<source>` and `<vertices>` elements, by their ids.
    parts: FxHashMap<Cow<'a, str>, Element<'a>>,
    vertices: Option<Element<'a>>,
    loaded: FxHashMap<(usize, Semantic), Channel>,
    transform: DAffine3,
    has_linear_colors: bool,
    geometry: Geometry,
}

/// The set of texture coordinates that an instance binds to a material's symbol, where that is not set 0.
pub(super) type UvSets = BTreeMap<String, u32>;

/// `transform` is baked in.
pub(super) fn read(
    mesh: Element,
    transform: DAffine3,
    has_linear_colors: bool,
    uv_sets: &UvSets,
) -> Geometry {
    let parts = mesh.children().filter_map(|part| Some((part.attribute("id")?, part))).collect();
    let vertices = mesh.child("vertices");
    let mut reader = MeshReader { parts, vertices, transform, has_linear_colors, ..MeshReader::default() };
    const KINDS: [&str; 7] =
        ["triangles", "polylist", "polygons", "tristrips", "trifans", "lines", "linestrips"];
    let primitives: Vec<_> = mesh.children().filter(|child| KINDS.contains(&child.name())).collect();
    // All sources are loaded first, since colours add positions.
    let layouts: Vec<_> = primitives.iter().map(|&primitive| reader.layout(primitive, uv_sets)).collect();
    for (primitive, layout) in primitives.into_iter().zip(layouts) {
        reader.add_primitive(primitive, &layout);
    }
    reader.geometry
}

impl<'a> MeshReader<'a> {
    fn layout(&mut self, primitive: Element<'a>, uv_sets: &UvSets) -> Layout {
        let mut layout = Layout { stride: 1, ..Layout::default() };
        let mut inputs: Vec<_> = primitive.children_named("input").collect();
        let bound = primitive.attribute("material").and_then(|symbol| uv_sets.get(&*symbol).copied());
        let is_bound = |input: &Element| {
            bound.is_some() && input.integer("set") == bound && input.says("semantic", "TEXCOORD")
        };
        inputs.sort_by_key(|input| (!is_bound(input), input.integer("set")));
        for input in inputs {
            let offset = (input.integer("offset").unwrap_or(0) as usize).min(MAX_STRIDE);
            layout.stride = layout.stride.max(offset + 1);
            if !input.says("semantic", "VERTEX") {
                self.add_input(input, offset, &mut layout);
                continue;
            }
            let vertices = self.part(input).filter(|part| part.name() == "vertices").or(self.vertices);
            for shared in vertices.into_iter().flat_map(|vertices| vertices.children_named("input")).take(32)
            {
                self.add_input(shared, offset, &mut layout);
            }
        }
        layout
    }

    fn part(&self, input: Element) -> Option<Element<'a>> {
        self.parts.get(input.attribute("source")?.trim().trim_start_matches('#')).copied()
    }

    fn add_input(&mut self, input: Element, offset: usize, layout: &mut Layout) {
        let semantic = match input.attribute("semantic").as_deref() {
            Some("POSITION") => Semantic::Position,
            Some("TEXCOORD" | "UV") => Semantic::Uv,
            Some("NORMAL") => Semantic::Normal,
            Some("COLOR") => Semantic::Color,
            _ => return,
        };
        if layout.channels[semantic as usize].is_some() {
            self.geometry.has_further_uvs |= semantic == Semantic::Uv;
            return;
        }
        let Some(source) = self.part(input) else {
            self.geometry.polygons.faults.insert("a primitive names a source that doesn't exist");
            return;
        };
        let channel = match self.loaded.get(&(source.index, semantic)) {
            Some(&known) => known,
            None => self.load(source, semantic),
        };
        self.loaded.insert((source.index, semantic), channel);
        layout.channels[semantic as usize] = Some(Channel { offset, ..channel });
    }

    /// The counts that a file states are often wrong, so the array's own length counts.
    fn load(&mut self, source: Element, semantic: Semantic) -> Channel {
        let array = source.children().find(|child| matches!(child.name(), "float_array" | "int_array"));
        let values: Vec<_> = xml::numbers(array.map_or("", Element::text)).collect();
        let accessor = source.find("accessor");
        let stated = |name| accessor?.integer(name).map(|number| number as usize);
        let width = if semantic == Semantic::Uv { 2 } else { 3 };
        let stride = stated("stride").filter(|&stride| stride >= 2).unwrap_or(width);
        let rows = values.get(stated("offset").unwrap_or(0)..).unwrap_or_default().chunks_exact(stride);
        let vector = |row: &[f64]| DVec3::new(row[0], row[1], row.get(2).copied().unwrap_or(0.0));
        let (polygons, count) = (&mut self.geometry.polygons, rows.len());
        let end = match semantic {
            Semantic::Position if self.transform == DAffine3::IDENTITY => {
                append(&mut polygons.positions, rows.map(vector))
            }
            Semantic::Position => {
                append(&mut polygons.positions, rows.map(|row| self.transform.transform_point3(vector(row))))
            }
            Semantic::Uv => {
                append(&mut polygons.uvs, rows.map(|row| Vec2::new(row[0] as f32, row[1] as f32)))
            }
            Semantic::Normal => {
                let turn = normal_matrix(&self.transform.matrix3);
                append(&mut polygons.normals, rows.map(|row| (turn * vector(row)).as_vec3()))
            }
            Semantic::Color => {
                let color = |row: &[f64]| {
                    let stated = vector(row).as_vec3().to_array();
                    let [red, green, blue] =
                        if self.has_linear_colors { stated.map(srgb_from_linear) } else { stated };
                    [red, green, blue, row.get(3).map_or(1.0, |&alpha| alpha as f32)]
                };
                append(&mut polygons.colors, rows.map(color))
            }
        };
        Channel { offset: 0, first: (end - count) as u32, count: count as u32 }
    }

    fn add_primitive(&mut self, primitive: Element, layout: &Layout) {
        let symbol = primitive.attribute("material").unwrap_or_default().into_owned();
        let slot = self.geometry.symbols.index_of(symbol) as u32;
        let polygons = &mut self.geometry.polygons;
        for list in primitive.children_named("p") {
            add_list(primitive, layout.corners(list), slot, polygons);
        }
        for with_holes in primitive.children_named("ph") {
            let rings: Vec<_> = with_holes.children().map(|ring| layout.corners(ring).collect()).collect();
            add_polygon_with_holes(&rings, slot, polygons);
        }
    }
}

fn append<T>(list: &mut Vec<T>, more: impl Iterator<Item = T>) -> usize {
    list.extend(more);
    list.len()
}

impl Layout {
    fn corners(&self, list: Element) -> impl Iterator<Item = Corner> {
        let (mut words, mut row) = (list.text().split_ascii_whitespace(), vec![0; self.stride]);
        std::iter::from_fn(move || {
            for index in &mut row {
                // Some exporters write -1 for a corner without a texture coordinate.
                *index = words.next()?.parse().unwrap_or(ABSENT);
            }
            let [position, uv, normal, color] =
                self.channels.map(|channel| channel.map_or(ABSENT, |channel| channel.entry(&row)));
            Some(Corner { position, uv, normal, color })
        })
    }
}

impl Channel {
    fn entry(self, row: &[u32]) -> u32 {
        match row[self.offset] {
            index if index < self.count => self.first + index,
            ABSENT => ABSENT,
            // Past the end of every list, so that it is reported.
            _ => ABSENT - 1,
        }
    }
}

/// One `<p>` of a primitive.
fn add_list(primitive: Element, corners: impl Iterator<Item = Corner>, slot: u32, polygons: &mut Polygons) {
    let counts = primitive.children().take(32).find(|child| child.name() == "vcount");
    match (primitive.name(), counts) {
        ("polylist", Some(counts)) => {
            add_faces(corners, xml::numbers(counts.text()).map(|count| count as usize), slot, polygons)
        }
        ("triangles" | "polylist", _) => add_faces(corners, std::iter::repeat(3), slot, polygons),
        (kind, _) => add_run(kind, &corners.collect::<Vec<_>>(), slot, polygons),
    }
}

/// These lists can be very long, so they are never held whole.
fn add_faces(
    mut corners: impl Iterator<Item = Corner>,
    counts: impl Iterator<Item = usize>,
    slot: u32,
    polygons: &mut Polygons,
) {
    let mut face = Vec::new();
    for count in counts {
        face.clear();
        face.extend(corners.by_ref().take(count));
        if face.len() < count {
            if !face.is_empty() {
                polygons.faults.insert("a list of indices ends in the middle of a face, which is left out");
            }
            return;
        }
        polygons.add_face(&face, slot, Smoothing::Unstated);
    }
}

/// One polygon, strip or fan, or some lines.
fn add_run(kind: &str, corners: &[Corner], slot: u32, polygons: &mut Polygons) {
    let mut add_face = |face: &[Corner]| polygons.add_face(face, slot, Smoothing::Unstated);
    match kind {
        "polygons" => add_face(corners),
        "trifans" => fan_triangles(corners).for_each(|triangle| add_face(&triangle)),
        "tristrips" => {
            for [a, b, c] in strip_triangles(corners) {
                // Strips are joined by triangles that repeat a corner.
                if a.position != b.position && b.position != c.position && a.position != c.position {
                    add_face(&[a, b, c]);
                }
            }
        }
        "lines" => corners.chunks_exact(2).for_each(|line| polygons.add_line(line, slot)),
        _ => polygons.add_line(corners, slot),
    }
}

/// A mesh's faces have no holes, so this one becomes triangles. The first ring is the outline.
fn add_polygon_with_holes(rings: &[Vec<Corner>], slot: u32, polygons: &mut Polygons) {
    let corners = rings.concat();
    let position = |corner: &Corner| polygons.positions.get(corner.position as usize).copied();
    let points: Option<Vec<_>> =
        corners.iter().map(|corner| position(corner).filter(|at| at.is_finite())).collect();
    let is_sound = !rings.is_empty() && rings.iter().all(|ring| ring.len() >= 3);
    let Some(points) = points.filter(|_| is_sound) else {
        polygons.faults.insert("a polygon with holes is damaged; it is left out");
        return;
    };
    let offsets: Vec<_> = points.iter().map(|&point| point - points[0]).collect();
    let area: DVec3 = offsets[..rings[0].len()].windows(2).map(|edge| edge[0].cross(edge[1])).sum();
    let normal = area.normalize_or(DVec3::Z);
    let across = normal.any_orthonormal_vector();
    let flat: Vec<_> =
        offsets.iter().map(|at| DVec2::new(at.dot(across), at.dot(normal.cross(across)))).collect();
    let (mut hole_starts, mut end) = (Vec::new(), 0);
    for ring in &rings[..rings.len() - 1] {
        end += ring.len() as u32;
        hole_starts.push(end);
    }
    for triangle in pluck_model::asset::polygon::triangulate(&flat, &hole_starts) {
        polygons.add_face(&triangle.map(|index| corners[index as usize]), slot, Smoothing::Unstated);
    }
}
