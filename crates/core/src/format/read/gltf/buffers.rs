//! The bytes behind a document: the GLB's own chunk, `data:` URIs and files beside it.

use std::borrow::Cow;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use rustc_hash::FxHashMap;

use super::document::Document;
use crate::format::read::limits::{MAX_GLTF_BYTES, gltf_allowance};
use crate::format::read::lookup::Lookup;
use crate::format::read::problems::Problems;
use crate::format::read::{Source, files};
use crate::model::ProblemKind;

pub(super) struct Buffers<'a> {
    document: &'a Document,
    contents: Vec<Cow<'a, [u8]>>,
    /// For each buffer, its place in `contents`. Buffers that name one file share it.
    places: Vec<Option<usize>>,
}

impl<'a> Buffers<'a> {
    pub(super) fn load(
        document: &'a Document,
        binary_chunk: Option<&'a [u8]>,
        source: &Source,
        lookup: &mut Lookup,
        problems: &mut Problems,
    ) -> Self {
        let mut contents: Vec<_> = binary_chunk.map(Cow::Borrowed).into_iter().collect();
        let mut by_file = FxHashMap::<PathBuf, usize>::default();
        let mut load = |uri: &str| {
            let bytes = if is_data(uri) {
                decode_data(uri).ok_or("the data: URI of a buffer is damaged")?
            } else {
                let path = lookup.find(uri, None);
                let path = path
                    .ok_or_else(|| format!("buffer {uri} not found; {}", lookup.places_tried(uri, None)))?;
                let path = path.canonicalize().unwrap_or(path);
                if let Some(&place) = by_file.get(&path) {
                    return Ok(place);
                }
                let bytes = files::read_whole(&path, MAX_GLTF_BYTES);
                let bytes = bytes.map_err(|error| format!("buffer {uri} could not be read: {error}"))?;
                by_file.insert(path, contents.len());
                bytes
            };
            contents.push(Cow::Owned(bytes));
            Ok::<_, String>(contents.len() - 1)
        };
        let places = document.buffers.iter().enumerate().map(|(index, buffer)| match &buffer.uri {
            None => binary_chunk.filter(|_| index == 0).map(|_| 0),
            Some(uri) => load(uri)
                .map_err(|message| problems.note(ProblemKind::MissingFile, source.path, None, message))
                .ok(),
        });
        let places = places.collect();
        Self { document, contents, places }
    }

    /// The bytes of a buffer view, and its stride if it states one.
    pub(super) fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), &'static str> {
        let view =
            self.document.buffer_views.get(index).ok_or("it names a buffer view that doesn't exist")?;
        let place = self.places.get(view.buffer.value()).copied().flatten().ok_or("its buffer is missing")?;
        let start = view.byte_offset.map_or(0, |offset| offset.0) as usize;
        let bytes =
            self.contents[place].get(start..).and_then(|rest| rest.get(..view.byte_length.0 as usize));
        let bytes = bytes.ok_or("its data lies past the end of the buffer; the file may be cut off")?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }

    /// See [`gltf_allowance`].
    pub(super) fn allowance(&self) -> usize {
        gltf_allowance(self.contents.iter().map(|bytes| bytes.len()).sum())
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
