//! The menu of all that places and measures.

use pluck_core::component::MeasurementKind;
use pluck_core::step::Menu as StepMenu;

use super::{MenuSection, item, panels, section, steps, submenu, switch, tool};
use crate::action::{NudgeDirection, Tool, Verb};
use crate::settings::Switch;

pub(super) fn sections() -> Vec<MenuSection> {
    let nudge = |way, label, key| item(Verb::Nudge(way), label).key(key).hint("By the snapping step");
    let measure = |kind, label| item(Verb::Measure(kind), label);
    vec![
        section([
            tool(Tool::Move, "Move").key("W").hint("Drag a handle, or a point of the selection"),
            tool(Tool::Rotate, "Rotate").key("E").hint("Drag a ring"),
            tool(Tool::Scale, "Scale").key("R").hint("Drag a handle, or the centre for all axes"),
            switch(Switch::LocalAxes, "Local axes").key("X").hint("Handles follow the active object"),
            switch(Switch::Snap, "Snap").key("S").hint("While dragging, Ctrl does the opposite"),
        ]),
        section(panels("Place")).and([tool(Tool::Stamp, "Stamp")
            .key("N")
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
            tool(Tool::SetPivot, "Pivot at a clicked point").key("Shift+P"),
            switch(Switch::EachPivot, "Each about its own pivot")
                .hint("When off, several turn and scale together"),
        ]),
        submenu(
            "Nudge and turn",
            [
                nudge(NudgeDirection::Left, "Nudge left", "Alt+Left"),
                nudge(NudgeDirection::Right, "Nudge right", "Alt+Right"),
                nudge(NudgeDirection::Up, "Nudge up the screen", "Alt+Up"),
                nudge(NudgeDirection::Down, "Nudge down the screen", "Alt+Down"),
                nudge(NudgeDirection::Higher, "Nudge higher", "Alt+Shift+Up"),
                nudge(NudgeDirection::Lower, "Nudge lower", "Alt+Shift+Down"),
                item(Verb::Turn(90.0), "Turn left by 90°").key("Comma"),
                item(Verb::Turn(-90.0), "Turn right by 90°").key("Period"),
            ],
        ),
        section(steps(StepMenu::Place)).and([
            tool(Tool::LayFlat, "Lay a face on the ground")
                .hint("Click the face of the selection that goes down"),
            tool(Tool::MatchPoints, "Match points")
                .key("A")
                .hint("Bring one, two or three points of the selection onto others"),
        ]),
        submenu("Align", steps(StepMenu::Align)),
        submenu("Distribute", steps(StepMenu::Distribute)),
        submenu("Mirror", steps(StepMenu::Mirror)),
        section([
            item(Verb::LinearArray, "Array side by side")
                .key("Shift+A")
                .hint("Then set the count and the way in the bar"),
            tool(Tool::ArraySpacing, "Array by two points")
                .hint("Click a point, and where its first copy goes"),
            tool(Tool::ArrayCentre, "Radial array").hint("Click the centre"),
        ])
        .and(steps(StepMenu::Repeat)),
        section([tool(Tool::Measure, "Measure")
            .key("T")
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
    ]
}
