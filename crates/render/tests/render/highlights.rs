use pluck_core::document::{Combine, Select};
use pluck_core::face_set::FaceSet;
use pluck_core::ops::Solid;
use pluck_render::Highlight;

use crate::*;

fn is_red(color: [u8; 3]) -> bool {
    color[0] > 200 && color[1] < 90
}

#[test]
fn highlights_follow_their_object_are_covered_by_it_and_need_no_new_shading() {
    let mut document =
        document([object("Cube", solid(Solid::Cube), DAffine3::from_scale(DVec3::splat(2.0)))]);
    let (cube, mut renderer) = (find(document.scene(), "Cube"), renderer());
    let with_face = |face: u32| {
        let mut highlight = Highlight::new(Some(cube), [255, 0, 0, 255]);
        highlight.faces = Arc::new(FaceSet::new(vec![face], Vec::new()));
        highlight.dots = vec![DVec3::Y * 1.5];
        highlight.lines = vec![[DVec3::new(-1.0, -1.5, 0.0), DVec3::new(1.0, -1.5, 0.0)]];
        Frame { highlights: [highlight].into_iter().collect(), ..Frame::default() }
    };
    let (front, back, view) = (with_face(0), with_face(1), straight_view(document.scene()));
    let picture = shot(&mut renderer, &document, &view, &front);
    assert!([[53, 52], [52, 22], [60, 80]].iter().all(|&[x, y]| is_red(at(&picture, x, y))));
    let shadings = renderer.work().scene_passes;
    for frame in [back, with_face(99)] {
        assert!(!is_red(at(&shot(&mut renderer, &document, &view, &frame), 53, 52)));
    }
    assert_eq!(renderer.work().scene_passes, shadings);

    document.select(document.found_by(Select::All), Combine::Replace);
    move_selection(&mut document, DVec3::X * 3.0);
    let picture = shot(&mut renderer, &document, &view, &front);
    assert!(is_red(at(&picture, 83, 52)) && !is_red(at(&picture, 53, 52)));
}
