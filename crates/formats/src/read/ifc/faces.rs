//! Bodies that the file gives face by face: boundary representations, and tessellations.

use glam::{DVec3, Vec2};
use ifc_lite_core::Token;
use pluck_mesh::cad::{Face, Facets, Outcome, Paint, Triangle};
use pluck_model::asset::Smoothing;
use rustc_hash::FxHashMap;

use super::Shaper;
use super::file::{Entity, Result, indices, members, number};
use super::placement::{point, vector};

/// Puts faces together, with one set of points for each vertex and edge that they share.
struct Shell<'s> {
    shaper: &'s Shaper<'s>,
    body: Facets,
    /// By the id of a point or a vertex.
    vertices: FxHashMap<u32, u32>,
    /// The points of each edge, from its start to its end.
    edges: FxHashMap<u32, Vec<u32>>,
}

impl Shaper<'_> {
    /// An `IfcManifoldSolidBrep`, with its cavities.
    pub(super) fn brep(&self, brep: &Entity) -> Result<Facets> {
        let mut body = self.shell(&brep.get("Outer")?)?.turned_outward();
        for void in brep.list("Voids")? {
            let mut cavity = self.shell(&void)?.turned_outward();
            cavity.flip();
            body.append(&cavity);
        }
        Ok(body)
    }

    /// An `IfcConnectedFaceSet`, or a single face. A face that can't be built is noted and left out.
    pub(super) fn shell(&self, shell: &Entity) -> Result<Facets> {
        let mut maker = Shell {
            shaper: self,
            body: Facets::default(),
            vertices: Default::default(),
            edges: Default::default(),
        };
        for id in if shell.is_a("IfcFace") { vec![shell.id] } else { shell.ids("CfsFaces") } {
            let first = maker.body.triangles.len();
            self.or_note(shell.follow(id).and_then(|face| maker.add_face(&face)));
            maker.body.paint_from(first, self.styles.paint_of(id));
        }
        maker.body.paint_from(0, self.styles.paint_of(shell.id));
        Ok(maker.body.sewn(self.precision))
    }

    /// An `IfcTessellatedFaceSet`, with its colours and texture coordinates.
    pub(super) fn face_set(&self, set: &Entity) -> Result<Facets> {
        let mut points = set.get("Coordinates")?.rows("CoordList", vector)?;
        let chosen = members(set.value("PnIndex"));
        if !chosen.is_empty() {
            let chosen = indices(chosen, points.len()).ok_or_else(|| set.fault("names a missing point"))?;
            points = chosen.into_iter().map(|index| points[index as usize]).collect();
        }
        let corners = |row: &[Token]| indices(row, points.len());
        let mut faces: Vec<Vec<Vec<u32>>> = set.rows("CoordIndex", |row| Some(vec![corners(row)?]))?;
        for face in set.list("Faces")? {
            let outline = corners(members(face.value("CoordIndex")))
                .ok_or_else(|| face.fault("names a missing point"))?;
            faces.push([vec![outline], face.rows("InnerCoordIndices", corners)?].concat());
        }
        let (flags, mut body) = (set.numbers("Flags")?, Facets { points, ..Facets::default() });
        let colours = self.styles.colour_maps.get(&set.id).map(|&id| set.follow(id)).transpose()?;
        let entries = colours.as_ref().map(|map| map.numbers("ColourIndex")).transpose()?.unwrap_or_default();
        let uvs = self.or_note(self.texture_coordinates(set, &faces)).unwrap_or_default();
        for (index, rings) in faces.iter().enumerate() {
            // A terrain flags the triangles of its holes and voids.
            if flags.get(index).is_some_and(|&flag| flag < 0.0) {
                continue;
            }
            let first = body.triangles.len();
            body.add_polygon(rings, Smoothing::Unstated);
            if let Some((map, &entry)) = colours.as_ref().zip(entries.get(index)) {
                body.paint_from(first, Paint { id: map.id, entry: entry as u32 });
            }
            if !uvs.is_empty() {
                let at = |corner: u32| {
                    uvs.get(index)?.get(rings[0].iter().position(|&known| known == corner)?).copied()
                };
                let of_triangle =
                    |triangle: &Triangle| triangle.corners.map(|corner| at(corner).unwrap_or_default());
                body.uvs.extend(body.triangles[first..].iter().map(of_triangle));
            }
        }
        let body = body.sewn(self.precision);
        Ok(if set.word("Closed") == b"T" { body.turned_outward() } else { body })
    }

    /// The texture coordinates of each face's outline. Empty if the set has none.
    fn texture_coordinates(&self, set: &Entity, faces: &[Vec<Vec<u32>>]) -> Result<Vec<Vec<Vec2>>> {
        let Some(&id) = self.styles.texture_maps.get(&set.id) else { return Ok(Vec::new()) };
        let map = set.follow(id)?;
        let uvs =
            map.get("TexCoords")?.rows("TexCoordsList", |row| Some(vector(row)?.truncate().as_vec2()))?;
        let mut rows = map.rows("TexCoordIndex", |row| indices(row, uvs.len()))?;
        for face in map.list("TexCoordIndices")? {
            let from_one = members(face.value("TexCoordIndex")).iter().filter_map(number);
            rows.push(from_one.map(|index| (index - 1.0) as u32).collect());
        }
        if rows.is_empty() {
            rows = faces.iter().map(|rings| rings[0].clone()).collect();
        }
        let look_up = |index: u32| uvs.get(index as usize).copied().unwrap_or_default();
        Ok(rows.into_iter().map(|row| row.into_iter().map(look_up).collect()).collect())
    }
}

