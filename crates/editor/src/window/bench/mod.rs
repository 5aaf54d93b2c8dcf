//! Times the editor on one file, by driving the real `App` without a window. The figures are seconds.

mod driver;
mod stalls;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::ensure;
use driver::Window;
use glam::{DVec2, DVec3, IVec2, UVec2};
use pluck_core::camera::{Camera, View};
use pluck_core::pick::{Picker, Region};
use pluck_core::steps::Move;
use pluck_core::workspace::Transport;
use pluck_render::Frame;

use super::editor::Editor;
use crate::action::{Action, Verb};
use crate::panels::Rows;
use crate::settings::Level;

const PICTURE: UVec2 = UVec2::new(1280, 720);

#[derive(clap::Args)]
pub struct Arguments {
    file: PathBuf,
    /// A small scene to hover over in turn with the first, so that both see the same machine
    sample: PathBuf,
    /// Also time drags of the gizmo, and the longest frames round large edits and files
    #[arg(long)]
    stalls: bool,
    /// Time only whole frames and picks, at 3840 x 2160
    #[arg(long)]
    at_4k: bool,
    /// Time only whole frames, at rest and while the first clip plays
    #[arg(long)]
    playing: bool,
}

type Figures = BTreeMap<&'static str, f64>;

pub fn run(arguments: &Arguments) -> anyhow::Result<Figures> {
    super::platform::memory::return_it_at_once();
    let (mut window, mut sample) = (Window::open(&arguments.file)?, Window::open(&arguments.sample)?);
    let mut figures = Figures::new();
    if arguments.at_4k {
        viewing(&mut window.app.editor, UVec2::new(3840, 2160), &mut figures)?;
        return Ok(figures);
    }
    if arguments.playing {
        playing(&mut window.app.editor, &mut figures)?;
        return Ok(figures);
    }
    let moves = (0..201).map(|step| Ok((window.hover(step)?, sample.hover(step)?)));
    let moves = moves.collect::<anyhow::Result<Vec<_>>>()?;
    figures.insert("hover_frame", median(moves.len(), |step| Ok(moves[step].0))?);
    figures.insert("frame_on_the_sample", median(moves.len(), |step| Ok(moves[step].1))?);
    for (name, level) in [("object_hover", Level::Objects), ("face_hover", Level::Faces)] {
        window.app.editor.perform(vec![Verb::Level(level).into()]);
        figures.insert(name, median(101, |step| timed(|| window.hover(step as u8 + 100)))?);
    }
    window.app.editor.perform(vec![Verb::Level(Level::Objects).into()]);
    viewing(&mut window.app.editor, PICTURE, &mut figures)?;
    editing(&mut window.app.editor, &mut figures)?;
    if arguments.stalls {
        stalls::dragging(&mut window, &mut figures)?;
        stalls::stalls(&mut window, &arguments.file, &mut figures)?;
    }
    std::mem::forget(window);
    Ok(figures)
}

fn median(runs: usize, mut run: impl FnMut(usize) -> anyhow::Result<Duration>) -> anyhow::Result<f64> {
    let mut times = (0..runs).map(&mut run).collect::<Result<Vec<_>, _>>()?;
    times.sort();
    Ok(times[runs / 2].as_secs_f64())
}

