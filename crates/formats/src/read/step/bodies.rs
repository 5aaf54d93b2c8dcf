//! The mesh of each solid, set of surfaces or set of curves.

use std::cell::{Cell, RefCell};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use glam::DAffine3;
use pluck_model::asset::{CornerIndices, Element, ExactShape, MeshData, Smoothing};
use pluck_model::geometry::Aabb;
use pluck_model::model::Problem;
use rayon::prelude::*;

use super::entity::{Entity, Result};
use super::file::File;
use super::precision::precision_of;
use super::shaper::{Shaper, work_allowance};
use super::shells::{Sheet, is_a_face};
use super::styles::{Look, Styles};
use super::units::Units;
use crate::Error;
use crate::lists::KeyedList;
use crate::read::SourceFile;
use crate::read::builder::MeshId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Solid,
    Surfaces,
    Triangles,
    Curves,
}

/// A body that is to be built.
pub(super) struct Wanted {
    pub item: u64,
    pub kind: Kind,
    pub representation: u64,
    pub units: Units,
}

#[derive(Default)]
pub(super) struct Body {
    pub name: Option<String>,
    /// `None` if nothing of it could be built.
    pub mesh: Option<MeshId>,
    /// For each of the mesh's material slots.
    pub looks: Vec<Option<Look>>,
    pub is_hidden: bool,
    pub problems: Vec<Problem>,
}

impl Kind {
    /// `None` for an item that is no body, such as a frame.
    pub fn of(item: &Entity) -> Option<Self> {
        Some(match item.class() {
            "MANIFOLD_SOLID_BREP" | "BREP_WITH_VOIDS" | "FACETED_BREP" => Self::Solid,
            "" if item.is_a("MANIFOLD_SOLID_BREP") => Self::Solid,
            "SHELL_BASED_SURFACE_MODEL" | "FACE_BASED_SURFACE_MODEL" | "OPEN_SHELL" | "CLOSED_SHELL" => {
                Self::Surfaces
            }
            "GEOMETRIC_SET" if item.each(1).any(|member| is_a_bounded_surface(&member)) => Self::Surfaces,
            "GEOMETRIC_SET" | "GEOMETRIC_CURVE_SET" => Self::Curves,
            "TESSELLATED_SOLID" | "TESSELLATED_SHELL" => Self::Triangles,
            class if class.contains("TRIANGULATED") => Self::Triangles,
            _ if is_a_face(item) => Self::Surfaces,
            // These are solids too, and are reported as such.
            class if class.ends_with("_SOLID") || class == "SOLID_REPLICA" => Self::Solid,
            _ => return None,
        })
    }
}

fn is_a_bounded_surface(entity: &Entity) -> bool {
    ["CURVE_BOUNDED_SURFACE", "RECTANGULAR_TRIMMED_SURFACE"].contains(&entity.class())
        || entity.has_class(|class| {
            super::curves::is_a_spline(class) && memchr::memmem::find(class, b"SURFACE").is_some()
        })
}

