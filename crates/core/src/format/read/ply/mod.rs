//! PLY, text and binary: polygons, strips, edges and point clouds, with colours and textures.

mod geometry;
mod header;
mod layout;
mod rows;

use std::fs::File;
use std::io::{BufReader, Read};
use std::sync::Arc;

use self::geometry::Geometry;
use self::header::Header;
use super::lookup::Lookup;
use super::problems::Problems;
use super::textures::{Mention, Textures};
use super::{Source, up};
use crate::asset::{Material, Shape, TextureMap};
use crate::format::Error;
use crate::model::{Model, Node, Problem, ProblemKind};

/// The index of the one object, below the root.
const OBJECT: Option<usize> = Some(1);

pub(super) fn read(file: File, source: &Source) -> Result<Model, Error> {
    let mut input = BufReader::with_capacity(1 << 16, file.take(source.size));
    let header = Header::read(&mut input, source)?;
    let mut problems = Problems::default();
    let mut geometry = Geometry::new(&header, source)?;
    let mut report = |line, message: &str| {
        problems.add(Problem {
            node: OBJECT,
            ..Problem::new(ProblemKind::Malformed, source.path, line, message)
        });
    };
    let shortfall = rows::for_each(input, &header, source, |element, row, line| {
        if let Err(fault) = geometry.take(element, row) {
            report(line, fault);
        }
        geometry.check_limits(source)
    })?;
    if let Some((line, message)) = shortfall {
        report(line, &message);
    }
    let Some(data) = geometry.into_mesh() else {
        return Err(source.nothing_to_show(problems, "it has no vertices"));
    };

    let mesh = source.mesh(data)?;
    let mut textures = Textures::new(Lookup::beside(source.path));
    let materials = header.textures.iter().take(mesh.material_slots()).map(|(path, line)| {
        let mention = Mention { file: source.path, line: Some(*line), node: OBJECT };
        let mut map = TextureMap::new("map_Kd", path, None);
        textures.attach(&mut map, mention, &mut problems);
        textures.will_draw(&map, mention);
        Arc::new(Material { color: [1.0; 3], color_map: Some(map), ..Material::named(path) })
    });
    let shape = Shape::new(mesh.clone(), materials);
    textures.decode(source, &mut problems)?;

    let mut model =
        Model::of(vec![Node::new(source.name(), None, None), Node::new(source.stem(), Some(0), Some(shape))]);
    model.problems = problems.into_list(source.path);
    model.up = up::guess(&model.nodes, up::of_exporter(&header.comments));
    Ok(model)
}
