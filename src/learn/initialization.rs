//! Builds the initial weights of a run.

use crate::config::{Init, InvalidOption, Learning, Lift, OptionId, WeightName};
use crate::option_message;
use crate::types::{Rng, Scalar, Weights, number, pluralize};

/// Returns the initial weights that `options` specify. Random weights are zero until [`randomize_weights`] draws them.
pub fn build_initial_weights(
    options: &Learning,
    feature_count: usize,
    unit_count: usize,
) -> Result<Weights, InvalidOption> {
    let mut start = Weights::zero(feature_count, unit_count);
    if let Some(threshold) = options.threshold {
        start.as_mut_slice()[feature_count] = -threshold.value;
    }
    match &options.init {
        Init::Zero | Init::Random => {}
        Init::Numbers(numbers) => {
            let values: Vec<f64> = numbers.iter().map(|number| number.value).collect();
            set_in_order(&mut start, &values, options)?;
        }
        Init::Named(entries) => set_by_name(&mut start, entries)?,
    }
    if let Some(threshold) = options.threshold
        && start.first_unit().b != -threshold.value
    {
        let (actual_bias, expected_bias) = (number::format_exact(start.first_unit().b), -threshold);
        let reason = option_message![
            format!("has b = {actual_bias}, but "),
            OptionId::Threshold,
            format!(" makes it {expected_bias}; give only the weights")
        ];
        return Err(InvalidOption::new(OptionId::Init, reason));
    }
    // Adding 0 turns −0 into 0.
    Ok(start.map(|number| number + 0.0))
}

fn set_in_order(
    start: &mut Weights,
    input_values: &[f64],
    options: &Learning,
) -> Result<(), InvalidOption> {
    let feature_count = start.feature_count();
    let unit_count = start.units().len();
    let is_lifted = options.lift == Lift::Quadratic;
    let mut numbers = input_values.to_vec();
    let count = input_values.len() / unit_count;
    if input_values.len().is_multiple_of(unit_count) && options.omits_bias(count, feature_count) {
        let bias = options.threshold.map_or(0.0, |threshold| -threshold.value);
        numbers = input_values
            .chunks(count)
            .flat_map(|w| [w, &[bias]].concat())
            .collect();
    }
    if is_lifted && numbers.len() == 3 * unit_count {
        // Three values specify a linear boundary, so the quadratic weights are 0.
        numbers = numbers
            .chunks(3)
            .flat_map(|line| [line[0], line[1], 0.0, 0.0, 0.0, line[2]])
            .collect();
    }
    if numbers.len() != start.as_slice().len() {
        let classes = if unit_count > 1 {
            format!(" for each of {unit_count} classes")
        } else {
            String::new()
        };
        return Err(InvalidOption::new(
            OptionId::Init,
            format!(
                "has {}, but {} and the bias{classes} need {}; give that many, or zero",
                pluralize(input_values.len(), "number"),
                pluralize(feature_count, "feature"),
                start.as_slice().len()
            ),
        ));
    }
    start.as_mut_slice().copy_from_slice(&numbers);
    Ok(())
}

fn set_by_name(start: &mut Weights, entries: &[(WeightName, Scalar)]) -> Result<(), InvalidOption> {
    let feature_count = start.feature_count();
    for &(name, Scalar { value, .. }) in entries {
        let index = match name {
            WeightName::Bias => feature_count,
            WeightName::Weight(number) if (1..=feature_count).contains(&number) => number - 1,
            WeightName::Weight(_) => {
                return Err(InvalidOption::new(
                    OptionId::Init,
                    format!(
                        "names {name}, but the weights are w1 to w{feature_count}, and b is the bias"
                    ),
                ));
            }
        };
        start.as_mut_slice()[index] = value;
    }
    Ok(())
}

/// Draws multiples of 0.01 in [−1, 1], so that the run can be computed by hand. The bias is drawn only if
/// `learns_bias`.
pub fn randomize_weights(start: &mut Weights, seed: u64, learns_bias: bool) {
    let mut rng = Rng::new(seed, 0);
    let feature_count = start.feature_count();
    for unit in start.units_mut() {
        for (index, number) in unit.iter_mut().enumerate() {
            let random_weight = (rng.next_index(201) as f64 - 100.0) / 100.0;
            if index < feature_count || learns_bias {
                *number = random_weight;
            }
        }
    }
}
