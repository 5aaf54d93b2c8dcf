//! USD's many types of value, as the few that a scene needs.

use glam::{DAffine3, DMat4};
use openusd::sdf::Value;
use serde_json::Value as Json;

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
