//! When a preview is made.

use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use pluck_model::sync::lock;

use super::FilePreview;
use crate::format::{self, Progress};
use crate::model::Model;
use crate::workspace::jobs::Wake;

/// Less is read before a preview would show.
const FEWEST_BYTES: u64 = 256 << 20;
const POLL: Duration = Duration::from_millis(100);
/// Between previews while vertices keep coming. Each takes time from the reading.
const INTERVAL: Duration = Duration::from_secs(1);

/// Where the thread that opens files leaves the latest preview.
#[derive(Clone, Default)]
pub(in crate::workspace) struct PreviewSlot(Arc<Mutex<Option<Arc<FilePreview>>>>);

impl PreviewSlot {
    pub fn latest(&self) -> Option<Arc<FilePreview>> {
        lock(&self.0).clone()
    }

    /// Runs `read`, which gets through so many bytes. Meanwhile, shows what it has found.
    pub fn while_reading<T>(
        &self,
        bytes: u64,
        progress: &Progress,
        wake: &Wake,
        read: impl FnOnce() -> T,
    ) -> T {
        if bytes < FEWEST_BYTES {
            return read();
        }
        progress.start_sampling();
        let (reading, ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || self.follow(progress, wake, &ended));
            let _reading = reading;
            read()
        })
    }

    /// For a format that gave no sample while it was read.
    pub fn after_reading(&self, model: &Model, wake: &Wake) {
        if self.latest().is_none() {
            self.show(FilePreview::of(model), wake);
        }
    }

    fn follow(&self, progress: &Progress, wake: &Wake, ended: &mpsc::Receiver<()>) {
        let (mut last_count, mut shown_count, mut shown_at) = (0, 0, Instant::now());
        let mut goes_on = true;
        while goes_on {
            goes_on = ended.recv_timeout(POLL) == Err(mpsc::RecvTimeoutError::Timeout);
            let count = progress.vertices_read();
            // A scan lists all its vertices first, and can show while its faces are read.
            let is_complete = !goes_on || count == std::mem::replace(&mut last_count, count);
            if count != shown_count && (is_complete || shown_at.elapsed() > INTERVAL) {
                let sample = format::sample_so_far(progress);
                self.show(sample.and_then(|sample| FilePreview::sampling(&sample, 1)), wake);
                shown_count = count;
                shown_at = Instant::now();
            }
        }
    }

    fn show(&self, preview: Option<FilePreview>, wake: &Wake) {
        if let Some(preview) = preview {
            *lock(&self.0) = Some(Arc::new(preview));
            wake();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_file_shows_before_its_reading_ends_and_a_small_one_does_not() {
        let path = std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/courtyard.obj"));
        let (slot, progress, (woken, waking)) =
            (PreviewSlot::default(), Progress::default(), mpsc::channel());
        let wake: Wake = Arc::new(move || _ = woken.send(()));
        slot.while_reading(FEWEST_BYTES - 1, &progress, &wake, || format::read(path, &progress)).unwrap();
        assert!(slot.latest().is_none());

        let model = slot.while_reading(FEWEST_BYTES, &progress, &wake, || {
            let model = format::read(path, &progress).unwrap();
            waking.recv().unwrap();
            model
        });
        let whole = crate::document::Document::new(model).scene().bounds();
        assert_eq!(slot.latest().unwrap().document.scene().bounds(), whole);
    }
}
