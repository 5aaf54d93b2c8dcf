//! Material libraries.
//!
//! tobj reads the colours and numbers. It gives up a whole library for one odd line, and knows
//! neither line numbers nor map options, so [`tidy`] first sorts the lines and hands it only
//! those that it can read, in their standard spelling.
//!
//! Exporters' habits decide what the values mean:
//!
//! - One value is a grey, and a `Ke` above 1 is a stronger glow. Without `map_Ke`, `Ke` makes the colour map
//!   glow.
//! - Colours are sRGB, but linear light in a library that Blender wrote.
//! - `d` is the opacity, and without it the opacity is 1 - `Tr`. A lone `Tr 1` means opaque. If `d 0` would
//!   hide the whole model, the model is shown and that is reported.
//! - In a library of Maya's, which has `illum 4` and no `d`, `Tf` is the opacity.
//! - A map's options may stand before or after its file name.

mod map;
mod tidy;

use std::path::Path;

use pluck_model::asset::{MapSlot, Material, Phong, TextureMap};

use super::charset::{self, Charset};
use super::problems::Problems;
use super::text::{first_word, lines, trim};
use crate::material::phong;

/// One `newmtl` block. No image has been looked for yet.
pub(super) struct Definition {
    /// The name before decoding, which is what `usemtl` repeats.
    pub(super) raw_name: Vec<u8>,
    pub(super) name: String,
    pub(super) phong: Phong,
    opacity: f32,
    /// Whether Pluck wrote it, and means each value as it stands.
    is_exact: bool,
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
    let textured =
        block.maps.iter().any(|(map, _)| phong::slot_of(&map.remainder.keyword) == Some(MapSlot::Color));
    let phong = Phong {
        color: read.diffuse.map_or([if textured { 1.0 } else { 0.8 }; 3], unit_color),
        emission: read.emissive.unwrap_or_default().map(|part| part.max(0.0)),
        is_linear: block.is_linear,
        specular: read.specular.map_or([0.0; 3], unit_color),
        shininess: read.shininess.unwrap_or(0.0).max(0.0),
        statements: block.other_lines,
    };
    // Exporters that write `Tr 1` and no `d` mean it as an opacity.
    let opacity = read.dissolve.or(transparency.filter(|&value| value < 1.0).map(|value| 1.0 - value));
    let is_mayas = block.starts_with_illum
        || block.name.trim_end_matches(|letter: char| letter.is_ascii_digit()).ends_with("SG");
    let opacity =
        opacity.or_else(|| mayas_opacity(&phong, textured).filter(|_| is_mayas && transparency.is_none()));
    Definition {
        raw_name: block.raw_name,
        name: block.name,
        phong,
        opacity: opacity.unwrap_or(1.0).clamp(0.0, 1.0),
        is_exact: block.is_exact,
        maps: with_slots(block.maps),
    }
}

/// The last map of a kind counts, but a normal map wins over a bump map.
fn with_slots(mut maps: Vec<(TextureMap, u64)>) -> Vec<(TextureMap, u64)> {
    let mut by_rank: Vec<_> = maps.iter_mut().map(|(map, _)| map).rev().collect();
    by_rank.sort_by_key(|map| phong::is_bump(map));
    let mut taken = Vec::new();
    for map in by_rank {
        let slot = phong::slot_of(&map.remainder.keyword).filter(|slot| !taken.contains(slot));
        taken.extend(slot);
        phong::put_in_slot(map, slot);
    }
    maps
}

/// Maya writes no `d`, but the opacity of each colour as `Tf`. Where a texture gives it, that is 0.
fn mayas_opacity(stated: &Phong, textured: bool) -> Option<f32> {
    phong::statement(stated, "illum").filter(|model| model == &[4.0])?;
    let filter = phong::statement(stated, "Tf")?;
    Some(filter.iter().sum::<f32>() / filter.len() as f32).filter(|&opacity| opacity > 0.0 || !textured)
}

/// Scripts sometimes write bytes, from 0 to 255.
fn unit_color(color: [f32; 3]) -> [f32; 3] {
    let bytes = color.iter().any(|&part| part > 10.0) && color.iter().all(|part| part.fract() == 0.0);
    color.map(|part| (if bytes { part / 255.0 } else { part }).clamp(0.0, 1.0))
}

impl Definition {
    /// `maps` are its own, with their images.
    pub(super) fn material(&self, maps: Vec<TextureMap>) -> Material {
        let mut material =
            Material { opacity: self.opacity, ..phong::read(&self.name, self.phong.clone(), maps) };
        if !self.is_exact {
            phong::follow_habits(&mut material);
        }
        material
    }
}

/// `text` without a comment after it. The `#25` of 3ds Max's `Material #25` is not one.
pub(super) fn without_comment(text: &str) -> &str {
    let starts_comment = |&at: &usize| {
        text[..at].ends_with([' ', '\t']) && !text[at + 1..].starts_with(|next: char| next.is_ascii_digit())
    };
    text.match_indices('#').map(|(at, _)| at).find(starts_comment).map_or(text, |at| text[..at].trim_end())
}
