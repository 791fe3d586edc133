//! The words that users type for settings.

/// Gives a setting's values the words that users type, through `name`, `Display` and `FromStr`.
/// Further words after a `|` parse too.
#[doc(hidden)]
#[macro_export]
macro_rules! words {
    ($type:ident as $setting:literal: $($value:ident = $word:literal $(| $alias:literal)*),+) => {
        impl $type {
            /// The word for each value.
            pub const NAMES: &[&str] = &[$($word),+];

            /// The word for this value on the command line and in Python.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$value => $word),+ }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(word: &str) -> $crate::Result<Self> {
                match word {
                    $($word $(| $alias)* => Ok(Self::$value),)+
                    _ => Err($crate::Error::BadName {
                        name: $setting,
                        value: word.into(),
                        expected: Self::NAMES,
                    }),
                }
            }
        }
    };
}
