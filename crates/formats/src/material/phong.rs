//! A material in the terms of MTL, which COLLADA and FBX share, and the habits of their exporters.

use pluck_model::asset::{
    AlphaMode, Color, Factor, MapSlot, Material, Phong, Remainder, TextureMap, Workflow,
};

/// MTL's `Ni` is left out, since exporters fill it with 0 or 1 and mean nothing by that.
const STATEMENTS: [(Factor, &str); 4] = [
    (Factor::Metallic, "Pm"),
    (Factor::Roughness, "Pr"),
    (Factor::Clearcoat, "Pc"),
    (Factor::ClearcoatRoughness, "Pcr"),
];

/// The first of a slot's keywords is the usual one.
const KEYWORDS: [(MapSlot, &[&str]); 7] = [
    (MapSlot::Color, &["map_Kd"]),
    (MapSlot::Opacity, &["map_d", "map_opacity"]),
    (MapSlot::Normal, &["norm", "map_norm", "map_normal", "map_Kn", "bump", "map_bump"]),
    (MapSlot::Emission, &["map_Ke"]),
    (MapSlot::Metallic, &["map_Pm"]),
    (MapSlot::Roughness, &["map_Pr"]),
    (MapSlot::Occlusion, &["map_ao"]),
];

/// What `-imfchan` calls red, green, blue and alpha.
pub const CHANNELS: [&str; 4] = ["r", "g", "b", "m"];

/// Whether an MTL statement names an image.
pub fn names_image(keyword: &str) -> bool {
    let keyword = keyword.to_ascii_lowercase();
    (keyword.starts_with("map_") && keyword != "map_aat")
        || matches!(&*keyword, "bump" | "norm" | "disp" | "decal" | "refl")
}

pub fn slot_of(keyword: &str) -> Option<MapSlot> {
    let found = KEYWORDS.iter().find(|(_, own)| own.iter().any(|own| own.eq_ignore_ascii_case(keyword)));
    found.map(|&(slot, _)| slot)
}

fn usual_keyword(slot: Option<MapSlot>) -> &'static str {
    KEYWORDS.iter().find(|&&(own, _)| Some(own) == slot).map_or("", |(_, keywords)| keywords[0])
}

/// The statement that names a map; empty if MTL has none.
pub fn keyword_of(map: &TextureMap) -> &str {
    let stated = &map.remainder.keyword;
    if map.slot.is_none() || slot_of(stated) == map.slot { stated } else { usual_keyword(map.slot) }
}

pub fn is_bump(map: &TextureMap) -> bool {
    ["bump", "map_bump"].iter().any(|keyword| keyword.eq_ignore_ascii_case(&map.remainder.keyword))
}

/// Marks a normal map as one that its file calls a bump map.
pub fn as_bump(mut map: TextureMap) -> TextureMap {
    map.remainder.keyword = "bump".into();
    map
}

/// Marks a map as one of the colour of highlights, which is kept and not drawn.
pub fn as_highlights(mut map: TextureMap) -> TextureMap {
    map.remainder.keyword = "map_Ks".into();
    map
}

/// Gives a map that has a keyword and options the slot, and the channel that those name.
pub fn put_in_slot(map: &mut TextureMap, slot: Option<MapSlot>) {
    map.slot = slot;
    if map.remainder.keyword == usual_keyword(slot) {
        map.remainder.keyword.clear();
    }
    let mut words = map.remainder.options.split(' ').skip_while(|&word| word != "-imfchan");
    map.channel = words.nth(1).and_then(|name| CHANNELS.iter().position(|&known| known == name));
}

/// The numbers of the last statement with this keyword.
pub fn statement(phong: &Phong, keyword: &str) -> Option<Vec<f32>> {
    let mut lines = phong.statements.iter().rev().filter_map(|line| line.split_once(' '));
    let (_, values) = lines.find(|(stated, _)| stated.eq_ignore_ascii_case(keyword))?;
    let numbers = values
        .split_whitespace()
        .map_while(|word| word.parse().ok().filter(|number: &f32| number.is_finite()));
    Some(numbers.collect()).filter(|numbers: &Vec<f32>| !numbers.is_empty())
}

pub fn color(phong: &Phong, parts: [f32; 3]) -> Color {
    if phong.is_linear { Color::Linear(parts) } else { Color::Srgb(parts) }
}

