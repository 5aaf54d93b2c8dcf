//! The file that a subcommand writes: its options, and whether it may replace what is there.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use clap::builder::PossibleValuesParser;
use pluck_core::camera::UpAxis;
use pluck_core::format::{Engine, ExportOptions, Originals, TextureFormat, WRITE_ENDINGS};
use pluck_core::units::Unit;

use super::batch::{self, Batch};
use crate::failure::WrongUsage;

#[derive(Clone, Copy, clap::Args)]
pub struct Force {
    /// Replace a file that the scene was read from, even if some of it is lost
    #[arg(long = "force")]
    pub is_given: bool,
}

impl Force {
    /// Refuses to replace one of `originals` at a loss. See [`Originals::lost_by_replacing`].
    pub fn check(
        self,
        path: &Path,
        originals: &Originals,
        losses: impl FnOnce() -> Vec<String>,
    ) -> anyhow::Result<()> {
        let losses = if self.is_given { Vec::new() } else { originals.lost_by_replacing(path, losses) };
        if losses.is_empty() { Ok(()) } else { Err(refusal_to_replace(path, &losses)) }
    }

    /// Refuses to replace one of `originals` by a picture or a drawing, which keeps nothing of a model.
    pub fn check_picture(self, path: &Path, originals: &Originals) -> anyhow::Result<()> {
        self.check(path, originals, || vec!["it is the model itself".into()])
    }
}

pub fn refusal_to_replace(path: &Path, losses: &[String]) -> anyhow::Error {
    anyhow::anyhow!(
        "{}: the scene was read from this file, and replacing it would lose something ({}). \
         Choose another name, or add --force",
        path.display(),
        losses.join("; ")
    )
}

pub fn unit(symbol: &str) -> Result<Unit, &'static str> {
    Unit::ALL
        .into_iter()
        .find(|unit| unit.symbol.eq_ignore_ascii_case(symbol))
        .ok_or("expected mm, cm, m, km, in or ft")
}

pub fn up_axis(letter: &str) -> Result<UpAxis, &'static str> {
    match letter {
        "y" | "Y" => Ok(UpAxis::Y),
        "z" | "Z" => Ok(UpAxis::Z),
        _ => Err("expected y or z"),
    }
}

#[derive(Clone, clap::Args)]
pub struct Output {
    /// The file to write: .pluck, .glb, .gltf, .obj, .stl, .3mf, .ply, .html or .bcf. With FOLDER/, each input gets a file of its own there
    #[arg(short = 'o', long = "output", value_name = "OUT", value_hint = ValueHint::AnyPath)]
    pub path: PathBuf,
    /// With an output folder, the ending of the files to write [default: glb]
    #[arg(long, value_name = "ENDING", ignore_case = true, value_parser = PossibleValuesParser::new(WRITE_ENDINGS.iter().copied()))]
    to: Option<String>,
    /// glTF only: write just what this engine reads, and colliders in its way
    #[arg(long = "for", value_name = "ENGINE", ignore_case = true)]
    engine: Option<EngineName>,
    #[command(flatten)]
    pub force: Force,
    /// STL, OBJ and PLY only: write in this unit [default: mm for STL, else the scene's]
    #[arg(long, value_name = "UNIT", value_parser = unit)]
    out_unit: Option<Unit>,
    /// STL, OBJ and PLY only: turn the scene so that y or z is up [default: z for STL, else the scene's]
    #[arg(long, value_name = "AXIS", value_parser = up_axis)]
    out_up: Option<UpAxis>,
    /// glTF only: scale images down until their longer side has at most this many pixels
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(1..))]
    max_texture_size: Option<u32>,
    /// glTF only: encode images in this format
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    texture_format: Option<Format>,
    /// glTF only: round meshes and keyframes, and compress them with meshopt
    #[arg(long)]
    meshopt: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Webp,
    #[value(alias = "jpg")]
    Jpeg,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum EngineName {
    Godot,
    Bevy,
    Web,
}

impl Output {
    /// If it is a folder, what is to be done for each of the files.
    pub fn batch(&self, files: &[PathBuf]) -> anyhow::Result<Option<Batch>> {
        if !batch::is_folder(&self.path) {
            anyhow::ensure!(
                self.to.is_none(),
                WrongUsage("--to is for an output folder, such as -o out/".into())
            );
            return Ok(None);
        }
        anyhow::ensure!(!files.is_empty(), WrongUsage("an output folder needs files to read".into()));
        let ending = self.to.as_deref().unwrap_or("glb").to_lowercase();
        self.at(self.path.join("*").with_extension(&ending)).options()?;
        Batch::new(files, &self.path, &ending).map(Some)
    }

    pub fn at(&self, path: PathBuf) -> Self {
        Self { path, ..self.clone() }
    }

    /// In lower case, and empty if Pluck can't write it.
    pub fn ending(&self) -> &'static str {
        let stated = self.path.extension().unwrap_or_default();
        WRITE_ENDINGS.iter().copied().find(|ending| stated.eq_ignore_ascii_case(ending)).unwrap_or_default()
    }

    /// A scene that states no unit can't be converted to another.
    pub fn check_unit(&self, is_stated: bool, advice: &str) -> anyhow::Result<()> {
        anyhow::ensure!(
            is_stated || self.out_unit.is_none(),
            "the scene states no unit, so --out-unit can't convert it; {advice}"
        );
        Ok(())
    }

    /// Refuses a name that Pluck can't write, and options that its format doesn't have.
    pub fn options(&self) -> Result<ExportOptions, WrongUsage> {
        let mut options = match self.engine {
            None => ExportOptions::default(),
            Some(EngineName::Godot) => ExportOptions::for_engine(Engine::Godot),
            Some(EngineName::Bevy) => ExportOptions::for_engine(Engine::Bevy),
            Some(EngineName::Web) => ExportOptions::for_engine(Engine::Web),
        };
        options.max_texture_size = self.max_texture_size;
        options.meshopt = self.meshopt;
        options.texture_format = match self.texture_format {
            None => options.texture_format,
            Some(Format::Webp) => TextureFormat::Webp,
            Some(Format::Jpeg) => TextureFormat::Jpeg,
        };
        options.metres_per_unit = self.out_unit.map(Unit::metres);
        options.up = self.out_up;
        let ending = self.ending();
        let wrong = |cause: String| Err(WrongUsage(format!("{}: {cause}", self.path.display())));
        match ending {
            "glb" | "gltf" | "3mf" | "pluck" | "html" | "bcf"
                if self.out_unit.is_some() || self.out_up.is_some() =>
            {
                wrong("--out-unit and --out-up are for .stl, .obj and .ply only".into())
            }
            "glb" | "gltf" => options.conflict().map_or(Ok(options), wrong),
            "" => wrong(format!("the output's name must end in .{}", WRITE_ENDINGS.join(", ."))),
            _ if !options.are_for_gltf() => Ok(options),
            _ => wrong(
                "--for, --max-texture-size, --texture-format and --meshopt are for .glb and .gltf only"
                    .into(),
            ),
        }
    }
}
