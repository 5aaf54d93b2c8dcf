//! The items of a representation: which kind is built where, and the booleans between them.

use glam::{DAffine3, DMat3, DVec3};
use pluck_mesh::cad::{Facets, Profile, intersect, loft, subtract, unite};
use pluck_model::geometry::Aabb;

use super::Shaper;
use super::file::{Entity, Result};
use super::placement::frame_at;
use super::sweeps::block;

impl Shaper<'_> {
    /// An item's solids or sheets, in the representation's coordinates. Lines and text have none.
    pub(super) fn item(&self, item: &Entity) -> Result<Vec<Facets>> {
        let each = |name: &str| -> Result<Vec<Facets>> {
            Ok(item.list(name)?.iter().map(|part| self.item(part)).collect::<Result<Vec<_>>>()?.concat())
        };
        let mut bodies = match item.class() {
            _ if item.is_a("IfcSweptAreaSolid") => self.swept_area(item)?,
            _ if item.is_a("IfcBooleanResult") => self.boolean(item)?,
            _ if item.is_a("IfcManifoldSolidBrep") => vec![self.brep(item)?],
            _ if item.is_a("IfcTessellatedFaceSet") => vec![self.face_set(item)?],
            _ if item.is_a("IfcConnectedFaceSet") || item.is_a("IfcFace") => vec![self.shell(item)?],
            _ if item.is_a("IfcSweptDiskSolid") => vec![self.swept_disk(item)?],
            _ if item.is_a("IfcCsgPrimitive3D") || item.is_a("IfcBoundingBox") => vec![self.primitive(item)?],
            "IfcCsgSolid" => self.item(&item.get("TreeRootExpression")?)?,
            "IfcFaceBasedSurfaceModel" => each("FbsmFaces")?,
            "IfcShellBasedSurfaceModel" => each("SbsmBoundary")?,
            "IfcSectionedSolidHorizontal" | "IfcSectionedSurface" => vec![self.sectioned_body(item)?],
            "IfcSectionedSpine" => vec![self.sectioned_spine(item)?],
            _ if item.is_a("IfcSurface") => vec![self.sheet(item)?],
            _ if item.is_a("IfcGeometricSet") => each("Elements")?,
            _ if is_line_work(item) => Vec::new(),
            _ => return Err(item.unsupported()),
        };
        bodies.retain(|body| !body.triangles.is_empty());
        for body in &mut bodies {
            item.spend(body.triangles.len() / 32)?;
            body.paint_from(0, self.styles.paint_of(item.id));
            if !body.points.iter().all(|&point| crate::read::number::is_usable(point)) {
                return Err(item.fault("has a size that is no usable number"));
            }
        }
        Ok(bodies)
    }

    fn boolean(&self, result: &Entity) -> Result<Vec<Facets>> {
        // A beam with a hundred holes is a chain of a hundred differences. They are cut together.
        let (mut first, mut differences) = (result.clone(), Vec::new());
        while first.is_a("IfcBooleanResult") && first.word("Operator") == b"DIFFERENCE" {
            let next = result.follow(first.get("FirstOperand")?.id)?;
            differences.push(std::mem::replace(&mut first, next));
            if differences.len() > result.reader.file.entity_count() {
                return Err(result.fault("is part of itself"));
            }
        }
        if differences.is_empty() {
            return self.union_or_intersection(result);
        }
        let mut bodies = self.item(&first)?;
        let (bounds, mut cutters) = (bodies.iter().map(Facets::bounds).collect(), Vec::new());
        for difference in differences.iter().rev() {
            bodies.iter_mut().for_each(|body| body.paint_from(0, self.styles.paint_of(difference.id)));
            let cutter = difference.get("SecondOperand").and_then(|second| self.operand(&second, bounds));
            cutters.extend(self.or_note(cutter).into_iter().flatten().map(|cutter| (difference.id, cutter)));
        }
        Ok(bodies.into_iter().map(|body| self.cut(body, &cutters, result)).collect())
    }

    /// `body` without the cutters, each of which has the id of what is to blame if it is no solid.
    pub(super) fn cut(&self, mut body: Facets, cutters: &[(u32, Facets)], owner: &Entity) -> Facets {
        let all: Vec<_> = cutters.iter().map(|(_, cutter)| cutter).collect();
        if let Some(rest) = subtract(body.clone(), &all, self.precision) {
            return rest;
        }
        for (id, cutter) in cutters {
            let rest = subtract(body.clone(), &[cutter], self.precision).ok_or_else(|| {
                owner
                    .follow(*id)
                    .map_or_else(|fault| fault, |cut| cut.fault("cuts with a shape that is no closed solid"))
            });
            body = self.or_note(rest).unwrap_or(body);
        }
        body
    }

    fn union_or_intersection(&self, result: &Entity) -> Result<Vec<Facets>> {
        let mut operands = [result.get("FirstOperand")?, result.get("SecondOperand")?];
        operands.sort_by_key(|operand| operand.is_a("IfcHalfSpaceSolid"));
        let firsts = self.item(&operands[0])?;
        let seconds = self.operand(&operands[1], firsts.iter().map(Facets::bounds).collect())?;
        let open = || result.fault("has an operand that is no closed solid");
        if result.word("Operator") == b"UNION" {
            let all = [firsts, seconds].concat();
            let united = all.iter().cloned().map(Some).reduce(|sum, next| unite(sum?, next?, self.precision));
            return Ok(self.or_note(united.flatten().ok_or_else(open)).map_or(all, |united| vec![united]));
        }
        let pairs = firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second)));
        pairs
            .map(|(first, second)| intersect(first.clone(), second.clone(), self.precision).ok_or_else(open))
            .collect()
    }

    /// A half-space is built only as far as it reaches into `bounds`.
    fn operand(&self, operand: &Entity, bounds: Aabb) -> Result<Vec<Facets>> {
        if !operand.is_a("IfcHalfSpaceSolid") {
            return self.item(operand);
        }
        let base = operand.get("BaseSurface")?;
        if !base.is_a("IfcPlane") {
            return Err(base.fault("bounds a half-space, and is no plane"));
        }
        if bounds.is_empty() {
            return Ok(Vec::new());
        }
        let reach = bounds.grown(bounds.diagonal() / 4.0);
        let mut plane = frame_at(&base, "Position")?;
        // The flag says that the plane's normal points away from the material.
        if operand.flag("AgreementFlag") {
            plane.matrix3 *= DMat3::from_diagonal(DVec3::new(1.0, -1.0, -1.0));
        }
        let within = reach.transformed(&plane.inverse());
        if within.max.z <= 0.0 {
            return Ok(Vec::new());
        }
        let corner = within.min.with_z(within.min.z.max(0.0));
        let half =
            block(within.max - corner, false).transformed(&(plane * DAffine3::from_translation(corner)));
        let Some(boundary) = operand.optional("PolygonalBoundary")? else { return Ok(vec![half]) };

        let position = frame_at(operand, "Position")?;
        let within = reach.transformed(&position.inverse());
        let prism = |area: &Profile| {
            let ends = [within.min.z, within.max.z]
                .map(|z| area.placed(&(position * DAffine3::from_translation(DVec3::Z * z))));
            intersect(loft(area, &ends), half.clone(), self.precision)
        };
        let mut pieces: Vec<_> =
            Profile::areas(&[self.path(&boundary)?], self.precision).iter().filter_map(prism).collect();
        pieces.retain(|piece| !piece.triangles.is_empty());
        Ok(pieces)
    }
}

fn is_line_work(item: &Entity) -> bool {
    const CLASSES: [&str; 9] = [
        "IfcCurve",
        "IfcPoint",
        "IfcEdge",
        "IfcVertex",
        "IfcTextLiteral",
        "IfcAnnotationFillArea",
        "IfcStyledItem",
        "IfcLightSource",
        "IfcSegment",
    ];
    CLASSES.iter().any(|class| item.is_a(class))
}