fn parts(phong: &Phong, color: Color) -> [f32; 3] {
    if phong.is_linear { color.linear() } else { color.srgb() }
}

/// The material that `phong` and `maps` state, with nothing guessed. See [`follow_habits`].
pub fn read(name: impl Into<String>, phong: Phong, mut maps: Vec<TextureMap>) -> Material {
    maps.sort_by_key(|map| {
        [MapSlot::Color, MapSlot::Opacity, MapSlot::Normal].map(|slot| map.slot != Some(slot))
    });
    let mut material = Material { color: color(&phong, phong.color), maps, ..Material::named(name) };

    // Light that is brighter than white is an amount, not a colour, and must keep its hue.
    let peak = phong.emission.into_iter().fold(1.0, f32::max);
    let emission = phong.emission.map(|part| part.max(0.0) / peak);
    material.emission = if peak > 1.0 { Color::Linear(emission) } else { color(&phong, emission) };
    material.factors[Factor::EmissionStrength] = peak;

    material.factors[Factor::Roughness] = roughness_of_highlights(&phong);
    for (factor, keyword) in STATEMENTS {
        let has_use = factor != Factor::ClearcoatRoughness || material.factor(Factor::Clearcoat) > 0.0;
        if let Some(numbers) = statement(&phong, keyword).filter(|_| has_use) {
            material.set_factor(factor, numbers[0]);
        }
    }
    if let Some(sheen) = statement(&phong, "Ps").filter(|sheen| sheen[0] > 0.0) {
        material.sheen_color = Color::Linear([sheen[0].min(1.0); 3]);
        material.factors[Factor::SheenRoughness] = 0.5;
    }
    let_map_replace_factor(&mut material, MapSlot::Metallic);
    let_map_replace_factor(&mut material, MapSlot::Roughness);
    if phong != (Phong { color: phong.color, ..Phong::default() }) || !material.maps.is_empty() {
        material.remainder = Remainder::Phong(Box::new(phong));
    }
    material
}

fn roughness_of_highlights(phong: &Phong) -> f32 {
    let shininess = phong.shininess.max(0.0);
    if phong.specular == [0.0; 3] {
        1.0
    } else if phong.is_linear {
        // The reverse of what Blender does when it writes an MTL file.
        1.0 - (shininess / 1000.0).min(1.0).sqrt()
    } else {
        // The microfacet width that gives a Phong lobe's size, and glTF's roughness is its root.
        (2.0 / (shininess + 2.0)).powf(0.25)
    }
}

/// The factor whose place a map takes in these terms, where in a [`Material`] it multiplies it.
pub fn replaced_factor(slot: MapSlot) -> Option<Factor> {
    match slot {
        MapSlot::Metallic => Some(Factor::Metallic),
        MapSlot::Roughness => Some(Factor::Roughness),
        _ => None,
    }
}

fn has_image(material: &Material, slot: MapSlot) -> bool {
    material.own_map(slot).is_some_and(|map| map.image.is_some())
}

fn let_map_replace_factor(material: &mut Material, slot: MapSlot) {
    if let Some(factor) = replaced_factor(slot).filter(|_| has_image(material, slot)) {
        material.factors[factor] = 1.0;
    }
}

/// Takes a material as exporters mean it, and not as they state it.
pub fn follow_habits(material: &mut Material) {
    let_color_map_show(material);
    let_emission_map_show(material);
    // In the old way of drawing, the texture multiplies all the light of a surface.
    if let Some(map) = material.color_map().filter(|map| map.image.is_some())
        && material.emission != Color::BLACK
        && material.own_map(MapSlot::Emission).is_none()
    {
        let mut borrowed = TextureMap { slot: Some(MapSlot::Emission), ..map.clone() };
        borrowed.remainder.keyword = usual_keyword(map.slot).into();
        material.maps.push(borrowed);
    }
}

/// Beside a texture, exporters write black or their default grey and mean "the texture alone". So
/// there a grey darkens only a little, and black not at all.
fn let_color_map_show(material: &mut Material) {
    let [red, green, blue] = material.color.srgb();
    let is_grey = red == green && green == blue && red < 1.0;
    if is_grey && has_image(material, MapSlot::Color) && material.alpha_mode == AlphaMode::Automatic {
        material.color = Color::Srgb([if red > 0.0 { red.powf(0.25) } else { 1.0 }; 3]);
    }
}

