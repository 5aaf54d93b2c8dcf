//! Reading the panorama that lights a scene.

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use pluck_render::Environment;

pub fn read_environment(path: &Path) -> anyhow::Result<Arc<Environment>> {
    let read = || -> anyhow::Result<_> {
        // Reading a pipe or a device might never end.
        anyhow::ensure!(path.metadata()?.is_file(), "it is not a file");
        Ok(Arc::new(Environment::read(&std::fs::read(path)?)?))
    };
    read().with_context(|| path.display().to_string())
}
