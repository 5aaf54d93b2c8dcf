//! Pictures of any size, drawn in tiles.
//!
//! A tile has a margin, so that filters find their neighbours. Occlusion and refraction reach much
//! further, and read a smaller drawing of the whole picture, so tiles show no seams.

use glam::{IVec2, UVec2};
use image::RgbaImage;
use pluck_model::camera::{PixelRect, View};
use pluck_scene::scene::{Revision, Scene};
use rayon::prelude::*;

use crate::color::unpremultiply;
use crate::picture::{self, Effort, Picture};
use crate::resident::{Subject, TextureWait};
use crate::{Frame, GpuError, Pending, Renderer};

/// In drawn pixels, as is the margin.
const MAX_TILE_SIDE: u32 = 2048;
const MARGIN: i32 = 16;
/// For tiles with samples, which take twice the memory.
const MULTISAMPLED_TILE_SIDE: u32 = 1536;
/// From the second on, each halves the tiles.
const MAX_FAILURES: u32 = 5;

/// A picture that is being drawn, one tile with each call.
pub struct Photograph {
    size: UVec2,
    supersampling: u32,
    /// At the size that is drawn.
    view: View,
    frame: Frame,
    progress: Option<Progress>,
    failures: u32,
}

/// All that is void once the scene changes.
struct Progress {
    revision: Revision,
    picture: Picture,
    image: RgbaImage,
    /// In the image's pixels. The last is next.
    tiles: Vec<PixelRect>,
    tile_count: usize,
    reading: Option<Pending<Vec<u8>>>,
}

impl Photograph {
    /// The longest side, in pixels.
    pub const MAX_SIDE: u32 = 16_384;
    /// The most pixels that are drawn across for each one of the picture.
    pub const MAX_SUPERSAMPLING: u32 = 4;

    /// It has the size of `view`, and each pixel is the mean of `supersampling` squared.
    pub fn new(scene: &Scene, view: &View, frame: Frame, supersampling: u32) -> Self {
        let supersampling = supersampling.clamp(1, Self::MAX_SUPERSAMPLING);
        let size = view.size().min(UVec2::splat(Self::MAX_SIDE));
        let view = View::new(*view.camera(), size * supersampling, scene.bounds())
            .with_cut(view.cut())
            .with_scale_factor((view.scale_factor() * f64::from(supersampling)).min(6.0));
        Self { size, supersampling, view, frame, progress: None, failures: 0 }
    }

    /// The share of the tiles that is done.
    pub fn fraction_done(&self) -> f32 {
        self.progress
            .as_ref()
            .map_or(0.0, |progress| 1.0 - progress.tiles.len() as f32 / progress.tile_count as f32)
    }

    /// Takes in the last tile if it has come, and starts on the next. Gives the picture once it is
    /// whole. If the scene has changed since the last call, it starts again.
    pub fn advance(&mut self, renderer: &mut Renderer, scene: &Scene) -> Result<Option<RgbaImage>, GpuError> {
        self.try_to_advance(renderer, scene).or_else(|error| {
            self.progress = None;
            self.failures += 1;
            if self.failures < MAX_FAILURES { Ok(None) } else { Err(error) }
        })
    }

    /// Blocks until the picture is whole.
    pub fn finish(mut self, renderer: &mut Renderer, scene: &Scene) -> Result<RgbaImage, GpuError> {
        loop {
            if let Some(image) = self.advance(renderer, scene)? {
                return Ok(image);
            }
            renderer.gpu().poll(wgpu::PollType::wait_indefinitely())?;
        }
    }

    fn try_to_advance(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
    ) -> Result<Option<RgbaImage>, GpuError> {
        self.progress.take_if(|progress| progress.revision != scene.revision());
        if self.progress.is_none() {
            self.progress = self.start(renderer, scene)?;
        }
        let Some(mut progress) = self.progress.take() else { return Ok(None) };
        if let Some(texels) = progress.reading.as_mut().and_then(Pending::try_take).transpose()?
            && let Some(tile) = progress.tiles.pop()
        {
            self.copy_tile(texels.as_chunks().0, tile, &mut progress.image);
            progress.reading = None;
        }
        let Some(&tile) = progress.tiles.last() else {
            unpremultiply(&mut progress.image);
            return Ok(Some(progress.image));
        };
        if progress.reading.is_none() {
            let subject = Subject { area: self.drawn_area(tile), ..self.subject(renderer, scene) };
            progress.reading = Some(renderer.run(subject, TextureWait::Skip, |stage, drawing| {
                let drawn = progress.picture.update(stage, &self.frame, Effort::Tile, &mut drawing.painter);
                let drawn = drawn.expect("a tile waits for all that it needs");
                Pending::of_texture(stage.gpu, stage.gpu.encoder("tile"), drawn.texture(), |bytes| bytes)
            })?);
        }
        self.progress = Some(progress);
        Ok(None)
    }

