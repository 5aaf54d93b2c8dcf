//! The rows of findings. A click goes to one, and a click with Ctrl picks it for sending.

use std::sync::Arc;

use egui::{Rect, Role, Sense, Ui, WidgetInfo, vec2};
use pluck_core::checks::counted_clashes;
use pluck_core::component::{FindingKind, Findings};
use pluck_core::finding::{Age, Finding, Subject};
use pluck_core::findings::{List, is_current};
use pluck_core::format::printable;
use pluck_core::query::fold;
use pluck_core::text::grouped;
use pluck_core::workspace::Session;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{cells, field, heading_row, rows};
use crate::action::Action;
use crate::panels::cells::{paint_row, paint_text};
use crate::theme;

#[derive(Default)]
pub(super) struct Table {
    filter: String,
    hides_settled: bool,
    /// Whether a finding is shown among all else, which in a building mostly covers it.
    shows_all: bool,
    /// The ids of those that are to be sent, if not all.
    picked: FxHashSet<String>,
    rows: Vec<Row>,
    rows_of: (Vec<Arc<Findings>>, String, bool),
}

enum Row {
    Heading(String),
    Finding {
        list: usize,
        finding: Arc<Finding>,
        /// Which of its subjects the row is about. The other of a clash is the heading's.
        subject: usize,
    },
}

impl Table {
    /// From right to left.
    pub fn controls(&mut self, ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
        field(ui, "Filter of findings", &mut self.filter, "Filter", 110.0);
        ui.checkbox(&mut self.hides_settled, "Only open");
        let show_all = ui.checkbox(&mut self.shows_all, "Show the rest");
        if show_all.on_hover_text("Leaves in sight what covers a finding").changed() {
            actions.extend(session.focused_finding().map(|(_, finding)| self.show_finding(finding)));
        }
    }

    fn show_finding(&self, finding: &Finding) -> Action {
        Action::ShowFinding { id: finding.id.clone(), isolates: !self.shows_all }
    }

    fn findings(&self) -> impl Iterator<Item = (usize, &Arc<Finding>)> {
        self.rows.iter().filter_map(|row| {
            if let Row::Finding { list, finding, .. } = row { Some((*list, finding)) } else { None }
        })
    }

    pub fn count_to_send(&self) -> usize {
        if self.picked.is_empty() { self.findings().count() } else { self.picked.len() }
    }

    pub fn to_send(&self, lists: &[List]) -> Vec<List> {
        let with_chosen = |(index, list): (usize, &List)| {
            let chosen = self.findings().filter(|(own, finding)| {
                *own == index && (self.picked.is_empty() || self.picked.contains(&finding.id))
            });
            let findings = Findings {
                list: chosen.map(|(_, finding)| finding.clone()).collect(),
                ..Findings::clone(&list.findings)
            };
            (!findings.list.is_empty()).then(|| List { findings: Arc::new(findings), ..list.clone() })
        };
        lists.iter().enumerate().filter_map(with_chosen).collect()
    }

