//! The flags that say how a picture looks.

use std::path::PathBuf;

use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pluck_core::syntax;
use pluck_render::{Background, Frame, ViewMode};

use crate::panorama::read_environment;

#[derive(clap::Args)]
#[command(next_help_heading = "Look")]
pub struct LookArguments {
    /// How surfaces are shown [default: as the view says, or materials]
    #[arg(long, value_parser = mode_names())]
    pub mode: Option<ViewMode>,
    /// A colour such as '#ffffff', or white, black or transparent [default: the editor's grey]
    #[arg(long, value_name = "COLOUR", value_parser = background)]
    background: Option<Background>,
    /// Darken creases, and the ground near what stands on it
    #[arg(long)]
    occlusion: bool,
    /// Let the sun cast shadows, on the ground too
    #[arg(long)]
    shadows: bool,
    /// Leave out the faint lines between objects
    #[arg(long)]
    no_contours: bool,
    /// Light the scene with an .hdr or .exr panorama, in place of the studio
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    environment: Option<PathBuf>,
    /// Turn the light about the up axis
    #[arg(long, value_name = "DEGREES", default_value_t = 0.0, value_parser = |text: &str| within(text, 3600.0), allow_hyphen_values = true)]
    turn_light: f32,
    /// Each step doubles the light
    #[arg(long, value_name = "STOPS", default_value_t = 0.0, value_parser = |text: &str| within(text, 30.0), allow_hyphen_values = true)]
    exposure: f32,
    /// Leave out the lights that the file holds
    #[arg(long)]
    no_file_lights: bool,
}

impl LookArguments {
    pub fn frame(&self) -> anyhow::Result<Frame> {
        let mut frame = Frame {
            mode: self.mode.unwrap_or_default(),
            background: self.background.unwrap_or_default(),
            occlusion: self.occlusion,
            shadows: self.shadows,
            contours: !self.no_contours,
            ..Frame::default()
        };
        frame.lighting.environment = self.environment.as_deref().map(read_environment).transpose()?;
        frame.lighting.turn_degrees = self.turn_light;
        frame.lighting.exposure = self.exposure;
        frame.lighting.file_lights = !self.no_file_lights;
        Ok(frame)
    }
}

fn mode_names() -> impl TypedValueParser<Value = ViewMode> {
    let named = |name: String| ViewMode::named(&name).ok_or("no such mode");
    PossibleValuesParser::new(ViewMode::ALL.iter().map(|mode| mode.name())).try_map(named)
}

fn background(text: &str) -> Result<Background, &'static str> {
    match &*text.to_lowercase() {
        "transparent" => Ok(Background::Transparent),
        "white" => Ok(Background::Color([255; 3])),
        "black" => Ok(Background::Color([0; 3])),
        _ => syntax::colour(text)
            .map(Background::Color)
            .ok_or("expected a colour such as '#ffffff', or white, black or transparent"),
    }
}

fn within(text: &str, limit: f32) -> Result<f32, String> {
    let value = text.parse().ok().filter(|value: &f32| value.abs() <= limit);
    value.ok_or_else(|| format!("expected a number from -{limit} to {limit}"))
}
