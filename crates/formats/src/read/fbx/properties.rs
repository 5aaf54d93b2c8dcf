//! The properties that a user has given a node.

use pluck_model::json::JsonMap;
use serde_json::{Value, json};
use ufbx::{PropFlags, PropType};

/// 3ds Max puts all of them into this one, as lines of `name = value`.
const MAX_LIST: &str = "UDP3DSMAX";
/// Exporters mark these as the user's, but they are their own bookkeeping.
const BOOKKEEPING: [&str; 4] = ["currentUVSet", "MaxHandle", "lockInfluenceWeights", "filmboxTypeID"];

pub(super) fn of(element: &ufbx::Element) -> JsonMap {
    let mut properties = JsonMap::new();
    let stated =
        element.props.props.iter().filter(|property| property.flags.has_any(PropFlags::USER_DEFINED));
    for property in stated.filter(|property| !BOOKKEEPING.contains(&&*property.name)) {
        if property.name != MAX_LIST {
            properties.insert(property.name.to_string(), value_of(property));
            continue;
        }
        let text = property.value_str.replace("&cr;", "\n").replace("&lf;", "\n");
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            let (name, value) = line.split_once('=').unwrap_or((line, ""));
            properties.insert(name.trim().into(), value.trim().into());
        }
    }
    properties
}

fn value_of(property: &ufbx::Prop) -> Value {
    let ufbx::Vec4 { x, y, z, w } = property.value_vec4;
    match property.type_ {
        PropType::Boolean => (property.value_int != 0).into(),
        PropType::Integer => property.value_int.into(),
        PropType::Number | PropType::Distance => x.into(),
        PropType::Vector
        | PropType::Color
        | PropType::Translation
        | PropType::Rotation
        | PropType::Scaling => {
            json!([x, y, z])
        }
        PropType::ColorWithAlpha => json!([x, y, z, w]),
        PropType::Unknown if property.flags.has_any(PropFlags::VALUE_REAL) => x.into(),
        _ => (&*property.value_str).into(),
    }
}
