//! FBX, binary and text, through ufbx.
//!
//! A file that is cut off is refused, because its connections come last. A geometric transform is baked into
//! the node's own copy of its mesh.

mod deformers;
mod materials;
mod meshes;
mod properties;
mod takes;

use glam::{DAffine3, DVec3};
use pluck_model::asset::Material;
use pluck_model::camera::UpAxis;
use pluck_model::component::{Light, LightKind, SceneCamera};
use pluck_model::geometry::inverse_of;
use pluck_model::model::{Convention, Model};
use rustc_hash::FxHashMap;
use ufbx::{CoordinateAxes, CoordinateAxis, ErrorType, LightType, ProgressResult, WarningType};

use self::materials::Materials;
use self::takes::{Curves, Instant};
use super::SourceFile;
use super::builder::{MeshId, ModelBuilder, PendingShape, ROOT};
use super::files::Input;
use super::lights_and_cameras::{Clipping, light, orthographic_camera, perspective_camera};
use super::limits::{MAX_NESTING, fbx_allowance};
use super::rigging::Joint;
use crate::{Error, ErrorKind};

pub(crate) fn read(input: Input, source: &SourceFile) -> Result<Model, Error> {
    let scene = load(&source.bytes(input)?, source)?;
    let mut builder = ModelBuilder::new(source);
    let mut convention = Convention::new(scene.settings.unit_meters, UpAxis::Y);
    if !Convention::is_sound_unit(convention.metres_per_unit) {
        builder.malformed(None, "its unit is no length; centimetres are used");
        convention.metres_per_unit = 0.01;
    }
    // ufbx has turned the root so that Y is up, whichever axes the file has.
    let mut root = affine(&scene.root_node.node_to_world);
    if scene.settings.axes.up == CoordinateAxis::PositiveZ {
        let z_up = Convention { up: UpAxis::Z, ..convention };
        root = convention.transform_to(z_up) * root;
        convention = z_up;
    }
    if root.is_finite() {
        builder.nodes[ROOT].local = without_rounding(root);
    }
    report_losses(&scene, &mut builder);

    let takes = Curves::of_all(&scene);
    let mut reader = SceneReader {
        builder,
        takes: &takes,
        placed: vec![Placed::default(); scene.nodes.len()],
        skinned: Vec::new(),
        materials: Materials::new(&scene),
        meshes: FxHashMap::default(),
        metres_per_unit: convention.metres_per_unit,
    };
    for child in &scene.root_node.children {
        reader.add_node(child, ROOT)?;
    }
    reader.add_skins();
    reader.builder.set_unused_colors_aside();
    reader.builder.finish_with_clips(convention, "it has no meshes and no animation", |model, problems| {
        if takes.is_empty() {
            return Ok(());
        }
        takes::add_clips(&scene, &takes, &reader.placed, source, model, problems)
    })
}

fn load(bytes: &[u8], source: &SourceFile) -> Result<ufbx::SceneRoot, Error> {
    let report = |progress: &ufbx::Progress| {
        let fraction = 0.6 * progress.bytes_read as f32 / source.size as f32;
        source.report_progress(fraction).map_or(ProgressResult::Cancel, |()| ProgressResult::Continue)
    };
    let memory_limit = fbx_allowance(source.size);
    let allocator = || ufbx::AllocatorOpts { memory_limit, ..Default::default() };
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        progress_cb: ufbx::ProgressCb::Ref(&report),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: MAX_NESTING as u32,
        skip_mesh_parts: true,
        use_blender_pbr_material: true,
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        // A node's origin is then the point that it turns about.
        pivot_handling: ufbx::PivotHandling::AdjustToRotationPivot,
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_camera_axes: CoordinateAxes::right_handed_y_up(),
        target_light_axes: CoordinateAxes::right_handed_y_up(),
        ..Default::default()
    };
    ufbx::load_memory(bytes, options).map_err(|error| match error.type_ {
        ErrorType::Cancelled => source.error(ErrorKind::Cancelled, "cancelled"),
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => {
            source.past_limit(memory_limit >> 20, "MiB of data")
        }
        ErrorType::NodeDepthLimit => source.past_limit(MAX_NESTING, "levels of nodes"),
        ErrorType::TruncatedFile => source.invalid("it ends too early; the file may be cut off"),
        ErrorType::Unknown => source.invalid("it is damaged or cut off, and can't be read as FBX"),
        _ => source
            .invalid(format!("it can't be read as FBX: {} {}", error.description, error.info()).trim_end()),
    })
}

