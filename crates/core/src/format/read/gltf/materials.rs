//! Physically based materials, reduced to what Pluck draws. Other textures are kept for export.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use gltf::json;
use gltf::json::texture::WrappingMode;
use gltf::json::validation::Checked;
use serde::Deserialize;
use serde_json::Value;

use super::buffers::{decode_data, is_data};
use super::{Gltf, to_srgb};
use crate::asset::{AlphaMode, Image, Material, TextureMap};
use crate::format::read::problems::Problems;
use crate::format::read::textures::{Mention, Textures};
use crate::model::ProblemKind;

/// A material, and what it asks of the texture coordinates of the meshes that wear it.
#[derive(Clone)]
pub(super) struct Surface {
    pub(super) material: Arc<Material>,
    /// A mesh holds one set: that of the first texture which is drawn.
    pub(super) uv_set: u32,
    /// Maps can't be turned, so a transform with a rotation goes into the coordinates.
    baked: Option<Affine2>,
}

impl Surface {
    /// From glTF's coordinates, which start at the top left of the image.
    pub(super) fn uv(&self, stated: Vec2) -> Vec2 {
        let uv = self
            .baked
            .map(|transform| transform.transform_point2(stated))
            .filter(|uv| uv.is_finite())
            .unwrap_or(stated);
        Vec2::new(uv.x, 1.0 - uv.y)
    }
}

/// Any of the schema's kinds of texture reference, within extensions too.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reference {
    index: usize,
    #[serde(default)]
    tex_coord: u32,
    scale: Option<f32>,
    #[serde(default)]
    extensions: json::extensions::texture::Info,
}

impl Reference {
    fn at(value: &Value) -> Option<Self> {
        Self::deserialize(value).ok()
    }

    fn uv_set(&self) -> u32 {
        self.extensions
            .texture_transform
            .as_ref()
            .and_then(|transform| transform.tex_coord)
            .unwrap_or(self.tex_coord)
    }

    /// Scale, rotation and offset.
    fn transform(&self) -> (Vec2, f32, Vec2) {
        let transform = self.extensions.texture_transform.clone().unwrap_or_default();
        (transform.scale.0.into(), transform.rotation.0, transform.offset.0.into())
    }
}

/// Makes each material and image once, when a mesh first needs it.
pub(super) struct Materials<'a> {
    file: Gltf<'a>,
    surfaces: Vec<Option<Surface>>,
    embedded: Vec<Option<Arc<Image>>>,
    image_bytes_left: usize,
}

impl<'a> Materials<'a> {
    pub(super) fn new(file: Gltf<'a>) -> Self {
        let (surfaces, embedded) =
            (vec![None; file.document.materials.len()], vec![None; file.document.images.len()]);
        Self { file, surfaces, embedded, image_bytes_left: file.buffers.allowance() }
    }

    pub(super) fn surface(
        &mut self,
        index: Option<usize>,
        node: Option<usize>,
        textures: &mut Textures,
        problems: &mut Problems,
    ) -> Surface {
        let plain = Surface { material: Material::plain(), uv_set: 0, baked: None };
        let mention = Mention { file: self.file.source.path, line: None, node };
        let Some(index) = index else { return plain };
        match self.surfaces.get(index) {
            Some(Some(known)) => known.clone(),
            Some(None) => {
                let made = self.make(index, mention, textures, problems);
                self.surfaces[index].insert(made).clone()
            }
            None => {
                problems.add(
                    mention
                        .problem(ProblemKind::Malformed, "a mesh names a material that doesn't exist".into()),
                );
                plain
            }
        }
    }

    fn make(
        &mut self,
        index: usize,
        mention: Mention,
        textures: &mut Textures,
        problems: &mut Problems,
    ) -> Surface {
        let stated = &self.file.document.materials[index];
        // As JSON, the core schema and the extensions can be read in one way.
        let value = serde_json::to_value(stated).unwrap_or_default();
        let (metal, gloss) =
            (&value["pbrMetallicRoughness"], &value["extensions"]["KHR_materials_pbrSpecularGlossiness"]);
        let mut material = untextured(stated, &value, index);

        let color =
            Reference::at(&gloss["diffuseTexture"]).or_else(|| Reference::at(&metal["baseColorTexture"]));
        let normal = Reference::at(&value["normalTexture"]);
        let leader = color.as_ref().or(normal.as_ref());
        let uv_set = leader.map_or(0, Reference::uv_set);
        let baked = leader.map(Reference::transform).filter(|&(_, rotation, _)| rotation != 0.0);
        let references = [
            (color, "map_Kd", ""),
            (normal, "norm", ""),
            (Reference::at(&value["emissiveTexture"]), "map_Ke", ""),
            (Reference::at(&value["occlusionTexture"]), "map_ao", ""),
            (Reference::at(&metal["metallicRoughnessTexture"]), "map_Pr", "-imfchan g"),
            (Reference::at(&gloss["specularGlossinessTexture"]), "map_Ks", ""),
        ];
        for (reference, keyword, options) in references {
            let Some(reference) = reference else { continue };
            let mut map = TextureMap { other_options: options.into(), ..TextureMap::new(keyword, "", None) };
            if let Err(cause) = self.fill(&mut map, &reference, mention, textures, problems) {
                problems
                    .add(mention.problem(ProblemKind::Malformed, format!("a texture is left out: {cause}")));
                continue;
            }
            let (scale, _, offset) = reference.transform();
            if baked.is_none() && (scale + offset).is_finite() {
                (map.scale, map.offset) = (scale, Vec2::new(offset.x, 1.0 - scale.y - offset.y));
            }
            match keyword {
                "map_Kd" => textures.will_draw(material.color_map.insert(map), mention),
                "norm" if reference.uv_set() == uv_set => {
                    textures.will_draw(material.normal_map.insert(map), mention)
                }
                _ => material.other_maps.push(map),
            }
        }
        let baked = baked
            .map(|(scale, rotation, offset)| Affine2::from_scale_angle_translation(scale, -rotation, offset));
        Surface { material: Arc::new(material), uv_set, baked }
    }

