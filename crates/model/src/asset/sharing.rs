//! Makes identical images and materials one.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Image, Material};

/// The distinct images and materials that have been seen.
#[derive(Default)]
pub struct SharedAssets {
    /// By their length, so that most images need no digest.
    images: FxHashMap<usize, Vec<Arc<Image>>>,
    materials: FxHashMap<MaterialKey, SmallVec<[Arc<Material>; 1]>>,
    /// By the address of each material that was asked about.
    answers: FxHashMap<*const Material, Answer>,
}

struct Answer {
    /// Keeps the address from being reused.
    _asked: Arc<Material>,
    shared: Arc<Material>,
}

/// Equal materials have equal keys, and few others do.
#[derive(PartialEq, Eq, Hash)]
struct MaterialKey {
    name: String,
    color: [u32; 3],
    first_map: Option<String>,
}

impl SharedAssets {
    /// The first material that was the same as this one.
    pub fn material(&mut self, material: &Arc<Material>) -> Arc<Material> {
        if let Some(answer) = self.answers.get(&Arc::as_ptr(material)) {
            return answer.shared.clone();
        }
        let candidate = self.with_shared_images(material);
        let key = MaterialKey {
            name: candidate.name.clone(),
            color: candidate.color.linear().map(f32::to_bits),
            first_map: candidate.maps.first().map(|map| map.path.clone()),
        };
        let alike = self.materials.entry(key).or_default();
        let shared = alike.iter().find(|known| **known == candidate).cloned().unwrap_or_else(|| {
            alike.push(candidate.clone());
            candidate
        });
        self.answers
            .insert(Arc::as_ptr(material), Answer { _asked: material.clone(), shared: shared.clone() });
        shared
    }

    fn with_shared_images(&mut self, material: &Arc<Material>) -> Arc<Material> {
        let mut result = material.clone();
        for (index, map) in material.maps.iter().enumerate() {
            let Some(image) = &map.image else { continue };
            let shared = self.image(image);
            if !Arc::ptr_eq(&shared, image) {
                Arc::make_mut(&mut result).maps[index].image = Some(shared);
            }
        }
        result
    }

    fn image(&mut self, image: &Arc<Image>) -> Arc<Image> {
        let alike = self.images.entry(image.bytes().len()).or_default();
        let known = alike.iter().find(|known| Arc::ptr_eq(known, image) || known.digest() == image.digest());
        known.cloned().unwrap_or_else(|| {
            alike.push(image.clone());
            image.clone()
        })
    }
}

/// Each shared asset once, in the order of first use.
pub fn distinct<'a, T: 'a>(all: impl IntoIterator<Item = &'a Arc<T>>) -> impl Iterator<Item = &'a Arc<T>> {
    let mut seen = FxHashSet::default();
    all.into_iter().filter(move |&asset| seen.insert(Arc::as_ptr(asset)))
}
