//! The visual scene: nodes, and what they instance.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DMat4, DVec3};
use pluck_model::asset::Material;
use pluck_model::model::{Problem, ProblemKind};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::{self, Geometry, UvSets};
use super::materials::Materials;
use super::{File, label, lights_and_cameras};
use crate::Error;
use crate::read::builder::{MeshId, ModelBuilder, PendingShape, ROOT};
use crate::read::limits::MAX_NESTING;
use crate::read::xml::Element;

/// A geometry or a controller that the model holds.
struct AddedMesh {
    id: MeshId,
    symbols: Vec<String>,
}

/// What a `<node>` says. It is worked out once, however often the node is instanced.
struct NodeContent<'a> {
    name: Arc<str>,
    local: DAffine3,
    shapes: Vec<NamedShape>,
    lights_and_cameras: Vec<Element<'a>>,
    children: Vec<Element<'a>>,
}

struct NamedShape {
    name: Arc<str>,
    shape: PendingShape,
}

struct SceneReader<'a, 'b> {
    file: &'a File<'a>,
    builder: &'a mut ModelBuilder<'b>,
    materials: Materials<'a>,
    /// All these are by the index of an element.
    parsed: FxHashMap<usize, Geometry>,
    meshes: FxHashMap<(usize, UvSets), Option<Arc<AddedMesh>>>,
    contents: FxHashMap<usize, Arc<NodeContent<'a>>>,
    /// The nodes that are being added.
    ancestors: FxHashSet<usize>,
}

pub(super) fn add_scene<'a>(file: &'a File<'a>, builder: &'a mut ModelBuilder) -> Result<(), Error> {
    let in_libraries =
        |library, name| file.root.children_named(library).flat_map(move |list| list.children_named(name));
    let geometries: Vec<_> = in_libraries("library_geometries", "geometry").collect();
    let parse = |element: &Element| {
        Some((
            element.index,
            geometry::read(
                element.child("mesh")?,
                DAffine3::IDENTITY,
                file.has_linear_colors,
                &UvSets::new(),
            ),
        ))
    };
    let parsed = geometries.par_iter().filter_map(parse).collect();
    builder.source.report_progress(0.7)?;

    let scenes: Vec<_> = in_libraries("library_visual_scenes", "visual_scene").collect();
    let chosen =
        file.root.child("scene").and_then(|scene| scene.child("instance_visual_scene")?.attribute("url"));
    let scene = chosen.and_then(|url| file.find("visual_scene", &url)).or(scenes.first().copied());
    if scenes.len() > 1 {
        builder.unsupported(None, "it has further scenes, which are left out");
    }
    let mut reader = SceneReader {
        file,
        builder,
        materials: Materials::new(file),
        parsed,
        meshes: FxHashMap::default(),
        contents: FxHashMap::default(),
        ancestors: FxHashSet::default(),
    };
    match scene {
        Some(scene) => scene.children_named("node").try_for_each(|node| reader.add_node(node, ROOT)),
        // A library on its own, or a file that is cut off before its scene.
        None => geometries.into_iter().try_for_each(|geometry| reader.add_loose_geometry(geometry)),
    }
}