/// Beside an emission map, exporters write black and mean "the map alone".
pub fn let_emission_map_show(material: &mut Material) {
    if material.own_map(MapSlot::Emission).is_some() && material.emission == Color::BLACK {
        material.emission = Color::WHITE;
    }
}

/// Does what reading would have done, had the image of this slot not been missing.
pub fn follow_found_image(material: &mut Material, slot: MapSlot) {
    let Remainder::Phong(phong) = &material.remainder else { return };
    if slot == MapSlot::Color && material.color == color(phong, phong.color) {
        let_color_map_show(material);
    }
    let_map_replace_factor(material, slot);
}

/// Whether it is the emission map that [`follow_habits`] made of the colour map.
pub fn is_borrowed(map: &TextureMap, material: &Material) -> bool {
    map.slot == Some(MapSlot::Emission)
        && slot_of(&map.remainder.keyword) == Some(MapSlot::Color)
        && material.color_map().is_some_and(|color| color.image == map.image)
}

/// A material in these terms.
pub struct Written {
    pub phong: Phong,
    /// Whether [`follow_habits`] would change its look, and so must be left out by a reader.
    pub is_exact: bool,
    /// What a reader gets back.
    pub as_read: Material,
}

/// The material as its file stated it, with whatever has been edited since.
pub fn write(material: &Material) -> Written {
    let is_from_gltf = matches!(material.remainder, Remainder::Gltf(_));
    let read_back = |phong: &Phong, with_habits: bool| {
        let maps = material.maps.iter().filter(|map| !is_borrowed(map, material));
        let mut as_read = read("", phong.clone(), maps.cloned().collect());
        if with_habits {
            follow_habits(&mut as_read);
        }
        as_read
    };
    let colors = |of: &Material| {
        (of.color, of.emission, of.factor(Factor::EmissionStrength), of.own_map(MapSlot::Emission).is_some())
    };
    let mut phong = match &material.remainder {
        Remainder::Phong(stated) => Phong::clone(stated),
        _ => Phong {
            is_linear: is_from_gltf || matches!(material.color, Color::Linear(_)),
            ..Phong::default()
        },
    };
    let before = read_back(&phong, true);
    let mut is_exact = false;
    if colors(&before) != colors(material) || !matches!(material.remainder, Remainder::Phong(_)) {
        phong.color = parts(&phong, material.color);
        let strength = material.factor(Factor::EmissionStrength);
        let light = material.emission.linear().map(|part| part * strength);
        phong.emission = match light.into_iter().any(|part| part > 1.0) {
            true => light,
            false => parts(&phong, if strength == 1.0 { material.emission } else { Color::Linear(light) }),
        };
        let has_borrowed = material.maps.iter().any(|map| is_borrowed(map, material));
        is_exact = has_borrowed || colors(&read_back(&phong, true)) != colors(&read_back(&phong, false));
    }

    for (factor, keyword) in STATEMENTS {
        let is_changed = material.factor(factor) != before.factor(factor);
        let has_map = material
            .drawn_maps()
            .any(|map| map.slot.and_then(replaced_factor) == Some(factor) && map.image.is_some());
        let is_stated = match (material.workflow, factor) {
            (Workflow::MetalRoughness, Factor::Metallic | Factor::Roughness) => true,
            _ => is_changed && !has_map,
        };
        if is_stated {
            phong.statements.retain(|line| {
                !line.split(' ').next().is_some_and(|word| word.eq_ignore_ascii_case(keyword))
            });
            phong.statements.push(format!("{keyword} {}", material.factor(factor)));
        }
        if factor == Factor::Roughness && is_changed {
            match_highlights(&mut phong, material.factor(factor));
        }
    }
    Written { as_read: read_back(&phong, !is_exact), phong, is_exact }
}

/// Older readers of MTL go by the highlights, and know no roughness.
fn match_highlights(phong: &mut Phong, roughness: f32) {
    phong.specular = [0.5 * (1.0 - roughness); 3];
    // The exponent whose lobe is as wide as that of the microfacets.
    phong.shininess = (2.0 / roughness.powi(4) - 2.0).min(1000.0);
}
