//! The material library.
//!
//! Different materials with one name get `-2`, `-3` and so on. Geometry without a material gets one named
//! `default`, if other geometry has any.

use std::io;
use std::sync::Arc;

use glam::Vec2;
use pluck_model::asset::{Factor, Image, MapSlot, Material, Phong, TextureMap, distinct};
use rustc_hash::{FxHashMap, FxHashSet};

use super::maps::{MapStatement, MapStatements, is_word, missing_path};
use super::text::{one_line, push_numbers, statement_name};
use crate::material::phong;
use crate::output::Job;

/// Statements that are not copied from a material's extras: they would start another material,
/// load or run a file, or contradict the values that are written.
const NOT_COPIED: [&str; 10] = ["newmtl", "mtllib", "call", "csh", "kd", "ks", "ke", "ns", "d", "tr"];

/// It is empty if nothing has a material, in which case the OBJ names none.
pub(super) struct Library<'a> {
    definitions: Vec<Definition<'a>>,
    /// Indices of the definitions, by the material's address.
    places: FxHashMap<usize, usize>,
}

struct Definition<'a> {
    name: String,
    material: &'a Material,
    phong: Phong,
    is_exact: bool,
    maps: Vec<MapStatement>,
}

impl<'a> Library<'a> {
    pub(super) fn of(mut materials: &[&'a Arc<Material>], job: &mut Job) -> io::Result<Self> {
        if materials.iter().all(|&material| *material == Material::plain()) {
            materials = &[];
        }
        let (mut definitions, mut statements) = (Vec::new(), MapStatements::default());
        for (&material, name) in materials.iter().zip(unique_names(materials)) {
            job.report_progress(0.0)?;
            let phong::Written { phong, is_exact, .. } = phong::write(material);
            definitions.push(Definition {
                name,
                material,
                phong,
                is_exact,
                maps: statements.of(material, is_exact, job)?,
            });
        }
        let places = materials.iter().map(|material| Arc::as_ptr(material).addr()).zip(0..).collect();
        Ok(Self { definitions, places })
    }

    /// The argument of `usemtl`.
    pub(super) fn name(&self, material: &Arc<Material>) -> Option<&str> {
        self.places.get(&Arc::as_ptr(material).addr()).map(|&place| &*self.definitions[place].name)
    }

    fn maps(&self) -> impl Iterator<Item = &TextureMap> {
        self.definitions.iter().flat_map(|definition| &definition.maps).map(|statement| &statement.map)
    }

    pub(super) fn image_bytes(&self) -> u64 {
        distinct(self.maps().flat_map(|map| &map.image)).map(|image| image.bytes().len() as u64).sum()
    }

    /// The file names of the textures that are named but not copied.
    pub(super) fn missing_files(&self) -> impl Iterator<Item = String> {
        let missing = self.maps().filter(|map| map.image.is_none());
        missing.map(|map| missing_path(map).rsplit('/').next().unwrap_or_default().to_owned())
    }

    /// The library's text. `file_of` gives the name of an image's file.
    pub(super) fn statements(
        &self,
        mut file_of: impl FnMut(&Image) -> io::Result<String>,
    ) -> io::Result<Vec<u8>> {
        let mut out = Vec::new();
        for Definition { name, material, phong, is_exact, maps } in &self.definitions {
            out.extend(format!("\nnewmtl {name}").bytes());
            if *is_exact {
                out.extend(b"\n# pluck:exact");
            }
            push_factors(&mut out, material, phong);
            for MapStatement { keyword, map, is_alias } in maps {
                let file =
                    map.image.as_ref().map_or_else(|| Ok(missing_path(map)), |image| file_of(image))?;
                if *is_alias {
                    out.extend(b"\n# pluck:alias");
                }
                out.extend(format!("\n{keyword}").bytes());
                push_options(&mut out, map);
                out.extend(format!(" {file}").bytes());
                // Several readers take `-clamp on` for a part of the file's name.
                if map.layout.is_clamped() && !is_alias {
                    out.extend(b"\n# pluck:clamp");
                }
            }
            out.push(b'\n');
        }
        Ok(out)
    }
}

/// The first material with a name keeps it. Some readers ignore letter case.
fn unique_names(materials: &[&Arc<Material>]) -> Vec<String> {
    let wanted: Vec<_> = materials.iter().map(|material| statement_name(&material.name, "default")).collect();
    let mut taken: FxHashSet<_> = wanted.iter().map(|name| name.to_lowercase()).collect();
    let mut uses = FxHashMap::<String, usize>::default();
    let unique = wanted.into_iter().map(|name| {
        let uses = uses.entry(name.to_lowercase()).or_default();
        loop {
            *uses += 1;
            if *uses == 1 {
                return name;
            }
            let numbered = format!("{name}-{uses}");
            if taken.insert(numbered.to_lowercase()) {
                return numbered;
            }
        }
    });
    unique.collect()
}

fn push_factors(out: &mut Vec<u8>, material: &Material, phong: &Phong) {
    if phong.is_linear {
        // Blender and assimp take the numbers for linear light, which is what their file stated.
        out.extend(b"\n# pluck:linear");
    }
    push_numbers(out, "\nKd", &phong.color);
    push_numbers(out, "\nKs", &phong.specular);
    push_numbers(out, "\nNs", &[phong.shininess]);
    push_numbers(out, "\nKe", &phong.emission);
    // glTF often states glass by its transmission alone.
    push_numbers(out, "\nd", &[material.opacity * (1.0 - 0.7 * material.factor(Factor::Transmission))]);
    for statement in phong.statements.iter().map(|statement| one_line(statement)) {
        let keyword = statement.split(' ').next().unwrap_or_default().to_ascii_lowercase();
        if is_word(&keyword) && !NOT_COPIED.contains(&&*keyword) && !phong::names_image(&keyword) {
            out.extend(format!("\n{statement}").bytes());
        }
    }
}

fn push_options(out: &mut Vec<u8>, map: &TextureMap) {
    let plain = |letter: char| letter.is_ascii_alphanumeric() || " _-+.".contains(letter);
    if map.remainder.options.starts_with('-') && map.remainder.options.chars().all(plain) {
        out.extend(format!(" {}", map.remainder.options).bytes());
    }
    if map.layout.scale != Vec2::ONE {
        push_numbers(out, " -s", &[map.layout.scale.x, map.layout.scale.y, 1.0]);
    }
    if map.layout.offset != Vec2::ZERO {
        push_numbers(out, " -o", &[map.layout.offset.x, map.layout.offset.y, 0.0]);
    }
    if map.strength != 1.0 && map.slot != Some(MapSlot::Occlusion) {
        push_numbers(out, " -bm", &[map.strength]);
    }
}
