//! Types. A compound type carries its own layout, so a body needs no type table.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smol_str::SmolStr;

use crate::keywords::keywords;

/// An LLVM type. Compound ones come from [`crate::DataLayout::compound`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// `void`
    Void,
    /// An integer of this many bits.
    Int(u32),
    /// A floating-point number.
    Float(FloatKind),
    /// A pointer into this address space.
    Pointer(u32),
    /// `label`
    Label,
    /// `token`
    Token,
    /// `metadata`
    Metadata,
    /// An array, vector, struct, function or opaque type.
    Compound(Arc<Compound>),
}

keywords! {
    /// A floating-point format.
    FloatKind {
        Half "half", BFloat "bfloat", Single "float", Double "double", X86Extended "x86_fp80",
        Quad "fp128", DoubleDouble "ppc_fp128",
    }
}

impl FloatKind {
    /// How many bits a value has, without padding.
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Single => 32,
            Self::Double => 64,
            Self::X86Extended => 80,
            Self::Quad | Self::DoubleDouble => 128,
        }
    }
}

/// What a compound type is made of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// `[length x element]`
    Array {
        /// How many elements it has.
        length: u64,
        /// Their type.
        element: Type,
    },
    /// `<length x element>`
    Vector {
        /// How many lanes it has.
        length: u32,
        /// Their type.
        element: Type,
        /// Whether the length is multiplied by `vscale`.
        scalable: bool,
    },
    /// `{ fields }`
    Struct {
        /// Their types, in order.
        fields: Vec<Type>,
        /// Whether there is no padding between them.
        packed: bool,
    },
    /// `result (parameters)`
    Function {
        /// The type that it returns.
        result: Type,
        /// The types of the fixed parameters.
        parameters: Vec<Type>,
        /// Whether more arguments may follow.
        variadic: bool,
    },
    /// An opaque struct or a target's own type, known only by its name.
    Opaque,
}

/// The room that a type takes in memory, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    /// The distance between neighbours in an array.
    pub size: u64,
    /// The alignment that the ABI requires.
    pub align: u64,
    /// False if the module names no layout and targets differ on this type.
    pub certain: bool,
}

/// An array, vector, struct, function or opaque type.
#[derive(Debug, Eq)]
pub struct Compound {
    /// What it is made of.
    pub shape: Shape,
    /// How the type is written, if by name: `%struct.point`.
    pub name: Option<SmolStr>,
    /// `None` if the size is not a constant.
    pub layout: Option<Layout>,
    /// A struct's field offsets, or the one distance between an array's or a vector's elements.
    pub offsets: Vec<u64>,
    pub(crate) hash: u64,
}

impl PartialEq for Compound {
    fn eq(&self, other: &Self) -> bool {
        // Named types may share parts, which a deep comparison would walk as a tree.
        (self.hash, &self.name, self.layout, &self.offsets)
            == (other.hash, &other.name, other.layout, &other.offsets)
            && (self.name.is_some() || self.shape == other.shape)
    }
}

impl Hash for Compound {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

/// A type that is placed in memory, with the size that a scalar type does not carry itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stored(StoredType);

/// Flat, so that an operation which holds one is no larger than a type. A size of zero is unknown.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum StoredType {
    Int {
        width: u32,
        size: u32,
    },
    Float {
        kind: FloatKind,
        size: u32,
    },
    Pointer {
        space: u32,
        size: u32,
    },
    Compound(Arc<Compound>),
    /// A type that cannot be stored, which the verifier refuses.
    Void,
}

impl Stored {
    /// `i8`, for addresses counted in bytes.
    pub const BYTE: Stored = Stored(StoredType::Int { width: 8, size: 1 });

    /// `size` is that of a scalar, or zero.
    pub(crate) fn new(ty: Type, size: u32) -> Stored {
        Stored(match ty {
            Type::Int(width) => StoredType::Int { width, size },
            Type::Float(kind) => StoredType::Float { kind, size },
            Type::Pointer(space) => StoredType::Pointer { space, size },
            Type::Compound(compound) => StoredType::Compound(compound),
            Type::Void | Type::Label | Type::Token | Type::Metadata => StoredType::Void,
        })
    }

    /// The type itself.
    #[inline]
    pub fn ty(&self) -> Type {
        match self.0 {
            StoredType::Int { width, .. } => Type::Int(width),
            StoredType::Float { kind, .. } => Type::Float(kind),
            StoredType::Pointer { space, .. } => Type::Pointer(space),
            StoredType::Compound(ref compound) => Type::Compound(Arc::clone(compound)),
            StoredType::Void => Type::Void,
        }
    }

    /// As [`Type::compound`], with no copy.
    #[inline]
    pub fn compound(&self) -> Option<&Compound> {
        if let StoredType::Compound(compound) = &self.0 { Some(compound) } else { None }
    }

