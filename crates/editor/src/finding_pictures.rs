//! Drawing findings: the ghosts over a scene, and a picture of each for BCF.

use glam::UVec2;
use pluck_core::camera::View;
use pluck_core::finding::Finding;
use pluck_core::findings::{Draw, List, Shot};
use pluck_core::workspace::encode_png;
use pluck_render::{Frame, Gpu, Highlight, Photograph, Renderer};

const SIZE: UVec2 = UVec2::new(960, 720);

/// What the other version has in place of all that has changed.
pub fn ghosts(list: &List) -> Highlight {
    let triangles = list.findings.list.iter().flat_map(|finding| finding.ghost.placed(list.world));
    highlight(triangles.collect(), Finding::GHOST, 110)
}

/// What the other version has in place of one finding's object, and where that differs from it.
pub fn ghost_and_marks(list: &List, finding: &Finding) -> Vec<Highlight> {
    vec![
        highlight(finding.ghost.placed(list.world).collect(), Finding::GHOST, 110),
        highlight(finding.marks.placed(list.world).collect(), Finding::MARKS, 220),
    ]
}

fn highlight(triangles: Vec<[glam::DVec3; 3]>, [red, green, blue]: [u8; 3], alpha: u8) -> Highlight {
    Highlight { triangles, ..Highlight::new(None, [red, green, blue, alpha]) }
}

/// It has a device of its own, since only the window's thread may submit to the window's.
pub fn photographer() -> anyhow::Result<Draw> {
    let gpu = Gpu::headless()?;
    let mut renderer = Renderer::new(gpu);
    Ok(Box::new(move |Shot { scene, camera, cut, up, selected }| {
        let view = View::new(camera.clear_of(scene.bounds()), SIZE, scene.bounds()).with_cut(cut);
        let frame = Frame { up, selected: selected.into(), section_frame: false, ..Frame::default() };
        encode_png(&Photograph::new(scene, &view, frame, 1).finish(&mut renderer, scene)?)
    }))
}
