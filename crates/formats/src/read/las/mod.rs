//! LAS and LAZ point clouds. Each class of points, such as ground or building, is an object.
//!
//! Colours count as 8-bit if none is above 255. A field that is 0 throughout is not kept. A file that is cut
//! off opens up to the cut.

mod checks;
mod fields;
mod units;

use std::collections::BTreeMap;
use std::io::BufReader;

use glam::{DAffine3, DVec3, Vec3};
use las::{LazParallelism, PointData, Reader, ReaderOptions};
use pluck_model::asset::MeshData;
use pluck_model::camera::UpAxis;
use pluck_model::model::{Convention, Model};
use rayon::prelude::*;

use self::fields::{Fields, Record};
use super::builder::{ModelBuilder, ROOT};
use super::cloud::shading::{Shading, Tones};
use super::files::Input;
use super::limits::point_allowance;
use super::{SourceFile, io_error, number, zeros};
use crate::Error;

/// Bytes of points between two reports of progress.
const BATCH_BYTES: u64 = 16 << 20;

/// The points of one class.
#[derive(Default)]
struct Cloud {
    positions: Vec<DVec3>,
    colors: Vec<[u16; 3]>,
    intensities: Vec<f32>,
}

impl Cloud {
    fn tones(&self) -> Tones<'_> {
        Tones { positions: &self.positions, intensities: &self.intensities, pose: DAffine3::IDENTITY }
    }

    /// `brightest` is the highest part of any colour in the file.
    fn colors(&self, brightest: u16, shading: &Shading) -> Vec<[f32; 4]> {
        let full_scale = match brightest {
            0 => return shading.colors(&self.tones()),
            // The fields have 16 bits, but many writers put 8-bit colours into them.
            1..=255 => 255.0,
            _ => 65535.0,
        };
        self.colors
            .par_iter()
            .map(|color| (Vec3::from(color.map(f32::from)) / full_scale).extend(1.0).to_array())
            .collect()
    }
}

pub(crate) fn read(mut input: Input, source: &SourceFile) -> Result<Model, Error> {
    let length = zeros::length_without_tail(&mut input, source)?;
    let layout =
        checks::check(&mut input, source.size, length).map_err(|error| io_error(source.path, &error))?;
    // Only the table at the end lets the chunks be unpacked in parallel.
    let parallelism = if layout.lacks_chunk_table { LazParallelism::No } else { LazParallelism::Yes };
    if layout.lacks_chunk_table {
        input = with_empty_chunk_table(source.bytes(input)?, &layout);
    }
    let options = ReaderOptions::default().with_laz_parallelism(parallelism);
    let mut reader = Reader::with_options(BufReader::with_capacity(1 << 16, input), options)
        .map_err(|error| source.invalid(format!("it can't be read as LAS, and may be cut off: {error}")))?;
    let mut builder = ModelBuilder::new(source);
    let units = units::of(reader.header(), &mut builder);
    builder.nodes[ROOT].local = DAffine3::from_scale(DVec3::new(1.0, 1.0, units.height / units.ground));

    let format = *reader.header().point_format();
    let mut fields = Fields::of(&format);
    let clouds = read_clouds(&mut reader, &layout, &mut fields, &mut builder)?;
    let shading = Shading::of(&clouds.values().map(Cloud::tones).collect::<Vec<_>>());
    let brightest = clouds.values().flat_map(|cloud| cloud.colors.as_flattened()).copied().max().unwrap_or(0);
    for (what, is_there) in [("waveforms", format.has_waveform), ("extra bytes", format.extra_bytes > 0)] {
        if is_there && !clouds.is_empty() {
            builder.unsupported(None, format!("the {what} of its points are not kept"));
        }
    }

    let is_alone = clouds.len() == 1;
    for (class, cloud) in clouds {
        let name = if is_alone { source.stem() } else { class_name(class) };
        let node = builder.add_node(name, ROOT, DAffine3::IDENTITY)?;
        if class > 0 {
            builder.set_properties(node, [("Classification".to_owned(), class.into())].into_iter().collect());
        }
        let colors = cloud.colors(brightest, &shading);
        let attributes = fields.take_class(class);
        builder.set_cloud(
            node,
            MeshData { positions: cloud.positions, colors, attributes, ..MeshData::default() },
        )?;
    }
    builder.finish(Convention::new(units.ground, UpAxis::Z), "it has no points")
}

