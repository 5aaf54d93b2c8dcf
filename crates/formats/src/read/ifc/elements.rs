//! Builds every element on all cores, and gives equal bodies one mesh.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use glam::DAffine3;
use pluck_mesh::cad::{Curve, Facets, Paint, Precision};
use pluck_model::asset::MeshData;
use pluck_model::geometry::Aabb;
use pluck_model::sync::lock;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::bodies::{Body, Mapped, Piece, Shaper};
use super::file::{Entity, Fault, File};
use super::links::Links;
use super::properties::constituents;
use super::styles::Styles;
use super::units::Units;
use crate::Error;
use crate::read::SourceFile;

/// How closely shapes are followed, with lengths in metres.
const PRECISION: Precision =
    Precision { chord: 1e-3, gap: 5e-5, turn: std::f64::consts::TAU / 16.0, keeps_areas: true };

/// A product that has a representation.
pub(super) struct Element {
    pub id: u32,
    pub solid: Option<Solid>,
    pub faults: Vec<Fault>,
}

/// An element's body, in metres.
pub(super) struct Solid {
    pub placement: DAffine3,
    pub mesh: Arc<SharedMesh>,
    /// The paint of the material slot that has none of its own.
    pub paint: Paint,
    pub layer: Option<u32>,
}

pub(super) struct SharedMesh {
    /// Taken by the first element that adds it to the model.
    pub data: Mutex<MeshData>,
    /// A digest shared by meshes that are alike to a micrometre, whatever their paints.
    pub digest: u128,
    pub paints: Vec<Paint>,
    pub bounds: Aabb,
}

struct Factory<'a> {
    file: &'a File<'a>,
    links: &'a Links,
    units: &'a Units,
    styles: Styles,
    maps: Mutex<FxHashMap<u32, Arc<Mapped>>>,
    alignments: Mutex<FxHashMap<u32, Arc<Curve>>>,
    /// The meshes of the representation maps that are whole bodies.
    meshes: Mutex<FxHashMap<u32, Arc<SharedMesh>>>,
    triangles: AtomicUsize,
    source: &'a SourceFile<'a>,
}

pub(super) fn build(
    file: &File,
    links: &Links,
    units: &Units,
    source: &SourceFile,
) -> Result<Vec<Element>, Error> {
    let factory = Factory {
        file,
        links,
        units,
        styles: Styles::of(file),
        maps: Mutex::default(),
        alignments: Mutex::default(),
        meshes: Mutex::default(),
        triangles: AtomicUsize::new(0),
        source,
    };
    let (ids, done) =
        ([file.ids_of("IfcProduct"), file.ids_of_unknown_classes()].concat(), AtomicUsize::new(0));
    let build_one = |&id: &u32| {
        source.report_progress(0.1 + 0.6 * done.fetch_add(1, Ordering::Relaxed) as f32 / ids.len() as f32)?;
        // One shape that stops a library must not cost the whole building.
        catch_unwind(AssertUnwindSafe(|| factory.element(id))).unwrap_or_else(|_| {
            let fault = Fault { entity: id, cause: "its shape stops the reader".into() };
            Ok(Some(Element { id, solid: None, faults: vec![fault] }))
        })
    };
    ids.par_iter().with_max_len(16).map(build_one).filter_map(Result::transpose).collect()
}

impl Factory<'_> {
    fn element(&self, id: u32) -> Result<Option<Element>, Error> {
        let (reader, faults) = (self.file.reader(), RefCell::default());
        let product = match reader.entity(id) {
            Ok(product) => product,
            Err(fault) => return Ok(Some(Element { id, solid: None, faults: vec![fault] })),
        };
        let is_product = product.is_a("IfcProduct")
            || product.get("Representation").is_ok_and(|shape| shape.is_a("IfcProductRepresentation"));
        if !is_product
            || product.id_at("Representation").is_none()
            || product.is_a("IfcFeatureElementSubtraction")
        {
            return Ok(None);
        }
        let shaper = Shaper {
            links: self.links,
            styles: &self.styles,
            units: self.units,
            precision: Precision {
                chord: PRECISION.chord / self.units.metres,
                gap: PRECISION.gap / self.units.metres,
                ..PRECISION
            },
            maps: &self.maps,
            alignments: &self.alignments,
            faults: &faults,
        };
        let body = shaper.or_note(shaper.body(&product)).flatten();
        if reader.is_spent() {
            return Err(self
                .source
                .past_limit(reader.allowance(), "items in one element, with all mapped copies"));
        }
        let solid = match body {
            Some(body) if body.pieces.is_empty() => shaper.or_note(Err(product.fault("is all cut away"))),
            Some(body) => Some(self.solid(body, &product)?),
            None => None,
        };
        Ok(Some(Element { id, solid, faults: faults.take() }))
    }

    fn solid(&self, body: Body, product: &Entity) -> Result<Solid, Error> {
        let known = body.map.and_then(|map| lock(&self.meshes).get(&map).cloned());
        let mesh = known.map_or_else(|| self.mesh(&body.pieces), Ok)?;
        if let Some(map) = body.map {
            lock(&self.meshes).insert(map, mesh.clone());
        }
        let of_material = || {
            let parts = constituents(&product.follow(self.links.material_of(product.id)?).ok()?, &[]);
            let materials = parts.iter().filter_map(|part| part.material);
            materials.map(|id| self.styles.paint_of(id)).find(|paint| paint.id != 0)
        };
        let needs_paint = body.paint.id == 0 && mesh.paints.contains(&Paint::default());
        let translation = body.placement.translation * self.units.metres;
        Ok(Solid {
            placement: DAffine3 { translation, ..body.placement },
            paint: if needs_paint { of_material().unwrap_or_default() } else { body.paint },
            mesh,
            layer: body.layer,
        })
    }

    fn mesh(&self, pieces: &[Piece]) -> Result<Arc<SharedMesh>, Error> {
        let (count, allowance) =
            (pieces.iter().map(Piece::triangle_count).sum(), 20_000_000 + 4 * self.source.size as usize);
        if self.triangles.fetch_add(count, Ordering::Relaxed) + count > allowance {
            return Err(self.source.past_limit(allowance, "triangles, with all mapped copies"));
        }
        let mut whole = Facets::default();
        pieces.iter().for_each(|piece| whole.append(&piece.placed(&DAffine3::IDENTITY)));
        // Dividing gives 0.9 for 900 mm, and multiplying a hair more.
        whole.points.iter_mut().for_each(|point| *point /= self.units.metres.recip());
        let bounds = whole.bounds();
        let (data, paints) = whole.into_mesh();
        let mut hasher = Xxh3Default::new();
        let micrometres: Vec<_> = data
            .positions
            .iter()
            .map(|point| (point * 1e6 + 0.37).to_array().map(|part| part.floor() as i64))
            .collect();
        let runs: Vec<_> = data.face_runs.iter().map(|run| (run.end, run.material, run.smoothing)).collect();
        (micrometres.as_flattened(), &data.corners, runs).hash(&mut hasher);
        hasher.write(bytemuck::cast_slice(&data.uvs));
        Ok(Arc::new(SharedMesh { data: Mutex::new(data), digest: hasher.digest128(), paints, bounds }))
    }
}
