//! Small scenes of boxes, as OBJ text, and outlines of scenes.

use std::fmt::Write;
use std::path::Path;

use glam::DVec3;
use pluck_core::format::{self, Progress};
use pluck_core::geometry::Aabb;
use pluck_core::model::Model;

/// A name (a slash makes it a part of an object), a centre and a size.
pub type Block = (&'static str, [f64; 3], [f64; 3]);

/// Seen from the front, Middle hides Behind, and Wall is behind them both.
pub const ROW: [Block; 5] = [
    ("Left", [-3.0, 0.0, 0.0], [1.0; 3]),
    ("Stack/Middle", [0.0, 0.0, 1.0], [1.5; 3]),
    ("Stack/Behind", [0.0, 0.0, -1.0], [0.5; 3]),
    ("Right", [3.0, 0.0, 0.0], [1.0; 3]),
    ("Wall", [0.0, 0.0, -3.0], [2.5, 2.5, 0.1]),
];

pub fn obj(blocks: &[Block]) -> String {
    let (mut text, mut current) = (String::new(), "");
    for &(name, center, size) in blocks {
        let (object, part) = name.split_once('/').unwrap_or((name, name));
        if std::mem::replace(&mut current, object) != object {
            writeln!(text, "o {object}").unwrap();
        }
        writeln!(text, "g {part}").unwrap();
        for DVec3 { x, y, z } in Aabb::around(center.into(), DVec3::from(size) / 2.0).corners() {
            writeln!(text, "v {x} {y} {z}").unwrap();
        }
        text += "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n";
    }
    text
}

/// The hierarchy on one line, with a dot for each level.
pub fn outline_of(model: &Model) -> String {
    let lines =
        (0..model.nodes.len()).map(|node| ".".repeat(model.path(node).len() - 1) + &model.nodes[node].name);
    lines.collect::<Vec<_>>().join(", ")
}

pub fn outline_on_disk(path: &Path) -> String {
    outline_of(&format::read(path, &Progress::default()).unwrap())
}

/// Two readings of a file are different sources, however alike.
pub fn without_origins(mut model: Model) -> Vec<pluck_core::model::Node> {
    model.nodes.iter_mut().for_each(|node| node.origin = None);
    model.nodes
}
