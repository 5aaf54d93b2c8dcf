//! Matches the names that `usemtl` gives with the definitions in the libraries.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::asset::Material;
use crate::format::Error;
use crate::format::read::charset::Charset;
use crate::format::read::limits::MAX_LIBRARY_BYTES;
use crate::format::read::lookup::{Lookup, loose};
use crate::format::read::mtl::{self, Definition, without_comment};
use crate::format::read::problems::{Problems, excerpt};
use crate::format::read::textures::{Mention, Textures};
use crate::format::read::{Source, files, sniff};
use crate::model::{Problem, ProblemKind};

/// What exporters call the lack of a material. No library need define these.
const PLACEHOLDERS: [&str; 6] = ["(null)", "none", "default", "_", "null", "(none)"];

/// The materials and libraries that a file names. Materials count from 1; 0 is none.
#[derive(Default)]
pub(super) struct Palette {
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

    pub(super) fn material_count(&self) -> usize {
        self.materials.list.len()
    }

    pub(super) fn library_count(&self) -> usize {
        self.libraries.list.len()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.materials.list.iter().chain(&self.libraries.list).map(|(name, _)| &name[..])
    }

    /// The material for each number. `wearers` pairs the numbers in use with their nodes; only
    /// those materials have their textures looked for.
    pub(super) fn resolve(
        &self,
        wearers: impl Iterator<Item = (u32, Option<u32>)>,
        source: &Source,
        charset: Charset,
        textures: &mut Textures,
        problems: &mut Problems,
    ) -> Result<Vec<Arc<Material>>, Error> {
        let mut first_wearers = vec![None; self.material_count() + 1];
        for (number, node) in wearers {
            let first = &mut first_wearers[number as usize];
            *first = first.or(node.map(|node| node as usize));
        }
        let shelf = self.load_libraries(source, charset, &mut textures.lookup, problems);
        let mut materials = vec![Material::plain(); first_wearers.len()];
        let mut made: FxHashMap<usize, Arc<Material>> = FxHashMap::default();
        for (((raw_name, line), material), &node) in
            self.materials.list.iter().zip(&mut materials[1..]).zip(&first_wearers[1..])
        {
            let name = charset.decode(raw_name);
            source.check_cancelled()?;
            match shelf.find(raw_name, &name) {
                _ if node.is_none() => {}
                Some(index) => {
                    let make = || Arc::new(shelf.dress(index, node, textures, problems));
                    *material = made.entry(index).or_insert_with(make).clone();
                }
                None if PLACEHOLDERS.contains(&&*name.to_lowercase()) => {}
                None => {
                    if !shelf.is_incomplete {
                        let place = if shelf.paths.is_empty() {
                            "the file names no library"
                        } else {
                            "no library has it"
                        };
                        let message =
                            format!("material {} is not defined: {place}", excerpt(name.as_bytes()));
                        let mention = Mention { file: source.path, line: Some(*line), node };
                        problems.add_under(place, mention.problem(ProblemKind::MissingFile, message));
                    }
                    *material = Arc::new(Material::named(name));
                }
            }
        }
        let worn = || materials.iter().zip(&first_wearers).filter(|(_, node)| node.is_some());
        if worn().all(|(material, _)| material.opacity == 0.0) {
            let message = "every material is fully transparent (d 0), so all are shown as opaque";
            problems.note(ProblemKind::Malformed, source.path, None, message);
            materials
                .iter_mut()
                .filter(|material| material.opacity == 0.0)
                .for_each(|material| Arc::make_mut(material).opacity = 1.0);
        }
        Ok(materials)
    }

