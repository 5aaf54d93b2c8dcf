//! The lines that are seen beyond the cut, each once.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cover::Cover;
use super::{Pen, Projection, Segment, edges};
use crate::measure::PlacedMesh;
use crate::scene::NodeId;

/// A stretch of one of the page's straight lines.
struct Stretch {
    /// The line's direction and place, rounded.
    line: [i64; 2],
    ends: Segment,
    /// How far along the line they are.
    span: [f64; 2],
    pen: usize,
}

/// By pen. It adds the objects that have any to `drawn`.
pub(super) fn lines(
    projection: &Projection,
    cover: &Cover,
    drawn: &mut Vec<NodeId>,
) -> Vec<(Pen, Vec<Segment>)> {
    let meshes: FxHashMap<_, _> =
        cover.objects.meshes.iter().map(|placed| (Arc::as_ptr(&placed.mesh).addr(), &placed.mesh)).collect();
    let edges: FxHashMap<_, _> =
        meshes.into_par_iter().map(|(address, mesh)| (address, edges::of(mesh))).collect();
    let seen_of = |PlacedMesh { mesh, world }: &PlacedMesh| {
        let to_page = projection.page_from_world * *world;
        let forward = to_page.matrix3.row(0).cross(to_page.matrix3.row(1));
        let of_edge = |edge: &edges::Edge| {
            let ends = <[DVec3; 2]>::try_from(
                &cover.within.clip(&edge.ends.map(|end| to_page.transform_point3(end)))[..],
            );
            let ends = ends.ok().filter(|[from, to]| from.truncate().distance(to.truncate()) > cover.slack);
            ends.into_iter().flat_map(|ends @ [from, to]| {
                cover
                    .seen_of(ends)
                    .into_iter()
                    .map(move |shares| shares.map(|share| from.lerp(to, share).truncate()))
            })
        };
        let edges = edges[&Arc::as_ptr(mesh).addr()].par_iter().with_min_len(512);
        edges.filter(|edge| edge.shows(forward)).flat_map_iter(of_edge).collect::<Vec<Segment>>()
    };
    let seen: Vec<_> = cover.objects.meshes.par_iter().map(seen_of).collect();

    let (mut pens, mut stretches) = (BTreeMap::new(), Vec::new());
    let middle = seen.iter().flatten().next().map_or(DVec2::ZERO, |ends| ends[0]);
    for (&id, segments) in cover.objects.ids.iter().zip(seen).filter(|(_, segments)| !segments.is_empty()) {
        let count = pens.len();
        let pen = *pens.entry(projection.pen_of(id)).or_insert(count);
        stretches.extend(segments.into_iter().filter_map(|ends| Stretch::of(ends, middle, pen, cover.slack)));
        drawn.push(id);
    }
    let mut by_pen = vec![Vec::new(); pens.len()];
    for Stretch { ends, pen, .. } in merged(stretches, cover.slack) {
        // Shorter ones are what the margins leave at corners.
        if ends[0].distance(ends[1]) > 4.0 * cover.slack {
            by_pen[pen].push(ends);
        }
    }
    pens.into_iter()
        .map(|(pen, index)| (pen, std::mem::take(&mut by_pen[index])))
        .filter(|(_, lines)| !lines.is_empty())
        .collect()
}

impl Stretch {
    fn of([from, to]: Segment, middle: DVec2, pen: usize, slack: f64) -> Option<Self> {
        // No usual line runs this way, so none is turned round by its rounding.
        let ends @ [from, to] =
            if (to - from).dot(DVec2::new(0.937, 0.349)) < 0.0 { [to, from] } else { [from, to] };
        let way = (to - from).try_normalize()?;
        let angle = (way.to_angle() * 1e5).round();
        let line = [
            angle,
            ((from - middle).perp_dot(DVec2::from_angle(angle / 1e5)) / (16.0 * slack) + 0.37).floor(),
        ];
        Some(Self {
            line: line.map(|part| part as i64),
            ends,
            span: ends.map(|end| (end - middle).dot(way)),
            pen,
        })
    }
}

/// Stretches that overlap become one. Where their pens differ, the later starts at the other's end.
fn merged(mut stretches: Vec<Stretch>, slack: f64) -> Vec<Stretch> {
    stretches.par_sort_by(|a, b| a.line.cmp(&b.line).then(a.span[0].total_cmp(&b.span[0])));
    let mut kept = Vec::<Stretch>::new();
    for mut next in stretches {
        match kept.last_mut().filter(|last| last.line == next.line && next.span[0] <= last.span[1] + slack) {
            None => kept.push(next),
            Some(last) if next.span[1] <= last.span[1] => {}
            Some(last) if last.pen == next.pen => {
                last.span[1] = next.span[1];
                last.ends[1] = next.ends[1];
            }
            Some(last) => {
                next.span[0] = last.span[1];
                next.ends[0] = last.ends[1];
                kept.push(next);
            }
        }
    }
    kept
}
