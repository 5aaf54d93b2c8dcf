//! OpenEXR. The image crate reads only channels named R, G and B, which leaves out grey maps
//! and the layers that renderers write.

use std::io::Cursor;

use exr::prelude::{AnyChannel, FlatSamples, MetaData, ReadChannels, ReadLayers, Vec2};
use image::RgbaImage;

use super::float::{self, Content};
use super::{Result, Size, check_memory};

/// The display window of the first part.
pub(super) fn decode(bytes: &[u8]) -> Result<RgbaImage> {
    for header in MetaData::read_from_buffered(bytes, false)?.headers {
        let samples = checked_size(header.layer_size)?.area() as u64 * header.channels.list.len() as u64;
        check_memory(samples * 4)?;
    }
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let file =
        reader.first_valid_layer().all_attributes().non_parallel().from_buffered(Cursor::new(bytes))?;
    let (layer, display) = (&file.layer_data, file.attributes.display_window);
    let size = checked_size(display.size)?;
    let channels = Channels::choose(&layer.channel_data.list).ok_or("it has no channels")?;

    // The stored pixels may cover more or less than the picture.
    let left = i64::from(display.position.x()) - i64::from(layer.attributes.layer_position.x());
    let top = i64::from(display.position.y()) - i64::from(layer.attributes.layer_position.y());
    let stored_index = |index: usize| {
        let x = usize::try_from(left + (index % display.size.width()) as i64).ok()?;
        let y = usize::try_from(top + (index / display.size.width()) as i64).ok()?;
        (x < layer.size.width() && y < layer.size.height()).then(|| y * layer.size.width() + x)
    };
    let outside = [0.0, 0.0, 0.0, if channels.alpha.is_some() { 0.0 } else { 1.0 }];
    let texel = |index| stored_index(index).map_or(outside, |index| channels.texel(index));
    Ok(float::to_rgba8(size, channels.content, texel))
}

fn checked_size(size: Vec2<usize>) -> Result<Size> {
    Size::checked(size.width().try_into()?, size.height().try_into()?)
}

struct Channels<'a> {
    color: [&'a FlatSamples; 3],
    alpha: Option<&'a FlatSamples>,
    content: Content,
}

impl<'a> Channels<'a> {
    /// Plain R, G and B; else those of the first layer, as in `diffuse.R`; else one grey channel.
    fn choose(list: &'a [AnyChannel<FlatSamples>]) -> Option<Self> {
        let names: Vec<_> = list.iter().map(|channel| channel.name.to_string()).collect();
        let named = |wanted: &str| {
            let index = names.iter().position(|name| name.eq_ignore_ascii_case(wanted))?;
            Some(&list[index].sample_data)
        };
        let of_layer = |prefix: &str| {
            let [red, green, blue, alpha] =
                ["R", "G", "B", "A"].map(|name| named(&format!("{prefix}{name}")));
            Some(Self { color: [red?, green?, blue?], alpha, content: Content::Color })
        };
        let mut prefixes = names.iter().filter_map(|name| name.strip_suffix(['R', 'r']));
        of_layer("").or_else(|| prefixes.find_map(of_layer)).or_else(|| {
            let grey = named("Y").or(list.last().map(|channel| &channel.sample_data))?;
            let alpha = named("A").filter(|_| list.len() > 1);
            Some(Self { color: [grey; 3], alpha, content: Content::Data })
        })
    }

    fn texel(&self, index: usize) -> [f32; 4] {
        let value = |samples: &FlatSamples| samples.value_by_flat_index(index).to_f32();
        let [red, green, blue] = self.color.map(value);
        float::unpremultiplied([red, green, blue, self.alpha.map_or(1.0, value)])
    }
}
