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
    /// Spaces, tabs and line ends.
    Whitespace,
    /// `; text` or `/* text */`
    Comment,
    /// A keyword, or any other bare word.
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
    /// `-12`
    Integer,
    /// `1.5e3`
    Float,
    /// `"text"`
    String,
    /// `c"text"`
    Bytes,
    /// `!`
    Bang,
    /// `(`
    OpenParen,
    /// `)`
    CloseParen,
    /// `[`
    OpenBracket,
    /// `]`
    CloseBracket,
    /// `{`
    OpenBrace,
    /// `}`
    CloseBrace,
    /// `<`
    Less,
    /// `>`
    Greater,
    /// `=`
    Equals,
    /// `,`
    Comma,
    /// `*`
    Star,
    /// `...`
    Ellipsis,
    /// `|`
    Pipe,
    /// `:`
    Colon,
    /// Some elements of a long array, where [`parse_variable`](crate::parse_variable) has left them out.
    Elements,
    /// Text that is no token: a stray character, or a string or comment that never ends.
    Unknown,
    /// The end of the text.
    End,

    /// The root.
    File,
    /// A definition or a declaration.
    Function,
    /// A function up to its body.
    Header,
    /// A type, its attributes and perhaps a name.
    Parameter,
    /// A function's braces and all between them.
    Body,
    /// The name of a block, where it starts.
    BlockLabel,
    /// With the name of its result and its attachments.
    Instruction,
    /// `#dbg_value(…)` or one of its kin.
    DebugRecord,
    /// A global variable, alias or ifunc.
    Variable,
    /// `%T = type …`
    TypeDefinition,
    /// `attributes #0 = { … }`
    AttributeGroup,
    /// `!12 = …`
    MetadataDefinition,
    /// `target`, `source_filename`, `module asm`, a comdat or a summary entry.
    Directive,
    /// A `uselistorder` directive.
    UseListOrder,
    /// A base type followed by any `*` and [`SyntaxKind::Signature`] suffixes.
    Type,
    /// The parameter types of a function type.
    Signature,
    /// A local name or a constant, without its type.
    Value,
    /// The name of a block, where it is used.
    BlockReference,
    /// A call's argument: its type, attributes and value.
    Argument,
    /// A call's operand bundles.
    Bundles,
    /// One attribute, with its arguments.
    Attribute,
    /// `!dbg !12`
    Attachment,
    /// A reference to a node, or a node or string in place.
    Metadata,
    /// Tokens skipped to recover from an error.
    Error,
}

impl SyntaxKind {
    /// Whether the parser never sees this kind.
    pub(crate) fn is_trivia(self) -> bool {
        matches!(self, Self::Whitespace | Self::Comment)
    }
}
