//! Selects exact or floating-point arithmetic, for the screen and every command.

use num_integer::gcd;

use super::scale::{ExactScale, round_to_grid};
use crate::config::{
    ArithmeticMode, Init, InvalidOption, Kernel, Learning, Lift, OptionId, Rivals,
};
use crate::types::number::POWERS_OF_TEN;
use crate::types::{Dataset, Points, Scalar, Weights, dot, max_abs};

/// Larger data default to f64, which is several times faster.
const MAX_DEFAULT_VALUE_COUNT: usize = 10_000;
/// By default every input must be below this in units of its grid, so none has more than 12 significant digits.
const MAX_DEFAULT_NUMERATOR: f64 = 1e12;
/// The default assumes at least this many visits, since an interactive run can resume past a lower limit.
const MIN_DEFAULT_VISIT_COUNT: f64 = 1e9;
/// `--by-hand` requires headroom for the weights to grow by this multiple of the largest update.
const MIN_HEADROOM: f64 = 100.0;
/// 2¹²⁶, below which a kernel's sums fit i128.
const MAX_KERNEL_SUM: f64 = (1u128 << 126) as f64;

/// The inputs that decide the arithmetic of a run.
pub struct ArithmeticSelector<'a> {
    pub data: &'a Dataset,
    pub test_data: Option<&'a Dataset>,
    /// The training rows after any feature map.
    pub points: &'a Points,
    /// All zeros under random initialization.
    pub initial_weights: &'a Weights,
    pub options: &'a Learning,
}

/// `None` selects f64. Test rows never change the arithmetic of training; if they have too many digits, only they are
/// scored in f64.
#[derive(Default)]
pub struct SelectedScales {
    pub training: Option<ExactScale>,
    pub test: Option<ExactScale>,
}