/// The library can do without the table's entries, but not without the table.
fn with_empty_chunk_table(mut bytes: Vec<u8>, layout: &checks::Layout) -> Input {
    bytes.truncate(layout.end_of_data as usize);
    let end = (bytes.len() as u64).to_le_bytes();
    let place = bytes.iter_mut().skip(layout.start_of_points as usize);
    place.zip(end).for_each(|(byte, new)| *byte = new);
    bytes.extend([0; 8]);
    Input::Memory(std::io::Cursor::new(bytes))
}

fn read_clouds(
    reader: &mut Reader,
    layout: &checks::Layout,
    fields: &mut Fields,
    builder: &mut ModelBuilder,
) -> Result<BTreeMap<u8, Cloud>, Error> {
    let (source, header) = (builder.source, reader.header());
    let (stated, record_bytes) = (header.number_of_points(), u64::from(header.point_format().len()));
    let fitting = fitting_records(layout, source.size, record_bytes);
    let count = if header.point_format().is_compressed { stated } else { stated.min(fitting) };
    let limit = point_allowance(source.size);
    if count > limit {
        return Err(source.past_limit(limit as usize, "points"));
    }

    // Small steps lose less of a file that is cut off.
    let batch_size = if layout.lacks_chunk_table { 1000 } else { BATCH_BYTES / record_bytes };
    let mut clouds: Vec<_> = (0..=u8::MAX).map(|_| Cloud::default()).collect();
    let (mut batch, mut done) = (reader.read_points(batch_size.min(count)), 0);
    while let Some(points) = batch.ok().filter(|points| !points.is_empty()) {
        let end = done + points.len() as u64;
        batch = reader.read_points(batch_size.min(count - end));
        // The last points before a cut may have been made of the table that was added.
        if batch.is_err() && layout.lacks_chunk_table {
            break;
        }
        fields.add(&add_points(&points, &mut clouds, builder));
        done = end;
        source.report_bytes_read((source.size as f64 * done as f64 / count as f64) as u64)?;
    }
    if done < stated {
        let message = format!("only {done} of its {stated} points can be read; the file may be cut off");
        builder.malformed(None, message);
    }
    Ok((0..=u8::MAX).zip(clouds).filter(|(_, cloud)| !cloud.positions.is_empty()).collect())
}

/// How many records of an uncompressed file lie before its end, and before any zeros that fill it.
fn fitting_records(layout: &checks::Layout, size: u64, record_bytes: u64) -> u64 {
    let in_file = size.saturating_sub(layout.start_of_points) / record_bytes;
    let with_data = layout.end_of_data.saturating_sub(layout.start_of_points).div_ceil(record_bytes);
    // One record of zeros may be a point at the origin. Before more of them, a record may be torn.
    if with_data + 2 <= in_file { with_data.saturating_sub(1) } else { in_file }
}

/// Returns the records of the points that it has added.
fn add_points<'a>(batch: &'a PointData, clouds: &mut [Cloud], builder: &mut ModelBuilder) -> Vec<Record<'a>> {
    let positions = batch.x().zip(batch.y()).zip(batch.z()).map(|((x, y), z)| DVec3::new(x, y, z));
    let records = batch.classification().zip(batch.raw_bytes().chunks(batch.record_len()));
    let (mut colors, mut kept) = (batch.rgb(), Vec::with_capacity(batch.len()));
    let (mut has_withheld, mut has_unusable) = (false, false);
    for ((position, intensity), (class, bytes)) in positions.zip(batch.intensity()).zip(records) {
        let (red, green, blue) = colors.as_mut().and_then(Iterator::next).unwrap_or_default();
        if fields::is_withheld(bytes, batch.format()) {
            has_withheld = true;
        } else if !number::is_usable(position) {
            has_unusable = true;
        } else {
            let cloud = &mut clouds[usize::from(class)];
            cloud.positions.push(position);
            cloud.colors.push([red, green, blue]);
            cloud.intensities.push(intensity.into());
            kept.push(Record { class, bytes });
        }
    }
    if has_withheld {
        builder.unsupported(None, "points that are marked as withheld are left out");
    }
    if has_unusable {
        builder.malformed(None, "a point has an unusable position; it is left out");
    }
    kept
}

/// The classes that ASPRS has set.
fn class_name(class: u8) -> String {
    let name = match class {
        0 => "Never classified",
        1 => "Unclassified",
        2 => "Ground",
        3 => "Low vegetation",
        4 => "Medium vegetation",
        5 => "High vegetation",
        6 => "Buildings",
        7 => "Low noise",
        9 => "Water",
        10 => "Rails",
        11 => "Roads",
        13 => "Guard wires",
        14 => "Conductors",
        15 => "Transmission towers",
        16 => "Insulators",
        17 => "Bridge decks",
        18 => "High noise",
        _ => return format!("Class {class}"),
    };
    name.into()
}
