//! Skins and morphs.

use glam::{DAffine3, DMat4};

use super::geometry::{self, UvSets};
use super::sources::{self, Values};
use super::{File, label};
use crate::read::polygons::Polygons;
use crate::read::xml::{self, Element};

/// A geometry, with the controllers on the way to it.
pub(super) struct Controlled<'a> {
    pub geometry: Element<'a>,
    /// Takes the geometry into its bind pose.
    pub bind_shape: DAffine3,
    skin: Option<Element<'a>>,
    morph: Option<Element<'a>>,
}

/// What a node needs of its mesh's controllers.
#[derive(Default)]
pub(super) struct Deformers {
    /// The names of the joints, each with the transform from the mesh's space to its own.
    pub joints: Vec<(String, DAffine3)>,
    /// Whether some vertices have no joint. They stay with the mesh's own node, which is then the last one.
    pub has_loose_vertices: bool,
    pub target_names: Vec<String>,
    pub weights: Vec<f64>,
    /// The id by which an animation names the weights.
    pub weights_id: String,
}

impl<'a> Controlled<'a> {
    /// `None` if the controllers lead to no geometry.
    pub(super) fn of(mut element: Element<'a>, file: &File<'a>) -> Option<Self> {
        const LONGEST_CHAIN: usize = 8;
        let (mut bind_shape, mut skin, mut morph) = (DAffine3::IDENTITY, None, None);
        for _ in 0..LONGEST_CHAIN {
            if element.name() == "geometry" {
                return Some(Self { geometry: element, bind_shape, skin, morph });
            }
            skin = skin.or(element.child("skin"));
            morph = morph.or(element.child("morph"));
            let control = element.child("skin").or(element.child("morph"))?;
            let stated = control.child("bind_shape_matrix").and_then(Element::numbers::<16>);
            bind_shape *= stated.map_or(DAffine3::IDENTITY, |rows| matrix(&rows));
            let url = control.attribute("source").unwrap_or_default();
            element = file.find("geometry", &url).or(file.find("controller", &url))?;
        }
        None
    }

    pub(super) fn add_to(&self, polygons: &mut Polygons, file: &File<'a>) -> Deformers {
        let mut deformers = Deformers::default();
        if let Some(morph) = self.morph
            && self.add_morph(morph, file, polygons, &mut deformers).is_none()
        {
            polygons
                .faults
                .insert("a morph is damaged, or names a target that doesn't exist; it is left out");
        }
        if let Some(skin) = self.skin
            && add_skin(skin, polygons, &mut deformers).is_none()
        {
            polygons.faults.insert("a skin lacks its joints or its weights; the mesh is in its bind pose");
        }
        deformers
    }

    fn add_morph(
        &self,
        morph: Element<'a>,
        file: &File<'a>,
        polygons: &mut Polygons,
        deformers: &mut Deformers,
    ) -> Option<()> {
        let input = |semantic| sources::input(morph.child("targets")?, semantic, morph);
        let (targets, weights) = (input("MORPH_TARGET")?, input("MORPH_WEIGHT")?);
        let is_relative = morph.says("method", "RELATIVE");
        let (mut names, mut all) = (Vec::new(), Vec::new());
        for id in targets.names() {
            let target = file.find("geometry", id)?;
            let moved = geometry::read(target.child("mesh")?, self.bind_shape, false, &UvSets::new())
                .polygons
                .positions;
            let offsets = moved.iter().zip(&polygons.positions).map(|(&moved, &base)| {
                (moved - if is_relative { self.bind_shape.translation } else { base }).as_vec3()
            });
            all.push((0..).zip(offsets).collect());
            names.push(label(target).unwrap_or_default().into_owned());
        }
        deformers.weights = weights.numbers();
        deformers.weights.resize(names.len(), 0.0);
        deformers.weights_id = weights.0.attribute("id").unwrap_or_default().into_owned();
        deformers.target_names = names;
        polygons.rigging.targets = all;
        Some(())
    }
}

fn add_skin(skin: Element, polygons: &mut Polygons, deformers: &mut Deformers) -> Option<()> {
    let (joints, table) = (skin.child("joints")?, skin.child("vertex_weights")?);
    let names: Vec<_> = sources::input(joints, "JOINT", skin)?.names().collect();
    let binds = sources::input(joints, "INV_BIND_MATRIX", skin).map(Values::numbers).unwrap_or_default();
    let weights = sources::input(table, "WEIGHT", skin)?.numbers();
    let offset_of = |input: Element| input.integer("offset").unwrap_or(0).min(255) as usize;
    let [joint_offset, weight_offset] =
        ["JOINT", "WEIGHT"].map(|own| sources::input_element(table, own).map_or(0, offset_of));
    let stride = table.children_named("input").map(offset_of).max()? + 1;
    let indices: Vec<_> = xml::numbers(table.child("v")?.text()).collect();
    let (counts, mut rows) = (xml::numbers(table.child("vcount")?.text()), indices.chunks_exact(stride));

    let position_count = polygons.stated_position_count();
    let rigging = &mut polygons.rigging;
    rigging.start_skin(position_count);
    for (position, count) in counts.enumerate() {
        // A joint of -1 stands for the bind shape.
        for row in rows
            .by_ref()
            .take(count as usize)
            .filter(|row| (0.0..names.len() as f64).contains(&row[joint_offset]))
        {
            let weight = weights.get(row[weight_offset] as usize).copied().unwrap_or(0.0);
            rigging.add_influence(position, row[joint_offset] as usize, weight);
        }
    }
    deformers.has_loose_vertices = polygons.rigging.tie_the_rest_to(names.len());
    let inverse_bind = |joint: usize| binds.as_chunks().0.get(joint).map_or(DAffine3::IDENTITY, matrix);
    deformers.joints =
        names.iter().enumerate().map(|(joint, &name)| (name.into(), inverse_bind(joint))).collect();
    Some(())
}

pub(super) fn matrix(rows: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(rows).transpose())
}
