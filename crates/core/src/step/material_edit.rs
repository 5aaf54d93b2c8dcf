//! The steps that change a material: what they change, and on which objects.

use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

use super::arguments::{Arguments, Parsed};
use super::{MaterialName, Step};
use crate::asset::{AlphaMode, ColorFactor, Factor, MapSlot};
use crate::syntax::{self, quote};

#[derive(Clone, Debug, PartialEq)]
pub enum MaterialEdit {
    Colour(ColorFactor, [u8; 3]),
    Opacity(f32),
    Factor(Factor, f32),
    Alpha(AlphaMode),
    DoubleSided(bool),
    Unlit(bool),
    Name(String),
    /// Without a file, the texture is taken away.
    Texture(MapSlot, Option<PathBuf>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MaterialScope {
    /// On all objects that use the material, and not just on the selected ones.
    pub everywhere: bool,
    /// Without it, all of the selection's materials.
    pub of: Option<MaterialName>,
}

const COLOURS: [(&str, ColorFactor); 4] = [
    ("emission", ColorFactor::Emission),
    ("specular-colour", ColorFactor::Specular),
    ("sheen-colour", ColorFactor::Sheen),
    ("attenuation-colour", ColorFactor::Attenuation),
];
const SWITCH: [(&str, bool); 2] = [("on", true), ("off", false)];
const ALPHA_MODES: [(&str, AlphaMode); 3] =
    [("automatic", AlphaMode::Automatic), ("opaque", AlphaMode::Opaque), ("blend", AlphaMode::Blend)];

impl MaterialEdit {
    pub fn within(self, scope: &MaterialScope) -> Step {
        Step::EditMaterial(self, scope.clone())
    }
}

/// Reads the edit, and then the scope that may follow it.
pub(super) fn parse(words: &mut Arguments, edit: fn(&mut Arguments) -> Parsed<MaterialEdit>) -> Parsed<Step> {
    let edit = edit(words)?;
    let everywhere = words.keyword("everywhere");
    Ok(Step::EditMaterial(edit, MaterialScope { everywhere, of: words.after("of", Arguments::material)? }))
}

pub(super) fn colour(words: &mut Arguments) -> Parsed<MaterialEdit> {
    Ok(MaterialEdit::Colour(ColorFactor::Base, hexadecimal(words)?))
}

pub(super) fn opacity(words: &mut Arguments) -> Parsed<MaterialEdit> {
    let value = words.optional(|word| {
        let text = word.text();
        let value = match text.strip_suffix('%') {
            Some(percent) => syntax::number(percent)? / 100.0,
            None => syntax::number(&text)?,
        };
        (0.0..=1.0).contains(&value).then_some(MaterialEdit::Opacity(value as f32))
    });
    value.ok_or_else(|| words.expected("a number from 0 to 1, or a percentage such as 40%"))
}

pub(super) fn factor(words: &mut Arguments) -> Parsed<MaterialEdit> {
    let factors: Vec<_> = Factor::ALL.iter().map(|&factor| (factor.name(), factor)).collect();
    if let Some(factor) = words.optional_choice(&factors) {
        return Ok(MaterialEdit::Factor(factor, number_in(words, factor.range())?));
    }
    if let Some(which) = words.optional_choice(&COLOURS) {
        return Ok(MaterialEdit::Colour(which, hexadecimal(words)?));
    }
    if words.keyword("alpha") {
        return Ok(MaterialEdit::Alpha(words.choice(&ALPHA_MODES)?));
    }
    if words.keyword("cutoff") {
        return Ok(MaterialEdit::Alpha(AlphaMode::Cutout(number_in(words, 0.0..=1.0)?)));
    }
    if words.keyword("double-sided") {
        return Ok(MaterialEdit::DoubleSided(words.choice(&SWITCH)?));
    }
    if words.keyword("unlit") {
        return Ok(MaterialEdit::Unlit(words.choice(&SWITCH)?));
    }
    let names: Vec<_> = factors.iter().map(|&(name, _)| name).chain(COLOURS.map(|(name, _)| name)).collect();
    Err(words.expected(&format!("one of {}, alpha, cutoff, double-sided, unlit", names.join(", "))))
}

pub(super) fn texture(words: &mut Arguments) -> Parsed<MaterialEdit> {
    let slots: Vec<_> = MapSlot::ALL.iter().map(|&slot| (slot.name(), slot)).collect();
    let slot = if words.keyword("color") { MapSlot::Color } else { words.choice(&slots)? };
    if words.keyword("none") {
        return Ok(MaterialEdit::Texture(slot, None));
    }
    let file =
        words.optional(|word| Some(word.text())).ok_or_else(|| words.expected("an image file, or none"))?;
    Ok(MaterialEdit::Texture(slot, Some(file.into())))
}

pub(super) fn name(words: &mut Arguments) -> Parsed<MaterialEdit> {
    let first = words.optional(|word| Some(word.text())).ok_or_else(|| words.expected("a name"))?;
    let rest = words.until(|word| word.is("everywhere") || word.is("of")).optional_text();
    Ok(MaterialEdit::Name(rest.map_or(first.clone(), |rest| format!("{first} {rest}"))))
}

fn hexadecimal(words: &mut Arguments) -> Parsed<[u8; 3]> {
    let colour = words.optional(|word| syntax::colour(&word.text()));
    colour.ok_or_else(|| words.expected("a colour in hexadecimal, such as #b5651d"))
}

fn number_in(words: &mut Arguments, range: std::ops::RangeInclusive<f32>) -> Parsed<f32> {
    let value = words.optional(|word| {
        syntax::number(&word.text()).map(|value| value as f32).filter(|value| range.contains(value))
    });
    value.ok_or_else(|| words.expected(&format!("a number from {} to {}", range.start(), range.end())))
}

impl Display for MaterialEdit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use super::print::name_in;
        match self {
            Self::Colour(ColorFactor::Base, srgb) => write!(f, "colour {}", syntax::hexadecimal(*srgb)),
            Self::Colour(which, srgb) => {
                write!(f, "set-material {} {}", name_in(&COLOURS, *which), syntax::hexadecimal(*srgb))
            }
            Self::Opacity(value) => write!(f, "opacity {value}"),
            Self::Factor(factor, value) => write!(f, "set-material {} {value}", factor.name()),
            Self::Alpha(AlphaMode::Cutout(cutoff)) => write!(f, "set-material cutoff {cutoff}"),
            Self::Alpha(mode) => write!(f, "set-material alpha {}", name_in(&ALPHA_MODES, *mode)),
            Self::DoubleSided(on) => write!(f, "set-material double-sided {}", name_in(&SWITCH, *on)),
            Self::Unlit(on) => write!(f, "set-material unlit {}", name_in(&SWITCH, *on)),
            Self::Name(name) => write!(f, "rename-material {}", quote(name)),
            Self::Texture(slot, None) => write!(f, "texture {} none", slot.name()),
            Self::Texture(slot, Some(file)) => {
                write!(f, "texture {} {}", slot.name(), super::print::in_quotes(&file.to_string_lossy()))
            }
        }
    }
}

impl Display for MaterialScope {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(if self.everywhere { " everywhere" } else { "" })?;
        self.of.iter().try_for_each(|name| write!(f, " of {name}"))
    }
}
