//! The table of conflicts between an option and the data, another option, or practice.

use super::init::Init;
use super::message::{InvalidOption, OptionMessage};
use super::options::{Learning, OptionId, Setting};
use super::values::{ArithmeticMode, Kernel, Lift, Order, WeightSelection};
use crate::option_message;
use crate::types::Dataset;

const MAX_KERNEL_ROWS: usize = 50_000;

/// The situation in which a constraint applies.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Always,
    /// The data have three classes or more.
    Multiclass,
    Kernel,
    /// Exact arithmetic is required. A violation also rules it out as the default.
    Exact,
    Practice,
}

struct Constraint {
    scope: Scope,
    /// The option that the error names.
    option: OptionId,
    is_violated: fn(&Learning, DataShape) -> bool,
    describe: fn(DataShape) -> OptionMessage,
}

#[derive(Clone, Copy, Default)]
struct DataShape {
    row_count: usize,
    feature_count: usize,
    class_count: usize,
}

/// The first violation is the one reported.
const CONSTRAINTS: &[Constraint] = &[
    Constraint {
        scope: Scope::Practice,
        option: OptionId::Kernel,
        is_violated: |options, _| options.kernel != Kernel::None,
        describe: |_| {
            "has no weights to write down, so it cannot be practised; set it to none".into()
        },
    },
    Constraint {
        scope: Scope::Practice,
        option: OptionId::Order,
        is_violated: |options, _| options.order.is_batch(),
        describe: |_| "cannot be batch in practice, which asks for an update at each row".into(),
    },
    Constraint {
        scope: Scope::Practice,
        option: OptionId::Order,
        is_violated: |options, _| options.order == Order::Random,
        describe: |_| "cannot be random in practice, since it visits only mistakes".into(),
    },
    Constraint {
        scope: Scope::Practice,
        option: OptionId::Standardize,
        is_violated: |options, _| options.standardize,
        describe: |_| "gives square roots, which cannot be practised by hand; switch it off".into(),
    },
    Constraint {
        scope: Scope::Practice,
        option: OptionId::Epochs,
        is_violated: |options, _| options.epochs == Some(0),
        describe: |_| "of 0 leaves nothing to practise".into(),
    },
    Constraint {
        scope: Scope::Always,
        option: OptionId::Tolerate,
        is_violated: |options, _| options.tolerate > 0 && options.order.has_one_mistake_an_epoch(),
        describe: |_| {
            let order = Setting::Order(Order::Restart);
            option_message![
                "cannot go with ",
                order,
                " or random, whose epochs make one mistake at most"
            ]
        },
    },
    Constraint {
        scope: Scope::Multiclass,
        option: OptionId::Kernel,
        is_violated: |options, _| options.kernel != Kernel::None,
        describe: describe_class_limit,
    },
    Constraint {
        scope: Scope::Multiclass,
        option: OptionId::Order,
        is_violated: |options, _| options.order.is_batch(),
        describe: |shape| option_message!["batch ", describe_class_limit(shape)],
    },
    Constraint {
        scope: Scope::Multiclass,
        option: OptionId::Threshold,
        is_violated: |options, _| options.threshold.is_some(),
        describe: describe_class_limit,
    },
    Constraint {
        scope: Scope::Multiclass,
        option: OptionId::Dual,
        is_violated: |options, _| options.dual,
        describe: describe_class_limit,
    },
    Constraint {
        scope: Scope::Kernel,
        option: OptionId::Order,
        is_violated: |options, _| options.order.is_batch(),
        describe: |_| describe_kernel_conflict("cannot be batch with a kernel"),
    },
    Constraint {
        scope: Scope::Kernel,
        option: OptionId::Lift,
        is_violated: |options, _| options.lift != Lift::None,
        describe: |_| {
            describe_kernel_conflict("cannot go with a kernel, which has its own feature map")
        },
    },
    Constraint {
        scope: Scope::Kernel,
        option: OptionId::Init,
        is_violated: |options, _| options.init != Init::Zero,
        describe: |_| describe_kernel_conflict("must be zero with a kernel"),
    },
    Constraint {
        scope: Scope::Kernel,
        option: OptionId::Keep,
        is_violated: |options, _| options.keep != WeightSelection::Last,
        describe: |_| describe_kernel_conflict("must be last with a kernel"),
    },
    Constraint {
        scope: Scope::Kernel,
        option: OptionId::Kernel,
        is_violated: |_, shape| shape.row_count > MAX_KERNEL_ROWS,
        describe: |DataShape { row_count, .. }| {
            format!("takes up to {MAX_KERNEL_ROWS} rows, but the data have {row_count}; use fewer")
                .into()
        },
    },
    Constraint {
        scope: Scope::Always,
        option: OptionId::Lift,
        is_violated: |options, shape| options.lift != Lift::None && shape.feature_count != 2,
        describe: |DataShape { feature_count, .. }| {
            format!("needs 2 features, but the data have {feature_count}; choose two with --features A,B").into()
        },
    },
    Constraint {
        scope: Scope::Always,
        option: OptionId::Init,
        is_violated: |options, shape| {
            matches!(options.init, Init::Named(_)) && shape.class_count > 2
        },
        describe: |_| {
            "cannot name the weights of several classes; list each class's numbers in turn".into()
        },
    },
    Constraint {
        scope: Scope::Exact,
        option: OptionId::ByHand,
        is_violated: |options, _| options.standardize,
        describe: |_| describe_irrational_values(OptionId::Standardize.into()),
    },
    Constraint {
        scope: Scope::Exact,
        option: OptionId::ByHand,
        is_violated: |options, _| matches!(options.kernel, Kernel::Gaussian(_)),
        describe: |_| describe_irrational_values(option_message![OptionId::Kernel, " rbf"]),
    },
    Constraint {
        scope: Scope::Always,
        option: OptionId::Order,
        is_violated: |options, shape| match &options.order {
            Order::Permutation(numbers) => !is_permutation(numbers, shape.row_count),
            _ => false,
        },
        describe: |DataShape { row_count, .. }| {
            format!("must name each of the {row_count} rows exactly once, counted from 1 or from 0")
                .into()
        },
    },
];

