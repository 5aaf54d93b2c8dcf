//! `EXT_mesh_gpu_instancing`. Each instance becomes a child that shares the mesh.

use glam::{DAffine3, DQuat, DVec3};
use pluck_model::component::{CustomAttribute, Instancing, NodeTrs, Properties};
use pluck_model::json::{self, JsonMap};
use serde_json::Value;

use super::accessor::Accessor;
use super::{Gltf, schema};

pub(super) struct Instances<'a> {
    pub count: usize,
    translations: Option<Accessor<'a>>,
    rotations: Option<Accessor<'a>>,
    scales: Option<Accessor<'a>>,
    custom: Vec<(&'a str, Accessor<'a>)>,
}

impl<'a> Instances<'a> {
    pub(super) fn of(file: Gltf<'a>, node: &'a schema::Node) -> Result<Option<Self>, &'static str> {
        let Some(attributes) = node.extensions["EXT_mesh_gpu_instancing"]["attributes"].as_object() else {
            return Ok(None);
        };
        let mut this =
            Self { count: usize::MAX, translations: None, rotations: None, scales: None, custom: Vec::new() };
        for (name, index) in attributes {
            let index = json::index(index).ok_or("it names an accessor that doesn't exist")?;
            let accessor = Accessor::new(file, index, if name.starts_with('_') { 1 } else { 3 })?;
            this.count = this.count.min(accessor.count);
            match &**name {
                "TRANSLATION" => this.translations = Some(accessor),
                "ROTATION" => this.rotations = Some(accessor),
                "SCALE" => this.scales = Some(accessor),
                _ => this.custom.push((name, accessor)),
            }
        }
        Ok((!attributes.is_empty()).then_some(this))
    }

    pub(super) fn local(&self, instance: usize) -> DAffine3 {
        let part = |accessor: &Option<Accessor>| accessor.as_ref().map(|accessor| accessor.get(instance));
        let three = |parts: [f64; 4]| DVec3::from_slice(&parts);
        let trs = NodeTrs {
            translation: part(&self.translations).map_or(DVec3::ZERO, three),
            rotation: part(&self.rotations).map_or(DQuat::IDENTITY, DQuat::from_array),
            scale: part(&self.scales).map_or(DVec3::ONE, three),
        };
        trs.affine()
    }

    pub(super) fn properties(&self, instance: usize) -> Option<Properties> {
        let value = |accessor: &Accessor| match &accessor.get(instance)[..accessor.width] {
            &[single] => Value::from(single),
            several => Value::from(several),
        };
        let members: JsonMap =
            self.custom.iter().map(|(name, accessor)| ((*name).to_owned(), value(accessor))).collect();
        (!members.is_empty()).then(|| Properties(members.into()))
    }

    pub(super) fn describe(&self, stem: &str) -> Instancing {
        let described = |(name, accessor): &(&str, Accessor)| CustomAttribute {
            name: (*name).to_owned(),
            width: accessor.width,
            storage: accessor.storage,
        };
        Instancing { stem: stem.to_owned(), attributes: self.custom.iter().map(described).collect() }
    }
}
