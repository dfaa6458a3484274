//! Enums that are written as keywords.

/// An enum whose variants each have a spelling.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $keyword:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $(#[doc = concat!("`", $keyword, "`")] $variant,)* }

        impl $name {
            /// Every variant, in order.
            pub const ALL: &[$name] = &[$($name::$variant,)*];

            /// How LLVM spells it.
            #[inline]
            pub fn keyword(self) -> &'static str {
                match self { $($name::$variant => $keyword,)* }
            }

            /// The variant of this spelling.
            #[inline]
            pub fn from_keyword(keyword: &str) -> Option<$name> {
                match keyword { $($keyword => Some($name::$variant),)* _ => None }
            }
        }
    };
}
pub(crate) use keywords;
