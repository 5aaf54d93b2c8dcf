//! Fills egui's triangles into an image on the CPU.
//!
//! A picture may be larger than any texture, and what goes onto it is only some lines and text.

use egui::epaint::{ImageData, Primitive, Vertex};
use egui::{Color32, ColorImage, Painter, Pos2, Rect, vec2};
use glam::{Vec2, Vec4};
use image::RgbaImage;

/// `scale` is the pixels to a point. `paint` is given the picture's place in points.
pub(super) fn paint_on(picture: &mut RgbaImage, scale: f32, paint: impl Fn(&Painter, Rect)) {
    let context = egui::Context::default();
    crate::theme::install(&context);
    let rect = Rect::from_min_size(Pos2::ZERO, vec2(picture.width() as f32, picture.height() as f32) / scale);
    let mut input =
        egui::RawInput { screen_rect: Some(rect), max_texture_side: Some(4096), ..Default::default() };
    input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
    let mut output = context.run_ui(input, |ui| paint(ui.painter(), rect));

    let mut atlas = ColorImage::filled([1, 1], Color32::WHITE);
    for delta in output.textures_delta.set.drain().flat_map(|(_, deltas)| deltas) {
        let ImageData::Color(patch) = &delta.image;
        let Some([left, top]) = delta.pos else {
            atlas = ColorImage::clone(patch);
            continue;
        };
        for (index, &texel) in patch.pixels.iter().enumerate() {
            atlas[(left + index % patch.width(), top + index / patch.width())] = texel;
        }
    }
    for clipped in context.tessellate(std::mem::take(&mut output.shapes), scale) {
        let Primitive::Mesh(mesh) = clipped.primitive else { continue };
        for corners in mesh.indices.as_chunks::<3>().0 {
            fill(picture, &atlas, corners.map(|index| mesh.vertices[index as usize]), scale);
        }
    }
}

/// Each pixel whose centre is in the triangle, or on its top or left edge.
fn fill(picture: &mut RgbaImage, atlas: &ColorImage, corners: [Vertex; 3], scale: f32) {
    let places @ [a, b, c] = corners.map(|corner| Vec2::new(corner.pos.x, corner.pos.y) * scale);
    let area = (b - a).perp_dot(c - a);
    let pixels =
        |low: f32, high: f32, end: u32| (low - 0.5).ceil() as u32..((high - 0.5).ceil() as u32).min(end);
    for row in pixels(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), picture.height()).filter(|_| area != 0.0)
    {
        let (y, mut left, mut right) = (row as f32 + 0.5, f32::INFINITY, f32::NEG_INFINITY);
        for edge in (0..3).map(|side| [places[side], places[(side + 1) % 3]]) {
            let [top, bottom] = if edge[0].y < edge[1].y { edge } else { [edge[1], edge[0]] };
            if (top.y..bottom.y).contains(&y) {
                let x = top.x + (bottom.x - top.x) * (y - top.y) / (bottom.y - top.y);
                left = left.min(x);
                right = right.max(x);
            }
        }
        for column in pixels(left, right, picture.width()) {
            let at = Vec2::new(column as f32 + 0.5, y);
            let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).perp_dot(at - from) / area);
            let (mut colour, mut uv) = (Vec4::ZERO, egui::Vec2::ZERO);
            for (corner, weight) in corners.iter().zip(weights) {
                colour += unit(corner.color.to_array()) * weight;
                uv += corner.uv.to_vec2() * weight;
            }
            // Glyphs are made at the picture's scale, so each texel falls on one pixel.
            let texel =
                [0, 1].map(|axis| ((uv[axis] * atlas.size[axis] as f32) as usize).min(atlas.size[axis] - 1));
            lay_over(
                &mut picture.get_pixel_mut(column, row).0,
                colour * unit(atlas[(texel[0], texel[1])].to_array()),
            );
        }
    }
}

fn unit(bytes: [u8; 4]) -> Vec4 {
    Vec4::from(bytes.map(f32::from)) / 255.0
}

/// `colour` is multiplied by its alpha, and the pixel is not.
fn lay_over(pixel: &mut [u8; 4], colour: Vec4) {
    let under = unit(*pixel);
    let sum = colour + (under.truncate() * under.w).extend(under.w) * (1.0 - colour.w);
    if sum.w > 0.0 {
        *pixel = (sum.truncate() / sum.w).extend(sum.w).to_array().map(|part| (part * 255.0).round() as u8);
    }
}
