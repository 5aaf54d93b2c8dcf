//! Has eframe try the adapters in turn.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use egui_wgpu::{RenderState, WgpuConfiguration, WgpuError, WgpuSetupCreateNew};
use pluck_render::{AdapterSearch, Gpu, GpuError};

#[derive(Clone, Default)]
pub(super) struct SharedSearch(Arc<Mutex<AdapterSearch>>);

impl SharedSearch {
    /// Calls `attempt` with one configuration after another, until it succeeds.
    pub fn try_in_turn<T>(
        &self,
        attempt: impl Fn(WgpuConfiguration) -> Result<T, WgpuError>,
    ) -> Result<T, GpuError> {
        loop {
            let backends = self.lock().backends()?;
            match attempt(self.configuration(backends)) {
                Ok(result) => return Ok(result),
                Err(error) => self.lock().note_failure(error),
            }
        }
    }

    pub fn report(&self) -> Option<String> {
        self.lock().report()
    }

    fn configuration(&self, backends: wgpu::Backends) -> WgpuConfiguration {
        let (mut setup, search) = (WgpuSetupCreateNew::without_display_handle(), self.clone());
        setup.instance_descriptor.backends = backends;
        setup.device_descriptor = Arc::new(Gpu::device_descriptor);
        setup.native_adapter_selector = Some(Arc::new(move |adapters, surface| {
            let can_show = |adapter: &&wgpu::Adapter| {
                surface.is_none_or(|surface| adapter.is_surface_supported(surface))
            };
            search.lock().choose(adapters.iter().filter(can_show).cloned()).ok_or_else(String::new)
        }));
        WgpuConfiguration { wgpu_setup: setup.into(), ..Default::default() }
    }

    fn lock(&self) -> MutexGuard<'_, AdapterSearch> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What the window would get from eframe, for running the editor without one.
pub fn headless_graphics() -> anyhow::Result<RenderState> {
    Ok(SharedSearch::default().try_in_turn(|configuration| {
        let instance = pollster::block_on(configuration.wgpu_setup.new_instance());
        pollster::block_on(RenderState::create(&configuration, &instance, None, Default::default()))
    })?)
}
