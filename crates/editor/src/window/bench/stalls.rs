//! How long the window keeps its user waiting: in a drag of the gizmo, and round large edits and files.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, ensure};
use egui::{Event, PointerButton, vec2};
use pluck_core::document::Combine;
use pluck_core::steps::StampPiece;
use pluck_core::workspace::{FileRequest, Purpose};

use super::driver::Window;
use super::{Figures, median};
use crate::action::{Action, Tool, Verb};

const DRAG_FRAMES: usize = 21;

pub(super) fn dragging(window: &mut Window, figures: &mut Figures) -> anyhow::Result<()> {
    let last = window.app.editor.workspace.session.scene().nodes().pop().context("the scene is empty")?;
    window.act(Verb::Tool(Tool::Move).into())?;
    window.act(Action::Select(vec![last], Combine::Replace))?;
    figures.insert("drag_one", drag(window)?);
    window.act(Verb::SelectAll.into())?;
    figures.insert("drag_all", drag(window)?);
    window.act(Verb::Tool(Tool::Box).into())?;
    Ok(())
}

/// The median frame of a drag by the middle of the gizmo, which is then undone.
fn drag(window: &mut Window) -> anyhow::Result<f64> {
    let (session, screen) = (&window.app.editor.workspace.session, window.app.editor.viewport.screen());
    let (view, pivot) = (screen.view(session, session.viewpoint.camera), session.selected().pivot);
    let start = screen.place(&view, pivot).context("the selection is behind the camera")?;
    let (button, modifiers) = (PointerButton::Primary, Default::default());
    let button = |pos, pressed| vec![Event::PointerButton { pos, button, pressed, modifiers }];
    window.whole_frame(vec![Event::PointerMoved(start)])?;
    window.whole_frame(button(start, true))?;
    let place = |step: usize| start + vec2(10.0 + 2.0 * step as f32, 0.0);
    let frame = median(DRAG_FRAMES, |step| window.whole_frame(vec![Event::PointerMoved(place(step))]))?;
    window.whole_frame(button(place(DRAG_FRAMES), false))?;
    ensure!(window.app.editor.workspace.session.selected().pivot != pivot, "the drag moved nothing");
    window.whole_frame(vec![Event::PointerGone])?;
    window.act(Verb::Undo.into())?;
    Ok(frame)
}

/// The longest frame from each action until the window is at rest again.
pub(super) fn stalls(window: &mut Window, file: &Path, figures: &mut Figures) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let with_path = |purpose, path| Action::File(FileRequest::Use(purpose, vec![path]));
    let mut record = |name, longest: Duration| _ = figures.insert(name, longest.as_secs_f64());
    record("stall_save", window.act(with_path(Purpose::Save, folder.path().join("scene.pluck")))?);
    window.act(Verb::SelectAll.into())?;
    record("stall_duplicate", window.act(Verb::Step("duplicate").into())?);
    window.act(Verb::Undo.into())?;
    window.act(Verb::SelectAll.into())?;
    record("stall_delete", window.act(Verb::Step("delete").into())?);
    record("stall_undo", window.act(Verb::Undo.into())?);
    let piece = folder.path().join("piece.obj");
    std::fs::write(&piece, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")?;
    let at = window.app.editor.workspace.session.scene().bounds().center();
    let stamp = StampPiece { path: piece.clone(), at, degrees: 0.0, count: 1, spacing: at * 0.0, up: None };
    let taking = window.act(Action::TakePiece(piece))?;
    record("stall_stamp", taking.max(window.act(Action::run(stamp))?));
    window.act(Verb::Tool(Tool::Box).into())?;
    record("stall_import", window.act(with_path(Purpose::Import, file.to_owned()))?);
    Ok(())
}
