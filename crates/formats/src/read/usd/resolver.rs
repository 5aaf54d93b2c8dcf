//! Lets the library reach layers and textures only through [`Lookup`].

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use openusd::ar::{self, ResolvedPath};
use pluck_model::model::ProblemKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::text::{is_nested_too_deeply, tidied};
use crate::read::builder::ModelBuilder;
use crate::read::limits::{MAX_DOCUMENT_BYTES, MAX_NESTING};
use crate::read::lookup::{Lookup, is_image_ending};
use crate::read::{SourceFile, archive, files, io_error};
use crate::{Error, ErrorKind};

const BINARY_START: &[u8] = b"PXR-USDC";

/// The files of one stage.
#[derive(Default)]
pub(super) struct Layers {
    lookup: Lookup,
    /// What each path means, by the layer that states it.
    answers: FxHashMap<Question, String>,
    found: FxHashSet<PathBuf>,
    contents: FxHashMap<PathBuf, Vec<u8>>,
    /// Since they were last counted.
    new_bytes: u64,
    refusals: Vec<Error>,
    /// Why layers that are there were not read.
    denials: Vec<String>,
    /// Whether a layer has splines, which the library passes over.
    has_splines: bool,
    /// The paths of MaterialX files, as they are stated.
    pub material_x_files: BTreeSet<String>,
}

#[derive(PartialEq, Eq, Hash)]
struct Question {
    stated: String,
    named_in: Option<PathBuf>,
}

impl Layers {
    pub(super) fn new(lookup: Lookup, root: PathBuf, bytes: Vec<u8>) -> Self {
        let found = FxHashSet::from_iter([root.clone()]);
        Self { lookup, found, contents: FxHashMap::from_iter([(root, bytes)]), ..Self::default() }
    }

    /// Adds the layers that have been opened to what the limits go by.
    pub(super) fn count_bytes(&mut self, source: &SourceFile) {
        source.progress.count_bytes_opened(std::mem::take(&mut self.new_bytes));
    }

    /// Why layers could not be read. The library's own errors name no line, so the text is parsed again.
    pub(super) fn take_faults(&mut self) -> Vec<Error> {
        let mut faults = std::mem::take(&mut self.refusals);
        for (path, bytes) in self.contents.iter().filter(|(_, bytes)| !bytes.starts_with(BINARY_START)) {
            let text = tidied(bytes);
            let mut parser = openusd::usda::parser::Parser::new(&text);
            if !faults.iter().any(|fault| fault.file == *path)
                && let Err(error) = parser.parse()
            {
                let line = parser.last_error_highlight().map(|place| place.line as u64);
                let cause = error.root_cause().to_string();
                let cause =
                    cause.replace("Logos error: ()", "a character or a number that is not understood");
                let message = format!("it can't be read as USD: {cause:.300}");
                faults.push(Error { line, ..Error::new(ErrorKind::Invalid, path, message) });
            }
        }
        faults
    }

    /// Gives the builder the files to watch, and says which layers were out of reach.
    pub(super) fn hand_over(&mut self, builder: &mut ModelBuilder) {
        for message in self.denials.drain(..) {
            builder.problems.note(ProblemKind::MissingFile, builder.source.path, None, message);
        }
        for file in &self.material_x_files {
            let message = format!(
                "{file:.200} is a MaterialX file, which Pluck doesn't read; its materials are left out"
            );
            builder.unsupported(None, message);
        }
        if self.has_splines {
            let message = "values that are given as splines are left out, so things may be misplaced";
            builder.unsupported(None, message);
        }
        builder.textures.lookup.take_over(&mut self.lookup);
    }

    /// A package stands for its first layer, and `package.usdz[layer.usdc]` for that one.
    fn locate(&mut self, stated: &str, named_in: Option<&Path>) -> Option<PathBuf> {
        if self.found.contains(Path::new(stated)) {
            return Some(stated.into());
        }
        let (outer, inner) =
            ar::split_package_relative_path_outer(stated).unwrap_or((stated.into(), String::new()));
        let found = if is_image_ending(&files::ending(Path::new(&outer))) {
            self.lookup.find_image(&outer, named_in)
        } else {
            self.find_layer(&outer, named_in)
        };
        let path = files::normalized(&found?);
        if files::ending(&path) != "usdz" {
            return Some(path);
        }
        let mounted = self.lookup.storage.mount(&path);
        let package = mounted.map_err(|error| self.refusals.push(io_error(&path, &error))).ok()?;
        let entry = if inner.is_empty() { archive::first_usd_layer(&package)? } else { Path::new(&inner) };
        package.has_file(entry).then(|| path.join(entry))
    }

    fn find_layer(&mut self, stated: &str, named_in: Option<&Path>) -> Option<PathBuf> {
        if files::ending(Path::new(stated)) == "mtlx" {
            self.material_x_files.insert(stated.into());
            self.lookup.note_unused(stated, named_in);
            return None;
        }
        let found = self.lookup.find_geometry(stated, named_in);
        if found.is_none() {
            self.denials.extend(self.lookup.why_denied(stated).map(|cause| format!("{stated:.200} {cause}")));
            self.lookup.note_missing(stated, named_in);
        }
        found
    }

    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        if !self.contents.contains_key(path) {
            let bytes = self.lookup.storage.read_whole(path, MAX_DOCUMENT_BYTES)?;
            self.new_bytes += bytes.len() as u64;
            self.contents.insert(path.to_owned(), bytes);
        }
        let bytes = &self.contents[path];
        if bytes.starts_with(BINARY_START) {
            return Ok(bytes.clone());
        }
        let text = tidied(bytes);
        if is_nested_too_deeply(text.as_bytes()) {
            let message = format!("it has more than {MAX_NESTING} levels of brackets, which is the limit");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        self.has_splines |= text.contains(".spline = {");
        Ok(text.into_bytes())
    }
}

pub(super) struct Resolver(pub Rc<RefCell<Layers>>);

impl ar::Resolver for Resolver {
    /// The file's whole path, or if there is no such file what was stated.
    fn create_identifier(&self, stated: &str, anchor: Option<&ResolvedPath>) -> String {
        let mut layers = self.0.borrow_mut();
        let question =
            Question { stated: stated.into(), named_in: anchor.map(|anchor| anchor.to_path_buf()) };
        if let Some(known) = layers.answers.get(&question) {
            return known.clone();
        }
        let found =
            (!stated.is_empty()).then(|| layers.locate(stated, question.named_in.as_deref())).flatten();
        let answer = found.as_ref().map_or(stated.into(), |path| path.to_string_lossy().into_owned());
        layers.found.extend(found);
        layers.answers.insert(question, answer.clone());
        answer
    }

    fn resolve(&self, identifier: &str) -> Option<ResolvedPath> {
        self.0.borrow().found.contains(Path::new(identifier)).then(|| ResolvedPath::new(identifier))
    }

    fn resolve_for_new_asset(&self, _: &str) -> Option<ResolvedPath> {
        None
    }

    fn open_asset(&self, path: &ResolvedPath) -> io::Result<Box<dyn ar::Asset>> {
        let mut layers = self.0.borrow_mut();
        let bytes = layers.read(path).inspect_err(|error| layers.refusals.push(io_error(path, error)))?;
        Ok(Box::new(Cursor::new(bytes)))
    }

    fn get_modification_timestamp(&self, _: &str, _: &ResolvedPath) -> Option<std::time::SystemTime> {
        None
    }
}