    /// `None` while textures are on their way.
    fn start(&self, renderer: &mut Renderer, scene: &Scene) -> Result<Option<Progress>, GpuError> {
        let needs_smaller_tiles =
            renderer.multisamples(UVec2::ONE) && !renderer.multisamples(self.view.size());
        let side = if needs_smaller_tiles { MULTISAMPLED_TILE_SIDE } else { MAX_TILE_SIDE };
        let side = side.min(renderer.gpu().max_side()) >> self.failures.saturating_sub(1);
        let tiles = self.tiles(side);
        let subject = self.subject(renderer, scene);
        let picture = renderer.run(subject, TextureWait::TakeWhatIsReady, |stage, drawing| {
            if stage.mirror.materials.textures.is_loading() {
                return None;
            }
            let mut picture = Picture::new(stage.gpu);
            if tiles.len() > 1 {
                let shrunk =
                    self.view.size().as_dvec2() * f64::from(side) / f64::from(self.view.size().max_element());
                let size = shrunk.as_uvec2().clamp(UVec2::ONE, UVec2::splat(side));
                picture.overview = Some(picture::overview(stage, &self.frame, size, &mut drawing.painter));
            }
            Some(picture)
        })?;
        Ok(picture.map(|picture| Progress {
            revision: scene.revision(),
            picture,
            image: RgbaImage::new(self.size.x, self.size.y),
            tile_count: tiles.len(),
            tiles,
            reading: None,
        }))
    }

    fn subject<'a>(&'a self, renderer: &Renderer, scene: &'a Scene) -> Subject<'a> {
        let subject = Subject::new(scene, &self.view, self.frame.up);
        Subject { may_multisample: renderer.multisamples(UVec2::ONE), frame: Some(&self.frame), ..subject }
    }

    fn tiles(&self, side: u32) -> Vec<PixelRect> {
        let whole = PixelRect { min: IVec2::ZERO, max: self.size.as_ivec2() - 1 };
        if self.view.size().max_element() <= side {
            return vec![whole];
        }
        let step = (side as i32 - 2 * MARGIN) / self.supersampling as i32;
        let starts = |last: i32| (0..=last).step_by(step as usize);
        let corners = starts(whole.max.y).flat_map(|y| starts(whole.max.x).map(move |x| IVec2::new(x, y)));
        corners.map(|min| PixelRect { min, max: (min + step - 1).min(whole.max) }).collect()
    }

    fn drawn_area(&self, tile: PixelRect) -> PixelRect {
        let scale = self.supersampling as i32;
        PixelRect {
            min: (tile.min * scale - MARGIN).max(IVec2::ZERO),
            max: ((tile.max + 1) * scale - 1 + MARGIN).min(self.view.rect().max),
        }
    }

    fn copy_tile(&self, texels: &[[u8; 4]], tile: PixelRect, image: &mut RgbaImage) {
        let (area, scale) = (self.drawn_area(tile), self.supersampling as i32);
        let mean_at = |pixel: IVec2| {
            let first = pixel * scale - area.min;
            let mut sum = [0; 4];
            for IVec2 { x, y } in (PixelRect { min: first, max: first + scale - 1 }).pixels() {
                let texel = texels[y as usize * area.size().x as usize + x as usize];
                sum = std::array::from_fn(|channel| sum[channel] + i32::from(texel[channel]));
            }
            sum.map(|part| ((part + scale * scale / 2) / (scale * scale)) as u8)
        };
        let rows = image.par_chunks_mut(self.size.x as usize * 4).enumerate();
        rows.skip(tile.min.y as usize).take(tile.size().y as usize).for_each(|(y, row)| {
            for x in tile.min.x..=tile.max.x {
                row.as_chunks_mut().0[x as usize] = mean_at(IVec2::new(x, y as i32));
            }
        });
    }
}