impl Shell<'_> {
    fn add_face(&mut self, face: &Entity) -> Result<()> {
        let mut rims = Vec::new();
        for bound in face.list("Bounds")? {
            let mut rim = self.rim(&bound.get("Bound")?)?;
            if !bound.flag("Orientation") {
                rim.reverse();
            }
            rims.push(rim);
        }
        match face.optional("FaceSurface")? {
            None => self.body.add_polygon(&rims, Smoothing::Unstated),
            Some(plane) if plane.is_a("IfcPlane") => self.body.add_polygon(&rims, Smoothing::Off),
            Some(surface) => {
                let rim: Vec<_> =
                    rims.iter().flatten().map(|&point| self.body.points[point as usize]).collect();
                let surface = self
                    .shaper
                    .surface_through(&surface, &rim)
                    .inspect_err(|_| self.body.add_polygon(&rims, Smoothing::Off))?;
                let (has_same_sense, precision) = (face.flag("SameSense"), self.shaper.precision);
                let points = &self.body.points;
                let mesh =
                    Face { points, surface: &surface, has_same_sense, is_sense_sure: false, precision }
                        .mesh(&rims);
                let (work, is_patched) = (mesh.own_points.len() / 16, mesh.outcome == Outcome::Patched);
                self.body.add_face(mesh);
                face.spend(work)?;
                if is_patched {
                    return Err(
                        face.fault("has edges that bound no part of its surface, and is spanned flat")
                    );
                }
            }
        }
        Ok(())
    }

    fn rim(&mut self, rim: &Entity) -> Result<Vec<u32>> {
        let mut points = Vec::new();
        for id in [rim.ids("Polygon"), rim.ids("LoopVertex")].concat() {
            points.push(self.vertex(rim, id)?);
        }
        for used in rim.list("EdgeList")? {
            let id = used.id_at("EdgeElement").unwrap_or(used.id);
            if !self.edges.contains_key(&id) {
                let edge = self.edge(&used.follow(id)?)?;
                self.edges.insert(id, edge);
            }
            let mut edge = self.edges[&id].clone();
            // Some exporters get the flag wrong, so the vertex that the last edge ended at has the last word.
            let goes_on_from = |end: Option<&u32>| end == points.last();
            let is_reversed = match (goes_on_from(edge.first()), goes_on_from(edge.last())) {
                (true, false) => false,
                (false, true) => true,
                _ => !used.flag("Orientation"),
            };
            if is_reversed {
                edge.reverse();
            }
            points.extend(edge);
        }
        points.dedup();
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        Ok(points)
    }

    fn vertex(&mut self, owner: &Entity, id: u32) -> Result<u32> {
        if let Some(&known) = self.vertices.get(&id) {
            return Ok(known);
        }
        let vertex = owner.follow(id)?;
        let position = point(&vertex.optional("VertexGeometry")?.unwrap_or(vertex))?;
        Ok(*self.vertices.entry(id).or_insert(self.body.add_points([position])))
    }

    fn edge(&mut self, edge: &Entity) -> Result<Vec<u32>> {
        let mut end =
            |name: &str| self.vertex(edge, edge.id_at(name).ok_or_else(|| edge.fault("lacks an end"))?);
        let (start, end) = (end("EdgeStart")?, end("EdgeEnd")?);
        let Some(geometry) = edge.optional("EdgeGeometry")?.filter(|curve| !curve.is_a("IfcLine")) else {
            return Ok(vec![start, end]);
        };
        let precision = self.shaper.precision;
        let ends: [DVec3; 2] = [start, end].map(|index| self.body.points[index as usize]);
        let points =
            self.shaper.curve(&geometry)?.joining(ends, edge.flag("SameSense"), precision).points(precision);
        edge.spend(points.len() / 16)?;
        let first = self.body.add_points(points[1..points.len() - 1].iter().copied());
        Ok([start].into_iter().chain(first..self.body.points.len() as u32).chain([end]).collect())
    }
}
