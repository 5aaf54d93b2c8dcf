//! Encodes the images that a reader or an export makes or shrinks.

use std::io::{self, Cursor};
use std::sync::Arc;

use glam::Vec4;
use image::codecs::jpeg::JpegEncoder;
use image::imageops::{FilterType, resize};
use image::{DynamicImage, GrayImage, ImageFormat, RgbaImage};
use pluck_model::asset::{Image, Pixels};
use rayon::prelude::*;

use crate::image_kind::ImageKind;
use crate::{ExportOptions, TextureFormat};

const JPEG_QUALITY: u8 = 80;
#[cfg(feature = "webp-export")]
const WEBP_QUALITY: f32 = 80.0;

/// The file name without its ending.
pub(crate) fn stem(image: &Image) -> &str {
    image.name().rsplit_once('.').map_or(image.name(), |(stem, _)| stem)
}

/// Converts an image to PNG. One that can't be decoded stays as it is.
pub(crate) fn as_png(image: &Arc<Image>) -> io::Result<Arc<Image>> {
    image.decoded().map_or(Ok(image.clone()), |pixels| png(stem(image), pixels.texels().clone()))
}

pub(crate) fn png(stem: &str, texels: RgbaImage) -> io::Result<Arc<Image>> {
    encode(stem, texels, ImageKind::Png)
}

/// A PNG in which `change` has been applied to each texel, whose parts are from 0 to 1.
pub(crate) fn recolored(image: &Image, change: impl Fn(Vec4) -> Vec4 + Sync) -> Option<Arc<Image>> {
    let mut texels = image.decoded()?.texels().clone();
    texels.as_chunks_mut::<4>().0.par_iter_mut().for_each(|texel| {
        let changed = change(Vec4::from(texel.map(f32::from)) / 255.0);
        *texel = (changed * 255.0).round().to_array().map(|part| part as u8);
    });
    png(stem(image), texels).ok()
}

/// One channel, times `factor`, as a grey PNG.
pub(crate) fn channel_png(
    stem: &str,
    pixels: &Pixels,
    channel: usize,
    factor: f32,
) -> io::Result<Arc<Image>> {
    let (source, (width, height)) = (pixels.texels(), pixels.size());
    let grey = GrayImage::from_fn(width, height, |x, y| {
        [(f32::from(source[(x, y)][channel]) * factor).round() as u8].into()
    });
    let mut bytes = Cursor::new(Vec::new());
    grey.write_to(&mut bytes, ImageFormat::Png).map_err(io::Error::other)?;
    Ok(Arc::new(Image::new(format!("{stem}.png"), bytes.into_inner())))
}

/// `image` as `options` ask for it. It is the same `Arc` if nothing is to be gained.
pub(crate) fn shrunk(image: &Arc<Image>, options: &ExportOptions) -> io::Result<Arc<Image>> {
    if options.max_texture_size.is_none() && options.texture_format == TextureFormat::Unchanged {
        return Ok(image.clone());
    }
    let Ok(summary) = image.summary() else { return Ok(image.clone()) };
    let ((width, height), kind) = (summary.size(), ImageKind::of(image.bytes()));
    let scale = options.max_texture_size.map_or(1.0, |most| f64::from(most) / f64::from(width.max(height)));
    let wanted = match options.texture_format {
        TextureFormat::Webp => Some(ImageKind::Webp),
        TextureFormat::Jpeg => Some(ImageKind::Jpeg),
        TextureFormat::Unchanged => kind,
    };
    if scale >= 1.0 && wanted == kind {
        return Ok(image.clone());
    }
    let wanted = wanted.unwrap_or(ImageKind::Png);
    let Some(pixels) = &image.decoded() else { return Ok(image.clone()) };
    if scale < 1.0 {
        let [width, height] = [width, height].map(|side| (f64::from(side) * scale).round().max(1.0) as u32);
        return encode(stem(image), resize(pixels.texels(), width, height, FilterType::CatmullRom), wanted);
    }
    let encoded = encode(stem(image), pixels.texels().clone(), wanted)?;
    // JPEG is also asked for so that every reader knows the images.
    let must_change = wanted == ImageKind::Jpeg && kind.is_some_and(|kind| kind.extension().is_some());
    Ok(if must_change || encoded.bytes().len() < image.bytes().len() { encoded } else { image.clone() })
}

/// Encodes the texels as `wanted`, or as a PNG if that can't hold them or Pluck can't write it.
fn encode(stem: &str, texels: RgbaImage, wanted: ImageKind) -> io::Result<Arc<Image>> {
    let named = |kind: ImageKind, bytes| Ok(Arc::new(Image::new(format!("{stem}.{}", kind.ending()), bytes)));
    if wanted == ImageKind::Webp
        && let Some(bytes) = webp(&texels)
    {
        return named(wanted, bytes);
    }
    let has_alpha = texels.pixels().any(|texel| texel[3] < 255);
    let picture = DynamicImage::from(texels);
    let picture = if has_alpha { picture } else { picture.into_rgb8().into() };
    let mut bytes = Cursor::new(Vec::new());
    if wanted == ImageKind::Jpeg && !has_alpha {
        picture
            .write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))
            .map_err(io::Error::other)?;
        return named(wanted, bytes.into_inner());
    }
    picture.write_to(&mut bytes, ImageFormat::Png).map_err(io::Error::other)?;
    named(ImageKind::Png, bytes.into_inner())
}

/// `None` for an image that is too large for WebP.
#[cfg(feature = "webp-export")]
fn webp(texels: &RgbaImage) -> Option<Vec<u8>> {
    let mut config = webp::WebPConfig::new().ok()?;
    config.quality = WEBP_QUALITY;
    // Alpha is often other data than coverage, so the colours under it count too.
    config.exact = 1;
    let encoded = webp::Encoder::from_rgba(texels, texels.width(), texels.height()).encode_advanced(&config);
    Some(encoded.ok()?.to_vec())
}

#[cfg(not(feature = "webp-export"))]
fn webp(_: &RgbaImage) -> Option<Vec<u8>> {
    None
}
