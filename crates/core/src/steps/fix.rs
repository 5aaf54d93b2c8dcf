//! Fixing, cropping and simplifying the selected meshes.

use crate::camera::{Cut, CutShape};
use crate::document::{MeshFix, Reshaped, TriangleBudget};
use crate::ops::Tally;
use crate::step::prelude::*;
use crate::step::{cut_text, parse_cut};
use crate::syntax;
use crate::text::{counted, grouped, sentence};

pub struct Fix(pub MeshFix);

pub(super) const FORMS: &[Form] = &[
    Form::new("repair", |_| Ok(Fix(MeshFix::Repair).into()))
        .summary("Close seams, drop duplicate and degenerate faces, turn flipped ones, and fill holes")
        .menu(&[MenuItem::new(Menu::Repair, "Repair", "repair")
            .hint("Close seams, drop duplicate faces, turn flipped ones and fill holes")
            .only_if(has_faces)]),
    Form::new("weld [DISTANCE]", |words| Ok(Fix(MeshFix::Weld(words.if_any(Arguments::length)?)).into()))
        .summary("Join vertices that are this near, or that differ only by rounding")
        .example("weld 0.001")
        .menu(&[MenuItem::new(Menu::Repair, "Weld", "weld")
            .hint("Join vertices that differ only by rounding. Then set a distance in the bar")
            .only_if(has_faces)]),
    Form::new("orient", |_| Ok(Fix(MeshFix::Orient).into()))
        .summary("Turn faces to agree with each other, and to point outward")
        .menu(&[MenuItem::new(Menu::Repair, "Orient faces", "orient")
            .hint("Turn them to agree with each other, and to point outward")
            .only_if(has_faces)]),
    Form::new("fill-holes [SIZE]", |words| {
        Ok(Fix(MeshFix::FillHoles(words.if_any(Arguments::length)?)).into())
    })
    .summary("Fill the holes of up to this size, or all")
    .example("fill-holes 0.05")
    .menu(&[MenuItem::new(Menu::Repair, "Fill holes", "fill-holes")
        .hint("All of them. Then set a largest size in the bar")
        .only_if(has_faces)]),
    Form::new("drop-specks [SIZE]", |words| {
        Ok(Fix(MeshFix::DropSpecks(words.if_any(Arguments::length)?)).into())
    })
    .summary("Drop the loose parts of up to this size, or under 2% of the largest part's")
    .example("drop-specks 0.02")
    .menu(&[MenuItem::new(Menu::Repair, "Drop specks", "drop-specks")
        .hint("Tiny parts that touch nothing. Then set a size in the bar")
        .only_if(has_faces)]),
    Form::new("crop X0,Y0,Z0,X1,Y1,Z1|PLANE [open]", parse_crop)
        .summary("Keep what is in a box or on one side of a plane, such as y>0.5, and close the cut")
        .example("crop -1,0,-1,1,2.5,1"),
    Form::new("hollow [WALL]", |words| Ok(Fix(MeshFix::Hollow(words.if_any(Arguments::length)?)).into()))
        .summary("Leave walls of this thickness round a closed cavity, or of a twentieth of the least side")
        .example("hollow 0.1")
        .menu(&[MenuItem::new(Menu::Solids, "Hollow", "hollow")
            .hint("Saves material. Then set the wall's thickness in the bar")
            .only_if(has_faces)]),
    Form::new("simplify SHARE|COUNT triangles", parse_simplify)
        .summary("Keep about that many of the triangles; a closed mesh stays closed")
        .example("simplify 0.1")
        .menu(&[MenuItem::new(Menu::Reduce, "Simplify…", "simplify 0.25")
            .hint("See it with fewer triangles, and set how many in the bar")
            .only_if(has_faces)]),
];

fn has_faces(session: &Session) -> bool {
    session.selected().counts.triangles > 0
}

fn parse_crop(words: &mut Arguments) -> Parsed<Step> {
    let wrong =
        words.expected("a box as X0,Y0,Z0,X1,Y1,Z1, or a plane such as y<2.5 or plane:X,Y,Z,NX,NY,NZ");
    let text = words.until(&["open"]).optional_text().unwrap_or_default();
    let mut cut = parse_cut(&text).or_else(|_| parse_cut(&format!("box:{text}"))).map_err(|_| wrong)?;
    cut.is_filled = !words.keyword("open");
    Ok(Fix(MeshFix::Crop(cut)).into())
}

fn parse_simplify(words: &mut Arguments) -> Parsed<Step> {
    let wrong =
        words.expected("a share above 0 and up to 1, such as 0.1 or 10%, or a count, as in 5000 triangles");
    let budget = if words.len() == 2 {
        let count = words.count().ok().filter(|_| words.keyword("triangles"));
        count.map(|count| TriangleBudget::Count(count as usize))
    } else {
        let share = words.optional(|word| syntax::share(&word.text()));
        share.filter(|&share| share > 0.0 && share <= 1.0).map(TriangleBudget::Share)
    };
    Ok(Fix(MeshFix::Simplify(budget.ok_or(wrong)?)).into())
}

