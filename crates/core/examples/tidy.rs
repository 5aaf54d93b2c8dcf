//! Opens a file, paints its small objects, and exports it.
//!
//! `cargo run -p pluck-core --example tidy -- IN OUT`

use std::path::PathBuf;

use pluck_core::workspace::Workspace;

fn main() -> anyhow::Result<()> {
    let paths: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [input, output] = &paths[..] else { anyhow::bail!("give a file to read, and one to write") };
    let mut workspace = Workspace::from_files([input])?;
    workspace.perform("select size<2")?;
    workspace.perform("colour #b5651d")?;
    workspace.write_to(output)?;
    Ok(())
}
