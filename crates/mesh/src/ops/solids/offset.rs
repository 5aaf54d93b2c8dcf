//! New surfaces at a distance from an old one: the inside of a wall, and a wrapping round anything.
//!
//! They are found on a grid, so the corners of a cavity are rounded a little. That only thickens the wall.

use std::sync::Arc;

use glam::DVec3;
use pluck_model::asset::Mesh;
use pluck_model::geometry::{mean_of, normal_of};
use rayon::prelude::*;

use super::cells::Rule;
use super::grid::{Grid, Level};
use super::settle::settle;
use super::soup::{Face, Soup};
use super::{Boolean, GoesOn, NoSolid, operand, stage};
use crate::ops::Tally;
use crate::surface::Surface;

/// How many cells the longest side of a wrapping has.
const WRAPPING_CELLS: f64 = 256.0;

/// Leaves a wall of this thickness round a closed cavity. What is thinner than two walls stays full.
pub fn hollow(mesh: &Arc<Mesh>, wall: f64, goes_on: GoesOn, tally: &mut Tally) -> Result<Arc<Mesh>, NoSolid> {
    let mesh = operand(mesh)?;
    let mut soup = Soup::of(&mesh);
    settle(&mut soup, Rule::Of(Boolean::Union), &stage(goes_on, 0.0..0.2))?;
    let size = soup.bounds.size();
    if wall * 2.0 >= size.min_element() {
        return Err(NoSolid::TooThin);
    }
    // About half of the wall, within a quarter of a million and four million cells.
    let side = size.element_product().cbrt().max(size.max_element() / 8.0);
    let grid = Grid::round(soup.bounds, (wall / 2.0).clamp(side / 160.0, side / 64.0));
    let (surface, crossings, reach) = (surface_of(&soup), grid.crossings(&soup), wall + 6.0 * grid.cell);
    let depth = |row: usize, point: DVec3| {
        let is_inside = crossings[row].iter().filter(|&&x| x < point.x).count() % 2 == 1;
        let reach = if is_inside { reach } else { (4.0 * grid.cell - wall).max(0.0) };
        let distance = surface.nearest(point, reach).map_or(reach, |nearest| nearest.distance);
        if is_inside { distance - wall } else { -distance - wall }
    };
    let level = grid.level(depth, &stage(goes_on, 0.2..0.7))?;
    if level.triangles.is_empty() {
        return Err(NoSolid::TooThin);
    }
    let inward: Vec<_> = level.simplified(wall / 100.0).into_iter().map(|[a, b, c]| [a, c, b]).collect();
    let cavity = faces_like(&mut soup, &surface, &level, &inward);
    let volume = |faces: &[Face]| faces.iter().map(|face| soup.volume_under(face)).sum::<f64>().abs();
    tally.volumes = [volume(&soup.faces), volume(&soup.faces) - volume(&cavity)];
    soup.faces.extend(cavity);
    settle(&mut soup, Rule::Of(Boolean::Union), &stage(goes_on, 0.8..1.0))?;
    soup.into_mesh(&mesh, |_| true).ok_or(NoSolid::Empty)
}

/// A solid that lies just outside all faces, whatever they are like.
pub(super) fn wrap(mesh: &Mesh, goes_on: GoesOn, tally: &mut Tally) -> Result<Soup, NoSolid> {
    let old = Soup::of(mesh);
    let grid = Grid::round(old.bounds, old.bounds.size().max_element() / WRAPPING_CELLS);
    // Any less, and the wrapping of a sheet could slip between two corners of a cube.
    let (surface, offset) = (surface_of(&old), 0.9 * grid.cell);
    let reach = offset + 8.0 * grid.cell;
    let depth = |_, point| offset - surface.nearest(point, reach).map_or(reach, |nearest| nearest.distance);
    let level = grid.level(depth, &stage(goes_on, 0.0..0.6))?;
    let attempt = |triangles: &[[u32; 3]]| {
        let mut soup = Soup { bounds: old.bounds.grown(2.0 * offset), ..old.clone() };
        soup.faces = faces_like(&mut soup, &surface, &level, triangles);
        settle(&mut soup, Rule::Enclosed { keeps_cavities: false }, &stage(goes_on, 0.7..1.0)).map(|()| soup)
    };
    let soup = attempt(&level.simplified(grid.cell / 8.0)).or_else(|_| attempt(&level.triangles))?;
    let distance = |face: &Face| {
        let middle = mean_of(&soup.positions(face));
        surface.nearest(middle, f64::INFINITY).map_or(0.0, |nearest| nearest.distance)
    };
    tally.is_wrapped = true;
    tally.moved = soup.faces.par_iter().map(distance).reduce(|| offset, f64::max);
    Ok(soup)
}

fn surface_of(soup: &Soup) -> Surface {
    Surface::new(soup.faces.iter().map(|face| soup.positions(face)).collect())
}

/// Triangles of `level`, each with the looks of the nearest face of `soup`, which gets their points.
fn faces_like(soup: &mut Soup, surface: &Surface, level: &Level, triangles: &[[u32; 3]]) -> Vec<Face> {
    let first = soup.points.len() as u32;
    soup.points.extend(&level.points);
    let face = |triangle: &[u32; 3]| {
        let corners = triangle.map(|corner| level.points[corner as usize]);
        let nearest = surface.nearest(mean_of(&corners), f64::INFINITY)?;
        let like = soup.faces[nearest.triangle as usize];
        let is_opposed = normal_of(corners).dot(soup.area_vector(&like)) < 0.0;
        let face = Face::new(triangle.map(|corner| first + corner), like.source);
        Some(Face { is_turned: like.is_turned != is_opposed, ..face })
    };
    triangles.par_iter().filter_map(face).collect()
}
