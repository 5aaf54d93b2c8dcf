//! Changing one value of materials, on the selection or on all their users.

use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use crate::asset::{AlphaMode, ColorFactor, Factor, MapSlot, MaterialChange};
use crate::format::read_texture;
use crate::scene::Scene;
use crate::step::MaterialName;
use crate::step::prelude::*;
use crate::syntax;
use crate::text::counted;

pub struct EditMaterial {
    pub edit: MaterialEdit,
    pub scope: MaterialScope,
}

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

pub(super) const FORMS: &[Form] = &[
    Form::new("colour #RRGGBB [everywhere] [of MATERIAL]", |words| {
        if words.keyword("by") { super::colour_by::parse(words) } else { parse(words, colour) }
    })
    .summary("Set the colour, on the selection or on all users; also spelled color")
    .example("colour #b5651d of oak"),
    Form::new("opacity VALUE [everywhere] [of MATERIAL]", |words| parse(words, opacity))
        .summary("Set the opacity, from 0 to 1 or as a percentage")
        .example("opacity 0.4"),
    Form::new("set-material FACTOR VALUE [everywhere] [of MATERIAL]", |words| parse(words, factor))
        .summary("Set metallic, roughness, emission, transmission, clearcoat, unlit or any other factor")
        .example("set-material roughness 0.3 everywhere of brass"),
    Form::new("texture SLOT FILE|none [everywhere] [of MATERIAL]", |words| parse(words, texture))
        .summary("Set, replace or remove the colour, normal, roughness or any other texture")
        .example("texture colour \"maps/oak.jpg\" of oak"),
    Form::new("rename-material NAME [everywhere] [of MATERIAL]", |words| parse(words, name))
        .summary("Rename a material")
        .example("rename-material Oak everywhere of Material.003"),
];

impl Operation for EditMaterial {
    fn line(&self) -> String {
        let MaterialScope { everywhere, of } = &self.scope;
        format!("{}{}{}", self.edit, flag(*everywhere, "everywhere"), optional("of ", of.as_ref()))
    }

    fn rules(&self) -> Rules {
        let needs =
            if self.scope.everywhere && self.scope.of.is_some() { Needs::Nothing } else { Needs::Selection };
        let pace = if let MaterialEdit::Texture(_, Some(_)) = self.edit {
            Pace::Slow("Reading the texture")
        } else {
            Pace::Quick
        };
        Rules::new(needs, Locks::Allowed).pace(pace)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let Self { edit, scope } = self;
        let materials = match &scope.of {
            Some(name) if scope.everywhere => name.all_in(target.scene())?,
            Some(name) => name.find_all(&target.selected.materials),
            None => target.selected.materials.clone(),
        };
        if let Some(name) = &scope.of {
            ensure!(!materials.is_empty(), "The selection has no material {name}.");
        }
        if let MaterialEdit::Factor(factor, _) = edit {
            let applies = materials.iter().any(|material| material.has_factor(*factor));
            ensure!(applies, "That material has no {}.", factor.name());
        }
        let change = match edit.clone() {
            MaterialEdit::Colour(which, srgb) => {
                MaterialChange::Color(which, srgb.map(|part| f32::from(part) / 255.0))
            }
            MaterialEdit::Opacity(value) => MaterialChange::Opacity(value),
            MaterialEdit::Factor(factor, value) => MaterialChange::Factor(factor, value),
            MaterialEdit::Alpha(mode) => MaterialChange::AlphaMode(mode),
            MaterialEdit::DoubleSided(on) => MaterialChange::DoubleSided(on),
            MaterialEdit::Unlit(on) => MaterialChange::Unlit(on),
            MaterialEdit::Name(name) => MaterialChange::Name(name),
            MaterialEdit::Texture(slot, file) => {
                MaterialChange::Map(slot, file.as_deref().map(read_texture).transpose()?)
            }
        };
        let users = if scope.everywhere { target.scene().nodes() } else { target.selected.objects.to_vec() };
        let effect = Effect::edit(target.document.plan_material_change(users, &materials, &change)?);
        if !matches!(change, MaterialChange::Map(_, Some(_))) {
            return Ok(effect);
        }
        let revision = target.scene().revision();
        Ok(effect.then(move |workspace| {
            let scene = workspace.session.scene();
            if let Some(warning) = lack_of_uvs(scene, scene.changes_since(revision).unwrap_or_default()) {
                workspace.report(Outcome::Warning(warning));
            }
        }))
    }

