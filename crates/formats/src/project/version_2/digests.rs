//! The digests that were taken of a [`Record`]: a source's prints, and a material's id.

use std::sync::Arc;

use pluck_model::asset::{AlphaMode, ColorFactor, Image, MapSlot, Material, Remainder, TextureMap, Workflow};
use pluck_model::json;
use pluck_model::model::{Digest, MaterialPrint, MaterialValue, Source};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::{GltfRecord, LinearColors, MapRecord, Record, VariantRecord};
use crate::material::{gltf, phong};
use crate::project::binary::Fault;

/// Digests of a material's name, its colour, its opacity, and all the rest.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Print {
    name: u64,
    color: u64,
    opacity: u64,
    rest: u64,
}

impl Print {
    /// A source's four words are read as two pairs.
    fn stored(pairs: &MaterialPrint) -> Self {
        let [[name, color], [opacity, rest]] = pairs.0[..] else { return Self::default() };
        Self { name, color, opacity, rest }
    }

    /// `images` has the digest of each image.
    fn of(record: &Record, images: &[u64]) -> Self {
        let alpha = match record.alpha_mode {
            AlphaMode::Automatic => [0.0, 0.0],
            AlphaMode::Opaque => [1.0, 0.0],
            AlphaMode::Cutout(cutoff) => [2.0, cutoff],
            AlphaMode::Blend => [3.0, 0.0],
        };
        let mut rest = Digest::default();
        rest.add(&record.specular).add(&[record.shininess]).add(&record.emission).add(&alpha);
        for (_, map) in record.maps() {
            let image = map.image.map_or(0, |number| images[number as usize]);
            rest.add(map.keyword.as_bytes()).add(map.path.as_bytes()).add(map.other_options.as_bytes());
            rest.add(&[image, map.clamp.into()]).add(&[map.scale, map.offset]).add(&[map.strength]);
            if let Some(stated) = &map.gltf {
                rest.add_json(stated);
            }
        }
        for statement in &record.other_statements {
            rest.add(statement.as_bytes());
        }
        if !record.added.is_null() {
            rest.add_json(&record.added);
        }
        if let Some(GltfRecord { json, channels, variants }) = record.gltf.as_deref() {
            rest.add_json(&(json, channels));
            for VariantRecord { name, material } in variants {
                let Self { name: own_name, color, opacity, rest: others } = Self::of(material, images);
                rest.add(name.as_bytes()).add(&[own_name, color, opacity, others]);
            }
        }
        let (color, opacity) = (Digest::of(&record.color), Digest::of(&[record.opacity]));
        Self { name: MaterialPrint::digest_of_name(&record.name), color, opacity, rest: rest.0 }
    }

    /// What it shares with an edited copy of its material, from the most telling down.
    fn likenesses(self) -> [Self; 5] {
        let Self { name, color, rest, .. } = self;
        let none = Self::default();
        [
            self,
            Self { name, rest, ..none },
            Self { name, color, ..none },
            Self { color, rest, ..none },
            Self { name, ..none },
        ]
    }

    /// The print of the file's material, as far as it follows from a material that may have been edited.
    fn upgraded(self, material: &Material, its_own: Self) -> MaterialPrint {
        let typed = MaterialPrint::of(material);
        MaterialPrint::from_digests(|value| match value {
            MaterialValue::Name => Some(self.name),
            MaterialValue::Rest => Some(typed.get(value)),
            MaterialValue::Opacity => (self.opacity == its_own.opacity).then(|| typed.get(value)),
            MaterialValue::Color(ColorFactor::Base) => {
                (self.color == its_own.color).then(|| typed.get(value))
            }
            _ => (self.rest == its_own.rest).then(|| typed.get(value)),
        })
    }
}

/// Makes the materials, and gives the sources prints of today's kind.
pub(in crate::project) fn restore(
    records: Vec<Record>,
    images: &[Arc<Image>],
    sources: &mut [Source],
) -> Result<Vec<Material>, Fault> {
    let mut materials: Vec<_> =
        records.iter().map(|record| record.to_material(images)).collect::<Result<_, _>>()?;
    let digests: Vec<_> = images.par_iter().map(|image| Digest::of(image.bytes())).collect();
    let prints: Vec<_> = records.iter().map(|record| Print::of(record, &digests)).collect();
    let stored: FxHashSet<_> =
        sources.iter().flat_map(|source| &source.materials).map(Print::stored).collect();

    // An edited material is taken for what it was, unless one without edits is there too.
    let (unedited, edited): (Vec<_>, Vec<_>) =
        (0..prints.len()).partition(|&index| stored.contains(&prints[index]));
    let mut candidates: FxHashMap<_, _> = unedited.iter().map(|&index| (prints[index], index)).collect();
    let like_unedited: FxHashMap<_, _> = unedited
        .iter()
        .flat_map(|&index| [1, 2].map(|rank| (prints[index].likenesses()[rank], index)))
        .collect();
    for index in edited {
        let likenesses = prints[index].likenesses();
        if let Some(&original) = likenesses.iter().find_map(|likeness| like_unedited.get(likeness)) {
            // Edits were written into the remainder, by which a reload knows a copy.
            materials[index].remainder = materials[original].remainder.clone();
        }
        likenesses.into_iter().for_each(|likeness| _ = candidates.entry(likeness).or_insert(index));
    }
    for print in sources.iter_mut().flat_map(|source| &mut source.materials) {
        let old = Print::stored(print);
        *print = match old.likenesses().iter().find_map(|likeness| candidates.get(likeness)) {
            Some(&index) => old.upgraded(&materials[index], prints[index]),
            None => old.upgraded(&Material::default(), Print::default()),
        };
    }
    Ok(materials)
}

