//! Material libraries.
//!
//! tobj reads the colours and numbers. It gives up a whole library for one odd line, and knows
//! neither line numbers nor map options, so [`tidy`] first sorts the lines and hands it only
//! those that it can read, in their standard spelling.

mod map;
mod tidy;

use std::path::Path;

use pluck_model::asset::{LinearColors, Material, TextureMap, srgb_from_linear};

use super::charset::{self, Charset};
use super::problems::Problems;
use super::text::{first_word, lines, trim};

/// One `newmtl` block. No image has been looked for yet.
pub(super) struct Definition {
    /// The name before decoding, which is what `usemtl` repeats.
    pub(super) raw_name: Vec<u8>,
    /// Everything but the maps.
    pub(super) material: Material,
    /// The maps, each with its line.
    pub(super) maps: Vec<(TextureMap, u64)>,
}

/// Reads the library at `path`. `related_names` come from the model, and help to tell the encoding.
pub(super) fn parse(
    bytes: &[u8],
    path: &Path,
    related_names: &[&[u8]],
    is_model_blenders: bool,
    problems: &mut Problems,
) -> Vec<Definition> {
    let text = charset::narrowed_bytes(bytes);
    let values = lines(&text).map(trim).filter(|line| !line.starts_with(b"#")).map(|line| first_word(line).1);
    let charset = Charset::guess(related_names.iter().copied().chain(values));
    tidy::blocks(&text, charset, is_model_blenders, path, problems).into_iter().map(define).collect()
}

fn define(block: tidy::Block) -> Definition {
    let tidied = format!("newmtl _\n{}", block.standard_lines);
    let read = tobj::load_mtl_buf(&mut tidied.as_bytes()).ok().and_then(|(mut list, _)| list.pop());
    let read = read.unwrap_or_default();
    let transparency = read.unknown_param.get("Tr").and_then(|value| value.parse::<f32>().ok());
    let textured = block.maps.iter().any(|(map, _)| Role::of(map) == Role::Color);
    let mut material = Material::named(block.name);
    material.color = read.diffuse.map_or(if textured { [1.0; 3] } else { material.color }, unit_color);
    material.specular = read.specular.map_or(material.specular, unit_color);
    material.emission = read.emissive.map_or(material.emission, |light| light.map(|part| part.max(0.0)));
    material.shininess = read.shininess.unwrap_or(material.shininess).max(0.0);
    // Exporters that write `Tr 1` and no `d` mean it as an opacity.
    let opacity = read.dissolve.or(transparency.filter(|&value| value < 1.0).map(|value| 1.0 - value));
    material.other_statements = block.other_lines;
    let is_mayas = block.starts_with_illum
        || material.name.trim_end_matches(|letter: char| letter.is_ascii_digit()).ends_with("SG");
    let opacity =
        opacity.or_else(|| mayas_opacity(&material, textured).filter(|_| is_mayas && transparency.is_none()));
    material.opacity = opacity.unwrap_or(1.0).clamp(0.0, 1.0);
    if block.is_linear {
        material.linear = Some(LinearColors { color: material.color, emission: material.emission });
        material.color = material.color.map(srgb_from_linear);
        material.emission = material.emission.map(srgb_from_linear);
    }
    Definition { raw_name: block.raw_name, material, maps: block.maps }
}

/// Maya writes no `d`, but the opacity of each colour as `Tf`. Where a texture gives it, that is 0.
fn mayas_opacity(material: &Material, textured: bool) -> Option<f32> {
    material.statement("illum").filter(|model| model == &[4.0])?;
    let filter = material.statement("Tf")?;
    Some(filter.iter().sum::<f32>() / filter.len() as f32).filter(|&opacity| opacity > 0.0 || !textured)
}

/// Scripts sometimes write bytes, from 0 to 255.
fn unit_color(color: [f32; 3]) -> [f32; 3] {
    let bytes = color.iter().any(|&part| part > 10.0) && color.iter().all(|part| part.fract() == 0.0);
    color.map(|part| (if bytes { part / 255.0 } else { part }).clamp(0.0, 1.0))
}

/// What a map is drawn as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Color,
    Opacity,
    Normal,
    Bump,
    NotDrawn,
}

impl Role {
    fn of(map: &TextureMap) -> Self {
        match &*map.keyword.to_ascii_lowercase() {
            "map_kd" => Self::Color,
            "map_d" | "map_opacity" => Self::Opacity,
            "norm" | "map_norm" | "map_normal" | "map_kn" => Self::Normal,
            "bump" | "map_bump" => Self::Bump,
            _ => Self::NotDrawn,
        }
    }
}

impl Definition {
    /// Which of `maps` are drawn as colour, opacity and normals. The last of a kind counts.
    pub(super) fn drawn_maps(&self) -> [Option<usize>; 3] {
        let last = |role| self.maps.iter().rposition(|(map, _)| Role::of(map) == role);
        [last(Role::Color), last(Role::Opacity), last(Role::Normal).or(last(Role::Bump))]
    }
}

/// `text` without a comment after it. The `#25` of 3ds Max's `Material #25` is not one.
pub(super) fn without_comment(text: &str) -> &str {
    let starts_comment = |&at: &usize| {
        text[..at].ends_with([' ', '\t']) && !text[at + 1..].starts_with(|next: char| next.is_ascii_digit())
    };
    text.match_indices('#').map(|(at, _)| at).find(starts_comment).map_or(text, |at| text[..at].trim_end())
}
