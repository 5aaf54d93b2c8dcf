//! The one number of a move, a turn or a scale, which can be typed in place of what was dragged.

use glam::DVec3;
use pluck_core::step::Step;
use pluck_core::steps::{Move, Rotate, Scale};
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
        let (name, value, suffix) = if let Some(Move(offset)) = step.get() {
            ("Moved by", offset.length() * lengths.factor, lengths.suffix())
        } else if let Some(Rotate { degrees, .. }) = step.get() {
            ("Turned by", degrees.abs(), "°".into())
        } else {
            let Scale { factors, .. } = step.get()?;
            ("Scaled by", factors[(factors - 1.0).abs().max_position()], String::new())
        };
        Some(Self { name, value, suffix })
    }
}

/// The move, turn or scale by another amount.
pub fn with_amount(step: &Step, amount: f64, lengths: Lengths) -> Step {
    if let Some(Move(offset)) = step.get() {
        return Move(offset.normalize_or_zero() * amount / lengths.factor).into();
    }
    if let Some(&turn) = step.get::<Rotate>() {
        return Rotate { degrees: amount * turn.degrees.signum(), ..turn }.into();
    }
    let Some(&scale) = step.get::<Scale>() else { return step.clone() };
    let is_even = scale.factors == DVec3::splat(scale.factors.x);
    let factors = scale.factors.map(|factor| if factor == 1.0 && !is_even { 1.0 } else { amount });
    Scale { factors, ..scale }.into()
}

pub fn in_words(step: &Step, lengths: Lengths) -> Option<String> {
    if let Some(Move(offset)) = step.get() {
        let offset = offset.map(|part| if part.abs() < offset.length() * 1e-6 { 0.0 } else { part });
        return Some(format!("Move {}{}", triple(offset * lengths.factor, ", "), lengths.suffix()));
    }
    if let Some(Rotate { degrees, .. }) = step.get() {
        return Some(format!("Rotate {}°", decimal(*degrees)));
    }
    let &Scale { factors, .. } = step.get()?;
    let is_even = factors == DVec3::splat(factors.x);
    Some(format!("Scale {}", if is_even { decimal(factors.x) } else { triple(factors, ", ") }))
}
