//! A mesh, with its triangles' properties as materials, colours and texture coordinates.
//!
//! Of layered properties, the last texture is used, or else the last layer.

use std::sync::Arc;

use pluck_model::asset::{AlphaMode, Color, MapSlot, Material, Smoothing};
use rustc_hash::FxHashMap;

use super::part::{Mesh, Object, Part, PropertyGroup};
use crate::lists::KeyedList;
use crate::read::builder::{ModelBuilder, PendingShape};
use crate::read::polygons::{ABSENT, Corner, Polygons};

/// The material or colour of faces.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Look {
    Plain,
    /// A base material, or the one colour of a whole mesh.
    Entry {
        group: u32,
        entry: u32,
    },
    VertexColors,
    Texture(u32),
}

/// A group, and an entry of it for each corner.
#[derive(Clone, Copy, PartialEq)]
struct Property {
    group: u32,
    entries: [u32; 3],
}

pub(super) fn add(
    mesh: &Mesh,
    object: &Object,
    part: &Part,
    node: usize,
    builder: &mut ModelBuilder,
) -> Option<PendingShape> {
    let mut has_layers = false;
    let properties = mesh.triangles.iter().map(|triangle| {
        let group = if triangle.group == ABSENT { object.group? } else { triangle.group };
        let first = if triangle.entries[0] == ABSENT { object.entry } else { triangle.entries[0] };
        let entries = triangle.entries.map(|entry| if entry == ABSENT { first } else { entry });
        let layer = top_layer(Property { group, entries }, part);
        has_layers |= layer.is_some();
        layer.or(Some(Property { group, entries }))
    });
    let properties: Vec<_> = properties.collect();
    if has_layers {
        builder.unsupported(Some(node), "of layered colours and textures, only one layer is kept");
    }
    let is_even = |property: &Option<Property>| {
        *property == properties[0] && property.is_some_and(|own| own.entries == [own.entries[0]; 3])
    };
    let has_one_color = properties.iter().all(is_even);

    // Meshes share their groups, so each takes only the entries that it uses.
    let mut polygons = Polygons::default();
    let mut places = FxHashMap::default();
    let mut faces = Vec::with_capacity(properties.len());
    for (triangle, property) in mesh.triangles.iter().zip(&properties) {
        let mut corners = triangle.positions.map(Corner::at);
        let Some(Property { group, entries }) = *property else {
            faces.push((corners, Look::Plain));
            continue;
        };
        let look = match part.groups.get(&group) {
            Some(PropertyGroup::Colors(colors)) if !has_one_color => {
                for (corner, entry) in corners.iter_mut().zip(entries) {
                    let take = || push(&mut polygons.colors, colors.get(entry as usize));
                    corner.color = *places.entry((group, entry)).or_insert_with(take);
                }
                Look::VertexColors
            }
            Some(PropertyGroup::Uvs { texture, uvs }) => {
                for (corner, entry) in corners.iter_mut().zip(entries) {
                    let take = || push(&mut polygons.uvs, uvs.get(entry as usize));
                    corner.uv = *places.entry((group, entry)).or_insert_with(take);
                }
                Look::Texture(*texture)
            }
            _ => Look::Entry { group, entry: entries[0] },
        };
        faces.push((corners, look));
    }

    polygons.positions.clone_from(&mesh.positions);
    let is_see_through = polygons.colors.iter().any(|color| color[3] < 1.0 && color[3] > 0.0);
    let mut slots = KeyedList::default();
    for (corners, look) in faces {
        let slot = slots.index_with(look, |_| material(look, is_see_through, part, node, builder));
        polygons.add_face(&corners, slot as u32, Smoothing::Unstated);
    }
    Some(PendingShape { mesh: builder.add_polygons(polygons, node, None)?, materials: slots.values.into() })
}

fn push<T: Copy>(list: &mut Vec<T>, value: Option<&T>) -> u32 {
    let Some(&value) = value else { return ABSENT };
    list.push(value);
    list.len() as u32 - 1
}

/// Of a property that has layers, the last texture or else the last layer.
fn top_layer(property: Property, part: &Part) -> Option<Property> {
    let PropertyGroup::Layers { groups, entries } = part.groups.get(&property.group)? else { return None };
    let is_texture = |group: &u32| matches!(part.groups.get(group), Some(PropertyGroup::Uvs { .. }));
    let layer = groups.iter().take(64).rposition(is_texture).or(groups.len().checked_sub(1))?;
    let in_layer = |entry: u32| {
        entries.get(entry as usize).and_then(|indices| indices.get(layer)).map_or(0, |&index| index)
    };
    Some(Property { group: groups[layer], entries: property.entries.map(in_layer) })
}

fn material(
    look: Look,
    is_see_through: bool,
    part: &Part,
    node: usize,
    builder: &mut ModelBuilder,
) -> Arc<Material> {
    let colored = |name: String, [red, green, blue, alpha]: [f32; 4]| {
        // Some exporters write an alpha of 0 for a solid colour.
        Material {
            color: Color::Srgb([red, green, blue]),
            opacity: if alpha > 0.0 { alpha } else { 1.0 },
            ..Material::named(name)
        }
    };
    let material = match look {
        Look::VertexColors if is_see_through => {
            Some(Material { alpha_mode: AlphaMode::Blend, ..colored("Vertex colours".into(), [1.0; 4]) })
        }
        Look::Plain | Look::VertexColors => return Material::plain(),
        Look::Entry { group, entry } => match part.groups.get(&group) {
            Some(PropertyGroup::Materials(list)) => {
                list.get(entry as usize).map(|base| colored(base.name.clone(), base.color))
            }
            Some(PropertyGroup::Colors(list)) => list.get(entry as usize).map(|&color| {
                let [red, green, blue, _] = color.map(|part| (part * 255.0).round() as u8);
                colored(format!("#{red:02X}{green:02X}{blue:02X}"), color)
            }),
            _ => None,
        },
        Look::Texture(id) => part.textures.get(&id).map(|texture| {
            let package = builder.source.path.join("_");
            let mut map = builder.map(MapSlot::Color, texture.part.trim_start_matches('/'), &package, node);
            map.layout.wraps = texture.wraps;
            let name = texture.part.rsplit('/').next().unwrap_or_default().to_owned();
            // A printed part has no holes where its texture is clear.
            Material { maps: vec![map], alpha_mode: AlphaMode::Opaque, ..colored(name, [1.0; 4]) }
        }),
    };
    material.map(Arc::new).unwrap_or_else(|| {
        builder.malformed(Some(node), "a triangle names a colour or a material that can't be found");
        Material::plain()
    })
}
