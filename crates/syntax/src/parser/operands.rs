//! The grammar of types, values, attributes and metadata.

use super::{Parsed, Parser};
use crate::SyntaxKind::*;
use crate::words;

impl Parser<'_> {
    pub(super) fn at_type(&self) -> bool {
        matches!(self.kind(), IntType | Local | OpenBracket | OpenBrace | Less)
            || words::is_type_word(self.word())
    }

    pub(super) fn ty(&mut self) -> Parsed {
        self.nested(Type, |p| {
            p.base_type()?;
            for _ in 0..super::MAX_NESTING {
                match p.kind() {
                    Star => p.bump()?,
                    OpenParen => p.node(Signature, |p| {
                        p.bump()?;
                        p.list(CloseParen, |p| if p.eat(Ellipsis) { Ok(()) } else { p.ty() })
                    })?,
                    Word if p.word() == "addrspace" && p.nth(4).kind == Star => {
                        p.bump()?;
                        p.balanced()?;
                    }
                    _ => break,
                }
            }
            Ok(())
        })
    }

    fn base_type(&mut self) -> Parsed {
        if self.eat(IntType) || self.eat(Local) {
            Ok(())
        } else if self.eat_word("ptr") {
            if self.eat_word("addrspace") { self.balanced() } else { Ok(()) }
        } else if self.eat(OpenBracket) {
            self.sequence_type()?;
            self.expect(CloseBracket)
        } else if self.eat(OpenBrace) {
            self.list(CloseBrace, Self::ty)
        } else if self.eat(Less) {
            if self.eat(OpenBrace) {
                self.list(CloseBrace, Self::ty)?;
            } else {
                if self.eat_word("vscale") {
                    self.expect_word("x")?;
                }
                self.sequence_type()?;
            }
            self.expect(Greater)
        } else if self.eat_word("target") {
            self.balanced()
        } else if self.eat_if(words::is_type_word) {
            Ok(())
        } else {
            self.expected("a type")
        }
    }

    fn sequence_type(&mut self) -> Parsed {
        self.expect(Integer)?;
        self.expect_word("x")?;
        self.ty()
    }

    pub(super) fn typed_value(&mut self) -> Parsed {
        self.ty()?;
        self.value()
    }

    pub(super) fn value(&mut self) -> Parsed {
        self.nested(Value, |p| match p.kind() {
            // A name before `=` is the next instruction's, so this one's operand is missing.
            Local | Global if p.nth(1).kind == Equals => p.expected("a value"),
            Local | Global | Integer | Float | Bytes => p.bump(),
            OpenBracket if p.nth(1).kind == Elements => {
                p.bump().and_then(|()| p.list(CloseBracket, Self::run_of_elements))
            }
            OpenBracket => p.bump().and_then(|()| p.list(CloseBracket, Self::typed_value)),
            OpenBrace => p.bump().and_then(|()| p.list(CloseBrace, Self::typed_value)),
            Less => {
                p.bump()?;
                if p.eat(OpenBrace) {
                    p.list(CloseBrace, Self::typed_value)?;
                    return p.expect(Greater);
                }
                p.list(Greater, Self::typed_value)
            }
            _ => p.keyword_value(),
        })
    }

    fn run_of_elements(&mut self) -> Parsed {
        if self.eat(Elements) { Ok(()) } else { self.expected("a type") }
    }

    /// What one [`Elements`] token stands for.
    pub(super) fn elements(&mut self) -> Parsed {
        loop {
            self.typed_value()?;
            if self.kind() == End {
                return Ok(());
            }
            if !self.eat(Comma) {
                return self.expected("`]`");
            }
        }
    }

    fn keyword_value(&mut self) -> Parsed {
        if self.eat_if(words::is_simple_constant) {
            Ok(())
        } else if self.eat_if(words::is_constant_operator) {
            while self.eat_if(words::is_flag) {}
            if self.eat_word("inrange") {
                self.balanced()?;
            }
            self.expect(OpenParen)?;
            self.list(CloseParen, |p| {
                p.ty()?;
                if p.kind() != Comma {
                    p.value()?;
                }
                if p.eat_word("to") { p.ty() } else { Ok(()) }
            })
        } else if self.eat_word("blockaddress") {
            self.expect(OpenParen)?;
            self.expect(Global)?;
            self.expect(Comma)?;
            self.expect(Local)?;
            self.expect(CloseParen)
        } else if self.eat_if(|word| matches!(word, "dso_local_equivalent" | "no_cfi")) {
            self.expect(Global)
        } else if self.eat_word("asm") {
            while self.eat_if(|word| {
                matches!(word, "sideeffect" | "alignstack" | "inteldialect" | "unwind")
            }) {}
            self.expect(String)?;
            self.expect(Comma)?;
            self.expect(String)
        } else {
            self.expected("a value")
        }
    }

    /// Any run of attributes, linkage keywords and calling conventions.
    #[inline]
    pub(super) fn attributes(&mut self) -> Parsed {
        while self.at_attribute() {
            self.attribute()?;
        }
        Ok(())
    }

    #[inline]
    fn at_attribute(&self) -> bool {
        let word = self.word();
        match self.kind() {
            GroupId | String => true,
            Word => {
                words::is_bare_attribute(word)
                    || words::takes_brackets(word)
                    || words::takes_type(word)
                    || words::takes_string(word)
                    || words::takes_constant(word)
                    || words::is_calling_convention(word)
            }
            _ => false,
        }
    }

    fn attribute(&mut self) -> Parsed {
        self.node(Attribute, |p| {
            let word = p.word();
            p.bump()?;
            if p.eat(Equals) {
                if p.eat(Integer) { Ok(()) } else { p.expect(String) }
            } else if p.kind() == OpenParen && words::takes_type(word) {
                p.bump()?;
                p.ty()?;
                p.expect(CloseParen)
            } else if p.kind() == OpenParen && words::takes_brackets(word) {
                p.balanced()
            } else if matches!(word, "align" | "cc") {
                p.expect(Integer)
            } else if words::takes_string(word) {
                p.expect(String)
            } else if words::takes_constant(word) {
                p.typed_value()
            } else {
                Ok(())
            }
        })
    }

    /// What may follow an instruction or a variable: `, align 4, !dbg !7`.
    pub(super) fn trailer(&mut self) -> Parsed {
        while self.eat(Comma) {
            if self.kind() == MetadataName {
                self.attachment()?;
            } else if self.at_attribute() {
                self.attribute()?;
            } else {
                return self.expected("`align` or a metadata attachment");
            }
        }
        Ok(())
    }

    /// Eats a comma that another operand follows, as opposed to the start of a trailer.
    pub(super) fn eat_operand_comma(&mut self) -> bool {
        let next = self.nth(1);
        let trailer = next.kind == MetadataName
            || next.kind == Word && matches!(next.text(self.tree.text), "align" | "addrspace");
        !trailer && self.eat(Comma)
    }

    pub(super) fn attachment(&mut self) -> Parsed {
        self.node(Attachment, |p| p.bump().and_then(|()| p.metadata()))
    }

    pub(super) fn metadata(&mut self) -> Parsed {
        self.nested(Metadata, |p| match p.kind() {
            MetadataId => p.bump(),
            MetadataName => {
                p.bump()?;
                p.expect(OpenParen)?;
                p.list(CloseParen, Self::metadata_field)
            }
            Bang => {
                p.bump()?;
                if p.eat(String) {
                    return Ok(());
                }
                p.expect(OpenBrace)?;
                p.list(CloseBrace, Self::metadata)
            }
            _ if p.eat_word("null") => Ok(()),
            _ if p.at_type() => p.typed_value(),
            _ => p.expected("metadata"),
        })
    }

    fn metadata_field(&mut self) -> Parsed {
        self.eat(Label);
        match self.kind() {
            Integer | String => self.bump(),
            OpenBrace => self.bump().and_then(|()| self.list(CloseBrace, Self::metadata)),
            Word if !self.at_type() => {
                self.bump()?;
                while self.eat(Pipe) {
                    self.bump()?;
                }
                Ok(())
            }
            _ => self.metadata(),
        }
    }
}
