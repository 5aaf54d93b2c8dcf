//! The KML in a KMZ archive, which says how its model is scaled and turned, and where on the globe it is.

use std::path::Path;

use glam::{DAffine3, DVec3};
use pluck_model::camera::UpAxis;
use pluck_model::component::Properties;
use pluck_model::json::JsonMap;
use pluck_model::model::{Convention, Model, Problem, ProblemKind};

use crate::read::limits::MAX_LIBRARY_BYTES;
use crate::read::xml::{Element, Tree, XmlFile};
use crate::read::zip_archive::ZipArchive;
use crate::read::{SourceFile, files};

/// `entry` is the file that `model` was read from. Its place on the globe becomes properties.
pub(in crate::read) fn place_by_kml(model: &mut Model, zip: &ZipArchive, entry: &Path, source: &SourceFile) {
    let Some(name) = zip.files().into_iter().find(|entry| files::ending(entry) == "kml") else { return };
    let path = source.path.join(name);
    let bytes = source.storage.read_whole(&path, MAX_LIBRARY_BYTES).unwrap_or_default();
    let document = XmlFile::new(&bytes, &path);
    let Some(tree) = Tree::parse(&document, source).ok().filter(|tree| tree.fault.is_none()) else {
        let message = "it can't be read, so the model is not scaled or turned by it";
        return model.problems.push(Problem::new(ProblemKind::Malformed, &path, None, message));
    };
    let all = tree.root().into_iter().flat_map(Element::descendants);
    let placings: Vec<_> = all.filter(|element| element.name() == "Model").collect();
    let names_entry = |placing: &&Element| {
        let link = placing.child("Link").and_then(|link| link.child("href"));
        link.is_some_and(|link| entry.ends_with(link.text()))
    };
    let Some(&placing) = placings.iter().find(names_entry).or(placings.first()) else { return };
    if placings.len() > 1 {
        let message = "it places several models, of which one is opened";
        model.problems.push(placing.problem(ProblemKind::Unsupported, message));
    }

    let number = |group, name| placing.child(group)?.child(name)?.number();
    let scale = ["x", "y", "z"].map(|axis| number("Scale", axis).filter(|scale| (1e-9..1e9).contains(scale)));
    // KML's angles are clockwise.
    let angle = |name| -number("Orientation", name).unwrap_or(0.0).to_radians();
    let on_map = DAffine3::from_rotation_z(angle("heading"))
        * DAffine3::from_rotation_x(angle("tilt"))
        * DAffine3::from_rotation_y(angle("roll"))
        * DAffine3::from_scale(DVec3::from(scale.map(|scale| scale.unwrap_or(1.0))));
    let z_up = Convention::new(1.0, UpAxis::Z);
    let own = Convention::new(1.0, model.up.unwrap_or_default());
    model.transform_roots(z_up.transform_to(own) * on_map * own.transform_to(z_up));

    let located = |name: &'static str| Some((name.to_owned(), number("Location", name)?.into()));
    let location: JsonMap = ["longitude", "latitude", "altitude"].into_iter().filter_map(located).collect();
    if !location.is_empty() {
        model.nodes[0].components.insert(Properties(location.into()));
    }
}
