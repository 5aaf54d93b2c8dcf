//! 3MF: the core specification, with the extensions for materials and for production.

mod part;
mod shapes;
mod slicers;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::{DAffine3, DVec3};
use pluck_model::camera::UpAxis;
use pluck_model::model::{Convention, Model, ProblemKind};
use rustc_hash::{FxHashMap, FxHashSet};

use self::part::{Object, ObjectUse, Part};
use self::slicers::{SlicerObject, SlicerPart, SlicerProject};
use super::builder::{ModelBuilder, PendingShape, ROOT};
use super::limits::{MAX_DOCUMENT_BYTES, MAX_LIBRARY_BYTES, MAX_NESTING};
use super::xml::{Element, Tree, XmlFile};
use super::zip_archive::ZipArchive;
use super::{SourceFile, files, io_error};
use crate::{Error, ErrorKind};

/// Whether an archive is a 3MF package, whatever it is called.
pub(super) fn is_package(zip: &ZipArchive) -> bool {
    let is_packaged = zip.has_file(Path::new("[Content_Types].xml")) || files::ending(zip.path()) == "3mf";
    is_packaged && first_model_part(zip).is_some()
}

fn first_model_part(zip: &ZipArchive) -> Option<&Path> {
    let parts = zip.files().into_iter().filter(|entry| files::ending(entry) == "model");
    parts.min_by_key(|entry| entry.components().count())
}

pub(super) fn read(zip: &ZipArchive, source: &SourceFile) -> Result<Model, Error> {
    let project = SlicerProject::read(zip, source);
    let mut reader = Package {
        builder: ModelBuilder::new(source),
        parts: FxHashMap::default(),
        shapes: FxHashMap::default(),
        project: &project,
        ancestors: FxHashSet::default(),
    };
    let stated = stated_root(source).and_then(|name| reader.locate(&name));
    let path = stated.unwrap_or_else(|| source.path.join(first_model_part(zip).unwrap_or(Path::new(""))));
    let root = reader.part(&path)?;
    reader.builder.set_properties(ROOT, root.metadata.clone());
    if project.has_settings {
        reader.builder.unsupported(None, "a slicer's settings are not kept");
    }
    let is_attachment = |entry: &&Path| {
        let is_slicers = entry.starts_with("Metadata") || entry.starts_with("Cura");
        let is_usual =
            ["model", "rels", "png", "jpg", "jpeg", "texture", ""].contains(&&*files::ending(entry));
        entry.starts_with("Auxiliaries")
            || !(is_slicers || is_usual || *entry == Path::new("[Content_Types].xml"))
    };
    if let Some(entry) = zip.files().into_iter().find(is_attachment) {
        let message = format!("attached files, such as {}, are not kept", entry.display());
        reader.builder.unsupported(None, message);
    }
    for item in &root.build {
        reader.add_object(item, &root, ROOT, None)?;
    }
    if root.build.is_empty()
        && root.objects.values().flat_map(|object| &object.mesh).any(|mesh| !mesh.positions.is_empty())
    {
        // A file that is cut off loses its build first.
        reader.builder.malformed(None, "it has no build items, so each mesh is shown where it was modelled");
        for (&object, _) in root.objects.iter().filter(|(_, object)| object.mesh.is_some()) {
            let placement = ObjectUse { object, part: None, transform: DAffine3::IDENTITY, is_printed: true };
            reader.add_object(&placement, &root, ROOT, None)?;
        }
    }
    reader.builder.finish(Convention::new(root.metres_per_unit, UpAxis::Z), "it has no triangles")
}

/// An id is unique only within its part.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ObjectKey {
    part: usize,
    id: u32,
}

struct Package<'a> {
    builder: ModelBuilder<'a>,
    parts: FxHashMap<PathBuf, Rc<Part>>,
    /// By an object, and the range of its triangles.
    shapes: FxHashMap<(ObjectKey, Range<usize>), Option<PendingShape>>,
    project: &'a SlicerProject,
    /// The objects that are being added.
    ancestors: FxHashSet<ObjectKey>,
}

