//! Sizes of paper, and scales.

use glam::DVec2;

use crate::text::decimal;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paper {
    pub name: &'static str,
    /// In millimetres, lying on its long side.
    pub size: DVec2,
}

impl Paper {
    /// ISO's from the smallest up, and then the American ones.
    pub const ALL: [Self; 8] = [
        Self::new("A4", 297.0, 210.0),
        Self::new("A3", 420.0, 297.0),
        Self::new("A2", 594.0, 420.0),
        Self::new("A1", 841.0, 594.0),
        Self::new("A0", 1189.0, 841.0),
        Self::new("Letter", 279.4, 215.9),
        Self::new("Tabloid", 431.8, 279.4),
        Self::new("Arch-D", 914.4, 609.6),
    ];
    /// Those that are tried when none is chosen.
    pub(super) const USUAL: std::ops::Range<usize> = 1..5;

    const fn new(name: &'static str, width: f64, height: f64) -> Self {
        Self { name, size: DVec2::new(width, height) }
    }

    pub fn named(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|paper| paper.name.eq_ignore_ascii_case(name));
        known.ok_or_else(|| format!("expected one of {}", Self::ALL.map(|paper| paper.name).join(", ")))
    }
}

/// Reads `100`, `1:100` and `2:1`.
pub fn parse_scale(text: &str) -> Result<f64, String> {
    let (on_paper, in_truth) = text.split_once([':', '/']).unwrap_or(("1", text));
    let scale = crate::syntax::number(in_truth).zip(crate::syntax::number(on_paper)).map(|(a, b)| a / b);
    scale.filter(|scale| (1e-6..=1e9).contains(scale)).ok_or("expected a scale such as 1:100".into())
}

pub fn scale_text(scale: f64) -> String {
    if scale >= 1.0 { format!("1:{}", decimal(scale)) } else { format!("{}:1", decimal(1.0 / scale)) }
}

/// The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is not below `least`.
pub(super) fn round_number(least: f64) -> f64 {
    let power = 10_f64.powf(least.max(1e-6).log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|step| step * power)
        .find(|&number| number >= least)
        .unwrap_or(10.0 * power)
}
