//! A point instancer: a copy of one of its prototypes at each of its points.
//!
//! Prototypes show only there. `invisibleIds` are hidden, and `inactiveIds` are left out.

use openusd::sdf::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::meshes::DISPLAY_COLOR;
use super::motion::{self, Role};
use super::prim_at::PrimAt;
use super::prims::{Inherited, StageReader, Subtree};
use super::text::{ADDED_IDS, DELETED_IDS};
use super::values;
use crate::Error;

pub(super) fn add_instances(
    instancer: &PrimAt,
    parent: usize,
    inherited: &Inherited,
    reader: &mut StageReader,
) -> Result<(), Error> {
    let prototypes = instancer.targets("prototypes");
    let transforms = motion::instance_transforms(instancer);
    let is_animated = motion::INSTANCE_VALUES.iter().any(|name| instancer.is_animated(name));
    let ids = instancer.numbers("ids");
    let invisible: FxHashSet<_> = instancer.numbers("invisibleIds").into_iter().map(|id| id as i64).collect();
    let inactive = inactive_ids(instancer);

    let colors = instancer.colors(DISPLAY_COLOR);
    let color_indices = instancer.indices(&format!("{DISPLAY_COLOR}:indices"));
    let mut colored = Vec::new();

    let mut first_instances = FxHashMap::<u32, Subtree>::default();
    for (index, choice) in instancer.indices("protoIndices").into_iter().enumerate() {
        let id = ids.get(index).map_or(index as i64, |&id| id as i64);
        if inactive.contains(&id) {
            continue;
        }
        let (Some(path), Some(transform)) = (prototypes.get(choice as usize), transforms.get(index)) else {
            let message = "an instance lacks its prototype or its position; it is left out";
            reader.builder.malformed(Some(parent), message);
            continue;
        };
        let prototype = instancer.at(path.clone());
        let node =
            reader.builder.add_node(format!("{} {id}", prototype.name()), parent, transform.affine())?;
        if is_animated {
            reader.movers.add(node, instancer, Role::Instance(index));
        }
        reader.builder.nodes[node].hidden = invisible.contains(&id);
        match first_instances.get(&choice) {
            Some(first) => reader.copy(first, node)?,
            None => {
                reader.add_prim(&prototype, node, inherited)?;
                first_instances
                    .insert(choice, Subtree { parent: node, nodes: node + 1..reader.builder.nodes.len() });
            }
        }
        reader.drop_if_empty(node);
        if colors.len() > 1 {
            let color = colors.get(color_indices.get(index).map_or(index, |&place| place as usize));
            colored.push((node..reader.builder.nodes.len(), color));
        }
    }
    // Each instance is a copy of the first, and so has inherited the first colour.
    let inherited = reader.materials.of_color(colors.first(), instancer);
    for (nodes, color) in colored {
        let own = reader.materials.of_color(color, instancer);
        reader.builder.replace_material(nodes, &inherited, &own);
    }
    Ok(())
}

/// The instances that have been taken out. Each layer, from the weakest, replaces or edits the list.
fn inactive_ids(instancer: &PrimAt) -> FxHashSet<i64> {
    let mut inactive = FxHashSet::default();
    for (layer, path) in instancer.prim.prim_stack().unwrap_or_default().iter().rev() {
        let Some(layer) = instancer.prim.stage().layer(layer) else { continue };
        let field = |name: &str| layer.data().try_field(path, name).ok().flatten();
        let ids = |value: &Value| values::numbers(value).unwrap_or_default().into_iter().map(|id| id as i64);
        let (mut deleted, mut added) = (Vec::new(), Vec::new());
        match field("inactiveIds").as_deref() {
            Some(Value::Int64ListOp(edit)) if edit.explicit => {
                inactive = edit.explicit_items.iter().copied().collect();
            }
            Some(Value::Int64ListOp(edit)) => {
                deleted.extend(&edit.deleted_items);
                added
                    .extend(edit.prepended_items.iter().chain(&edit.appended_items).chain(&edit.added_items));
            }
            Some(list) => inactive = ids(list).collect(),
            None => {}
        }
        deleted.extend(field(DELETED_IDS.field).iter().flat_map(|list| ids(list)));
        added.extend(ADDED_IDS.iter().filter_map(|edit| field(edit.field)).flat_map(|list| ids(&list)));
        deleted.iter().for_each(|id| _ = inactive.remove(id));
        inactive.extend(added);
    }
    inactive
}
