//! The colours of bodies, of faces and of single occurrences, and what is hidden.

use std::sync::Arc;

use pluck_model::asset::{Color, Factor, Material};
use rustc_hash::{FxHashMap, FxHashSet};

use super::entity::Entity;
use super::file::File;

/// How a surface looks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Look {
    name: Option<Arc<str>>,
    /// The bits of red, green and blue in sRGB.
    colour: [u32; 3],
    transparency: u32,
}

#[derive(Default)]
pub(super) struct Styles {
    /// By the record that has each: a face, a shell, a body or a representation.
    of_items: FxHashMap<u64, Look>,
    /// By the record that places one occurrence of a part.
    of_occurrences: FxHashMap<u64, Look>,
    hidden: FxHashSet<u64>,
}

impl Styles {
    pub fn of(file: &File) -> Self {
        let (mut styles, mut known) = (Self::default(), FxHashMap::default());
        // A later style replaces an earlier one.
        for styled in
            file.all(&["STYLED_ITEM", "OVER_RIDING_STYLED_ITEM", "CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM"])
        {
            let own = styled.part("STYLED_ITEM", 1);
            for assignment in own.each(0) {
                let Some(look) = known.entry(assignment.id).or_insert_with(|| Look::of(&assignment)).clone()
                else {
                    continue;
                };
                let context = styled
                    .part("CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM", 4)
                    .ids(0)
                    .last()
                    .or(assignment.id_at(1));
                let is_a_face = || own.get(1).is_ok_and(|item| super::shells::is_a_face(&item));
                match (context, own.id_at(1)) {
                    (Some(_), _) if is_a_face() => {}
                    (Some(context), _) => _ = styles.of_occurrences.insert(context, look),
                    (None, Some(item)) => _ = styles.of_items.insert(item, look),
                    (None, None) => {}
                }
            }
        }
        for invisibility in file.all(&["INVISIBILITY"]) {
            for item in invisibility.each(0) {
                match item.class() {
                    "PRESENTATION_LAYER_ASSIGNMENT" => styles.hidden.extend(item.ids(2)),
                    "STYLED_ITEM" | "OVER_RIDING_STYLED_ITEM" => styles.hidden.extend(item.id_at(2)),
                    _ => _ = styles.hidden.insert(item.id),
                }
            }
        }
        styles
    }

    /// That of the first of the records that has one.
    pub fn look_of(&self, ids: impl IntoIterator<Item = u64>) -> Option<&Look> {
        ids.into_iter().find_map(|id| self.of_items.get(&id))
    }

    /// That of an occurrence, by the records that place it.
    pub fn look_of_occurrence(&self, ids: impl IntoIterator<Item = u64>) -> Option<&Look> {
        ids.into_iter().find_map(|id| self.of_occurrences.get(&id).or(self.of_items.get(&id)))
    }

    pub fn is_hidden(&self, id: u64) -> bool {
        self.hidden.contains(&id)
    }
}

impl Look {
    /// The colour that a style assignment gives the front of a surface.
    fn of(assignment: &Entity) -> Option<Self> {
        let usages = assignment.each(0).filter(|style| style.class() == "SURFACE_STYLE_USAGE");
        let side = usages.min_by_key(|usage| usage.value(0).0 == b".NEGATIVE.")?.get(1).ok()?;
        let (mut colour, mut transparency) = (None, 0.0);
        for style in side.each(1).take(16) {
            if style.class() == "SURFACE_STYLE_FILL_AREA" {
                colour = style
                    .get(0)
                    .ok()
                    .and_then(|fill| fill.each(1).find_map(|filled| filled.get(1).ok()))
                    .or(colour);
            } else if style.class() == "SURFACE_STYLE_BOUNDARY" {
                // Unigraphics gives a body's colour only to its edges.
                colour = colour.or(style.get(0).and_then(|curve| curve.get(3)).ok());
            } else if style.class().starts_with("SURFACE_STYLE_RENDERING") {
                colour = colour.or(style.get(1).ok());
                let stated = style.each(2).find(|property| property.class() == "SURFACE_STYLE_TRANSPARENT");
                transparency = stated.and_then(|stated| stated.number(0).ok()).unwrap_or(0.0);
            }
        }
        let colour = colour?;
        let parts = match (colour.class(), colour.text(0).as_deref()) {
            ("COLOUR_RGB", _) => [colour.number(1).ok()?, colour.number(2).ok()?, colour.number(3).ok()?],
            (_, Some("red")) => [1.0, 0.0, 0.0],
            (_, Some("green")) => [0.0, 1.0, 0.0],
            (_, Some("blue")) => [0.0, 0.0, 1.0],
            (_, Some("yellow")) => [1.0, 1.0, 0.0],
            (_, Some("magenta")) => [1.0, 0.0, 1.0],
            (_, Some("cyan")) => [0.0, 1.0, 1.0],
            (_, Some("black")) => [0.0; 3],
            (_, Some("white")) => [1.0; 3],
            _ => return None,
        };
        let bits = |share: f64| (share.clamp(0.0, 1.0) as f32).to_bits();
        Some(Self {
            name: colour.text(0).map(Arc::from),
            colour: parts.map(bits),
            transparency: bits(transparency),
        })
    }

    /// Without a look, it is the grey of steel.
    pub fn material(look: Option<&Self>) -> Material {
        let colour = look.map_or([0.72, 0.73, 0.75], |look| look.colour.map(f32::from_bits));
        let [red, green, blue] = colour.map(|part| (part * 255.0).round() as u8);
        let name = match look {
            Some(look) => {
                look.name.as_deref().map_or_else(|| format!("#{red:02x}{green:02x}{blue:02x}"), str::to_owned)
            }
            None => "No colour".into(),
        };
        // What is stated as wholly clear must still be seen.
        let opacity = look.map_or(1.0, |look| (1.0 - f32::from_bits(look.transparency)).max(0.1));
        let mut material = Material { color: Color::Srgb(colour), opacity, ..Material::named(name) };
        material.set_factor(Factor::Roughness, 0.5);
        material
    }
}
