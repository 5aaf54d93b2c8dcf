//! The image formats that a glTF file can hold.

use image::ImageFormat;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ImageKind {
    Png,
    Jpeg,
    Webp,
    Ktx2,
    Avif,
    Dds,
}

impl ImageKind {
    pub const ALL: [Self; 6] = [Self::Png, Self::Jpeg, Self::Webp, Self::Ktx2, Self::Avif, Self::Dds];

    pub fn of(bytes: &[u8]) -> Option<Self> {
        match image::guess_format(bytes) {
            Ok(ImageFormat::Png) => Some(Self::Png),
            Ok(ImageFormat::Jpeg) => Some(Self::Jpeg),
            Ok(ImageFormat::WebP) => Some(Self::Webp),
            Ok(ImageFormat::Avif) => Some(Self::Avif),
            Ok(ImageFormat::Dds) => Some(Self::Dds),
            _ => bytes.starts_with(b"\xabKTX 20\xbb").then_some(Self::Ktx2),
        }
    }

    pub fn ending(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::Webp => "webp",
            Self::Ktx2 => "ktx2",
            Self::Avif => "avif",
            Self::Dds => "dds",
        }
    }

    pub fn mime_type(self) -> &'static str {
        match self {
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
            Self::Webp => "image/webp",
            Self::Ktx2 => "image/ktx2",
            Self::Avif => "image/avif",
            Self::Dds => "image/vnd-ms.dds",
        }
    }

    /// Whether a texture names some kind of image through this extension.
    pub fn is_extension(name: &str) -> bool {
        Self::ALL.iter().any(|kind| kind.extension() == Some(name))
    }

    /// The extension through which a texture names such an image, unless every reader knows it.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Png | Self::Jpeg => None,
            Self::Webp => Some("EXT_texture_webp"),
            Self::Ktx2 => Some("KHR_texture_basisu"),
            Self::Avif => Some("EXT_texture_avif"),
            Self::Dds => Some("MSFT_texture_dds"),
        }
    }
}
