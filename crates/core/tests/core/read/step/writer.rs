//! Writes small STEP files.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use pluck_core::glam::{DAffine3, DQuat, DVec2, DVec3};

/// Records are named by their references, such as `#12`.
pub struct Writer {
    records: Vec<String>,
    /// What the shapes that follow are written in.
    pub frame: DAffine3,
    pub context: String,
}

/// How a program writes a face that goes all the way round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    TwoRims,
    Seam,
    /// With a seam, and on a spline or a turned curve.
    Free,
}

/// A corner of a profile: its radius and height, and the angle of the arc to the next one.
pub type Corner = (DVec2, f64);

pub struct Part {
    pub definition: String,
    pub shape: String,
    origin: String,
}

impl Writer {
    pub fn new() -> Self {
        let mut writer = Self { records: Vec::new(), frame: DAffine3::IDENTITY, context: String::new() };
        writer.use_unit(1.0);
        writer
    }

    pub fn add(&mut self, record: impl Into<String>) -> String {
        self.records.push(record.into());
        format!("#{}", self.records.len())
    }

    pub fn text(&self) -> String {
        let records: String =
            (1..).zip(&self.records).map(|(id, record)| format!("#{id}={record};\n")).collect();
        format!(
            "ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('AUTOMOTIVE_DESIGN'));\nENDSEC;\nDATA;\n{records}ENDSEC;\nEND-ISO-10303-21;\n"
        )
    }

    pub fn use_unit(&mut self, millimetres: f64) {
        let mut unit = self.add("(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))");
        if millimetres != 1.0 {
            let size = self.add(format!("LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE({millimetres:?}),{unit})"));
            unit = self.add(format!("(CONVERSION_BASED_UNIT('OTHER',{size})LENGTH_UNIT()NAMED_UNIT(*))"));
        }
        self.context = self.add(format!("(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT(({unit}))REPRESENTATION_CONTEXT('',''))"));
    }

    pub fn point(&mut self, point: DVec3) -> String {
        let DVec3 { x, y, z } = self.frame.transform_point3(point);
        self.add(format!("CARTESIAN_POINT('',({x:.12},{y:.12},{z:.12}))").replace(".000000000000", "."))
    }

    fn direction(&mut self, way: DVec3) -> String {
        let DVec3 { x, y, z } = self.frame.transform_vector3(way);
        self.add(format!("DIRECTION('',({x:?},{y:?},{z:?}))"))
    }

    pub fn axes(&mut self, origin: DVec3, z: DVec3, x: DVec3) -> String {
        let (origin, z, x) = (self.point(origin), self.direction(z), self.direction(x));
        self.add(format!("AXIS2_PLACEMENT_3D('',{origin},{z},{x})"))
    }

    pub fn level(&mut self, height: f64) -> String {
        self.axes(DVec3::Z * height, DVec3::Z, DVec3::X)
    }

    pub fn vertex(&mut self, point: DVec3) -> String {
        let point = self.point(point);
        self.add(format!("VERTEX_POINT('',{point})"))
    }

    /// A whole circle, anticlockwise about `axis`.
    pub fn circle(&mut self, centre: DVec3, axis: DVec3, radius: f64) -> String {
        let x = axis.any_orthonormal_vector();
        let (vertex, axes) = (self.vertex(centre + x * radius), self.axes(centre, axis, x));
        let circle = self.add(format!("CIRCLE('',{axes},{radius:?})"));
        self.add(format!("EDGE_CURVE('',{vertex},{vertex},{circle},.T.)"))
    }

    /// Each rim has its edges, and whether it runs along each.
    pub fn face(&mut self, surface: &str, has_same_sense: bool, rims: &[Vec<(&String, bool)>]) -> String {
        let mut bounds = Vec::new();
        for rim in rims {
            let uses: Vec<_> = rim
                .iter()
                .map(|(edge, way)| self.add(format!("ORIENTED_EDGE('',*,*,{edge},{})", flag(*way))))
                .collect();
            let ring = self.add(format!("EDGE_LOOP('',({}))", uses.join(",")));
            bounds.push(self.add(format!("FACE_BOUND('',{ring},.T.)")));
        }
        self.add(format!("ADVANCED_FACE('',({}),{surface},{})", bounds.join(","), flag(has_same_sense)))
    }

