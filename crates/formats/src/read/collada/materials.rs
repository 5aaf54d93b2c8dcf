//! Materials of the common profile, and their images.

use std::sync::Arc;

use glam::Vec2;
use pluck_model::asset::{Factor, Image, Material, MaterialChange, TextureMap};
use pluck_model::model::ProblemKind;
use rustc_hash::FxHashMap;

use super::{File, gazebo, label};
use crate::read::builder::{ModelBuilder, set_colors};
use crate::read::number::unit_interval;
use crate::read::xml::Element;

pub(super) struct Materials<'a> {
    file: &'a File<'a>,
    /// Both by the index of an element.
    made: FxHashMap<usize, Arc<Material>>,
    embedded: FxHashMap<usize, Arc<Image>>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(file: &'a File<'a>) -> Self {
        Self { file, made: FxHashMap::default(), embedded: FxHashMap::default() }
    }

    pub(super) fn get(&mut self, element: Element<'a>, builder: &mut ModelBuilder) -> Arc<Material> {
        if let Some(known) = self.made.get(&element.index) {
            return known.clone();
        }
        let mut material = Material::named(label(element).unwrap_or_default());
        let instance = element.child("instance_effect");
        if let Some(effect) = instance.and_then(|instance| self.file.instanced("effect", instance, builder)) {
            self.apply_effect(effect, &mut material, builder);
        }
        self.made.entry(element.index).or_insert(Arc::new(material)).clone()
    }

    fn apply_effect(&mut self, effect: Element<'a>, material: &mut Material, builder: &mut ModelBuilder) {
        let is_shader =
            |element: &Element| ["phong", "blinn", "lambert", "constant"].contains(&element.name());
        let Some(shader) = effect.descendants().find(is_shader) else {
            let message = "a material has only shader programs, so it is plain grey";
            return builder.problems.add(effect.problem(ProblemKind::Unsupported, message));
        };
        let color =
            |name| shader.child(name)?.child("color")?.numbers::<3>().map(|rgb| rgb.map(|part| part as f32));
        let number = |name| shader.child(name)?.child("float")?.number().map(|number| number as f32);
        let mut map = |keyword, holder: Option<Element<'a>>| {
            self.map(keyword, holder?.child("texture")?, effect, builder)
        };

        // A constant shader has no diffuse colour, and shows its emission as it is.
        let is_unlit = shader.name() == "constant" && shader.child("diffuse").is_none();
        let base = if is_unlit { "emission" } else { "diffuse" };
        material.color_map = map("map_Kd", shader.child(base));
        material.normal_map = map("bump", effect.find("bump"));
        let is_rgb = shader.child("transparent").and_then(|holder| holder.attribute("opaque"));
        if !is_rgb.is_some_and(|mode| mode.ends_with("ZERO")) {
            material.opacity_map = map("map_d", shader.child("transparent"));
        }
        let emission = shader.child("emission").filter(|_| !is_unlit);
        for (keyword, holder) in [("map_Ke", emission), ("map_Ks", shader.child("specular"))] {
            material.other_maps.extend(map(keyword, holder));
        }

        if self.file.guesses_textures {
            material.color_map = gazebo::texture_by_name(&material.name, builder);
        }

        let is_textured = material.color_map.as_ref().is_some_and(|map| map.image.is_some());
        // SketchUp gives its edges a constant shader whose only colour is the transparent one.
        let base_color = color(base).or(color("transparent").filter(|_| is_unlit));
        let base_color = if is_textured { [1.0; 3] } else { base_color.unwrap_or([0.8; 3]) };
        let emission = color("emission").filter(|_| !is_unlit).unwrap_or_default();
        set_colors(material, base_color, emission, self.file.has_linear_colors);
        material.specular = color("specular").unwrap_or_default().map(unit_interval);
        material.shininess = number("shininess").unwrap_or(0.0).clamp(0.0, 1000.0);
        material.opacity = opacity(shader);
        if self.file.has_linear_colors {
            material.change(&MaterialChange::Factor(Factor::Roughness, 0.5));
        }
        material.change(&MaterialChange::Unlit(is_unlit));
    }

    fn map(
        &mut self,
        keyword: &str,
        texture: Element<'a>,
        effect: Element<'a>,
        builder: &mut ModelBuilder,
    ) -> Option<TextureMap> {
        let parameter = |sid: &str| {
            let mut parameters = effect.descendants().filter(|element| element.name() == "newparam");
            parameters.find(|parameter| parameter.attribute("sid").as_deref() == Some(sid))
        };
        // A texture names a sampler, which names a surface, which names an image. Any may be skipped.
        let mut name = texture.attribute("texture")?;
        let sampler = parameter(&name);
        for _ in 0..2 {
            let Some(step) = parameter(&name) else { break };
            let in_text = step.find("source").or(step.find("init_from")).map(|link| link.text().into());
            name = in_text
                .or(step.find("instance_image").and_then(|link| link.attribute("url")))
                .unwrap_or(name);
        }
        let Some(image) = self.file.find("image", &name) else {
            let message = format!("image {name:.200} doesn't exist");
            builder.problems.add(texture.problem(ProblemKind::Malformed, message));
            return None;
        };

        let node = builder.nodes.len();
        let mut map = match image.child("data").or(image.find("hex")) {
            Some(hex) => {
                let name = label(image).unwrap_or("image".into());
                let decode = || Arc::new(Image::new(&*name, from_hex(hex.text())));
                let image = self.embedded.entry(image.index).or_insert_with(decode).clone();
                let map = TextureMap::new(keyword, name, Some(image));
                builder.will_draw(&map, node);
                map
            }
            None => {
                let path = image.find("ref").or(image.child("init_from"))?.text();
                builder.map(keyword, path, builder.source.path, node)
            }
        };
        let is_clamped =
            |axis| sampler.and_then(|sampler| sampler.find(axis)).is_some_and(|mode| mode.text() == "CLAMP");
        map.clamp = is_clamped("wrap_s") && is_clamped("wrap_t");
        // Maya and 3ds Max put the placing in an extra.
        let stated = |name, usual: f32| {
            texture.find(name).and_then(Element::number).map_or(usual, |number| number as f32)
        };
        map.scale = Vec2::new(stated("repeatU", 1.0), stated("repeatV", 1.0));
        map.offset = Vec2::new(stated("offsetU", 0.0), stated("offsetV", 0.0));
        Some(map)
    }
}

