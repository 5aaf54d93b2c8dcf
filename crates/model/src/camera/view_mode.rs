/// How surfaces are shown. Picks are the same in all modes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ViewMode {
    /// With their materials.
    #[default]
    Materials,
    /// All in one matte white.
    Clay,
    /// In their base colours, without light.
    Unlit,
    /// As the edges of their polygons; covered ones faintly.
    Wireframe,
    /// All see-through.
    XRay,
    /// Each object in a colour of its own.
    Objects,
}

impl ViewMode {
    /// Every mode.
    pub const ALL: &[Self] =
        &[Self::Materials, Self::Clay, Self::Unlit, Self::Wireframe, Self::XRay, Self::Objects];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Materials => "materials",
            Self::Clay => "clay",
            Self::Unlit => "unlit",
            Self::Wireframe => "wireframe",
            Self::XRay => "x-ray",
            Self::Objects => "objects",
        }
    }

    /// The mode with this [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|mode| mode.name() == name)
    }

    /// Whether light, and so shadows and occlusion, play a part.
    pub fn is_lit(self) -> bool {
        matches!(self, Self::Materials | Self::Clay | Self::Objects)
    }
}