    pub fn shell(&mut self, faces: &[String]) -> String {
        self.add(format!("CLOSED_SHELL('',({}))", faces.join(",")))
    }

    pub fn solid(&mut self, faces: &[String]) -> String {
        let shell = self.shell(faces);
        self.add(format!("MANIFOLD_SOLID_BREP('',{shell})"))
    }

    /// The faces that an anticlockwise profile makes about Z.
    pub fn turned(&mut self, profile: &[Corner], style: Style) -> Vec<String> {
        let in_space = |corner: DVec2| DVec3::new(corner.x, 0.0, corner.y);
        let vertices: Vec<_> = profile.iter().map(|&(corner, _)| self.vertex(in_space(corner))).collect();
        let mut circles = Vec::new();
        for (&(corner, _), vertex) in profile.iter().zip(&vertices) {
            circles.push((corner.x > 0.0).then(|| {
                let axes = self.level(corner.y);
                let circle = self.add(format!("CIRCLE('',{axes},{:?})", corner.x));
                self.add(format!("EDGE_CURVE('',{vertex},{vertex},{circle},.T.)"))
            }));
        }
        let mut faces = Vec::new();
        for (index, &(from, angle)) in profile.iter().enumerate() {
            let next = (index + 1) % profile.len();
            let to = profile[next].0;
            if from.x == 0.0 && to.x == 0.0 && angle == 0.0 {
                continue;
            }
            let (curve, surface, has_same_sense) = self.side([from, to], angle, style);
            let seam = self.add(format!(
                "EDGE_CURVE('',{},{},{curve},{})",
                vertices[index],
                vertices[next],
                flag(angle >= 0.0)
            ));
            let (lower, upper) = (
                circles[index].iter().map(|edge| (edge, true)),
                circles[next].iter().map(|edge| (edge, false)),
            );
            let rims: Vec<Vec<_>> = match style {
                _ if from.y == to.y && angle == 0.0 => lower.chain(upper).map(|used| vec![used]).collect(),
                Style::TwoRims => lower.chain(upper).map(|used| vec![used]).collect(),
                _ => vec![lower.chain([(&seam, true)]).chain(upper).chain([(&seam, false)]).collect()],
            };
            faces.push(self.face(&surface, has_same_sense, &rims));
        }
        faces
    }

    /// The curve of one side of a profile, its surface, and whether the face looks the way of that.
    fn side(&mut self, [from, to]: [DVec2; 2], angle: f64, style: Style) -> (String, String, bool) {
        let in_space = |corner: DVec2| DVec3::new(corner.x, 0.0, corner.y);
        if angle != 0.0 {
            let centre = from.midpoint(to) + (to - from).perp() / 2.0 / (angle / 2.0).tan();
            let (radius, axes) = (centre.distance(from), self.axes(in_space(centre), DVec3::NEG_Y, DVec3::X));
            let (circle, level) = (self.add(format!("CIRCLE('',{axes},{radius:?})")), self.level(centre.y));
            let surface = match style {
                _ if centre.x.abs() < 1e-9 => format!("SPHERICAL_SURFACE('',{level},{radius:?})"),
                Style::Free => {
                    let (origin, way) = (self.point(DVec3::ZERO), self.direction(DVec3::Z));
                    format!(
                        "SURFACE_OF_REVOLUTION('',{circle},{})",
                        self.add(format!("AXIS1_PLACEMENT('',{origin},{way})"))
                    )
                }
                _ => format!("TOROIDAL_SURFACE('',{level},{:?},{radius:?})", centre.x),
            };
            return (circle, self.add(surface), angle > 0.0);
        }
        let ends = [from, to].map(|end| self.point(in_space(end)));
        let (line, level) = (self.add(format!("POLYLINE('',({}))", ends.join(","))), self.level(from.y));
        let (surface, has_same_sense) = match style {
            _ if from.y == to.y => (format!("PLANE('',{level})"), to.x < from.x),
            Style::Free => (self.spline_cone([from, to]), true),
            _ if from.x == to.x => (format!("CYLINDRICAL_SURFACE('',{level},{:?})", from.x), to.y > from.y),
            _ => {
                let slope = (to.x - from.x) / (to.y - from.y);
                let axes = self.axes(DVec3::Z * from.y, DVec3::Z * slope.signum(), DVec3::X);
                (format!("CONICAL_SURFACE('',{axes},{:?},{:?})", from.x, slope.abs().atan()), to.y > from.y)
            }
        };
        (line, self.add(surface), has_same_sense)
    }

