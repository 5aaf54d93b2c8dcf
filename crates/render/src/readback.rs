//! Answers from the GPU that arrive later.

use std::sync::{Arc, OnceLock};

use glam::UVec2;

use crate::gpu::{rows_of, texels_from};
use crate::targets::{extent, size_of_texture};
use crate::{Gpu, GpuError};

/// An answer that the GPU is still working on.
#[must_use]
pub struct Pending<T> {
    gpu: Gpu,
    bands: Vec<Band>,
    row_bytes: usize,
    /// `None` once the answer has been given.
    decode: Option<Result<Decode<T>, GpuError>>,
}

type Decode<T> = Box<dyn FnOnce(Vec<u8>) -> T + Send>;

/// Some rows of a texture, on their way back.
struct Band {
    buffer: wgpu::Buffer,
    mapped: Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>,
}

impl<T> Pending<T> {
    /// Submits `encoder`, followed by a copy of a texture with four bytes to the texel.
    pub(crate) fn of_texture(
        gpu: &Gpu,
        mut encoder: wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        decode: impl FnOnce(Vec<u8>) -> T + Send + 'static,
    ) -> Self {
        let size = size_of_texture(texture);
        let row_bytes = size.x as usize * 4;
        let stride = padded(row_bytes);
        let band_rows = (gpu.page_bytes() / stride).max(1);
        let bands = (0..size.y).step_by(band_rows).map(|top| {
            let height = (size.y - top).min(band_rows as u32);
            let buffer = gpu.buffer("read-back", stride * height as usize, wgpu::BufferUsages::MAP_READ);
            let from = texels_from(texture, 0, UVec2::new(0, top));
            let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: rows_of(stride) };
            encoder.copy_texture_to_buffer(from, to, extent(size.with_y(height)));
            Band { buffer, mapped: Arc::default() }
        });
        let bands: Vec<_> = bands.collect();
        gpu.queue.submit([encoder.finish()]);
        for band in &bands {
            let mapped = band.mapped.clone();
            band.buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = mapped.set(result));
        }
        Self { gpu: gpu.clone(), bands, row_bytes, decode: Some(Ok(Box::new(decode))) }
    }

    /// An answer that needed no GPU work.
    pub(crate) fn ready(gpu: &Gpu, answer: T) -> Self
    where
        T: Send + 'static,
    {
        Self { gpu: gpu.clone(), bands: Vec::new(), row_bytes: 4, decode: Some(Ok(Box::new(|_| answer))) }
    }

    pub(crate) fn failed(gpu: &Gpu, error: GpuError) -> Self {
        Self { gpu: gpu.clone(), bands: Vec::new(), row_bytes: 4, decode: Some(Err(error)) }
    }

    /// The answer if it has come, without waiting. It is given once.
    pub fn try_take(&mut self) -> Option<Result<T, GpuError>> {
        if let Err(error) = self.gpu.poll(wgpu::PollType::Poll) {
            return Some(Err(error));
        }
        let decode = self.decode.take_if(|_| self.bands.iter().all(|band| band.mapped.get().is_some()))?;
        Some(decode.and_then(|decode| self.bytes().map(decode)))
    }

    /// Blocks until the answer comes.
    ///
    /// # Panics
    /// If [`Self::try_take`] has already given it.
    pub fn wait(mut self) -> Result<T, GpuError> {
        assert!(self.decode.is_some(), "the answer was already taken");
        loop {
            if !self.bands.is_empty() {
                self.gpu.poll(wgpu::PollType::wait_indefinitely())?;
            }
            if let Some(answer) = self.try_take() {
                return answer;
            }
        }
    }

    fn bytes(&self) -> Result<Vec<u8>, GpuError> {
        let mut bytes = Vec::with_capacity(self.bands.iter().map(|band| band.buffer.size() as usize).sum());
        for band in &self.bands {
            let mapped =
                band.buffer.get_mapped_range(..).map_err(|error| GpuError::Lost(error.to_string()))?;
            mapped
                .chunks(padded(self.row_bytes))
                .for_each(|row| bytes.extend_from_slice(&row[..self.row_bytes]));
        }
        Ok(bytes)
    }
}

fn padded(row_bytes: usize) -> usize {
    row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize)
}
