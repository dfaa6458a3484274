//! Types and the data layout.

use chrec_ir::{DataLayout, FloatKind, Shape, Type, VectorType};
use chrec_syntax::{Node, SyntaxKind, parse, spell, unescape};
use salsa::Database;
use smol_str::SmolStr;

use crate::item::well_formed;
use crate::lowerer::{Failed, Lowered, Lowerer};
use crate::module::{Name, named_item};
use crate::{ErrorKind, Module, resolve};

/// LLVM's own limit.
const MAX_INT_WIDTH: u32 = 1 << 23;
const UNDEFINED: &str = "is not defined";

/// The module's data layout; a default one if that is malformed, which its item reports.
#[salsa::tracked]
pub fn data_layout(db: &dyn Database, module: Module) -> DataLayout {
    parse_layout(db, module).unwrap_or_default()
}

pub(crate) fn parse_layout(db: &dyn Database, module: Module) -> Result<DataLayout, String> {
    let string = |name: &str| {
        let tree = parse(resolve(db, module, name)?.text(db));
        let quoted = well_formed(&tree, SyntaxKind::Directive)?.word(3);
        Some(String::from_utf8_lossy(&unescape(quoted)).into_owned())
    };
    DataLayout::parse(
        &string("datalayout").unwrap_or_default(),
        &string("triple").unwrap_or_default(),
    )
}

/// As [`named_type`], with the kind of the error.
pub(crate) fn type_named<'db>(
    db: &'db dyn Database,
    name: Name<'db>,
) -> Result<Type, (ErrorKind, &'db str)> {
    named_type(db, name).as_ref().cloned().map_err(|why| {
        (if why == UNDEFINED { ErrorKind::MissingSymbol } else { ErrorKind::Invalid }, why.as_str())
    })
}

/// The type of this name, or how to finish a sentence that says why there is none.
#[salsa::tracked(cycle_result = contains_itself)]
fn named_type<'db>(db: &'db dyn Database, name: Name<'db>) -> Result<Type, String> {
    let tree = parse(named_item(db, name).ok_or(UNDEFINED)?.text(db));
    let definition = well_formed(&tree, SyntaxKind::TypeDefinition).ok_or("has an error")?;
    let mut lowerer = Lowerer::new(db, name.module(db));
    let shape = match definition.child(SyntaxKind::Type) {
        None => Shape::Opaque,
        Some(node) => {
            let ty = stacker::maybe_grow(256 << 10, 4 << 20, || lowerer.ty(node))
                .map_err(|_| "has an error")?;
            match ty.shape() {
                Some(shape @ Shape::Struct { .. }) if node.tokens().len() > 1 => shape.clone(),
                // Only a struct takes the name; for any other type it is an abbreviation.
                _ => return Ok(ty),
            }
        }
    };
    Ok(lowerer.layout().compound(shape, Some(name.text(db).into())))
}

fn contains_itself<'db>(_: &'db dyn Database, _: salsa::Id, _: Name<'db>) -> Result<Type, String> {
    Err("contains itself".to_owned())
}

