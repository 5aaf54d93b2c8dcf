//! What the fuzz targets share.

use std::sync::LazyLock;

use pluck_core::asset::ShadedMesh;
use pluck_core::format::{self, Progress};

/// Writes `files`, reads the first, and checks what every caller relies on.
pub fn read_and_check(files: &[(&str, &[u8])]) {
    static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
    for (name, bytes) in files {
        std::fs::write(FOLDER.path().join(name), bytes).unwrap();
    }
    let model = match format::read(&FOLDER.path().join(files[0].0), &Progress::default()) {
        Ok(model) => model,
        Err(error) => return assert!(!error.message.contains("a mesh is damaged"), "{error}"),
    };
    for (index, node) in model.nodes.iter().enumerate().skip(1) {
        let mut before = std::iter::successors(Some(index - 1), |&node| model.nodes[node].parent);
        assert!(before.any(|earlier| Some(earlier) == node.parent), "not in hierarchy order");
        let Some(shape) = &node.shape else { continue };
        assert_eq!(shape.materials.len(), shape.mesh.material_slots());
        assert!(shape.materials.iter().all(|material| (0.0..=1.0).contains(&material.opacity)));
        assert!(shape.mesh.area(&node.local).is_finite());
        let shaded = ShadedMesh::new(&shape.mesh, true);
        assert!(shaded.vertices.iter().all(|vertex| vertex.normal.is_finite() && vertex.uv.is_finite()));
    }
    assert!(model.problems.iter().filter_map(|problem| problem.node).all(|node| node < model.nodes.len()));
}
