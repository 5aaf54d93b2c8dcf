//! What is written for each vertex: its position, normal, texture coordinates, colour and fields.
//!
//! A vertex's colour is its own times its material's. Normals and texture coordinates are written only if
//! every vertex has them. A point that lacks a field gets NaN, or 0 for an integer. Points beside triangles
//! are loose vertices, which many readers drop.

use std::borrow::Cow;
use std::io::{self, Write};

use glam::{DMat3, DVec3};
use pluck_model::asset::{Attribute, ComponentType, CornerIndices, Material, MeshData, splats};
use pluck_model::geometry::normal_matrix;
use pluck_model::model::Model;
use rustc_hash::{FxHashMap, FxHashSet};

use super::vertices::Vertex;
use crate::output::Job;
use crate::write::export::Export;
use crate::write::plain_meshes::{self, Object};

pub(super) struct Columns {
    position_type: ComponentType,
    pub has_normals: bool,
    pub has_uvs: bool,
    has_colors: bool,
    fields: Vec<Field>,
}

/// One number of an attribute.
struct Field {
    attribute: String,
    which: usize,
    name: String,
    kind: ComponentType,
}

impl Columns {
    pub(super) fn of(model: &Model, export: &Export, job: &mut Job) -> Self {
        let objects = Object::all_of(export);
        let mut seen = FxHashSet::default();
        let mut meshes: Vec<_> = objects.iter().map(|object| object.mesh().data()).collect();
        meshes.retain(|&data| seen.insert(std::ptr::from_ref(data)));
        let all = |test: fn(&MeshData) -> bool| meshes.iter().copied().all(test);

        // Viewers of splats expect normals and no colours, and some read the columns by their places.
        let are_splats = all(|data| {
            splats::are_in(&data.attributes) && Attribute::find(&data.attributes, "_f_dc_0").is_some()
        });
        let is_colored = !all(|data| data.colors.is_empty())
            || export.materials().iter().any(|material| ***material != *Material::plain());
        let is_double = plain_meshes::needs_double_precision(&objects)
            || (model.is_from("ply") && !all(|data| data.positions.iter().copied().all(has_few_digits)));
        let mut columns = Self {
            position_type: if is_double { ComponentType::F64 } else { ComponentType::F32 },
            has_normals: are_splats || all(|data| data.corner_normals == CornerIndices::SameAsPosition),
            has_uvs: all(|data| data.corner_uvs == CornerIndices::SameAsPosition),
            has_colors: is_colored && !are_splats,
            fields: Vec::new(),
        };
        columns.add_fields(&meshes);

        let is_between_bytes = |part: &f32| (part * 255.0 - (part * 255.0).round()).abs() > 0.01;
        if columns.has_colors
            && meshes.iter().any(|data| data.colors.as_flattened().iter().any(is_between_bytes))
        {
            job.note("the colours of vertices are rounded to 8 bits");
        }
        let is_stretched = |object: &Object| !splats::can_follow(&object.entry.world.matrix3);
        if objects
            .iter()
            .any(|object| splats::are_in(&object.mesh().data().attributes) && is_stretched(object))
        {
            job.note("splats that were stretched unevenly keep their own shapes");
        }
        columns
    }

    fn add_fields(&mut self, meshes: &[&MeshData]) {
        let mut taken: FxHashSet<_> = self.all().into_iter().map(|(name, _)| name.to_owned()).collect();
        let mut places = FxHashMap::default();
        for attribute in meshes.iter().flat_map(|data| &data.attributes) {
            let Some(stem) = attribute.field_name() else { continue };
            let (storage, count) = (attribute.array.storage, attribute.array.numbers_per_position());
            let kind = if storage.normalized { ComponentType::F32 } else { storage.component_type };
            for which in 0..count {
                let place = *places.entry((&attribute.name, which)).or_insert_with(|| {
                    let mut name =
                        stem.replace(|letter: char| letter.is_whitespace() || letter.is_control(), "_");
                    if count > 1 {
                        name += &format!("_{which}");
                    }
                    while name.is_empty() || !taken.insert(name.clone()) {
                        name.push('_');
                    }
                    self.fields.push(Field { attribute: attribute.name.clone(), which, name, kind });
                    self.fields.len() - 1
                });
                // Only a double holds the numbers of any two types.
                if self.fields[place].kind != kind {
                    self.fields[place].kind = ComponentType::F64;
                }
            }
        }
    }

