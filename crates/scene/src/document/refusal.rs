use pluck_mesh::ops::NoSolid;

/// Why an edit was not made, in words for the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("Select something first.")]
    NothingSelected,
    #[error("That object is no longer in the scene.")]
    Gone,
    #[error("The scene has changed in the meantime.")]
    Outdated,
    #[error("A group can't be moved into itself.")]
    Cycle,
    #[error("That would flatten an object or send it out of range.")]
    Degenerate,
    #[error("A name can't be empty.")]
    EmptyName,
    #[error("The selection holds no group.")]
    NoGroup,
    #[error("There is nothing to split: each object is in one piece.")]
    OnePiece,
    #[error("Select at least two objects to join.")]
    TooFewToJoin,
    #[error("There is no surface below the selection.")]
    NothingBelow,
    #[error("Something in the selection is locked. Unlock it first.")]
    Locked,
    #[error("That would make more than 4,000,000 nodes.")]
    TooMany,
    #[error("The selection has no faces.")]
    NoFaces,
    #[error("That would leave nothing of the selection.")]
    NothingLeft,
    #[error("The selected faces are whole objects already.")]
    WholeObjects,
    #[error("This build of Pluck can't simplify: it lacks the feature meshopt.")]
    NoSimplifier,
    #[error("The selection holds no geometry to fit that collider to.")]
    NothingToFit,
    #[error("The selection has no collider.")]
    NoCollider,
    #[error("The selection is animated, and its keyframes need its transforms. Freeze its pose first.")]
    Animated,
    #[error(
        "A cloud of points has no surface, so it can't be made a solid. Mesh it first, in the scanner's program or in MeshLab."
    )]
    OnlyPoints,
    #[error("Select at least two objects.")]
    TooFewSolids,
    #[error("Not all of these are closed. Make them solid first.")]
    NoSolid,
    #[error("Too many faces cross or lie on each other. Make each object solid first, or simplify it.")]
    Tangled,
    #[error("There is no room for a cavity between walls of that thickness.")]
    TooThinToHollow,
    #[error("What is to be subtracted doesn't reach the selection.")]
    NothingToSubtract,
    #[error("The plane doesn't pass through the selection.")]
    NothingToHalve,
    #[error("The work was cancelled.")]
    Cancelled,
}

impl From<NoSolid> for Refusal {
    fn from(cause: NoSolid) -> Self {
        match cause {
            NoSolid::Open => Self::NoSolid,
            NoSolid::Empty => Self::NothingLeft,
            NoSolid::Tangled => Self::Tangled,
            NoSolid::TooThin => Self::TooThinToHollow,
            NoSolid::Cancelled => Self::Cancelled,
        }
    }
}
