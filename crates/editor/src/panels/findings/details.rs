//! The finding that is being looked at, with its status and comments.

use egui::{Label, RichText, Ui};
use pluck_core::component::FindingKind;
use pluck_core::finding::{Finding, Picture};
use pluck_core::findings::List;
use pluck_core::format::printable;
use pluck_core::steps::{EditFinding, FindingEdit};

use super::{field, histogram};
use crate::action::{Action, ActionContext};
use crate::theme;
use crate::widgets::{Output, text_field, texture_of};

/// Of a longer list, only so many are named.
const MOST_SUBJECTS: usize = 6;
/// What other programs' topics say that a reader wants to see, and the words for it.
const DETAILS: [(&str, &str); 5] = [
    ("CreationAuthor", "By"),
    ("AssignedTo", "For"),
    ("DueDate", "Due"),
    ("Priority", "Priority"),
    ("Labels", "Label"),
];

#[derive(Default)]
pub(super) struct Details {
    /// What has been typed and not yet posted, by the id of its finding.
    drafts: std::collections::HashMap<String, String>,
    /// The last picture, which is `None` as a texture if it can't be decoded.
    picture: Option<(Picture, Option<egui::TextureHandle>)>,
}

pub(super) fn author(state: &ActionContext) -> Option<String> {
    Some(state.settings.author.trim().to_owned()).filter(|name| !name.is_empty())
}

impl Details {
    pub fn show(&mut self, ui: &mut Ui, state: &ActionContext, lists: &[List], out: &mut Output) {
        ui.spacing_mut().item_spacing.y = 4.0;
        let focus =
            state.session.focused_finding().filter(|(own, _)| lists.iter().any(|list| list.node == own.node));
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match (focus, lists) {
            (Some((list, finding)), _) => self.finding(ui, state, list, finding, out),
            (None, [list]) if !list.findings.histogram.is_empty() => {
                histogram::show(ui, list, state.session.lengths())
            }
            (None, []) => {}
            (None, _) => _ = ui.weak("Click a row to go to it. Click it again to see all."),
        });
    }

    fn finding(
        &mut self,
        ui: &mut Ui,
        state: &ActionContext,
        list: &List,
        finding: &Finding,
        out: &mut Output,
    ) {
        let edit = |edit: FindingEdit| Action::EditFinding(EditFinding { finding: finding.id.clone(), edit });
        let words = |ui: &mut Ui, text: RichText| ui.add(Label::new(text).wrap().selectable(true));
        let small_print = |ui: &mut Ui, text: &str| words(ui, RichText::new(text).small().weak());
        words(ui, RichText::new(printable(&finding.title)).strong());
        ui.horizontal_wrapped(|ui| {
            let own = Some(&*finding.status)
                .filter(|own| !Finding::STATUSES.iter().any(|usual| usual.eq_ignore_ascii_case(own)));
            for status in Finding::STATUSES.into_iter().chain(own) {
                let is_current = finding.status.eq_ignore_ascii_case(status);
                if ui.selectable_label(is_current, printable(status)).clicked() {
                    out.actions.push(edit(FindingEdit::Status(status.into())));
                }
            }
        });
        ui.horizontal(|ui| {
            let draft = self.drafts.entry(finding.id.clone()).or_default();
            if field(ui, "Comment", draft, "A comment, then Enter", ui.available_width() - 112.0)
                && !draft.trim().is_empty()
            {
                out.actions
                    .push(edit(FindingEdit::Comment { text: std::mem::take(draft), author: author(state) }));
            }
            let hint = theme::hint("Your name");
            let apply = |name: &str| Some(Action::SetAuthor(name.into()));
            let (id, name) = (egui::Id::unique("author"), &state.settings.author);
            text_field(ui, id, name, |field| field.hint_text(hint).desired_width(90.0), apply, out);
        });
        for comment in finding.comments.iter().rev() {
            small_print(ui, printable(&format!("{} {:.10}", comment.author, comment.date)).trim());
            comment.text.lines().for_each(|line| _ = words(ui, RichText::new(printable(line))));
        }
        ui.separator();
        finding.description.lines().for_each(|line| _ = words(ui, RichText::new(printable(line))));
        for (name, caption) in DETAILS {
            for detail in finding.details.iter().filter(|detail| detail.name == name) {
                words(ui, RichText::new(format!("{caption}: {}", printable(&detail.value))).weak());
            }
        }
        for subject in finding.subjects.iter().take(MOST_SUBJECTS) {
            let version = match (list.findings.kind, subject.is_old) {
                (FindingKind::Change, true) => "Old: ",
                (FindingKind::Change, false) => "New: ",
                _ => "",
            };
            small_print(ui, &printable(format!("{version}{}  {}", subject.name, subject.ifc_id).trim()));
        }
        if let Some(texture) =
            finding.views.first().and_then(|view| self.texture_of(ui, view.picture.as_ref()?))
        {
            ui.add(egui::Image::new(texture).max_width(ui.available_width()).corner_radius(4));
        }
        if list.findings.kind == FindingKind::Remark && ui.button("Delete").clicked() {
            out.actions.extend([Action::LeaveFinding, edit(FindingEdit::Delete)]);
        }
    }

    fn texture_of(&mut self, ui: &Ui, picture: &Picture) -> Option<&egui::TextureHandle> {
        self.picture.take_if(|(known, _)| !std::sync::Arc::ptr_eq(&known.0, &picture.0));
        let decode = || {
            let image = image::load_from_memory(&picture.0).ok()?.thumbnail(640, 640).into_rgba8();
            Some(texture_of(ui.ctx(), &image))
        };
        self.picture.get_or_insert_with(|| (picture.clone(), decode())).1.as_ref()
    }
}
