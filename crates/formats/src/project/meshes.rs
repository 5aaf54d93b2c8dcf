//! One mesh in a block: its counts, and then its arrays as they lie in memory.

use std::io::{self, Write};

use pluck_model::asset::{
    Array, Attribute, ComponentType, CornerIndices, Element, FaceRun, MeshData, Smoothing, Storage,
};

use super::binary::{Fault, Input, put};

/// In the form of the texture coordinates' indices: attributes and morph targets follow the mesh.
const HAS_ATTRIBUTES: u32 = 1 << 8;
/// In the same form: the exact surfaces of its faces come last, as JSON.
const IS_EXACT: u32 = 1 << 9;

fn has_attributes(data: &MeshData) -> bool {
    !data.attributes.is_empty() || !data.morph_targets.is_empty()
}

pub(super) fn write(out: &mut impl Write, data: &MeshData) -> io::Result<()> {
    let counts = [
        data.positions.len(),
        data.colors.len(),
        data.uvs.len(),
        data.normals.len(),
        data.corners.len(),
        data.face_ends.len(),
        data.face_runs.len(),
        data.lines.len(),
        data.points.len(),
    ];
    put(out, &counts.map(|count| count as u32))?;
    put(out, &data.positions)?;
    put(out, &data.colors)?;
    put(out, &data.uvs)?;
    put(out, &data.normals)?;
    put(out, &data.corners)?;
    let flags = HAS_ATTRIBUTES * u32::from(has_attributes(data)) + IS_EXACT * u32::from(data.exact.is_some());
    write_indices(out, &data.corner_uvs, flags)?;
    write_indices(out, &data.corner_normals, 0)?;
    put(out, &data.face_ends)?;
    for run in &data.face_runs {
        put(out, &[[run.end, run.material], run.smoothing.to_words()])?;
    }
    for element in data.lines.iter().chain(&data.points) {
        put(out, &[element.material, element.positions.len() as u32])?;
        put(out, &element.positions)?;
    }
    if has_attributes(data) {
        write_attributes(out, &data.attributes)?;
        put(out, &[data.morph_targets.len() as u32])?;
        data.morph_targets.iter().try_for_each(|target| write_attributes(out, target))?;
    }
    if let Some(exact) = &data.exact {
        let text = serde_json::to_vec(exact)?;
        put(out, &[text.len() as u64])?;
        put(out, &text)?;
    }
    Ok(())
}

fn write_attributes(out: &mut impl Write, attributes: &[Attribute]) -> io::Result<()> {
    put(out, &[attributes.len() as u32])?;
    for Attribute { name, array } in attributes {
        let Storage { component_type, normalized } = array.storage;
        put(out, &[name.len() as u32, array.width as u32, component_type as u32, normalized.into()])?;
        put(out, name.as_bytes())?;
        put(out, &array.values)?;
    }
    Ok(())
}

fn write_indices(out: &mut impl Write, indices: &CornerIndices, flags: u32) -> io::Result<()> {
    let (form, list) = match indices {
        CornerIndices::None => (0u32, &[][..]),
        CornerIndices::SameAsPosition => (1, &[][..]),
        CornerIndices::Own(list) => (2, &list[..]),
    };
    put(out, &[form | flags])?;
    put(out, list)
}

/// The data is as yet unchecked.
pub(super) fn read(input: &mut Input) -> Result<MeshData, Fault> {
    let [positions, colors, uvs, normals, corners, faces, runs, lines, points]: [u32; 9] = input.value()?;
    let mut data = MeshData {
        positions: input.list(positions)?,
        colors: input.list(colors)?,
        uvs: input.list(uvs)?,
        normals: input.list(normals)?,
        corners: input.list(corners)?,
        ..MeshData::default()
    };
    let uv_form: u32 = input.value()?;
    data.corner_uvs = read_indices(input, uv_form & !(HAS_ATTRIBUTES | IS_EXACT), corners)?;
    let normal_form = input.value()?;
    data.corner_normals = read_indices(input, normal_form, corners)?;
    data.face_ends = input.list(faces)?;
    data.face_runs = (0..runs).map(|_| read_run(input)).collect::<Result<_, _>>()?;
    data.lines = (0..lines).map(|_| read_element(input)).collect::<Result<_, _>>()?;
    data.points = (0..points).map(|_| read_element(input)).collect::<Result<_, _>>()?;
    if uv_form & HAS_ATTRIBUTES != 0 {
        data.attributes = read_attributes(input, positions)?;
        let targets: u32 = input.value()?;
        data.morph_targets =
            (0..targets).map(|_| read_attributes(input, positions)).collect::<Result<_, _>>()?;
    }
    if uv_form & IS_EXACT != 0 {
        let length: u64 = input.value()?;
        data.exact = serde_json::from_slice(&input.list(length)?).map_err(Fault::damaged)?;
    }
    Ok(data)
}

fn read_attributes(input: &mut Input, positions: u32) -> Result<Vec<Attribute>, Fault> {
    let mut attributes = Vec::new();
    for _ in 0..input.value::<u32>()? {
        let [name_length, width, code, normalized]: [u32; 4] = input.value()?;
        let name = String::from_utf8(input.list(name_length)?).map_err(Fault::damaged)?;
        let component_type = ComponentType::from_code(code)
            .ok_or_else(|| Fault::damaged("an attribute has an unknown type"))?;
        let storage = Storage { component_type, normalized: normalized != 0 };
        let values = input.list(u64::from(width) * u64::from(positions))?;
        attributes.push(Attribute { name, array: Array { width: width as usize, storage, values } });
    }
    Ok(attributes)
}

fn read_indices(input: &mut Input, form: u32, corners: u32) -> Result<CornerIndices, Fault> {
    match form {
        0 => Ok(CornerIndices::None),
        1 => Ok(CornerIndices::SameAsPosition),
        2 => Ok(CornerIndices::Own(input.list(corners)?)),
        _ => Err(Fault::damaged("a mesh has indices of an unknown form")),
    }
}

fn read_run(input: &mut Input) -> Result<FaceRun, Fault> {
    let [[end, material], smoothing]: [[u32; 2]; 2] = input.value()?;
    let smoothing =
        Smoothing::from_words(smoothing).ok_or_else(|| Fault::damaged("a mesh has unknown smoothing"))?;
    Ok(FaceRun { end, material, smoothing })
}

fn read_element(input: &mut Input) -> Result<Element, Fault> {
    let [material, count]: [u32; 2] = input.value()?;
    Ok(Element { material, positions: input.list(count)?.as_slice().into() })
}
