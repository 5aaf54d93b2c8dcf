//! How things look: the styles of items and of materials, their textures, and a colour for each class.

use std::sync::Arc;

use ifc_lite_core::{Token, decode_step_binary};
use pluck_mesh::cad::Paint;
use pluck_model::asset::{Image, MapSlot, Material, Phong, TextureMap, Wrap};
use rustc_hash::FxHashMap;

use super::file::{Entity, File, members};
use super::links::{from_each, pairs};
use super::placement::vector;
use crate::material::phong;
use crate::read::builder::{ModelBuilder, ROOT};
use crate::read::number::unit_interval;

/// sRGB and opacity for what has no style, by the start of its class.
const CLASS_COLOURS: [(&str, [f32; 4]); 12] = [
    ("IfcWall", [0.86, 0.85, 0.82, 1.0]),
    ("IfcSlab", [0.72, 0.72, 0.7, 1.0]),
    ("IfcRoof", [0.62, 0.4, 0.34, 1.0]),
    ("IfcWindow", [0.62, 0.78, 0.88, 0.4]),
    ("IfcPlate", [0.68, 0.76, 0.82, 1.0]),
    ("IfcDoor", [0.64, 0.48, 0.32, 1.0]),
    ("IfcFurni", [0.72, 0.6, 0.44, 1.0]),
    ("IfcBeam", [0.6, 0.62, 0.66, 1.0]),
    ("IfcColumn", [0.6, 0.62, 0.66, 1.0]),
    ("IfcSite", [0.56, 0.66, 0.46, 1.0]),
    ("IfcSpa", [0.45, 0.7, 0.85, 0.3]),
    ("", [0.78, 0.78, 0.78, 1.0]),
];

/// Each map is by the id of what is styled.
pub(super) struct Styles {
    /// The surface styles of items and of materials.
    surfaces: FxHashMap<u32, u32>,
    pub colour_maps: FxHashMap<u32, u32>,
    pub texture_maps: FxHashMap<u32, u32>,
    layers: FxHashMap<u32, u32>,
}

impl Styles {
    pub(super) fn of(file: &File) -> Self {
        let of_items =
            from_each(file, "IfcStyledItem", |styled| styled.id_at("Item").zip(surface_style(styled)));
        let of_materials = from_each(file, "IfcMaterialDefinitionRepresentation", |definition| {
            let style = definition
                .each("Representations")
                .find_map(|shown| shown.each("Items").find_map(|item| surface_style(&item)));
            definition.id_at("RepresentedMaterial").zip(style)
        });
        let by_target = |class: &str, name: &str| {
            from_each(file, class, |owner| {
                owner.ids(name).into_iter().map(|target| (target, owner.id)).collect::<Vec<_>>()
            })
        };
        let mut surfaces = FxHashMap::from_iter(of_materials);
        // A layer's style is for the items on it that have none.
        for (item, style) in pairs(file, "IfcPresentationLayerWithStyle", "AssignedItems", "LayerStyles") {
            if file.reader().entity(style).is_ok_and(|style| style.is_a("IfcSurfaceStyle")) {
                surfaces.insert(item, style);
            }
        }
        surfaces.extend(of_items);
        Self {
            surfaces,
            colour_maps: by_target("IfcIndexedColourMap", "MappedTo").into_iter().collect(),
            texture_maps: by_target("IfcIndexedTextureMap", "MappedTo").into_iter().collect(),
            layers: by_target("IfcPresentationLayerAssignment", "AssignedItems").into_iter().collect(),
        }
    }

    /// The style of an item or a material.
    pub(super) fn paint_of(&self, id: u32) -> Paint {
        Paint { id: self.surfaces.get(&id).copied().unwrap_or(0), entry: 0 }
    }

    pub(super) fn layer_of(&self, representation: &Entity) -> Option<u32> {
        [representation.id]
            .into_iter()
            .chain(representation.ids("Items"))
            .find_map(|id| self.layers.get(&id).copied())
    }
}

fn surface_style(owner: &Entity) -> Option<u32> {
    owner
        .each("Styles")
        .find_map(|style| if style.is_a("IfcSurfaceStyle") { Some(style.id) } else { surface_style(&style) })
}

