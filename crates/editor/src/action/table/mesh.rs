//! The menu of all that checks and changes meshes.

use egui::Key;
use pluck_core::document::MeshOperation;
use pluck_render::Overlay;

use super::{CTRL, Menu, PLAIN, SHIFT, item, section};
use crate::action::{Fix, Verb};
use crate::settings::ChecksTab;

pub(super) fn menu() -> Menu {
    let fix = |fix, label| item(Verb::Fix(fix), label);
    let sections = vec![
        section([
            item(Verb::Checks(ChecksTab::Faults), "Check meshes")
                .key(PLAIN, Key::F4)
                .hint("Holes, flipped faces and other faults"),
            item(Verb::Checks(ChecksTab::Clashes), "Find clashes")
                .key(SHIFT, Key::F4)
                .hint("Objects that run into each other"),
            item(Verb::Overlay(Overlay::Backfaces), "Show back faces")
                .hint("Tints the faces that are seen from behind"),
        ]),
        section([
            fix(Fix::Repair, "Repair")
                .hint("Close seams, drop duplicate faces, turn flipped ones and fill holes"),
            fix(Fix::Weld, "Weld")
                .hint("Join vertices that differ only by rounding. Then set a distance in the bar"),
            fix(Fix::Orient, "Orient faces").hint("Turn them to agree with each other, and to point outward"),
            fix(Fix::FillHoles, "Fill holes").hint("All of them. Then set a largest size in the bar"),
            fix(Fix::DropSpecks, "Drop specks")
                .hint("Tiny parts that touch nothing. Then set a size in the bar"),
        ]),
        section([
            fix(Fix::Crop, "Crop to the section")
                .hint("Keep what it leaves of the selection, or of all. A filled cut is closed"),
            fix(Fix::Simplify, "Simplify…").hint("See it with fewer triangles, and set how many in the bar"),
            item(Verb::Instance, "Share meshes of copies")
                .hint("Selected objects of one shape get one mesh. Nothing moves"),
        ]),
        section([
            item(Verb::SeparateFaces, "Separate faces")
                .key(PLAIN, Key::Y)
                .hint("Make an object of the selected faces"),
            item(Verb::Remesh(MeshOperation::SplitLoose), "Split by loose parts"),
            item(Verb::Remesh(MeshOperation::SplitByMaterial), "Split by material"),
            item(Verb::Join, "Join").key(CTRL, Key::J),
            item(Verb::Remesh(MeshOperation::FlipFaces), "Flip faces")
                .hint("The selected faces, or else all of the selected objects'"),
            item(Verb::Remesh(MeshOperation::RecomputeNormals), "Recompute normals")
                .hint("For shading. It turns no face: Orient faces does"),
        ]),
    ];
    Menu { title: "Mesh", sections }
}
