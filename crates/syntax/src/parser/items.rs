//! The grammar of top-level items.

use super::{Parsed, Parser};
use crate::SyntaxKind::*;
use crate::items::item_at;
use crate::lexer::Lexer;

impl Parser<'_> {
    pub(super) fn items(&mut self) {
        while self.kind() != End {
            let start = self.at;
            if self.item().is_err() {
                self.recover(start, Self::at_item);
            }
        }
    }

    pub(super) fn at_item(&self) -> bool {
        let (text, token) = (self.tree.text, self.nth(0));
        item_at(text, token, &Lexer::new(text, token.end as usize)).is_some()
    }

    fn item(&mut self) -> Parsed {
        let assigned = self.nth(1).kind == Equals;
        match (self.kind(), self.word()) {
            (_, "define") => self.node(Function, |p| p.header().and_then(|()| p.body())),
            (_, "declare") => self.node(Function, Self::header),
            (_, "attributes") => self.node(AttributeGroup, Self::attribute_group),
            (_, "target" | "source_filename" | "module") => self.node(Directive, Self::directive),
            (_, "uselistorder" | "uselistorder_bb") => self.use_list_order(),
            (Global, _) if assigned => self.node(Variable, Self::variable),
            (Local, _) if assigned => self.node(TypeDefinition, |p| {
                p.at += 2;
                p.expect_word("type")?;
                if p.eat_word("opaque") { Ok(()) } else { p.ty() }
            }),
            (MetadataId | MetadataName, _) if assigned => self.node(MetadataDefinition, |p| {
                p.at += 2;
                p.eat_word("distinct");
                p.metadata()
            }),
            (ComdatName, _) if assigned => self.node(Directive, |p| {
                p.at += 2;
                p.expect_word("comdat")?;
                p.expect(Word)
            }),
            (SummaryId, _) if assigned => self.node(Directive, |p| {
                p.at += 2;
                p.bump()?;
                p.eat(Colon);
                if p.eat(Integer) { Ok(()) } else { p.balanced() }
            }),
            (RecordName, _) | (_, "int" | "static" | "typedef" | "struct" | "void" | "char") => {
                self.fail(
                    "this looks like C source; turn it into IR with \
                     `clang -O2 -Xclang -disable-llvm-passes -S -emit-llvm`"
                        .into(),
                )
            }
            _ => self.expected("a function, global, type, attribute group or metadata"),
        }
    }

    pub(super) fn header(&mut self) -> Parsed {
        self.node(Header, |p| {
            let defines = p.word() == "define";
            p.bump()?;
            while !defines && p.kind() == MetadataName {
                p.attachment()?;
            }
            p.attributes()?;
            p.ty()?;
            p.expect(Global)?;
            p.expect(OpenParen)?;
            p.list(CloseParen, Self::parameter)?;
            p.attributes()?;
            while defines && p.kind() == MetadataName {
                p.attachment()?;
            }
            Ok(())
        })
    }

    fn parameter(&mut self) -> Parsed {
        if self.eat(Ellipsis) {
            return Ok(());
        }
        self.node(Parameter, |p| {
            p.ty()?;
            p.attributes()?;
            p.eat(Local);
            Ok(())
        })
    }

    fn variable(&mut self) -> Parsed {
        self.at += 2;
        let start = self.at;
        self.attributes()?;
        let declared = self.tree.tokens[start..self.at]
            .iter()
            .any(|token| matches!(token.text(self.tree.text), "external" | "extern_weak"));
        if self.eat_if(|word| matches!(word, "alias" | "ifunc")) {
            self.ty()?;
            self.expect(Comma)?;
            if self.at_type() {
                self.ty()?;
            }
            self.value()?;
        } else if self.eat_if(|word| matches!(word, "global" | "constant")) {
            self.ty()?;
            if !declared {
                self.value()?;
            }
        } else {
            return self.expected("`global`, `constant`, `alias` or `ifunc`");
        }
        self.trailer()?;
        self.attributes()
    }

    fn attribute_group(&mut self) -> Parsed {
        self.bump()?;
        self.expect(GroupId)?;
        self.expect(Equals)?;
        self.expect(OpenBrace)?;
        self.attributes()?;
        if self.eat(CloseBrace) { Ok(()) } else { self.expected("an attribute or `}`") }
    }

    fn directive(&mut self) -> Parsed {
        if self.eat_word("module") {
            self.expect_word("asm")?;
            return self.expect(String);
        }
        let known = self.eat_word("source_filename")
            || self.eat_word("target")
                && self.eat_if(|word| matches!(word, "triple" | "datalayout"));
        if !known {
            return self.expected("`triple` or `datalayout`");
        }
        self.expect(Equals)?;
        self.expect(String)
    }

    pub(super) fn use_list_order(&mut self) -> Parsed {
        self.node(UseListOrder, |p| {
            if p.eat_word("uselistorder") {
                p.typed_value()?;
            } else {
                p.bump()?;
                p.expect(Global)?;
                p.expect(Comma)?;
                p.expect(Local)?;
            }
            p.expect(Comma)?;
            p.expect(OpenBrace)?;
            p.list(CloseBrace, |p| p.expect(Integer))
        })
    }
}
