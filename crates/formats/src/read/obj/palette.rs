//! Matches the names that `usemtl` gives with the definitions in the libraries.
//!
//! A name is matched exactly, and failing that without regard to letter case or to `_` for a space. The first
//! definition counts.

use std::sync::Arc;

use pluck_model::asset::Material;
use pluck_model::model::ProblemKind;
use rustc_hash::FxHashMap;

use super::libraries::MaterialLibraries;
use crate::Error;
use crate::read::SourceFile;
use crate::read::charset::Charset;
use crate::read::problems::{Problems, excerpt};
use crate::read::textures::{Mention, Textures};

/// What exporters call the lack of a material. No library need define these.
const PLACEHOLDERS: [&str; 6] = ["(null)", "none", "default", "_", "null", "(none)"];

/// The materials and libraries that a file names. Materials count from 1; 0 is none.
#[derive(Default)]
pub(super) struct Palette {
    /// Whether Blender wrote the model, and so its libraries.
    pub(super) is_blenders: bool,
    materials: Names,
    libraries: Names,
}

/// Distinct names, each with the line of its first mention.
#[derive(Default)]
struct Names {
    list: Vec<(Vec<u8>, u64)>,
    numbers: FxHashMap<Vec<u8>, u32>,
}

impl Names {
    fn number_of(&mut self, name: &[u8], line: u64) -> u32 {
        if name.is_empty() {
            return 0;
        }
        self.numbers.get(name).copied().unwrap_or_else(|| {
            self.list.push((name.to_vec(), line));
            self.numbers.insert(name.to_vec(), self.list.len() as u32);
            self.list.len() as u32
        })
    }
}

impl Palette {
    pub(super) fn number_of(&mut self, material: &[u8], line: u64) -> u32 {
        self.materials.number_of(material, line)
    }

    pub(super) fn add_library(&mut self, names: &[u8], line: u64) {
        self.libraries.number_of(names, line);
    }

    pub(super) fn material_name(&self, number: u32) -> Option<&[u8]> {
        Some(&self.materials.list.get(number.checked_sub(1)? as usize)?.0)
    }

    pub(super) fn material_count(&self) -> usize {
        self.materials.list.len()
    }

    /// The text and the number of each `mtllib` line.
    pub(super) fn libraries(&self) -> &[(Vec<u8>, u64)] {
        &self.libraries.list
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.materials.list.iter().chain(&self.libraries.list).map(|(name, _)| &name[..])
    }

    /// The material for each number. `users` pairs the numbers in use with their nodes; only
    /// those materials have their textures looked for.
    pub(super) fn resolve(
        &self,
        users: impl Iterator<Item = (u32, Option<u32>)>,
        source: &SourceFile,
        charset: Charset,
        textures: &mut Textures,
        problems: &mut Problems,
    ) -> Result<Vec<Arc<Material>>, Error> {
        let mut first_users = vec![None; self.material_count() + 1];
        for (number, node) in users {
            let first = &mut first_users[number as usize];
            *first = first.or(node.map(|node| node as usize));
        }
        let libraries = MaterialLibraries::load(self, source, charset, &mut textures.lookup, problems);
        let mut materials = vec![Material::plain(); first_users.len()];
        let mut made: FxHashMap<usize, Arc<Material>> = FxHashMap::default();
        for ((raw_name, line), number) in self.materials.list.iter().zip(1..) {
            source.check_cancelled()?;
            let (name, node) = (charset.decode(raw_name), first_users[number]);
            materials[number] = match libraries.find(raw_name, &name) {
                _ if node.is_none() => continue,
                Some(index) => {
                    let make = || Arc::new(libraries.material(index, node, textures, problems));
                    made.entry(index).or_insert_with(make).clone()
                }
                None if PLACEHOLDERS.contains(&&*name.to_lowercase()) => continue,
                None => {
                    if let Some(cause) = libraries.cause_of_gaps() {
                        let message =
                            format!("material {} is not defined: {cause}", excerpt(name.as_bytes()));
                        let mention = Mention { file: source.path, line: Some(*line), node };
                        problems.add_under(cause, mention.problem(ProblemKind::MissingFile, message));
                    }
                    Arc::new(Material::named(name))
                }
            };
        }
        libraries.note_unused(|index| made.contains_key(&index), &mut textures.lookup);
        let is_clear = |material: &Arc<Material>| material.opacity == 0.0;
        if materials.iter().zip(&first_users).all(|(material, node)| node.is_none() || is_clear(material)) {
            let message = "every material is fully transparent (d 0), so all are shown as opaque";
            problems.note(ProblemKind::Malformed, source.path, None, message);
            for material in materials.iter_mut().filter(|material| is_clear(material)) {
                Arc::make_mut(material).opacity = 1.0;
            }
        }
        Ok(materials)
    }
}
