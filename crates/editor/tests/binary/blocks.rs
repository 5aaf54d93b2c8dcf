//! Scenes of boxes, and scans of them.

use std::fmt::Write;

use glam::DVec3;

#[derive(Clone, Copy)]
pub struct Block {
    pub name: &'static str,
    pub min: DVec3,
    pub size: DVec3,
}

const FACES: [[usize; 4]; 6] =
    [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

pub const fn block(name: &'static str, min: [f64; 3], size: [f64; 3]) -> Block {
    Block { name, min: DVec3::from_array(min), size: DVec3::from_array(size) }
}

/// Z is up. Its inside measures 5 by 4 by 2.5.
pub const ROOM: [Block; 6] = [
    block("Floor", [-0.2, -0.2, -0.2], [5.4, 4.4, 0.2]),
    block("South", [0.0, -0.2, 0.0], [5.0, 0.2, 2.5]),
    block("North", [0.0, 4.0, 0.0], [5.0, 0.2, 2.5]),
    block("West", [-0.2, -0.2, 0.0], [0.2, 4.4, 2.5]),
    block("East", [5.0, -0.2, 0.0], [0.2, 4.4, 2.5]),
    block("Column", [1.5, 1.0, 0.0], [0.3, 0.4, 2.5]),
];

impl Block {
    pub fn moved(self, by: [f64; 3]) -> Self {
        Self { min: self.min + DVec3::from(by), ..self }
    }

    fn corner(&self, number: usize) -> DVec3 {
        self.min + self.size * DVec3::from([1, 2, 4].map(|bit| f64::from(number & bit != 0)))
    }

    fn contains(&self, point: DVec3) -> bool {
        (point - self.min).cmpgt(DVec3::splat(-1e-6)).all()
            && (point - self.min).cmplt(self.size + 1e-6).all()
    }
}

/// With a `turn` of 1, each side is divided along its other diagonal.
pub fn obj(blocks: &[Block], turn: usize) -> String {
    let mut text = String::new();
    for block in blocks {
        writeln!(text, "o {}", block.name).unwrap();
        for corner in (0..8).map(|number| block.corner(number)) {
            writeln!(text, "v {} {} {}", corner.x, corner.y, corner.z).unwrap();
        }
        for face in FACES {
            let [a, b, c, d] = [0, 1, 2, 3].map(|corner| face[(corner + turn) % 4] as i32 - 8);
            writeln!(text, "f {a} {b} {c}\nf {a} {c} {d}").unwrap();
        }
    }
    text
}

/// Points on the faces that can be seen from within [`ROOM`], with 2 mm of noise.
pub fn scan(blocks: &[Block]) -> Vec<DVec3> {
    let (mut random, mut points) = (fastrand::Rng::with_seed(5), Vec::new());
    let inside = block("", [-0.1, -0.1, -0.1], [5.2, 4.2, 2.55]);
    for (own, face) in blocks.iter().flat_map(|block| FACES.map(|face| (block, face))) {
        let [start, right, _, up] = face.map(|number| own.corner(number));
        let normal = (right - start).cross(up - start);
        for _ in 0..(normal.length() * 300.0) as usize {
            let point = start + (right - start) * random.f64() + (up - start) * random.f64();
            let before = point + normal.normalize() * 0.01;
            if inside.contains(before) && !blocks.iter().any(|other| other.contains(before)) {
                points.push(point + normal.normalize() * (random.f64() - 0.5) * 0.004);
            }
        }
    }
    points
}

pub fn xyz(points: impl IntoIterator<Item = DVec3>) -> String {
    points.into_iter().map(|point| format!("{:.4} {:.4} {:.4}\n", point.x, point.y, point.z)).collect()
}
