//! The choices of an export.

use pluck_model::camera::UpAxis;

use super::Engine;

/// The unit and the up axis of OBJ, STL and PLY, which state none, and ways to make glTF smaller.
/// The latter lose some detail, so all are off by default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ExportOptions {
    /// The unit to write in, if the model knows its own. The default is millimetres for STL, and else
    /// the model's.
    pub metres_per_unit: Option<f64>,
    /// The axis that is to be up. The default is Z for the STL of a model that knows its unit, and else
    /// the model's.
    pub up: Option<UpAxis>,
    /// Larger images are scaled down until their longer side has this many pixels.
    pub max_texture_size: Option<u32>,
    /// What images are encoded as.
    pub texture_format: TextureFormat,
    /// Rounds vertices and keyframes, and compresses them with `EXT_meshopt_compression`.
    pub meshopt: bool,
    /// Keeps glTF to what this program reads.
    pub engine: Option<Engine>,
}

/// What the images of an export are encoded as. One that would only grow is left as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextureFormat {
    /// The format that each has.
    #[default]
    Unchanged,
    /// Lossy WebP, through `EXT_texture_webp`.
    Webp,
    /// JPEG, or PNG for an image with alpha.
    Jpeg,
}

impl ExportOptions {
    /// The preset for an engine. Only the web's makes the file smaller: the others import it into a form of their own.
    pub fn for_engine(engine: Engine) -> Self {
        let shrinks = engine == Engine::Web && cfg!(feature = "webp-export");
        let texture_format = if shrinks { TextureFormat::Webp } else { TextureFormat::Unchanged };
        Self { engine: Some(engine), texture_format, ..Self::default() }
    }

    /// Whether any of the options for glTF is on.
    pub fn are_for_gltf(&self) -> bool {
        self.max_texture_size.is_some()
            || self.texture_format != TextureFormat::Unchanged
            || self.meshopt
            || self.engine.is_some()
    }

    /// Whether the export may use this glTF extension.
    pub fn allows(&self, extension: &str) -> bool {
        self.engine.is_none_or(|engine| engine.reads(extension))
    }

    /// What the engine can't read of the other options, in words for the user.
    pub fn conflict(&self) -> Option<String> {
        let engine = self.engine?.name();
        if self.meshopt {
            return Some(format!("{engine} can't read meshopt compression as it comes"));
        }
        (self.texture_format == TextureFormat::Webp && !self.allows("EXT_texture_webp"))
            .then(|| format!("{engine} can't read WebP textures in glTF"))
    }

    pub(super) fn why_not_available(&self) -> Option<&'static str> {
        if self.meshopt && !cfg!(feature = "meshopt") {
            return Some("this build of Pluck leaves out meshopt compression");
        }
        if self.texture_format == TextureFormat::Webp && !cfg!(feature = "webp-export") {
            return Some("this build of Pluck leaves out the WebP encoder");
        }
        (self.max_texture_size == Some(0)).then_some("the largest texture size must be at least 1")
    }
}