impl Package<'_> {
    fn locate(&mut self, part_name: &str) -> Option<PathBuf> {
        let package = self.builder.source.path.join("_");
        self.builder.textures.lookup.find_geometry(part_name.trim_start_matches('/'), Some(&package))
    }

    fn part(&mut self, path: &Path) -> Result<Rc<Part>, Error> {
        if let Some(known) = self.parts.get(path) {
            return Ok(known.clone());
        }
        let source = self.builder.source;
        let bytes =
            source.storage.read_whole(path, MAX_DOCUMENT_BYTES).map_err(|error| io_error(path, &error))?;
        let part =
            part::read(&XmlFile::new(&bytes, path), self.parts.len(), source, &mut self.builder.problems)?;
        Ok(self.parts.entry(path.to_owned()).or_insert(Rc::new(part)).clone())
    }

    /// The part that holds the placed object. `None` if it is missing or damaged, which is reported.
    fn part_of(&mut self, placement: &ObjectUse, named_in: &Rc<Part>) -> Result<Option<Rc<Part>>, Error> {
        let Some(name) = &placement.part else { return Ok(Some(named_in.clone())) };
        let cause = match self.locate(name).map(|path| self.part(&path)) {
            Some(Ok(part)) => return Ok(Some(part)),
            Some(Err(error)) if error.kind != ErrorKind::Invalid => return Err(error),
            Some(Err(error)) => error.message,
            None => "it is not in the package".into(),
        };
        let message = format!("model part {name:.200} is left out: {cause}");
        self.builder.problems.note(ProblemKind::MissingFile, &named_in.path, None, message);
        Ok(None)
    }

    /// `as_part` is what a slicer says of it, if it is a component.
    fn add_object(
        &mut self,
        placement: &ObjectUse,
        named_in: &Rc<Part>,
        parent: usize,
        as_part: Option<&SlicerPart>,
    ) -> Result<(), Error> {
        let Some(part) = self.part_of(placement, named_in)? else { return Ok(()) };
        let key = ObjectKey { part: part.number, id: placement.object };
        let Some(object) = part.objects.get(&key.id) else {
            self.builder.malformed(Some(parent), format!("object {} doesn't exist", key.id));
            return Ok(());
        };
        // Slicers give this type to the parts that are no plastic.
        let is_helper = object.is_of_other_type && parent != ROOT && as_part.is_none();
        let helper = is_helper.then_some("components that are not for printing are left out");
        if let Some(reason) = as_part.and_then(|part| part.why_left_out).or(helper) {
            self.builder.unsupported(Some(parent), reason);
            return Ok(());
        }
        if self.ancestors.len() >= MAX_NESTING {
            return Err(self.builder.source.past_limit(MAX_NESTING, "levels of components"));
        }
        if !self.ancestors.insert(key) {
            self.builder.malformed(Some(parent), "an object is a component of itself; that one is left out");
            return Ok(());
        }

        let listed = self.project.objects.get(&key.id).filter(|_| part.number == 0);
        let slicer_name =
            as_part.and_then(|part| part.name.as_ref()).or(listed.and_then(|it| it.name.as_ref()));
        let name = slicer_name.or(object.name.as_ref()).cloned().unwrap_or_else(|| match parent {
            ROOT => format!("Object {}", key.id),
            _ => self.builder.nodes[parent].name.to_string(),
        });
        let own_scale = DAffine3::from_scale(DVec3::splat(part.metres_per_unit / named_in.metres_per_unit));
        let node = self.builder.add_node(name, parent, placement.transform * own_scale)?;
        self.builder.set_properties(node, object.metadata.clone());
        self.builder.nodes[node].hidden = !placement.is_printed;
        self.add_mesh(key, object, &part, listed, node)?;
        for (index, component) in object.components.iter().enumerate() {
            let as_part = listed.and_then(|listed| listed.part_for_component(index, component.object));
            self.add_object(component, &part, node, as_part)?;
        }
        self.ancestors.remove(&key);
        Ok(())
    }

    /// If a slicer has divided the mesh into several printed parts, each becomes a child of `node`.
    fn add_mesh(
        &mut self,
        key: ObjectKey,
        object: &Object,
        part: &Part,
        listed: Option<&SlicerObject>,
        node: usize,
    ) -> Result<(), Error> {
        let Some(mesh) = &object.mesh else { return Ok(()) };
        let all = 0..mesh.triangles.len();
        let volumes = listed.iter().flat_map(|listed| &listed.parts);
        let mut volumes: Vec<_> =
            volumes.filter_map(|volume| Some((volume, volume.triangles.clone()?))).collect();
        let covered = volumes
            .iter()
            .try_fold(0, |end, (_, own)| (own.start == end && own.end > end).then_some(own.end));
        if !volumes.is_empty() && covered != Some(all.end) {
            self.builder
                .malformed(Some(node), "a slicer's list of parts doesn't fit its mesh; it is ignored");
            volumes.clear();
        }
        if volumes.is_empty() {
            return self.set_shape(node, (key, all), object, part);
        }
        for reason in volumes.iter().filter_map(|(volume, _)| volume.why_left_out) {
            self.builder.unsupported(Some(node), reason);
        }
        volumes.retain(|(volume, _)| volume.why_left_out.is_none());
        let is_divided = volumes.len() > 1;
        for ((volume, triangles), number) in volumes.into_iter().zip(1..) {
            let name = volume.name.clone().unwrap_or_else(|| format!("Part {number}"));
            let holder =
                if is_divided { self.builder.add_node(name, node, DAffine3::IDENTITY)? } else { node };
            self.set_shape(holder, (key, triangles), object, part)?;
        }
        Ok(())
    }

    fn set_shape(
        &mut self,
        node: usize,
        key: (ObjectKey, Range<usize>),
        object: &Object,
        part: &Part,
    ) -> Result<(), Error> {
        let triangles = key.1.clone();
        let add =
            || shapes::add(&object.mesh.as_ref()?.piece(triangles), object, part, node, &mut self.builder);
        let shape = self.shapes.entry(key).or_insert_with(add).clone();
        shape.map_or(Ok(()), |shape| self.builder.set_shape(node, shape))
    }
}

/// What `look` finds in a small XML part, if the package has that.
fn in_part<T>(name: &str, source: &SourceFile, look: impl FnOnce(Element) -> Option<T>) -> Option<T> {
    let path = source.path.join(name);
    let bytes = source.storage.read_whole(&path, MAX_LIBRARY_BYTES).ok()?;
    look(Tree::parse(&XmlFile::new(&bytes, &path), source).ok()?.root()?)
}

fn stated_root(source: &SourceFile) -> Option<String> {
    in_part("_rels/.rels", source, |root| {
        let is_model = |link: &Element| link.attribute("Type").is_some_and(|kind| kind.ends_with("/3dmodel"));
        root.children().find(is_model)?.attribute("Target").map(String::from)
    })
}
