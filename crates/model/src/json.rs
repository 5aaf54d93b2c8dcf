//! Helpers for the JSON that is kept as a glTF file stated it.

use serde_json::{Map, Value};

pub type JsonMap = Map<String, Value>;

/// The members of an object that have not been taken out of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Members(JsonMap);

impl Members {
    pub(crate) fn of(value: Value) -> Self {
        Self(if let Value::Object(members) = value { members } else { JsonMap::new() })
    }

    pub fn take(&mut self, key: &str) -> Value {
        self.0.remove(key).unwrap_or_default()
    }

    /// Takes a number out of an inner object, which goes once it is empty.
    pub(crate) fn take_from(&mut self, object: &str, key: &str) -> Option<f64> {
        let mut inner = Self::of(self.take(object));
        let number = inner.take(key).as_f64();
        self.put(object, Some(inner.0).filter(|rest| !rest.is_empty()));
        number
    }

    pub(crate) fn put(&mut self, key: &str, value: Option<impl Into<Value>>) {
        if let Some(value) = value {
            self.0.insert(key.into(), value.into());
        }
    }

    pub(crate) fn put_into(&mut self, object: &str, key: &str, number: Option<f64>) {
        let mut inner = Self::of(self.take(object));
        inner.put(key, number.map(plain));
        self.put(object, Some(inner.0));
    }

    pub(crate) fn into_value(self) -> Value {
        self.0.into()
    }
}

/// The member at `pointer`. Missing objects on the way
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

/// A whole number is written without a point, as most files have it.
pub(crate) fn plain(number: f64) -> Value {
    if f64::from(number as i32) == number { (number as i32).into() } else { number.into() }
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

/// One number alone, or several as a list.
pub fn of_numbers(numbers: &[f64]) -> Value {
    if let [only] = numbers { (*only).into() } else { numbers.into() }
}
