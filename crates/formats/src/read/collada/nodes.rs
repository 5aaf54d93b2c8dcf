//! The visual scene: nodes, and what they instance.

use std::borrow::Cow;
use std::sync::Arc;

use glam::DAffine3;
use pluck_model::asset::Material;
use pluck_model::model::{Problem, ProblemKind};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::controllers::{Controlled, Deformers};
use super::geometry::{self, Geometry, UvSets};
use super::materials::Materials;
use super::{File, label, lights_and_cameras, transforms};
use crate::Error;
use crate::read::builder::{MeshId, ModelBuilder, PendingShape, ROOT};
use crate::read::limits::MAX_NESTING;
use crate::read::rigging::Joint;
use crate::read::xml::{self, Element};

/// A geometry or a controller that the model holds.
struct AddedMesh {
    id: MeshId,
    symbols: Vec<String>,
    deformers: Option<Arc<Deformers>>,
}

/// A node of the model, with what skins and animations need to know of it.
pub(super) struct Placed<'a> {
    pub node: usize,
    /// `None` for one of a node's several meshes.
    pub element: Option<Element<'a>>,
    pub deformers: Option<Arc<Deformers>>,
    /// The ids of the nodes under which its joints are.
    skeletons: Vec<String>,
}

impl Placed<'_> {
    /// The ids by which an animation can name the node or its morph weights.
    pub(super) fn ids(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let weights = self.deformers.iter().map(|deformers| deformers.weights_id.as_str().into());
        self.element.and_then(|element| element.attribute("id")).into_iter().chain(weights)
    }
}

/// What a `<node>` says. It is worked out once, however often the node is instanced.
#[derive(Default)]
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
    deformers: Option<Arc<Deformers>>,
    skeletons: Vec<String>,
}

struct SceneReader<'a, 'b, 'c> {
    file: &'a File<'a>,
    builder: &'b mut ModelBuilder<'c>,
    materials: Materials<'a>,
    /// All these are by the index of an element.
    parsed: FxHashMap<usize, Geometry>,
    meshes: FxHashMap<(usize, UvSets), Option<Arc<AddedMesh>>>,
    contents: FxHashMap<usize, Arc<NodeContent<'a>>>,
    /// The nodes that are being added.
    ancestors: FxHashSet<usize>,
    placed: Vec<Placed<'a>>,
}

pub(super) fn add_scene<'a>(
    file: &'a File<'a>,
    builder: &mut ModelBuilder,
) -> Result<Vec<Placed<'a>>, Error> {
    let in_libraries =
        |library, name| file.root.children_named(library).flat_map(move |list| list.children_named(name));
    let geometries: Vec<_> = in_libraries("library_geometries", "geometry").collect();
    let parse = |element: &Element| {
        let mesh = element.child("mesh")?;
        let parsed = geometry::read(mesh, DAffine3::IDENTITY, file.has_linear_colors, &UvSets::new());
        Some((element.index, parsed))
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
        placed: Vec::new(),
    };
    match scene {
        Some(scene) => scene.children_named("node").try_for_each(|node| reader.add_node(node, ROOT)),
        // A library on its own, or a file that is cut off before its scene.
        None => geometries.into_iter().try_for_each(|geometry| reader.add_loose_geometry(geometry)),
    }?;
    reader.add_skins();
    Ok(reader.placed)
}

impl<'a> SceneReader<'a, '_, '_> {
    fn add_node(&mut self, element: Element<'a>, parent: usize) -> Result<(), Error> {
        if self.ancestors.len() >= MAX_NESTING {
            return Err(self.builder.source.past_limit(MAX_NESTING, "levels of nodes"));
        }
        if !self.ancestors.insert(element.index) {
            self.malformed(element, "a node instances itself; that instance is left out");
            return Ok(());
        }
        let content =
            self.contents.get(&element.index).cloned().unwrap_or_else(|| Arc::new(self.content(element)));
        self.contents.insert(element.index, content.clone());
        let node = self.builder.add_node(content.name.clone(), parent, content.local)?;
        self.placed.push(Placed { node, element: Some(element), deformers: None, skeletons: Vec::new() });
        match &content.shapes[..] {
            [only] => self.set_shape(node, only)?,
            several => several.iter().try_for_each(|shape| self.add_object(shape, node))?,
        }
        for &thing in &content.lights_and_cameras {
            lights_and_cameras::attach(thing, self.file, node, self.builder);
        }
        content.children.iter().try_for_each(|&child| self.add_node(child, node))?;
        self.ancestors.remove(&element.index);
        Ok(())
    }

    fn add_object(&mut self, shape: &NamedShape, parent: usize) -> Result<(), Error> {
        let node = self.builder.add_node(shape.name.clone(), parent, DAffine3::IDENTITY)?;
        self.placed.push(Placed { node, element: None, deformers: None, skeletons: Vec::new() });
        self.set_shape(node, shape)
    }

    /// `node` is the last that was placed.
    fn set_shape(
        &mut self,
        node: usize,
        NamedShape { shape, deformers, skeletons, .. }: &NamedShape,
    ) -> Result<(), Error> {
        self.builder.set_shape(node, shape.clone())?;
        if let (Some(own), Some(placed)) = (deformers, self.placed.last_mut()) {
            self.builder.set_morphs(node, own.target_names.clone(), &own.weights);
            placed.deformers = deformers.clone();
            placed.skeletons = skeletons.clone();
        }
        Ok(())
    }

    fn add_loose_geometry(&mut self, geometry: Element<'a>) -> Result<(), Error> {
        self.shape(geometry, geometry).map_or(Ok(()), |shape| self.add_object(&shape, ROOT))
    }

