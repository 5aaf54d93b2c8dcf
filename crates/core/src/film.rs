//! A clip or a turntable as a row of pictures: what each shows, and writing them as a GIF or as numbered PNGs.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::JoinHandle;

use anyhow::{Context, anyhow, ensure};
use glam::DMat3;
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, RgbaImage};

use crate::asset::Moment;
use crate::camera::{Camera, UpAxis};
use crate::format;
use crate::geometry::{Aabb, about};
use crate::model::ListedClip;
use crate::text::grouped;
use crate::workspace::{has_ending, save_png};

#[derive(Clone, Debug)]
pub struct Film {
    /// The clip that plays. In a turntable it goes round as often as it fits.
    pub clip: Option<ListedClip>,
    /// The seconds that the camera takes to go round once, if it does.
    pub turn_seconds: Option<f64>,
    /// Frames to a second.
    pub rate: f64,
}

impl Film {
    /// A GIF's times are hundredths of a second, so this rate is exact in it.
    pub const USUAL_RATE: f64 = 25.0;
    /// Browsers slow a GIF down that has more.
    pub const HIGHEST_GIF_RATE: f64 = 50.0;
    pub const USUAL_TURN_SECONDS: f64 = 4.0;
    pub const MOST_FRAMES: usize = 10_000;

    fn seconds(&self) -> f64 {
        self.turn_seconds.or(self.clip.as_ref().map(|clip| clip.seconds)).unwrap_or(0.0)
    }

    /// The end is left out, since it is the start again when the film loops.
    pub fn frame_count(&self) -> usize {
        ((self.seconds() * self.rate - 1e-3).ceil() as usize).max(1)
    }

    pub fn moment(&self, frame: usize) -> Option<Moment> {
        let (clip, seconds) = (self.clip.as_ref()?, frame as f64 / self.rate);
        // It is hurried or slowed a little to fit the turn, so that the film loops without a jump.
        let rounds = self
            .turn_seconds
            .map(|turn| (turn / clip.seconds).round().max(1.0))
            .filter(|rounds| rounds.is_finite());
        Some(clip.at(rounds.map_or(seconds, |rounds| (self.share(frame) * rounds).fract() * clip.seconds)))
    }

    /// `first` is the camera of the first frame.
    pub fn camera(&self, frame: usize, first: Camera, up: UpAxis) -> Camera {
        let turn = DMat3::from_axis_angle(up.unit(), self.share(frame) * std::f64::consts::TAU);
        if self.turn_seconds.is_some() { first.transformed(&about(first.target, turn)) } else { first }
    }

    /// What a camera must frame to have all of `bounds` in every frame.
    pub fn framed(&self, bounds: Aabb, up: UpAxis) -> Aabb {
        if self.turn_seconds.is_none() || bounds.is_empty() {
            return bounds;
        }
        let (half, level) = (bounds.size() / 2.0, glam::DVec3::ONE - up.unit());
        // The corners of the box round a circle stand out, so that box can be smaller than the circle.
        Aabb::around(
            bounds.center(),
            half * up.unit() + level * (half * level).length() * std::f64::consts::FRAC_1_SQRT_2,
        )
    }

    fn share(&self, frame: usize) -> f64 {
        frame as f64 / self.frame_count() as f64
    }

    /// The files that it is written to. The number of a PNG takes the place of a run of `#`, or else follows its name.
    pub fn paths(&self, path: &Path) -> anyhow::Result<Vec<PathBuf>> {
        let count = self.frame_count();
        let (most, highest) = (Self::MOST_FRAMES, Self::HIGHEST_GIF_RATE);
        ensure!(count <= most, "that is {} frames, and the limit is {}", grouped(count), grouped(most));
        if is_gif(path) {
            ensure!(self.rate <= highest, "a GIF has at most {highest} frames a second");
            return Ok(vec![path.into()]);
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let stem = if stem.contains('#') { stem } else { stem + "-####" };
        let (before, after) = stem.rsplit_once('#').unwrap_or_default();
        let start = before.trim_end_matches('#');
        let (digits, ending) =
            (before.len() - start.len() + 1, path.extension().unwrap_or_default().to_string_lossy());
        Ok((1..=count)
            .map(|number| path.with_file_name(format!("{start}{number:0digits$}{after}.{ending}")))
            .collect())
    }
}

pub fn is_gif(path: &Path) -> bool {
    has_ending(path, &["gif"])
}

/// Encodes and writes frames on a thread of its own, while the next are drawn. If it is dropped before
/// [`Self::finish`], no GIF is written.
pub struct FilmWriter {
    frames: SyncSender<RgbaImage>,
    thread: JoinHandle<anyhow::Result<()>>,
}

impl FilmWriter {
    /// `paths` are what [`Film::paths`] gave.
    pub fn new(film: &Film, paths: Vec<PathBuf>) -> Self {
        let ((frames, arriving), film) = (sync_channel(2), film.clone());
        let write = move || match &paths[..] {
            [only] if is_gif(only) => {
                write_gif(&film, arriving, only).with_context(|| only.display().to_string())
            }
            _ => paths.iter().zip(arriving).try_for_each(|(path, frame)| save_png(&frame, path)),
        };
        Self { frames, thread: std::thread::spawn(write) }
    }

    /// It waits if the writing is behind, and returns false once that has failed. [`Self::finish`] then says why.
    pub fn add(&self, frame: RgbaImage) -> bool {
        self.frames.send(frame).is_ok()
    }

    pub fn finish(self) -> anyhow::Result<()> {
        drop(self.frames);
        self.thread.join().map_err(|_| anyhow!("the frames could not be encoded"))?
    }
}

fn write_gif(film: &Film, frames: Receiver<RgbaImage>, path: &Path) -> anyhow::Result<()> {
    let (mut bytes, mut count) = (Vec::new(), 0);
    let mut encoder = GifEncoder::new_with_speed(&mut bytes, 10);
    encoder.set_repeat(Repeat::Infinite)?;
    let hundredths = |frame: usize| (frame as f64 * 100.0 / film.rate).round() as u32;
    for mut frame in frames {
        // A pixel of a GIF is there or not.
        frame.pixels_mut().filter(|pixel| pixel[3] < 128).for_each(|pixel| pixel.0 = [0; 4]);
        let delay = Delay::from_numer_denom_ms(10 * (hundredths(count + 1) - hundredths(count)), 1);
        encoder.encode_frame(image::Frame::from_parts(frame, 0, 0, delay))?;
        count += 1;
    }
    drop(encoder);
    ensure!(count == film.frame_count(), "it was cancelled");
    Ok(format::write_bytes(&bytes, path)?)
}
