//! Unfolds the parts into nodes: one for each time that a part is placed. The copies share their meshes.

use std::sync::Arc;

use glam::DAffine3;
use pluck_model::asset::Material;
use pluck_model::model::Problem;
use rustc_hash::FxHashMap;

use super::assembly::{Occurrence, Part};
use super::bodies::Body;
use super::styles::Look;
use crate::Error;
use crate::read::builder::{ModelBuilder, PendingShape, ROOT};
use crate::read::limits::{MAX_NESTING, node_allowance};

struct Unfolder<'a, 'b> {
    parts: &'a [Part],
    bodies: &'a [Body],
    metres: f64,
    builder: &'a mut ModelBuilder<'b>,
    materials: FxHashMap<Option<&'a Look>, Arc<Material>>,
    /// For each body, whether its problems have been told.
    is_reported: Vec<bool>,
}

/// The scene's unit is `metres` long.
pub(super) fn add_all(
    parts: &[Part],
    bodies: &[Body],
    roots: &[usize],
    metres: f64,
    builder: &mut ModelBuilder,
) -> Result<(), Error> {
    let (source, mut counts) = (builder.source, vec![Count::Unknown; parts.len()]);
    let allowance = node_allowance(source.progress.bytes_opened());
    let mut total = 0_usize;
    for &root in roots {
        total =
            total.saturating_add(count(parts, root, &mut counts, 0).map_err(|cause| source.invalid(cause))?);
    }
    if total > allowance {
        return Err(source.past_limit(allowance, "objects and groups, with all instances"));
    }
    let roots: Vec<_> = roots.iter().map(Occurrence::unmoved).collect();
    let mut unfolder = Unfolder {
        parts,
        bodies,
        metres,
        builder,
        materials: Default::default(),
        is_reported: vec![false; bodies.len()],
    };
    roots.iter().try_for_each(|root| unfolder.add(root, ROOT, None))
}

#[derive(Clone, Copy)]
enum Count {
    Unknown,
    UnderWay,
    Known(usize),
}

/// How many nodes a part unfolds to, so that a file which asks for too many is refused before any is made.
fn count(parts: &[Part], part: usize, counts: &mut [Count], depth: usize) -> Result<usize, String> {
    let name = parts[part].name.as_deref().unwrap_or("without a name");
    match counts[part] {
        Count::Known(count) => return Ok(count),
        Count::UnderWay => return Err(format!("the part {name:.200} is placed within itself")),
        Count::Unknown if depth > MAX_NESTING => {
            return Err(format!("its parts are nested more than {MAX_NESTING} deep, which is the limit"));
        }
        Count::Unknown => counts[part] = Count::UnderWay,
    }
    let mut total = parts[part].bodies.len().max(1);
    for child in &parts[part].children {
        total = total.saturating_add(count(parts, child.part, counts, depth + 1)?);
    }
    counts[part] = Count::Known(total);
    Ok(total)
}

impl<'a> Unfolder<'a, '_> {
    /// `look` is that which an occurrence further up gives all that is in it.
    fn add(
        &mut self,
        occurrence: &'a Occurrence,
        parent: usize,
        look: Option<&'a Look>,
    ) -> Result<(), Error> {
        let (named, look) = (&self.parts[occurrence.part], look.or(occurrence.look.as_ref()));
        let (mut part, mut description) = (named, named.description.clone());
        while part.is_a_stand_in {
            part = &self.parts[part.children[0].part];
            description.values.extend(part.description.values.clone());
            description.units.0.extend(part.description.units.0.clone());
        }
        let name =
            named.name.clone().or(occurrence.name.clone()).unwrap_or_else(|| self.builder.source.stem());
        // Many programs only number their occurrences.
        let is_telling = |own: &String| {
            *own != name
                && !own.starts_with("NAUO")
                && !own.starts_with(['*', '='])
                && own.parse::<u64>().is_err()
                && !own.to_lowercase().starts_with("next assembly")
        };
        description.state("Instance", occurrence.name.clone().filter(is_telling));
        let local =
            DAffine3 { translation: occurrence.placement.translation / self.metres, ..occurrence.placement };
        let node = self.builder.add_node(name, parent, local)?;
        self.builder.set_properties(node, description.values);
        if !description.units.0.is_empty() {
            self.builder.nodes[node].components.insert(description.units);
        }

        if let ([only], []) = (&part.bodies[..], &part.children[..]) {
            return self.set_body(node, *only, look);
        }
        for (number, &body) in (1..).zip(&part.bodies) {
            let name = self.bodies[body].name.clone().unwrap_or_else(|| format!("Body {number}"));
            let child = self.builder.add_node(name, node, DAffine3::IDENTITY)?;
            self.set_body(child, body, look)?;
        }
        part.children.iter().try_for_each(|child| self.add(child, node, look))
    }

    fn set_body(&mut self, node: usize, index: usize, look: Option<&'a Look>) -> Result<(), Error> {
        let body = &self.bodies[index];
        if !std::mem::replace(&mut self.is_reported[index], true) {
            for problem in &body.problems {
                let message = format!("in {:.200}, {}", self.builder.nodes[node].name, problem.message);
                self.builder.problems.add(Problem { node: Some(node), message, ..problem.clone() });
            }
        }
        self.builder.nodes[node].hidden = body.is_hidden;
        let Some(mesh) = body.mesh else { return Ok(()) };
        let material = |own: &'a Option<Look>| {
            let look = look.or(own.as_ref());
            self.materials.entry(look).or_insert_with(|| Arc::new(Look::material(look))).clone()
        };
        let materials = body.looks.iter().map(material).collect();
        self.builder.set_shape(node, PendingShape { mesh, materials })
    }
}
