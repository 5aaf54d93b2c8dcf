//! A drawing on paper: its scale and place, and the marks that show it, with their weights and layers.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use glam::DVec2;

use super::paper::round_number;
use super::rooms::Obstacles;
use super::title_block::{self, BORDER, LEGEND_WIDTH, STRIP_HEIGHT};
use super::{CutObject, Drawing, Paper, Pen, scale_text};

// In millimetres. The weights are those of ISO 128.
pub(super) const TEXT_HEIGHT: f64 = 2.5;
pub(super) const THIN: f64 = 0.13;
const FINE: f64 = 0.18;
pub(super) const MEDIUM: f64 = 0.25;
const THICK: f64 = 0.35;
const TICK: f64 = 1.0;
/// Between the drawing and the border.
const MARGIN: f64 = 8.0;
/// About how wide a letter is, for its capitals' height.
pub(super) const LETTER_WIDTH: f64 = 0.78;

pub(super) const BLACK: [u8; 3] = [0; 3];
pub(super) const WHITE: [u8; 3] = [255; 3];
/// The starts of the classes whose cut is dark and heavy, as that of any object without a class is.
const STRUCTURE: [&str; 12] = [
    "IfcWall",
    "IfcSlab",
    "IfcRoof",
    "IfcColumn",
    "IfcBeam",
    "IfcFooting",
    "IfcPile",
    "IfcStair",
    "IfcRamp",
    "IfcChimney",
    "IfcBuildingElementPart",
    "IfcSite",
];

#[derive(Clone, Debug, Default)]
pub struct SheetOptions {
    /// The 100 of 1:100. Without one, it is the largest usual scale that fits the paper.
    pub scale: Option<f64>,
    /// Without one it is A3, or the smallest that holds the drawing at the chosen scale.
    pub paper: Option<Paper>,
    /// The name of the project or of its file.
    pub project: String,
    /// Whether each class has layers of its own.
    pub has_class_layers: bool,
}

/// In millimetres from the lower left corner.
pub struct Sheet {
    pub scale: f64,
    pub size: DVec2,
    /// Empty if it is larger than any.
    pub paper: &'static str,
    pub(super) title: String,
    /// In the order in which they are drawn.
    pub(super) marks: Vec<Mark>,
    pub(super) metres_per_unit: f64,
    /// The point of the drawing, in scene units, at the sheet's corner.
    origin: DVec2,
    has_class_layers: bool,
}

