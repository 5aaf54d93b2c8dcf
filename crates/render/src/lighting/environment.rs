use std::f32::consts::PI;
use std::io::Cursor;
use std::sync::{Arc, LazyLock, OnceLock};

use glam::{Vec2, Vec3};
use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgb32FImage};

use super::panorama::{Panorama, direction_at};
use super::studio;

/// The widths at which light is kept.
const LOADED_WIDTH: u32 = 1024;
const BACKDROP_WIDTH: u32 = 4096;
const GENERATED_WIDTH: u32 = 512;
const MAX_PIXELS: u64 = 16_384 * 8192;
/// The cosine of the angle round the brightest spot within which light counts towards the sun.
const SUN_COSINE: f32 = 0.985;

/// The light that surrounds a scene. Its brightest spot, if it has one, casts the shadows.
pub struct Environment {
    /// Without the sun.
    panorama: Panorama,
    /// A file's picture with its sun, as sharp as a background needs it.
    backdrop: Option<Panorama>,
    levels: OnceLock<Vec<Panorama>>,
    pub(super) irradiance: [Vec3; 9],
    pub(super) sun_direction: Vec3,
    pub(super) sun_strength: Vec3,
}

/// Why a file can't serve as an [`Environment`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EnvironmentError(String);

impl Environment {
    /// The built-in one.
    pub fn studio() -> Arc<Self> {
        static STUDIO: LazyLock<Arc<Environment>> = LazyLock::new(|| {
            let panorama = Panorama::new(GENERATED_WIDTH, |place| studio::radiance(direction_at(place)));
            Arc::new(Environment::with_sun(panorama, studio::SUN_DIRECTION.normalize(), studio::SUN_STRENGTH))
        });
        STUDIO.clone()
    }

    /// From the linear light that comes from each direction. Y is up and +Z is the front, whatever
    /// the scene's axes.
    pub fn from_fn(radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        Self::of(Panorama::new(GENERATED_WIDTH, |place| sanitized(radiance(direction_at(place)))))
    }

    /// From the contents of an equirectangular Radiance or OpenEXR file. This takes up to seconds.
    pub fn read(bytes: &[u8]) -> Result<Self, EnvironmentError> {
        let decoded = std::panic::catch_unwind(|| decode(bytes).map_err(|error| error.to_string()));
        let image = decoded.unwrap_or_else(|_| Err("it is damaged".into())).map_err(EnvironmentError)?;
        let resampled = |width| Panorama::new(width, |place| mean_around(&image, place, width));
        let backdrop = Some(resampled(image.width().next_power_of_two().clamp(2, BACKDROP_WIDTH)));
        let environment = Self { backdrop, ..Self::of(resampled(LOADED_WIDTH)) };
        environment.levels();
        Ok(environment)
    }

    pub(super) fn levels(&self) -> &[Panorama] {
        self.levels.get_or_init(|| self.panorama.blurred_levels())
    }

    pub(super) fn backdrop(&self, widest: u32) -> &Panorama {
        self.backdrop.as_ref().filter(|backdrop| backdrop.size.x <= widest).unwrap_or(&self.panorama)
    }

    /// Moves what stands out round the brightest spot into the sun.
    fn of(mut panorama: Panorama) -> Self {
        let (mut mean, mut peak, mut peak_direction) = (0.0, 0.0, Vec3::Y);
        for (patch, texel) in panorama.patches().zip(&panorama.texels) {
            mean += texel.max_element() * patch.solid_angle / (4.0 * PI);
            if texel.max_element() > peak {
                peak = texel.max_element();
                peak_direction = patch.direction;
            }
        }
        let (mut strength, mut direction) = (Vec3::ZERO, Vec3::ZERO);
        for (patch, texel) in panorama.patches().zip(&mut panorama.texels) {
            let excess = 1.0 - 6.0 * mean / texel.max_element();
            if excess > 0.0 && patch.direction.dot(peak_direction) > SUN_COSINE {
                strength += *texel * excess * patch.solid_angle;
                direction += patch.direction * texel.max_element() * excess * patch.solid_angle;
                *texel *= 1.0 - excess;
            }
        }
        Self::with_sun(panorama, direction.normalize_or(Vec3::Y), strength)
    }

    fn with_sun(panorama: Panorama, sun_direction: Vec3, sun_strength: Vec3) -> Self {
        let irradiance = harmonics(&panorama.halved().halved());
        Self { panorama, backdrop: None, levels: OnceLock::new(), irradiance, sun_direction, sun_strength }
    }
}

/// Two are equal only if they are the same one.
impl PartialEq for Environment {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for Environment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Environment").field("sun_direction", &self.sun_direction).finish_non_exhaustive()
    }
}

fn decode(bytes: &[u8]) -> Result<Rgb32FImage, Box<dyn std::error::Error>> {
    // The strict decoder refuses the common signature `#?RGBE`.
    let decoder: Box<dyn ImageDecoder> = if bytes.starts_with(b"#?") {
        Box::new(HdrDecoder::new_nonstrict(bytes)?)
    } else if image::guess_format(bytes).is_ok_and(|format| format == ImageFormat::OpenExr) {
        let mut reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::OpenExr);
        reader.no_limits();
        Box::new(reader.into_decoder()?)
    } else {
        return Err("it is not a Radiance (.hdr) or OpenEXR (.exr) image".into());
    };
    let (width, height) = decoder.dimensions();
    if !(1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        return Err(format!("it is {width} x {height} pixels; the limit is 16384 x 8192").into());
    }
    if !(1.8..=2.2).contains(&(f64::from(width) / f64::from(height))) {
        return Err(
            format!("it is {width} x {height} pixels, and a panorama is twice as wide as high").into()
        );
    }
    Ok(DynamicImage::from_decoder(decoder)?.into_rgb32f())
}

/// The mean of the pixels that fall into the texel at `place`, in a panorama of this width.
fn mean_around(image: &Rgb32FImage, place: Vec2, width: u32) -> Vec3 {
    let size = Vec2::new(image.width() as f32, image.height() as f32);
    let half = Vec2::new(0.5, 1.0) / width as f32;
    let first = ((place - half) * size).round().min(size - 1.0).as_uvec2();
    let end = ((place + half) * size).round().min(size).as_uvec2().max(first + 1);
    let pixels =
        (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| sanitized(image[(x, y)].0.into())));
    pixels.sum::<Vec3>() / (end - first).element_product() as f32
}

fn sanitized(radiance: Vec3) -> Vec3 {
    radiance.map(|part| if part > 0.0 { part.min(1e7) } else { 0.0 })
}

/// The weights of the nine terms of `irradiance` in `lighting.wgsl`.
fn harmonics(panorama: &Panorama) -> [Vec3; 9] {
    // Each harmonic's normalisation, times how much of it a cosine lobe lets through.
    const SCALES: [f32; 9] = [1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 3.75, 0.3125, 0.9375];
    let mut sums = [Vec3::ZERO; 9];
    for (patch, &texel) in panorama.patches().zip(&panorama.texels) {
        let [x, y, z] = patch.direction.to_array();
        let terms = [1.0, x, y, z, x * y, y * z, z * x, 3.0 * y * y - 1.0, x * x - z * z];
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum += texel * (terms[index] * SCALES[index] * patch.solid_angle / (4.0 * PI));
        }
    }
    sums
}
