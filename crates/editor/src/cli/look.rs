//! The flags that say how a picture looks.

use std::path::PathBuf;

use clap::ValueHint;
use pluck_core::syntax;
use pluck_render::{Background, Frame, ViewMode};

use super::values::{between, one_of};
use crate::panorama::read_environment;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Look")]
pub struct LookArguments {
    /// How surfaces are shown [default: as the view says, or materials]
    #[arg(long, value_parser = one_of(ViewMode::ALL.iter().map(|&mode| (mode.name(), mode))))]
    pub mode: Option<ViewMode>,
    /// A colour such as '#ffffff', two for a gradient ('#88aacc,#ffffff'), or white, black, gradient, panorama or transparent [default: the editor's grey]
    #[arg(long, value_name = "COLOUR", value_parser = background)]
    background: Option<Background>,
    /// Darken creases, and the ground near what stands on it
    #[arg(long)]
    occlusion: bool,
    /// Let the sun and the file's brightest lights cast shadows
    #[arg(long)]
    shadows: bool,
    /// Leave out the faint lines between objects, and the edges of STEP models
    #[arg(long)]
    no_contours: bool,
    /// Light the scene with an .hdr or .exr panorama, in place of the studio
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    environment: Option<PathBuf>,
    /// Turn the light about the up axis
    #[arg(long, value_name = "DEGREES", default_value_t = 0.0, value_parser = between::<f32>(-3600.0, 3600.0), allow_hyphen_values = true)]
    turn_light: f32,
    /// How far the sun stands above the horizon [default: as in the studio or the panorama]
    #[arg(long, value_name = "DEGREES", value_parser = between::<f32>(0.0, 90.0))]
    sun_height: Option<f32>,
    /// The share of the studio's or the panorama's light that shines; less lets the file's lights stand out
    #[arg(long, value_name = "0-1", default_value_t = 1.0, value_parser = between::<f32>(0.0, 1.0))]
    surroundings: f32,
    /// Draw colliders, as wireframes
    #[arg(long)]
    colliders: bool,
    /// Each step doubles the light
    #[arg(long, value_name = "STOPS", default_value_t = 0.0, value_parser = between::<f32>(-30.0, 30.0), allow_hyphen_values = true)]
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
            colliders: self.colliders,
            ..Frame::default()
        };
        frame.lighting.environment = self.environment.as_deref().map(read_environment).transpose()?;
        frame.lighting.turn_degrees = self.turn_light;
        frame.lighting.sun_height = self.sun_height;
        frame.lighting.surroundings = self.surroundings;
        frame.lighting.exposure = self.exposure;
        frame.lighting.file_lights = !self.no_file_lights;
        Ok(frame)
    }
}

fn background(text: &str) -> Result<Background, &'static str> {
    match &*text.to_lowercase() {
        "transparent" => Ok(Background::Transparent),
        "white" => Ok(Background::Color([255; 3])),
        "black" => Ok(Background::Color([0; 3])),
        "gradient" => Ok(Background::Gradient(Background::SKY)),
        "panorama" => Ok(Background::Panorama),
        _ => match text.split(',').map(|colour| syntax::colour(colour.trim())).collect::<Vec<_>>()[..] {
            [Some(colour)] => Ok(Background::Color(colour)),
            [Some(top), Some(bottom)] => Ok(Background::Gradient([top, bottom])),
            _ => Err(
                "expected a colour such as '#ffffff', two with a comma between them, or white, black, gradient, panorama or transparent",
            ),
        },
    }
}
