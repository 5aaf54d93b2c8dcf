//! A finished document as files.
//!
//! The buffer of a `.gltf` gets a name that no file has yet. That of the previous export to the same name is
//! then removed, unless a copy of that file names it.

use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use pluck_model::model::Model;
use serde_json::{Value, json};

use super::buffers::Packed;
use super::document::{GltfDocument, WrittenImage, find_extensions};
use crate::output::{Job, Staged, link_target};
use crate::write::Sizes;
use crate::write::export::Export;
use crate::write::side_files::{SideFiles, file_stem, head_of, numbered_name};
use crate::{ErrorKind, GENERATOR};

const ESCAPED_IN_URIS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
/// The buffers are listed within this many bytes of the start of a `.gltf` that Pluck wrote.
const HEAD: usize = 1 << 20;

pub fn write_glb(model: &Model, job: &mut Job) -> io::Result<Sizes> {
    let export = Export::for_gltf(model, job)?;
    let staged = (!job.is_preview).then(|| Staged::replacing(job.path)).transpose()?;
    let mut document = super::build(&export, job)?;
    let mut packed = std::mem::take(&mut document.accessors.views).pack(job.options.meshopt)?;

    let (mut images, data_length) = (Vec::new(), packed.length);
    for WrittenImage { image, json } in &document.images {
        images.push(with_member(json, "bufferView", packed.json.len().into()));
        packed
            .json
            .push(json!({ "buffer": 0, "byteOffset": packed.length, "byteLength": image.bytes().len() }));
        packed.length += image.bytes().len().next_multiple_of(4);
    }
    let body = json_after_asset(&document, &packed, None, images);
    let json_length = (asset_json(&document, export.marks(0)).len() + body.len()).next_multiple_of(4);
    let total = 20 + json_length + if packed.length > 0 { 8 + packed.length } else { 0 };
    let too_large = |_| {
        let message = "the scene needs more than the 4 GiB that a GLB can hold; a .gltf can hold it";
        job.refusal(ErrorKind::TooLarge, message)
    };
    let word = |length: usize| u32::try_from(length).map(u32::to_le_bytes).map_err(too_large);
    let header = [*b"glTF", 2u32.to_le_bytes(), word(total)?, word(json_length)?, *b"JSON"].concat();
    let sizes = sizes(total, packed.mesh_bytes, packed.length - data_length);
    let Some(staged) = staged else { return Ok(sizes) };

    let mut out = io::BufWriter::new(staged);
    let start = asset_json(&document, export.marks(total as u64));
    let padding = &b"   "[..json_length - start.len() - body.len()];
    [&header, start.as_bytes(), body.as_bytes(), padding]
        .iter()
        .try_for_each(|bytes| out.write_all(bytes))?;
    if packed.length > 0 {
        out.write_all(&[word(packed.length)?, *b"BIN\0"].concat())?;
    }
    let pieces = packed
        .pieces
        .iter()
        .map(Vec::as_slice)
        .chain(document.images.iter().map(|written| written.image.bytes()));
    for bytes in pieces {
        job.report_progress(0.9)?;
        out.write_all(bytes)?;
        out.write_all(&[0; 3][..bytes.len().next_multiple_of(4) - bytes.len()])?;
    }
    let synced = out.into_inner()?.sync()?;
    job.report_progress(1.0)?;
    synced.commit()?;
    Ok(sizes)
}

