//! A digest of each value of a material, by which a reload tells the user's edits from the file's.
//! Projects store them, so keys and digests must stay the same for the same material.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::fingerprint::Digest;
use crate::asset::{ColorFactor, Factor, MapSlot, Material, TextureMap};

/// The digest of a value that is as in the plain material. Such values are not listed.
const USUAL: u64 = 0;
/// Stands for a digest that nobody knows. No value has it, so the user's value counts as an edit.
const UNKNOWN: u64 = 1;

/// What can change in a material without anything else changing.
#[derive(Clone, Copy, PartialEq)]
pub enum MaterialValue {
    Name,
    Opacity,
    AlphaMode,
    DoubleSided,
    Unlit,
    Variants,
    /// The contents of the images that the user chose, which follow their own files.
    ChosenImages,
    /// All that no edit changes. So it also tells which reading of which material this one stems from.
    Rest,
    Color(ColorFactor),
    Factor(Factor),
    Map(MapSlot),
}

impl MaterialValue {
    pub fn all() -> impl Iterator<Item = Self> {
        use MaterialValue::*;
        [Name, Opacity, AlphaMode, DoubleSided, Unlit, Variants, ChosenImages, Rest]
            .into_iter()
            .chain(ColorFactor::ALL.map(Color))
            .chain(self::Factor::ALL.iter().copied().map(Factor))
            .chain(MapSlot::ALL.iter().copied().map(Map))
    }

    fn key(self) -> u64 {
        match self {
            Self::Name => 0,
            Self::Opacity => 1,
            Self::AlphaMode => 2,
            Self::DoubleSided => 3,
            Self::Unlit => 4,
            Self::Variants => 5,
            Self::ChosenImages => 6,
            Self::Rest => 7,
            Self::Color(which) => 100 + which as u64,
            Self::Factor(factor) => 200 + factor as u64,
            Self::Map(slot) => 300 + slot as u64,
        }
    }

    fn digest(self, material: &Material) -> u64 {
        fn of<T: PartialEq + serde::Serialize>(value: T, usual: T) -> u64 {
            if value == usual { USUAL } else { Digest::default().add_json(&value).0 }
        }
        let mut digest = Digest(USUAL);
        match self {
            Self::Name => return MaterialPrint::digest_of_name(&material.name),
            Self::Opacity => return of(material.opacity, 1.0),
            Self::AlphaMode => {
                return of((material.alpha_mode, material.cutout_alpha), (Default::default(), 1.0));
            }
            Self::DoubleSided => return of(material.is_double_sided, true),
            Self::Unlit => return of(material.is_unlit, false),
            Self::Color(which) => {
                return of(material.color_of(which).linear(), Material::default().color_of(which).linear());
            }
            Self::Factor(factor) => return of(material.factors[factor], factor.usual_value()),
            Self::Map(slot) => return material.own_map(slot).map_or(USUAL, map_digest),
            Self::Variants => {
                for variant in &material.variants {
                    digest.add(variant.name.as_bytes()).add(&MaterialPrint::of(&variant.material).0);
                }
            }
            Self::ChosenImages => {
                let images = material.maps.iter().flat_map(|map| &map.image);
                for image in images.filter(|image| image.file().is_some()) {
                    digest.add(&[image.digest()]);
                }
            }
            Self::Rest => {
                let stated = (&material.remainder, material.workflow, &material.channels);
                digest.0 = of(stated, (&Default::default(), Default::default(), &Vec::new()));
                for map in material.maps.iter().filter(|map| map.slot.is_none()) {
                    digest.add(&[map_digest(map)]);
                }
            }
        }
        digest.0
    }

    /// Gives `material` this value of `stated`.
    pub(super) fn copy(self, stated: &Material, material: &mut Material) {
        match self {
            Self::Name => material.name.clone_from(&stated.name),
            Self::Opacity => material.opacity = stated.opacity,
            Self::AlphaMode => {
                material.alpha_mode = stated.alpha_mode;
                material.cutout_alpha = stated.cutout_alpha;
            }
            Self::DoubleSided => material.is_double_sided = stated.is_double_sided,
            Self::Unlit => material.is_unlit = stated.is_unlit,
            Self::Variants => material.variants.clone_from(&stated.variants),
            Self::ChosenImages => {}
            Self::Rest => {
                material.remainder.clone_from(&stated.remainder);
                material.workflow = stated.workflow;
                material.channels.clone_from(&stated.channels);
                material.maps.retain(|map| map.slot.is_some());
                material.maps.extend(stated.maps.iter().filter(|map| map.slot.is_none()).cloned());
            }
            Self::Color(which) => *material.color_mut(which) = stated.color_of(which),
            Self::Factor(factor) => material.factors[factor] = stated.factors[factor],
            Self::Map(slot) => match stated.own_map(slot).cloned() {
                None => material.maps.retain(|map| map.slot != Some(slot)),
                Some(mut map) => {
                    // An image that the user has located is still the one that the file names.
                    let own = material.own_map(slot).filter(|own| own.path == map.path);
                    let located =
                        own.and_then(|own| own.image.clone()).filter(|image| image.file().is_some());
                    map.image = map.image.or(located);
                    material.insert_map(map);
                }
            },
        }
    }
}

/// Locating a missing image doesn't change it, since that is no edit of what the file says.
fn map_digest(map: &TextureMap) -> u64 {
    let mut digest = Digest::default();
    digest.add_json(&(&map.path, map.layout, map.channel, map.strength, &map.remainder.gltf));
    for image in map.image.iter().chain(&map.alternatives).filter(|image| image.file().is_none()) {
        digest.add(&[image.digest()]);
    }
    digest.0
}

/// The key and the digest of each unusual [`MaterialValue`].
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct MaterialPrint(pub Arc<[[u64; 2]]>);

impl MaterialPrint {
    pub fn of(material: &Material) -> Self {
        Self::from_digests(|value| Some(value.digest(material)))
    }

    /// `digest` gives `None` for a value that is not known.
    pub fn from_digests(digest: impl Fn(MaterialValue) -> Option<u64>) -> Self {
        let all = MaterialValue::all().map(|value| [value.key(), digest(value).unwrap_or(UNKNOWN)]);
        Self(all.filter(|&[_, digest]| digest != USUAL).collect())
    }

    pub fn digest_of_name(name: &str) -> u64 {
        Digest::of(name.as_bytes())
    }

    pub fn get(&self, value: MaterialValue) -> u64 {
        self.0.iter().find(|&&[key, _]| key == value.key()).map_or(USUAL, |&[_, digest]| digest)
    }

    pub(super) fn name(&self) -> u64 {
        self.get(MaterialValue::Name)
    }

    /// What a material still has in common with its file's after a change of name, and another
    /// material hardly ever has.
    pub(super) fn lineage(&self) -> u64 {
        use MaterialValue::{Color, Map, Rest};
        let telling = [Rest, Map(MapSlot::Color), Color(ColorFactor::Base)];
        telling.into_iter().map(|value| self.get(value)).find(|&digest| digest != USUAL).unwrap_or(USUAL)
    }
}

/// Makes the print of a shared material once.
#[derive(Default)]
pub(super) struct MaterialPrinter<'a> {
    // Holding the references keeps the addresses from being reused.
    known: FxHashMap<*const Material, (&'a Material, MaterialPrint)>,
}

impl<'a> MaterialPrinter<'a> {
    pub(super) fn print(&mut self, material: &'a Material) -> MaterialPrint {
        self.known.entry(material).or_insert_with(|| (material, MaterialPrint::of(material))).1.clone()
    }
}
