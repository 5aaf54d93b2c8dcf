//! Skeletons, and the skins and blend shapes of the meshes that are bound to them.

use glam::DAffine3;
use pluck_model::component::NodeTrs;
use pluck_model::geometry::inverse_of;
use rustc_hash::FxHashMap;

use super::prim_at::PrimAt;
use crate::Error;
use crate::read::builder::ModelBuilder;
use crate::read::rigging::{Joint, Rigging, in_between_weights};

pub(super) const JOINT_INDICES: &str = "primvars:skel:jointIndices";
pub(super) const BLEND_SHAPES: &str = "skel:blendShapes";
pub(super) const FAULTY: &str = "a mesh's binding to its skeleton is faulty; the mesh is not posed";

/// A skeleton whose joints have become nodes.
#[derive(Clone)]
pub(super) struct Skeleton {
    pub names: Vec<String>,
    /// For each joint, how far its node comes after the skeleton's.
    pub offsets: Vec<usize>,
    /// For each joint, its place in the world when the meshes were bound.
    binds: Vec<DAffine3>,
}

impl Skeleton {
    /// Adds the joints under `node`, which is the last.
    pub(super) fn add(prim: &PrimAt, node: usize, builder: &mut ModelBuilder) -> Result<Self, Error> {
        let (names, binds) = (prim.texts("joints"), prim.matrices("bindTransforms"));
        let (places, rests) = (places_of(&names), prim.matrices("restTransforms"));
        // A joint's name is its path.
        let parent_of =
            |name: &str| name.rmatch_indices('/').find_map(|(end, _)| places.get(&name[..end]).copied());
        let (mut roots, mut children) = (Vec::new(), vec![Vec::new(); names.len()]);
        for (joint, name) in names.iter().enumerate().rev() {
            parent_of(name).map_or(&mut roots, |parent| &mut children[parent]).push(joint);
        }
        let bound_local = |joint: usize| {
            let parent = parent_of(&names[joint])
                .map_or(Some(DAffine3::IDENTITY), |parent| inverse_of(binds.get(parent)?));
            Some(parent? * *binds.get(joint)?)
        };
        let mut locals: Vec<_> = (0..names.len())
            .map(|joint| rests.get(joint).copied().or_else(|| bound_local(joint)).unwrap_or_default())
            .collect();
        if let Some(animation) = animation_of(prim) {
            for (name, trs) in animation.texts("joints").iter().zip(joint_transforms(&animation)) {
                if let Some(&joint) = places.get(&**name) {
                    locals[joint] = trs.affine();
                }
            }
        }
        let (mut offsets, mut pending) = (vec![0; names.len()], roots);
        while let Some(joint) = pending.pop() {
            let parent = node + parent_of(&names[joint]).map_or(0, |parent| offsets[parent]);
            let name = names[joint].rsplit('/').next().unwrap_or_default();
            offsets[joint] = builder.add_node(name, parent, locals[joint])? - node;
            pending.append(&mut children[joint]);
        }
        Ok(Self { names, offsets, binds })
    }

    /// The joints of a mesh, in its own order. `node` is the skeleton's, and is the last joint too: it takes
    /// the vertices that have no other.
    pub(super) fn joints_for(&self, bound: &PrimAt, node: usize) -> Option<Vec<Joint>> {
        let to_bind_pose = bound.matrices("primvars:skel:geomBindTransform").pop().unwrap_or_default();
        let joint = |joint: usize| {
            let inverse_bind = inverse_of(self.binds.get(joint)?)? * to_bind_pose;
            Some(Joint { node: node + self.offsets[joint], inverse_bind })
        };
        let (own_order, places) = (bound.texts("skel:joints"), places_of(&self.names));
        let mut joints: Vec<_> = if own_order.is_empty() {
            (0..self.names.len()).map(joint).collect::<Option<_>>()?
        } else {
            let known = own_order.iter().filter_map(|name| places.get(&**name));
            known.map(|&own| joint(own)).collect::<Option<_>>()?
        };
        joints.push(Joint { node, inverse_bind: to_bind_pose });
        Some(joints)
    }
}

/// The transforms that a `SkelAnimation` gives its joints.
pub(super) fn joint_transforms(animation: &PrimAt) -> Vec<NodeTrs> {
    animation.transforms("translations", &animation.rotations("rotations"))
}

pub(super) fn skeleton_of(mesh: &PrimAt) -> Option<PrimAt> {
    nearest_target(mesh, "skel:skeleton")
}

pub(super) fn animation_of(skeleton: &PrimAt) -> Option<PrimAt> {
    nearest_target(skeleton, "skel:animationSource")
}

