//! Materials of the common profile, and their images.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DVec4, Vec2, Vec4};
use pluck_model::asset::{Factor, Image, MapSlot, Material, Phong, TextureMap, Wrap};
use pluck_model::model::ProblemKind;
use rustc_hash::FxHashMap;

use super::{File, gazebo, label};
use crate::images;
use crate::material::phong;
use crate::read::builder::ModelBuilder;
use crate::read::number::{brightness, unit_interval};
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
        let name = label(element).unwrap_or_default();
        let instance = element.child("instance_effect");
        let effect = instance.and_then(|instance| self.file.instanced("effect", instance, builder));
        let material =
            instance.zip(effect).and_then(|(instance, effect)| self.read(&name, instance, effect, builder));
        let material = material.unwrap_or_else(|| Material::named(name));
        self.made.entry(element.index).or_insert(Arc::new(material)).clone()
    }

    /// What the material's colour map calls its texture coordinates.
    pub(super) fn uv_name(&self, material: Element<'a>) -> Option<Cow<'a, str>> {
        let effect = self.file.find("effect", &material.child("instance_effect")?.attribute("url")?)?;
        effect.find("diffuse")?.child("texture")?.attribute("texcoord")
    }

    fn read(
        &mut self,
        name: &str,
        instance: Element<'a>,
        effect: Element<'a>,
        builder: &mut ModelBuilder,
    ) -> Option<Material> {
        let is_shader =
            |element: &Element| ["phong", "blinn", "lambert", "constant"].contains(&element.name());
        let Some(shader) = effect.descendants().find(is_shader) else {
            let message = "a material has only shader programs, so it is plain grey";
            builder.problems.add(effect.problem(ProblemKind::Unsupported, message));
            return None;
        };
        let inputs = Inputs { shader, instance, effect };
        let color = |name| inputs.value(name)?.numbers::<3>().map(|rgb| rgb.map(|part| part as f32));
        let mut map = |slot: Option<MapSlot>, holder: Option<Element<'a>>| {
            self.map(slot, holder?.child("texture")?, effect, builder)
        };

        // A constant shader has no diffuse colour, and shows its emission as it is.
        let is_unlit = shader.name() == "constant" && shader.child("diffuse").is_none();
        let base = if is_unlit { "emission" } else { "diffuse" };
        let mut color_map = map(Some(MapSlot::Color), shader.child(base));
        let mut opacity_map = map(Some(MapSlot::Opacity), shader.child("transparent"));
        let further_maps = [
            map(Some(MapSlot::Normal), effect.find("bump")).map(phong::as_bump),
            map(Some(MapSlot::Emission), shader.child("emission").filter(|_| !is_unlit)),
            map(None, shader.child("specular")).map(phong::as_highlights),
        ];
        if let Some(mode) = inputs.opaque_mode().filter(|mode| mode.ends_with("ZERO")) {
            // Exporters name the colour image here for its alpha, whatever mode they state.
            let is_its_own = |map: &TextureMap| color_map.as_ref().is_none_or(|color| color.path != map.path);
            opacity_map = opacity_map.filter(is_its_own).map(|map| inverted(map, &mode));
        }
        if self.file.guesses_textures {
            color_map = gazebo::texture_by_name(name, builder);
        }

        let is_textured = color_map.as_ref().is_some_and(|map| map.image.is_some());
        // SketchUp gives its edges a constant shader whose only colour is the transparent one.
        let base_color = color(base).or(color("transparent").filter(|_| is_unlit));
        let shininess = inputs.value("shininess").and_then(Element::number);
        let terms = Phong {
            color: if is_textured { [1.0; 3] } else { base_color.unwrap_or([0.8; 3]).map(unit_interval) },
            emission: color("emission").filter(|_| !is_unlit).unwrap_or_default().map(brightness),
            is_linear: self.file.has_linear_colors,
            specular: color("specular").unwrap_or_default().map(unit_interval),
            shininess: shininess.map_or(0.0, |number| number.clamp(0.0, 1000.0) as f32),
            statements: Vec::new(),
        };
        let maps = [color_map, opacity_map].into_iter().chain(further_maps).flatten().collect();
        let mut material = Material { opacity: opacity(inputs), is_unlit, ..phong::read(name, terms, maps) };
        phong::follow_habits(&mut material);
        if self.file.has_linear_colors {
            material.set_factor(Factor::Roughness, 0.5);
        }
        Some(material)
    }

    fn map(
        &mut self,
        slot: Option<MapSlot>,
        texture: Element<'a>,
        effect: Element<'a>,
        builder: &mut ModelBuilder,
    ) -> Option<TextureMap> {
        let parameter = |sid: &str| parameter(effect, sid);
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
                let map = TextureMap::new(slot, name, Some(image));
                builder.will_draw(&map, node);
                map
            }
            None => {
                let path = image.find("ref").or(image.child("init_from"))?.text();
                builder.map(slot, path, builder.source.path, node)
            }
        };
        map.layout.wraps = ["wrap_s", "wrap_t"].map(|axis| {
            match sampler.and_then(|sampler| sampler.find(axis)).map(Element::text) {
                Some("CLAMP") => Wrap::Clamp,
                Some("MIRROR") => Wrap::Mirror,
                _ => Wrap::Repeat,
            }
        });
        // Maya and 3ds Max put the placing in an extra.
        let stated = |name, usual: f32| {
            texture.find(name).and_then(Element::number).map_or(usual, |number| number as f32)
        };
        map.layout.scale = Vec2::new(stated("repeatU", 1.0), stated("repeatV", 1.0));
        map.layout.offset = Vec2::new(stated("offsetU", 0.0), stated("offsetV", 0.0));
        Some(map)
    }
}