impl Record {
    /// What version 2 had for this material, after the same edits. `note` is told of each image.
    pub(in crate::project) fn of(material: &Material, note: &mut dyn FnMut(&Arc<Image>)) -> Self {
        let phong::Written { phong: mut terms, as_read, .. } = phong::write(material);
        let (mut json, mut added) = (gltf::stated(material).clone(), Value::Null);
        let (mut color, mut emission) = (material.color, material.emission);
        let mut linear =
            terms.is_linear.then_some(LinearColors { color: terms.color, emission: terms.emission });
        match &material.remainder {
            Remainder::Gltf(_) => {
                let stated = gltf::read(String::new(), json.clone());
                gltf::write_factors(&mut json, &stated, material);
                linear =
                    Some(LinearColors { color: stated.color.linear(), emission: stated.emission.linear() });
                terms.statements.clear();
            }
            Remainder::Phong(stated) => {
                // The habits of exporters were followed in drawing, not in reading.
                let mut unedited = phong::read("", *stated.clone(), material.maps.clone());
                phong::follow_habits(&mut unedited);
                if color == unedited.color {
                    color = phong::color(stated, stated.color);
                }
                if emission == unedited.emission {
                    emission = phong::color(stated, stated.emission);
                }
                linear = stated
                    .is_linear
                    .then_some(LinearColors { color: stated.color, emission: stated.emission });
            }
            Remainder::None => {}
        }
        if json.is_null() {
            gltf::write_factors(&mut added, &as_read, material);
        }
        let variant = |own: &pluck_model::asset::Variant| VariantRecord {
            name: own.name.clone(),
            material: Self::of(&own.material, note),
        };
        let variants: Vec<_> = material.variants.iter().map(variant).collect();
        let is_from_gltf = !json.is_null() || !variants.is_empty();
        let mut record = |map: &TextureMap| MapRecord::of(map, material.workflow, note);
        let fields = [MapSlot::Color, MapSlot::Opacity, MapSlot::Normal];
        let [color_map, opacity_map, normal_map] =
            fields.map(|slot| material.own_map(slot).map(&mut record).map(Box::new));
        // An image that two slots share was one map.
        let is_second = |map: &TextureMap| {
            map.remainder.gltf.is_some()
                && material.workflow.packed_slots().last().is_some_and(|&(slot, _)| map.slot == Some(slot))
        };
        let is_other = |map: &&TextureMap| {
            !(map.slot.is_some_and(|slot| fields.contains(&slot))
                || is_second(map)
                || phong::is_borrowed(map, material))
        };
        Self {
            name: material.name.clone(),
            color: color.srgb(),
            opacity: material.opacity,
            specular: terms.specular,
            shininess: terms.shininess,
            emission: emission.srgb(),
            alpha_mode: material.alpha_mode,
            color_map,
            opacity_map,
            normal_map,
            other_maps: material.maps.iter().filter(is_other).map(record).collect(),
            other_statements: terms.statements,
            linear,
            gltf: is_from_gltf
                .then(|| Box::new(GltfRecord { json, channels: material.channels.clone(), variants })),
            added,
        }
    }
}

impl MapRecord {
    fn of(map: &TextureMap, workflow: Workflow, note: &mut dyn FnMut(&Arc<Image>)) -> Self {
        let stated = map.remainder.gltf.as_deref();
        let is_highlights =
            workflow == Workflow::SpecularGlossiness && map.slot == Some(MapSlot::SpecularColor);
        let other_options = match map.channel {
            Some(channel @ 1..) if map.remainder.options.is_empty() && map.slot != Some(MapSlot::Opacity) => {
                format!("-imfchan {}", phong::CHANNELS[channel])
            }
            _ => map.remainder.options.clone(),
        };
        map.image.iter().chain(&map.alternatives).for_each(note);
        let is_occlusion = stated.is_some() && map.slot == Some(MapSlot::Occlusion);
        Self {
            keyword: if is_highlights { "map_Ks" } else { phong::keyword_of(map) }.into(),
            path: map.path.clone(),
            image: map.image.as_ref().map(|_| 0),
            scale: map.layout.scale,
            offset: stated.map_or(map.layout.offset, unturned_offset),
            clamp: map.layout.is_clamped(),
            strength: if is_occlusion { 1.0 } else { map.strength },
            other_options,
            gltf: map.remainder.gltf.clone(),
            alternatives: vec![0; map.alternatives.len()],
        }
    }
}

/// The offset from the bottom of the image, which was worked out as if the map had no rotation.
fn unturned_offset(stated: &pluck_model::asset::GltfMap) -> glam::Vec2 {
    let transform =
        stated.reference.get("extensions").map_or(&Value::Null, |all| &all["KHR_texture_transform"]);
    let [x, y] = json::numbers(&transform["offset"]).unwrap_or_default();
    glam::Vec2::new(x, 1.0 - gltf::layout(stated).scale.y - y)
}
