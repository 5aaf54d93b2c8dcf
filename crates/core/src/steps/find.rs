//! The searches whose findings are kept in the scene. Each takes the place of the last of its kind.

use std::path::PathBuf;

use anyhow::Context;

use crate::checks::{ClashRequest, FaultReport};
use crate::component::Findings;
use crate::finding::Finding;
use crate::findings::{self, Deviations, List};
use crate::objects::Objects;
use crate::query::Query;
use crate::step::prelude::*;

#[derive(Clone)]
pub struct CompareWith {
    pub path: PathBuf,
    /// Whether the file is the newer version, and the scene the older.
    pub is_newer: bool,
    pub tolerance: Option<f64>,
}

/// Without a query, the scan is every cloud of points.
pub struct CheckScan {
    pub scan: Option<Query>,
    pub tolerance: Option<f64>,
}

pub struct FindClashes(pub ClashRequest);

/// With the thickness below which a wall is thin.
pub struct FindFaults(pub Option<f64>);

pub(super) const FORMS: &[Form] = &[
    Form::new("compare-with FILE [newer] [tolerance D]", parse_comparison)
        .summary("List what has changed since an older version, or in a newer one")
        .example("compare-with \"last week.ifc\" tolerance 0.001"),
    Form::new("check-scan [QUERY] [tolerance D]", |words| {
        let scan = words.until(&["tolerance"]).if_any(Arguments::query)?;
        Ok(CheckScan { scan, tolerance: words.after("tolerance", Arguments::length)? }.into())
    })
    .summary("List the objects that the clouds of points, or what the query finds, show to be off")
    .example("check-scan tolerance 0.02"),
    Form::new("find-clashes [QUERY] [with QUERY] [clearance D] [tolerance D]", parse_clashes)
        .summary("List the objects that run into each other by at least the tolerance")
        .example("find-clashes left with wall tolerance 0.01"),
    Form::new("find-faults [thin D]", |words| Ok(FindFaults(words.after("thin", Arguments::length)?).into()))
        .summary("List the objects whose meshes have faults, or walls that are thinner than D")
        .example("find-faults"),
];

fn parse_comparison(words: &mut Arguments) -> Parsed<Step> {
    let path = words.until(&["newer", "tolerance"]).text("a file")?.into();
    let is_newer = words.keyword("newer");
    Ok(CompareWith { path, is_newer, tolerance: words.after("tolerance", Arguments::length)? }.into())
}

fn parse_clashes(words: &mut Arguments) -> Parsed<Step> {
    let side =
        |words: &mut Arguments| words.until(&["with", "clearance", "tolerance"]).if_any(Arguments::query);
    let sides = [side(words)?, words.after("with", side)?.flatten()];
    let clearance = words.after("clearance", Arguments::length)?.unwrap_or(0.0);
    let tolerance = words.after("tolerance", Arguments::length)?.unwrap_or(0.0);
    Ok(FindClashes(ClashRequest { sides, clearance, tolerance, limit: None }).into())
}

fn search_rules(label: &'static str) -> Rules {
    Rules::new(Needs::Nothing, Locks::Allowed).pace(Pace::Slow(label))
}

/// Keeps `found` in place of the last list of its kind, with what people have written on that.
pub(crate) fn keeping(
    target: &Target,
    mut found: Findings,
    could_be_found: impl Fn(&Finding) -> bool,
) -> Result<Effect> {
    ensure!(!target.progress.is_cancelled(), "Cancelled.");
    let (kind, before) = (found.kind, List::own(target.document, target.up(None), found.kind));
    if let Some(before) = &before {
        // What another question finds is neither new nor resolved.
        let is_repeated = before.findings.search == found.search && !found.search.is_empty();
        found =
            findings::carried_over(found, &before.findings, |finding| is_repeated && could_be_found(finding));
        if !is_repeated {
            found.list.iter_mut().for_each(|finding| std::sync::Arc::make_mut(finding).age = None);
        }
    }
    let ages = findings::ages(&found);
    let summary = if ages.is_empty() {
        found.summary.clone()
    } else {
        format!("{}: {ages}", found.summary.trim_end_matches('.'))
    };
    let plan = target.document.plan_findings(found, before.and_then(|before| before.node))?;
    Ok(Effect::edit(plan).report(Outcome::Found(kind, summary)))
}

impl Operation for CompareWith {
    fn line(&self) -> String {
        let path = in_quotes(&self.path.to_string_lossy());
        let options = flag(self.is_newer, "newer") + &optional("tolerance ", self.tolerance);
        format!("compare-with {path}{options}")
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed)
    }

    fn plan(&self, _: &Target) -> Result<Effect> {
        let step = self.clone();
        Ok(Effect::default().then(|workspace| workspace.compare_with(step)))
    }

    fn obstacle(&self, _: &Target) -> Option<&'static str> {
        odd_path(&self.path)
    }
}

impl Operation for CheckScan {
    fn line(&self) -> String {
        format!("check-scan{}{}", optional("", self.scan.as_ref()), optional("tolerance ", self.tolerance))
    }

    fn rules(&self) -> Rules {
        search_rules("Holding the scan against the model")
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let scene = target.scene();
        let scan = match &self.scan {
            None => Deviations::clouds_of(scene),
            Some(query) => {
                let found = Objects::of(scene, scene.subtrees(&query.find(target.document).nodes)).ids;
                ensure!(!found.is_empty(), "The query {query} finds no object.");
                found
            }
        };
        let found = Deviations::of(target.document, &scan, self.tolerance, target.progress)?
            .findings(target.document);
        let as_built = found.as_built.clone();
        let is_as_built = |finding: &Finding| {
            finding.subjects.iter().flat_map(|subject| subject.node).all(|node| as_built.contains(&node))
        };
        let effect = keeping(target, Findings { search: self.line(), ..found }, is_as_built)?;
        Ok(effect
            .then(|workspace| workspace.session.colour_by = Some(crate::colouring::BY_DEVIATIONS.into())))
    }
}

impl Operation for FindClashes {
    fn line(&self) -> String {
        let ClashRequest { sides: [first, second], clearance, tolerance, .. } = &self.0;
        let lengths = [("clearance ", clearance), ("tolerance ", tolerance)]
            .map(|(word, &length)| optional(word, (length > 0.0).then_some(length)));
        let sides = optional("", first.as_ref()) + &optional("with ", second.as_ref());
        format!("find-clashes{sides}{}", lengths.concat())
    }

    fn rules(&self) -> Rules {
        search_rules("Looking for clashes")
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let report = self.0.work(target.document)?(target.progress);
        let found = Findings { search: self.line(), ..report.findings(target.document) };
        keeping(target, found, |finding| report.could_find(finding, target.scene()))
    }
}

impl Operation for FindFaults {
    fn line(&self) -> String {
        format!("find-faults{}", optional("thin ", self.0))
    }

    fn rules(&self) -> Rules {
        search_rules("Checking")
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let scene = target.scene();
        let objects = Objects::of(scene, scene.nodes());
        let report = FaultReport::of(objects, self.0, &FaultReport::default(), target.progress)
            .context("Cancelled.")?;
        keeping(target, Findings { search: self.line(), ..report.findings(scene) }, |_| true)
    }
}
