use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Component, sealed};

/// A node's components from a newer Pluck, by key. They travel with it, and are saved as they came.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Unknown(pub BTreeMap<String, serde_json::Value>);

impl sealed::Listed for Unknown {}

impl Component for Unknown {
    const KEY: &'static str = "";
    const LABEL: &'static str = "Edit";
}