    fn obstacle(&self, _: &Target) -> Option<&'static str> {
        let MaterialEdit::Texture(_, Some(file)) = &self.edit else { return None };
        odd_path(file)
    }
}

/// A warning if some of the objects that have just been given a texture can't show it.
fn lack_of_uvs(scene: &Scene, objects: &[NodeId]) -> Option<String> {
    let lacking = scene.objects_where(objects.iter().copied(), |shape, _| shape.mesh.data().uvs.is_empty());
    let lacking = FxHashSet::from_iter(lacking);
    let count = counted(lacking.len(), "object");
    (!lacking.is_empty())
        .then(|| format!("The image shows as one colour on {count} without texture coordinates."))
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
        EditMaterial { edit: self, scope: scope.clone() }.into()
    }
}

/// Reads the edit, and then the scope that may follow it.
fn parse(words: &mut Arguments, edit: fn(&mut Arguments) -> Parsed<MaterialEdit>) -> Parsed<Step> {
    let edit = edit(words)?;
    let everywhere = words.keyword("everywhere");
    Ok(edit.within(&MaterialScope { everywhere, of: words.after("of", Arguments::material)? }))
}

fn colour(words: &mut Arguments) -> Parsed<MaterialEdit> {
    Ok(MaterialEdit::Colour(ColorFactor::Base, words.colour()?))
}

fn opacity(words: &mut Arguments) -> Parsed<MaterialEdit> {
    let share = |word: &syntax::Word| syntax::share(&word.text()).filter(|value| (0.0..=1.0).contains(value));
    let value = words.next("a number from 0 to 1, or a percentage such as 40%", share)?;
    Ok(MaterialEdit::Opacity(value as f32))
}

fn factor(words: &mut Arguments) -> Parsed<MaterialEdit> {
    let factors: Vec<_> = Factor::ALL.iter().map(|&factor| (factor.name(), factor)).collect();
    if let Some(factor) = words.optional_choice(&factors) {
        return Ok(MaterialEdit::Factor(factor, number_in(words, factor.range())?));
    }
    if let Some(which) = words.optional_choice(&COLOURS) {
        return Ok(MaterialEdit::Colour(which, words.colour()?));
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

fn texture(words: &mut Arguments) -> Parsed<MaterialEdit> {
    let slots: Vec<_> = MapSlot::ALL.iter().map(|&slot| (slot.name(), slot)).collect();
    let slot = if words.keyword("color") { MapSlot::Color } else { words.choice(&slots)? };
    if words.keyword("none") {
        return Ok(MaterialEdit::Texture(slot, None));
    }
    Ok(MaterialEdit::Texture(slot, Some(words.word("an image file, or none")?.into())))
}

fn name(words: &mut Arguments) -> Parsed<MaterialEdit> {
    let first = words.word("a name")?;
    let rest = words.until(&["everywhere", "of"]).optional_text();
    Ok(MaterialEdit::Name(rest.map_or(first.clone(), |rest| format!("{first} {rest}"))))
}

fn number_in(words: &mut Arguments, range: std::ops::RangeInclusive<f32>) -> Parsed<f32> {
    words.next(&format!("a number from {} to {}", range.start(), range.end()), |word| {
        syntax::number(&word.text()).map(|value| value as f32).filter(|value| range.contains(value))
    })
}

impl Display for MaterialEdit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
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
                write!(f, "texture {} {}", slot.name(), in_quotes(&file.to_string_lossy()))
            }
        }
    }
}
