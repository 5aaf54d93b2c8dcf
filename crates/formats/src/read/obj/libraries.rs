//! Finds and reads the material libraries of a model.

use std::path::{Path, PathBuf};

use pluck_model::asset::{Material, TextureMap};
use pluck_model::model::{Problem, ProblemKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::palette::Palette;
use crate::read::charset::Charset;
use crate::read::limits::MAX_LIBRARY_BYTES;
use crate::read::lookup::{Lookup, loose};
use crate::read::mtl::{self, Definition, without_comment};
use crate::read::problems::Problems;
use crate::read::textures::{Mention, Textures};
use crate::read::{SourceFile, files, foreign};

/// The definitions of all the libraries. Of two with one name, the first counts.
#[derive(Default)]
pub(super) struct MaterialLibraries {
    paths: Vec<PathBuf>,
    /// Each with the index of its library's path.
    definitions: Vec<(Definition, usize)>,
    by_raw_name: FxHashMap<Vec<u8>, usize>,
    by_loose_name: FxHashMap<String, usize>,
    is_incomplete: bool,
}

impl MaterialLibraries {
    /// Reads the libraries that `palette` names.
    pub(super) fn load(
        palette: &Palette,
        source: &SourceFile,
        charset: Charset,
        lookup: &mut Lookup,
        problems: &mut Problems,
    ) -> Self {
        let (mut found, mut missing) = (Vec::new(), Vec::new());
        for (names, line) in palette.libraries() {
            for (name, path) in find_libraries(&charset.decode(names), lookup) {
                match path {
                    Some(path) => found.push((path, Some(*line))),
                    None => missing.push((name, *line)),
                }
            }
        }
        // A model and its library are often renamed together, without a change to the text.
        let wants_namesake = found.is_empty() && palette.material_count() > 0;
        let namesake = wants_namesake.then(|| lookup.find(&format!("{}.mtl", source.stem()), None)).flatten();
        let instead =
            namesake.as_ref().map(|path| format!("; {} is used instead", path.display())).unwrap_or_default();
        let mut libraries = Self { is_incomplete: !missing.is_empty(), ..Self::default() };
        for (name, line) in missing {
            let message = format!("material library {name} {}{instead}", lookup.why_missing(&name, None));
            problems.add(Problem::new(ProblemKind::MissingFile, source.path, Some(line), message));
        }

        found.extend(namesake.map(|path| (path, None)));
        let mut seen = FxHashSet::default();
        found.retain(|(path, _)| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
        let legacy_names: Vec<_> = palette.names().filter(|name| !name.is_ascii()).take(100).collect();
        for (path, line) in found {
            match read_library(&path, source) {
                Ok(bytes) => libraries
                    .add(mtl::parse(&bytes, &path, &legacy_names, palette.is_blenders, problems), path),
                Err(cause) => {
                    let message = format!("material library {} could not be read: {cause}", path.display());
                    problems.add(Problem::new(ProblemKind::MissingFile, source.path, line, message));
                    libraries.is_incomplete = true;
                }
            }
        }
        libraries
    }

    /// Why a material is not here, unless a missing library has explained that already.
    pub(super) fn cause_of_gaps(&self) -> Option<&'static str> {
        let cause = if self.paths.is_empty() { "the file names no library" } else { "no library has it" };
        (!self.is_incomplete).then_some(cause)
    }

    fn add(&mut self, definitions: Vec<Definition>, path: PathBuf) {
        for definition in definitions {
            self.by_raw_name.entry(definition.raw_name.clone()).or_insert(self.definitions.len());
            self.by_loose_name.entry(loose_name(&definition.name)).or_insert(self.definitions.len());
            self.definitions.push((definition, self.paths.len()));
        }
        self.paths.push(path);
    }

    pub(super) fn find(&self, raw_name: &[u8], name: &str) -> Option<usize> {
        self.by_raw_name.get(raw_name).or_else(|| self.by_loose_name.get(&loose_name(name))).copied()
    }

    pub(super) fn color(&self, index: usize) -> [f32; 3] {
        let stated = &self.definitions[index].0.phong;
        crate::material::phong::color(stated, stated.color).srgb()
    }

    /// Tells `lookup` of the maps of the definitions that no face uses.
    pub(super) fn note_unused(&self, is_used: impl Fn(usize) -> bool, lookup: &mut Lookup) {
        let unused = self.definitions.iter().enumerate().filter(|&(index, _)| !is_used(index));
        for (_, (definition, library)) in unused {
            for (map, _) in &definition.maps {
                lookup.note_unused(&map.path, Some(&self.paths[*library]));
            }
        }
    }

    /// The material of a definition, with its images.
    pub(super) fn material(
        &self,
        index: usize,
        node: Option<usize>,
        textures: &mut Textures,
        problems: &mut Problems,
    ) -> Material {
        let (definition, library) = &self.definitions[index];
        let with_image = |(map, line): &(TextureMap, u64)| {
            let mention = Mention { file: &self.paths[*library], line: Some(*line), node };
            let mut map = map.clone();
            textures.attach(&mut map, mention, problems);
            if map.slot.is_some() {
                textures.will_draw(&map, mention);
            }
            map
        };
        definition.material(definition.maps.iter().map(with_image).collect())
    }
}

fn loose_name(name: &str) -> String {
    loose(without_comment(name).trim_matches('"'))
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

fn read_library(path: &Path, source: &SourceFile) -> Result<Vec<u8>, String> {
    let bytes = source.storage.read_whole(path, MAX_LIBRARY_BYTES).map_err(|error| error.to_string())?;
    if let Some(what) = foreign::by_content(&bytes) {
        return Err(format!("it seems to be {what}"));
    }
    // Problems quote the lines that they are about, which must not be those of any text file.
    let is_named_as_one = files::ending(&source.storage.identity(path)) == "mtl";
    if !is_named_as_one && memchr::memmem::find(&bytes, b"newmtl").is_none() {
        return Err("it is not a material library".into());
    }
    Ok(bytes)
}
