//! Reading a shell's faces, edges and vertices, and meshing it.

use glam::DVec3;
use pluck_mesh::cad::{Edge, EdgeUse, Form, MeshedShell, Outcome, Shell, ShellFace};
use pluck_model::asset::ExactSurface;
use pluck_model::geometry::Aabb;
use pluck_model::hash::hash_point;
use rustc_hash::{FxHashMap, FxHashSet};

use super::curves::point;
use super::entity::{Entity, Fault, Result};
use super::precision::precision_of;
use super::shaper::Shaper;

/// Faces that share their points.
pub(super) struct Sheet {
    pub mesh: MeshedShell,
    /// One for each of the mesh's.
    pub faces: Vec<FaceSource>,
    pub chord: f64,
}

pub(super) struct FaceSource {
    /// The record of the face, and of the shell that has it.
    pub ids: [u64; 2],
    pub exact: ExactSurface,
}

struct ShellReader<'a> {
    shaper: &'a Shaper<'a>,
    shell: Shell,
    /// By the record, and by the position.
    vertices: (FxHashMap<u64, u32>, FxHashMap<u128, u32>),
    edges: FxHashMap<u64, u32>,
    /// The edges of polygons, by their ends.
    sides: FxHashMap<[u32; 2], u32>,
    /// The record of each edge that is still to get its curve.
    curved: Vec<(usize, Entity<'a>)>,
}

impl<'a> Shaper<'a> {
    /// Meshes some shells, or lone faces or surfaces, as one. What is wrong with a face is noted.
    pub(super) fn sheet(&'a self, shells: &[Entity<'a>]) -> Result<Sheet> {
        let mut reader = ShellReader {
            shaper: self,
            shell: Shell::default(),
            vertices: Default::default(),
            edges: Default::default(),
            sides: Default::default(),
            curved: Vec::new(),
        };
        let (mut faces, mut seen) = (Vec::new(), FxHashSet::default());
        for shell in shells {
            let (shell, is_forward) = unoriented(shell.clone())?;
            let is_a_set = shell.class().ends_with("_SHELL") || shell.class().starts_with("CONNECTED_FACE");
            for id in if is_a_set { shell.ids(1).collect() } else { vec![shell.id] } {
                self.spend(&shell, 1)?;
                let Some((face, is_as_stated)) = self.or_note(shell.follow(id).and_then(unoriented)) else {
                    continue;
                };
                if let Some(rims) = seen.insert(face.id).then(|| self.or_note(reader.rims(&face))).flatten() {
                    reader.shell.faces.push(ShellFace {
                        surface: None,
                        has_same_sense: true,
                        rims,
                        ranges: None,
                    });
                    faces.push((face, shell.id, is_forward == is_as_stated));
                }
            }
        }

        // The vertices tell the size well enough to read the curves, and those to read the surfaces.
        let ShellReader { mut shell, curved, .. } = reader;
        let sized =
            |bounds: Aabb| Shaper { precision: precision_of(self.fineness, bounds.diagonal()), ..*self };
        let shaper = sized(Aabb::of_points(shell.vertices.iter().copied()));
        for (index, edge) in curved {
            let ends = shell.edges[index].ends.map(|end| shell.vertices[end as usize]);
            let curve = self.or_note(edge.get(3).and_then(|curve| shaper.curve(&curve, Some(ends))));
            let curve = curve.filter(|curve| !matches!(curve.form, Form::Line { .. }));
            shell.edges[index].curve = curve.map(|curve| curve.joining(ends, edge.flag(4), shaper.precision));
        }
        let shaper = sized(shell.rough_bounds());
        let mut sources = Vec::new();
        for (index, (face, owner, is_forward)) in faces.iter().enumerate() {
            let exact = shaper.give_surface(&mut shell, index, face).unwrap_or_else(|fault| {
                self.note(face_fault(face, &format!("is patched from its edges, since {}", fault.cause)));
                ExactSurface::Freeform
            });
            if !is_forward {
                shell.faces[index].turn_over();
            }
            sources.push(FaceSource { ids: [face.id, *owner], exact });
        }

        let precision = sized(shell.rough_bounds()).precision;
        let mesh = shell.mesh(precision, self.progress);
        for ((mesh, source), (face, ..)) in mesh.faces.iter().zip(&mut sources).zip(&faces) {
            self.spend(face, mesh.triangles.len() / 4096)?;
            if mesh.outcome == Outcome::Patched {
                let cause = match mesh.triangles[..] {
                    [] => "is left out, since nothing bounds it",
                    _ => "is patched from its edges, since they bound no part of its surface",
                };
                self.note(face_fault(face, cause));
                source.exact = ExactSurface::Freeform;
            }
        }
        Ok(Sheet { mesh, faces: sources, chord: precision.chord })
    }

    fn give_surface(&self, shell: &mut Shell, index: usize, face: &Entity) -> Result<ExactSurface> {
        let surface = match face.class() {
            "FACE" => return Ok(ExactSurface::Plane),
            _ if is_a_face(face) => &face.get(2)?,
            _ => face,
        };
        let edges = shell.faces[index].rims.iter().flatten().take(4);
        let rim: Vec<_> = edges.map(|used| shell.along(used.edge as usize, 0.5)).collect();
        let (stated, made) = (self.surface(surface, &rim)?, &mut shell.faces[index]);
        made.has_same_sense = (!is_a_face(face) || face.flag(3)) != stated.is_reversed;
        made.ranges = stated.ranges.filter(|_| made.rims.is_empty());
        made.surface = Some(stated.surface);
        Ok(stated.exact)
    }
}

