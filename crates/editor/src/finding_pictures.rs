//! Drawing findings: the ghosts over a scene, and a picture of each for BCF.

use glam::UVec2;
use pluck_core::camera::View;
use pluck_core::finding::Finding;
use pluck_core::findings::{Draw, List, Shot};
use pluck_core::workspace::encode_png;
use pluck_render::{Frame, Gpu, Highlight, Photograph, Renderer};

const SIZE: UVec2 = UVec2::new(960, 720);

/// What the other version has in place of these findings' objects, and where those differ from it.
pub fn ghosts<'a>(list: &List, findings: impl Iterator<Item = &'a Finding>) -> [Highlight; 2] {
    let with_alpha = |[red, green, blue]: [u8; 3], alpha| Highlight::new(None, [red, green, blue, alpha]);
    let (mut ghosts, mut marks) = (with_alpha(Finding::GHOST, 110), with_alpha(Finding::MARKS, 220));
    for finding in findings {
        ghosts.triangles.extend(finding.ghost.placed(list.world));
        marks.triangles.extend(finding.marks.placed(list.world));
    }
    [ghosts, marks]
}

/// It has a device of its own, since only the window's thread may submit to the window's.
pub fn photographer() -> anyhow::Result<Draw> {
    let gpu = Gpu::headless()?;
    let mut renderer = Renderer::new(gpu);
    Ok(Box::new(move |Shot { scene, camera, cut, up }| {
        let view = View::new(camera.clear_of(scene.bounds()), SIZE, scene.bounds()).with_cut(cut);
        let frame = Frame { up, section_frame: false, ..Frame::default() };
        encode_png(&Photograph::new(scene, &view, frame, 1).finish(&mut renderer, scene)?)
    }))
}
