//! The model families.

use super::kernel::KernelFamily;
use super::multiclass::MulticlassFamily;
use super::operations::ModelOperations;
use super::unit::BinaryFamily;
use crate::config::{Kernel, Learning};
use crate::types::Dataset;

/// Family-specific code matches this exhaustively, so that a new family does not compile until every match handles it.
/// Only a feature that exists for one family alone, such as the separability analysis, tests for equality.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelFamily {
    /// One weight vector and one bias for two classes.
    Binary,
    /// A weight vector and a bias for each class.
    Multiclass,
    /// A dual coefficient for each training row, and one bias.
    Kernel,
}

impl ModelFamily {
    pub fn select(data: &Dataset, options: &Learning) -> Self {
        if options.kernel != Kernel::None {
            Self::Kernel
        } else if data.classes.is_binary() {
            Self::Binary
        } else {
            Self::Multiclass
        }
    }

    pub fn operations(self) -> &'static dyn ModelOperations {
        match self {
            Self::Binary => &BinaryFamily,
            Self::Multiclass => &MulticlassFamily,
            Self::Kernel => &KernelFamily,
        }
    }
}