impl<'t> Lowerer<'_, 't> {
    #[inline]
    pub(crate) fn ty(&mut self, node: Node<'t>) -> Lowered<Type> {
        match node.text() {
            "i32" => Ok(Type::Int(32)),
            "ptr" => Ok(Type::Pointer(0)),
            "i64" => Ok(Type::Int(64)),
            "i8" => Ok(Type::Int(8)),
            "i1" => Ok(Type::BOOL),
            "void" => Ok(Type::Void),
            text => match self.types.get(text) {
                Some(ty) => Ok(ty.clone()),
                None => self.new_type(node).inspect(|ty| _ = self.types.insert(text, ty.clone())),
            },
        }
    }

    fn new_type(&mut self, node: Node<'t>) -> Lowered<Type> {
        let tokens = node.tokens();
        let signature = node.children_of(SyntaxKind::Signature).last();
        match signature.filter(|signature| signature.range().end == node.range().end) {
            None => self.type_up_to(node, tokens.len()),
            Some(signature) => {
                let result = self.type_up_to(node, tokens.len() - signature.tokens().len())?;
                let parameters =
                    signature.children().map(|ty| self.ty(ty)).collect::<Lowered<_>>()?;
                let variadic =
                    signature.own_tokens().any(|token| token.kind == SyntaxKind::Ellipsis);
                Ok(self.layout().compound(Shape::Function { result, parameters, variadic }, None))
            }
        }
    }

    /// The type that the first `end` tokens of `node` spell.
    fn type_up_to(&mut self, node: Node<'t>, end: usize) -> Lowered<Type> {
        let first = node.first_token();
        let word = node.word(0);
        if node.word(end - 1) == "*" {
            let spaced = end > 5 && node.word(end - 5) == "addrspace";
            return Ok(Type::Pointer(if spaced { self.number(node, end - 3)? } else { 0 }));
        }
        let opaque = |name: &str| (Shape::Opaque, Some(SmolStr::new(name)));
        let (shape, name) = match (first.kind, word) {
            (SyntaxKind::IntType, _) => {
                return match word[1..].parse() {
                    Ok(width @ 1..=MAX_INT_WIDTH) => Ok(Type::Int(width)),
                    _ => self.error(node, format!("an integer has from 1 to {MAX_INT_WIDTH} bits")),
                };
            }
            (SyntaxKind::Local, _) => {
                return type_named(self.db, self.name(word)).or_else(|(kind, why)| {
                    self.error_of_kind(kind, first, format!("the type `{word}` {why}"))
                });
            }
            (_, "ptr") => {
                return Ok(Type::Pointer(if end > 3 { self.number(node, 3)? } else { 0 }));
            }
            (_, "void") => return Ok(Type::Void),
            (_, "label") => return Ok(Type::Label),
            (_, "token") => return Ok(Type::Token),
            (_, "metadata") => return Ok(Type::Metadata),
            (_, "x86_mmx") => return Ok(Type::Int(64).vector(1)),
            (_, "x86_amx") => opaque(word),
            (_, "target") => {
                let mut text = String::new();
                spell(node, &mut text, |part| (part.kind() == SyntaxKind::Signature).then_some(""));
                opaque(&text)
            }
            (SyntaxKind::Word, _) => {
                return FloatKind::from_keyword(word).map_or_else(
                    || self.error(node, "unknown type"),
                    |kind| Ok(Type::Float(kind)),
                );
            }
            (SyntaxKind::Less, _) if node.word(1) != "{" => return self.vector(node),
            _ => (self.shape(node)?, None),
        };
        Ok(self.layout().compound(shape, name))
    }

    fn shape(&mut self, node: Node<'t>) -> Lowered<Shape> {
        let mut parts = Vec::new();
        for part in node.children_of(SyntaxKind::Type) {
            let ty = self.ty(part)?;
            if !ty.is_first_class() || matches!(ty, Type::Label | Type::Metadata | Type::Token) {
                return self.error(part, format!("{ty} cannot be part of another type"));
            }
            parts.push(ty);
        }
        Ok(match node.word(0) {
            "[" => Shape::Array { length: self.number(node, 1)?, element: parts.remove(0) },
            opening => Shape::Struct { fields: parts, packed: opening == "<" },
        })
    }

    fn vector(&mut self, node: Node<'t>) -> Lowered<Type> {
        let element = self.ty(node.child(SyntaxKind::Type).ok_or(Failed)?)?;
        let scalable = node.word(1) == "vscale";
        let length = self.number(node, if scalable { 3 } else { 1 })?;
        match VectorType::new(length, scalable, &element) {
            Some(vector) if length > 0 => Ok(Type::Vector(vector)),
            _ => self.error(node, "a vector holds one or more integers, floats or pointers"),
        }
    }

    /// The token at `position` as a number.
    pub(crate) fn number<T: std::str::FromStr>(
        &mut self,
        node: Node<'t>,
        position: usize,
    ) -> Lowered<T> {
        let word = node.word(position);
        word.parse().or_else(|_| {
            self.error(node, format!("`{word}` is not a number in the range allowed here"))
        })
    }
}
