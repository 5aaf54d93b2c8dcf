//! Gives the Windows program its icon, its version and its manifest.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=windows");
    if std::env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return Ok(());
    }
    winresource::WindowsResource::new()
        .set_icon("windows/pluck.ico")
        .set_manifest_file("windows/pluck.manifest")
        .set("ProductName", "Pluck")
        .set("FileDescription", "Pluck")
        .compile()
}
