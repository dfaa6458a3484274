//! The grammar of function bodies.

use super::{Parsed, Parser};
use crate::SyntaxKind::*;
use crate::words;

impl Parser<'_> {
    pub(super) fn body(&mut self) -> Parsed {
        self.node(Body, |p| {
            p.expect(OpenBrace)?;
            while !p.eat(CloseBrace) {
                let start = p.at;
                let statement = match p.kind() {
                    End => return p.expected("`}`"),
                    Label => p.node(BlockLabel, Self::bump),
                    RecordName => p.node(DebugRecord, |p| {
                        p.bump()?;
                        p.expect(OpenParen)?;
                        p.list(CloseParen, Self::metadata)
                    }),
                    Word if p.word() == "uselistorder" => p.use_list_order(),
                    Word if p.at_item() => return p.expected("`}`"),
                    _ => p.node(Instruction, Self::instruction),
                };
                if statement.is_err() {
                    p.recover(start, Self::at_statement);
                }
            }
            Ok(())
        })
    }

    /// Whether a line starts here that does not just continue a `switch`, `invoke` or `landingpad`.
    fn at_statement(&self) -> bool {
        let continues = matches!(self.word(), "to" | "cleanup" | "catch" | "filter");
        let starts = matches!(self.kind(), Local | Word | Label | RecordName | CloseBrace);
        starts && !continues && self.starts_line()
    }

    fn instruction(&mut self) -> Parsed {
        if self.eat(Local) {
            self.expect(Equals)?;
        }
        if self.eat_if(|word| matches!(word, "tail" | "musttail" | "notail"))
            && self.word() != "call"
        {
            return self.expected("`call`");
        }
        let opcode = self.word();
        let Some(operands) = Self::operands_of(opcode) else {
            return self.expected("an instruction");
        };
        self.bump()?;
        while self.eat_if(words::is_flag) {}
        operands(self)?;
        self.trailer()
    }

    /// The rule for what follows `opcode` and its flags.
    #[inline]
    fn operands_of(opcode: &str) -> Option<fn(&mut Self) -> Parsed> {
        Some(match opcode {
            "load" | "getelementptr" => |p| {
                p.memory_keywords();
                p.ty()?;
                p.expect(Comma)?;
                p.operands_and_orderings()
            },
            "store" | "cmpxchg" => |p| {
                p.memory_keywords();
                p.operands_and_orderings()
            },
            "br" => Self::branch,
            "call" => Self::call,
            "phi" => Self::phi,
            "icmp" | "fcmp" => |p| p.expect(Word).and_then(|()| p.pair()),
            "select" | "fneg" | "freeze" | "resume" | "extractelement" | "insertelement"
            | "shufflevector" => Self::typed_values,
            "ret" => |p| {
                let void = p.word() == "void" && !matches!(p.nth(1).kind, OpenParen | Star);
                if void { p.bump() } else { p.typed_value() }
            },
            "unreachable" => |_| Ok(()),
            "alloca" => |p| {
                while p.eat_if(|word| matches!(word, "inalloca" | "swifterror")) {}
                p.ty()?;
                if p.eat_operand_comma() { p.typed_value() } else { Ok(()) }
            },
            "extractvalue" | "insertvalue" => |p| {
                p.typed_value()?;
                while p.eat_operand_comma() {
                    if !p.eat(Integer) {
                        p.typed_value()?;
                    }
                }
                Ok(())
            },
            "switch" => Self::switch,
            "invoke" => |p| {
                p.call()?;
                p.expect_word("to")?;
                p.label()?;
                p.unwind()
            },
            "callbr" => |p| {
                p.call()?;
                p.expect_word("to")?;
                p.label()?;
                p.labels()
            },
            "indirectbr" => |p| {
                p.typed_value()?;
                p.expect(Comma)?;
                p.labels()
            },
            "atomicrmw" => |p| {
                p.eat_word("volatile");
                if !p.eat_if(words::is_atomic_operation) {
                    return p.expected("an atomic operation");
                }
                p.operands_and_orderings()
            },
            "fence" => Self::orderings,
            "va_arg" => |p| {
                p.typed_value()?;
                p.expect(Comma)?;
                p.ty()
            },
            _ if words::is_binary_operator(opcode) => Self::pair,
            _ if words::is_cast(opcode) => |p| {
                p.typed_value()?;
                p.expect_word("to")?;
                p.ty()
            },
            _ => return Self::exception_operands_of(opcode),
        })
    }

    fn exception_operands_of(opcode: &str) -> Option<fn(&mut Self) -> Parsed> {
        Some(match opcode {
            "landingpad" => |p| {
                p.ty()?;
                p.eat_word("cleanup");
                while p.eat_if(|word| matches!(word, "catch" | "filter")) {
                    p.typed_value()?;
                }
                Ok(())
            },
            "catchpad" | "cleanuppad" => |p| {
                p.parent_pad("within")?;
                p.expect(OpenBracket)?;
                p.list(CloseBracket, Self::argument)
            },
            "catchswitch" => |p| {
                p.parent_pad("within")?;
                p.labels()?;
                p.unwind()
            },
            "catchret" => |p| {
                p.parent_pad("from")?;
                p.expect_word("to")?;
                p.label()
            },
            "cleanupret" => |p| p.parent_pad("from").and_then(|()| p.unwind()),
            _ => return None,
        })
    }

    /// `i32 %a, %b`
    fn pair(&mut self) -> Parsed {
        self.typed_value()?;
        self.expect(Comma)?;
        self.value()
    }

    fn typed_values(&mut self) -> Parsed {
        self.typed_value()?;
        while self.eat_operand_comma() {
            self.typed_value()?;
        }
        Ok(())
    }

    fn memory_keywords(&mut self) {
        while self.eat_if(|word| matches!(word, "atomic" | "weak" | "volatile")) {}
    }

    fn operands_and_orderings(&mut self) -> Parsed {
        self.typed_values()?;
        self.orderings()
    }

    fn orderings(&mut self) -> Parsed {
        if self.eat_word("syncscope") {
            self.balanced()?;
        }
        while self.eat_if(words::is_ordering) {}
        Ok(())
    }

    fn branch(&mut self) -> Parsed {
        if self.word() != "label" {
            self.typed_value()?;
            self.expect(Comma)?;
            self.label()?;
            self.expect(Comma)?;
        }
        self.label()
    }

    fn switch(&mut self) -> Parsed {
        self.typed_value()?;
        self.expect(Comma)?;
        self.label()?;
        self.expect(OpenBracket)?;
        while !self.eat(CloseBracket) {
            self.typed_value()?;
            self.expect(Comma)?;
            self.label()?;
        }
        Ok(())
    }

    fn phi(&mut self) -> Parsed {
        self.ty()?;
        let mut more = self.kind() == OpenBracket;
        while more {
            self.expect(OpenBracket)?;
            self.value()?;
            self.expect(Comma)?;
            self.node(BlockReference, |p| p.expect(Local))?;
            self.expect(CloseBracket)?;
            more = self.eat_operand_comma();
        }
        Ok(())
    }

    fn call(&mut self) -> Parsed {
        self.attributes()?;
        self.ty()?;
        self.value()?;
        self.expect(OpenParen)?;
        self.list(CloseParen, |p| if p.eat(Ellipsis) { Ok(()) } else { p.argument() })?;
        self.attributes()?;
        if self.kind() != OpenBracket || self.nth(1).kind != String {
            return Ok(());
        }
        self.node(Bundles, |p| {
            p.bump()?;
            p.list(CloseBracket, |p| {
                p.expect(String)?;
                p.expect(OpenParen)?;
                p.list(CloseParen, Self::argument)
            })
        })
    }

    fn argument(&mut self) -> Parsed {
        self.node(Argument, |p| {
            let metadata = p.word() == "metadata";
            p.ty()?;
            p.attributes()?;
            if metadata { p.metadata() } else { p.value() }
        })
    }

    fn parent_pad(&mut self, keyword: &str) -> Parsed {
        self.expect_word(keyword)?;
        self.value()
    }

    fn unwind(&mut self) -> Parsed {
        self.expect_word("unwind")?;
        if self.eat_word("to") { self.expect_word("caller") } else { self.label() }
    }

    fn labels(&mut self) -> Parsed {
        self.expect(OpenBracket)?;
        self.list(CloseBracket, Self::label)
    }

    fn label(&mut self) -> Parsed {
        self.expect_word("label")?;
        self.node(BlockReference, |p| p.expect(Local))
    }
}