fn timed<T>(work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<Duration> {
    let start = Instant::now();
    std::hint::black_box(work()?);
    Ok(start.elapsed())
}

/// All of the geometry, with the effects that the window keeps while the camera moves.
fn moving_frame(editor: &Editor) -> Frame {
    let (session, is_draft) = (&editor.workspace.session, editor.viewport.gpu().is_software());
    let (up, ground) = (session.viewpoint.up, Some(session.ground));
    Frame { up, ground, is_draft, shadows: !is_draft, occlusion: !is_draft, ..Frame::default() }
}

fn playing(editor: &mut Editor, figures: &mut Figures) -> anyhow::Result<()> {
    let (frame, bounds) = (moving_frame(editor), editor.workspace.session.scene().bounds());
    let mut camera = Camera::framing(bounds, frame.up, f64::from(PICTURE.x) / f64::from(PICTURE.y));
    for name in ["still_frame", "playing_frame"] {
        let seconds = median(21, |_| {
            editor.viewport.gpu().wait_for_pipelines();
            camera.orbit(DVec2::X * 1_f64.to_radians(), frame.up);
            timed(|| {
                editor.workspace.advance_playback(1.0 / 30.0);
                let (scene, renderer) = (editor.workspace.session.scene(), editor.viewport.renderer());
                renderer.draw(scene, &View::new(camera, PICTURE, scene.bounds()), &frame);
                Ok(renderer.gpu().finish()?)
            })
        });
        figures.insert(name, seconds?);
        editor.workspace.transport(Transport::Play(true));
    }
    Ok(())
}

fn viewing(editor: &mut Editor, size: UVec2, figures: &mut Figures) -> anyhow::Result<()> {
    let frame = moving_frame(editor);
    let (scene, up, renderer) =
        (editor.workspace.session.scene(), editor.workspace.session.viewpoint.up, editor.viewport.renderer());
    let mut camera = Camera::framing(scene.bounds(), up, f64::from(size.x) / f64::from(size.y));
    let view = View::new(camera, size, scene.bounds());
    renderer.draw(scene, &view, &frame);
    while renderer.wants_another_frame() {
        renderer.gpu().wait_for_pipelines();
        renderer.draw(scene, &view, &frame);
    }
    let orbit = median(9, |_| {
        camera.orbit(DVec2::X * 5_f64.to_radians(), up);
        timed(|| {
            renderer.draw(scene, &View::new(camera, size, scene.bounds()), &frame);
            Ok(renderer.gpu().finish()?)
        })
    });
    figures.insert("full_frame", orbit?);
    figures.insert("draws", renderer.work().draws as f64);

    // Only pixels that show something: a miss is answered without the GPU.
    let picker = Picker::new(scene, &view);
    let scattered = (0..100_000).map(|i: i32| IVec2::new(i * 761, i * 443) % (size.as_ivec2() - 1));
    let pixels: Vec<_> = scattered.filter(|&pixel| picker.ray(pixel).is_some()).take(1001).collect();
    ensure!(!pixels.is_empty(), "nothing shows in the picture");
    let stencil = median(pixels.len(), |i| {
        timed(|| {
            let picked = renderer.pick(scene, &view, pixels[i]).wait()?;
            Ok(picked.object.map(|object| picker.on_object(pixels[i], object)))
        })
    });
    figures.insert("stencil_pick", stencil?);
    figures.insert("ray_pick", median(pixels.len(), |i| timed(|| Ok(picker.ray(pixels[i]))))?);
    let boxed = median(5, |_| {
        timed(|| {
            let image = renderer.id_image(scene, &view, view.rect()).wait()?;
            let objects = Region::rect(&view, view.rect()).map(|region| image.objects_in(&region));
            Ok(objects.into_iter().flatten().filter(|&object| picker.is_selectable(object)).count())
        })
    });
    figures.insert("box_select", boxed?);
    Ok(())
}

fn editing(editor: &mut Editor, figures: &mut Figures) -> anyhow::Result<()> {
    let session = &editor.workspace.session;
    let view = View::new(session.viewpoint.camera, PICTURE, session.scene().bounds());
    let mut perform = |action: Action| {
        editor.viewport.gpu().finish()?;
        timed(|| {
            editor.perform(vec![action]);
            editor.viewport.renderer().upload(editor.workspace.session.scene(), &view);
            Ok(())
        })
    };
    let select_all =
        median(7, |_| perform(Verb::SelectNone.into()).and_then(|_| perform(Verb::SelectAll.into())));
    figures.insert("select_all", select_all?);
    figures.insert("move_all", median(7, |_| perform(Action::run(Move(DVec3::X))))?);
    figures.insert("undo_move", median(7, |_| perform(Verb::Undo.into()))?);

    let document = editor.workspace.session.document();
    let (scene, mut rows) = (document.scene(), Rows::default());
    let root = scene.children(None)[0];
    let name = scene.nodes().last().map(|&id| scene.name(id)).unwrap_or_default();
    let typed: Vec<_> = name.char_indices().map(|(at, letter)| &name[..at + letter.len_utf8()]).collect();
    let slowest = typed.iter().map(|search| {
        median(3, |_| {
            rows.set_query(None);
            rows.refresh(document);
            timed(|| {
                rows.set_query(search.parse().ok());
                rows.refresh(document);
                Ok(())
            })
        })
    });
    figures
        .insert("search_keystroke", slowest.collect::<Result<Vec<_>, _>>()?.into_iter().fold(0.0, f64::max));
    rows.set_query(None);
    let expand = median(7, |_| {
        rows.set_open(root, false);
        rows.refresh(document);
        rows.set_open(root, true);
        timed(|| {
            rows.refresh(document);
            Ok(())
        })
    });
    figures.insert("expand_root", expand?);
    Ok(())
}
