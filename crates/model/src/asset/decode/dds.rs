//! DirectDraw surfaces, and the GPU formats that they share with KTX2.

use dds::header::{Dx9PixelFormat, Header, MaskPixelFormat, ParseOptions, PixelFormatFlags};
use dds::{Channels, ColorFormat, DecodeOptions, Format, ImageViewMut, PixelInfo, Precision};
use image::RgbaImage;

use super::float::{self, Content};
use super::{Result, Size, check_memory};

const CUT_OFF: &str = "it ends before its pixels do; it seems to be cut off";

/// The largest level of the first face or layer.
pub(super) fn decode(mut bytes: &[u8]) -> Result<RgbaImage> {
    // The tools of older games leave wrong sizes and flags in the header.
    let options = ParseOptions::new_permissive(Some(bytes.len() as u64));
    let header = Header::read(&mut bytes, &options)?;
    let size = Size::checked(header.width(), header.height())?;
    let format = Format::from_header(&header);
    if let Some(Dx9PixelFormat::Mask(masks)) = header.dx9().map(|header| &header.pixel_format) {
        // The dds crate knows only some masks, and takes grey with alpha for red and green.
        let is_grey = masks.flags.contains(PixelFormatFlags::LUMINANCE);
        if is_grey || (format.is_err() && masks.flags.contains(PixelFormatFlags::RGB)) {
            return decode_masked(bytes, size, masks);
        }
    }
    decode_surface(bytes, size, format?)
}

/// Uncompressed pixels, whose channels the header marks with bit masks.
fn decode_masked(data: &[u8], size: Size, masks: &MaskPixelFormat) -> Result<RgbaImage> {
    let pixel_bytes = masks.rgb_bit_count as usize / 8;
    if data.len() < size.area() * pixel_bytes {
        return Err(CUT_OFF.into());
    }
    let all_bits = u32::MAX >> (32 - 8 * pixel_bytes);
    let has_alpha = masks.flags.contains(PixelFormatFlags::ALPHAPIXELS);
    let mut alpha_mask = if has_alpha { masks.a_bit_mask } else { 0 };
    let mut color_masks = [masks.r_bit_mask, masks.g_bit_mask, masks.b_bit_mask];
    if masks.flags.contains(PixelFormatFlags::LUMINANCE) {
        // Some writers give grey a mask that lies outside the pixel. Alpha is then the high half.
        if alpha_mask & !all_bits != 0 || (has_alpha && color_masks[0] & !all_bits != 0) {
            alpha_mask = all_bits & !(all_bits >> (4 * pixel_bytes));
        }
        color_masks = [all_bits & !alpha_mask; 3];
    }
    Ok(size.image(|index| {
        let bytes = &data[index * pixel_bytes..][..pixel_bytes];
        let pixel = bytes.iter().rfold(0, |pixel, &byte| (pixel << 8) | u32::from(byte));
        let channel = |mask: u32| (mask != 0).then(|| float::to_byte((pixel & mask) as f32 / mask as f32));
        let [red, green, blue] = color_masks.map(|mask| channel(mask).unwrap_or(0));
        [red, green, blue, channel(alpha_mask).unwrap_or(255)]
    }))
}

/// How many bytes one surface takes.
pub(super) fn surface_bytes(size: Size, format: Format) -> u64 {
    PixelInfo::from(format).surface_bytes(dds::Size::new(size.width, size.height)).unwrap_or(u64::MAX)
}

/// Decodes the surface at the start of `data`.
pub(super) fn decode_surface(data: &[u8], size: Size, format: Format) -> Result<RgbaImage> {
    if (data.len() as u64) < surface_bytes(size, format) {
        return Err(CUT_OFF.into());
    }
    if format.precision() == Precision::F32 || matches!(format, Format::BC6H_UF16 | Format::BC6H_SF16) {
        check_memory(size.area() as u64 * 16)?;
        let mut texels = vec![[0.0_f32; 4]; size.area()];
        decode_into(bytemuck::cast_slice_mut(&mut texels), ColorFormat::RGBA_F32, data, size, format)?;
        let content = if format.channels() == Channels::Grayscale { Content::Data } else { Content::Color };
        return Ok(float::to_rgba8(size, content, |index| texels[index]));
    }
    let mut image = RgbaImage::new(size.width, size.height);
    decode_into(&mut image, ColorFormat::RGBA_U8, data, size, format)?;
    if matches!(format, Format::BC5_UNORM | Format::BC5_SNORM | Format::R8G8_SNORM | Format::R16G16_SNORM) {
        restore_normal_z(&mut image);
    }
    Ok(image)
}

fn decode_into(
    output: &mut [u8],
    color: ColorFormat,
    mut data: &[u8],
    size: Size,
    format: Format,
) -> Result<()> {
    let view = ImageViewMut::new(output, dds::Size::new(size.width, size.height), color);
    Ok(dds::decode(&mut data, view.ok_or("it is too large")?, format, &DecodeOptions::default())?)
}

/// Games store normal maps in two channels, and leave the third to the shader.
fn restore_normal_z(image: &mut RgbaImage) {
    for pixel in image.pixels_mut() {
        let [x, y] = [pixel[0], pixel[1]].map(|byte| f32::from(byte) / 127.5 - 1.0);
        let z = (1.0 - x * x - y * y).max(0.0).sqrt();
        pixel[2] = float::to_byte(z * 0.5 + 0.5);
    }
}