fn opacity(shader: Element) -> f32 {
    let transparent = shader.child("transparent");
    let factor =
        shader.child("transparency").and_then(|holder| holder.child("float")?.number()).unwrap_or(1.0);
    let color = transparent.and_then(|holder| holder.child("color")?.numbers::<4>());
    let mode = transparent.and_then(|holder| holder.attribute("opaque"));
    let luminance = |[red, green, blue, _]: [f64; 4]| 0.212671 * red + 0.71516 * green + 0.072169 * blue;
    let opacity = match (mode.as_deref(), color) {
        (Some("RGB_ZERO"), Some(color)) => 1.0 - luminance(color) * factor,
        (Some("RGB_ONE"), Some(color)) => luminance(color) * factor,
        (Some("A_ZERO"), Some(color)) => 1.0 - color[3] * factor,
        (_, Some(color)) => color[3] * factor,
        (_, None) if transparent.is_some() => 1.0,
        (_, None) => factor,
    };
    // Older SketchUp and 3ds Max write a transparency of 0 for a solid surface, which means the reverse.
    if opacity > 0.0 { unit_interval(opacity as f32) } else { 1.0 }
}

fn from_hex(text: &str) -> Vec<u8> {
    let digits: Vec<_> =
        text.chars().filter_map(|digit| digit.to_digit(16)).map(|digit| digit as u8).collect();
    digits.as_chunks().0.iter().map(|[high, low]| high << 4 | low).collect()
}
