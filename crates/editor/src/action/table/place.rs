//! The menu of all that places and measures.

use egui::Key;
use pluck_core::component::MeasurementKind;
use pluck_core::step::Menu as StepMenu;

use super::{ALT, Menu, PLAIN, SHIFT, item, panels, section, steps, submenu};
use crate::action::{NudgeDirection, Tool, Verb};
use crate::settings::Switch;

pub(super) fn menu() -> Menu {
    let tool = |tool, label| item(Verb::Tool(tool), label);
    let switch = |switch, label| item(Verb::Switch(switch), label);
    let nudge = |way, label, modifiers, key| {
        item(Verb::Nudge(way), label).key(modifiers, key).hint("By the snapping step")
    };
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
        section(panels("Place")).and([tool(Tool::Stamp, "Stamp")
            .key(PLAIN, Key::N)
            .hint("Place the piece that was last taken from the shelf")]),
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
        submenu("Pivot", steps(StepMenu::Pivot)).and([
            tool(Tool::SetPivot, "Pivot at a clicked point").key(SHIFT, Key::P),
            switch(Switch::EachPivot, "Each about its own pivot")
                .hint("When off, several turn and scale together"),
        ]),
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
        section(steps(StepMenu::Place)).and([
            tool(Tool::LayFlat, "Lay a face on the ground")
                .hint("Click the face of the selection that goes down"),
            tool(Tool::MatchPoints, "Match points")
                .key(PLAIN, Key::A)
                .hint("Bring one, two or three points of the selection onto others"),
        ]),
        submenu("Align", steps(StepMenu::Align)),
        submenu("Distribute", steps(StepMenu::Distribute)),
        submenu("Mirror", steps(StepMenu::Mirror)),
        section([
            item(Verb::LinearArray, "Array side by side")
                .key(SHIFT, Key::A)
                .hint("Then set the count and the way in the bar"),
            tool(Tool::ArraySpacing, "Array by two points")
                .hint("Click a point, and where its first copy goes"),
            tool(Tool::ArrayCentre, "Radial array").hint("Click the centre"),
        ])
        .and(steps(StepMenu::Repeat)),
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
