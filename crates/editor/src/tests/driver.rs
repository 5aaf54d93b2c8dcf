use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::DVec3;
use pluck_core::asset::Shape;
use pluck_core::camera::Camera;
use pluck_core::geometry::Aabb;
use pluck_core::scene::{NodeId, Placement, Scene};
use pluck_core::workspace::{Lane, Session, Workspace};
use tempfile::TempDir;

use super::blocks::{ROW, obj};
use crate::dialogs::SystemDialogs;
use crate::settings::Settings;
use crate::window::{App, Desktop, Editor, Launch};

pub const NONE: Modifiers = Modifiers::NONE;
pub const SHIFT: Modifiers = Modifiers::SHIFT;
pub const ALT: Modifiers = Modifiers::ALT;
pub const CTRL: Modifiers = Modifiers::COMMAND;

pub fn key_event(modifiers: Modifiers, key: Key, pressed: bool) -> Event {
    Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }
}

#[track_caller]
pub fn assert_near(found: DVec3, expected: impl Into<DVec3>, tolerance: f64) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, tolerance), "{found} is not {expected}");
}

pub struct Driver {
    pub harness: Harness<'static, App>,
    pub folder: Arc<TempDir>,
    /// What was last put on the system's clipboard.
    pub copied: String,
    pub copied_picture: Option<egui::ColorImage>,
    pub has_closed: bool,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Driver {
    /// Windows that share a folder share their autosaves too.
    pub fn launch(folder: Arc<TempDir>, scale: f32, files: Vec<PathBuf>) -> Self {
        Self::launch_with(folder, scale, files, None)
    }

    pub fn launch_with(
        folder: Arc<TempDir>,
        scale: f32,
        files: Vec<PathBuf>,
        dialogs: Option<SystemDialogs>,
    ) -> Self {
        let graphics = crate::window::headless_graphics().expect("the UI tests need an adapter");
        let desktop = Desktop { dialogs, ..Desktop::default() };
        let launch = Launch::new(files, Default::default(), Some(folder.path().join("data")));
        let builder = Harness::builder()
            .with_size([1024.0, 640.0])
            .with_pixels_per_point(scale)
            .with_step_dt(1.0 / 60.0);
        let harness = builder.with_os(egui::os::OperatingSystem::Nix).build_eframe(|creation| {
            // They would make every test slower, and have tests of their own.
            let settings = Settings { occlusion: false, shadows: false, ..Settings::default() };
            App::new(&creation.egui_ctx, &graphics, settings, desktop, launch)
        });
        let mut driver =
            Self { harness, folder, copied: String::new(), copied_picture: None, has_closed: false };
        driver.settle();
        driver
    }

    pub fn empty() -> Self {
        Self::launch(Arc::new(TempDir::new().unwrap()), 1.0, Vec::new())
    }

    pub fn row() -> Self {
        Self::showing(&obj(&ROW), 1.0)
    }

    /// Writes these files, and opens the first.
    pub fn opening(files: &[(&str, &str)], scale: f32) -> Self {
        let folder = Arc::new(TempDir::new().unwrap());
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        Self::launch(folder.clone(), scale, vec![folder.path().join(files[0].0)])
    }

    /// Opens `text` as scene.obj, and looks at it from the front.
    pub fn showing(text: &str, scale: f32) -> Self {
        let mut driver = Self::opening(&[("scene.obj", text)], scale);
        driver.look(DVec3::Z * 13.0, DVec3::ZERO);
        driver
    }

    pub fn look(&mut self, eye: DVec3, target: DVec3) {
        self.workspace().session.viewpoint.camera = Camera::looking_at(eye, target);
        self.settle();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn editor(&self) -> &Editor {
        &self.harness.state().editor
    }

    pub fn session(&self) -> &Session {
        &self.editor().workspace.session
    }

    pub fn scene(&self) -> &Scene {
        self.editor().workspace.session.scene()
    }

    pub fn workspace(&mut self) -> &mut Workspace {
        &mut self.harness.state_mut().editor.workspace
    }

    pub fn camera(&self) -> Camera {
        self.session().viewpoint.camera
    }

    pub fn step(&mut self) {
        self.harness.step();
        let output = self.harness.output();
        for command in &output.platform_output.commands {
            match command {
                egui::OutputCommand::CopyText(text) => self.copied.clone_from(text),
                egui::OutputCommand::CopyImage(image) => self.copied_picture = Some(image.clone()),
                _ => {}
            }
        }
        let mut commands = output.viewport_output.values().flat_map(|viewport| &viewport.commands);
        self.has_closed |= commands.any(|command| *command == egui::ViewportCommand::Close);
        if self.editor().viewport.gpu().wait_for_pipelines() {
            self.step();
        }
    }

    /// Runs frames until `done`, which other threads may have to bring about.
    pub fn until(&mut self, done: impl Fn(&Self) -> bool) {
        let patience = Instant::now() + Duration::from_secs(120);
        while !done(self) {
            assert!(Instant::now() < patience, "the editor never got there");
            std::thread::sleep(Duration::from_millis(1));
            self.step();
        }
    }

    pub fn settle(&mut self) {
        for _ in 0..3 {
            self.step();
            self.until(Self::is_at_rest);
        }
    }

    /// Until the viewport shows the full picture, in place of a draft.
    pub fn rest(&mut self) {
        self.until(|driver| driver.editor().viewport.is_at_rest());
    }

    fn is_at_rest(&self) -> bool {
        let Editor { workspace, viewport, input, .. } = self.editor();
        // Results wait while a question is open, or a drag goes on.
        let is_held = workspace.state().is_question() || workspace.session.is_previewing();
        let is_awaited = |lane: Lane| match lane {
            Lane::Foreground | Lane::Write => !is_held,
            Lane::Watch | Lane::Spare => false,
            _ => true,
        };
        let is_busy = Lane::ALL.iter().any(|&lane| is_awaited(lane) && workspace.jobs.is_busy(lane));
        !is_busy && self.editor().picture.is_none() && !viewport.is_picking() && !input.has_backlog()
    }

    pub fn send(&mut self, event: Event) -> &mut Self {
        self.harness.input_mut().events.push(event);
        self.settle();
        self
    }

    pub fn hold(&mut self, modifiers: Modifiers) -> &mut Self {
        self.send(Event::ModifiersChanged(modifiers))
    }

    pub fn hover(&mut self, at: Pos2) -> &mut Self {
        self.send(Event::PointerMoved(at))
    }

    pub fn button(&mut self, button: PointerButton, pressed: bool) -> &mut Self {
        let (pos, modifiers) =
            self.harness.ctx.input(|input| (input.pointer.latest_pos().unwrap(), input.modifiers));
        self.send(Event::PointerButton { pos, button, pressed, modifiers })
    }

    /// Presses at the first point, moves through the others, and lets go.
    pub fn drag(&mut self, button: PointerButton, modifiers: Modifiers, path: &[Pos2]) {
        self.hold(modifiers).hover(path[0]).button(button, true);
        path[1..].iter().for_each(|&at| _ = self.hover(at));
        self.button(button, false).hold(NONE);
    }

    pub fn double_click(&mut self, at: Pos2) {
        self.click(NONE, at);
        self.drag(PointerButton::Primary, NONE, &[at]);
    }

    /// It comes too long after the last one to make a double click.
    pub fn click(&mut self, modifiers: Modifiers, at: Pos2) {
        self.harness.input_mut().time = Some(self.harness.ctx.input(|input| input.time) + 0.5);
        self.step();
        self.harness.input_mut().time = None;
        self.drag(PointerButton::Primary, modifiers, &[at]);
    }

    pub fn key(&mut self, key: Key, pressed: bool) -> &mut Self {
        let modifiers = self.harness.ctx.input(|input| input.modifiers);
        self.send(key_event(modifiers, key, pressed))
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.hold(modifiers).key(key, true).key(key, false).hold(NONE);
    }

    /// Replaces the text of the field that has the focus, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.press(CTRL, Key::A);
        self.send(Event::Text(text.into())).press(NONE, Key::Enter);
    }

    /// Clicks a field, and enters `text`.
    pub fn set(&mut self, field: &str, text: &str) {
        self.tap(field);
        self.enter(text);
    }

    pub fn enter_path(&mut self, name: &str) {
        self.enter(self.path(name).to_str().unwrap());
    }

    /// As the title bar's button does.
    pub fn request_close(&mut self) {
        let viewport = self.harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default();
        viewport.events.push(egui::ViewportEvent::Close);
        self.settle();
    }

    pub fn drop_file(&mut self, path: PathBuf) {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path)));
        self.settle();
    }

    /// The middle of the last widget with this label, which is the one on top.
    pub fn widget(&self, label: &str) -> Pos2 {
        let widget = self.harness.query_all_by_label(label).last();
        widget.unwrap_or_else(|| panic!("nothing is labelled {label}")).rect().center()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Whether this text was painted in the last frame, as a widget or over the viewport.
    pub fn has_painted(&self, text: &str) -> bool {
        let mut shapes = self.harness.output().shapes.iter();
        shapes.any(|clipped| matches!(&clipped.shape, egui::Shape::Text(shown) if shown.galley.text().contains(text)))
    }

    /// Clicks a little way off each point, as a hand would.
    pub fn click_near(&mut self, points: &[[f64; 3]]) {
        points.iter().for_each(|&point| self.click(NONE, self.place(point) + egui::vec2(3.0, 2.0)));
    }

    pub fn run(&mut self, step: &str) {
        self.workspace().run(step.parse::<pluck_core::step::Step>().unwrap());
        self.settle();
    }

    pub fn run_all(&mut self, steps: &[&str]) {
        steps.iter().for_each(|step| self.run(step));
    }

    pub fn scroll_to(&mut self, label: &str) {
        self.harness.get_all_by_label(label).last().unwrap().scroll_to_me();
        (0..30).for_each(|_| self.step());
    }

    pub fn tap(&mut self, label: &str) {
        self.click(NONE, self.widget(label));
    }

    pub fn menu(&mut self, labels: &[&str]) {
        labels.iter().for_each(|label| self.tap(label));
    }

    pub fn row_of(&self, name: &str) -> Pos2 {
        self.harness.get_by_role_and_label(egui::Role::TreeItem, name).rect().center()
    }

    pub fn has_row(&self, name: &str) -> bool {
        self.harness.query_by_role_and_label(egui::Role::TreeItem, name).is_some()
    }

    pub fn click_row(&mut self, modifiers: Modifiers, name: &str) {
        self.click(modifiers, self.row_of(name));
    }

    pub fn id(&self, name: &str) -> NodeId {
        let found = self.scene().nodes().into_iter().find(|&id| &*self.scene().name(id) == name);
        found.unwrap_or_else(|| panic!("no node is named {name}"))
    }

    pub fn bounds(&self, name: &str) -> Aabb {
        self.scene().bounds_of(&self.scene().subtrees(&[self.id(name)]))
    }

    pub fn shape(&self, name: &str) -> Shape {
        Shape::clone(&self.scene().shape(self.id(name)).unwrap())
    }

    pub fn placement(&self, name: &str) -> Placement {
        self.scene().placement(self.id(name))
    }

    /// Where a point of the scene shows in the window.
    pub fn place(&self, point: impl Into<DVec3>) -> Pos2 {
        let screen = self.editor().viewport.screen();
        screen.place(&screen.view(self.session(), self.camera()), point.into()).unwrap()
    }

    pub fn on(&self, name: &str) -> Pos2 {
        self.place(self.bounds(name).center())
    }

    pub fn click_on(&mut self, modifiers: Modifiers, name: &str) {
        self.click(modifiers, self.on(name));
    }

    /// The selected names, in alphabetical order.
    pub fn selected(&self) -> String {
        let session = self.session();
        let mut names: Vec<_> =
            session.document().selection().ids().iter().map(|&id| session.scene().name(id)).collect();
        names.sort();
        names.join(" ")
    }

    pub fn hovered(&self) -> String {
        self.editor().viewport.hovered().map(|id| self.scene().name(id).to_string()).unwrap_or_default()
    }

    /// The hierarchy on one line, with a dot for each level.
    pub fn outline(&self) -> String {
        crate::tests::blocks::outline_of(&self.scene().to_model())
    }

    pub fn picture(&mut self) -> image::RgbaImage {
        let Editor { viewport, workspace, settings, .. } = &mut self.harness.state_mut().editor;
        let (session, screen) = (&workspace.session, viewport.screen());
        let frame = viewport.frame(session, settings);
        let view = screen.view(session, session.viewpoint.camera);
        viewport.renderer().capture(session.scene(), &view, &frame).wait().unwrap()
    }

    pub fn work(&mut self) -> pluck_render::Work {
        self.viewport_renderer().work()
    }

    pub fn viewport_renderer(&mut self) -> &mut pluck_render::Renderer {
        self.harness.state_mut().editor.viewport.renderer()
    }
}
