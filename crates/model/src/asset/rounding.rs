//! How coarsely a file has rounded a mesh's coordinates, as far as their digits show.

use smallvec::SmallVec;

use super::Mesh;

const SAMPLES: usize = 48;
/// Any finer rounding is below the tolerances that hold for all meshes.
const MOST_DECIMALS: i32 = 8;

impl Mesh {
    /// The step between neighbouring values of a coordinate. It is 0 if they seem exact.
    pub fn rounding(&self) -> f64 {
        let positions = &self.data().positions;
        let samples = positions.iter().step_by(positions.len().div_ceil(SAMPLES));
        let values: SmallVec<[f64; 3 * SAMPLES]> = samples.flat_map(|position| position.to_array()).collect();
        let largest = self.bounds().min.abs().max(self.bounds().max.abs()).max_element();

        let decimals = decimals_of(&values);
        let printed = decimals.map_or(0.0, |decimals| 10_f64.powi(-decimals));
        let is_evident = match decimals {
            None | Some(5..) => true,
            // Short numbers may be just what was meant, as in a wall from 2 to 2.115.
            Some(3..) => count_using_last_digit(&values, printed) >= 3,
            _ => printed < self.bounds().diagonal() * 2e-4 && count_using_last_digit(&values, printed) >= 3,
        };
        if !is_evident {
            return 0.0;
        }

        let is_single = values.iter().all(|&value| (f64::from(value as f32) - value).abs() <= printed * 0.51);
        let single = if is_single { largest * f64::from(f32::EPSILON) } else { 0.0 };
        // Many programs print six significant digits, which leaves large values fewer decimals.
        let six_digits = |value: f64| 10_f64.powf(value.abs().log10().floor() - 5.0);
        let has_six_digits = printed > 0.0
            && six_digits(largest) > printed
            && values.iter().all(|&value| value == 0.0 || is_multiple(value, six_digits(value)));
        printed.max(single).max(if has_six_digits { six_digits(largest) } else { 0.0 })
    }
}

/// The fewest that write all the values, unless that is very many.
fn decimals_of(values: &[f64]) -> Option<i32> {
    let (mut decimals, mut step) = (0, 1.0);
    for &value in values {
        while !is_multiple(value, step) {
            decimals += 1;
            step /= 10.0;
            if decimals > MOST_DECIMALS {
                return None;
            }
        }
    }
    Some(decimals)
}

fn is_multiple(value: f64, step: f64) -> bool {
    let steps = value / step;
    (steps - steps.round_ties_even()).abs() <= steps.abs() * 4e-15
}

/// How many different values end in a digit other than 0, up to three.
fn count_using_last_digit(values: &[f64], step: f64) -> usize {
    let mut seen = SmallVec::<[f64; 3]>::new();
    for &value in values {
        if seen.len() < 3 && !is_multiple(value, step * 10.0) && !seen.contains(&value.abs()) {
            seen.push(value.abs());
        }
    }
    seen.len()
}