    /// The name and the type of each, in order.
    pub(super) fn all(&self) -> Vec<(&str, ComponentType)> {
        let groups: [(&[&str], _, _); 4] = [
            (&["x", "y", "z"], self.position_type, true),
            (&["nx", "ny", "nz"], ComponentType::F32, self.has_normals),
            (&["s", "t"], ComponentType::F32, self.has_uvs),
            (&["red", "green", "blue", "alpha"], ComponentType::U8, self.has_colors),
        ];
        let present = groups.into_iter().filter(|&(_, _, is_there)| is_there);
        let usual = present.flat_map(|(names, kind, _)| names.iter().map(move |&name| (name, kind)));
        usual.chain(self.fields.iter().map(|field| (&*field.name, field.kind))).collect()
    }

    pub(super) fn vertex_bytes(&self) -> u64 {
        self.all().into_iter().map(|(_, kind)| kind.size() as u64).sum()
    }

    pub(super) fn write(
        &self,
        object: Object,
        vertices: &[Vertex],
        output: &mut impl Write,
    ) -> io::Result<()> {
        let (data, linear) = (object.mesh().data(), &object.entry.world.matrix3);
        let mut attributes = Cow::Borrowed(&data.attributes);
        if *linear != DMat3::IDENTITY && splats::are_in(&attributes) {
            splats::transform(attributes.to_mut(), linear);
        }
        let arrays: Vec<_> =
            self.fields.iter().map(|field| Attribute::find(&attributes, &field.attribute)).collect();
        let turn = (*linear != DMat3::IDENTITY).then(|| normal_matrix(linear));

        let mut row = Vec::new();
        for &Vertex { position, color } in vertices {
            let index = position as usize;
            row.clear();
            for part in object.world_position(position).to_array() {
                self.position_type.put(part, &mut row);
            }
            if self.has_normals {
                let own = data.normals.get(index).copied().unwrap_or_default();
                let normal = turn.map_or(own, |turn| (turn * own.as_dvec3()).normalize_or_zero().as_vec3());
                row.extend(normal.to_array().map(f32::to_le_bytes).as_flattened());
            }
            if self.has_uvs {
                let uv = data.uvs.get(index).copied().unwrap_or_default();
                row.extend(uv.to_array().map(f32::to_le_bytes).as_flattened());
            }
            if self.has_colors {
                row.extend(color);
            }
            for (field, array) in self.fields.iter().zip(&arrays) {
                let number = array.and_then(|array| array.number(index, field.which));
                field.kind.put(number.unwrap_or(f64::NAN), &mut row);
            }
            output.write_all(&row)?;
        }
        Ok(())
    }
}

/// Whether a `float` holds it, be that to the bit or to the last digit that a text file had.
fn has_few_digits(position: DVec3) -> bool {
    let fits = |part: f64| {
        f64::from(part as f32) == part || ryu::Buffer::new().format(part as f32).parse() == Ok(part)
    };
    position.to_array().into_iter().all(fits)
}

pub(super) fn type_name(kind: ComponentType) -> &'static str {
    match kind {
        ComponentType::I8 => "char",
        ComponentType::U8 => "uchar",
        ComponentType::I16 => "short",
        ComponentType::U16 => "ushort",
        ComponentType::I32 => "int",
        ComponentType::U32 => "uint",
        ComponentType::F32 => "float",
        ComponentType::F64 => "double",
    }
}