/// The buffer gets a name that is free, so renaming the `.gltf` switches from one whole export to
/// the next. The buffer of the export before is then removed.
pub fn write_gltf(model: &Model, job: &mut Job) -> io::Result<Sizes> {
    let export = Export::for_gltf(model, job)?;
    let staged = (!job.is_preview).then(|| Staged::replacing(job.path)).transpose()?;
    let mut document = super::build(&export, job)?;
    let packed = std::mem::take(&mut document.accessors.views).pack(job.options.meshopt)?;
    let model_path = link_target(job.path)?;
    let mut files = staged.is_some().then(|| SideFiles::beside(&model_path));

    let mut images = Vec::new();
    for WrittenImage { image, json } in &document.images {
        job.report_progress(0.9)?;
        let name =
            files.as_mut().map_or_else(|| Ok(image.name().to_owned()), |files| files.add_image(image))?;
        images.push(with_member(json, "uri", uri_of(&name).into()));
    }
    let stem = file_stem(&model_path.file_stem().unwrap_or_default().to_string_lossy(), "buffer");
    let is_free = |name: &String| files.as_ref().is_none_or(|files| files.existing(name).is_none());
    let buffer = (1..).map(|number| numbered_name(&stem, number, "bin")).find(is_free).unwrap_or_default();
    let body = json_after_asset(&document, &packed, Some(&buffer), images);
    let length = asset_json(&document, export.marks(0)).len() + body.len();
    let image_bytes: usize = document.images.iter().map(|written| written.image.bytes().len()).sum();
    let sizes = sizes(length + packed.length + image_bytes, packed.mesh_bytes, image_bytes);
    let Some((mut staged, mut files)) = staged.zip(files) else { return Ok(sizes) };

    if packed.length > 0 {
        files.stage_new(&buffer, &packed.pieces.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
    }
    staged.write_all(asset_json(&document, export.marks(length as u64)).as_bytes())?;
    staged.write_all(body.as_bytes())?;
    let synced = staged.sync()?;
    job.report_progress(1.0)?;
    let is_shared =
        |name: &str| files.is_named_by_another(&model_path, "bin", &format!("\"{}\"", uri_of(name)));
    let last_buffer = buffer_of_last_export(&model_path, &stem);
    let obsolete =
        last_buffer.filter(|name| *name != buffer && !is_shared(name)).map(|name| files.path_of(&name));
    files.commit_with(synced)?;
    _ = obsolete.map(std::fs::remove_file);
    Ok(sizes)
}

fn sizes(total: usize, meshes: usize, images: usize) -> Sizes {
    Sizes { meshes: meshes as u64, images: images as u64, other: (total - meshes - images) as u64 }
}

fn with_member(object: &Value, key: &str, member: Value) -> Value {
    let mut object = object.clone();
    object[key] = member;
    object
}

fn uri_of(file_name: &str) -> String {
    utf8_percent_encode(file_name, ESCAPED_IN_URIS).to_string()
}

/// The buffer of the file at `path`, if Pluck wrote both under this stem.
fn buffer_of_last_export(path: &Path, stem: &str) -> Option<String> {
    let head = head_of(path, HEAD);
    let mut asset =
        serde_json::Deserializer::from_slice(head.strip_prefix(br#"{"asset":"#)?).into_iter::<Value>();
    asset.next()?.ok().filter(crate::is_ours)?;
    let rest = head[br#"{"asset":"#.len() + asset.byte_offset()..].strip_prefix(br#","buffers":"#)?;
    let buffers = serde_json::Deserializer::from_slice(rest).into_iter::<Value>().next()?.ok()?;
    let name = percent_decode_str(buffers[0]["uri"].as_str()?).decode_utf8().ok()?;
    let number = name.strip_prefix(stem)?.strip_suffix(".bin")?;
    let is_ours =
        number.is_empty() || number.strip_prefix('-').is_some_and(|digits| digits.parse::<u64>().is_ok());
    is_ours.then(|| name.into_owned())
}

/// The start of the JSON, which is where marks are looked for.
fn asset_json(document: &GltfDocument, marks: Vec<String>) -> String {
    let mut asset = Value::from(document.asset.clone());
    asset["version"] = "2.0".into();
    asset["generator"] = GENERATOR.into();
    if !marks.is_empty() {
        match asset.get("extras").is_none_or(Value::is_object) {
            true => asset["extras"]["marks"] = marks.into(),
            // The file's own extras leave no room for them.
            false => asset["generator"] = format!("{GENERATOR} ({})", marks.join(", ")).into(),
        }
    }
    format!(r#"{{"asset":{asset}"#)
}

fn json_after_asset(
    document: &GltfDocument,
    packed: &Packed,
    buffer_file: Option<&str>,
    images: Vec<Value>,
) -> String {
    let mut text = String::new();
    let mut buffers = vec![json!({ "byteLength": packed.length })];
    if let Some(name) = buffer_file {
        buffers[0]["uri"] = uri_of(name).into();
    }
    let mut required = document.required.clone();
    if packed.unpacked_length > 0 {
        buffers.push(json!({ "byteLength": packed.unpacked_length, "extensions": { "EXT_meshopt_compression": { "fallback": true } } }));
        required.insert("EXT_meshopt_compression".into());
    }
    if packed.length > 0 {
        text += &format!(r#","buffers":{}"#, Value::from(buffers));
    }

    let mut top = Value::from(document.root.clone());
    top["scene"] = 0.into();
    top["scenes"] = document.scenes.clone().into();
    let mut used = document.extensions_in_lists();
    used.extend(required.iter().cloned());
    images.iter().chain([&top]).for_each(|owner| find_extensions(owner, &mut used));
    find_extensions(&document.asset.clone().into(), &mut used);
    required.extend(document.required_if_used.intersection(&used).cloned());
    let lists = [
        ("extensionsUsed", Value::from_iter(used)),
        ("extensionsRequired", Value::from_iter(required)),
        ("images", images.into()),
        ("bufferViews", packed.json.clone().into()),
    ];
    for (key, list) in lists.into_iter().filter(|(_, list)| !pluck_model::json::elements(list).is_empty()) {
        top[key] = list;
    }
    for (key, member) in top.as_object().into_iter().flatten() {
        text += &format!(",{}:{member}", Value::from(&**key));
    }
    for (key, list) in document.lists().into_iter().filter(|(_, list)| list.count > 0) {
        text.extend([",\"", key, "\":[", &list.text, "]"]);
    }
    text + "}"
}
