//! Every type of file that Pluck reads or writes. The dialogs, the choice of a reader or a writer, the
//! choice among an archive's models and the packages' file associations all follow from this table.

use std::io;
use std::sync::LazyLock;

use pluck_model::model::Model;

use crate::output::Job;
use crate::read::files::Input;
use crate::read::{self, SourceFile, guard, sniff};
use crate::write;
use crate::{Error, Sizes, project};

type Reader = fn(Input, &SourceFile) -> Result<Model, Error>;
type Writer = fn(&Model, &mut Job) -> io::Result<Sizes>;

/// A reader that is in the build only with a feature, and whose library may panic.
macro_rules! if_built {
    ($feature:literal, $read:path) => {{
        #[cfg(feature = $feature)]
        let reader: Reader = |input, source| guard::run(source, || $read(input, source));
        #[cfg(not(feature = $feature))]
        let reader: Reader = |_, source| {
            let message =
                concat!("this build can't read it: pluck-core lacks the feature \"", $feature, "\"");
            Err(source.error(crate::ErrorKind::Unsupported, message))
        };
        reader
    }};
}

/// From the formats that keep the most to those that keep the least, which is how an archive's models
/// are ranked. `packaging/common.py` reads the first three values of each from this file.
pub(crate) const FILE_TYPES: &[FileType] = &[
    FileType::new("IFC model", &["ifc"], "model/x-ifc", if_built!("ifc", read::ifc::read))
        .known_by(sniff::is_ifc),
    FileType::new("IFC model", &["ifczip"], "model/x-ifc", read::archive::read),
    FileType::new("STEP model", &["step", "stp", "p21", "stpz"], "model/step", |input, source| {
        guard::run(source, || read::step::read(input, source))
    })
    .known_by(sniff::is_step),
    FileType::new("Binary glTF scene", &["glb"], "model/gltf-binary", read::gltf::read)
        .known_by(|head| head.starts_with(b"glTF"))
        .written_by(write::gltf::write_glb),
    FileType::new("glTF scene", &["gltf"], "model/gltf+json", read::gltf::read)
        .written_by(write::gltf::write_gltf),
    FileType::new("USDZ scene", &["usdz"], "model/vnd.usdz+zip", read::archive::read),
    FileType::new("FBX scene", &["fbx"], "model/x-fbx", if_built!("fbx", read::fbx::read))
        .known_by(|head| head.starts_with(b"Kaydara FBX") || head.starts_with(b"; FBX")),
    FileType::new("USD scene", &["usd", "usda", "usdc"], "model/x-usd", if_built!("usd", read::usd::read))
        .known_by(sniff::is_usd),
    FileType::new("COLLADA scene", &["dae"], "model/vnd.collada+xml", |input, source| {
        guard::run(source, || read::collada::read(input, source))
    })
    .known_by(|head| head.starts_with(b"<") && sniff::contains(head, "<collada")),
    FileType::new("Google Earth model", &["kmz"], "", read::archive::read),
    FileType::new("COLLADA scene", &["zae"], "model/vnd.collada+xml", read::archive::read),
    FileType::new("3MF model", &["3mf"], "model/3mf", read::archive::read).written_by(write::three_mf::write),
    FileType::new("OBJ model", &["obj"], "model/obj", |input, source| {
        read::obj::read(input, source, read::blocks::BLOCK_SIZE)
    })
    .written_by(write::obj::write),
    FileType::new("PLY model", &["ply"], "model/x-ply", read::ply::read)
        .known_by(|head| sniff::starts_with_word(head, "ply"))
        .written_by(write::ply::write),
    FileType::new("LAZ point cloud", &["laz"], "application/vnd.laszip", if_built!("las", read::las::read)),
    FileType::new("LAS point cloud", &["las"], "application/vnd.las", if_built!("las", read::las::read))
        .known_by(|head| head.starts_with(b"LASF")),
    FileType::new("E57 point cloud", &["e57"], "model/e57", |input, source| {
        guard::run(source, || read::cloud::e57::read(input, source))
    })
    .known_by(|head| head.starts_with(b"ASTM-E57")),
    // Other kinds of file have these endings too, so the packages don't claim them.
    FileType::new("Text point cloud", &["ptx", "pts", "xyz"], "", read::cloud::text::read),
    FileType::new("STL model", &["stl"], "model/stl", read::stl::read)
        .known_by(|head| sniff::starts_with_word(head, "solid") && sniff::contains(head, "facet"))
        .written_by(write::stl::write),
    FileType::new("Pluck project", &["pluck"], "application/x-pluck-project", |_, source| {
        project::read(source.path, source.progress)
    }),
    FileType::new("BCF issues", &["bcf"], "", read::archive::read).written_by(write::bcf::write),
    FileType::new("BCF issues", &["bcfzip"], "", read::archive::read),
    FileType::only_written(&["html"], write::page::write),
    FileType::new("Zip archive", &["zip"], "", read::archive::read),
];

/// The endings that [`read`](crate::read()) knows, in lower case.
pub static READ_ENDINGS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    FILE_TYPES.iter().filter(|kind| kind.read.is_some()).flat_map(|kind| kind.endings).copied().collect()
});

/// The endings that [`write`](crate::write()) knows, in lower case: a project's, and then the exports'.
pub static WRITE_ENDINGS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let exports = FILE_TYPES.iter().filter(|kind| kind.write.is_some()).flat_map(|kind| kind.endings);
    ["pluck"].iter().chain(exports).copied().collect()
});

pub(crate) struct FileType {
    pub endings: &'static [&'static str],
    pub read: Option<Reader>,
    /// Whether a file is of this type whatever its ending. It is given the first bytes as UTF-8,
    /// without leading blanks.
    pub has_signature: fn(&[u8]) -> bool,
    pub write: Option<Writer>,
}

impl FileType {
    /// Only the packages use the name and the MIME type. They don't offer to open a type without one.
    const fn new(_name: &str, endings: &'static [&'static str], _mime_type: &str, read: Reader) -> Self {
        Self { endings, read: Some(read), has_signature: |_| false, write: None }
    }

    const fn only_written(endings: &'static [&'static str], write: Writer) -> Self {
        Self { endings, read: None, has_signature: |_| false, write: Some(write) }
    }

    const fn known_by(self, has_signature: fn(&[u8]) -> bool) -> Self {
        Self { has_signature, ..self }
    }

    const fn written_by(self, write: Writer) -> Self {
        Self { write: Some(write), ..self }
    }

    pub fn with_ending(ending: &str) -> Option<&'static Self> {
        FILE_TYPES.iter().find(|kind| kind.endings.contains(&ending))
    }
}
