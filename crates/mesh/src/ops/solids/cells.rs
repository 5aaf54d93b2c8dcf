//! Decides which cells are inside, and keeps the walls between those and the others.
//!
//! Since whole cells are chosen, what is kept is closed and looks outward, whatever the faces were like.

use glam::{DVec2, DVec3, Vec3Swizzles};
use pluck_model::asset::union_find::UnionFind;
use pluck_model::geometry::{Aabb, BoxTree, Ray};
use pluck_model::lists::greatest_by;
use rustc_hash::{FxHashMap, FxHashSet};

use super::arrange::{Arrangement, Wall};
use super::soup::Soup;
use super::{Boolean, NoSolid};

#[derive(Clone, Copy)]
pub(super) enum Rule {
    /// All that can't be reached from outside, whichever way the faces look. A cavity that may be kept is
    /// one that is closed, looks inward and touches nothing.
    Enclosed { keeps_cavities: bool },
    /// The faces must be closed, and look outward.
    Of(Boolean),
}

/// How many times a cell is inside each of two solids.
type Windings = [i32; 2];

#[derive(Clone, Copy, Default)]
struct Cell {
    /// Negative for the one that lies round its part.
    volume: f64,
    area: f64,
    /// The first cell of the walls that hang together with its own.
    part: u32,
}

/// Walls that hang together.
struct Part {
    outer_cell: u32,
    largest_wall: usize,
    is_sound_cavity: bool,
    bounds: Aabb,
}

/// Cells that are thinner than `sliver` go with what is round them.
pub(super) fn keep_boundary(
    soup: &mut Soup,
    mut arrangement: Arrangement,
    rule: Rule,
    sliver: f64,
) -> Result<(), NoSolid> {
    let cells = measure(soup, &arrangement);
    let parts = parts(soup, &arrangement.walls, &cells);
    if let Rule::Enclosed { keeps_cavities } = rule {
        for wall in &mut arrangement.walls {
            let part = &parts[&cells[wall.cells[0] as usize].part];
            let [before, behind] = wall.cells.map(|cell| i16::from(cell == part.outer_cell));
            wall.steps =
                [if keeps_cavities && part.is_sound_cavity { behind - before } else { before - behind }, 0];
        }
    }
    let walls = &arrangement.walls;
    let is_inside = |[first, second]: Windings| match rule {
        Rule::Enclosed { .. } => first != 0,
        Rule::Of(Boolean::Union) => first > 0 || second > 0,
        Rule::Of(Boolean::Subtract) => first > 0 && second <= 0,
        Rule::Of(Boolean::Intersect) => first > 0 && second > 0,
    };
    let windings = spread(walls, cells.len(), windings_round(soup, walls, &cells, &parts));
    let mut inside: Vec<_> = windings.ok_or(NoSolid::Open)?.into_iter().map(is_inside).collect();
    absorb_slivers(soup, walls, &cells, sliver, &mut inside);

    let faces = soup.faces.iter().zip(walls).enumerate().filter_map(|(number, (&face, wall))| {
        match wall.cells.map(|cell| inside[cell as usize]) {
            [false, true] => Some(face),
            [true, false] => Some(arrangement.backs.get(&number).copied().unwrap_or(face.turned())),
            _ => None,
        }
    });
    soup.faces = faces.collect();
    soup.faces.iter_mut().for_each(|face| face.is_second = false);
    Ok(())
}

fn measure(soup: &Soup, arrangement: &Arrangement) -> Vec<Cell> {
    let (mut cells, mut parts) =
        (vec![Cell::default(); arrangement.cell_count], UnionFind::new(arrangement.cell_count));
    for (face, wall) in soup.faces.iter().zip(&arrangement.walls) {
        let (volume, area) = (soup.volume_under(face), soup.area_vector(face).length() / 2.0);
        for (cell, sign) in wall.cells.into_iter().zip([-1.0, 1.0]) {
            cells[cell as usize].volume += volume * sign;
            cells[cell as usize].area += area;
        }
        parts.union(wall.cells[0], wall.cells[1]);
    }
    cells.iter_mut().zip(0..).for_each(|(cell, number)| cell.part = parts.find(number));
    cells
}

fn parts(soup: &Soup, walls: &[Wall], cells: &[Cell]) -> FxHashMap<u32, Part> {
    let (mut parts, mut largest_areas) = (FxHashMap::<u32, Part>::default(), vec![-1.0; cells.len()]);
    for (cell, number) in cells.iter().zip(0..) {
        let new = Part { outer_cell: number, largest_wall: 0, is_sound_cavity: true, bounds: Aabb::EMPTY };
        let part = parts.entry(cell.part).or_insert(new);
        if cell.volume < cells[part.outer_cell as usize].volume {
            part.outer_cell = number;
        }
    }
    for (number, (face, wall)) in soup.faces.iter().zip(walls).enumerate() {
        let (name, area) = (cells[wall.cells[0] as usize].part, soup.area_vector(face).length_squared());
        let Some(part) = parts.get_mut(&name) else { continue };
        part.bounds = part.bounds.union(Aabb::of_points(soup.positions(face)));
        part.is_sound_cavity &=
            !face.is_fresh && wall.cells.map(|cell| cell == part.outer_cell) == [false, true];
        if area > largest_areas[name as usize] {
            largest_areas[name as usize] = area;
            part.largest_wall = number;
        }
    }
    parts
}

