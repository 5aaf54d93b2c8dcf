//! `KHR_xmp_json_ld`. A file's owners name their packets of metadata by number. In a scene each holds
//! the packet itself, so that it stays with the right owner when files are merged.

use pluck_model::json::{self, JsonMap};
use serde_json::Value;

pub(super) const EXTENSION: &str = "KHR_xmp_json_ld";

/// Puts the packet in place of its number, if `extensions` has one.
pub(super) fn resolve(extensions: &mut JsonMap, packets: &[Value]) {
    if let Some(reference) = extensions.get_mut(EXTENSION).and_then(|extension| extension.get_mut("packet")) {
        match json::index(reference).and_then(|index| packets.get(index)) {
            Some(packet) => *reference = packet.clone(),
            None => _ = extensions.remove(EXTENSION),
        }
    }
}

/// The packets of a file that is being written.
#[derive(Default)]
pub(super) struct Packets(pub Vec<Value>);

impl Packets {
    pub(super) fn index_of(&mut self, packet: &Value) -> usize {
        self.0.iter().position(|known| known == packet).unwrap_or_else(|| {
            self.0.push(packet.clone());
            self.0.len() - 1
        })
    }

    /// Puts numbers in place of the packets of `owner` and of all that is in it.
    pub(super) fn number(&mut self, owner: &mut Value) {
        json::for_extensions(owner, &mut |extensions| {
            if let Some(packet) = extensions.get_mut(EXTENSION).and_then(|own| own.get_mut("packet")) {
                *packet = self.index_of(packet).into();
            }
        });
    }
}
