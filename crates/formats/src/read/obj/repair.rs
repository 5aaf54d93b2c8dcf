//! Takes out of the pool whatever names an entry that is missing or unusable.

use std::mem;

use pluck_model::asset::{CornerIndices, MeshData};

use super::chunk::index;
use super::contents::Contents;
use super::fault::{Fault, Faults};
use super::pool::{Pool, Span};

const ABSENT: u32 = CornerIndices::ABSENT;
const MISSING: [(Fault, &str); 3] = [
    (Fault::MissingPosition, "vertex"),
    (Fault::MissingUv, "texture coordinate"),
    (Fault::MissingNormal, "normal"),
];
const UNUSABLE: [Fault; 5] =
    [Fault::BadPosition, Fault::ShortPosition, Fault::BadUv, Fault::BadNormal, Fault::Truncated];

/// Afterwards every index leads to a usable entry. A sound file costs nothing.
pub(super) fn repair(contents: &mut Contents) {
    let Contents { pool, faults, doubtful_lines, .. } = contents;
    if doubtful_lines.is_empty() && !UNUSABLE.iter().any(|&fault| faults.has(fault)) {
        return;
    }
    if !contents.has_relative_indices
        && let Some(element) = count_from_zero(&mut pool.data)
    {
        let line = doubtful_lines.iter().find(|doubt| doubt.0 == element).map_or(1, |doubt| doubt.1);
        faults.add(Fault::CountsFromZero, 1, line, part_of(pool, element), String::new);
    }
    report_missing(pool, doubtful_lines, faults);
    keep_sound(pool, faults);
}

/// Shifts the indices if they run from 0 to one short of the last vertex. Returns the first
/// element that says 0.
fn count_from_zero(data: &mut MeshData) -> Option<u32> {
    let zero = data.corners.iter().position(|&index| index == index::ZERO)?;
    let highest = data.corners.iter().filter(|&&index| index != index::ZERO).max()?;
    if *highest as usize + 2 != data.positions.len() {
        return None;
    }
    let own =
        [&mut data.corner_uvs, &mut data.corner_normals].into_iter().filter_map(|indices| match indices {
            CornerIndices::Own(list) => list.contains(&index::ZERO).then_some(list),
            _ => None,
        });
    for entry in own.chain([&mut data.corners]).flatten() {
        *entry = match *entry {
            index::ZERO => 0,
            ABSENT | index::OUTSIDE => *entry,
            index => index + 1,
        };
    }
    (0..data.face_count()).find(|&element| data.face(element).end > zero).map(|element| element as u32)
}

fn report_missing(pool: &Pool, doubtful_lines: &[(u32, u64)], faults: &mut Faults) {
    let data = &pool.data;
    let lists = [&CornerIndices::SameAsPosition, &data.corner_uvs, &data.corner_normals];
    for &(element, line) in doubtful_lines {
        for ((indices, entries), (fault, noun)) in lists.into_iter().zip(pool.entries()).zip(MISSING) {
            let mut named =
                data.face(element as usize).filter_map(|corner| indices.get(corner, &data.corners));
            // Some exporters write 0 for "no texture coordinate" and "no normal".
            let excused = |index| index == index::ZERO && fault != Fault::MissingPosition;
            let Some(stray) = named.find(|&index| index as usize >= entries && !excused(index)) else {
                continue;
            };
            faults.add(fault, 1, line, part_of(pool, element), || match stray {
                index::ZERO => format!("{noun} 0, but they count from 1"),
                index::OUTSIDE => format!("a {noun} that the file doesn't have"),
                _ => format!("{noun} {}, but the file has {entries}", stray + 1),
            });
            if fault == Fault::MissingPosition {
                break;
            }
        }
    }
}

fn part_of(pool: &Pool, element: u32) -> u32 {
    pool.spans[pool.spans.partition_point(|span| span.elements.end <= element)].part
}

fn keep_sound(pool: &mut Pool, faults: &mut Faults) {
    let data = &pool.data;
    let (mut corners, mut ends, mut uvs, mut normals) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut spans = Vec::with_capacity(pool.spans.len());
    let mut first_users = [None; 3];
    for span in &pool.spans {
        let start = ends.len() as u32;
        let mut usable = |list: usize, is_nan: Option<bool>| {
            if is_nan == Some(true) {
                first_users[list].get_or_insert(span.part);
            }
            is_nan == Some(false)
        };
        for element in span.elements.clone().map(|element| data.face(element as usize)) {
            let positions = &data.corners[element.clone()];
            if !positions
                .iter()
                .all(|&at| usable(0, data.positions.get(at as usize).map(|entry| entry.is_nan())))
            {
                continue;
            }
            corners.extend_from_slice(positions);
            ends.push(corners.len() as u32);
            if data.corner_uvs != CornerIndices::None {
                uvs.extend(element.clone().map(|corner| {
                    let uv = data.corner_uvs.get(corner, &data.corners);
                    uv.filter(|&at| usable(1, data.uvs.get(at as usize).map(|uv| uv.is_nan())))
                        .unwrap_or(ABSENT)
                }));
            }
            if data.corner_normals != CornerIndices::None {
                normals.extend(element.map(|corner| {
                    let normal = data.corner_normals.get(corner, &data.corners);
                    let is_nan = |at: u32| data.normals.get(at as usize).map(|normal| normal.is_nan());
                    normal.filter(|&at| usable(2, is_nan(at))).unwrap_or(ABSENT)
                }));
            }
        }
        spans.push(Span { elements: start..ends.len() as u32, ..*span });
    }
    for (fault, list) in UNUSABLE.into_iter().zip([0, 0, 1, 2]) {
        if let Some(part) = first_users[list] {
            faults.blame(fault, part);
        }
    }
    let own = |list: Vec<u32>| if list.is_empty() { CornerIndices::None } else { CornerIndices::Own(list) };
    let data = mem::take(&mut pool.data);
    pool.data =
        MeshData { corners, face_ends: ends, corner_uvs: own(uvs), corner_normals: own(normals), ..data };
    pool.spans.clear();
    spans.into_iter().for_each(|span| pool.push_span(span));
}
