//! The ways in which one file's coordinates may relate to another's, when a unit or an up axis is not
//! stated, or is stated wrongly.

use glam::{DAffine3, DVec3};

use crate::asset::Shape;
use crate::camera::UpAxis;
use crate::model::{Convention, Model};
use crate::text::decimal;

/// Between millimetres, centimetres, metres, inches and feet.
const FACTORS: [f64; 10] = [10.0, 100.0, 1000.0, 2.54, 25.4, 12.0, 30.48, 304.8, 1.0 / 0.3048, 1.0 / 0.0254];

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub transform: DAffine3,
    /// How it differs from what the files state.
    pub factor: f64,
    pub is_turned: bool,
}

impl Frame {
    /// What the files state. A file without a unit is taken to be as the other is.
    pub fn stated(moving: &Model, fixed: &Model) -> Self {
        let conversion = moving.convention().zip(fixed.convention()).map(|(from, to)| from.transform_to(to));
        Self { transform: conversion.unwrap_or_default(), factor: 1.0, is_turned: false }
    }

    /// All others, the smaller departures first.
    pub fn guesses(self) -> impl Iterator<Item = Self> {
        let z_to_y = Convention::new(1.0, UpAxis::Z).transform_to(Convention::GLTF);
        let factors =
            [1.0].into_iter().chain(FACTORS.into_iter().flat_map(|factor| [factor, factor.recip()]));
        let all = factors.flat_map(move |factor| {
            [DAffine3::IDENTITY, z_to_y, z_to_y.inverse()].map(|turn| Self {
                transform: DAffine3::from_scale(DVec3::splat(factor)) * turn * self.transform,
                factor,
                is_turned: turn != DAffine3::IDENTITY,
            })
        });
        all.skip(1)
    }

    /// What was done to `file`, if that is more than the files state.
    pub fn note(&self, file: &str) -> Option<String> {
        let scaled = format!("scaled by {}", decimal(self.factor));
        Some(match (self.factor != 1.0, self.is_turned) {
            (true, true) => {
                format!("{file} seems to have another unit and up axis, so it is turned and {scaled}")
            }
            (true, false) => format!("{file} seems to have another unit, so it is {scaled}"),
            (false, true) => format!("{file} seems to have another axis up, so it is turned"),
            (false, false) => return None,
        })
    }
}

/// The name of its first root, which readers take from the file.
pub(super) fn file_of(model: &Model) -> &str {
    model.nodes.first().map_or("", |root| &root.name)
}

/// The shapes that are not hidden, with their places in the world.
pub(super) fn shown_shapes(model: &Model) -> impl Iterator<Item = (&Shape, DAffine3)> {
    let placed = model.nodes.iter().zip(model.world_transforms()).zip(model.inherited_hidden());
    placed.filter_map(|((node, world), is_hidden)| Some((node.shape.as_ref().filter(|_| !is_hidden)?, world)))
}
