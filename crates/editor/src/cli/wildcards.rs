//! Windows' shells leave `*.obj` to the program. Only lists of files are expanded, and never a query.

use std::path::{Component, Path, PathBuf};

pub fn expand(files: &mut Vec<PathBuf>) {
    if cfg!(windows) {
        *files = files.iter().flat_map(|file| matches(file)).collect();
    }
}

/// In the order of their names. A pattern without a match stays, to be reported as a missing file.
fn matches(path: &Path) -> Vec<PathBuf> {
    let is_pattern =
        |step| matches!(step, Component::Normal(name) if name.to_string_lossy().contains(['*', '?']));
    let Some(text) = path.to_str().filter(|_| path.components().any(is_pattern)) else {
        return vec![path.to_owned()];
    };
    // On Windows, brackets are ordinary letters.
    let options = glob::MatchOptions { case_sensitive: false, ..Default::default() };
    let found = glob::glob_with(&text.replace('[', "[[]"), options);
    let files: Vec<_> = found.into_iter().flatten().flatten().filter(|found| found.is_file()).collect();
    if files.is_empty() { vec![path.to_owned()] } else { files }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_gives_its_files_in_any_case_and_anything_else_stays() {
        let folder = tempfile::tempdir().unwrap();
        let within = |name: &str| folder.path().join(name);
        for name in ["b.OBJ", "a [1].obj", "a.mtl"] {
            std::fs::write(within(name), "").unwrap();
        }
        std::fs::create_dir(within("folder.obj")).unwrap();
        assert_eq!(matches(&within("*.obj")), ["a [1].obj", "b.OBJ"].map(within));
        assert_eq!(matches(&within("? [1].*")), [within("a [1].obj")]);
        for stays in ["*.stl", "a [1].obj", "missing.obj"] {
            assert_eq!(matches(&within(stays)), [within(stays)]);
        }
    }
}
