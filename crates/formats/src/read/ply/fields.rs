//! The columns that have no meaning to Pluck. Those of vertices are kept, and the rest are reported.

use pluck_model::asset::{Attribute, ComponentType};
use ply_rs_bw::ply::{PropertyType, ScalarType};
use rustc_hash::FxHashSet;

use super::extended_type::ExtendedType;
use super::header::{Header, Table};
use super::layout::Layout;
use super::row::Row;

/// Splats have about 60.
const MAX_FIELDS: usize = 1000;
/// Up to this, an `f64` holds every whole number.
const LARGEST_EXACT_INTEGER: f64 = (1_u64 << 53) as f64;
/// How many names a problem lists.
const NAMED: usize = 8;

#[derive(Default)]
pub(super) struct Fields {
    fields: Vec<Field>,
    /// As `element.column`, or a whole element.
    left_out: Vec<String>,
    has_rounded: bool,
}

struct Field {
    column: usize,
    is_long_integer: bool,
    attribute: Attribute,
}

impl Fields {
    pub(super) fn of(header: &Header) -> Self {
        let mut all = Self::default();
        for table in header.elements.iter().filter(|table| table.definition.count > 0) {
            match Layout::of(table) {
                Layout::Ignored => all.left_out.push(table.name.clone()),
                Layout::Chunk { .. } => {}
                layout => all.add_columns(table, layout),
            }
        }
        all
    }

    fn add_columns(&mut self, table: &Table, layout: Layout) {
        let (in_use, mut names) = (layout.columns_in_use(), FxHashSet::default());
        let columns = table.stated_names.iter().zip(table.definition.properties.values()).enumerate();
        for (column, (name, property)) in columns.filter(|(column, _)| !in_use.contains(column)) {
            let is_kept = matches!(layout, Layout::Vertex { .. })
                && self.fields.len() < MAX_FIELDS
                && names.insert(name);
            let (PropertyType::Scalar(stated), true) = (&property.data_type, is_kept) else {
                self.left_out.push(format!("{}.{name}", table.name));
                continue;
            };
            let extended = table.extended.get(&column).copied();
            let kind =
                if extended == Some(ExtendedType::Float16) { ComponentType::F32 } else { type_of(stated) };
            let is_long_integer = matches!(extended, Some(ExtendedType::Int64 | ExtendedType::Uint64));
            self.fields.push(Field { column, is_long_integer, attribute: Attribute::field(name, kind) });
        }
    }

    pub(super) fn take(&mut self, vertex: &Row) {
        for field in &mut self.fields {
            let number = vertex.scalar(field.column);
            self.has_rounded |= field.is_long_integer && number.abs() >= LARGEST_EXACT_INTEGER;
            field.attribute.array.push_number(number);
        }
    }

    /// What could not be kept, in words for the user.
    pub(super) fn losses(&self) -> Vec<String> {
        let mut losses = Vec::new();
        if !self.left_out.is_empty() {
            let names = self.left_out[..self.left_out.len().min(NAMED)].join(", ");
            let more = if self.left_out.len() > NAMED { " and more" } else { "" };
            losses.push(format!("these are not kept of its data: {names:.400}{more}"));
        }
        if self.has_rounded {
            losses.push("its 64-bit integers are rounded to 16 digits".into());
        }
        losses
    }

    pub(super) fn into_attributes(self) -> Vec<Attribute> {
        self.fields.into_iter().map(|field| field.attribute).collect()
    }
}

fn type_of(stated: &ScalarType) -> ComponentType {
    match stated {
        ScalarType::Char => ComponentType::I8,
        ScalarType::UChar => ComponentType::U8,
        ScalarType::Short => ComponentType::I16,
        ScalarType::UShort => ComponentType::U16,
        ScalarType::Int => ComponentType::I32,
        ScalarType::UInt => ComponentType::U32,
        ScalarType::Float => ComponentType::F32,
        ScalarType::Double => ComponentType::F64,
    }
}
