//! An SVG figure of a run, built from the same scene as the terminal plot.

mod animation;
mod elements;
mod figure;

pub use self::animation::write_animation;
pub use self::figure::write_figure;
