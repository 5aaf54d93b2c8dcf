use serde::{Deserialize, Serialize};

/// The comments in the header of a PLY file, on the node that stands for it. Surveys state their
/// coordinate system there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comments(pub Vec<String>);

impl super::Component for Comments {
    const KEY: &'static str = "comments";
    const LABEL: &'static str = "Comments";
}
