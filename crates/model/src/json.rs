//! Helpers for the JSON that is kept as a glTF file stated it.

use serde_json::{Map, Value};

pub type JsonMap = Map<String, Value>;

/// The member at `pointer`, such as `/extensions/KHR_materials_sheen`. Missing objects on the way
/// are made, and so is anything there that can't hold a member.
pub fn member_mut<'a>(mut value: &'a mut Value, pointer: &str) -> &'a mut Value {
    for step in pointer.split('/').skip(1) {
        let key = step.replace("~1", "/").replace("~0", "~");
        let length = value.as_array().map_or(0, Vec::len);
        value = match key.parse::<usize>() {
            Ok(index) if index < length => &mut value[index],
            _ => {
                if !value.is_object() {
                    *value = JsonMap::new().into();
                }
                &mut value[key]
            }
        };
    }
    value
}

/// `pointer` with one more step.
pub fn child_pointer(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// A finite number.
pub fn number(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
}

/// An array of exactly `N` finite numbers.
pub fn numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    let numbers: Option<Vec<_>> = value.as_array()?.iter().map(number).collect();
    numbers?.try_into().ok()
}

/// An index into one of a file's lists.
pub fn index(value: &Value) -> Option<usize> {
    value.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as usize)
}

/// The elements of an array. Anything else has none.
pub fn elements(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The members of an object, but for those named. Anything else has none.
pub fn without(value: &Value, keys: &[&str]) -> JsonMap {
    let members = value.as_object().into_iter().flatten();
    let kept = members.filter(|(key, _)| !keys.contains(&key.as_str()));
    kept.map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// Calls `visit` with each `extensions` object in `value`, outer ones first. Extras are the user's
/// own data, and are not looked into.
pub fn for_extensions(value: &mut Value, visit: &mut impl FnMut(&mut JsonMap)) {
    match value {
        Value::Array(elements) => elements.iter_mut().for_each(|element| for_extensions(element, visit)),
        Value::Object(members) => {
            if let Some(Value::Object(extensions)) = members.get_mut("extensions") {
                visit(extensions);
                if extensions.is_empty() {
                    members.remove("extensions");
                }
            }
            for (_, member) in members.iter_mut().filter(|(key, _)| *key != "extras") {
                for_extensions(member, visit);
            }
        }
        _ => {}
    }
}

/// For `skip_serializing_if`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
