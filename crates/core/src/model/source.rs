/// Ties a node to the item of a file that it was imported from.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {}
