//! Whether an object has been repainted: it has another material, a changed one, or other vertex colours.

use glam::{DVec3, Vec4};
use rustc_hash::FxHashSet;

use super::values::Value;
use super::version::Abilities;
use crate::asset::{ColorFactor, Factor, MapSlot, Material, Shape};
use crate::compare::{Candidate, Relation};
use crate::geometry::area_of;
use crate::model::Model;
use crate::syntax::hexadecimal;
use crate::text::{bytes_of_colour, decimal};

/// Values from 0 to 1 that differ by less are the same but for a format's rounding.
const ROUNDING: f32 = 1.5 / 255.0;

pub(super) struct Materials<'a> {
    models: [&'a Model; 2],
    able: &'a Abilities,
    names: [FxHashSet<&'a str>; 2],
}

/// The faces of an object that look alike.
struct Patch<'a> {
    material: &'a Material,
    area: f64,
    /// The sum of each face's middle times its area.
    moment: DVec3,
}

impl<'a> Materials<'a> {
    pub fn of(models: [&'a Model; 2], able: &'a Abilities) -> Self {
        let names = models.map(|model| model.materials().map(|material| &*material.name).collect());
        Self { models, able, names }
    }

    pub fn changes(&self, nodes: [usize; 2], placed: [&Candidate; 2], relation: Relation) -> Vec<Value> {
        let [Some(old), Some(new)] = [0, 1].map(|side| self.models[side].nodes[nodes[side]].shape.as_ref())
        else {
            return Vec::new();
        };
        // Some formats put a material's colour into the vertices.
        let has_colours = [old, new].map(|shape| !shape.mesh.data().colors.is_empty());
        if has_colours[0] != has_colours[1] && !self.able.is_one_format {
            return Vec::new();
        }
        let mut values = Vec::from_iter(vertex_colours([old, new], relation, self.able.is_one_format));
        match (&old.materials[..], &new.materials[..]) {
            _ if !self.able.materials => {}
            ([old], [new]) => values.extend(self.differences(old, new)),
            _ => values.extend(self.changes_of_several([old, new], placed, relation)),
        }
        values
    }

    fn changes_of_several(
        &self,
        shapes: [&Shape; 2],
        placed: [&Candidate; 2],
        relation: Relation,
    ) -> Vec<Value> {
        let [old, new] = [0, 1].map(|side| self.patches(shapes[side], placed[side]));
        let is_in = |patches: &[Patch], patch: &Patch, is_old: bool| {
            patches.iter().any(|other| {
                let [old, new] = if is_old { [patch, other] } else { [other, patch] };
                self.differences(old.material, new.material).is_empty()
            })
        };
        let gone: Vec<_> = old.iter().filter(|patch| !is_in(&new, patch, true)).collect();
        let come: Vec<_> = new.iter().filter(|patch| !is_in(&old, patch, false)).collect();
        if let ([old], [new]) = (&gone[..], &come[..]) {
            return self.differences(old.material, new.material);
        }
        let names = |patches: &[&Patch]| {
            (!patches.is_empty())
                .then(|| patches.iter().map(|patch| &*patch.material.name).collect::<Vec<_>>().join(", "))
        };
        if !gone.is_empty() || !come.is_empty() {
            return vec![Value::new("Materials", names(&gone), names(&come))];
        }
        // The same materials may be on other faces.
        let total: f64 = old.iter().map(|patch| patch.area).sum();
        let size = placed[1].bounds.diagonal();
        let has_stayed = |patch: &&Patch| {
            let mut partners =
                new.iter().filter(|other| self.differences(patch.material, other.material).is_empty());
            partners.any(|other| {
                (other.area - patch.area).abs() <= 2e-3 * total
                    && (relation != Relation::Same
                        || other.moment.distance(patch.moment) <= 2e-3 * total * size)
            })
        };
        let spread = old.iter().filter(|patch| relation != Relation::Reshaped && !has_stayed(patch));
        spread
            .map(|patch| Value::new(format!("Faces of {}", patch.material.name), "some", "others"))
            .collect()
    }

    fn patches<'s>(&self, shape: &'s Shape, placed: &Candidate) -> Vec<Patch<'s>> {
        /// An object with more materials is compared by its first.
        const MOST: usize = 200;
        let mut patches = Vec::<Patch>::new();
        for part in shape.mesh.parts().iter().take(MOST) {
            let material = &**shape.material(part.material);
            let known = patches
                .iter()
                .position(|patch| self.differences_of_looks(patch.material, material).is_empty());
            let index = known.unwrap_or_else(|| {
                patches.push(Patch { material, area: 0.0, moment: DVec3::ZERO });
                patches.len() - 1
            });
            for primitive in part.range.clone() {
                let [a, b, c] = shape
                    .mesh
                    .primitive_positions(primitive)
                    .map(|corner| placed.world.transform_point3(corner) - placed.bounds.center());
                let area = area_of([a, b, c]);
                patches[index].area += area;
                patches[index].moment += (a + b + c) / 3.0 * area;
            }
        }
        patches
    }

    /// Exporters name and number materials anew. So another name alone counts only if it is in words,
    /// and one of the two is in both files.
    fn differences(&self, old: &Material, new: &Material) -> Vec<Value> {
        let mut values = self.differences_of_looks(old, new);
        let is_worded = |name: &str| !name.contains(|letter: char| letter.is_ascii_digit());
        let is_another = self.able.is_one_format
            && is_worded(&old.name)
            && is_worded(&new.name)
            && (self.names[1].contains(&*old.name) || self.names[0].contains(&*new.name));
        if old.name != new.name && (is_another || !values.is_empty()) {
            values.insert(0, Value::new("Material", &*old.name, &*new.name));
        }
        values
    }

    /// Across formats, only what all of them hold counts.
    fn differences_of_looks(&self, old: &Material, new: &Material) -> Vec<Value> {
        let (mut values, is_one_format) = (Vec::new(), self.able.is_one_format);
        if std::ptr::eq(old, new) || old == new {
            return values;
        }
        let is_textured = old.color_map().is_some() || new.color_map().is_some();
        // Some formats multiply a texture by the colour, and others put it in its place.
        for which in ColorFactor::ALL
            .into_iter()
            .filter(|&which| is_one_format || (which == ColorFactor::ALL[0] && !is_textured))
        {
            let [one, other] = [old, new].map(|material| material.color_of(which).srgb());
            if (0..3).any(|part| (one[part] - other[part]).abs() > ROUNDING) {
                let [one, other] = [one, other].map(bytes_of_colour).map(hexadecimal);
                let name =
                    if which == ColorFactor::ALL[0] { "Colour".into() } else { format!("{which:?} colour") };
                values.push(Value::new(name, one, other));
            }
        }
        let factors = Factor::ALL
            .iter()
            .filter(|_| is_one_format)
            .map(|&factor| (factor.name(), [old, new].map(|material| material.factor(factor))));
        let opacity = |material: &Material| {
            material.opacity * if is_one_format { 1.0 } else { 1.0 - material.factor(Factor::Transmission) }
        };
        let is_clear = [old, new].iter().any(|material| material.factor(Factor::Transmission) > 0.0);
        let opacities = (is_one_format || !is_clear).then(|| ("opacity", [old, new].map(opacity)));
        for (name, [one, other]) in factors
            .chain(opacities)
            .filter(|(_, [one, other])| (one - other).abs() > ROUNDING * one.abs().max(1.0))
        {
            values.push(Value::new(format!("Material's {name}"), decimal(one.into()), decimal(other.into())));
        }
        for &slot in MapSlot::ALL.iter().filter(|&&slot| is_one_format || slot == MapSlot::Color) {
            let [one, other] = [old, new].map(|material| material.own_map(slot));
            let is_same = match one.zip(other) {
                None => one.is_none() == other.is_none(),
                // An export may encode an image anew, or could not find it.
                Some(_) if !is_one_format => true,
                Some((one, other)) => match (&one.image, &other.image) {
                    (Some(one), Some(other)) => one.digest() == other.digest(),
                    (None, None) => one.path == other.path,
                    _ => one.path == other.path && !self.able.counts_missing_files,
                },
            };
            if !is_same {
                let name = |map: Option<&crate::asset::TextureMap>| {
                    map.map(|map| map.image.as_ref().map_or(&*map.path, |image| image.name()).to_owned())
                };
                values.push(Value::new(format!("Texture for {}", slot.name()), name(one), name(other)));
            }
        }
        values
    }
}

fn vertex_colours(shapes: [&Shape; 2], relation: Relation, is_one_format: bool) -> Option<Value> {
    let [old, new] = shapes.map(|shape| shape.mesh.data());
    if old.colors.is_empty() != new.colors.is_empty() {
        let word = |colors: &[[f32; 4]]| (!colors.is_empty()).then_some("some");
        return Some(Value::new("Vertex colours", word(&old.colors), word(&new.colors)));
    }
    if old.colors.is_empty()
        || relation == Relation::Reshaped
        || !is_one_format
        || old.colors.len() != new.colors.len()
    {
        return None;
    }
    let differ = |one: Vec4, other: Vec4| !one.abs_diff_eq(other, ROUNDING);
    let mean = |colors: &[[f32; 4]]| {
        (colors.iter().map(|&color| Vec4::from(color).as_dvec4()).sum::<glam::DVec4>() / colors.len() as f64)
            .as_vec4()
    };
    let is_changed = if old.positions == new.positions {
        old.colors.iter().zip(&new.colors).any(|(&one, &other)| differ(one.into(), other.into()))
    } else {
        differ(mean(&old.colors), mean(&new.colors))
    };
    is_changed.then(|| Value::new("Vertex colours", "some", "others"))
}