impl<'a> SceneReader<'a, '_> {
    fn add_node(&mut self, element: Element<'a>, parent: usize) -> Result<(), Error> {
        if self.ancestors.len() >= MAX_NESTING {
            return Err(self.builder.source.past_limit(MAX_NESTING, "levels of nodes"));
        }
        if !self.ancestors.insert(element.index) {
            self.report(
                element,
                ProblemKind::Malformed,
                "a node instances itself; that instance is left out",
            );
            return Ok(());
        }
        let content =
            self.contents.get(&element.index).cloned().unwrap_or_else(|| Arc::new(self.content(element)));
        self.contents.insert(element.index, content.clone());
        let node = self.builder.add_node(content.name.clone(), parent, content.local)?;
        match &content.shapes[..] {
            [only] => self.builder.set_shape(node, only.shape.clone())?,
            several => several.iter().try_for_each(|shape| self.add_object(shape, node))?,
        }
        for &thing in &content.lights_and_cameras {
            lights_and_cameras::attach(thing, self.file, node, self.builder);
        }
        content.children.iter().try_for_each(|&child| self.add_node(child, node))?;
        self.ancestors.remove(&element.index);
        Ok(())
    }

    fn add_object(&mut self, NamedShape { name, shape }: &NamedShape, parent: usize) -> Result<(), Error> {
        let node = self.builder.add_node(name.clone(), parent, DAffine3::IDENTITY)?;
        self.builder.set_shape(node, shape.clone())
    }

    fn add_loose_geometry(&mut self, geometry: Element<'a>) -> Result<(), Error> {
        self.shape(geometry, geometry).map_or(Ok(()), |shape| self.add_object(&shape, ROOT))
    }

    fn content(&mut self, element: Element<'a>) -> NodeContent<'a> {
        let mut content = NodeContent {
            name: label(element).as_deref().unwrap_or("Node").into(),
            local: DAffine3::IDENTITY,
            shapes: Vec::new(),
            lights_and_cameras: Vec::new(),
            children: Vec::new(),
        };
        for child in element.children() {
            let mut instanced = |kind| self.file.instanced(kind, child, self.builder);
            match child.name() {
                "node" => content.children.push(child),
                "instance_node" => content.children.extend(instanced("node")),
                "instance_camera" => content.lights_and_cameras.extend(instanced("camera")),
                "instance_light" => content.lights_and_cameras.extend(instanced("light")),
                name @ ("instance_geometry" | "instance_controller") => {
                    let target =
                        instanced(if name == "instance_geometry" { "geometry" } else { "controller" });
                    content.shapes.extend(target.and_then(|target| self.shape(target, child)));
                }
                "matrix" | "translate" | "rotate" | "scale" | "lookat" | "skew" => match transform(child) {
                    Some(step) => content.local *= step,
                    None => {
                        self.report(child, ProblemKind::Malformed, "a transform lacks numbers; it is ignored")
                    }
                },
                _ => {}
            }
        }
        content
    }

    /// `target` is a geometry or a controller, and `instance` binds its materials.
    fn shape(&mut self, target: Element<'a>, instance: Element<'a>) -> Option<NamedShape> {
        let bindings = || instance.child("bind_material").into_iter().flat_map(Element::descendants);
        let key = (target.index, bindings().filter_map(|binding| self.bound_uv_set(binding)).collect());
        let mesh =
            self.meshes.get(&key).cloned().unwrap_or_else(|| self.add_mesh(target, &key.1).map(Arc::new));
        self.meshes.insert(key, mesh.clone());
        let mesh = mesh?;
        let bound: FxHashMap<_, _> = bindings()
            .filter_map(|binding| Some((binding.attribute("symbol")?, binding.attribute("target")?)))
            .collect();
        let material = |symbol: &String| {
            let url = bound.get(&**symbol);
            // Without a binding, the symbol may be the material's own id.
            let found = self.file.find("material", url.map_or(symbol, |url| url));
            if let (None, Some(url)) = (found, url) {
                self.report(instance, ProblemKind::Malformed, &format!("material {url:.200} doesn't exist"));
            }
            found.map_or_else(Material::plain, |material| self.materials.get(material, self.builder))
        };
        let shape = PendingShape { mesh: mesh.id, materials: mesh.symbols.iter().map(material).collect() };
        Some(NamedShape { name: label(target).as_deref().unwrap_or("Object").into(), shape })
    }

    /// A symbol, and the set of texture coordinates that its colour map is given.
    fn bound_uv_set(&self, binding: Element<'a>) -> Option<(String, u32)> {
        let name = self.materials.uv_name(self.file.find("material", &binding.attribute("target")?)?)?;
        let mut inputs = binding.children_named("bind_vertex_input");
        let set =
            inputs.find(|input| input.attribute("semantic").as_ref() == Some(&name))?.integer("input_set")?;
        (set > 0).then_some((binding.attribute("symbol")?.into_owned(), set))
    }

    fn add_mesh(&mut self, target: Element<'a>, uv_sets: &UvSets) -> Option<AddedMesh> {
        let (element, bind_shape) = self.controlled_geometry(target)?;
        let Some(mesh) = element.child("mesh") else {
            self.report(
                element,
                ProblemKind::Unsupported,
                "geometry that is no mesh, such as a spline, is left out",
            );
            return None;
        };
        let parsed = self.parsed.remove(&element.index).filter(|parsed| {
            bind_shape == DAffine3::IDENTITY && (uv_sets.is_empty() || !parsed.has_further_uvs)
        });
        let Geometry { polygons, symbols, has_further_uvs } =
            parsed.unwrap_or_else(|| geometry::read(mesh, bind_shape, self.file.has_linear_colors, uv_sets));
        if has_further_uvs {
            self.report(mesh, ProblemKind::Unsupported, "only one set of texture coordinates is kept");
        }
        let line = (!polygons.faults.is_empty()).then(|| mesh.line());
        Some(AddedMesh { id: self.builder.add_polygons(polygons, self.builder.nodes.len(), line)?, symbols })
    }

    /// The geometry at the end of a chain of controllers, and the transform into their bind pose.
    fn controlled_geometry(&mut self, mut element: Element<'a>) -> Option<(Element<'a>, DAffine3)> {
        const LONGEST_CHAIN: usize = 8;
        let mut bind_shape = DAffine3::IDENTITY;
        for _ in 0..LONGEST_CHAIN {
            if element.name() == "geometry" {
                return Some((element, bind_shape));
            }
            let message = "skins and morph targets are not kept; meshes are in their bind pose";
            self.report(element, ProblemKind::Unsupported, message);
            let Some(control) = element.child("skin").or(element.child("morph")) else { break };
            bind_shape *= control.child("bind_shape_matrix").and_then(matrix).unwrap_or(DAffine3::IDENTITY);
            let url = control.attribute("source").unwrap_or_default();
            let Some(next) = self.file.find("geometry", &url).or(self.file.find("controller", &url)) else {
                break;
            };
            element = next;
        }
        self.report(element, ProblemKind::Malformed, "a controller leads to no geometry; it is left out");
        None
    }

    /// It concerns the node that is about to be added.
    fn report(&mut self, element: Element, kind: ProblemKind, message: &str) {
        let node = Some(self.builder.nodes.len());
        self.builder.problems.add(Problem { node, ..element.problem(kind, message) });
    }
}

