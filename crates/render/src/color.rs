use glam::{Vec3, Vec4};

/// An sRGB colour as the shaders of lines and outlines take it.
pub(crate) fn rgba([r, g, b]: [u8; 3], alpha: f32) -> Vec4 {
    (Vec3::new(r.into(), g.into(), b.into()) / 255.0).extend(alpha)
}

/// Passes leave colours multiplied by their alpha, and image files don't want that.
pub(crate) fn unpremultiply(image: &mut image::RgbaImage) {
    for image::Rgba([red, green, blue, alpha]) in
        image.pixels_mut().filter(|pixel| (1..255).contains(&pixel[3]))
    {
        for part in [red, green, blue] {
            *part = (f32::from(*part) * 255.0 / f32::from(*alpha)).round() as u8;
        }
    }
}
