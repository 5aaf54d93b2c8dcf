//! TIFF. The image crate reads grey, RGB and CMYK of 8 or 16 bits. The rest is put together here
//! from the tiff crate's samples: palettes, grey with alpha, YCbCr, floats and other depths.

use std::io::Cursor;

use image::{ImageFormat, RgbaImage};
use tiff::ColorType;
use tiff::decoder::{BufferLayoutPreference, DecodingResult, Limits};
use tiff::tags::{ExtraSamples, PhotometricInterpretation, Tag};

use super::float::{self, Content};
use super::{MAX_BYTES, Result, Size, check_memory, with_image_crate};

type Decoder<'a> = tiff::decoder::Decoder<Cursor<&'a [u8]>>;

/// The first image of the file.
pub(super) fn decode(bytes: &[u8]) -> Result<RgbaImage> {
    let mut decoder = open(bytes)?;
    let (width, height) = decoder.dimensions()?;
    let size = Size::checked(width, height)?;
    let interpretation: u16 = decoder.get_tag_unsigned(Tag::PhotometricInterpretation)?;
    if interpretation == PhotometricInterpretation::RGBPalette.to_u16() {
        return decode_palette(bytes, decoder, size);
    }
    let is_unsigned = decoder.image_buffer_layout()?.sample_format == tiff::tags::SampleFormat::Uint;
    let extra = decoder.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples)?.unwrap_or_default();
    let is_premultiplied = extra.first() == Some(&ExtraSamples::AssociatedAlpha.to_u16());
    let color_type = decoder.colortype()?;
    let channels = match color_type {
        ColorType::Gray(8 | 16) | ColorType::RGB(8 | 16) | ColorType::RGBA(8 | 16) | ColorType::CMYK(_)
            if is_unsigned && !is_premultiplied =>
        {
            return with_image_crate(bytes, ImageFormat::Tiff).map(Into::into);
        }
        ColorType::Gray(_) => Channels::Grey,
        ColorType::Multiband { num_samples: 2, .. } => Channels::GreyAlpha,
        // Scientific tools write colour as bands of grey.
        ColorType::RGB(_) | ColorType::Multiband { num_samples: 3.., .. } => Channels::Rgb,
        ColorType::RGBA(_) => Channels::Rgba,
        ColorType::YCbCr(_) => Channels::YCbCr,
        other => return Err(format!("its colour type, {other:?}, is not supported").into()),
    };

    let samples = Samples::read(decoder, size)?;
    let is_float =
        matches!(samples.data, DecodingResult::F16(_) | DecodingResult::F32(_) | DecodingResult::F64(_));
    let is_light = is_float && matches!(channels, Channels::Rgb | Channels::Rgba);
    Ok(float::to_rgba8(size, if is_light { Content::Color } else { Content::Data }, |index| {
        let texel = channels.texel(|channel| samples.value(index, channel));
        if is_premultiplied { float::unpremultiplied(texel) } else { texel }
    }))
}

fn open(bytes: &[u8]) -> Result<Decoder<'_>> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = usize::try_from(MAX_BYTES).unwrap_or(usize::MAX);
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    Ok(Decoder::new(Cursor::new(bytes))?.with_limits(limits))
}

/// The tiff crate refuses palettes, so the indices are read from a copy that calls itself grey.
fn decode_palette(bytes: &[u8], mut decoder: Decoder, size: Size) -> Result<RgbaImage> {
    let palette = decoder.get_tag_u16_vec(Tag::ColorMap)?;
    let directory = decoder.ifd_pointer().map_or(0, |pointer| pointer.0 as usize);
    let grey = relabelled_as_grey(bytes, directory).ok_or("its directory is damaged")?;
    let samples = Samples::read(open(&grey)?, size)?;
    let entries = palette.len() / 3;
    if samples.bits > 16 || entries < 1 << samples.bits {
        return Err("its palette has too few entries".into());
    }
    // The entries should have 16 bits, but old writers store 8.
    let shift = if palette.iter().any(|&value| value > 255) { 8 } else { 0 };
    let highest = (1_usize << samples.bits) - 1;
    Ok(size.image(|index| {
        let entry = ((samples.value(index, 0) * highest as f32).round() as usize).min(highest);
        let [red, green, blue] = [0, 1, 2].map(|channel| (palette[channel * entries + entry] >> shift) as u8);
        let alpha = if samples.per_pixel > 1 { float::to_byte(samples.value(index, 1)) } else { 255 };
        [red, green, blue, alpha]
    }))
}