    /// Gives `map` its image and wrapping.
    fn fill(
        &mut self,
        map: &mut TextureMap,
        reference: &Reference,
        mention: Mention,
        textures: &mut Textures,
        problems: &mut Problems,
    ) -> Result<(), &'static str> {
        let document = self.file.document;
        let texture = document.textures.get(reference.index).ok_or("it doesn't exist")?;
        let image = document.images.get(texture.source.value()).ok_or("it has no PNG or JPEG image")?;
        let sampler = texture.sampler.and_then(|sampler| document.samplers.get(sampler.value()));
        let clamps = |mode| mode == Checked::Valid(WrappingMode::ClampToEdge);
        map.clamp = sampler.is_some_and(|sampler| clamps(sampler.wrap_s) && clamps(sampler.wrap_t));
        map.strength = reference.scale.filter(|scale| scale.is_finite()).unwrap_or(1.0);
        if let Some(uri) = image.uri.as_ref().filter(|uri| !is_data(uri)) {
            map.path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned();
            textures.attach(map, mention, problems);
        } else {
            let image = self.embedded(texture.source.value(), image)?;
            (map.path, map.image) = (image.name().to_owned(), Some(image));
        }
        Ok(())
    }

    fn embedded(&mut self, index: usize, image: &json::Image) -> Result<Arc<Image>, &'static str> {
        if let Some(known) = &self.embedded[index] {
            return Ok(known.clone());
        }
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => decode_data(uri).ok_or("its data: URI is damaged")?,
            (None, Some(view)) => {
                let bytes = self.file.buffers.view(view.value())?.0;
                let left = self.image_bytes_left.checked_sub(bytes.len());
                self.image_bytes_left =
                    left.ok_or("the images repeat the file's data more often than the limit")?;
                bytes.to_vec()
            }
            (None, None) => return Err("its image has no data"),
        };
        let endings = image::guess_format(&bytes).map_or(&["bin"][..], |format| format.extensions_str());
        let stated = image
            .name
            .as_deref()
            .and_then(|name| name.rsplit(['/', '\\']).next())
            .filter(|name| !name.is_empty());
        let mut name =
            stated.map_or_else(|| format!("{}-{}", self.file.source.stem(), index + 1), str::to_owned);
        if !endings.iter().any(|ending| name.to_lowercase().ends_with(&format!(".{ending}"))) {
            name = format!("{name}.{}", endings.first().unwrap_or(&"bin"));
        }
        Ok(self.embedded[index].insert(Arc::new(Image::new(name, bytes))).clone())
    }
}

/// The colours and alpha of a material. `value` is `stated` as JSON.
fn untextured(stated: &json::Material, value: &Value, index: usize) -> Material {
    let name = stated.name.clone().filter(|name| !name.is_empty());
    let mut material = Material::named(name.unwrap_or_else(|| format!("Material {}", index + 1)));
    let (metal, gloss) =
        (&stated.pbr_metallic_roughness, &value["extensions"]["KHR_materials_pbrSpecularGlossiness"]);
    let diffuse =
        gloss.is_object().then(|| Deserialize::deserialize(&gloss["diffuseFactor"]).unwrap_or([1.0; 4]));
    let [red, green, blue, alpha] =
        diffuse.unwrap_or(metal.base_color_factor.0).map(|part| part.clamp(0.0, 1.0));
    material.color = [red, green, blue].map(to_srgb);
    // A texture that isn't drawn would mask most of the glow.
    if stated.emissive_texture.is_none() {
        material.emission = stated.emissive_factor.0.map(to_srgb);
    }
    let glossiness = gloss["glossinessFactor"].as_f64().map(|glossiness| glossiness as f32);
    let smoothness = glossiness.unwrap_or(1.0 - metal.roughness_factor.0).clamp(0.0, 1.0);
    material.specular = [0.5 * smoothness; 3];
    // The Phong exponent whose lobe is as wide as that of the microfacets.
    material.shininess = (2.0 / (1.0 - smoothness).powi(4) - 2.0).min(1000.0);
    material.alpha_mode = match stated.alpha_mode {
        Checked::Valid(json::material::AlphaMode::Blend) => {
            material.opacity = alpha;
            AlphaMode::Blend
        }
        Checked::Valid(json::material::AlphaMode::Mask) => {
            AlphaMode::Cutout((stated.alpha_cutoff.unwrap_or_default().0 / alpha.max(1e-3)).clamp(0.0, 2.0))
        }
        _ => AlphaMode::Opaque,
    };
    // Glass is often stated by its transmission alone.
    if let Some(transmission) =
        value["extensions"]["KHR_materials_transmission"]["transmissionFactor"].as_f64()
    {
        material.opacity *= 1.0 - 0.7 * transmission.clamp(0.0, 1.0) as f32;
    }
    material
}