fn report_losses(scene: &ufbx::Scene, builder: &mut ModelBuilder) {
    let losses = [
        (
            scene.meshes.iter().all(|mesh| mesh.skin_deformers.len() < 2),
            "of a mesh's skins only the first is kept",
        ),
        (scene.cache_deformers.is_empty(), "geometry caches are not read"),
        (scene.constraints.is_empty(), "constraints are not kept"),
        (scene.nurbs_trim_surfaces.is_empty(), "trimmed NURBS surfaces are left out"),
    ];
    for (_, message) in losses.into_iter().filter(|&(is_absent, _)| !is_absent) {
        builder.unsupported(None, message);
    }
    if scene.skin_clusters.iter().any(|cluster| cluster.bone_node.is_none() && cluster.num_weights > 0) {
        builder.malformed(None, "a joint of a skin is missing; the others move its vertices");
    }
    for warning in &scene.metadata.warnings {
        if !matches!(warning.type_, WarningType::DuplicateConnection | WarningType::BadVertexWAttribute) {
            builder.malformed(None, format!("a fault was worked round: {:.200}", &*warning.description));
        }
    }
}

/// Nodes share a mesh if they have the same geometry in the same place within themselves.
#[derive(PartialEq, Eq, Hash)]
struct MeshKey {
    element: u32,
    transform: [u64; 12],
    uv_set: usize,
}

#[derive(Clone, Copy)]
struct AddedMesh {
    id: MeshId,
    /// Whether its skin leaves some vertices to its own node.
    has_loose_vertices: bool,
}

/// Where one of the file's nodes is in the model.
#[derive(Clone, Copy, Default)]
struct Placed {
    node: usize,
    /// The node above it that takes its parent's scale away.
    helper: Option<usize>,
}

struct SceneReader<'a> {
    builder: ModelBuilder<'a>,
    takes: &'a [Curves<'a>],
    /// By the number of each of the file's nodes.
    placed: Vec<Placed>,
    skinned: Vec<(&'a ufbx::Node, AddedMesh)>,
    materials: Materials,
    meshes: FxHashMap<MeshKey, Option<AddedMesh>>,
    metres_per_unit: f64,
}

impl<'a> SceneReader<'a> {
    fn add_node(&mut self, stated: &'a ufbx::Node, parent: usize) -> Result<usize, Error> {
        let name = if stated.element.name.is_empty() { "Node" } else { &stated.element.name };
        let (mut local, mut helper) = (local_transform(stated), None);
        if takes::needs_helper(stated, self.takes) {
            let unscaled = Instant(None).helper(stated).affine();
            helper = Some(self.builder.add_node(format!("{name} scale compensation"), parent, unscaled)?);
            local = Instant(None).transform(stated, true).affine();
        }
        let node = self.builder.add_node(name, helper.unwrap_or(parent), local)?;
        self.placed[stated.element.typed_id as usize] = Placed { node, helper };
        self.builder.nodes[node].hidden = !is_visible(stated);
        self.builder.set_properties(node, properties::of(&stated.element));
        if let Some(mesh) = self.mesh_of(stated, node) {
            let used =
                stated.materials.iter().map(|material| self.materials.get(material, node, &mut self.builder));
            let materials = used.chain([Material::plain()]).collect();
            self.builder.set_shape(node, PendingShape { mesh: mesh.id, materials })?;
            if let Some(own) = &stated.mesh {
                let weights = deformers::weights(own, |slider| slider.weight);
                self.builder.set_morphs(node, deformers::target_names(own), &weights);
                if deformers::skin_of(own).is_some() {
                    self.skinned.push((stated, mesh));
                }
            }
        }
        if let Some(camera) = &stated.camera {
            self.builder.nodes[node].components.insert(read_camera(camera, self.metres_per_unit));
        }
        if let Some(light) = &stated.light {
            self.builder.nodes[node].components.insert(read_light(light));
            if matches!(light.type_, LightType::Area | LightType::Volume) {
                self.builder.unsupported(Some(node), "area and volume lights become point lights");
            }
        }
        for (level, child) in stated.children.iter().enumerate() {
            let child = self.add_node(child, node)?;
            // Only the finest level of detail is shown.
            self.builder.nodes[child].hidden |=
                level > 0 && stated.attrib_type == ufbx::ElementType::LodGroup;
        }
        Ok(node)
    }

