//! The menu of all that places and measures.

use egui::Key;
use pluck_core::component::MeasurementKind;
use pluck_core::geometry::Axis;
use pluck_core::step::{BoxSide, PivotPlace};

use super::{ALT, Menu, PLAIN, SHIFT, item, section, submenu};
use crate::action::{NudgeDirection, Tool, Verb};
use crate::settings::Switch;

pub(super) fn menu() -> Menu {
    use Axis::{X, Y, Z};
    let tool = |tool, label| item(Verb::Tool(tool), label);
    let switch = |switch, label| item(Verb::Switch(switch), label);
    let nudge = |way, label, modifiers, key| {
        item(Verb::Nudge(way), label).key(modifiers, key).hint("By the snapping step")
    };
    let pivot = |place, label| item(Verb::Pivot(place), label);
    let align = |axis, side, label| item(Verb::Align(axis, side), label);
    let spread = |axis, by_gaps, label| item(Verb::Distribute { axis, by_gaps }, label);
    let measure = |kind, label| item(Verb::Measure(kind), label);
    let sections = vec![
        section([
            tool(Tool::Move, "Move").key(PLAIN, Key::W).hint("Drag a handle, or a point of the selection"),
            tool(Tool::Rotate, "Rotate").key(PLAIN, Key::E).hint("Drag a ring"),
            tool(Tool::Scale, "Scale").key(PLAIN, Key::R).hint("Drag a handle, or the centre for all axes"),
            switch(Switch::LocalAxes, "Local axes")
                .key(PLAIN, Key::X)
                .hint("Handles follow the active object"),
            switch(Switch::Snap, "Snap").key(PLAIN, Key::S).hint("While dragging, Ctrl does the opposite"),
        ]),
        submenu(
            "Snap to",
            [
                switch(Switch::SnapGrid, "The grid")
                    .hint("When off, handles move in whole steps from where they start"),
                switch(Switch::SnapVertices, "Vertices"),
                switch(Switch::SnapMidpoints, "Edge midpoints"),
                switch(Switch::SnapSurfaces, "Surfaces"),
            ],
        ),
        submenu(
            "Pivot",
            [
                pivot(PivotPlace::Centre, "Pivot at the centre"),
                pivot(PivotPlace::Bottom(None), "Pivot at the bottom"),
                tool(Tool::SetPivot, "Pivot at a clicked point").key(SHIFT, Key::P),
                pivot(PivotPlace::Origin, "Pivot at its origin")
                    .hint("The zero of the object's own coordinates"),
                pivot(PivotPlace::Default, "Reset the pivot").hint("To the file's own, or else the centre"),
                switch(Switch::EachPivot, "Each about its own pivot")
                    .hint("When off, several turn and scale together"),
            ],
        ),
        submenu(
            "Nudge and turn",
            [
                nudge(NudgeDirection::Left, "Nudge left", ALT, Key::ArrowLeft),
                nudge(NudgeDirection::Right, "Nudge right", ALT, Key::ArrowRight),
                nudge(NudgeDirection::Up, "Nudge up the screen", ALT, Key::ArrowUp),
                nudge(NudgeDirection::Down, "Nudge down the screen", ALT, Key::ArrowDown),
                nudge(NudgeDirection::Higher, "Nudge higher", ALT.plus(SHIFT), Key::ArrowUp),
                nudge(NudgeDirection::Lower, "Nudge lower", ALT.plus(SHIFT), Key::ArrowDown),
                item(Verb::Turn(90.0), "Turn left by 90°").key(PLAIN, Key::Comma),
                item(Verb::Turn(-90.0), "Turn right by 90°").key(PLAIN, Key::Period),
            ],
        ),
        section([
            item(Verb::Drop, "Drop to surface")
                .key(PLAIN, Key::End)
                .hint("Lower the selection until it rests on something"),
            tool(Tool::LayFlat, "Lay a face on the ground")
                .hint("Click the face of the selection that goes down"),
            tool(Tool::MatchPoints, "Match points")
                .key(PLAIN, Key::A)
                .hint("Bring one, two or three points of the selection onto others"),
            item(Verb::Centre, "Centre on the origin"),
        ]),
        submenu(
            "Align",
            [
                align(X, BoxSide::Min, "Align lowest X"),
                align(X, BoxSide::Centre, "Align centres in X"),
                align(X, BoxSide::Max, "Align highest X"),
                align(Y, BoxSide::Min, "Align lowest Y"),
                align(Y, BoxSide::Centre, "Align centres in Y"),
                align(Y, BoxSide::Max, "Align highest Y"),
                align(Z, BoxSide::Min, "Align lowest Z"),
                align(Z, BoxSide::Centre, "Align centres in Z"),
                align(Z, BoxSide::Max, "Align highest Z"),
            ],
        ),
        submenu(
            "Distribute",
            [
                spread(X, false, "Even centres along X"),
                spread(Y, false, "Even centres along Y"),
                spread(Z, false, "Even centres along Z"),
                spread(X, true, "Even gaps along X"),
                spread(Y, true, "Even gaps along Y"),
                spread(Z, true, "Even gaps along Z"),
            ],
        ),
        submenu(
            "Mirror",
            [(X, "Mirror in X"), (Y, "Mirror in Y"), (Z, "Mirror in Z")]
                .map(|(axis, label)| item(Verb::Mirror(axis), label)),
        ),
        section([
            item(Verb::LinearArray, "Array side by side")
                .key(SHIFT, Key::A)
                .hint("Then set the count and the way in the bar"),
            tool(Tool::ArraySpacing, "Array by two points")
                .hint("Click a point, and where its first copy goes"),
            tool(Tool::ArrayCentre, "Radial array").hint("Click the centre"),
            item(Verb::Replace, "Replace with the copy")
                .hint("First copy the replacement; then select what it replaces"),
        ]),
        section([tool(Tool::Measure, "Measure")
            .key(PLAIN, Key::T)
            .hint("Distances, angles and areas that stay in the scene")]),
        submenu(
            "What to measure",
            [
                measure(MeasurementKind::Distance, "Distance").hint("Between two points"),
                measure(MeasurementKind::Chain, "Chain").hint("Along several points"),
                measure(MeasurementKind::Angle, "Angle").hint("At the second of three points"),
                measure(MeasurementKind::Area, "Area").hint("Within several points"),
                measure(MeasurementKind::Gap, "Gap")
                    .hint("The shortest distance between two objects, or selected groups"),
            ],
        ),
    ];
    Menu { title: "Place", sections }
}