    fn load_libraries(
        &self,
        source: &Source,
        charset: Charset,
        lookup: &mut Lookup,
        problems: &mut Problems,
    ) -> Shelf {
        let mut shelf = Shelf::default();
        let legacy_names: Vec<_> = self.names().filter(|name| !name.is_ascii()).take(100).collect();
        let mut missing = Vec::new();
        let mut found = Vec::new();
        for (names, line) in &self.libraries.list {
            for (name, path) in find_libraries(&charset.decode(names), lookup) {
                match path {
                    Some(path) => found.push((path, Some(*line))),
                    None => missing.push((name, *line)),
                }
            }
        }
        // A model and its library are often renamed together, without a change to the text.
        let wants_namesake = found.is_empty() && self.material_count() > 0;
        let namesake = wants_namesake.then(|| lookup.find(&format!("{}.mtl", source.stem()), None)).flatten();
        for (name, line) in missing {
            let instead = namesake.as_ref().map(|path| format!("; {} is used instead", path.display()));
            let places = lookup.places_tried(&name, None);
            let message =
                format!("material library {name} not found; {places}{}", instead.unwrap_or_default());
            problems.add(Problem::new(ProblemKind::MissingFile, source.path, Some(line), message));
            shelf.is_incomplete = true;
        }
        let mut seen = FxHashSet::default();
        for (path, line) in found.into_iter().chain(namesake.map(|path| (path, None))) {
            if !seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                continue;
            }
            let bytes = files::read_whole(&path, MAX_LIBRARY_BYTES).map_err(|error| error.to_string());
            match bytes.and_then(|bytes| {
                sniff::foreign(&bytes).map_or(Ok(bytes), |what| Err(format!("it seems to be {what}")))
            }) {
                Ok(bytes) => shelf.add(mtl::parse(&bytes, &path, &legacy_names, problems), path),
                Err(cause) => {
                    let message = format!("material library {} could not be read: {cause}", path.display());
                    problems.add(Problem::new(ProblemKind::MissingFile, source.path, line, message));
                    shelf.is_incomplete = true;
                }
            }
        }
        shelf
    }
}

/// Spaces part the names on an `mtllib` line, but may also stand within one.
fn find_libraries(line: &str, lookup: &mut Lookup) -> Vec<(String, Option<PathBuf>)> {
    const MOST_WORDS: usize = 1000;
    let line = without_comment(line);
    let words: Vec<_> = line.split_inclusive(char::is_whitespace).take(MOST_WORDS).collect();
    let ends_name = |word: &&str| word.trim_end().trim_end_matches('"').to_lowercase().ends_with(".mtl");
    let names: Vec<_> =
        words.split_inclusive(ends_name).map(|words| words.concat().trim().to_owned()).collect();
    // Searching for the whole line would find its last name alone, if that has a folder.
    if let Some(path) = lookup.find(line, None).filter(|_| names.len() == 1 || !line.contains(['/', '\\'])) {
        return vec![(line.to_owned(), Some(path))];
    }
    let mut libraries = Vec::new();
    for name in names {
        let path = lookup.find(&name, None).or_else(|| lookup.find(&format!("{name}.mtl"), None));
        let alone = |word: &str| Some((word.to_owned(), Some(lookup.find(word, None)?)));
        let apart: Option<Vec<_>> =
            if path.is_none() { name.split_whitespace().map(alone).collect() } else { None };
        libraries.extend(apart.unwrap_or_else(|| vec![(name, path)]));
    }
    libraries
}

/// The definitions of all the libraries. Of two with one name, the first counts.
#[derive(Default)]
struct Shelf {
    paths: Vec<PathBuf>,
    /// Each with the index of its library's path.
    definitions: Vec<(Definition, usize)>,
    by_raw_name: FxHashMap<Vec<u8>, usize>,
    by_loose_name: FxHashMap<String, usize>,
    /// A library is missing, which explains any material that is.
    is_incomplete: bool,
}

impl Shelf {
    fn add(&mut self, definitions: Vec<Definition>, path: PathBuf) {
        for definition in definitions {
            self.by_raw_name.entry(definition.raw_name.clone()).or_insert(self.definitions.len());
            self.by_loose_name.entry(loose_name(&definition.material.name)).or_insert(self.definitions.len());
            self.definitions.push((definition, self.paths.len()));
        }
        self.paths.push(path);
    }

    fn find(&self, raw_name: &[u8], name: &str) -> Option<usize> {
        self.by_raw_name.get(raw_name).or_else(|| self.by_loose_name.get(&loose_name(name))).copied()
    }

    /// The material of a definition, with its images.
    fn dress(
        &self,
        index: usize,
        node: Option<usize>,
        textures: &mut Textures,
        problems: &mut Problems,
    ) -> Material {
        let (definition, library) = &self.definitions[index];
        let mut material = definition.material.clone();
        let drawn = definition.drawn_maps();
        for (index, (map, line)) in definition.maps.iter().enumerate() {
            let mention = Mention { file: &self.paths[*library], line: Some(*line), node };
            let mut map = map.clone();
            textures.attach(&mut map, mention, problems);
            let slots = [&mut material.color_map, &mut material.opacity_map, &mut material.normal_map];
            match slots.into_iter().zip(drawn).find(|(_, chosen)| *chosen == Some(index)) {
                Some((slot, _)) => textures.will_draw(slot.insert(map), mention),
                None => material.other_maps.push(map),
            }
        }
        material
    }
}

fn loose_name(name: &str) -> String {
    loose(without_comment(name).trim_matches('"'))
}
