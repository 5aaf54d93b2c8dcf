//! Materials as the description holds them.

use std::sync::Arc;

use pluck_model::asset::{Image, Material};
use pluck_model::model::Source;
use serde::{Deserialize, Serialize};

use super::binary::{Fault, entry_of};

#[derive(Serialize, Deserialize)]
pub(super) struct MaterialRecord {
    values: Material,
    /// For each of its maps, and then of its variants' maps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    images: Vec<MapImages>,
}

#[derive(Serialize, Deserialize)]
struct MapImages {
    image: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    alternatives: Vec<u32>,
}

impl MaterialRecord {
    /// `number` gives each image's place in the description.
    pub(super) fn of(material: &Material, mut number: impl FnMut(&Arc<Image>) -> u32) -> Self {
        let maps =
            material.maps.iter().chain(material.variants.iter().flat_map(|variant| &variant.material.maps));
        let images = maps.map(|map| MapImages {
            image: map.image.as_ref().map(&mut number),
            alternatives: map.alternatives.iter().map(&mut number).collect(),
        });
        Self { images: images.collect(), values: material.with_finite_numbers() }
    }

    fn into_material(self, images: &[Arc<Image>]) -> Result<Material, Fault> {
        let (mut material, image) = (self.values, |number: u32| entry_of(images, number, "image").cloned());
        let of_variants =
            material.variants.iter_mut().flat_map(|variant| &mut Arc::make_mut(&mut variant.material).maps);
        for (map, numbers) in material.maps.iter_mut().chain(of_variants).zip(self.images) {
            map.image = numbers.image.map(image).transpose()?;
            map.alternatives = numbers.alternatives.into_iter().map(image).collect::<Result<_, _>>()?;
        }
        Ok(material)
    }
}

pub(super) fn restore(
    records: Vec<MaterialRecord>,
    images: &[Arc<Image>],
    _: &mut [Source],
) -> Result<Vec<Material>, Fault> {
    records.into_iter().map(|record| record.into_material(images)).collect()
}