/// Builds them on all cores, in a unit of `metres`. Each comes with the mesh that is still to be added.
pub(super) fn build_all(
    file: &File,
    styles: &Styles,
    wanted: &[Wanted],
    metres: f64,
    source: &SourceFile,
) -> std::result::Result<Vec<(Body, MeshData)>, Error> {
    let (spent, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let build = |wanted_one: &Wanted| {
        let (work, faults) = (&Cell::new(0), &RefCell::default());
        let (fineness, progress) = (source.fineness, source.progress);
        let shaper = Shaper {
            styles,
            units: wanted_one.units,
            fineness,
            precision: precision_of(fineness, 0.0),
            progress,
            work,
            faults,
        };
        let body = file
            .entity(wanted_one.item)
            .and_then(|item| shaper.body(&item, wanted_one, wanted_one.units.metres / metres));
        let (body, mesh) = shaper.or_note(body).unwrap_or_default();
        let allowance = work_allowance(file.record_count());
        if spent.fetch_add(work.get(), Relaxed) + work.get() > allowance {
            let what = "records to read, since its bodies name the same ones over and over";
            return Err(source.past_limit(allowance, what));
        }
        source.report_progress(0.2 + 0.6 * (done.fetch_add(1, Relaxed) + 1) as f32 / wanted.len() as f32)?;
        let problems = faults.take().into_iter().map(|fault| file.problem(fault, source.path)).collect();
        Ok((Body { problems, ..body }, mesh))
    };
    wanted.par_iter().with_max_len(1).map(build).collect()
}

impl<'a> Shaper<'a> {
    fn body(&'a self, item: &Entity<'a>, wanted: &Wanted, scale: f64) -> Result<(Body, MeshData)> {
        let owners = [item.id, wanted.representation];
        let (mut mesh, looks) = match wanted.kind {
            Kind::Solid => self.joined(self.solid(item)?, owners),
            Kind::Surfaces => {
                let is_a_model = item.class().ends_with("_MODEL") || item.class() == "GEOMETRIC_SET";
                let mut shells: Vec<_> = if is_a_model { item.each(1).collect() } else { vec![item.clone()] };
                shells.retain(|shell| item.class() != "GEOMETRIC_SET" || is_a_bounded_surface(shell));
                let mut sheet = self.sheet(&shells)?;
                if shells.len() == 1 && sheet.mesh.is_closed && sheet.mesh.volume() < 0.0 {
                    sheet.mesh.flip();
                }
                self.joined(vec![sheet], owners)
            }
            Kind::Triangles => self.joined(vec![self.tessellation(item)?], owners),
            Kind::Curves => (self.lines(item), vec![None]),
        };
        if scale != 1.0 {
            mesh.positions.iter_mut().for_each(|position| *position *= scale);
            mesh.exact = mesh
                .exact
                .map(|exact| exact.transformed(&DAffine3::from_scale(glam::DVec3::splat(scale))).into());
        }
        if !mesh.positions.iter().all(|&position| crate::read::number::is_usable(position)) {
            return Err(item.fault("has points that are not usable numbers"));
        }
        let is_hidden = owners.iter().any(|&id| self.styles.is_hidden(id));
        let name = item.part("REPRESENTATION_ITEM", 0).text(0);
        Ok((Body { name, looks, is_hidden, ..Body::default() }, mesh))
    }

    /// Its outside, and then its voids, which look inward.
    fn solid(&'a self, solid: &Entity<'a>) -> Result<Vec<Sheet>> {
        if solid.class().ends_with("_SOLID") || solid.class() == "SOLID_REPLICA" {
            return Err(solid.unsupported());
        }
        let voids = solid.part("BREP_WITH_VOIDS", 2);
        let mut sheets = Vec::new();
        for shell in [solid.part("MANIFOLD_SOLID_BREP", 1).get(0)?].into_iter().chain(voids.each(0)) {
            let mut sheet = self.sheet(std::slice::from_ref(&shell))?;
            if !sheet.mesh.is_closed {
                self.note(shell.fault("is not closed: some of its edges have only one face"));
            }
            if (sheet.mesh.volume() < 0.0) == sheets.is_empty() {
                sheet.mesh.flip();
            }
            sheets.push(sheet);
        }
        Ok(sheets)
    }

    /// One mesh with a smoothing group for each face, and the look of each of its slots.
    fn joined(&self, sheets: Vec<Sheet>, owners: [u64; 2]) -> (MeshData, Vec<Option<Look>>) {
        let (mut looks, mut order) = (KeyedList::default(), Vec::new());
        for (index, sheet) in sheets.iter().enumerate() {
            let meshed =
                sheet.mesh.faces.iter().zip(&sheet.faces).filter(|(mesh, _)| !mesh.triangles.is_empty());
            for (mesh, source) in meshed {
                let look = self.styles.look_of(source.ids.into_iter().chain(owners));
                let slot = looks.index_with(look, |_| look.cloned()) as u32;
                order.push((slot, index, mesh, source.exact));
            }
        }
        // A mesh whose slots are in order needs no second list of its triangles.
        order.sort_by_key(|&(slot, ..)| slot);

        let corners = 3 * order.iter().map(|(_, _, mesh, _)| mesh.triangles.len()).sum::<usize>();
        let mut data = MeshData { corners: Vec::with_capacity(corners), ..MeshData::default() };
        let mut corner_normals = Vec::with_capacity(corners);
        let mut numbers: Vec<_> =
            sheets.iter().map(|sheet| vec![u32::MAX; sheet.mesh.points.len()]).collect();
        for (group, &(slot, sheet, mesh, _)) in (1..).zip(&order) {
            for &vertex in mesh.triangles.as_flattened() {
                let point = mesh.vertices[vertex as usize] as usize;
                if numbers[sheet][point] == u32::MAX {
                    numbers[sheet][point] = data.positions.len() as u32;
                    data.positions.push(sheets[sheet].mesh.points[point]);
                }
                data.corners.push(numbers[sheet][point]);
                let own = (vertex as usize).min(mesh.normals.len().saturating_sub(1));
                let has_one = mesh.normals.get(own).is_some_and(|normal| normal.is_normalized());
                corner_normals.push(if has_one {
                    (data.normals.len() + own) as u32
                } else {
                    CornerIndices::ABSENT
                });
            }
            data.normals.extend(mesh.normals.iter().map(|normal| normal.normalize_or(glam::Vec3::Z)));
            let is_exact = sheets[sheet].chord > 0.0 || !mesh.normals.is_empty();
            let smoothing = if is_exact { Smoothing::Group(group) } else { Smoothing::Unstated };
            data.extend_runs(data.face_count() as u32, slot, smoothing);
        }
        if !data.normals.is_empty() {
            data.corner_normals = CornerIndices::Own(corner_normals);
        }
        data.positions.shrink_to_fit();
        data.normals.shrink_to_fit();
        let chord = sheets.iter().map(|sheet| sheet.chord).fold(0.0, f64::max);
        if data.face_runs.iter().all(|run| run.smoothing != Smoothing::Unstated) {
            data.exact =
                Some(ExactShape { surfaces: order.iter().map(|&(.., exact)| exact).collect(), chord }.into());
        }
        (data, looks.values)
    }

    fn lines(&self, set: &Entity) -> MeshData {
        let members = set.each(1).filter(|member| !member.class().contains("POINT"));
        let curves: Vec<_> = members.filter_map(|member| self.or_note(self.curve(&member, None))).collect();
        let samples = curves.iter().flat_map(|curve| [0.0, 0.4, 1.0].map(|share| curve.at_share(share)));
        let (precision, mut data) =
            (precision_of(self.fineness, Aabb::of_points(samples).diagonal()), MeshData::default());
        for curve in &curves {
            let first = data.positions.len() as u32;
            data.positions.extend(curve.points(precision));
            data.lines
                .push(Element { material: 0, positions: (first..data.positions.len() as u32).collect() });
        }
        data
    }
}
