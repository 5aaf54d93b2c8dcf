//! The flags that choose a moment of a clip.

use std::path::Path;

use anyhow::Context;
use pluck_core::asset::Moment;
use pluck_core::clips;
use pluck_core::model::{ListedClip, Model};

#[derive(Clone, clap::Args)]
pub struct PoseArguments {
    /// Put the scene in a pose of the clip with this name, or this index from 0
    #[arg(long, value_name = "CLIP", help_heading = "What is shown")]
    pub animation: Option<String>,
    /// The time of that pose, from the clip's start. Without --animation, it is in the first clip [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_hyphen_values = true, help_heading = "What is shown")]
    pub time: Option<f64>,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..1e9).contains(seconds))
        .ok_or("expected a number of seconds from 0")
}

impl PoseArguments {
    /// `None` if neither flag is given.
    pub fn moment(
        &self,
        clips: impl FnOnce() -> Vec<ListedClip>,
        file: &Path,
    ) -> anyhow::Result<Option<Moment>> {
        if self.animation.is_none() && self.time.is_none() {
            return Ok(None);
        }
        let clips = clips();
        anyhow::ensure!(!clips.is_empty(), "{}: it has no clips", file.display());
        let clip = self.animation.as_deref().map_or(Ok(&clips[0]), |name| clips::named(&clips, name));
        Ok(Some(clip.with_context(|| file.display().to_string())?.at(self.time.unwrap_or(0.0))))
    }

    pub fn apply(&self, mut model: Model, file: &Path) -> anyhow::Result<Model> {
        if let Some(moment) = self.moment(|| model.clips(), file)? {
            clips::fix_at(&mut model, moment);
        }
        Ok(model)
    }
}
