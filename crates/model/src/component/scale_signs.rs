use glam::DVec3;
use serde::{Deserialize, Serialize};

/// Which axes were given a negative scale. The transform can't tell: two mirrors are a half turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScaleSigns(pub [bool; 3]);

impl ScaleSigns {
    pub fn signs(self) -> DVec3 {
        DVec3::from(self.0.map(|is_negative| if is_negative { -1.0 } else { 1.0 }))
    }
}

impl super::Component for ScaleSigns {
    const KEY: &'static str = "negative_scale";
    const LABEL: &'static str = "Scale";
}