pub(super) struct Mark {
    pub layer: Layer,
    /// The name of the object that it shows.
    pub name: Option<Arc<str>>,
    pub colour: [u8; 3],
    pub shape: Shape,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Layer {
    pub kind: LayerKind,
    pub class: Option<Arc<str>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LayerKind {
    Fill,
    Cut,
    Beyond,
    Points,
    Rooms,
    Dimensions,
    Sheet,
}

pub(super) enum Shape {
    /// The same area twice, for formats that fill rings and for those that don't.
    Fill {
        rings: Vec<Vec<DVec2>>,
        triangles: Vec<[DVec2; 3]>,
    },
    Lines {
        paths: Vec<Vec<DVec2>>,
        are_closed: bool,
        weight: f64,
    },
    Text(Text),
}

pub(super) struct Text {
    /// The start of its baseline, or the middle.
    pub at: DVec2,
    pub is_centred: bool,
    pub along: DVec2,
    /// Of its capitals.
    pub height: f64,
    pub words: String,
}

impl Shape {
    pub(super) fn open_lines(paths: Vec<Vec<DVec2>>, weight: f64) -> Self {
        Self::Lines { paths, are_closed: false, weight }
    }

    /// Level, with the middle of its baseline `at` that point.
    pub(super) fn centred(at: DVec2, height: f64, words: String) -> Self {
        Self::Text(Text { at, is_centred: true, along: DVec2::X, height, words })
    }
}

impl Pen {
    pub(super) fn is_structure(&self) -> bool {
        self.class.as_ref().is_none_or(|class| STRUCTURE.iter().any(|start| class.starts_with(start)))
    }
}

impl Layer {
    /// Such as `CUT`, or `CUT-IfcWall`.
    pub(super) fn name(&self) -> String {
        let kind = ["FILL", "CUT", "BEYOND", "POINTS", "ROOMS", "DIMENSIONS", "SHEET"][self.kind as usize];
        let class = self
            .class
            .iter()
            .flat_map(|class| ['-'].into_iter().chain(class.chars().filter(char::is_ascii_alphanumeric)));
        kind.chars().chain(class).collect()
    }
}

impl Sheet {
    /// It fails if a drawing doesn't fit the chosen paper at the chosen scale.
    pub fn of_all(drawings: &[Drawing], options: &SheetOptions) -> Result<Vec<Self>> {
        drawings.iter().map(|drawing| Self::of(drawing, options)).collect()
    }

    fn of(drawing: &Drawing, options: &SheetOptions) -> Result<Self> {
        let mut sheet = Self::blank(drawing, options)?;
        for room in &drawing.tints {
            sheet.add_fill(room, room.pen.colour.unwrap_or([226, 238, 246]));
        }
        for (pen, lines) in &drawing.beyond {
            let colour = pen.colour.map_or(BLACK, |colour| colour.map(|part| (f32::from(part) * 0.7) as u8));
            let paths = lines.iter().map(|ends| sheet.placed(ends)).collect();
            let weight = if pen.colour.is_some() { FINE } else { THIN };
            sheet.add(LayerKind::Beyond, pen, None, colour, Shape::open_lines(paths, weight));
        }
        for object in &drawing.cut {
            let usual = if object.pen.is_structure() { [85, 87, 94] } else { WHITE };
            sheet.add_fill(object, object.pen.colour.unwrap_or(usual));
        }
        for object in &drawing.cut {
            let weight = if object.pen.is_structure() { THICK } else { FINE };
            for (paths, are_closed) in [(&object.outlines, true), (&object.lines, false)] {
                if !paths.is_empty() {
                    let paths = paths.iter().map(|path| sheet.placed(path)).collect();
                    let shape = Shape::Lines { paths, are_closed, weight };
                    sheet.add(LayerKind::Cut, &object.pen, Some(&object.name), BLACK, shape);
                }
            }
        }
        if !drawing.dots.is_empty() {
            // A line of no length shows as its round ends.
            let paths = drawing.dots.iter().map(|&dot| sheet.placed(&[dot, dot])).collect();
            sheet.annotate(LayerKind::Points, [214, 48, 48], Shape::open_lines(paths, 0.25));
        }
        sheet.add_room_labels(drawing);
        sheet.add_dimensions(drawing);
        title_block::add(&mut sheet, drawing, &options.project);
        Ok(sheet)
    }

    /// One with its scale and paper, and no marks yet.
    fn blank(drawing: &Drawing, options: &SheetOptions) -> Result<Self> {
        let millimetres = (drawing.max - drawing.min) * drawing.metres_per_unit * 1000.0;
        let legend = if drawing.legend.is_some() { LEGEND_WIDTH } else { 0.0 };
        let taken = DVec2::new(legend, STRIP_HEIGHT) + 2.0 * (BORDER + MARGIN);
        let least_scale = |size: DVec2| (millimetres / (size - taken)).max_element();
        let either_way = |paper: Paper| {
            [paper.size, DVec2::new(paper.size.y, paper.size.x)].map(|size| (paper.name, size))
        };
        let papers = options.paper.map_or(Paper::ALL[Paper::USUAL].to_vec(), |paper| vec![paper]);
        let [lying, standing] = either_way(papers[0]).map(|(_, size)| least_scale(size));
        let fitting = round_number(lying.min(standing));
        let scale = options.scale.unwrap_or(fitting);
        let found = papers.iter().copied().flat_map(either_way).find(|&(_, size)| least_scale(size) <= scale);
        ensure!(
            found.is_some() || options.paper.is_none(),
            "at {} the drawing doesn't fit {}; at {} it does",
            scale_text(scale),
            papers[0].name,
            scale_text(fitting)
        );
        let (paper, size) =
            found.unwrap_or(("", (millimetres / scale + taken).ceil().max(Paper::ALL[0].size)));
        let mut sheet = Self {
            scale,
            size,
            paper,
            title: drawing.title.clone(),
            marks: Vec::new(),
            metres_per_unit: drawing.metres_per_unit,
            origin: DVec2::ZERO,
            has_class_layers: options.has_class_layers,
        };
        let middle = (size + DVec2::new(-legend, STRIP_HEIGHT)) / 2.0;
        sheet.origin = drawing.min.midpoint(drawing.max) - middle * sheet.units_per_millimetre();
        Ok(sheet)
    }

    /// The marks of each layer. Layers come in the order of their first marks.
    pub(super) fn layers(&self) -> Vec<(&Layer, Vec<&Mark>)> {
        let (mut layers, mut places) = (Vec::<(&Layer, Vec<&Mark>)>::new(), BTreeMap::new());
        for mark in &self.marks {
            let place = *places.entry(&mark.layer).or_insert_with(|| {
                layers.push((&mark.layer, Vec::new()));
                layers.len() - 1
            });
            layers[place].1.push(mark);
        }
        layers
    }

    /// Scene units to a millimetre of paper.
    pub(super) fn units_per_millimetre(&self) -> f64 {
        self.scale / 1000.0 / self.metres_per_unit
    }

    /// The point of the drawing, in scene units, at a point of the paper.
    pub(super) fn in_scene(&self, point: DVec2) -> DVec2 {
        self.origin + point * self.units_per_millimetre()
    }

    fn place(&self, point: DVec2) -> DVec2 {
        (point - self.origin) / self.units_per_millimetre()
    }

    fn placed(&self, points: &[DVec2]) -> Vec<DVec2> {
        points.iter().map(|&point| self.place(point)).collect()
    }

    fn add(&mut self, kind: LayerKind, pen: &Pen, name: Option<&Arc<str>>, colour: [u8; 3], shape: Shape) {
        let layer = Layer { kind, class: pen.class.clone().filter(|_| self.has_class_layers) };
        self.marks.push(Mark { layer, name: name.cloned(), colour, shape });
    }

    /// Adds what belongs to no object.
    pub(super) fn annotate(&mut self, kind: LayerKind, colour: [u8; 3], shape: Shape) {
        self.add(kind, &Pen::default(), None, colour, shape);
    }

    fn add_fill(&mut self, object: &CutObject, colour: [u8; 3]) {
        if !object.triangles.is_empty() {
            let rings = object.outlines.iter().map(|ring| self.placed(ring)).collect();
            let triangles =
                object.triangles.iter().map(|corners| corners.map(|corner| self.place(corner))).collect();
            let shape = Shape::Fill { rings, triangles };
            self.add(LayerKind::Fill, &object.pen, Some(&object.name), colour, shape);
        }
    }

    fn add_room_labels(&mut self, drawing: &Drawing) {
        let text_reach = (TICK + TEXT_HEIGHT) * self.units_per_millimetre();
        let obstacles = LazyCell::new(|| Obstacles::of(drawing, text_reach));
        for label in &drawing.rooms {
            let longest = label.lines.iter().map(|line| line.chars().count()).max().unwrap_or(1) as f64;
            // Smaller in a narrow room, as far as it can still be read.
            let height = (0.9 * label.room / self.units_per_millimetre() / (longest * LETTER_WIDTH))
                .clamp(1.2, TEXT_HEIGHT);
            let size = DVec2::new(longest * LETTER_WIDTH + 0.6, 1.6 * label.lines.len() as f64) * height;
            let middle = obstacles.clear_place(label, size * self.units_per_millimetre());
            let top = self.place(middle) + DVec2::Y * height * (0.8 * label.lines.len() as f64 - 1.3);
            for (index, words) in label.lines.iter().enumerate() {
                let at = top - DVec2::Y * height * 1.6 * index as f64;
                self.annotate(LayerKind::Rooms, BLACK, Shape::centred(at, height, words.clone()));
            }
        }
    }

    /// Each has a slanted tick at both ends, and its label stands clear of its line.
    fn add_dimensions(&mut self, drawing: &Drawing) {
        let lines: Vec<_> =
            drawing.thin_lines.iter().chain(&drawing.dimensions).map(|ends| self.placed(ends)).collect();
        let mut ticks = Vec::new();
        for ends in &lines[drawing.thin_lines.len()..] {
            let along = (ends[1] - ends[0]).normalize_or_zero();
            let tick = (along + along.perp()) * TICK * 0.7;
            ticks.extend(ends.iter().map(|end| vec![end - tick, end + tick]));
        }
        for (paths, weight) in
            [(lines, THIN), (ticks, THICK)].into_iter().filter(|(paths, _)| !paths.is_empty())
        {
            self.annotate(LayerKind::Dimensions, BLACK, Shape::open_lines(paths, weight));
        }
        for label in &drawing.labels {
            let (at, words) = (self.place(label.at) + label.along.perp() * TICK, label.text.clone());
            let text = Text { at, is_centred: true, along: label.along, height: TEXT_HEIGHT, words };
            self.annotate(LayerKind::Dimensions, BLACK, Shape::Text(text));
        }
    }
}
