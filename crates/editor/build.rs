//! Gives the Windows program its icon, its version and its manifest.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=windows");
    if std::env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return Ok(());
    }
    if std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "gnu") {
        link_cpp_library_statically()?;
    }
    winresource::WindowsResource::new()
        .set_icon("windows/pluck.ico")
        .set_manifest_file("windows/pluck.manifest")
        .set("ProductName", "Pluck")
        .set("FileDescription", "Pluck")
        .compile()
}

/// Windows lacks MinGW's C++ library. The linker finds this script before that library's import file.
fn link_cpp_library_statically() -> std::io::Result<()> {
    let folder = std::path::PathBuf::from(std::env::var_os("OUT_DIR").unwrap_or_default());
    println!("cargo::rustc-link-search={}", folder.display());
    std::fs::write(folder.join("libstdc++.dll.a"), "INPUT(-l:libstdc++.a)")
}
