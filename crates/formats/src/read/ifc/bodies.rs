//! The body of each element: which of its representations that is, its mapped items, and its openings.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use glam::DAffine3;
use pluck_mesh::cad::{Curve, Facets, Paint, Precision};
use pluck_model::geometry::inverse_of;
use pluck_model::sync::lock;
use rustc_hash::FxHashMap;

use super::file::{Entity, Fault, Result};
use super::links::Links;
use super::placement::{frame_at, operator};
use super::styles::Styles;
use super::units::Units;

/// The names of representations that can stand for an element, the best first. An empty one stands for
/// any that is not listed here or below.
const BODIES: [&str; 6] = ["body", "facetation", "body-fallback", "", "surface", "reference"];
/// The names of those that show something else about it.
const NO_BODIES: [&str; 9] =
    ["axis", "footprint", "box", "boundingbox", "annotation", "profile", "clearance", "lighting", "cog"];

/// Builds shapes for one element, in the file's unit.
pub(super) struct Shaper<'a> {
    pub links: &'a Links,
    pub styles: &'a Styles,
    pub units: &'a Units,
    pub precision: Precision,
    pub maps: &'a Mutex<FxHashMap<u32, Arc<Mapped>>>,
    pub alignments: &'a Mutex<FxHashMap<u32, Arc<Curve>>>,
    /// What was left out of the shapes that could still be built.
    pub faults: &'a RefCell<Vec<Fault>>,
}

/// The shape of a type, which many elements may use.
pub(super) struct Mapped {
    pieces: Vec<Piece>,
    faults: Vec<Fault>,
}

#[derive(Clone)]
pub(super) struct Piece {
    facets: Arc<Facets>,
    transform: DAffine3,
    /// The paint of the triangles that have none of their own.
    paint: Paint,
}

pub(super) struct Body {
    /// From its pieces' coordinates to the project's.
    pub placement: DAffine3,
    pub pieces: Vec<Piece>,
    /// The representation map, if the body is just that.
    pub map: Option<u32>,
    /// The paint of the triangles that have none of their own.
    pub paint: Paint,
    pub layer: Option<u32>,
}

impl Piece {
    fn new(facets: Facets) -> Self {
        Self { facets: Arc::new(facets), transform: DAffine3::IDENTITY, paint: Paint::default() }
    }

    pub(super) fn triangle_count(&self) -> usize {
        self.facets.triangles.len()
    }

    /// Its triangles, after a further transform.
    pub(super) fn placed(&self, transform: &DAffine3) -> Facets {
        let mut facets = Facets::clone(&self.facets).transformed(&(transform * self.transform));
        facets.paint_from(0, self.paint);
        facets
    }
}

