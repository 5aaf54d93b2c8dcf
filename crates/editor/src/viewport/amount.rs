//! The one number of a move, a turn or a scale, which can be typed in place of what was dragged.

use glam::DVec3;
use pluck_core::step::Step;
use pluck_core::text::{decimal, triple};
use pluck_core::units::Lengths;

pub struct Amount {
    pub name: &'static str,
    /// As it is shown. A move and a turn count the way that they were dragged.
    pub value: f64,
    pub suffix: String,
}

impl Amount {
    pub fn of(step: &Step, lengths: Lengths) -> Option<Self> {
        let (name, value, suffix) = match step {
            Step::Move(offset) => ("Moved by", offset.length() * lengths.factor, lengths.suffix()),
            Step::Rotate { degrees, .. } => ("Turned by", degrees.abs(), "°".into()),
            Step::Scale { factors, .. } => {
                ("Scaled by", factors[(factors - 1.0).abs().max_position()], String::new())
            }
            _ => return None,
        };
        Some(Self { name, value, suffix })
    }
}

/// The same step by another amount.
pub fn with_amount(step: &Step, amount: f64, lengths: Lengths) -> Step {
    let mut step = step.clone();
    match &mut step {
        Step::Move(offset) => *offset = offset.normalize_or_zero() * amount / lengths.factor,
        Step::Rotate { degrees, .. } => *degrees = amount * degrees.signum(),
        Step::Scale { factors, .. } if *factors == DVec3::splat(factors.x) => *factors = DVec3::splat(amount),
        Step::Scale { factors, .. } => {
            *factors = factors.map(|factor| if factor == 1.0 { 1.0 } else { amount })
        }
        _ => {}
    }
    step
}

pub fn in_words(step: &Step, lengths: Lengths) -> Option<String> {
    Some(match step {
        Step::Move(offset) => {
            let offset = offset.map(|part| if part.abs() < offset.length() * 1e-6 { 0.0 } else { part });
            format!("Move {}{}", triple(offset * lengths.factor, ", "), lengths.suffix())
        }
        Step::Rotate { degrees, .. } => format!("Rotate {}°", decimal(*degrees)),
        Step::Scale { factors, .. } if *factors == DVec3::splat(factors.x) => {
            format!("Scale {}", decimal(factors.x))
        }
        Step::Scale { factors, .. } => format!("Scale {}", triple(*factors, ", ")),
        _ => return None,
    })
}