fn matrix(element: Element) -> Option<DAffine3> {
    element.numbers().map(|rows| DAffine3::from_mat4(DMat4::from_cols_array(&rows).transpose()))
}

fn transform(element: Element) -> Option<DAffine3> {
    Some(match element.name() {
        "matrix" => matrix(element)?,
        "translate" => DAffine3::from_translation(element.numbers()?.into()),
        "scale" => DAffine3::from_scale(element.numbers()?.into()),
        "rotate" => {
            let [x, y, z, degrees] = element.numbers()?;
            let axis = DVec3::new(x, y, z).try_normalize();
            axis.map_or(DAffine3::IDENTITY, |axis| DAffine3::from_axis_angle(axis, degrees.to_radians()))
        }
        "lookat" => {
            let numbers: [f64; 9] = element.numbers()?;
            let [eye, target, up] = [0, 3, 6].map(|start| DVec3::from_slice(&numbers[start..]));
            let back = (eye - target).try_normalize()?;
            let right = up.cross(back).try_normalize()?;
            DAffine3::from_cols(right, back.cross(right), back, eye)
        }
        _ => {
            let numbers: [f64; 7] = element.numbers()?;
            skew(numbers[0].to_radians(), DVec3::from_slice(&numbers[1..]), DVec3::from_slice(&numbers[4..]))?
        }
    })
}

/// Shifts points parallel to `along`, so that `turned` turns by `angle` towards it.
fn skew(angle: f64, turned: DVec3, along: DVec3) -> Option<DAffine3> {
    let along = along.try_normalize()?;
    let across = turned.reject_from_normalized(along).try_normalize()?;
    let before = turned.dot(along).atan2(turned.dot(across));
    let shift = along * ((before + angle).tan() - before.tan());
    Some(DAffine3::from_mat3(
        DMat3::IDENTITY + DMat3::from_cols(shift * across.x, shift * across.y, shift * across.z),
    ))
}
