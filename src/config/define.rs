//! The macro that turns the table in `options.rs` into types.

/// Makes a struct for each section, with a field for each option. Also makes `Options`, which holds the
/// sections; `OptionId`, which names an option; and `Setting`, which is an option with a value.
macro_rules! define_options {
    ($(
        $(#[$section_doc:meta])*
        $section:ident: $Section:ident {$(
            #[doc = $help:literal]
            $Id:ident($name:literal, $value_name:literal, $group:ident)
            $field:ident: $Value:ty = $default:expr => $syntax:expr;
        )*}
    )*) => {
        $(
            $(#[$section_doc])*
            #[derive(Clone, Debug, PartialEq, serde::Serialize)]
            pub struct $Section {
                $(#[doc = $help] #[serde(rename = $name)] pub $field: $Value,)*
            }

            impl Default for $Section {
                fn default() -> Self {
                    Self { $($field: $default,)* }
                }
            }
        )*

        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Options {
            $(pub $section: $Section,)*
        }

        impl Options {
            pub fn get(&self, id: OptionId) -> Setting {
                match id {
                    $($(OptionId::$Id => Setting::$Id(self.$section.$field.clone()),)*)*
                }
            }

            pub fn set(&mut self, setting: Setting) {
                match setting {
                    $($(Setting::$Id(value) => self.$section.$field = value,)*)*
                }
            }
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum OptionId {
            $($($Id,)*)*
        }

        impl OptionId {
            pub fn all() -> impl Iterator<Item = Self> + Clone {
                [$($(Self::$Id,)*)*].into_iter()
            }

            /// The flag's name, and the key in a file's `options`.
            pub fn name(self) -> &'static str {
                match self { $($(Self::$Id => $name,)*)* }
            }

            pub fn value_name(self) -> &'static str {
                match self { $($(Self::$Id => $value_name,)*)* }
            }

            pub fn help(self) -> &'static str {
                match self { $($(Self::$Id => $help.trim_start(),)*)* }
            }

            pub fn group(self) -> Group {
                match self { $($(Self::$Id => Group::$group,)*)* }
            }

            /// The keyword values. The option may accept others.
            pub fn words(self) -> Vec<String> {
                match self { $($(Self::$Id => $syntax.words(),)*)* }
            }

            /// The error says what to give instead.
            pub(super) fn read(self, text: &str) -> Result<Setting, String> {
                match self { $($(Self::$Id => $syntax.parse(text.trim()).map(Setting::$Id),)*)* }
            }
        }

        #[derive(Clone, Debug, PartialEq)]
        pub enum Setting {
            $($($Id($Value),)*)*
        }

        impl Setting {
            pub fn id(&self) -> OptionId {
                match self { $($(Self::$Id(_) => OptionId::$Id,)*)* }
            }

            /// The value as a user would type it.
            pub fn text(&self) -> String {
                match self { $($(Self::$Id(value) => $syntax.write(value),)*)* }
            }

            pub fn to_json(&self) -> serde_json::Value {
                match self { $($(Self::$Id(value) => serde_json::json!(value),)*)* }
            }

            /// The next value worth trying, upward or downward.
            pub fn stepped(&self, up: bool) -> Self {
                match self { $($(Self::$Id(value) => Self::$Id($syntax.step(value, up)),)*)* }
            }
        }
    };
}

pub(super) use define_options;
