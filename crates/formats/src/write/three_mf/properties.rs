//! The base materials and the textures of a 3MF file.

use std::io::{self, Write};
use std::sync::Arc;

use pluck_model::asset::{Image, Material};
use rustc_hash::FxHashMap;

use crate::output::Job;
use crate::write::images;
use crate::write::plain_meshes::{color_bytes, material_color};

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
    is_clamped: bool,
}

impl<'a> Properties<'a> {
    pub(super) fn of(materials: &[&'a Arc<Material>], job: &mut Job) -> io::Result<Self> {
        let (mut uses, mut textures, mut ids) = (FxHashMap::default(), Vec::new(), FxHashMap::default());
        for (index, material) in materials.iter().enumerate() {
            let mut texture_id = None;
            if let Some(map) = &material.color_map {
                let image = map.image.as_ref().filter(|image| image.summary().is_ok());
                if let Some(image) = image.filter(|image| !ids.contains_key(&Arc::as_ptr(image))) {
                    textures.push(Texture::of(image, map.clamp, textures.len())?);
                    ids.insert(Arc::as_ptr(image), MATERIALS_ID + textures.len());
                }
                texture_id = image.map(|image| ids[&Arc::as_ptr(image)]);
                if image.is_none() {
                    job.note(format!("texture {} is missing or damaged, and is left out", map.path));
                } else if material.tint() != [1.0; 3] && material.color[0] != material.color[2] {
                    job.note("in 3MF a texture takes the place of its material's colour");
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
        for (Texture { part, is_clamped, .. }, id) in self.textures.iter().zip(MATERIALS_ID + 1..) {
            let kind = if part.ends_with("png") { "png" } else { "jpeg" };
            let style = if *is_clamped { "clamp" } else { "wrap" };
            let styles = format!(r#"tilestyleu="{style}" tilestylev="{style}""#);
            writeln!(
                output,
                r#"<m:texture2d id="{id}" path="/{part}" contenttype="image/{kind}" {styles}/>"#
            )?;
        }
        Ok(())
    }
}

impl Texture {
    /// 3MF takes only PNG and JPEG.
    fn of(image: &Arc<Image>, is_clamped: bool, number: usize) -> io::Result<Self> {
        let is_jpeg = image.bytes().starts_with(b"\xff\xd8\xff");
        let pixels = (!is_jpeg && !image.bytes().starts_with(b"\x89PNG")).then(|| image.decoded()).flatten();
        let image =
            pixels.map_or(Ok(image.clone()), |pixels| images::png("texture", images::copy_of(&pixels)))?;
        let part = format!("3D/Textures/texture{number}.{}", if is_jpeg { "jpg" } else { "png" });
        Ok(Self { part, image, is_clamped })
    }
}

pub(super) fn hexadecimal([red, green, blue, alpha]: [u8; 4]) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}{alpha:02X}")
}

/// For an attribute's value. XML has no way to hold most control characters.
pub(super) fn escaped(text: &str) -> String {
    let is_forbidden = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(text.replace(is_forbidden, " ")).into_owned()
}
