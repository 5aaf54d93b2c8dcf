//! The bytes behind a document: the GLB's own chunk, `data:` URIs and files beside it.

use std::borrow::Cow;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use pluck_model::model::ProblemKind;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::meshopt::Compressed;
use super::schema::GltfJson;
use crate::read::limits::{MAX_DOCUMENT_BYTES, gltf_allowance};
use crate::read::lookup::Lookup;
use crate::read::problems::Problems;
use crate::read::{SourceFile, files, zeros};

/// Any bytes can be a buffer, so only its name tells it from a document that lies beside the model.
const BUFFER_ENDINGS: &[&str] = &["bin", "glbin", "glbuf", "glb", "drc", "buf", "data", "dat", "raw", ""];

pub(super) struct Buffers<'a> {
    document: &'a GltfJson,
    contents: Vec<Cow<'a, [u8]>>,
    /// For each buffer, its place in `contents`. Buffers that name one file share it.
    places: Vec<Option<usize>>,
    /// The views that meshopt compressed, by their index.
    unpacked: FxHashMap<usize, Result<Vec<u8>, &'static str>>,
}

impl<'a> Buffers<'a> {
    pub(super) fn load(
        document: &'a GltfJson,
        binary_chunk: Option<&'a [u8]>,
        source: &SourceFile,
        lookup: &mut Lookup,
        problems: &mut Problems,
    ) -> Self {
        let mut contents: Vec<_> = binary_chunk.map(Cow::Borrowed).into_iter().collect();
        let mut by_file = FxHashMap::<PathBuf, usize>::default();
        let mut load = |uri: &str| {
            let bytes = if is_data(uri) {
                decode_data(uri).ok_or("the data: URI of a buffer is damaged")?
            } else {
                let path = lookup.find_geometry(uri, None);
                let path = path.ok_or_else(|| format!("buffer {uri} {}", lookup.why_missing(uri, None)))?;
                let path = source.storage.identity(&path);
                if !BUFFER_ENDINGS.contains(&&*files::ending(&path)) {
                    return Err(format!("buffer {uri} is not read, since its name doesn't end in .bin"));
                }
                if let Some(&place) = by_file.get(&path) {
                    return Ok(place);
                }
                let bytes = source.storage.read_whole(&path, MAX_DOCUMENT_BYTES);
                let bytes = bytes.map_err(|error| format!("buffer {uri} could not be read: {error}"))?;
                by_file.insert(path, contents.len());
                bytes
            };
            contents.push(Cow::Owned(bytes));
            Ok::<_, String>(contents.len() - 1)
        };
        let places = document.buffers.iter().enumerate().map(|(index, buffer)| match &buffer.uri {
            // Such a buffer is only for readers that can't unpack the others.
            _ if Compressed::is_fallback(buffer) => None,
            None => binary_chunk.filter(|_| index == 0).map(|_| 0),
            Some(uri) => load(uri)
                .map_err(|message| problems.note(ProblemKind::MissingFile, source.path, None, message))
                .ok(),
        });
        let places = places.collect();
        let mut buffers = Self { document, contents, places, unpacked: FxHashMap::default() };
        buffers.unpacked = buffers.unpack_views();
        buffers
    }

    fn unpack_views(&self) -> FxHashMap<usize, Result<Vec<u8>, &'static str>> {
        let views = self.document.buffer_views.iter().enumerate();
        let compressed: Vec<_> =
            views.filter_map(|(index, view)| Some((index, Compressed::of(view)?))).collect();
        let total =
            compressed.iter().fold(0_usize, |total, (_, view)| total.saturating_add(view.unpacked_length()));
        let fits = total <= self.compressed_allowance();
        let unpack = |view: &Compressed| {
            if !fits {
                return Err("its compressed data claims to be larger than the limit");
            }
            view.unpack(self.slice(view.buffer, view.byte_offset, view.byte_length)?)
        };
        compressed.par_iter().map(|(index, view)| (*index, unpack(view))).collect()
    }

    /// The bytes of a buffer view, and its stride if it states one.
    pub(super) fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), &'static str> {
        let view =
            self.document.buffer_views.get(index).ok_or("it names a buffer view that doesn't exist")?;
        let bytes = match self.unpacked.get(&index) {
            Some(unpacked) => unpacked.as_deref().map_err(|&cause| cause)?,
            None => self.slice(view.buffer, view.byte_offset, view.byte_length)?,
        };
        Ok((bytes, view.byte_stride.filter(|&stride| stride > 0)))
    }

    fn slice(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8], &'static str> {
        let place = self.places.get(buffer).copied().flatten().ok_or("its buffer is missing")?;
        let bytes = self.contents[place].get(offset..).and_then(|rest| rest.get(..length));
        bytes.ok_or("its data lies past the end of the buffer; the file may be cut off")
    }

    /// For each buffer that ends in a long run of zeros, where that starts.
    pub(super) fn zero_tails(&self) -> Vec<Option<usize>> {
        let tails: Vec<_> = self.contents.iter().map(|bytes| zeros::start_of_tail(bytes)).collect();
        self.places.iter().map(|place| tails[(*place)?]).collect()
    }

    /// See [`gltf_allowance`].
    pub(super) fn allowance(&self) -> usize {
        let unpacked = self.unpacked.values().flatten().map(Vec::len);
        gltf_allowance(self.contents.iter().map(|bytes| bytes.len()).chain(unpacked).sum())
    }

    /// The allowance for what Draco or meshopt makes of the data. A regular grid shrinks a thousandfold.
    pub(super) fn compressed_allowance(&self) -> usize {
        self.allowance().saturating_mul(64)
    }
}

pub(super) fn is_data(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

pub(super) fn decode_data(uri: &str) -> Option<Vec<u8>> {
    let (kind, data) = uri.split_once(',')?;
    let mut data: Vec<_> = percent_encoding::percent_decode_str(data).collect();
    if !kind.ends_with(";base64") {
        return Some(data);
    }
    data.retain(|&byte| byte != b'=' && !byte.is_ascii_whitespace());
    STANDARD_NO_PAD.decode(data).ok()
}
