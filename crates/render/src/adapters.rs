//! The order in which adapters are tried, for the window and for the command line alike.

use std::collections::VecDeque;

use wgpu::{Adapter, AdapterInfo, Backends, DeviceType};

use crate::GpuError;

/// Its id among the vendors of PCI devices.
const INTEL: u32 = 0x8086;

/// Goes through the adapters in turn: graphics cards first, OpenGL after the other backends, and
/// software last. `WGPU_BACKEND` and `WGPU_POWER_PREF` are heeded.
///
/// For each attempt, start [`Self::backends`], [`Self::choose`] one of their adapters and ask it for
/// a device. If any of that fails, call [`Self::note_failure`] and go round again.
#[derive(Debug)]
pub struct AdapterSearch {
    rounds: VecDeque<Round>,
    prefers_low_power: bool,
    /// On Windows, Intel's Vulkan driver has crashed under wgpu 30, and nothing can follow a crash. Other
    /// cards stay with Vulkan, since DirectX 12 gets the slow FXC compiler unless dxcompiler.dll is at hand.
    avoids_intel_vulkan: bool,
    chosen: Option<AdapterInfo>,
    failed: Vec<AdapterInfo>,
    failures: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
struct Round {
    backends: Backends,
    allows_software: bool,
}

impl Default for AdapterSearch {
    fn default() -> Self {
        let prefers_low_power = wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower);
        Self::within(Backends::from_env().unwrap_or_default(), may_have_hardware(), prefers_low_power)
    }
}

impl AdapterSearch {
    fn within(allowed: Backends, may_have_hardware: bool, prefers_low_power: bool) -> Self {
        let mut rounds = VecDeque::new();
        for allows_software in [false, true] {
            // Starting OpenGL takes time and memory, so it has rounds of its own.
            for backends in [Backends::PRIMARY & allowed, Backends::SECONDARY & allowed] {
                if !backends.is_empty() && (allows_software || may_have_hardware) {
                    rounds.push_back(Round { backends, allows_software });
                }
            }
        }
        Self {
            rounds,
            prefers_low_power,
            avoids_intel_vulkan: cfg!(windows),
            chosen: None,
            failed: Vec::new(),
            failures: Vec::new(),
        }
    }

    /// The backends for the next attempt, or why there is none.
    pub fn backends(&self) -> Result<Backends, GpuError> {
        match self.rounds.front() {
            Some(round) => Ok(round.backends),
            None if self.failures.is_empty() => Err(GpuError::NoAdapter("no driver offers one".into())),
            None => Err(GpuError::NoAdapter(self.failures.join("; "))),
        }
    }

    /// The best of `adapters` whose turn it is.
    pub fn choose(&mut self, adapters: impl IntoIterator<Item = Adapter>) -> Option<Adapter> {
        let mut adapters: Vec<_> = adapters.into_iter().collect();
        let index = self.choose_index(&adapters.iter().map(Adapter::get_info).collect::<Vec<_>>())?;
        Some(adapters.swap_remove(index))
    }

    fn choose_index(&mut self, adapters: &[AdapterInfo]) -> Option<usize> {
        let round = *self.rounds.front()?;
        let is_due = |info: &AdapterInfo| {
            let is_avoided =
                self.avoids_intel_vulkan && info.vendor == INTEL && info.backend == wgpu::Backend::Vulkan;
            let is_last_resort = info.device_type == DeviceType::Cpu || is_avoided;
            (round.allows_software || !is_last_resort) && !self.failed.contains(info)
        };
        let due = (0..adapters.len()).filter(|&index| is_due(&adapters[index]));
        let best = due.min_by_key(|&index| self.rank(adapters[index].device_type))?;
        self.chosen = Some(adapters[best].clone());
        Some(best)
    }

    fn rank(&self, kind: DeviceType) -> u8 {
        match kind {
            DeviceType::IntegratedGpu if self.prefers_low_power => 0,
            DeviceType::DiscreteGpu => 1,
            DeviceType::IntegratedGpu => 2,
            DeviceType::Other => 3,
            DeviceType::VirtualGpu => 4,
            DeviceType::Cpu => 5,
        }
    }

    /// Ends an attempt. `cause` is kept if an adapter had been chosen.
    pub fn note_failure(&mut self, cause: impl std::fmt::Display) {
        match self.chosen.take() {
            Some(info) => {
                self.failures.push(format!("{} failed: {cause}", name_of(&info)));
                self.failed.push(info);
            }
            None => _ = self.rounds.pop_front(),
        }
    }

    /// A sentence that names the chosen adapter and those that failed before it, if any did.
    pub fn report(&self) -> Option<String> {
        let chosen = self.chosen.as_ref().filter(|_| !self.failures.is_empty())?;
        Some(format!("Drawing with {}, because {}", name_of(chosen), self.failures.join("; ")))
    }
}

pub(crate) fn name_of(info: &AdapterInfo) -> String {
    format!("{} ({:?})", info.name, info.backend)
}

/// Linux reaches every graphics card through one of these. Without them, OpenGL is software too.
fn may_have_hardware() -> bool {
    let devices = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"];
    !cfg!(target_os = "linux") || devices.iter().any(|device| std::path::Path::new(device).exists())
}

#[cfg(test)]
mod tests {
    use wgpu::Backend;

    use super::*;

    /// The names that are tried when every adapter fails.
    fn tried(mut search: AdapterSearch) -> (String, GpuError) {
        let adapters = [
            ("warp", DeviceType::Cpu, Backend::Dx12),
            ("llvmpipe", DeviceType::Cpu, Backend::Gl),
            ("old", DeviceType::Other, Backend::Gl),
            ("chip", DeviceType::IntegratedGpu, Backend::Vulkan),
            ("card", DeviceType::DiscreteGpu, Backend::Dx12),
        ];
        let adapters = adapters.map(|(name, kind, backend)| AdapterInfo {
            name: name.into(),
            vendor: if name == "chip" { INTEL } else { 0 },
            ..AdapterInfo::new(kind, backend)
        });
        let mut names = Vec::new();
        loop {
            let backends = match search.backends() {
                Ok(backends) => backends,
                Err(error) => return (names.join(" "), error),
            };
            let offered: Vec<_> =
                adapters.iter().filter(|info| backends.contains(info.backend.into())).cloned().collect();
            if let Some(index) = search.choose_index(&offered) {
                assert_eq!(search.report().is_some(), !names.is_empty());
                names.push(offered[index].name.clone());
            }
            search.note_failure("no luck");
        }
    }

    #[test]
    fn each_adapter_is_tried_once_and_software_last() {
        let avoiding = |avoids_intel_vulkan| AdapterSearch {
            avoids_intel_vulkan,
            ..AdapterSearch::within(Backends::all(), true, false)
        };
        assert_eq!(tried(avoiding(true)).0, "card old chip warp llvmpipe");
        let (names, error) = tried(avoiding(false));
        assert_eq!(names, "card chip old warp llvmpipe");
        assert!(error.to_string().contains("card (Dx12) failed: no luck; chip (Vulkan) failed"), "{error}");
        let low_power = AdapterSearch {
            avoids_intel_vulkan: false,
            ..AdapterSearch::within(Backends::PRIMARY, true, true)
        };
        assert_eq!(tried(low_power).0, "chip card warp");
        assert_eq!(tried(AdapterSearch::within(Backends::GL, false, false)).0, "old llvmpipe");
    }
}
