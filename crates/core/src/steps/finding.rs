//! Making a remark, and writing on any finding.

use std::sync::Arc;

use super::view::{camera_text, parse_camera, parse_section};
use crate::camera::{Camera, Cut};
use crate::component::{FindingKind, Findings};
use crate::finding::{Comment, Detail, Finding, FindingView, Place, id_from, now};
use crate::findings::{List, open_finding, subject_of, with_surroundings};
use crate::geometry::{Aabb, inverse_of};
use crate::step::cut_text;
use crate::step::prelude::*;

/// It is about the selection.
pub struct Remark {
    pub title: String,
    pub author: Option<String>,
    /// Without one, it is seen from outside of its objects, or else as the scene is.
    pub camera: Option<Camera>,
    pub cut: Option<Cut>,
}

pub struct EditFinding {
    /// The start of its id, or its whole title.
    pub finding: String,
    pub edit: FindingEdit,
}

pub enum FindingEdit {
    Status(String),
    Comment { text: String, author: Option<String> },
    Delete,
}

pub(super) const FORMS: &[Form] = &[
    Form::new(
        "remark TITLE [by NAME] [eye X,Y,Z target X,Y,Z [up X,Y,Z] [fov DEGREES|ortho HEIGHT]] [section CUT]",
        parse_remark,
    )
    .summary("Add a finding of your own, about the selection")
    .example("remark \"Too narrow\" eye 0,2,5 target 0,1,0 up 0,1,0 fov 45"),
    Form::new("finding ID|TITLE status STATUS|comment TEXT [by NAME]|delete", parse_edit)
        .summary("Set a finding's status, comment on it, or delete it. The start of its id is enough")
        .example("finding \"Too narrow\" status \"Closed\""),
];

fn parse_remark(words: &mut Arguments) -> Parsed<Step> {
    let title = words.until(&["by", "eye", "section"]).text("a title")?;
    let author = words.after("by", |words| words.until(&["eye", "section"]).text("a name"))?;
    let camera = words.after("eye", parse_camera)?;
    Ok(Remark { title, author, camera, cut: words.after("section", parse_section)? }.into())
}

fn parse_edit(words: &mut Arguments) -> Parsed<Step> {
    let finding = words.until(&["status", "comment", "delete"]).text("an id or a title")?;
    let edit = if words.keyword("status") {
        FindingEdit::Status(words.text("a status")?)
    } else if words.keyword("comment") {
        let text = words.until(&["by"]).text("a comment")?;
        FindingEdit::Comment { text, author: words.after("by", |words| words.text("a name"))? }
    } else if words.keyword("delete") {
        FindingEdit::Delete
    } else {
        return Err(words.expected("status, comment or delete"));
    };
    Ok(EditFinding { finding, edit }.into())
}

impl Operation for Remark {
    fn line(&self) -> String {
        let author = optional("by ", self.author.as_deref().map(in_quotes));
        let camera = optional("eye ", self.camera.map(camera_text));
        let cut = optional("section ", self.cut.map(cut_text));
        format!("remark {}{author}{camera}{cut}", in_quotes(&self.title))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::AnySelection, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let (scene, title) = (target.scene(), self.title.trim());
        ensure!(!title.is_empty(), "A remark needs a title.");
        let before = List::own(target.document, target.up(None), FindingKind::Remark);
        let mut remarks = before.as_ref().map(|list| Findings::clone(&list.findings)).unwrap_or_default();
        let nodes: Vec<_> = target.nodes.iter().copied().filter(|&id| !scene.is_annotation(id)).collect();
        let subjects: Vec<_> =
            nodes.iter().map(|&id| crate::finding::Subject { stamp: 0, ..subject_of(scene, id) }).collect();
        let mut finding = open_finding(title.into(), &[], subjects.clone());
        let date = now();
        finding.id =
            id_from(&format!("{date} {title} {} {subjects:?} {:?}", remarks.list.len(), self.camera));
        finding.details.push(Detail { name: "CreationDate".into(), value: date });
        if let Some(value) = self.author.clone() {
            finding.details.push(Detail { name: "CreationAuthor".into(), value });
        }

        let from_world = before
            .as_ref()
            .map_or(Some(DAffine3::IDENTITY), |list| inverse_of(&list.world))
            .ok_or(Refusal::Degenerate)?;
        let bounds = scene.bounds_of(&scene.subtrees(&nodes)).transformed(&from_world);
        finding.place = (!bounds.is_empty())
            .then(|| Place::new(bounds.center(), with_surroundings(bounds, Aabb::EMPTY), DVec3::ZERO));
        if let Some(camera) = self.camera.or(finding.place.is_none().then_some(target.viewpoint.camera)) {
            let mut view = FindingView {
                id: id_from(&finding.id),
                camera: Some(camera),
                selected: subjects,
                ..FindingView::default()
            };
            view.set_cut(self.cut);
            hide_as_now(&mut view, scene);
            finding.views.push(view.transformed(&from_world));
        }
        let id = finding.id.clone();
        remarks.list.push(Arc::new(finding));
        let plan = match before.and_then(|list| list.node) {
            Some(node) => target.document.plan_component(vec![node], Some(remarks))?,
            None => target.document.plan_findings(remarks, None)?,
        };
        Ok(Effect::edit(plan).then(|workspace| workspace.session.focus_on(Some(id))))
    }