/// For each part's outer cell, how the other parts wind round it: by the walls that a ray from it passes.
fn windings_round(
    soup: &Soup,
    walls: &[Wall],
    cells: &[Cell],
    parts: &FxHashMap<u32, Part>,
) -> Vec<(u32, Windings)> {
    let mut found: Vec<_> = parts.values().map(|part| (part.outer_cell, [0, 0])).collect();
    if parts.len() < 2 {
        return found;
    }
    // Odd numbers, so that no ray meets an edge of a regular shape.
    let direction = DVec3::new(0.327_461_937, 0.172_814_263, 1.0);
    let weights = [0.293_517_283, 0.367_879_441];
    let ray_from = |part: &Part| {
        let [a, b, c] = soup.positions(&soup.faces[part.largest_wall]);
        Ray { origin: a + (b - a) * weights[0] + (c - a) * weights[1], direction }
    };
    let rays: Vec<_> = parts.values().map(ray_from).collect();
    let boxes: Vec<_> = parts.values().map(|part| part.bounds).collect();
    let flat = |way: DVec3| (way - direction * way.z).xy();
    // Turned along the longest edge, the boxes of slanting rods are narrow and hold few rays.
    let sides =
        soup.faces.iter().map(|face| soup.positions(face)).flat_map(|[a, b, c]| [b - a, c - b, a - c]);
    let along =
        greatest_by(sides.map(flat), DVec2::length_squared).unwrap_or_default().normalize_or(DVec2::X);
    let shadow = |point: DVec3| {
        let place = flat(point - soup.bounds.min);
        DVec3::new(along.dot(place), along.perp_dot(place), 0.0)
    };
    let starts = rays.iter().map(|ray| Aabb::of_points([shadow(ray.origin)]));
    let tree = BoxTree::new(Aabb::of_points(soup.bounds.corners().map(shadow)), starts);
    for (face, wall) in soup.faces.iter().zip(walls).filter(|(_, wall)| wall.steps != [0, 0]) {
        let (corners, part) = (soup.positions(face), cells[wall.cells[0] as usize].part);
        let round = parts[&part].bounds;
        tree.for_each_near(&Aabb::of_points(corners.map(shadow)), |ray| {
            let (cell, windings) = &mut found[ray as usize];
            // Parts don't cross, so one winds only round those that are within its box.
            if round.encloses(&boxes[ray as usize])
                && cells[*cell as usize].part != part
                && rays[ray as usize].meets_triangle(corners).is_some_and(|(distance, _)| distance > 0.0)
            {
                let sign = soup.area_vector(face).dot(direction).signum() as i32;
                *windings = [0, 1].map(|solid| windings[solid] + sign * i32::from(wall.steps[solid]));
            }
            true
        });
    }
    found
}

/// The windings of all cells, from those of some. `None` if two ways to a cell disagree.
fn spread(walls: &[Wall], cell_count: usize, mut pending: Vec<(u32, Windings)>) -> Option<Vec<Windings>> {
    let mut doors = vec![Vec::new(); cell_count];
    let distinct: FxHashSet<_> = walls.iter().map(|wall| (wall.cells, wall.steps)).collect();
    for ([before, behind], steps) in distinct {
        doors[before as usize].push((behind, steps.map(i32::from)));
        doors[behind as usize].push((before, steps.map(|step| -i32::from(step))));
    }
    let mut found = vec![None; cell_count];
    while let Some((cell, windings)) = pending.pop() {
        match found[cell as usize].replace(windings) {
            Some(known) if known != windings => return None,
            Some(_) => {}
            None => {
                let beyond = |steps: Windings| [0, 1].map(|solid| windings[solid] + steps[solid]);
                pending.extend(doors[cell as usize].iter().map(|&(next, steps)| (next, beyond(steps))));
            }
        }
    }
    found.into_iter().collect()
}

/// Where two faces should lie on each other, rounding leaves a skin or a crack between them.
fn absorb_slivers(soup: &Soup, walls: &[Wall], cells: &[Cell], sliver: f64, inside: &mut [bool]) {
    let is_thin = |cell: u32| cells[cell as usize].volume.abs() * 2.0 < sliver * cells[cell as usize].area;
    let mut neighbours = vec![Vec::new(); cells.len()];
    for (face, &Wall { cells: [before, behind], .. }) in soup.faces.iter().zip(walls) {
        for [own, other] in [[before, behind], [behind, before]].into_iter().filter(|&[own, _]| is_thin(own))
        {
            neighbours[own as usize].push((other as usize, soup.area_vector(face).length() / 2.0));
        }
    }
    for (cell, neighbours) in neighbours.iter().enumerate().filter(|&(cell, _)| cells[cell].volume >= 0.0) {
        let unlike = neighbours.iter().filter(|&&(other, _)| inside[other] != inside[cell]);
        inside[cell] ^= unlike.map(|&(_, area)| area).sum::<f64>() > 0.6 * cells[cell].area;
    }
}