impl Shaper<'_> {
    pub(super) fn or_note<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|fault| self.faults.borrow_mut().push(fault)).ok()
    }

    /// A shaper that gives arcs of every size the same sides.
    pub(super) fn with_fixed_sides(&self) -> Self {
        Self { precision: Precision { chord: f64::INFINITY, ..self.precision }, ..*self }
    }

    /// `None` if the element has no representation with a surface.
    pub(super) fn body(&self, product: &Entity) -> Result<Option<Body>> {
        let (mut pieces, mut items, mut layer) = (Vec::new(), Vec::new(), None);
        for group in representations(product)? {
            for representation in &group {
                pieces.extend(self.pieces(representation));
                items.extend(representation.ids("Items"));
                layer = layer.or(self.styles.layer_of(representation));
            }
            if !pieces.is_empty() {
                break;
            }
            items.clear();
        }
        if pieces.is_empty() {
            return Ok(None);
        }
        let mut body = Body {
            placement: self.placement_of(product)?,
            pieces,
            map: None,
            paint: Paint::default(),
            layer,
        };
        let cutters = self.openings(product, &body.placement);
        if !cutters.is_empty() {
            let cut =
                |piece: &Piece| Piece::new(self.cut(piece.placed(&DAffine3::IDENTITY), &cutters, product));
            body.pieces = body.pieces.iter().map(cut).filter(|piece| piece.triangle_count() > 0).collect();
        } else if let [only] = items[..]
            && let item = product.follow(only)?
            && item.is_a("IfcMappedItem")
        {
            let (map, transform) = self.mapping(&item)?;
            body = Body {
                placement: body.placement * transform,
                pieces: map.pieces.clone(),
                map: item.id_at("MappingSource"),
                paint: self.styles.paint_of(only),
                layer,
            };
        }
        Ok(Some(body))
    }

    /// The solids that are cut out of an element, in its coordinates. Those of an assembly cut its parts.
    fn openings(&self, product: &Entity, placement: &DAffine3) -> Vec<(u32, Facets)> {
        let mut cutters = Vec::new();
        let Some(inverse) = inverse_of(placement) else { return cutters };
        let wholes = self.links.lineage(product.id, &self.links.wholes);
        for &id in wholes.flat_map(|id| self.links.openings.get(&id)).flatten() {
            let solids = product.follow(id).and_then(|opening| self.solids_of_opening(&opening, inverse));
            cutters.extend(self.or_note(solids).into_iter().flatten().map(|solid| (id, solid)));
        }
        cutters
    }

    fn solids_of_opening(&self, opening: &Entity, element_from_world: DAffine3) -> Result<Vec<Facets>> {
        // An opening that is given only for reference is already cut.
        let groups = representations(opening)?;
        let cutting = groups.first().into_iter().flatten().filter(|shape| identifier(shape) != "reference");
        let pieces: Vec<_> = cutting.flat_map(|representation| self.pieces(representation)).collect();
        opening.spend(pieces.iter().map(Piece::triangle_count).sum::<usize>() / 8)?;
        let transform = element_from_world * self.placement_of(opening)?;
        Ok(pieces.iter().map(|piece| piece.placed(&transform).turned_outward()).collect())
    }

    /// The pieces of those of a representation's items that can be built.
    fn pieces(&self, representation: &Entity) -> Vec<Piece> {
        let of_item = |id: u32| {
            let item = representation.follow(id)?;
            if !item.is_a("IfcMappedItem") {
                return Ok(self.item(&item)?.into_iter().map(Piece::new).collect());
            }
            let (map, transform) = self.mapping(&item)?;
            item.spend(map.pieces.len())?;
            self.faults.borrow_mut().extend(map.faults.iter().take(1).cloned());
            let moved = |piece: &Piece| Piece {
                transform: transform * piece.transform,
                paint: if piece.paint == Paint::default() { self.styles.paint_of(id) } else { piece.paint },
                facets: piece.facets.clone(),
            };
            Ok(map.pieces.iter().map(moved).collect::<Vec<_>>())
        };
        let items = representation.ids("Items").into_iter().take_while(|_| !representation.reader.is_spent());
        items.filter_map(|id| self.or_note(of_item(id))).flatten().collect()
    }

    /// What a mapped item shows, and where.
    fn mapping(&self, item: &Entity) -> Result<(Arc<Mapped>, DAffine3)> {
        let source = item.get("MappingSource")?;
        let transform = operator(&item.get("MappingTarget")?)? * frame_at(&source, "MappingOrigin")?;
        if inverse_of(&transform).is_none() {
            return Err(item.fault("is scaled to nothing"));
        }
        if let Some(known) = lock(self.maps).get(&source.id) {
            return Ok((known.clone(), transform));
        }
        let faults = RefCell::default();
        let pieces = Shaper { faults: &faults, ..*self }.pieces(&source.get("MappedRepresentation")?);
        let map = Arc::new(Mapped { pieces, faults: faults.take() });
        Ok((lock(self.maps).entry(source.id).or_insert(map).clone(), transform))
    }
}

fn identifier(representation: &Entity) -> String {
    let of_context = || representation.get("ContextOfItems").ok()?.text("ContextIdentifier");
    representation
        .text("RepresentationIdentifier")
        .or_else(of_context)
        .unwrap_or_default()
        .to_ascii_lowercase()
}

/// The representations that could be an element's body, the best first. Each group is one whole body.
fn representations<'a>(product: &Entity<'a>) -> Result<Vec<Vec<Entity<'a>>>> {
    let Some(shape) = product.optional("Representation")? else { return Ok(Vec::new()) };
    let mut ranked = Vec::new();
    for representation in shape.list("Representations")? {
        let (name, context) = (identifier(&representation), representation.get("ContextOfItems").ok());
        let is_box = representation.text("RepresentationType").is_some_and(|kind| kind == "BoundingBox");
        if NO_BODIES.contains(&&*name) || (is_box && name != "body") {
            continue;
        }
        let rank = |wanted: &str| BODIES.iter().position(|&known| known == wanted);
        let is_for_drawings = context
            .as_ref()
            .is_some_and(|context| !matches!(context.word("TargetView"), b"" | b"MODEL_VIEW"));
        ranked.push((
            (is_for_drawings, rank(&name).or(rank("")), context.map(|context| context.id)),
            representation,
        ));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    let groups = ranked.chunk_by(|a, b| a.0 == b.0);
    Ok(groups.map(|group| group.iter().map(|(_, representation)| representation.clone()).collect()).collect())
}
