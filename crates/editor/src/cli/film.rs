//! `render` for a clip or a turntable.

use std::path::Path;

use anyhow::{Context, ensure};
use pluck_core::clips;
use pluck_core::film::{Film, FilmWriter, is_gif};
use pluck_core::text::file_name;
use pluck_core::workspace::{Session, Transport};

use super::output::Force;
use super::pose::PoseArguments;
use super::shot::{self, Shot, ShotArguments};
use super::terminal;
use crate::failure::WrongUsage;

#[derive(Clone, clap::Args)]
pub struct FilmArguments {
    /// Go once round the scene, in this many seconds (--turntable=6) [default: 4]
    #[arg(long, value_name = "SECONDS", num_args = 0..=1, require_equals = true, value_parser = shot::positive, conflicts_with = "all_views", help_heading = "Moving pictures")]
    turntable: Option<Option<f64>>,
    /// Frames to a second
    #[arg(long, value_name = "RATE", default_value_t = Film::USUAL_RATE, value_parser = shot::positive, help_heading = "Moving pictures")]
    fps: f64,
}

impl FilmArguments {
    /// Whether a row of pictures is meant. A `#` in a name is a number only where something moves.
    pub fn is_wanted(&self, output: &Path, pose: &PoseArguments) -> bool {
        let plays = pose.animation.is_some() && pose.time.is_none();
        is_gif(output) || self.turntable.is_some() || (plays && file_name(output).contains('#'))
    }

    fn film(&self, session: &Session, pose: &PoseArguments) -> anyhow::Result<Film> {
        let playback = session.playback();
        let turn_seconds = self.turntable.map(|own| own.unwrap_or(Film::USUAL_TURN_SECONDS));
        let first = playback.clips().first().filter(|_| turn_seconds.is_none());
        let clip = playback.clip().or(first).filter(|_| pose.time.is_none()).cloned();
        let advice =
            "nothing would move in the GIF; add --turntable, or give a scene with clips and no --time";
        ensure!(clip.is_some() || turn_seconds.is_some(), WrongUsage(advice.into()));
        Ok(Film { clip, turn_seconds, rate: self.fps })
    }

    /// `draw` gives the picture of the shot as it is then.
    pub fn write(
        &self,
        arguments: &ShotArguments,
        shot: &mut Shot,
        (output, force): (&Path, Force),
        mut draw: impl FnMut(&mut Shot) -> anyhow::Result<image::RgbaImage>,
    ) -> anyhow::Result<()> {
        let session = &mut shot.workspace.session;
        let film = self.film(session, &arguments.scene.pose)?;
        let paths = film.paths(output).with_context(|| output.display().to_string())?;
        paths.iter().try_for_each(|path| force.check_picture(path, &shot.originals))?;
        // The workspace has this camera follow one of the file's, if it is that.
        session.viewpoint.camera = shot.chosen_camera.unwrap_or(*shot.view.camera());
        if arguments.frames_the_scene() {
            let over_clip = film.clip.as_ref().map(|clip| clips::bounds_over(session.document(), clip));
            let bounds = over_clip.unwrap_or_else(|| session.scene().framed_bounds());
            session.viewpoint.camera = arguments.camera(film.framed(bounds, shot.up), shot.up)?;
        }

        let writer = FilmWriter::new(&film, paths);
        terminal::with_progress(&file_name(output), |progress| {
            for frame in 0..film.frame_count() {
                if let Some(moment) = film.moment(frame) {
                    shot.workspace.transport(Transport::Show(Some(moment)));
                }
                let session = &shot.workspace.session;
                let camera =
                    film.camera(frame, session.viewpoint.camera, shot.up).clear_of(session.scene().bounds());
                shot.view = arguments.view(session, camera, shot.view.cut());
                if !writer.add(draw(shot)?) {
                    break;
                }
                progress.advance_to((frame + 1) as f32 / film.frame_count() as f32);
            }
            writer.finish()
        })
    }
}
