//! One module for each topic. A generator must not change, since teachers distribute seeds.

pub mod bound;
pub mod boundary;
pub mod dual;
pub mod kernel;
pub mod margin;
pub mod multiclass;
pub mod rule;
pub mod separate;
