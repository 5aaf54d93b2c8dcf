//! The id of an asset.
//!
//! It is a digest and not a stored number, so it holds for the next export of a file, as a script needs. An
//! autosave also tells by it what it has already written.

use std::fmt;
use std::io::{self, Write};

use pluck_model::asset::{Image, Material, Mesh};
use xxhash_rust::xxh3::Xxh3Default;

use super::materials::MaterialRecord;
use super::{meshes, version_2};

/// The identity of a mesh, a material or an image: a digest of all that a project saves of it.
///
/// Assets never change, so an asset has the same id after saving, in another window, and in the next
/// export of its file. It prints as 32 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AssetId(pub(super) u128);

impl AssetId {
    /// The id of a material. The first call for each of its images reads that image's bytes.
    pub fn of_material(material: &Material) -> Self {
        let mut images = Vec::new();
        let record = MaterialRecord::of(material, |image| {
            images.push(Self::of_image(image).0);
            0
        });
        Self::of_bytes(|out| Ok(serde_json::to_writer(out, &(record, images))?))
    }

    /// The id that release 0.2 gave a material, which scripts hold.
    pub fn of_version_2_material(material: &Material) -> Self {
        let mut images = Vec::new();
        let record = version_2::Record::of(material, &mut |image| images.push(Self::of_image(image).0));
        Self::of_bytes(|out| Ok(serde_json::to_writer(out, &(record, images))?))
    }

    pub(super) fn of_mesh(mesh: &Mesh) -> Self {
        Self::of_bytes(|out| meshes::write(out, mesh.data()))
    }

    pub(super) fn of_image(image: &Image) -> Self {
        Self::of_bytes(|out| write!(out, "{} {}", image.digest(), image.name()))
    }

    fn of_bytes(write: impl FnOnce(&mut Xxh3Default) -> io::Result<()>) -> Self {
        let mut digest = Xxh3Default::new();
        write(&mut digest).expect("a digest takes any bytes");
        Self(digest.digest128())
    }
}

impl fmt::Display for AssetId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}