    /// Lists the rows anew if anything has changed.
    pub fn follow(&mut self, lists: &[List], kind: Option<FindingKind>) {
        let (known, filter, hides_settled) = &self.rows_of;
        let is_known = known.iter().map(Arc::as_ptr).eq(lists.iter().map(|list| Arc::as_ptr(&list.findings)));
        if is_known && *filter == self.filter && *hides_settled == self.hides_settled {
            return;
        }
        self.rows_of = (
            lists.iter().map(|list| list.findings.clone()).collect(),
            self.filter.clone(),
            self.hides_settled,
        );
        let filter = fold(self.filter.trim());
        let is_listed = |finding: &&Arc<Finding>| {
            let of_subjects = finding.subjects.iter().flat_map(|subject| [&*subject.path, &subject.ifc_id]);
            let mut texts =
                [&*finding.title, &finding.status, &finding.description, finding.age.map_or("", Age::word)]
                    .into_iter()
                    .chain(of_subjects);
            !(self.hides_settled && finding.is_settled())
                && (filter.is_empty() || texts.any(|text| fold(text).contains(&*filter)))
        };
        let mut rows = Vec::new();
        for (index, list) in lists.iter().enumerate() {
            let listed: Vec<_> = list.findings.list.iter().filter(is_listed).collect();
            if kind == Some(FindingKind::Clash) {
                rows.extend(by_element(&listed));
                continue;
            }
            if kind.is_none() && !listed.is_empty() {
                let name = if list.findings.is_in_project_space {
                    "Imported issues"
                } else {
                    list.findings.kind.plural()
                };
                rows.push(Row::Heading(format!("{name}   ·   {}", grouped(listed.len()))));
            }
            rows.extend(listed.into_iter().map(|finding| Row::Finding {
                list: index,
                finding: finding.clone(),
                subject: 0,
            }));
        }
        self.rows = rows;
        if !self.picked.is_empty() {
            let listed = self.findings().map(|(_, finding)| &finding.id);
            self.picked = listed.filter(|id| self.picked.contains(*id)).cloned().collect();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, lists: &[List], session: &Session, actions: &mut Vec<Action>) {
        let headings = ["", "Finding", "Within", "Id", "Since last time", "Status"];
        for (cell, heading) in columns(heading_row(ui)).into_iter().zip(headings) {
            paint_text(ui, cell, heading, theme::WEAK, false);
        }
        let focus = session.focused_finding().map(|(_, finding)| &*finding.id);
        let mut clicked = None;
        rows(ui, self.rows.len(), |ui, place, rect| match &self.rows[place] {
            Row::Heading(text) => {
                ui.painter().rect_filled(rect, 0, theme::RAISED);
                paint_text(ui, rect, &printable(text), theme::ACCENT, false);
            }
            Row::Finding { list, finding, subject } => {
                let row = ui.interact(rect, ui.scope_id().with(place), Sense::CLICK);
                let title = printable(&finding.title);
                let is_chosen = if self.picked.is_empty() {
                    focus == Some(&*finding.id)
                } else {
                    self.picked.contains(&finding.id)
                };
                row.widget_info(|| WidgetInfo::selected(Role::Row, true, is_chosen, &title));
                paint_row(ui, rect, place, is_chosen, row.hovered());
                let kind = lists[*list].findings.kind;
                paint_finding(ui, rect, finding, finding.subjects.get(*subject), kind, session);
                clicked = clicked.take().or(row.clicked().then(|| finding.clone()));
            }
        });
        let Some(finding) = clicked else { return };
        if !ui.input(|input| input.modifiers.command || input.modifiers.shift) {
            self.picked.clear();
            // A second click lets go of it.
            return actions.push(if focus == Some(&*finding.id) {
                Action::LeaveFinding
            } else {
                self.show_finding(&finding)
            });
        }
        if self.picked.is_empty() {
            let focused = self
                .findings()
                .map(|(_, listed)| listed.id.clone())
                .find(|id| Some(&**id) == focus && *id != finding.id);
            self.picked.extend(focused);
        }
        if !self.picked.remove(&finding.id) {
            self.picked.insert(finding.id.clone());
        }
    }
}

/// Each clash under the one of its objects that has more, the deepest first.
fn by_element(clashes: &[&Arc<Finding>]) -> Vec<Row> {
    let mut counts = FxHashMap::<_, usize>::default();
    for subject in clashes.iter().flat_map(|clash| &clash.subjects) {
        *counts.entry(subject.node).or_default() += 1;
    }
    let weight = |subject: &Subject| (counts[&subject.node], subject.node);
    let heading_of = |clash: &Finding| {
        let (index, subject) = clash.subjects.iter().enumerate().max_by_key(|(_, own)| weight(own))?;
        Some((weight(subject), index))
    };
    let mut placed: Vec<_> = clashes.iter().filter_map(|&clash| Some((heading_of(clash)?, clash))).collect();
    placed.sort_by(|(one, a), (other, b)| {
        other.0.cmp(&one.0).then(b.amount.unwrap_or(0.0).total_cmp(&a.amount.unwrap_or(0.0)))
    });
    let mut rows = Vec::new();
    for group in placed.chunk_by(|(one, _), (other, _)| one.0 == other.0) {
        let ((_, index), first) = group[0];
        let element = &first.subjects[index];
        let count = counted_clashes(group.len());
        let parts = [&*element.name, &element.ifc_id, &count].into_iter().filter(|part| !part.is_empty());
        rows.push(Row::Heading(parts.collect::<Vec<_>>().join("   ·   ")));
        rows.extend(group.iter().map(|&((_, index), clash)| Row::Finding {
            list: 0,
            finding: clash.clone(),
            subject: usize::from(index == 0),
        }));
    }
    rows
}

fn paint_finding(
    ui: &Ui,
    rect: Rect,
    finding: &Finding,
    subject: Option<&Subject>,
    kind: FindingKind,
    session: &Session,
) {
    let [swatch, cells @ ..] = columns(rect);
    if let Some((_, colour)) = finding.colour() {
        let square = Rect::from_center_size(swatch.center() + vec2(4.0, 0.0), vec2(11.0, 11.0));
        ui.painter().rect_filled(square, 3, theme::rgb(colour));
    }
    let groups = subject.and_then(|subject| subject.path.strip_suffix(&*subject.name)).unwrap_or_default();
    let within = groups.trim_end_matches('/').rsplit_once('/').map_or("", |(_, parent)| parent);
    let is_outdated = kind != FindingKind::Remark
        && finding.age != Some(Age::Resolved)
        && !is_current(finding, session.scene());
    let age = if is_outdated { "edited since" } else { finding.age.map_or("", Age::word) };
    let comments = if finding.comments.is_empty() {
        String::new()
    } else {
        format!("   ·   {}", finding.comments.len())
    };
    let texts = [
        &*finding.title,
        within,
        subject.map_or("", |subject| &subject.ifc_id),
        age,
        &(finding.status.clone() + &comments),
    ];
    for (column, (cell, text)) in cells.into_iter().zip(texts).enumerate() {
        let colour = match column {
            _ if finding.is_settled() || is_outdated => theme::FAINT,
            3 if finding.age == Some(Age::New) => theme::WARNING,
            0 => theme::TEXT,
            _ => theme::WEAK,
        };
        paint_text(ui, cell, &printable(text), colour, false);
    }
}

fn columns(row: Rect) -> [Rect; 6] {
    let [within, id] = [(0.14, 170.0), (0.2, 200.0)].map(|(share, most)| (row.width() * share).min(most));
    cells(row, [18.0, row.width() - within - id - 232.0, within, id, 104.0, 100.0])
}