impl Operation for Fix {
    fn line(&self) -> String {
        match self.0 {
            MeshFix::Repair => "repair".into(),
            MeshFix::Weld(distance) => format!("weld{}", optional("", distance)),
            MeshFix::Orient => "orient".into(),
            MeshFix::Hollow(wall) => format!("hollow{}", optional("", wall)),
            MeshFix::FillHoles(size) => format!("fill-holes{}", optional("", size)),
            MeshFix::DropSpecks(size) => format!("drop-specks{}", optional("", size)),
            MeshFix::Crop(cut) => {
                let shape = match cut.shape {
                    CutShape::Box { min, max } => format!("{},{}", vector(min), vector(max)),
                    shape => cut_text(Cut::filled(shape)),
                };
                format!("crop {shape}{}", flag(!cut.is_filled, "open"))
            }
            MeshFix::Simplify(TriangleBudget::Share(share)) => format!("simplify {share}"),
            MeshFix::Simplify(TriangleBudget::Count(count)) => format!("simplify {count} triangles"),
        }
    }

    fn rules(&self) -> Rules {
        let rules = Rules::new(Needs::Objects, Locks::Objects).pace(Pace::Slow("Working on the meshes"));
        if let MeshFix::Crop(_) | MeshFix::Hollow(_) = self.0 {
            rules.losses(Document::losses_of_crop)
        } else {
            rules
        }
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let Reshaped { plan, tally } =
            target.document.plan_fix(self.0, target.progress).map_err(|refusal| {
                super::solids::naming_the_open_one(refusal, target, &target.selected.objects)
            })?;
        Ok(Effect::edit(plan).report(Outcome::Summary(summary(self.0, &tally))))
    }
}

fn summary(fix: MeshFix, tally: &Tally) -> String {
    let [before, after] = tally.triangles;
    let said = |verb: &str, count: usize, noun: &str| {
        (count > 0).then(|| format!("{verb} {}", counted(count, noun)))
    };
    let done = match fix {
        MeshFix::Simplify(_) if before != after => {
            vec![Some(format!("simplified {} to {}", counted(before, "triangle"), grouped(after)))]
        }
        MeshFix::Hollow(_) => {
            let [full, hollow] = tally.volumes;
            vec![
                said("hollowed", tally.changed_objects, "object"),
                Some(format!("which saves {:.0}% of the volume", 100.0 - 100.0 * hollow / full)),
            ]
        }
        MeshFix::Crop(_) => vec![
            said("cut", tally.changed_objects, "object"),
            said("closed", tally.filled_holes, "opening"),
            said("removed", tally.removed_objects, "object"),
        ],
        _ => vec![
            said("welded seams at", tally.welded_vertices, "point"),
            said("dropped", tally.duplicate_faces, "duplicate face"),
            said("dropped", tally.degenerate_faces, "degenerate face"),
            said("dropped", tally.dangling_faces, "dangling face"),
            said("dropped", tally.specks, "speck"),
            said("turned", tally.flipped_faces, "face"),
            said("filled", tally.filled_holes, "hole"),
            said("untangled", tally.untangled_parts, "part"),
            said("removed", tally.removed_objects, "empty object"),
        ],
    };
    let done = Vec::from_iter(done.into_iter().flatten()).join(", ");
    let mut text = sentence(if done.is_empty() { "nothing was changed" } else { &done });
    let wanted = match fix {
        MeshFix::Simplify(TriangleBudget::Share(share)) => before as f64 * share,
        MeshFix::Simplify(TriangleBudget::Count(count)) => count as f64,
        _ => f64::INFINITY,
    };
    if after as f64 > wanted * 1.15 {
        text += " Fewer triangles would spoil the shape.";
    }
    if tally.open_holes > 0 {
        let cause = if matches!(fix, MeshFix::FillHoles(Some(_))) {
            "too large, or round a flat sheet"
        } else {
            "round a flat sheet, or no closed loop"
        };
        text += &format!(" Left open: {} ({cause}).", counted(tally.open_holes, "border"));
    }
    let left = [(tally.non_manifold_edges, "non-manifold edge"), (tally.crossing_faces, "crossing face")];
    let left: Vec<_> =
        left.into_iter().filter(|&(count, _)| count > 0).map(|(count, noun)| counted(count, noun)).collect();
    if !left.is_empty() {
        text += &format!(" Left: {}.", left.join(", "));
    }
    if fix == MeshFix::Repair && (tally.open_holes > 0 || !left.is_empty()) {
        text += " Make solid mends that.";
    }
    text
}
