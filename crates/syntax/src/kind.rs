//! The kinds of tokens and nodes.

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// What a token or a node is. Keywords are all [`SyntaxKind::Word`]s.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum SyntaxKind { $($(#[$doc])* $name,)* }

        impl SyntaxKind {
            pub(crate) const ALL: &[SyntaxKind] = &[$(SyntaxKind::$name,)*];
        }
    };
}

kinds! {
    Whitespace,
    Comment,
    Word,
    /// `i32`
    IntType,
    /// `loop:`, also a field name in metadata.
    Label,
    /// `%x`
    Local,
    /// `@x`
    Global,
    /// `!dbg`
    MetadataName,
    /// `!12`
    MetadataId,
    /// `#2`
    GroupId,
    /// `#dbg_value`
    RecordName,
    /// `$x`
    ComdatName,
    /// `^1`
    SummaryId,
    Integer,
    Float,
    String,
    /// `c"text"`
    Bytes,
    Bang,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    Less,
    Greater,
    Equals,
    Comma,
    Star,
    Ellipsis,
    Pipe,
    Colon,
    /// Text that is no token: a stray character, or a string or comment that never ends.
    Unknown,
    End,

    File,
    Function,
    /// A function up to its body.
    Header,
    Parameter,
    Body,
    BlockLabel,
    Instruction,
    DebugRecord,
    /// A global variable, alias or ifunc.
    Variable,
    TypeDefinition,
    AttributeGroup,
    MetadataDefinition,
    /// `target`, `source_filename`, `module asm`, a comdat or a summary entry.
    Directive,
    UseListOrder,
    /// A base type followed by any `*` and [`SyntaxKind::Signature`] suffixes.
    Type,
    Signature,
    Value,
    /// The name of a block, where it is used.
    BlockReference,
    /// A call's argument: its type, attributes and value.
    Argument,
    Bundles,
    Attribute,
    /// `!dbg !12`
    Attachment,
    Metadata,
    /// Tokens skipped to recover from an error.
    Error,
}

impl SyntaxKind {
    /// Whether the parser never sees this kind.
    pub fn is_trivia(self) -> bool {
        matches!(self, Self::Whitespace | Self::Comment)
    }
}
