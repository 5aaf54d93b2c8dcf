//! One mesh in a block: its counts, and then its arrays as they lie in memory.

use std::io::{self, Write};

use super::binary::{Fault, Input, put};
use crate::asset::{CornerIndices, Element, FaceRun, MeshData, Smoothing};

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
    write_indices(out, &data.corner_uvs)?;
    write_indices(out, &data.corner_normals)?;
    put(out, &data.face_ends)?;
    for run in &data.face_runs {
        put(out, &[[run.end, run.material], run.smoothing.to_words()])?;
    }
    for element in data.lines.iter().chain(&data.points) {
        put(out, &[element.material, element.positions.len() as u32])?;
        put(out, &element.positions)?;
    }
    Ok(())
}

fn write_indices(out: &mut impl Write, indices: &CornerIndices) -> io::Result<()> {
    let (form, list) = match indices {
        CornerIndices::None => (0u32, &[][..]),
        CornerIndices::SameAsPosition => (1, &[][..]),
        CornerIndices::Own(list) => (2, &list[..]),
    };
    put(out, &[form])?;
    put(out, list)
}

/// The data is as yet unchecked.
pub(super) fn read(input: &mut Input) -> Result<MeshData, Fault> {
    let [positions, colors, uvs, normals, corners, faces, runs, lines, points]: [u32; 9] = input.value()?;
    Ok(MeshData {
        positions: input.list(positions)?,
        colors: input.list(colors)?,
        uvs: input.list(uvs)?,
        normals: input.list(normals)?,
        corners: input.list(corners)?,
        corner_uvs: read_indices(input, corners)?,
        corner_normals: read_indices(input, corners)?,
        face_ends: input.list(faces)?,
        face_runs: (0..runs).map(|_| read_run(input)).collect::<Result<_, _>>()?,
        lines: (0..lines).map(|_| read_element(input)).collect::<Result<_, _>>()?,
        points: (0..points).map(|_| read_element(input)).collect::<Result<_, _>>()?,
    })
}

fn read_indices(input: &mut Input, corners: u32) -> Result<CornerIndices, Fault> {
    match input.value::<u32>()? {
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
