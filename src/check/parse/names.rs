//! The words that programs print beside their weights, in several languages.

/// What a name says that a number is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Other,
    /// A weight, which may be that of a constant input.
    Weight,
    Bias,
    /// A change of the weights, or the like. It overrides an adjacent weight name.
    Difference,
}

#[rustfmt::skip]
const WEIGHT_NAMES: &[&str] = &[
    "w", "ws", "wt", "wts", "weight", "weights", "coef", "coefs", "coefficients", "theta", "θ", "omega", "ω", "peso", "pesos",
    "pesi", "poids", "gewicht", "gewichte", "bobot", "waga", "wagi", "ağırlık", "ağırlıklar", "вес", "веса", "权重", "权值",
    "權重", "重み", "가중치",
];
#[rustfmt::skip]
const BIAS_NAMES: &[&str] = &[
    "b", "bias", "wb", "intercept", "offset", "threshold", "sesgo", "umbral", "viés", "vies", "limiar", "biais", "seuil",
    "смещение", "偏置", "偏差", "阈值", "バイアス", "편향",
];
const DIFFERENCE_NAMES: &[&str] = &[
    "delta",
    "δ",
    "change",
    "changes",
    "gradient",
    "grad",
    "correction",
    "adjustment",
];
#[rustfmt::skip]
const INITIAL_NAMES: &[&str] = &[
    "initial", "initialized", "init", "start", "starting", "random", "inicial", "iniciales", "iniciais", "initiaux", "awal",
    "начальные", "初始", "初期", "초기",
];
/// The constructors and types that a language prints around a value.
const WRAPPER_NAMES: &[&str] = &[
    "np", "numpy", "array", "tensor", "matrix", "dtype", "float", "int", "list",
];

/// Whether a part of `word` is one of `names`. Parts end at underscores and digits, and before capitals that follow
/// lower case. A script without spaces has no parts, so there any substring counts.
fn has_name(word: &str, names: &[&str]) -> bool {
    if word.starts_with(is_unspaced_script) {
        return names
            .iter()
            .any(|name| !name.is_ascii() && word.contains(name));
    }
    let mut parts = String::new();
    let mut follows_lower_case = false;
    for char in word.chars() {
        if !char.is_alphabetic() || char.is_uppercase() && follows_lower_case {
            parts.push(' ');
        }
        parts.extend(char.to_lowercase().filter(|_| char.is_alphabetic()));
        follows_lower_case = char.is_lowercase();
    }
    parts.split(' ').any(|part| names.contains(&part))
}

/// Whether `char` is Chinese, Japanese or Korean, whose words adjoin numbers and Latin names.
pub fn is_unspaced_script(char: char) -> bool {
    char >= '\u{2e80}'
}

/// The meaning of one word.
#[derive(Clone, Copy, Default)]
pub struct WordMeaning {
    pub role: Role,
    pub is_initial: bool,
    pub is_wrapper: bool,
}

impl WordMeaning {
    pub fn from_word(word: &str) -> Self {
        let roles = [
            (DIFFERENCE_NAMES, Role::Difference),
            (BIAS_NAMES, Role::Bias),
            (WEIGHT_NAMES, Role::Weight),
        ];
        let role = roles.into_iter().find(|(names, _)| has_name(word, names));
        Self {
            role: role.map_or(Role::Other, |(_, role)| role),
            is_initial: has_name(word, INITIAL_NAMES),
            is_wrapper: WRAPPER_NAMES
                .contains(&word.trim_end_matches(|char: char| char.is_ascii_digit())),
        }
    }
}