/// `bound` is the mesh or the ancestor that has the joint indices. `None` if the binding is faulty.
pub(super) fn add_skin(
    mesh: &PrimAt,
    bound: &PrimAt,
    point_count: usize,
    rigging: &mut Rigging,
) -> Option<()> {
    let names = skeleton_of(mesh)?.texts("joints");
    let (own_order, places) = (bound.texts("skel:joints"), places_of(&names));
    // Joints that the skeleton lacks are left out, and the later ones move up.
    let mut count = 0;
    let mut number = |name: &String| {
        count += usize::from(places.contains_key(&**name));
        places.contains_key(&**name).then(|| count - 1)
    };
    let numbers: Vec<_> =
        if own_order.is_empty() { &names } else { &own_order }.iter().map(&mut number).collect();

    let (indices, weights) = (bound.indices(JOINT_INDICES), bound.numbers("primvars:skel:jointWeights"));
    let per_point = bound.element_size(JOINT_INDICES);
    let is_rigid = indices.len() == per_point;
    let fits = indices.len() == weights.len()
        && (is_rigid || indices.len() == point_count.checked_mul(per_point)?);
    if !fits || indices.iter().any(|&index| index as usize >= numbers.len()) {
        return None;
    }
    rigging.start_skin(point_count);
    for point in 0..point_count {
        let first = if is_rigid { 0 } else { point * per_point };
        for place in first..first + per_point {
            rigging.add_influence(point, numbers[indices[place] as usize].unwrap_or(count), weights[place]);
        }
    }
    rigging.tie_the_rest_to(count);
    if bound.says("primvars:skel:skinningMethod", "dualQuaternion") {
        rigging.dual_shares = vec![1.0; point_count];
    }
    Some(())
}

/// A blend shape. It is a morph target, and so is each of its in-betweens.
#[derive(Clone)]
pub(super) struct Slider {
    pub name: String,
    prim: PrimAt,
    /// The weights at which its shapes are reached, rising, each with the attribute of its offsets.
    stops: Vec<(f64, String)>,
}

impl Slider {
    pub(super) fn all_of(mesh: &PrimAt) -> Vec<Self> {
        let slider = |(name, path)| {
            let prim = mesh.at(path);
            let is_in_between =
                |name: &&String| name.starts_with("inbetweens:") && name.matches(':').count() == 1;
            let names = prim.property_names().iter().filter(is_in_between);
            let in_betweens = names.filter_map(|name| Some((prim.number_of(name, "weight")?, name.clone())));
            let mut stops: Vec<_> =
                in_betweens.filter(|&(weight, _)| weight != 0.0 && weight != 1.0).collect();
            stops.push((1.0, "offsets".into()));
            stops.sort_by(|a, b| a.0.total_cmp(&b.0));
            Self { name, prim, stops }
        };
        let names = mesh.texts(BLEND_SHAPES);
        let targets = if names.is_empty() { Vec::new() } else { mesh.targets("skel:blendShapeTargets") };
        names.into_iter().zip(targets).map(slider).collect()
    }

    pub(super) fn add_targets(&self, rigging: &mut Rigging) {
        let points = self.prim.indices("pointIndices");
        for (_, name) in &self.stops {
            let offsets = self.prim.vectors(name).into_iter().map(|offset| offset.as_vec3());
            rigging.targets.push(if points.is_empty() {
                (0..).zip(offsets).collect()
            } else {
                points.iter().copied().zip(offsets).collect()
            });
        }
    }

    pub(super) fn target_names(&self) -> impl Iterator<Item = String> {
        let name = |&(weight, _): &(f64, _)| {
            if weight == 1.0 { self.name.clone() } else { format!("{} at {:.0}%", self.name, weight * 100.0) }
        };
        self.stops.iter().map(name)
    }

    /// One for each morph target of `sliders`, as a `SkelAnimation` has them.
    pub(super) fn weights(sliders: &[Self], animation: Option<&PrimAt>) -> Vec<f64> {
        let names = animation.map(|animation| animation.texts("blendShapes")).unwrap_or_default();
        let values = animation.map(|animation| animation.numbers("blendShapeWeights")).unwrap_or_default();
        let by_name: FxHashMap<_, _> = names.iter().zip(values).collect();
        let of_slider = |slider: &Self| {
            let stops: Vec<_> = slider.stops.iter().map(|&(weight, _)| weight).collect();
            in_between_weights(&stops, by_name.get(&slider.name).copied().unwrap_or(0.0))
        };
        sliders.iter().flat_map(of_slider).collect()
    }
}

pub(super) fn places_of(names: &[String]) -> FxHashMap<&str, usize> {
    names.iter().map(String::as_str).zip(0..).collect()
}

/// Bindings are inherited.
fn nearest_target(prim: &PrimAt, relationship: &str) -> Option<PrimAt> {
    prim.and_ancestors().find_map(|bound| bound.targets(relationship).pop()).map(|path| prim.at(path))
}