fn describe_class_limit(DataShape { class_count, .. }: DataShape) -> OptionMessage {
    format!("needs two classes, but the data have {class_count}; open them with --classes NEG,POS")
        .into()
}

fn describe_kernel_conflict(conflict: &str) -> OptionMessage {
    option_message![
        conflict,
        "; change it, or set ",
        Setting::Kernel(Kernel::None)
    ]
}

fn describe_irrational_values(option: OptionMessage) -> OptionMessage {
    option_message![
        "cannot be used with ",
        option,
        ", whose values are irrational; omit one of them"
    ]
}

/// Whether `numbers` has each of 1 to `row_count` exactly once.
fn is_permutation(numbers: &[u32], row_count: usize) -> bool {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    sorted.into_iter().eq(1..=row_count as u32)
}

impl Learning {
    pub fn validate(&self, data: &Dataset) -> Result<(), InvalidOption> {
        self.check_constraints(data, |scope| match scope {
            Scope::Always => true,
            Scope::Multiclass => !data.classes.is_binary(),
            Scope::Kernel => self.kernel != Kernel::None,
            Scope::Exact => self.arithmetic == ArithmeticMode::Exact,
            Scope::Practice => false,
        })
    }

    /// Checks the constraints that practice adds to those of [`Self::validate`].
    pub fn validate_for_practice(&self, data: &Dataset) -> Result<(), InvalidOption> {
        self.check_constraints(data, |scope| scope == Scope::Practice)
    }

    /// Whether an option has no meaning for three classes or more.
    pub fn needs_two_classes(&self) -> bool {
        self.violates_any_in(Scope::Multiclass)
    }

    /// Whether an option rules out exact arithmetic for any data.
    pub fn needs_float(&self) -> bool {
        self.violates_any_in(Scope::Exact)
    }

    /// The constraints of `scope` must not depend on the data.
    fn violates_any_in(&self, scope: Scope) -> bool {
        CONSTRAINTS.iter().any(|constraint| {
            constraint.scope == scope && (constraint.is_violated)(self, DataShape::default())
        })
    }

    fn check_constraints(
        &self,
        data: &Dataset,
        is_in_scope: impl Fn(Scope) -> bool,
    ) -> Result<(), InvalidOption> {
        let shape = DataShape {
            row_count: data.points.len(),
            feature_count: data.features.len(),
            class_count: data.classes.count(),
        };
        for constraint in CONSTRAINTS {
            if is_in_scope(constraint.scope) && (constraint.is_violated)(self, shape) {
                return Err(InvalidOption::new(
                    constraint.option,
                    (constraint.describe)(shape),
                ));
            }
        }
        Ok(())
    }
}
