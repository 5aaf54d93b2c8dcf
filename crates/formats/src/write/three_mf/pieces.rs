//! Which objects are printed as one piece. A slicer drops each piece on its bed.

use pluck_model::geometry::{Aabb, BoxTree};

use crate::write::export::Export;
use crate::write::plain_meshes::{self, Object};

/// One build item.
pub(super) struct Piece<'a> {
    pub name: &'a str,
    pub parts: Vec<Object<'a>>,
}

pub(super) struct Pieces<'a> {
    pub list: Vec<Piece<'a>>,
    /// Whether the scene has groups that no piece stands for.
    pub lacks_groups: bool,
}

impl<'a> Pieces<'a> {
    /// Each top-level object or group is a piece, unless they belong together. With `are_from_a_bed`,
    /// a slicer has packed them, so boxes that overlap say nothing.
    pub(super) fn of(export: &'a Export, are_from_a_bed: bool) -> Self {
        let entries = &export.entries;
        let (mut list, mut piece_of, mut lacks_groups) = (Vec::<Piece>::new(), Vec::new(), false);
        for entry in entries {
            let parent = entry.parent.map(|parent| &entries[parent]);
            let mut piece: Option<usize> = entry.parent.and_then(|parent| piece_of[parent]);
            if piece.is_none() && !entry.stands_for_a_file() {
                piece = Some(list.len());
                list.push(Piece { name: &entry.node.name, parts: Vec::new() });
            }
            piece_of.push(piece);
            let surface = entry.shape.filter(|shape| shape.mesh.triangle_count() > 0);
            if let Some((piece, shape)) = piece.zip(surface) {
                list[piece].parts.push(Object { entry, shape });
                let is_deep =
                    |parent: usize| entries[parent].parent.is_some_and(|above| piece_of[above].is_some());
                lacks_groups |= entry.parent.is_some_and(is_deep)
                    && parent.is_some_and(|parent| parent.node.name != entry.node.name);
            }
        }
        list.retain(|piece| !piece.parts.is_empty());
        if list.len() > 1 && !stand_apart(&list, are_from_a_bed) {
            lacks_groups |= list.iter().any(|piece| piece.parts.len() > 1);
            let file = export.has_file_root().then(|| entries[0].node.name.rsplit_once('.')).flatten();
            let parts = list.into_iter().flat_map(|piece| piece.parts).collect();
            list = vec![Piece { name: file.map_or("Assembly", |(stem, _)| stem), parts }];
        }
        Self { list, lacks_groups }
    }
}

/// Whether all stand at one height and none touches another, so that a slicer's bed changes nothing.
fn stand_apart(pieces: &[Piece], may_touch: bool) -> bool {
    let boxes: Vec<_> = pieces.iter().map(|piece| plain_meshes::bounds(&piece.parts)).collect();
    let all: Aabb = boxes.iter().copied().collect();
    let (hair, tree) = (all.diagonal() * 1e-6, BoxTree::of(&boxes));
    boxes.iter().zip(0..).all(|(own, number)| {
        let (reach, mut is_alone) = (own.grown(hair), true);
        tree.for_each_near(&reach, |other| {
            is_alone &= other == number || !reach.overlaps(&boxes[other as usize]);
            is_alone
        });
        (is_alone || may_touch) && own.min.z - all.min.z <= 100.0 * hair
    })
}