    fn spline_cone(&mut self, ends: [DVec2; 2]) -> String {
        let (mut rows, mut weights) = (Vec::new(), Vec::new());
        for eighth in 0..=8 {
            let weight = if eighth % 2 == 0 { 1.0 } else { FRAC_1_SQRT_2 };
            let way = DVec2::from_angle(TAU * f64::from(eighth) / 8.0) / weight;
            rows.push(format!("({})", ends.map(|end| self.point((way * end.x).extend(end.y))).join(",")));
            weights.push(format!("({weight:?},{weight:?})"));
        }
        format!(
            "(BOUNDED_SURFACE()B_SPLINE_SURFACE(2,1,({}),.UNSPECIFIED.,.T.,.F.,.F.)B_SPLINE_SURFACE_WITH_KNOTS((3,2,2,2,3),(2,2),\
             (0.,1.,2.,3.,4.),(0.,1.),.UNSPECIFIED.)RATIONAL_B_SPLINE_SURFACE(({}))REPRESENTATION_ITEM('')SURFACE())",
            rows.join(","),
            weights.join(",")
        )
    }

    /// The faces of a tube from 0 up, or with no inner radius of a rod.
    pub fn tube(&mut self, inner: f64, outer: f64, height: f64) -> Vec<String> {
        let corners = [[inner, 0.0], [outer, 0.0], [outer, height], [inner, height]];
        self.turned(&corners.map(|corner| (corner.into(), 0.0)), Style::TwoRims)
    }

    pub fn part(&mut self, name: &str, items: &[String]) -> Part {
        let product = self.add(format!("PRODUCT('{name}','{name}','',())"));
        let version = self.add(format!("PRODUCT_DEFINITION_FORMATION('','',{product})"));
        let definition = self.add(format!("PRODUCT_DEFINITION('','',{version},$)"));
        let (property, origin) =
            (self.add(format!("PRODUCT_DEFINITION_SHAPE('','',{definition})")), self.level(0.0));
        let items = [std::slice::from_ref(&origin), items].concat().join(",");
        let shape = self.add(format!("SHAPE_REPRESENTATION('',({items}),{})", self.context));
        self.add(format!("SHAPE_DEFINITION_REPRESENTATION({property},{shape})"));
        Part { definition, shape, origin }
    }

    /// Returns the relationship. With `is_reversed`, that names the assembly first, as some programs do.
    pub fn place(
        &mut self,
        part: &Part,
        within: &Part,
        (turn, at): (DQuat, DVec3),
        is_reversed: bool,
    ) -> String {
        let usage = self.add(format!(
            "NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',{},{},$)",
            within.definition, part.definition
        ));
        let (mut frames, mut shapes) = (
            [part.origin.clone(), self.axes(at, turn * DVec3::Z, turn * DVec3::X)],
            [&*part.shape, &within.shape],
        );
        if is_reversed {
            frames.reverse();
            shapes.reverse();
        }
        let transformation = self.add(format!("ITEM_DEFINED_TRANSFORMATION('','',{})", frames.join(",")));
        let relationship = self.add(format!(
            "(REPRESENTATION_RELATIONSHIP('','',{})REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({transformation})SHAPE_REPRESENTATION_RELATIONSHIP())",
            shapes.join(",")
        ));
        let property = self.add(format!("PRODUCT_DEFINITION_SHAPE('','',{usage})"));
        self.add(format!("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({relationship},{property})"));
        relationship
    }

    /// A style assignment.
    pub fn colour(&mut self, colour: &str) -> String {
        let mut record = self.add(colour);
        for pattern in [
            "FILL_AREA_STYLE_COLOUR('',@)",
            "FILL_AREA_STYLE('',(@))",
            "SURFACE_STYLE_FILL_AREA(@)",
            "SURFACE_SIDE_STYLE('',(@))",
            "SURFACE_STYLE_USAGE(.BOTH.,@)",
            "PRESENTATION_STYLE_ASSIGNMENT((@))",
        ] {
            record = self.add(pattern.replace('@', &record));
        }
        record
    }
}

fn flag(is_set: bool) -> &'static str {
    if is_set { ".T." } else { ".F." }
}
