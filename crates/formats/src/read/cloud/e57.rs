//! E57: an object for each scan, whose pose is its transform.

use std::io::BufReader;

use e57::{CartesianCoordinate, E57Reader, PointCloud, RecordName};
use glam::{DAffine3, DQuat, DVec3};
use pluck_model::asset::{Array, MeshData};
use pluck_model::camera::UpAxis;
use pluck_model::model::{Convention, Model};

use super::{Scan, add_scans};
use crate::Error;
use crate::read::builder::ModelBuilder;
use crate::read::files::Input;
use crate::read::limits::point_allowance;
use crate::read::{SourceFile, number};

type Reader = E57Reader<BufReader<Input>>;

pub(crate) fn read(input: Input, source: &SourceFile) -> Result<Model, Error> {
    let mut reader = E57Reader::new(BufReader::with_capacity(1 << 16, input))
        .map_err(|error| source.invalid(format!("it can't be read as E57, and may be cut off: {error}")))?;
    let (mut builder, clouds) = (ModelBuilder::new(source), reader.pointclouds());
    let (total, limit) = (
        clouds.iter().fold(0_u64, |sum, cloud| sum.saturating_add(cloud.records)),
        point_allowance(source.size),
    );
    if total > limit {
        return Err(source.past_limit(limit as usize, "points"));
    }
    let (mut scans, mut done) = (Vec::new(), 0);
    for cloud in &clouds {
        let report = |read: u64| source.report_progress(0.8 * (done + read) as f32 / total as f32);
        scans.push(read_scan(&mut reader, cloud, report, &mut builder)?);
        done += cloud.records;
    }
    if !reader.images().is_empty() {
        builder.unsupported(None, "its photographs are not kept");
    }
    let is_further = |name: &RecordName| {
        matches!(name, RecordName::TimeStamp | RecordName::ReturnIndex | RecordName::Unknown { .. })
    };
    if clouds.iter().flat_map(|cloud| &cloud.prototype).any(|record| is_further(&record.name)) {
        builder.unsupported(None, "of its points' fields, only the colour and the intensity are kept");
    }
    add_scans(scans, &mut builder)?;
    builder.finish(Convention::new(1.0, UpAxis::Z), "it has no valid points")
}

fn read_scan(
    reader: &mut Reader,
    cloud: &PointCloud,
    report: impl Fn(u64) -> Result<(), Error>,
    builder: &mut ModelBuilder,
) -> Result<Scan, Error> {
    let mut scan = Scan { name: cloud.name.clone(), pose: pose_of(cloud), ..Scan::default() };
    let (has_color, has_intensity) = (cloud.has_color(), cloud.has_intensity());
    let mut read = 0;
    let mut fault = None;
    match reader.pointcloud_simple(cloud) {
        Err(error) => fault = Some(error),
        Ok(mut points) => {
            points.apply_pose(false);
            points.intensity_to_color(false);
            points.normalize_intensity(false);
            for point in points.map_while(|point| point.map_err(|error| fault = Some(error)).ok()) {
                read += 1;
                if read % (1 << 16) == 0 {
                    report(read)?;
                }
                let CartesianCoordinate::Valid { x, y, z } = point.cartesian else { continue };
                if !number::is_usable(DVec3::new(x, y, z)) {
                    continue;
                }
                scan.positions.push(DVec3::new(x, y, z));
                if has_color {
                    let color = point.color.map(|color| [color.red, color.green, color.blue, 1.0]);
                    scan.colors.push(color.unwrap_or(MeshData::NO_COLOR));
                }
                if has_intensity {
                    scan.intensities.push(
                        point.intensity.filter(|intensity| intensity.is_finite()).unwrap_or(Array::ABSENT),
                    );
                }
            }
        }
    }
    if let Some(fault) = fault {
        let message = format!("only {read} of a scan's {} points can be read: {fault}", cloud.records);
        builder.malformed(None, message);
    }
    Ok(scan)
}

fn pose_of(cloud: &PointCloud) -> DAffine3 {
    let Some(e57::Transform { rotation, translation }) = &cloud.transform else { return DAffine3::IDENTITY };
    let turn = glam::DVec4::new(rotation.x, rotation.y, rotation.z, rotation.w).normalize_or(glam::DVec4::W);
    DAffine3::from_rotation_translation(
        DQuat::from_vec4(turn),
        DVec3::new(translation.x, translation.y, translation.z),
    )
}
