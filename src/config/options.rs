//! Every option, once: its help, its flag, its field, its default and how its text is read.

use super::define::define_options;
use super::init::Init;
use super::syntax::{Count, Number, Optional, Syntax, Words};
use super::values::{ArithmeticMode, Frame, Kernel, Lift, Order, Rivals, Tie, WeightSelection};
use crate::types::Scalar;

/// The second name of the option `by-hand`, with the opposite meaning.
pub(super) const FLOAT_FLAG: &str = "float";

pub const DEFAULT_MAX_EPOCHS: u64 = 1_000;
const MAX_EPOCHS: u64 = 1_000_000_000;
const MAX_UPDATES: u64 = 1_000_000_000_000;

/// Each name is a heading in the help.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    Learning,
    Stopping,
    Screen,
}

define_options! {
    /// The options that decide a run.
    learning: Learning {
        /// The learning rate, above 0
        Rate("rate", "R", Learning)
        rate: Scalar = Scalar::from(1.0) => Number::POSITIVE;

        /// Initial weights: W1,...,Wd,B (bias last), or by name, as b=-1,w2=0.5
        Init("init", "START", Learning)
        init: Init = Init::Zero => Words::<Init>::new();

        /// What a score of exactly 0 is, or predicts
        Tie("tie", "RULE", Learning)
        tie: Tie = Tie::Mistake => Words::<Tie>::new();

        /// The order of the rows, or a permutation such as 2,3,1
        Order("order", "ORDER", Learning)
        order: Order = Order::Cyclic => Words::<Order>::new();

        /// Which weights are the result: the last, the best so far, or their average
        Keep("keep", "WHICH", Learning)
        keep: WeightSelection = WeightSelection::Last => Words::<WeightSelection>::new();

        /// Learn a curve in the dual form: poly:D of degree D, or rbf:S of width S
        Kernel("kernel", "K", Learning)
        kernel: Kernel = Kernel::None => Words::<Kernel>::new();

        /// A feature map: add the squares and the product of two features, so that the boundary can curve
        Lift("lift", "LIFT", Learning)
        lift: Lift = Lift::None => Words::<Lift>::new();

        /// The same seed gives the same run everywhere
        Seed("seed", "S", Learning)
        seed: u64 = 0 => Count(0..=u64::MAX);

        /// Require exact arithmetic, which is the default for small data with short numbers
        ByHand("by-hand", "BOOL", Learning)
        arithmetic: ArithmeticMode = ArithmeticMode::Auto => Words::<ArithmeticMode>::new();

        /// Also report alpha, the dual form's weight for each row
        Dual("dual", "BOOL", Learning)
        dual: bool = false => Words::<bool>::new();

        /// Never update the bias
        NoBias("no-bias", "BOOL", Learning)
        no_bias: bool = false => Words::<bool>::new();

        /// Fix the bias at -T
        Threshold("threshold", "T", Learning)
        threshold: Option<Scalar> = None => Optional(Number::ANY);

        /// Also update while y * score is at most M
        Margin("margin", "M", Learning)
        margin: Scalar = Scalar::from(0.0) => Number::NOT_NEGATIVE;

        /// With three classes or more, which incorrect classes a mistake updates
        Rivals("rivals", "WHICH", Learning)
        rivals: Rivals = Rivals::Best => Words::<Rivals>::new();

        /// Train on features of mean 0 and standard deviation 1
        Standardize("standardize", "BOOL", Learning)
        standardize: bool = false => Words::<bool>::new();

        /// Stop after N epochs at the latest: 1000, unless there is a limit on updates
        MaxEpochs("max-epochs", "N", Stopping)
        max_epochs: Option<u64> = None => Optional(Count(1..=MAX_EPOCHS));

        /// Stop right after update N
        MaxUpdates("max-updates", "N", Stopping)
        max_updates: Option<u64> = None => Optional(Count(1..=MAX_UPDATES));

        /// Run exactly N epochs, even past convergence
        Epochs("epochs", "N", Stopping)
        epochs: Option<u64> = None => Optional(Count(0..=MAX_EPOCHS));

        /// Stop after an epoch with at most N mistakes
        Tolerate("tolerate", "N", Stopping)
        tolerate: u64 = 0 => Count(0..=MAX_UPDATES);
    }

    /// The options that decide how a run is shown.
    display: DisplayOptions {
        /// Start paused
        Paused("paused", "BOOL", Screen)
        paused: bool = false => Words::<bool>::new();

        /// Updates a second
        Speed("speed", "N", Screen)
        speed: Scalar = Scalar::from(2.0) => Number { min: 0.01, max: 1e7 };

        /// The most frames a second; lower it inside tmux on a slow link
        Fps("fps", "N", Screen)
        fps: u64 = 30 => Count(1..=240);

        /// The [-10,10] box, or a frame that fits the points
        View("view", "VIEW", Screen)
        frame: Frame = Frame::Box => Words::<Frame>::new();

        /// Draw with ASCII only
        Ascii("ascii", "BOOL", Screen)
        ascii: bool = false => Words::<bool>::new();
    }
}

impl OptionId {
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|id| id.name() == name)
    }

    pub fn default_setting(self) -> Setting {
        Options::default().get(self)
    }

    pub fn is_switch(self) -> bool {
        self.value_name() == "BOOL"
    }
}

impl Learning {
    /// The epoch that ends the run at the latest, if any does.
    pub fn last_epoch(&self) -> Option<u64> {
        let default = self.max_updates.is_none().then_some(DEFAULT_MAX_EPOCHS);
        self.epochs.or(self.max_epochs).or(default)
    }

    /// Whether the user has set a limit of any kind.
    pub fn has_limit(&self) -> bool {
        self.max_epochs.is_some() || self.max_updates.is_some() || self.epochs.is_some()
    }

    pub fn learns_bias(&self) -> bool {
        !self.no_bias && self.threshold.is_none()
    }

    /// The bias of two classes, if it is never updated. `feature_count` are those that training sees.
    pub fn fixed_bias(&self, feature_count: usize) -> Option<f64> {
        match (self.threshold, &self.init) {
            (Some(threshold), _) => Some((-threshold).value),
            _ if !self.no_bias => None,
            (_, Init::Numbers(numbers)) if self.omits_bias(numbers.len(), feature_count) => {
                Some(0.0)
            }
            (_, init) => init.bias().or(Some(0.0)),
        }
    }

    /// Whether initial weights with this many numbers for each class omit the bias.
    pub fn omits_bias(&self, value_count: usize, feature_count: usize) -> bool {
        !self.learns_bias()
            && (value_count == feature_count || self.lift == Lift::Quadratic && value_count == 2)
    }

    pub fn reports_alpha(&self) -> bool {
        self.dual || self.kernel != Kernel::None
    }
}
