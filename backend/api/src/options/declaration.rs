//! Turns the list of options into a struct, and into a table for the code that handles options by name.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Affects {
    Code,
    /// The same compiled code serves every value of the option.
    Call,
}

/// One field of the options `O`.
pub struct Declaration<O> {
    /// The spelling in requests and snippet files. A flag has `-` for `_`.
    pub name: &'static str,
    pub help: &'static str,
    /// What stands for its value in `--help`. `None` for a switch.
    pub value_name: Option<&'static str>,
    pub short_flag: Option<char>,
    /// Its value as a snippet file spells it; `None` if it has none.
    pub get: fn(&O) -> Option<String>,
    pub set: fn(&mut O, &str) -> Result<(), String>,
}

macro_rules! declare_options {
    ($(
        #[doc = $help:literal]
        $(#[$attribute:meta])*
        $name:ident: $ty:ty = $default:expr, affects $affects:ident $(, flag $value_name:literal $($short:literal)?)?;
    )*) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        #[serde(default)]
        pub struct Options {
            $(#[doc = $help] $(#[$attribute])* pub $name: $ty,)*
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Options {
            pub const DECLARATIONS: &[Declaration<Self>] = &[$(Declaration {
                name: stringify!($name),
                help: $help.trim_ascii(),
                value_name: [$(Some($value_name),)? None][0],
                short_flag: [$($(Some($short),)?)? None][0],
                get: |options| options.$name.text(),
                set: |options, text| OptionText::read(stringify!($name), text).map(|value| options.$name = value),
            },)*];

            /// Reads the value of the option `name` from a JSON object. False if there is no such option.
            pub(crate) fn read_field<'de, A: MapAccess<'de>>(&mut self, name: &str, object: &mut A) -> Result<bool, A::Error> {
                match name {
                    $(stringify!($name) => self.$name = object.next_value()?,)*
                    _ => return Ok(false),
                }
                Ok(true)
            }

            /// With the default for every option that does not affect the code, so that it can be a cache key.
            pub fn for_compiler(&self) -> Self {
                Self { $($name: if Affects::$affects == Affects::Code { self.$name.clone() } else { $default },)* }
            }
        }
    };
}

pub(super) use declare_options;
