//! Pairs up two sets of points, the nearest first.

use glam::DVec3;
use pluck_model::geometry::{Aabb, BoxTree};
use rayon::prelude::*;

/// After so many rounds, those that are left all want the same partners, and any order will do.
const MOST_ROUNDS: usize = 12;

/// Pairs of indices, until one set is used up.
pub(super) fn of(points: [&[DVec3]; 2]) -> Vec<[usize; 2]> {
    let [mut left, mut right] = points.map(|points| Vec::from_iter(0..points.len()));
    let mut pairs = Vec::new();
    for _ in 0..MOST_ROUNDS {
        if left.is_empty() || right.is_empty() || left.len() + right.len() == 2 {
            break;
        }
        let tree =
            BoxTree::of(&right.iter().map(|&index| Aabb::of_points([points[1][index]])).collect::<Vec<_>>());
        let wish = |(place, &index): (usize, &usize)| {
            let (mut least, mut nearest) = (f64::INFINITY, 0);
            tree.for_each_within(points[0][index], least, |other| {
                let distance = points[1][right[other as usize]].distance(points[0][index]);
                if distance < least {
                    least = distance;
                    nearest = other as usize;
                }
                least
            });
            (least, place, nearest)
        };
        let mut wishes: Vec<_> = left.par_iter().enumerate().map(wish).collect();
        wishes.sort_by(|a, b| a.0.total_cmp(&b.0));
        const TAKEN: usize = usize::MAX;
        for (_, ours, theirs) in wishes {
            if right[theirs] != TAKEN {
                pairs.push([left[ours], right[theirs]]);
                left[ours] = TAKEN;
                right[theirs] = TAKEN;
            }
        }
        left.retain(|&index| index != TAKEN);
        right.retain(|&index| index != TAKEN);
    }
    pairs.extend(left.into_iter().zip(right).map(<[usize; 2]>::from));
    pairs
}
