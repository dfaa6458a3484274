//! Enums that are written as keywords.

/// An enum whose variants each have a spelling.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $keyword:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($variant,)* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant,)*];

            #[inline]
            pub fn keyword(self) -> &'static str {
                match self { $($name::$variant => $keyword,)* }
            }

            #[inline]
            pub fn from_keyword(keyword: &str) -> Option<$name> {
                match keyword { $($keyword => Some($name::$variant),)* _ => None }
            }
        }
    };
}
pub(crate) use keywords;
