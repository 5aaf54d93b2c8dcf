//! Image files to 8-bit RGBA. The image crate reads the everyday formats, and the modules here
//! read what it lacks. Each checks the stated size before it allocates.
//!
//! DDS may hold BC1 to BC7, ASTC or plain texels. BC5 is taken as a normal map, and gets its third channel.
//! KTX2 may be compressed with Zstandard, but not with zlib. A CMYK TIFF can't have alpha. Of an OpenEXR
//! file's first part, RGB and alpha are read, or else the first RGB layer, or else one grey channel. Of
//! mipmaps, the largest level is used.

mod dds;
mod exr;
mod float;
mod ktx2;
mod png_rows;
mod tiff;

use std::error::Error;
use std::io::Cursor;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::Image;

/// The most memory that a decoder may ask for at once.
const MAX_BYTES: u64 = Image::MAX_PIXELS * 8;

/// The error's text completes "the texture is not drawn: ".
type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Is given an image's size, and some whole rows of it.
type BandVisitor<'a> = dyn FnMut((u32, u32), &[[u8; 4]]) -> ControlFlow<()> + 'a;

/// The ending of `name` tells the format where the bytes don't.
pub(super) fn whole(name: &str, bytes: &[u8]) -> std::result::Result<RgbaImage, String> {
    guarded(|| Ok(by_format(name, bytes)?.into_rgba8()))
}

/// Decodes `rows` rows at a time, with no RGBA copy of the whole.
pub(super) fn in_bands(
    name: &str,
    bytes: &[u8],
    rows: u32,
    visit: &mut BandVisitor,
) -> std::result::Result<(), String> {
    guarded(|| {
        if png_rows::can_read(bytes) {
            return png_rows::read(bytes, rows, visit);
        }
        let image = by_format(name, bytes)?;
        let (width, height) = (image.width(), image.height());
        _ = (0..height).step_by(rows as usize).try_for_each(|top| {
            let band = image.crop_imm(0, top, width, rows).into_rgba8();
            visit((width, height), band.as_raw().as_chunks().0)
        });
        Ok(())
    })
}

/// What the header says, for the formats that the image crate knows.
pub(super) fn stated_pixels(bytes: &[u8]) -> Option<u64> {
    let reader = || ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    let (width, height) = guarded(|| Ok(reader()?.into_dimensions()?)).ok()?;
    Some(u64::from(width) * u64::from(height))
}

/// About how many pixels are in memory at once while an image is decoded.
pub(super) fn pixels_held(bytes: &[u8]) -> u64 {
    const USUAL: u64 = 2048 * 2048;
    let stated = stated_pixels(bytes).unwrap_or(USUAL);
    if png_rows::can_read(bytes) { stated.min(4 * USUAL) } else { stated }
}

/// Not every decoder checks every offset, and one damaged texture must not end the program.
fn guarded<T>(decode: impl FnOnce() -> Result<T>) -> std::result::Result<T, String> {
    catch_unwind(AssertUnwindSafe(|| decode().map_err(|error| error.to_string())))
        .unwrap_or_else(|_| Err("it is damaged".into()))
}

fn by_format(name: &str, bytes: &[u8]) -> Result<DynamicImage> {
    if bytes.starts_with(&::ktx2::MAGIC) {
        return Ok(ktx2::decode(bytes)?.into());
    }
    let image = match image::guess_format(bytes).or_else(|_| ImageFormat::from_path(name)) {
        Ok(ImageFormat::Dds) => dds::decode(bytes),
        Ok(ImageFormat::OpenExr) => exr::decode(bytes),
        Ok(ImageFormat::Hdr) => radiance(bytes),
        Ok(ImageFormat::Tiff) => tiff::decode(bytes),
        Ok(format) => return with_image_crate(bytes, format),
        Err(_) => {
            Err("it is not a PNG, JPEG, WebP, TGA, BMP, GIF, TIFF, DDS, KTX2, OpenEXR or HDR image".into())
        }
    };
    Ok(image?.into())
}

fn with_image_crate(bytes: &[u8], format: ImageFormat) -> Result<DynamicImage> {
    let reader = || {
        let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
        let mut limits = image::Limits::no_limits();
        limits.max_alloc = Some(MAX_BYTES);
        reader.limits(limits);
        reader
    };
    let (width, height) = reader().into_dimensions()?;
    Size::checked(width, height)?;
    Ok(reader().decode()?)
}

fn radiance(bytes: &[u8]) -> Result<RgbaImage> {
    // The strict decoder refuses the common signature `#?RGBE`.
    let decoder = HdrDecoder::new_nonstrict(bytes)?;
    let (width, height) = decoder.dimensions();
    let size = Size::checked(width, height)?;
    check_memory(decoder.total_bytes())?;
    let samples = DynamicImage::from_decoder(decoder)?.into_rgb32f();
    let texels = samples.as_raw().as_chunks().0;
    Ok(float::to_rgba8(size, float::Content::Color, |index| {
        let [red, green, blue] = texels[index];
        [red, green, blue, 1.0]
    }))
}

/// A width and a height that are within the limits.
#[derive(Clone, Copy)]
struct Size {
    width: u32,
    height: u32,
}

impl Size {
    fn checked(width: u32, height: u32) -> Result<Self> {
        let area = u64::from(width) * u64::from(height);
        if area == 0 || area > Image::MAX_PIXELS || width.max(height) > Image::MAX_SIDE {
            let (side, all) = (Image::MAX_SIDE, Image::MAX_PIXELS);
            let fault =
                format!("it is {width} x {height} pixels; the limits are {side} a side and {all} in all");
            return Err(fault.into());
        }
        Ok(Self { width, height })
    }

    fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// An image of the texels that `texel` gives for each index, row by row.
    fn image(self, texel: impl Fn(usize) -> [u8; 4]) -> RgbaImage {
        let mut image = RgbaImage::new(self.width, self.height);
        for (index, pixel) in image.pixels_mut().enumerate() {
            pixel.0 = texel(index);
        }
        image
    }
}

fn check_memory(bytes: u64) -> Result<()> {
    if bytes > MAX_BYTES {
        return Err(format!("its samples take more than {} GiB, which is the limit", MAX_BYTES >> 30).into());
    }
    Ok(())
}
