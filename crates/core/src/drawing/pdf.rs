//! Sheets as the pages of a PDF, each of its paper's size, with a layer for each of theirs.
//!
//! The outline of each letter is put into the file, so text in any script looks the same everywhere, and
//! can be searched and copied.

use std::collections::BTreeMap;

use glam::{DVec2, Vec2};
use pdf_writer::types::{LineCapStyle, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};

use super::Sheet;
use super::sheet::{Mark, Shape, Text};
use super::svg::CAP_HEIGHT;
use crate::format::printable;

const POINTS_PER_MILLIMETRE: f32 = 72.0 / 25.4;
/// A simple font holds no more letters.
const FONT_LETTERS: usize = 256;

/// A letter, where the font's size is 1.
#[derive(Default)]
pub struct Glyph {
    pub advance: f32,
    pub outline: Vec<PathStep>,
}

pub enum PathStep {
    Move(Vec2),
    Line(Vec2),
    /// Two control points, and the end.
    Curve([Vec2; 3]),
}

/// Gives the shape of each letter.
pub type Lettering<'a> = dyn Fn(char) -> Glyph + 'a;

struct Writer {
    pdf: Pdf,
    next: Ref,
    /// Sorted. Each font has a run of them.
    letters: Vec<(char, Glyph)>,
    /// By name.
    layers: BTreeMap<String, Ref>,
}

pub(super) fn write(sheets: &[Sheet], lettering: &Lettering) -> Vec<u8> {
    let mut letters = BTreeMap::new();
    for mark in sheets.iter().flat_map(|sheet| &sheet.marks) {
        if let Shape::Text(text) = &mark.shape {
            printable(&text.words)
                .chars()
                .for_each(|letter| _ = letters.entry(letter).or_insert_with(|| lettering(letter)));
        }
    }
    let mut writer = Writer {
        pdf: Pdf::new(),
        next: Ref::new(1),
        letters: letters.into_iter().collect(),
        layers: BTreeMap::new(),
    };
    let [catalog, tree, info] = [(); 3].map(|()| writer.next.bump());
    let fonts: Vec<_> =
        (0..writer.letters.len().div_ceil(FONT_LETTERS)).map(|font| writer.font(font)).collect();
    let pages: Vec<_> = sheets.iter().map(|sheet| writer.page(sheet, tree, &fonts)).collect();
    let Writer { mut pdf, layers, .. } = writer;
    pdf.pages(tree).count(pages.len() as i32).kids(pages);
    for (name, &layer) in &layers {
        pdf.indirect(layer).dict().pair(Name(b"Type"), Name(b"OCG")).pair(Name(b"Name"), TextStr(name));
    }
    let mut root = pdf.catalog(catalog);
    // A viewer's "fit to page" would spoil the scale.
    root.pages(tree).insert(Name(b"ViewerPreferences")).dict().pair(Name(b"PrintScaling"), Name(b"None"));
    let mut optional = root.insert(Name(b"OCProperties")).dict();
    optional.insert(Name(b"OCGs")).array().items(layers.values());
    optional.insert(Name(b"D")).dict().insert(Name(b"Order")).array().items(layers.values());
    optional.finish();
    root.finish();
    pdf.document_info(info)
        .producer(TextStr("Pluck"))
        .title(TextStr(sheets.first().map_or("", |sheet| &sheet.title)));
    pdf.finish()
}

impl Writer {
    fn stream(&mut self, bytes: &[u8]) -> Ref {
        let id = self.next.bump();
        self.pdf
            .stream(id, &miniz_oxide::deflate::compress_to_vec_zlib(bytes, 3))
            .filter(Filter::FlateDecode);
        id
    }

