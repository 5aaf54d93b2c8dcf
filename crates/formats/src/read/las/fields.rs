//! What a point's record holds beside its position and colour, as the LAS specification lays it out.

use las::point::Format;
use pluck_model::asset::Attribute;
use pluck_model::asset::ComponentType::{self, F32, F64, U8, U16};
use rayon::prelude::*;

struct Field {
    name: &'static str,
    kind: ComponentType,
    read: fn(&[u8]) -> f64,
}

const fn field(name: &'static str, kind: ComponentType, read: fn(&[u8]) -> f64) -> Field {
    Field { name, kind, read }
}

/// The fields of the point formats 0 to 5.
const OLDER: [Field; 11] = [
    field("intensity", U16, |record| short(record, 12)),
    field("classification", U8, |record| bits(record[15], 0, 5)),
    field("return_number", U8, |record| bits(record[14], 0, 3)),
    field("number_of_returns", U8, |record| bits(record[14], 3, 3)),
    field("scan_direction_flag", U8, |record| bits(record[14], 6, 1)),
    field("edge_of_flight_line", U8, |record| bits(record[14], 7, 1)),
    field("synthetic", U8, |record| bits(record[15], 5, 1)),
    field("key_point", U8, |record| bits(record[15], 6, 1)),
    field("scan_angle", F32, |record| f64::from(record[16] as i8)),
    field("user_data", U8, |record| f64::from(record[17])),
    field("point_source_id", U16, |record| short(record, 18)),
];
const OLDER_TIME: Field = field("gps_time", F64, |record| double(record, 20));

/// The fields of the point formats from 6 on.
const EXTENDED: [Field; 14] = [
    field("intensity", U16, |record| short(record, 12)),
    field("classification", U8, |record| f64::from(record[16])),
    field("return_number", U8, |record| bits(record[14], 0, 4)),
    field("number_of_returns", U8, |record| bits(record[14], 4, 4)),
    field("scan_direction_flag", U8, |record| bits(record[15], 6, 1)),
    field("edge_of_flight_line", U8, |record| bits(record[15], 7, 1)),
    field("synthetic", U8, |record| bits(record[15], 0, 1)),
    field("key_point", U8, |record| bits(record[15], 1, 1)),
    field("overlap", U8, |record| bits(record[15], 3, 1)),
    field("scanner_channel", U8, |record| bits(record[15], 4, 2)),
    field("scan_angle", F32, |record| f64::from(i16::from_le_bytes([record[18], record[19]])) * 0.006),
    field("user_data", U8, |record| f64::from(record[17])),
    field("point_source_id", U16, |record| short(record, 20)),
    field("gps_time", F64, |record| double(record, 22)),
];
const NEAR_INFRARED: Field = field("nir", U16, |record| short(record, 36));

fn bits(byte: u8, first: u32, count: u32) -> f64 {
    f64::from(byte >> first & ((1 << count) - 1))
}

fn short(record: &[u8], at: usize) -> f64 {
    f64::from(u16::from_le_bytes([record[at], record[at + 1]]))
}

fn double(record: &[u8], at: usize) -> f64 {
    record[at..].first_chunk().copied().map_or(0.0, f64::from_le_bytes)
}

/// The specification says that such a point counts as deleted.
pub(super) fn is_withheld(record: &[u8], format: &Format) -> bool {
    record[15] & if format.is_extended { 0x04 } else { 0x80 } != 0
}

/// A point that is kept.
pub(super) struct Record<'a> {
    pub class: u8,
    pub bytes: &'a [u8],
}

/// The fields of all points so far.
pub(super) struct Fields {
    columns: Vec<Column>,
    /// How many points each class has.
    counts: [usize; 256],
}

struct Column {
    field: Field,
    /// One for each class. It is empty, and takes no memory, until a point has something other than 0.
    by_class: Vec<Attribute>,
}

impl Fields {
    pub(super) fn of(format: &Format) -> Self {
        let mut fields = if format.is_extended { Vec::from(EXTENDED) } else { Vec::from(OLDER) };
        if format.has_gps_time && !format.is_extended {
            fields.push(OLDER_TIME);
        }
        if format.has_nir {
            fields.push(NEAR_INFRARED);
        }
        let columns = fields.into_iter().map(|field| Column { field, by_class: Vec::new() });
        Self { columns: columns.collect(), counts: [0; 256] }
    }

    pub(super) fn add(&mut self, records: &[Record]) {
        self.columns.par_iter_mut().for_each(|Column { field, by_class }| {
            if by_class.is_empty() {
                if records.iter().all(|record| (field.read)(record.bytes) == 0.0) {
                    return;
                }
                by_class.extend(self.counts.map(|count| {
                    let mut zeros = Attribute::field(field.name, field.kind);
                    zeros.array.values.resize(count, 0.0);
                    zeros
                }));
            }
            for record in records {
                by_class[usize::from(record.class)].array.push_number((field.read)(record.bytes));
            }
        });
        records.iter().for_each(|record| self.counts[usize::from(record.class)] += 1);
    }

    pub(super) fn take_class(&mut self, class: u8) -> Vec<Attribute> {
        let take = |Column { field, by_class }: &mut Column| {
            let attribute = by_class.get_mut(usize::from(class))?;
            attribute.array.values.shrink_to_fit();
            Some(std::mem::replace(attribute, Attribute::field(field.name, field.kind)))
        };
        self.columns.iter_mut().filter_map(take).collect()
    }
}