    /// Call it once all nodes are there.
    fn add_skins(&mut self) {
        let index_of = |node: &ufbx::Node| self.placed[node.element.typed_id as usize].node;
        for &(stated, mesh) in &self.skinned {
            let Some(skin) = stated.mesh.as_ref().and_then(|mesh| deformers::skin_of(mesh)) else { continue };
            let joint = |own: deformers::StatedJoint| Joint {
                node: index_of(own.bone),
                inverse_bind: own.inverse_bind,
            };
            let mut joints: Vec<_> = deformers::joints_of(skin).0.into_iter().map(joint).collect();
            if mesh.has_loose_vertices {
                joints.push(Joint { node: index_of(stated), inverse_bind: affine(&stated.geometry_to_node) });
            }
            self.builder.set_skin(index_of(stated), &joints);
        }
    }

    fn mesh_of(&mut self, stated: &ufbx::Node, node: usize) -> Option<AddedMesh> {
        let element = stated.mesh.as_ref().map(|mesh| &mesh.element).or(stated.attrib.as_deref())?;
        // A geometric transform moves the node's own mesh and not its children, so it is baked in.
        // A skin has it in its matrices.
        let skin = stated.mesh.as_ref().and_then(|mesh| deformers::skin_of(mesh));
        let transform = if skin.is_some() { DAffine3::IDENTITY } else { affine(&stated.geometry_to_node) };
        let uv_set = stated.mesh.as_ref().map_or(0, |mesh| materials::uv_set(stated, mesh));
        let key = MeshKey {
            element: element.element_id,
            transform: transform.to_cols_array().map(f64::to_bits),
            uv_set,
        };
        *self.meshes.entry(key).or_insert_with(|| {
            let mut polygons = meshes::read(element, &transform, uv_set, node, &mut self.builder)?;
            let mut has_loose_vertices = false;
            if let Some(mesh) = &stated.mesh {
                deformers::add_targets(mesh, &transform, &mut polygons.rigging);
                has_loose_vertices = skin
                    .is_some_and(|skin| deformers::add_skin(skin, mesh.num_vertices, &mut polygons.rigging));
            }
            Some(AddedMesh { id: self.builder.add_polygons(polygons, node, None)?, has_loose_vertices })
        })
    }
}

/// Files before version 6000 state visibility as a real number, out of 100. ufbx reads only its integer
/// form, which it leaves at 0 for them.
fn is_visible(node: &ufbx::Node) -> bool {
    node.visible || node.element.props.find_prop("Visibility").is_some_and(|stated| stated.value_vec4.x > 0.0)
}

/// FBX has ways to inherit a scale that no product of matrices gives, so those go by the world.
fn local_transform(node: &ufbx::Node) -> DAffine3 {
    let parent = node.parent.as_ref().filter(|_| node.inherit_mode != ufbx::InheritMode::Normal);
    match parent.and_then(|parent| inverse_of(&affine(&parent.node_to_world))) {
        Some(from_world) => from_world * affine(&node.node_to_world),
        None => affine(&node.node_to_parent),
    }
}

fn read_camera(camera: &ufbx::Camera, metres: f64) -> SceneCamera {
    let clipping = Clipping { near: camera.near_plane * metres, far: camera.far_plane * metres };
    if camera.projection_mode == ufbx::ProjectionMode::Orthographic {
        let size = camera.orthographic_size;
        return orthographic_camera(size.x * metres / 2.0, size.y * metres / 2.0, clipping);
    }
    perspective_camera(camera.field_of_view_deg.y.to_radians(), Some(camera.aspect_ratio), clipping)
}

fn read_light(stated: &ufbx::Light) -> Light {
    let half = |degrees: f64| degrees.to_radians() / 2.0;
    let beam = match stated.type_ {
        LightType::Directional => LightKind::Directional,
        LightType::Spot => {
            LightKind::Spot { inner: half(stated.inner_angle), outer: half(stated.outer_angle) }
        }
        _ => LightKind::Point,
    };
    light(
        beam,
        vector(stated.color).as_vec3().to_array(),
        if stated.cast_light { stated.intensity } else { 0.0 },
    )
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> DVec3 {
    DVec3::new(x, y, z)
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[
        m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23,
    ])
}

/// A change of axes that has been through a quaternion is exact again.
fn without_rounding(transform: DAffine3) -> DAffine3 {
    let exact = |value: f64| if (value - value.round()).abs() < 1e-12 { value.round() + 0.0 } else { value };
    DAffine3::from_cols_array(&transform.to_cols_array().map(exact))
}