impl ArithmeticSelector<'_> {
    pub fn select(&self, mode: ArithmeticMode) -> Result<SelectedScales, InvalidOption> {
        match mode {
            _ if self.options.needs_float() => Ok(SelectedScales::default()),
            ArithmeticMode::Float => Ok(SelectedScales::default()),
            ArithmeticMode::Auto => Ok(self.add_test_scale(self.fit_default_scale())),
            ArithmeticMode::Exact => {
                let scale = self.fit_scale().filter(|scale| self.has_headroom(scale));
                let scales = self.add_test_scale(scale);
                if scale.is_none() || self.test_data.is_some() && scales.test.is_none() {
                    let reason = "needs shorter numbers: the data, the learning rate and the initial weights have too many \
                                  digits (about 12 in total fit, and fewer with a kernel); round them, or omit the option";
                    return Err(InvalidOption::new(OptionId::ByHand, reason));
                }
                Ok(scales)
            }
        }
    }

    fn add_test_scale(&self, training: Option<ExactScale>) -> SelectedScales {
        let test = training.zip(self.test_data).and_then(|(scale, test_data)| {
            let feature_scale = self.fit_feature_scale(test_data)?;
            Some(ExactScale {
                feature_scale,
                ..scale
            })
        });
        SelectedScales { training, test }
    }

    /// Returns `None` unless the data are small, the inputs have few digits, and the run cannot overflow.
    fn fit_default_scale(&self) -> Option<ExactScale> {
        if self.data.points.values().len() > MAX_DEFAULT_VALUE_COUNT {
            return None;
        }
        let scale = self.fit_scale()?;
        let max_feature = max_abs(self.points.values()) * scale.feature_scale;
        let max_weight = self.initial_weights.max_abs().max(scale.margin) * scale.weight_scale;
        let is_short = max_feature.max(max_weight) < MAX_DEFAULT_NUMERATOR;
        (is_short && self.bound_weights() <= scale.max_weight).then_some(scale)
    }

    /// The common denominators. `None` if they are too large for f64.
    fn fit_scale(&self) -> Option<ExactScale> {
        let options = self.options;
        let feature_scale = self.fit_feature_scale(self.data)?;
        let rate_denominator = find_denominator([options.rate.value], options.rate.denominator)?;
        // A kernel model's weights are multiples of the learning rate alone.
        let mut denominator = match options.kernel {
            Kernel::None => rate_denominator.checked_mul(feature_scale as u128)?,
            Kernel::Polynomial(_) | Kernel::Gaussian(_) => rate_denominator,
        };
        let random_step = (options.init == Init::Random).then_some(Scalar::from(0.01));
        let scalars = options.init.scalars().into_iter();
        for scalar in scalars
            .chain(random_step)
            .chain(options.threshold)
            .chain([options.margin])
        {
            let scalar_denominator = find_denominator([scalar.value], scalar.denominator)?;
            denominator = checked_lcm(denominator, scalar_denominator)?;
        }
        let weight_scale = to_exact_f64(denominator)?;
        let max_numerator = Scalar::MAX_EXACT_INTEGER
            .min(MAX_KERNEL_SUM / self.bound_kernel_row_sum(feature_scale));
        let max_weight = max_numerator / weight_scale;
        (options.margin.value <= max_weight).then_some(ExactScale {
            feature_scale,
            weight_scale,
            margin: options.margin.value,
            max_weight,
        })
    }

    /// The common denominator of the features of `data` after any feature map.
    fn fit_feature_scale(&self, data: &Dataset) -> Option<f64> {
        let values = data.points.values();
        let denominator = find_denominator(values.iter().copied(), data.denominator)? as f64;
        let degree = match self.options.lift {
            Lift::None => 1,
            Lift::Quadratic => 2,
        };
        let max_numerator = max_abs(values).max(1.0) * denominator;
        (max_numerator.powi(degree) < Scalar::MAX_EXACT_INTEGER).then(|| denominator.powi(degree))
    }

    /// R² = max ‖(x, 1)‖².
    fn squared_radius(&self) -> f64 {
        self.points
            .rows()
            .map(|(x, _)| dot(x, x) + 1.0)
            .fold(1.0, f64::max)
    }

    /// An upper bound on the sum of one row's kernel numerators with all rows, and the bias. 1 without a kernel.
    fn bound_kernel_row_sum(&self, feature_scale: f64) -> f64 {
        let Kernel::Polynomial(degree) = self.options.kernel else {
            return 1.0;
        };
        let max_base = self.squared_radius() * feature_scale * feature_scale;
        (self.points.len() + 1) as f64 * max_base.powi(degree as i32)
    }

    fn max_initial_weight(&self) -> f64 {
        self.initial_weights.max_abs() + f64::from(self.options.init == Init::Random)
    }

    /// Returns the maximum change that one row makes to one weight.
    fn max_step(&self) -> f64 {
        match self.options.kernel {
            Kernel::None => self.options.rate.value * max_abs(self.points.values()).max(1.0),
            Kernel::Polynomial(_) | Kernel::Gaussian(_) => self.options.rate.value,
        }
    }

    fn has_headroom(&self, scale: &ExactScale) -> bool {
        self.max_initial_weight() + MIN_HEADROOM * self.max_step() < scale.max_weight
    }

    /// An upper bound on every weight of the run.
    fn bound_weights(&self) -> f64 {
        let options = self.options;
        let row_count = self.points.len() as f64;
        let max_epochs = options
            .last_epoch()
            .or(options.max_updates)
            .unwrap_or(u64::MAX);
        let visit_count = MIN_DEFAULT_VISIT_COUNT.max(row_count * max_epochs as f64);
        let is_multiclass = !self.data.classes.is_binary();
        // α grows without bound, and so does the sum of all classes' weights when several are decremented.
        if options.kernel != Kernel::None || is_multiclass && options.rivals == Rivals::All {
            return self.max_initial_weight() + visit_count * self.max_step();
        }
        // Novikoff's upper bound: an update is made at a mistake, so it adds at most a constant to ‖w‖².
        let rows_per_update = if options.order.is_batch() {
            row_count
        } else {
            2.0
        };
        let rate = options.rate.value;
        let max_mistaken_score = options.margin.value + 2.0 * self.max_initial_weight();
        let growth =
            rows_per_update * rate * rate * self.squared_radius() + 2.0 * rate * max_mistaken_score;
        let initial_norm =
            self.max_initial_weight() * (self.initial_weights.as_slice().len() as f64).sqrt();
        initial_norm + (visit_count * growth).sqrt()
    }
}

/// A common denominator of `values`: the least common multiple of `fraction_denominator` and a power of ten. A value
/// stands for the shortest decimal that rounds to it.
fn find_denominator(
    values: impl IntoIterator<Item = f64>,
    fraction_denominator: u64,
) -> Option<u128> {
    let mut denominators = POWERS_OF_TEN
        .iter()
        .map_while(|&power| to_exact_f64(checked_lcm(power as u128, fraction_denominator.into())?));
    let mut denominator = denominators.next()?;
    for value in values {
        while round_to_grid(value, denominator) != value {
            denominator = denominators.next()?;
        }
    }
    Some(denominator as u128)
}

fn checked_lcm(a: u128, b: u128) -> Option<u128> {
    a.checked_mul(b / gcd(a, b))
}

/// Returns `None` unless `integer` is exact in f64, with headroom in i128 for a factor such as a visit count.
fn to_exact_f64(integer: u128) -> Option<f64> {
    let float = integer as f64;
    (float as u128 == integer && float <= 1e22).then_some(float)
}