/// The material for a paint, on an element of this class. Without a name of its own it has the class's.
pub(super) fn material(paint: Paint, class: &str, file: &File, builder: &mut ModelBuilder) -> Arc<Material> {
    let (_, mut colour) =
        *CLASS_COLOURS.iter().find(|(start, _)| class.starts_with(start)).expect("the last fits all");
    let (reader, mut name, mut maps) = (file.reader(), None, Vec::new());
    let style = reader.entity(paint.id).ok();
    if let Some(map) = style.as_ref().filter(|style| style.is_a("IfcIndexedColourMap")) {
        let entry = |list: Entity| {
            vector(members(members(list.value("ColourList")).get(paint.entry.checked_sub(1)? as usize)?))
        };
        if let Some(stated) = map.get("Colours").ok().and_then(entry) {
            colour = stated.extend(map.optional_number("Opacity").unwrap_or(1.0)).as_vec4().into();
        }
    } else if let Some(style) = &style {
        name = style.text("Name");
        for part in style.each("Styles") {
            if let Ok(stated) = part.get("SurfaceColour") {
                let [red, green, blue] =
                    ["Red", "Green", "Blue"].map(|name| stated.optional_number(name).unwrap_or(0.8));
                colour = [red, green, blue, 1.0 - part.optional_number("Transparency").unwrap_or(0.0)]
                    .map(|part| part as f32);
            }
            maps.extend(part.each("Textures").find_map(|texture| texture_map(&texture, builder)));
        }
    }
    let [red, green, blue, opacity] = colour.map(unit_interval);
    maps.truncate(1);
    let mut material = phong::read(
        name.as_deref().unwrap_or(class),
        Phong { color: [red, green, blue], ..Phong::default() },
        maps,
    );
    phong::follow_habits(&mut material);
    // Glass that is stated as wholly clear must still be seen.
    Arc::new(Material { opacity: opacity.max(0.1), ..material })
}

fn texture_map(texture: &Entity, builder: &mut ModelBuilder) -> Option<TextureMap> {
    let mut map = match texture.text("URLReference").or(texture.text("UrlReference")) {
        Some(url) => builder.map(MapSlot::Color, &url, builder.source.path, ROOT),
        None => {
            let ending = texture.text("RasterFormat").unwrap_or("png".into()).to_ascii_lowercase();
            let ending = if ending.chars().all(char::is_alphanumeric) { &ending } else { "png" };
            let name = format!("texture-{}.{ending}", texture.id);
            let bytes = binary(texture.value("RasterCode")).or_else(|| png_of_pixels(texture))?;
            TextureMap::new(MapSlot::Color, &name, Some(Arc::new(Image::new(&name, bytes))))
        }
    };
    map.layout.wraps =
        ["RepeatS", "RepeatT"].map(|name| if texture.flag(name) { Wrap::Repeat } else { Wrap::Clamp });
    builder.will_draw(&map, ROOT);
    Some(map)
}

fn binary(value: &Token) -> Option<Vec<u8>> {
    if let Token::Binary(digits) = value { decode_step_binary(digits) } else { None }
}

/// The rows of an `IfcPixelTexture` run from the bottom up.
fn png_of_pixels(texture: &Entity) -> Option<Vec<u8>> {
    let rgba = |pixel: &Token| match binary(pixel)?[..] {
        [grey] => Some([grey, grey, grey, 255]),
        [grey, alpha] => Some([grey, grey, grey, alpha]),
        [red, green, blue] => Some([red, green, blue, 255]),
        ref all => all.try_into().ok(),
    };
    let pixels = members(texture.value("Pixel")).iter().map(rgba).collect::<Option<Vec<_>>>()?;
    let [width, height] = ["Width", "Height"].map(|name| texture.optional_number(name).unwrap_or(0.0) as u32);
    let image = image::RgbaImage::from_raw(width, height, pixels.into_flattened())?;
    let mut png = std::io::Cursor::new(Vec::new());
    image::imageops::flip_vertical(&image).write_to(&mut png, image::ImageFormat::Png).ok()?;
    Some(png.into_inner())
}