fn parameter<'a>(effect: Element<'a>, sid: &str) -> Option<Element<'a>> {
    effect.descendants().find(|element| element.name() == "newparam" && element.says("sid", sid))
}

/// A shader, and the places where its parameters get their values.
#[derive(Clone, Copy)]
struct Inputs<'a> {
    shader: Element<'a>,
    /// The material's use of the effect, which may set them.
    instance: Element<'a>,
    effect: Element<'a>,
}

impl<'a> Inputs<'a> {
    /// The element whose text is the input's colour or number.
    fn value(self, input: &str) -> Option<Element<'a>> {
        let numbers_in = |holder: Element<'a>| {
            holder.children().find(|child| child.name() == "color" || child.name().starts_with("float"))
        };
        let holder = self.shader.child(input)?;
        let Some(sid) = holder.child("param").and_then(|param| param.attribute("ref")) else {
            return numbers_in(holder);
        };
        let set = self.instance.children_named("setparam").find(|set| set.says("ref", &sid));
        numbers_in(set.or_else(|| parameter(self.effect, &sid))?)
    }

    fn opaque_mode(self) -> Option<Cow<'a, str>> {
        self.shader.child("transparent")?.attribute("opaque")
    }
}

const LUMINANCE: DVec4 = DVec4::new(0.212671, 0.71516, 0.072169, 0.0);

/// An opacity map from one that says where a surface is clear.
fn inverted(mut map: TextureMap, mode: &str) -> TextureMap {
    let weights = if mode == "RGB_ZERO" { LUMINANCE.as_vec4() } else { Vec4::W };
    // A picture with holes that is named in this mode means its holes.
    if mode == "A_ZERO" || map.summary().is_some_and(|image| !image.has_alpha()) {
        let invert = |texel: Vec4| Vec4::splat(1.0 - texel.dot(weights)).with_w(1.0);
        map.image = map.image.map(|image| images::recolored(&image, invert).unwrap_or(image));
    }
    map
}

fn opacity(inputs: Inputs) -> f32 {
    let transparent = inputs.shader.child("transparent");
    let factor = inputs.value("transparency").and_then(Element::number).unwrap_or(1.0);
    let (color, mode) = (inputs.value("transparent").and_then(Element::numbers::<4>), inputs.opaque_mode());
    let luminance = |color: [f64; 4]| (LUMINANCE * DVec4::from(color)).to_array().iter().sum::<f64>();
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