    /// The distance between neighbours in an array, if it is a constant.
    #[inline]
    pub fn size(&self) -> Option<u64> {
        match self.0 {
            StoredType::Int { size, .. }
            | StoredType::Float { size, .. }
            | StoredType::Pointer { size, .. } => (size != 0).then_some(size.into()),
            _ => Some(self.compound()?.layout?.size),
        }
    }

    /// Whether [`Stored::size`] and all offsets inside hold whatever target the module is given.
    pub fn is_certain(&self) -> bool {
        match self.compound() {
            Some(compound) => compound.layout.is_some_and(|layout| layout.certain),
            None => self.size().is_some(),
        }
    }
}

impl Type {
    /// `i1`
    pub const BOOL: Type = Type::Int(1);

    /// `None` for all but integers, so also for vectors of them.
    #[inline]
    pub fn int_width(&self) -> Option<u32> {
        if let Type::Int(width) = self { Some(*width) } else { None }
    }

    /// False for a vector of pointers.
    #[inline]
    pub fn is_pointer(&self) -> bool {
        matches!(self, Type::Pointer(_))
    }

    /// The details of a compound type.
    #[inline]
    pub fn compound(&self) -> Option<&Compound> {
        if let Type::Compound(compound) = self { Some(compound) } else { None }
    }

    /// What a compound type is made of.
    #[inline]
    pub fn shape(&self) -> Option<&Shape> {
        Some(&self.compound()?.shape)
    }

    /// A vector's element type; any other type itself.
    #[inline]
    pub fn scalar(&self) -> &Type {
        if let Some(Shape::Vector { element, .. }) = self.shape() { element } else { self }
    }

    /// A vector's length, and whether it is scalable.
    #[inline]
    pub fn lanes(&self) -> Option<(u32, bool)> {
        match self.shape()? {
            Shape::Vector { length, scalable, .. } => Some((*length, *scalable)),
            _ => None,
        }
    }

    /// The type of a struct's field or an array's element.
    pub fn member(&self, index: u64) -> Option<&Type> {
        match self.shape()? {
            Shape::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?),
            Shape::Array { length, element } => (index < *length).then_some(element),
            _ => None,
        }
    }

    /// Whether a register can hold this type.
    pub fn is_first_class(&self) -> bool {
        *self != Type::Void && !matches!(self.shape(), Some(Shape::Function { .. }))
    }

    /// Whether the type can be loaded, stored and stepped over.
    pub(crate) fn is_sized(&self) -> bool {
        match self {
            Type::Void | Type::Label | Type::Token | Type::Metadata => false,
            Type::Compound(compound) => match (&compound.shape, &compound.name) {
                (Shape::Function { .. }, _) => false,
                (Shape::Opaque, Some(name)) => !name.starts_with('%'),
                _ => true,
            },
            _ => true,
        }
    }

    /// Appends the type as LLVM writes it.
    pub fn write(&self, out: &mut String) {
        let number =
            |out: &mut String, number: u64| out.push_str(itoa::Buffer::new().format(number));
        match self {
            Type::Int(width) => {
                out.push('i');
                number(out, (*width).into());
            }
            Type::Pointer(0) => out.push_str("ptr"),
            Type::Pointer(space) => {
                out.push_str("ptr addrspace(");
                number(out, (*space).into());
                out.push(')');
            }
            Type::Void => out.push_str("void"),
            Type::Float(kind) => out.push_str(kind.keyword()),
            Type::Label => out.push_str("label"),
            Type::Token => out.push_str("token"),
            Type::Metadata => out.push_str("metadata"),
            Type::Compound(compound) => match (&compound.name, &compound.shape) {
                (Some(name), _) => out.push_str(name),
                (_, Shape::Array { length, element }) => {
                    out.push('[');
                    number(out, *length);
                    out.push_str(" x ");
                    element.write(out);
                    out.push(']');
                }
                (_, Shape::Vector { length, element, scalable }) => {
                    out.push_str(if *scalable { "<vscale x " } else { "<" });
                    number(out, (*length).into());
                    out.push_str(" x ");
                    element.write(out);
                    out.push('>');
                }
                (_, Shape::Struct { fields, packed }) => {
                    out.push_str(if *packed { "<{ " } else { "{ " });
                    write_list(fields, out);
                    out.push_str(if *packed { " }>" } else { " }" });
                }
                (_, Shape::Function { result, parameters, variadic }) => {
                    result.write(out);
                    out.push_str(" (");
                    write_list(parameters, out);
                    out.push_str(match (variadic, parameters.is_empty()) {
                        (true, true) => "...)",
                        (true, false) => ", ...)",
                        (false, _) => ")",
                    });
                }
                (_, Shape::Opaque) => out.push_str("opaque"),
            },
        }
    }
}

fn write_list(types: &[Type], out: &mut String) {
    for (position, ty) in types.iter().enumerate() {
        out.push_str(if position == 0 { "" } else { ", " });
        ty.write(out);
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text);
        out.write_str(&text)
    }
}
