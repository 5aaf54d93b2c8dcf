//! USD's many types of value, as the few that a scene needs.

use glam::{DAffine3, DMat4, DQuat, DVec3, Vec2};
use openusd::sdf::{Path, Value};
use openusd::usd::{Prim, TimeCode};
use serde_json::Value as Json;

/// A prim at the moment that is shown. What can't be read counts as not stated.
#[derive(Clone)]
pub(super) struct PrimAt {
    pub prim: Prim,
    pub time: TimeCode,
}

impl PrimAt {
    pub(super) fn at(&self, path: Path) -> Self {
        Self { prim: self.prim.stage().prim(path), time: self.time }
    }

    pub(super) fn and_ancestors(&self) -> impl Iterator<Item = Self> {
        let paths = std::iter::successors(Some(self.prim.path().clone()), Path::parent);
        paths.take_while(|path| *path != Path::abs_root()).map(|path| self.at(path))
    }

    pub(super) fn name(&self) -> &str {
        self.prim.path().name().unwrap_or_default()
    }

    /// Its schema, such as `Mesh`.
    pub(super) fn kind(&self) -> String {
        self.prim.type_name().ok().flatten().map(|name| name.as_str().to_owned()).unwrap_or_default()
    }

    pub(super) fn children(&self) -> Vec<Self> {
        self.prim
            .children()
            .unwrap_or_default()
            .into_iter()
            .map(|prim| Self { prim, time: self.time })
            .collect()
    }

    pub(super) fn property_names(&self) -> Vec<String> {
        self.prim.property_names().unwrap_or_default().iter().map(|name| name.as_str().to_owned()).collect()
    }

    pub(super) fn value(&self, name: &str) -> Option<Value> {
        self.prim.attribute(name).get_at(self.time).ok().flatten()
    }

    pub(super) fn number(&self, name: &str) -> Option<f64> {
        number(&self.value(name)?)
    }

    pub(super) fn text(&self, name: &str) -> Option<String> {
        text(&self.value(name)?)
    }

    pub(super) fn texts(&self, name: &str) -> Vec<String> {
        match self.value(name) {
            Some(Value::TokenVec(list)) => list.iter().map(|token| token.as_str().to_owned()).collect(),
            Some(Value::StringVec(list)) => list,
            _ => Vec::new(),
        }
    }

    /// All the parts of a number, a vector or an array of them, in a row.
    pub(super) fn numbers(&self, name: &str) -> Vec<f64> {
        self.value(name).and_then(|value| numbers(&value)).unwrap_or_default()
    }

    pub(super) fn vectors(&self, name: &str) -> Vec<DVec3> {
        self.numbers(name).as_chunks().0.iter().map(|&vector| DVec3::from(vector)).collect()
    }

    /// The colours of a primvar, without any alpha.
    pub(super) fn colors(&self, name: &str) -> Vec<DVec3> {
        let kind = self.prim.attribute(name).type_name().ok().flatten();
        let width = if kind.is_some_and(|kind| kind.as_str().contains('4')) { 4 } else { 3 };
        self.numbers(name).chunks_exact(width).map(DVec3::from_slice).collect()
    }

    pub(super) fn uvs(&self, name: &str) -> Vec<Vec2> {
        self.numbers(name).as_chunks().0.iter().map(|&[u, v]| Vec2::new(u as f32, v as f32)).collect()
    }

    pub(super) fn rotations(&self, name: &str) -> Vec<DQuat> {
        self.numbers(name).as_chunks().0.iter().map(|&parts| DQuat::from_array(parts).normalize()).collect()
    }

    pub(super) fn matrices(&self, name: &str) -> Vec<DAffine3> {
        matrices(&self.numbers(name)).collect()
    }

    /// How many values of a primvar belong to each point.
    pub(super) fn element_size(&self, primvar: &str) -> usize {
        let stated = self.prim.attribute(primvar).get_metadata("elementSize").ok().flatten();
        stated.as_ref().and_then(number).map_or(1, |size| (size as usize).max(1))
    }

    /// A negative one becomes too large for any list.
    pub(super) fn indices(&self, name: &str) -> Vec<u32> {
        let index = |number: f64| if number < 0.0 { u32::MAX - 1 } else { number as u32 };
        self.numbers(name).into_iter().map(index).collect()
    }

    pub(super) fn metadata(&self, property: &str, key: &str) -> Option<String> {
        text(&self.prim.attribute(property).get_metadata(key).ok().flatten()?)
    }

    pub(super) fn targets(&self, name: &str) -> Vec<Path> {
        self.prim.relationship(name).targets().unwrap_or_default()
    }

    pub(super) fn is_animated(&self, name: &str) -> bool {
        self.prim.attribute(name).value_might_be_time_varying().unwrap_or(false)
    }
}

pub(super) fn number(value: &Value) -> Option<f64> {
    numbers(value)?.first().copied().filter(|number| number.is_finite())
}

pub(super) fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Token(token) => Some(token.as_str().into()),
        Value::AssetPath(path) => Some(path.authored_path.clone()),
        _ => None,
    }
}

