//! Bringing one, two or three points of the selection onto others.

use glam::DQuat;

use crate::geometry::about;
use crate::step::placing::denoised;
use crate::step::prelude::*;
use crate::units::Lengths;

pub struct MatchPoints {
    pub pairs: Vec<[DVec3; 2]>,
    pub scales: bool,
    /// Whether the selection is only turned and scaled, about its centre.
    pub in_place: bool,
    /// The selection turns only about this axis.
    pub upright: Option<UpAxis>,
    /// Whether it is then fitted to the surfaces of all else.
    pub refines: bool,
}

pub(super) const FORMS: &[Form] =
    &[Form::new("match-points X,Y,Z to X,Y,Z [and ...] [scaled] [in-place] [y-up|z-up] [refined]", parse)
        .summary(
            "Bring one, two or three points of the selection onto others; with an up axis it stays upright",
        )
        .example("match-points 0,0,0 to 5,0,5 and 1,0,0 to 5,0,6 y-up")];

fn parse(words: &mut Arguments) -> Parsed<Step> {
    let mut pairs = Vec::new();
    while pairs.is_empty() || (pairs.len() < 3 && words.keyword("and")) {
        pairs.push([words.vector()?, words.required("to", Arguments::vector)?]);
    }
    Ok(MatchPoints {
        pairs,
        scales: words.keyword("scaled"),
        in_place: words.keyword("in-place"),
        upright: words.optional_choice(&UP_AXES),
        refines: words.keyword("refined"),
    }
    .into())
}

impl Operation for MatchPoints {
    fn line(&self) -> String {
        let pairs: Vec<_> = self.pairs.iter().map(|pair| pair.map(vector).join(" to ")).collect();
        let flags = flag(self.scales, "scaled")
            + &flag(self.in_place, "in-place")
            + &up_name(self.upright)
            + &flag(self.refines, "refined");
        format!("match-points {}{flags}", pairs.join(" and "))
    }

    fn rules(&self) -> Rules {
        let pace = if self.refines { Pace::Slow("Fitting") } else { Pace::Quick };
        Rules::new(Needs::Selection, Locks::Selected).pace(pace)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let fitted = fit(&self.pairs, self.scales, self.upright)?;
        let delta = if self.in_place { about(target.centre(), fitted.matrix3) } else { fitted };
        let edit = |delta| target.document.plan_transform("Match points", delta).map(Effect::edit);
        if self.refines {
            let (delta, words) = super::fit_to::fitted(target, delta, None)?;
            return Ok(edit(delta)?.report(Outcome::Summary(words)));
        }
        let misses = self.pairs.iter().map(|&[from, to]| delta.transform_point3(from).distance(to));
        let furthest = misses.fold(0.0, f64::max);
        if !self.in_place && furthest > target.selected.bounds.diagonal() * 1e-7 {
            let length = Lengths::of(target.document).length(furthest);
            let words = format!("The points are up to {length} from their partners");
            return Ok(edit(delta)?.report(Outcome::Summary(words)));
        }
        Ok(edit(delta)?)
    }
}

/// With two pairs the first is met exactly, and the second gives the direction. With three, the sum of
/// the squares of what is left over is least.
fn fit(pairs: &[[DVec3; 2]], scales: bool, upright: Option<UpAxis>) -> Result<DAffine3> {
    let centres = match pairs {
        [[from, to]] => return Ok(DAffine3::from_translation(to - from)),
        [first, _] => *first,
        _ => [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<DVec3>() / pairs.len() as f64),
    };
    let arms: Vec<_> = pairs.iter().map(|[from, to]| [from - centres[0], to - centres[1]]).collect();
    let spread = [0, 1].map(|side| arms.iter().map(|arm| arm[side].length_squared()).sum::<f64>().sqrt());
    ensure!(spread[0] > 0.0 && spread[1] > 0.0, "The points of different pairs must lie apart.");

    let turn = match (upright, &arms[..]) {
        (Some(up), _) => {
            best_turn_about(up.unit(), &arms).ok_or_else(|| anyhow!("The points lie one above the other."))?
        }
        (None, [_, [from, to]]) => DQuat::from_rotation_arc(from.normalize(), to.normalize()),
        (None, _) => {
            let normals = [0, 1].map(|side| arms[0][side].cross(arms[1][side]) / spread[side].powi(2));
            ensure!(
                normals.iter().all(|normal| normal.length() > 1e-6),
                "Three points must not lie on one line."
            );
            let [from, to] = normals.map(DVec3::normalize);
            let tilt = DQuat::from_rotation_arc(from, to);
            let tilted: Vec<_> = arms.iter().map(|&[from, to]| [tilt * from, to]).collect();
            best_turn_about(to, &tilted).unwrap_or_default() * tilt
        }
    };
    let linear = denoised(DMat3::from_quat(turn)) * if scales { spread[1] / spread[0] } else { 1.0 };
    Ok(DAffine3::from_mat3_translation(linear, centres[1] - linear * centres[0]))
}

/// `None` if the arms lie along the axis.
fn best_turn_about(axis: DVec3, arms: &[[DVec3; 2]]) -> Option<DQuat> {
    let (mut sine, mut cosine, mut size) = (0.0, 0.0, 0.0);
    for arm in arms {
        let [from, to] = arm.map(|arm| arm.reject_from_normalized(axis));
        sine += from.cross(to).dot(axis);
        cosine += from.dot(to);
        size += arm[0].length() * arm[1].length();
    }
    (f64::hypot(sine, cosine) > size * 1e-6).then(|| DQuat::from_axis_angle(axis, sine.atan2(cosine)))
}
