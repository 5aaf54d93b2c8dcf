//! Clouds of points from scanners: E57, and the text formats PTX, PTS and XYZ.

pub(crate) mod e57;
mod rows;
pub(super) mod shading;
pub(crate) mod text;

use glam::{DAffine3, DVec3};
use pluck_model::asset::{Attribute, ComponentType, MeshData};

use self::shading::{Shading, Tones};
use super::builder::{ModelBuilder, ROOT};
use crate::Error;

/// The points that a scanner took from one place.
#[derive(Default)]
struct Scan {
    name: Option<String>,
    /// Takes its points to the file's space.
    pose: DAffine3,
    positions: Vec<DVec3>,
    /// Empty, or one for each position, on any scale.
    colors: Vec<[f32; 4]>,
    /// Empty, or one for each position.
    intensities: Vec<f32>,
    normals: Vec<glam::Vec3>,
}

impl Scan {
    fn tones(&self) -> Tones<'_> {
        Tones { positions: &self.positions, intensities: &self.intensities, pose: self.pose }
    }

    fn append(&mut self, other: &mut Self) {
        self.positions.append(&mut other.positions);
        self.colors.append(&mut other.colors);
        self.intensities.append(&mut other.intensities);
        self.normals.append(&mut other.normals);
    }
}

/// Adds an object for each scan that has points.
fn add_scans(mut scans: Vec<Scan>, builder: &mut ModelBuilder) -> Result<(), Error> {
    scans.retain(|scan| !scan.positions.is_empty());
    for scan in &mut scans {
        // A scanner without a camera writes black.
        if scan.colors.iter().all(|color| color[..3].iter().all(|&part| part <= 0.0)) {
            scan.colors = Vec::new();
        }
    }
    let without_colors = scans.iter().filter(|scan| scan.colors.is_empty());
    let shading = Shading::of(&without_colors.map(Scan::tones).collect::<Vec<_>>());
    let is_alone = scans.len() == 1;
    for (mut scan, number) in scans.into_iter().zip(1..) {
        if scan.colors.is_empty() {
            scan.colors = shading.colors(&scan.tones());
        } else {
            super::colors::settle(&mut scan.colors);
        }
        let unnamed = || if is_alone { builder.source.stem() } else { format!("Scan {number}") };
        let name = scan.name.filter(|name| !name.trim().is_empty()).unwrap_or_else(unnamed);
        let node = builder.add_node(name, ROOT, scan.pose)?;
        let mut data = MeshData { positions: scan.positions, colors: scan.colors, ..MeshData::default() };
        data.positions.shrink_to_fit();
        if !scan.intensities.is_empty() {
            let mut field = Attribute::field("intensity", ComponentType::F32);
            field.array.values = scan.intensities;
            data.attributes.push(field);
        }
        if !scan.normals.is_empty() {
            data.normals = scan.normals;
            data.corner_normals = pluck_model::asset::CornerIndices::SameAsPosition;
        }
        builder.set_cloud(node, data)?;
    }
    Ok(())
}