    fn font(&mut self, number: usize) -> Ref {
        /// Glyphs are usually given in thousandths.
        const SIZE: f32 = 1000.0;
        let run = number * FONT_LETTERS..self.letters.len().min((number + 1) * FONT_LETTERS);
        let system = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
        let (mut to_unicode, mut shapes) = (UnicodeCmap::<u8>::new(Name(b"Letters"), system), Vec::new());
        for (code, index) in (0..=u8::MAX).zip(run.clone()) {
            let ((letter, glyph), mut content) = (&self.letters[index], Content::new());
            to_unicode.pair(code, *letter);
            content.start_shape_glyph(glyph.advance * SIZE, -SIZE, -SIZE, 2.0 * SIZE, 2.0 * SIZE);
            for step in &glyph.outline {
                match *step {
                    PathStep::Move(to) => content.move_to(to.x * SIZE, to.y * SIZE),
                    PathStep::Line(to) => content.line_to(to.x * SIZE, to.y * SIZE),
                    PathStep::Curve(points) => {
                        let [a, b, to] = points.map(|point| point * SIZE);
                        content.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y)
                    }
                };
            }
            if !glyph.outline.is_empty() {
                content.fill_nonzero();
            }
            shapes.push((format!("g{code}"), self.stream(&content.finish())));
        }
        let (to_unicode, id) = (self.stream(&to_unicode.finish()), self.next.bump());
        let mut font = self.pdf.type3_font(id);
        font.bbox(Rect::new(-0.2 * SIZE, -0.3 * SIZE, 1.2 * SIZE, SIZE));
        font.matrix([1.0 / SIZE, 0.0, 0.0, 1.0 / SIZE, 0.0, 0.0]);
        font.first_char(0).last_char((run.len() - 1) as u8).to_unicode(to_unicode);
        font.widths(self.letters[run].iter().map(|(_, glyph)| glyph.advance * SIZE));
        font.encoding_custom()
            .differences()
            .consecutive(0, shapes.iter().map(|(name, _)| Name(name.as_bytes())));
        font.char_procs().pairs(shapes.iter().map(|(name, shape)| (Name(name.as_bytes()), *shape)));
        id
    }

    fn page(&mut self, sheet: &Sheet, tree: Ref, fonts: &[Ref]) -> Ref {
        let mut content = Content::new();
        content.transform([POINTS_PER_MILLIMETRE, 0.0, 0.0, POINTS_PER_MILLIMETRE, 0.0, 0.0]);
        content.set_line_cap(LineCapStyle::RoundCap).set_line_join(LineJoinStyle::RoundJoin);
        let mut layers = Vec::new();
        for (layer, marks) in sheet.layers() {
            let name = layer.name();
            content.begin_marked_content_with_properties(Name(b"OC")).properties_named(Name(name.as_bytes()));
            marks.into_iter().for_each(|mark| self.draw(mark, &mut content));
            content.end_marked_content();
            layers.push((*self.layers.entry(name.clone()).or_insert_with(|| self.next.bump()), name));
        }
        let (contents, id) = (self.stream(&content.finish()), self.next.bump());
        let size = sheet.size.as_vec2() * POINTS_PER_MILLIMETRE;
        let mut page = self.pdf.page(id);
        page.parent(tree).media_box(Rect::new(0.0, 0.0, size.x, size.y)).contents(contents);
        let mut resources = page.resources();
        let font_names: Vec<_> = (0..fonts.len()).map(|number| format!("F{number}")).collect();
        resources
            .fonts()
            .pairs(font_names.iter().map(|name| Name(name.as_bytes())).zip(fonts.iter().copied()));
        resources
            .insert(Name(b"Properties"))
            .dict()
            .pairs(layers.iter().map(|(layer, name)| (Name(name.as_bytes()), *layer)));
        id
    }

    fn draw(&self, mark: &Mark, content: &mut Content) {
        let [red, green, blue] = mark.colour.map(|part| f32::from(part) / 255.0);
        match &mark.shape {
            Shape::Fill { rings, .. } => {
                _ = trace(content.set_fill_rgb(red, green, blue), rings, true).fill_even_odd()
            }
            Shape::Lines { paths, are_closed, weight } => {
                content.set_stroke_rgb(red, green, blue).set_line_width(*weight as f32);
                trace(content, paths, *are_closed).stroke();
            }
            Shape::Text(text) => self.write(text, content.set_fill_rgb(red, green, blue)),
        }
    }

    fn write(&self, text: &Text, content: &mut Content) {
        let number_of = |letter: char| self.letters.partition_point(|(known, _)| *known < letter);
        let numbers: Vec<_> = printable(&text.words).chars().map(number_of).collect();
        let (size, along) = ((text.height / CAP_HEIGHT) as f32, text.along.as_vec2());
        let width = numbers.iter().map(|&number| self.letters[number].1.advance).sum::<f32>() * size;
        let start = text.at.as_vec2() - along * if text.is_centred { width / 2.0 } else { 0.0 };
        content.begin_text().set_text_matrix([along.x, along.y, -along.y, along.x, start.x, start.y]);
        for run in numbers.chunk_by(|a, b| a / FONT_LETTERS == b / FONT_LETTERS) {
            let codes: Vec<_> = run.iter().map(|number| (number % FONT_LETTERS) as u8).collect();
            content.set_font(Name(format!("F{}", run[0] / FONT_LETTERS).as_bytes()), size).show(Str(&codes));
        }
        content.end_text();
    }
}

fn trace<'a>(content: &'a mut Content, paths: &[Vec<DVec2>], are_closed: bool) -> &'a mut Content {
    for path in paths {
        for (index, point) in path.iter().map(|point| point.as_vec2()).enumerate() {
            if index == 0 {
                content.move_to(point.x, point.y)
            } else {
                content.line_to(point.x, point.y)
            };
        }
        if are_closed {
            content.close_path();
        }
    }
    content
}