/// A quaternion's real part comes last.
pub(super) fn numbers(value: &Value) -> Option<Vec<f64>> {
    fn row<T, P: Into<f64>, const N: usize>(list: &[T], parts: impl Fn(&T) -> [P; N]) -> Vec<f64> {
        list.iter().flat_map(parts).map(Into::into).collect()
    }
    Some(match value {
        Value::Int(one) => vec![f64::from(*one)],
        Value::Uint(one) => vec![f64::from(*one)],
        Value::Int64(one) => vec![*one as f64],
        Value::Half(one) => vec![f64::from(*one)],
        Value::Float(one) => vec![f64::from(*one)],
        Value::Double(one) => vec![*one],
        Value::Vec2f(v) => row(&[v], |v| [v.x, v.y]),
        Value::Vec2d(v) => row(&[v], |v| [v.x, v.y]),
        Value::Vec3h(v) => row(&[v], |v| [v.x, v.y, v.z]),
        Value::Vec3f(v) => row(&[v], |v| [v.x, v.y, v.z]),
        Value::Vec3d(v) => row(&[v], |v| [v.x, v.y, v.z]),
        Value::Vec4f(v) => row(&[v], |v| [v.x, v.y, v.z, v.w]),
        Value::Vec4d(v) => row(&[v], |v| [v.x, v.y, v.z, v.w]),
        Value::Vec2i(v) => row(&[v], |v| [v.x, v.y]),
        Value::Vec3i(v) => row(&[v], |v| [v.x, v.y, v.z]),
        Value::Quath(q) => row(&[q], |q| [q.x, q.y, q.z, q.w]),
        Value::Quatf(q) => row(&[q], |q| [q.x, q.y, q.z, q.w]),
        Value::Quatd(q) => row(&[q], |q| [q.x, q.y, q.z, q.w]),
        Value::Matrix4d(matrix) => matrix.0.into(),
        Value::Matrix4dVec(list) => row(list, |matrix| matrix.0),
        Value::IntVec(list) => row(list, |&one| [one]),
        Value::UintVec(list) => row(list, |&one| [one]),
        Value::Int64Vec(list) => row(list, |&one| [one as f64]),
        Value::HalfVec(list) => row(list, |&one| [one]),
        Value::FloatVec(list) => row(list, |&one| [one]),
        Value::DoubleVec(list) => list.clone(),
        Value::Vec2hVec(list) => row(list, |v| [v.x, v.y]),
        Value::Vec2fVec(list) => row(list, |v| [v.x, v.y]),
        Value::Vec2dVec(list) => row(list, |v| [v.x, v.y]),
        Value::Vec3hVec(list) => row(list, |v| [v.x, v.y, v.z]),
        Value::Vec3fVec(list) => row(list, |v| [v.x, v.y, v.z]),
        Value::Vec3dVec(list) => row(list, |v| [v.x, v.y, v.z]),
        Value::Vec4hVec(list) => row(list, |v| [v.x, v.y, v.z, v.w]),
        Value::Vec4fVec(list) => row(list, |v| [v.x, v.y, v.z, v.w]),
        Value::Vec4dVec(list) => row(list, |v| [v.x, v.y, v.z, v.w]),
        Value::QuathVec(list) => row(list, |q| [q.x, q.y, q.z, q.w]),
        Value::QuatfVec(list) => row(list, |q| [q.x, q.y, q.z, q.w]),
        Value::QuatdVec(list) => row(list, |q| [q.x, q.y, q.z, q.w]),
        _ => return None,
    })
}

/// USD's vectors are rows, so its rows are our columns.
pub(super) fn matrices(numbers: &[f64]) -> impl Iterator<Item = DAffine3> {
    numbers.as_chunks().0.iter().map(|rows| DAffine3::from_mat4(DMat4::from_cols_array(rows)))
}

/// For properties. `None` for deep dictionaries and long arrays, which are a program's data.
pub(super) fn as_json(value: &Value, depth: usize) -> Option<Json> {
    const DEEPEST: usize = 16;
    const LONGEST: usize = 256;
    let plain = |number: f64| {
        if number.fract() == 0.0 && number.abs() < 1e15 { Json::from(number as i64) } else { number.into() }
    };
    match value {
        Value::Bool(value) => Some((*value).into()),
        Value::Float(value) => value.to_string().parse().ok().map(plain),
        Value::StringVec(list) => Some(list.as_slice().into()),
        Value::TokenVec(list) => Some(list.iter().map(|token| token.as_str()).collect()),
        Value::Dictionary(members) if depth < DEEPEST => {
            let member = |(name, value): (&String, &Value)| Some((name.clone(), as_json(value, depth + 1)?));
            Some(Json::Object(members.iter().filter_map(member).collect()))
        }
        _ => text(value).map(Json::from).or_else(|| match &numbers(value)?[..] {
            [one] => Some(plain(*one)),
            list => (list.len() <= LONGEST).then(|| list.iter().copied().map(plain).collect()),
        }),
    }
}