fn relabelled_as_grey(bytes: &[u8], directory: usize) -> Option<Vec<u8>> {
    let is_big_tiff = bytes.get(2..4)?.contains(&43);
    let (count_length, entry_length, value_offset) = if is_big_tiff { (8, 20, 12) } else { (2, 12, 8) };
    let tag = Tag::PhotometricInterpretation.to_u16();
    let tag = if bytes.starts_with(b"II") { tag.to_le_bytes() } else { tag.to_be_bytes() };

    let mut copy = bytes.to_vec();
    let mut entries = copy.get_mut(directory + count_length..)?.chunks_exact_mut(entry_length);
    let entry = entries.find(|entry| entry.starts_with(&tag))?;
    let low_byte = entry[value_offset..].iter_mut().find(|byte| **byte != 0)?;
    *low_byte = PhotometricInterpretation::BlackIsZero.to_u16() as u8;
    Some(copy)
}

#[derive(Clone, Copy)]
enum Channels {
    Grey,
    GreyAlpha,
    Rgb,
    Rgba,
    YCbCr,
}

impl Channels {
    fn texel(self, value: impl Fn(usize) -> f32) -> [f32; 4] {
        let first = value(0);
        match self {
            Self::Grey => [first, first, first, 1.0],
            Self::GreyAlpha => [first, first, first, value(1)],
            Self::Rgb => [first, value(1), value(2), 1.0],
            Self::Rgba => [first, value(1), value(2), value(3)],
            // The coefficients of BT.601, which are TIFF's default and JPEG's.
            Self::YCbCr => {
                let [blue, red] = [1, 2].map(|channel| value(channel) - 128.0 / 255.0);
                [first + 1.402 * red, first - 0.344_136 * blue - 0.714_136 * red, first + 1.772 * blue, 1.0]
            }
        }
    }
}

/// The decompressed samples, interleaved or in one plane for each channel.
struct Samples {
    data: DecodingResult,
    layout: BufferLayoutPreference,
    bits: usize,
    per_pixel: usize,
    size: Size,
}

impl Samples {
    fn read(mut decoder: Decoder, size: Size) -> Result<Self> {
        let color_type = decoder.colortype()?;
        let bits = usize::from(color_type.bit_depth());
        if !bits.is_power_of_two() {
            return Err(format!("samples of {bits} bits are not supported").into());
        }
        check_memory(decoder.image_buffer_layout()?.complete_len as u64)?;
        let mut data = DecodingResult::U8(Vec::new());
        let layout = decoder.read_image_to_buffer(&mut data)?;
        Ok(Self { data, layout, bits, per_pixel: color_type.num_samples().into(), size })
    }

    /// One channel of the pixel at `index`. Integers are scaled so that their highest value is 1.
    fn value(&self, index: usize, channel: usize) -> f32 {
        let width = self.size.width as usize;
        let (x, y) = (index % width, index / width);
        // Rows start on whole bytes.
        let row_length = self.layout.row_stride.map_or(0, usize::from) * 8 / self.bits;
        let at = if self.layout.planes > 1 {
            (channel * self.size.height as usize + y) * row_length + x
        } else {
            y * row_length + x * self.per_pixel + channel
        };
        match &self.data {
            DecodingResult::U8(bytes) => {
                let (bit, highest) = (at * self.bits, u8::MAX >> (8 - self.bits));
                let value = (bytes[bit / 8] >> (8 - self.bits - bit % 8)) & highest;
                f32::from(value) / f32::from(highest)
            }
            DecodingResult::U16(values) => f32::from(values[at]) / f32::from(u16::MAX),
            DecodingResult::U32(values) => values[at] as f32 / u32::MAX as f32,
            DecodingResult::U64(values) => values[at] as f32 / u64::MAX as f32,
            DecodingResult::I8(values) => f32::from(values[at]) / f32::from(i8::MAX),
            DecodingResult::I16(values) => f32::from(values[at]) / f32::from(i16::MAX),
            DecodingResult::I32(values) => values[at] as f32 / i32::MAX as f32,
            DecodingResult::I64(values) => values[at] as f32 / i64::MAX as f32,
            DecodingResult::F16(values) => values[at].to_f32(),
            DecodingResult::F32(values) => values[at],
            DecodingResult::F64(values) => values[at] as f32,
        }
    }
}