    fn obstacle(&self, target: &Target) -> Option<&'static str> {
        target.scene().is_isolating().then_some(ISOLATION)
    }
}

/// Lists what shows or what is hidden, whichever is less. Rooms are hidden in any viewer unless it is asked.
fn hide_as_now(view: &mut FindingView, scene: &crate::scene::Scene) {
    let shown = crate::objects::visible(scene);
    let mut hidden = scene.objects_where(scene.nodes(), |_, placement| !placement.visible);
    hidden.retain(|&id| !scene.components(id).is_room());
    view.isolates = shown.len() < hidden.len();
    view.exceptions =
        if view.isolates { shown } else { hidden }.into_iter().map(|id| subject_of(scene, id)).collect();
}

impl Operation for EditFinding {
    fn line(&self) -> String {
        let edit = match &self.edit {
            FindingEdit::Status(status) => format!("status {}", in_quotes(status)),
            FindingEdit::Comment { text, author } => {
                format!("comment {}{}", in_quotes(text), optional("by ", author.as_deref().map(in_quotes)))
            }
            FindingEdit::Delete => "delete".into(),
        };
        format!("finding {} {edit}", in_quotes(&self.finding))
    }

    fn rules(&self) -> Rules {
        Rules::new(Needs::Nothing, Locks::Allowed)
    }

    fn plan(&self, target: &Target) -> Result<Effect> {
        let lists = List::all_of(target.document, target.up(None));
        let is_meant = |finding: &Finding| {
            finding.title == self.finding
                || (self.finding.len() >= 4 && finding.id.starts_with(&self.finding))
        };
        let places =
            lists.iter().flat_map(|list| (0..list.findings.list.len()).map(move |index| (list, index)));
        let meant: Vec<_> = places.filter(|&(list, index)| is_meant(&list.findings.list[index])).collect();
        // An archive that comes back with answers has the same ids as what was sent. The newest counts.
        let Some(&(list, index)) = meant.last() else {
            bail!("No finding has the id or the title \"{}\".", self.finding)
        };
        let id_at = |&(list, index): &(&List, usize)| list.findings.list[index].id.clone();
        ensure!(
            meant.iter().all(|other| id_at(other) == id_at(&(list, index))),
            "Several findings are \"{}\". Name one by its id.",
            self.finding
        );

        let mut findings = Findings::clone(&list.findings);
        let finding = Arc::make_mut(&mut findings.list[index]);
        match &self.edit {
            FindingEdit::Status(status) => finding.status = status.trim().into(),
            FindingEdit::Comment { text, author } => {
                ensure!(!text.trim().is_empty(), "A comment needs some text.");
                let date = now();
                let id = id_from(&format!("{} {date} {} {text}", finding.id, finding.comments.len()));
                let author = author.clone().unwrap_or_default();
                finding.comments.push(Comment {
                    id,
                    date,
                    author,
                    text: text.trim().into(),
                    view: String::new(),
                });
            }
            FindingEdit::Delete => _ = findings.list.remove(index),
        }
        Ok(Effect::edit(target.document.plan_component(Vec::from_iter(list.node), Some(findings))?))
    }
}