pub(super) fn is_a_face(entity: &Entity) -> bool {
    ["ADVANCED_FACE", "FACE_SURFACE", "FACE"].contains(&entity.class())
}

fn face_fault(face: &Entity, cause: &str) -> Fault {
    match face.text(0) {
        Some(name) => face.fault(format_args!("({name:.80}) {cause}")),
        None => face.fault(cause),
    }
}

/// What a shell or a face stands for, and whether it looks the same way as that.
fn unoriented(mut entity: Entity) -> Result<(Entity, bool)> {
    let mut is_forward = true;
    while entity.class().starts_with("ORIENTED_") {
        is_forward ^= !entity.flag(3);
        entity = entity.get(2)?;
    }
    Ok((entity, is_forward))
}

impl<'a> ShellReader<'a> {
    fn rims(&mut self, face: &Entity<'a>) -> Result<Vec<Vec<EdgeUse>>> {
        if face.class() == "CURVE_BOUNDED_SURFACE" {
            return face.each(2).map(|boundary| self.boundary(&boundary)).collect();
        }
        let mut rims = Vec::new();
        for id in face.ids(1).filter(|_| is_a_face(face)) {
            let bound = face.follow(id)?;
            let mut rim = self.rim(&bound.get(1)?)?;
            self.shaper.spend(face, rim.len() + 1)?;
            if !bound.flag(2) {
                EdgeUse::reverse_all(&mut rim);
            }
            if !rim.is_empty() {
                rims.push(rim);
            }
        }
        Ok(rims)
    }

    fn rim(&mut self, rim: &Entity<'a>) -> Result<Vec<EdgeUse>> {
        match rim.class() {
            // A cone's tip, which the surface knows itself.
            "VERTEX_LOOP" => Ok(Vec::new()),
            "POLY_LOOP" => {
                let points = self.shaper.points(rim, rim.value(1))?;
                Ok(self.polygon(&points))
            }
            // The rim is closed across an edge that can't be read.
            _ => Ok(rim.ids(1).filter_map(|id| self.shaper.or_note(self.edge_use(rim, id))).collect()),
        }
    }

    fn edge_use(&mut self, rim: &Entity<'a>, id: u64) -> Result<EdgeUse> {
        let (mut used, mut is_forward) = (rim.follow(id)?, true);
        while used.class() == "ORIENTED_EDGE" {
            is_forward ^= !used.flag(4);
            if let Some(&edge) = used.id_at(3).and_then(|id| self.edges.get(&id)) {
                return Ok(EdgeUse { edge, is_forward });
            }
            used = used.get(3)?;
        }
        let (ends, edge) = ([self.vertex(&used, 1)?, self.vertex(&used, 2)?], self.shell.edges.len());
        self.shell.edges.push(Edge { ends, curve: None });
        self.edges.insert(used.id, edge as u32);
        if used.class() == "EDGE_CURVE" {
            self.curved.push((edge, used));
        }
        Ok(EdgeUse { edge: edge as u32, is_forward })
    }

    fn vertex(&mut self, edge: &Entity, place: usize) -> Result<u32> {
        let id = edge.id_at(place).ok_or_else(|| edge.lacks(place))?;
        if let Some(&known) = self.vertices.0.get(&id) {
            return Ok(known);
        }
        let vertex = self.vertex_at(point(&edge.follow(id)?.get(1)?)?);
        self.vertices.0.insert(id, vertex);
        Ok(vertex)
    }

    fn vertex_at(&mut self, position: DVec3) -> u32 {
        *self.vertices.1.entry(hash_point(position)).or_insert_with(|| {
            self.shell.vertices.push(position);
            self.shell.vertices.len() as u32 - 1
        })
    }

    fn polygon(&mut self, points: &[DVec3]) -> Vec<EdgeUse> {
        let corners: Vec<_> = points.iter().map(|&position| self.vertex_at(position)).collect();
        let side = |(&from, &to): (&u32, &u32)| {
            let ends = [from.min(to), from.max(to)];
            let edge = *self.sides.entry(ends).or_insert_with(|| {
                self.shell.edges.push(Edge { ends, curve: None });
                self.shell.edges.len() as u32 - 1
            });
            EdgeUse { edge, is_forward: from < to }
        };
        corners.iter().zip(corners.iter().cycle().skip(1)).map(side).collect()
    }

    /// The rim that a closed curve makes.
    fn boundary(&mut self, boundary: &Entity) -> Result<Vec<EdgeUse>> {
        let mut points = self.shaper.curve(boundary, None)?.points(self.shaper.precision);
        let gap = Aabb::of_points(points.iter().copied()).diagonal() * 1e-5;
        if points[0].distance(points[points.len() - 1]) <= gap {
            points.pop();
        }
        Ok(self.polygon(&points))
    }
}
