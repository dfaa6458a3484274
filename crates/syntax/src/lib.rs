//! LLVM IR text as tokens and trees. This crate knows nothing of salsa, types or meaning.
//!
//! [`split_items`] cuts a file into top-level items and [`parse`] reads any run of them. The
//! parser writes a flat [`Tree`], which lowering walks; [`Tree::to_rowan`] turns that into a
//! lossless rowan tree for those who want one.

mod items;
mod kind;
mod lexer;
mod lossless;
mod mentions;
mod names;
mod parser;
mod skim;
mod spelling;
mod tables;
mod tree;
mod words;

pub use items::{ItemKind, ItemStart, split_items};
pub use kind::SyntaxKind;
pub use lossless::{GreenNode, LlvmLanguage, SyntaxNode, SyntaxToken};
pub use mentions::{as_constant, for_each_global};
pub use names::{canonical_name, is_bare_name, unescape};
pub use parser::{MAX_NESTING, parse, parse_header, parse_metadata, parse_variable};
pub use spelling::spell;
pub use tree::{Node, SyntaxError, Token, Tree};
pub use words::is_calling_convention;
