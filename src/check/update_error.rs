//! The errors that one update can have.

use serde::Serialize;

/// The category of an error. The first that fits is the one reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    Tie,
    Missed,
    Needless,
    Bias,
    Sign,
    Rate,
    Arithmetic,
}

impl Cause {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UpdateError {
    TieTakenAsCorrect,
    TieTakenAsMistake,
    Missed,
    Needless,
    BiasUnchanged,
    BiasWithoutRate,
    BiasPerFeature,
    BiasReversed,
    OtherBias,
    AllSigns,
    SomeSigns,
    RateOmitted,
    RateDoubled,
    OtherRate(f64),
    Truncated,
    /// The numbers are correct if the first is taken as the bias.
    BiasFirst,
    /// The numbers are the step, without the old weights.
    StepOnly,
    /// Only the weight at this index is incorrect.
    OneWeight(usize),
    Unexplained,
}

impl UpdateError {
    pub fn cause(self) -> Cause {
        match self {
            Self::TieTakenAsCorrect | Self::TieTakenAsMistake => Cause::Tie,
            Self::Missed => Cause::Missed,
            Self::Needless => Cause::Needless,
            Self::BiasUnchanged
            | Self::BiasWithoutRate
            | Self::BiasPerFeature
            | Self::BiasReversed
            | Self::OtherBias => Cause::Bias,
            Self::AllSigns | Self::SomeSigns => Cause::Sign,
            Self::RateOmitted | Self::RateDoubled | Self::OtherRate(_) => Cause::Rate,
            Self::Truncated
            | Self::BiasFirst
            | Self::StepOnly
            | Self::OneWeight(_)
            | Self::Unexplained => Cause::Arithmetic,
        }
    }
}
