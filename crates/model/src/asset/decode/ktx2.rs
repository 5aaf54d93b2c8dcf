//! KTX2: Basis Universal and ASTC through basisu, and the other GPU formats through [`super::dds`].

use std::io::Read;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::RgbaImage;
use ktx2::{Format, Level, Reader, SupercompressionScheme};

use super::dds::{decode_surface, surface_bytes};
use super::{Result, Size, check_memory};

/// The largest level of the first face or layer.
pub(super) fn decode(bytes: &[u8]) -> Result<RgbaImage> {
    let reader = Reader::new(bytes).map_err(|error| format!("it is damaged or cut off: {error}"))?;
    let header = reader.header();
    // A height of 0 marks a texture of one dimension.
    let size = Size::checked(header.pixel_width, header.pixel_height.max(1))?;
    let level = reader.levels().next().ok_or("it has no pixels")?;
    check_memory(level.uncompressed_byte_length)?;

    let mut image = match header.format.and_then(surface_format) {
        Some(format) => decode_level(&level, header.supercompression_scheme, size, format)?,
        None => transcode(bytes, size, header.format)?,
    };
    if matches!(header.format, Some(Format::BC1_RGB_UNORM_BLOCK | Format::BC1_RGB_SRGB_BLOCK)) {
        // Here the index that DirectX takes for transparent is plain black.
        image.pixels_mut().for_each(|pixel| pixel[3] = 255);
    }
    let rows_go_up =
        reader.key_value_data().any(|(key, value)| key == "KTXorientation" && value.get(1) == Some(&b'u'));
    if rows_go_up {
        image::imageops::flip_vertical_in_place(&mut image);
    }
    Ok(image)
}

fn decode_level(
    level: &Level,
    scheme: Option<SupercompressionScheme>,
    size: Size,
    format: dds::Format,
) -> Result<RgbaImage> {
    match scheme {
        None => decode_surface(level.data, size, format),
        Some(SupercompressionScheme::Zstandard) => {
            let length = surface_bytes(size, format);
            check_memory(length)?;
            let mut data = Vec::new();
            ruzstd::StreamingDecoder::new(level.data)?.take(length).read_to_end(&mut data)?;
            decode_surface(&data, size, format)
        }
        Some(other) => Err(format!("its supercompression, {other:?}, is not supported").into()),
    }
}

fn transcode(bytes: &[u8], size: Size, format: Option<Format>) -> Result<RgbaImage> {
    const DAMAGED: &str = "its Basis Universal data is damaged";
    let transcoder = Transcoder::new(bytes).map_err(|_| match format {
        Some(format) => format!("its pixel format, {format:?}, is not supported"),
        None => DAMAGED.into(),
    })?;
    if transcoder.supports(TargetFormat::Rgba32) {
        let texels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(|_| DAMAGED)?;
        return Ok(RgbaImage::from_raw(size.width, size.height, texels).ok_or(DAMAGED)?);
    }
    // The HDR codecs have no 8-bit target.
    let halves = transcoder.transcode(0, TargetFormat::RgbaHalf, DecodeFlags::NONE).map_err(|_| DAMAGED)?;
    decode_surface(&halves, size, dds::Format::R16G16B16A16_FLOAT)
}

/// The same layout under its DirectX name.
fn surface_format(format: Format) -> Option<dds::Format> {
    use dds::Format as Dds;
    Some(match format {
        Format::R8_UNORM | Format::R8_SRGB => Dds::R8_UNORM,
        Format::R8G8_UNORM | Format::R8G8_SRGB => Dds::R8G8_UNORM,
        Format::R8G8B8_UNORM | Format::R8G8B8_SRGB => Dds::R8G8B8_UNORM,
        Format::B8G8R8_UNORM | Format::B8G8R8_SRGB => Dds::B8G8R8_UNORM,
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => Dds::R8G8B8A8_UNORM,
        Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => Dds::B8G8R8A8_UNORM,
        Format::R16_UNORM => Dds::R16_UNORM,
        Format::R16G16B16A16_UNORM => Dds::R16G16B16A16_UNORM,
        Format::R16G16B16A16_SFLOAT => Dds::R16G16B16A16_FLOAT,
        Format::R32G32B32A32_SFLOAT => Dds::R32G32B32A32_FLOAT,
        Format::BC1_RGB_UNORM_BLOCK
        | Format::BC1_RGB_SRGB_BLOCK
        | Format::BC1_RGBA_UNORM_BLOCK
        | Format::BC1_RGBA_SRGB_BLOCK => Dds::BC1_UNORM,
        Format::BC2_UNORM_BLOCK | Format::BC2_SRGB_BLOCK => Dds::BC2_UNORM,
        Format::BC3_UNORM_BLOCK | Format::BC3_SRGB_BLOCK => Dds::BC3_UNORM,
        Format::BC4_UNORM_BLOCK => Dds::BC4_UNORM,
        Format::BC5_UNORM_BLOCK => Dds::BC5_UNORM,
        Format::BC6H_UFLOAT_BLOCK => Dds::BC6H_UF16,
        Format::BC7_UNORM_BLOCK | Format::BC7_SRGB_BLOCK => Dds::BC7_UNORM,
        _ => return None,
    })
}
