use serde::{Deserialize, Serialize};

/// Marks a node that was stamped from a file. It is erased as one, and its pivot stays on the grid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {}

impl super::Component for Piece {
    const KEY: &'static str = "piece";
    const LABEL: &'static str = "Piece";
}