    fn content(&mut self, element: Element<'a>) -> NodeContent<'a> {
        let name = label(element).as_deref().unwrap_or("Node").into();
        let mut content = NodeContent { name, ..NodeContent::default() };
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
                kind if transforms::KINDS.contains(&kind) => {
                    match transforms::of(kind, &Vec::from_iter(xml::numbers(child.text()).take(16))) {
                        Some(step) => content.local *= step,
                        None => self.malformed(child, "a transform lacks numbers; it is ignored"),
                    }
                }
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
                self.malformed(instance, &format!("material {url:.200} doesn't exist"));
            }
            found.map_or_else(Material::plain, |material| self.materials.get(material, self.builder))
        };
        let shape = PendingShape { mesh: mesh.id, materials: mesh.symbols.iter().map(material).collect() };
        let roots = instance.children_named("skeleton");
        Some(NamedShape {
            name: label(target).as_deref().unwrap_or("Object").into(),
            shape,
            deformers: mesh.deformers.clone(),
            skeletons: roots.map(|root| root.text().trim_start_matches('#').into()).collect(),
        })
    }

    /// A symbol, and the set of texture coordinates that its colour map is given.
    fn bound_uv_set(&self, binding: Element<'a>) -> Option<(String, u32)> {
        let name = self.materials.uv_name(self.file.find("material", &binding.attribute("target")?)?)?;
        let mut inputs = binding.children_named("bind_vertex_input");
        let set = inputs.find(|input| input.says("semantic", &name))?.integer("input_set")?;
        (set > 0).then_some((binding.attribute("symbol")?.into_owned(), set))
    }

    fn add_mesh(&mut self, target: Element<'a>, uv_sets: &UvSets) -> Option<AddedMesh> {
        let Some(controlled) = Controlled::of(target, self.file) else {
            self.malformed(target, "a controller leads to no geometry; it is left out");
            return None;
        };
        let (element, bind_shape) = (controlled.geometry, controlled.bind_shape);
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
        let Geometry { mut polygons, symbols, has_further_uvs } =
            parsed.unwrap_or_else(|| geometry::read(mesh, bind_shape, self.file.has_linear_colors, uv_sets));
        if has_further_uvs {
            self.report(mesh, ProblemKind::Unsupported, "only one set of texture coordinates is kept");
        }
        let deformers =
            (target.name() == "controller").then(|| Arc::new(controlled.add_to(&mut polygons, self.file)));
        let line = (!polygons.faults.is_empty()).then(|| mesh.line());
        let id = self.builder.add_polygons(polygons, self.builder.nodes.len(), line)?;
        Some(AddedMesh { id, symbols: symbols.values, deformers })
    }

    /// Call it once all nodes are there.
    fn add_skins(&mut self) {
        let skinned =
            self.placed.iter().filter(|own| own.deformers.as_ref().is_some_and(|own| !own.joints.is_empty()));
        let skinned: Vec<_> = skinned.collect();
        if skinned.is_empty() {
            return;
        }
        // A joint is named by its sid. Some exporters give its id or its name.
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for placed in &self.placed {
            let Some(element) = placed.element else { continue };
            for key in ["sid", "id", "name"] {
                let name = element.attribute(key).unwrap_or_default();
                by_name.entry((key, name)).or_default().push(placed.node);
            }
        }
        for Placed { node, deformers, skeletons, .. } in skinned {
            let Some(Deformers { joints, has_loose_vertices, .. }) = deformers.as_deref() else { continue };
            let nodes = &self.builder.nodes;
            let lineage = |node: usize| std::iter::successors(Some(node), |&node| nodes[node].parent);
            let named =
                |key, name: &str| by_name.get(&(key, name.to_owned().into())).map_or(&[][..], |own| own);
            let nearest = |nodes: &[usize]| {
                let after = nodes.partition_point(|own| own < node);
                let closeness =
                    |&&other: &&usize| lineage(other).find(|&above| lineage(*node).any(|own| own == above));
                nodes[after.saturating_sub(1)..].iter().take(2).max_by_key(closeness).copied()
            };
            let roots: Vec<_> = skeletons.iter().filter_map(|id| nearest(named("id", id))).collect();
            let find = |name: &str| {
                let all = ["sid", "id", "name"].map(|key| named(key, name));
                let under_root = |(nodes, root): (&[usize], usize)| {
                    let first = *nodes.get(nodes.partition_point(|&own| own < root))?;
                    lineage(first).any(|above| above == root).then_some(first)
                };
                let mut pairs =
                    all.into_iter().flat_map(|nodes| roots.iter().map(move |&root| (nodes, root)));
                pairs.find_map(under_root).or_else(|| all.into_iter().find_map(nearest))
            };
            let joint = |(name, inverse_bind): &(String, DAffine3)| {
                Some(Joint { node: find(name)?, inverse_bind: *inverse_bind })
            };
            let Some(mut joints) = joints.iter().map(joint).collect::<Option<Vec<_>>>() else {
                let message = "a joint of a skin is missing; the mesh is in its bind pose";
                self.builder.malformed(Some(*node), message);
                continue;
            };
            if *has_loose_vertices {
                joints.push(Joint { node: *node, inverse_bind: DAffine3::IDENTITY });
            }
            self.builder.set_skin(*node, &joints);
        }
    }

    fn malformed(&mut self, element: Element, message: &str) {
        self.report(element, ProblemKind::Malformed, message);
    }

    /// It concerns the node that is about to be added.
    fn report(&mut self, element: Element, kind: ProblemKind, message: &str) {
        let node = Some(self.builder.nodes.len());
        self.builder.problems.add(Problem { node, ..element.problem(kind, message) });
    }
}
