//! The base materials and the textures of a 3MF file.

use std::collections::hash_map::Entry;
use std::io::{self, Write};
use std::sync::Arc;

use pluck_model::asset::{Image, Material, Wrap};
use rustc_hash::FxHashMap;

use crate::images;
use crate::output::Job;
use crate::write::plain_meshes::{color_bytes, material_color, tinted};
use crate::write::xml::escaped;

/// The id of the one group of base materials. The textures have the next ones.
pub(super) const MATERIALS_ID: usize = 1;

pub(super) struct Properties<'a> {
    materials: Vec<&'a Material>,
    /// By a material's address.
    uses: FxHashMap<usize, MaterialUse>,
    pub textures: Vec<Texture>,
}

#[derive(Clone, Copy)]
pub(super) struct MaterialUse {
    /// Its place among the base materials.
    pub index: usize,
    pub texture_id: Option<usize>,
}

pub(super) struct Texture {
    pub part: String,
    pub image: Arc<Image>,
    wraps: [Wrap; 2],
}

impl<'a> Properties<'a> {
    pub(super) fn of(materials: &[&'a Arc<Material>], job: &mut Job) -> io::Result<Self> {
        let (mut uses, mut textures, mut ids) = (FxHashMap::default(), Vec::new(), FxHashMap::default());
        for (index, material) in materials.iter().enumerate() {
            let mut texture_id = None;
            if let Some(map) = material.color_map() {
                if let Some(image) = map.image.as_ref().filter(|image| image.summary().is_ok()) {
                    let tint = visible_tint(material);
                    let key = (Arc::as_ptr(image), map.layout.wraps, tint.map(color_bytes));
                    if let Entry::Vacant(place) = ids.entry(key) {
                        textures.push(Texture::of(image, tint, map.layout.wraps, textures.len())?);
                        place.insert(MATERIALS_ID + textures.len());
                    }
                    texture_id = Some(ids[&key]);
                } else {
                    job.note(format!("texture {} is missing or damaged, and is left out", map.path));
                }
            }
            uses.insert(Arc::as_ptr(material).addr(), MaterialUse { index, texture_id });
        }
        Ok(Self { materials: materials.iter().map(|material| &***material).collect(), uses, textures })
    }

    /// A file without colours is left to the slicer's own.
    pub(super) fn is_plain(&self) -> bool {
        self.materials.iter().all(|material| **material == *Material::plain())
    }

    pub(super) fn use_of(&self, material: &Arc<Material>) -> MaterialUse {
        self.uses[&Arc::as_ptr(material).addr()]
    }

    pub(super) fn first_free_id(&self) -> usize {
        MATERIALS_ID + self.textures.len() + 1
    }

    pub(super) fn write(&self, output: &mut impl Write) -> io::Result<()> {
        if !self.is_plain() {
            writeln!(output, r#"<basematerials id="{MATERIALS_ID}">"#)?;
            for material in &self.materials {
                let color = hexadecimal(color_bytes(material_color(material)));
                writeln!(output, r#"<base name="{}" displaycolor="{color}"/>"#, escaped(&material.name))?;
            }
            writeln!(output, "</basematerials>")?;
        }
        for (Texture { part, wraps, .. }, id) in self.textures.iter().zip(MATERIALS_ID + 1..) {
            let kind = if part.ends_with("png") { "png" } else { "jpeg" };
            let [across, up] = wraps.map(|wrap| match wrap {
                Wrap::Repeat => "wrap",
                Wrap::Clamp => "clamp",
                Wrap::Mirror => "mirror",
            });
            let styles = format!(r#"tilestyleu="{across}" tilestylev="{up}""#);
            writeln!(
                output,
                r#"<m:texture2d id="{id}" path="/{part}" contenttype="image/{kind}" {styles}/>"#
            )?;
        }
        Ok(())
    }
}

/// A grey that is nearly white is not worth encoding a photograph again for.
fn visible_tint(material: &Material) -> Option<[f32; 4]> {
    let [red, green, blue] = material.color.srgb();
    (red != green || green != blue || red < 0.85).then_some([red, green, blue, 1.0])
}

impl Texture {
    /// 3MF takes only PNG and JPEG, and a texture takes the place of its material's colour.
    fn of(image: &Arc<Image>, tint: Option<[f32; 4]>, wraps: [Wrap; 2], number: usize) -> io::Result<Self> {
        let with_tint = tint.and_then(|tint| images::recolored(image, |texel| tinted(texel, tint.into())));
        let image = with_tint.as_ref().unwrap_or(image);
        let is_jpeg = image.bytes().starts_with(b"\xff\xd8\xff");
        let is_allowed = is_jpeg || image.bytes().starts_with(b"\x89PNG");
        let image = if is_allowed { image.clone() } else { images::as_png(image)? };
        let part = format!("3D/Textures/texture{number}.{}", if is_jpeg { "jpg" } else { "png" });
        Ok(Self { part, image, wraps })
    }
}

pub(super) fn hexadecimal([red, green, blue, alpha]: [u8; 4]) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}{alpha:02X}")
}
