//! Types. A compound type carries its own layout, so a type means the same in every body.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smol_str::SmolStr;

use crate::DataLayout;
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
    /// `<4 x i32>`
    Vector(VectorType),
    /// `label`
    Label,
    /// `token`
    Token,
    /// `metadata`
    Metadata,
    /// An array, struct, function or opaque type.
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

/// A vector of integers, floats or pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VectorType {
    /// How many lanes it has.
    pub length: u32,
    /// Whether the length is multiplied by `vscale`.
    pub scalable: bool,
    element: Element,
}

/// What a lane may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Element {
    Int(u32),
    Float(FloatKind),
    Pointer(u32),
}

impl VectorType {
    /// `None` if no vector can hold `element`.
    pub fn new(length: u32, scalable: bool, element: &Type) -> Option<VectorType> {
        let element = match *element {
            Type::Int(width) => Element::Int(width),
            Type::Float(kind) => Element::Float(kind),
            Type::Pointer(space) => Element::Pointer(space),
            _ => return None,
        };
        Some(VectorType { length, scalable, element })
    }

    /// The type of each lane.
    #[inline]
    pub fn element(self) -> Type {
        match self.element {
            Element::Int(width) => Type::Int(width),
            Element::Float(kind) => Type::Float(kind),
            Element::Pointer(space) => Type::Pointer(space),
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

/// An array, struct, function or opaque type.
#[derive(Debug, Eq)]
pub struct Compound {
    /// What it is made of.
    pub shape: Shape,
    /// How the type is written, if by name: `%struct.point`.
    pub name: Option<SmolStr>,
    /// `None` if the size is not a constant.
    pub layout: Option<Layout>,
    /// A struct's field offsets, or the one distance between an array's elements.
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

/// A type that is placed in memory, with its layout. It comes from [`crate::DataLayout::sized`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SizedType {
    ty: Type,
    layout: Option<Layout>,
}

impl SizedType {
    /// `i8`, for addresses and sizes that are counted in bytes.
    pub const BYTE: SizedType =
        SizedType { ty: Type::Int(8), layout: Some(Layout { size: 1, align: 1, certain: true }) };

    pub(crate) fn new(ty: Type, layout: Option<Layout>) -> SizedType {
        SizedType { ty, layout }
    }

    /// The type itself.
    #[inline]
    pub fn ty(&self) -> &Type {
        &self.ty
    }

    /// The distance between neighbours in an array, if it is a constant.
    #[inline]
    pub fn size(&self) -> Option<u64> {
        Some(self.layout?.size)
    }

    /// The alignment that the ABI requires, in bytes.
    pub fn align(&self) -> Option<u64> {
        Some(self.layout?.align)
    }

    /// Whether [`SizedType::size`] and all offsets inside hold whatever target the module is given.
    pub fn is_certain(&self) -> bool {
        self.layout.is_some_and(|layout| layout.certain)
    }

    /// [`SizedType::size`], if it [is certain](SizedType::is_certain).
    pub fn certain_size(&self) -> Option<u64> {
        self.size().filter(|_| self.is_certain())
    }
}

impl Type {
    /// `i1`
    pub const BOOL: Type = Type::Int(1);
    /// `ptr`
    pub const POINTER: Type = Type::Pointer(0);

    /// A vector of `length` lanes of this type, which must be an integer, a float or a pointer.
    pub fn vector(&self, length: u32) -> Type {
        Type::Vector(VectorType::new(length, false, self).expect("a lane holds a scalar"))
    }

    /// An array of `length` elements of this type, laid out as in a module that states no layout.
    pub fn array(&self, length: u64) -> Type {
        DataLayout::unstated().compound(Shape::Array { length, element: self.clone() }, None)
    }

    /// A struct that is padded as in C, laid out as in a module that states no layout.
    pub fn structure(fields: impl IntoIterator<Item = Type>) -> Type {
        let shape = Shape::Struct { fields: fields.into_iter().collect(), packed: false };
        DataLayout::unstated().compound(shape, None)
    }

    /// `element` in a vector as long as this type, or `element` itself if this is no vector.
    pub fn with_element(&self, element: Type) -> Type {
        match self {
            Type::Vector(VectorType { length, scalable, .. }) => {
                VectorType::new(*length, *scalable, &element).map_or(element, Type::Vector)
            }
            _ => element,
        }
    }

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

    /// Whether it is one integer, float or pointer.
    #[inline]
    pub fn is_scalar(&self) -> bool {
        matches!(self, Type::Int(_) | Type::Float(_) | Type::Pointer(_))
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
    pub fn scalar(&self) -> Type {
        if let Type::Vector(vector) = self { vector.element() } else { self.clone() }
    }

    /// A vector's length, and whether it is scalable.
    #[inline]
    pub fn lanes(&self) -> Option<(u32, bool)> {
        if let Type::Vector(vector) = self { Some((vector.length, vector.scalable)) } else { None }
    }

    /// The type of a struct's field or an array's element.
    pub fn member(&self, index: u64) -> Option<&Type> {
        match self.shape()? {
            Shape::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?),
            Shape::Array { length, element } => (index < *length).then_some(element),
            _ => None,
        }
    }

    /// The type that the indices of an `extractvalue` lead to.
    pub fn member_at(&self, path: &[u32]) -> Option<&Type> {
        path.iter().try_fold(self, |ty, &index| ty.member(index.into()))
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
    #[inline]
    pub fn write(&self, out: &mut String) {
        match self {
            Type::Pointer(0) => out.push_str("ptr"),
            Type::Int(32) => out.push_str("i32"),
            Type::Int(64) => out.push_str("i64"),
            Type::Int(8) => out.push_str("i8"),
            Type::Int(1) => out.push_str("i1"),
            _ => self.write_uncommon(out),
        }
    }

    fn write_uncommon(&self, out: &mut String) {
        match self {
            Type::Int(width) => {
                out.push('i');
                write_number(out, *width);
            }
            Type::Pointer(space) => {
                out.push_str("ptr addrspace(");
                write_number(out, *space);
                out.push(')');
            }
            Type::Void => out.push_str("void"),
            Type::Float(kind) => out.push_str(kind.keyword()),
            Type::Vector(vector) => {
                out.push_str(if vector.scalable { "<vscale x " } else { "<" });
                write_number(out, vector.length);
                out.push_str(" x ");
                vector.element().write(out);
                out.push('>');
            }
            Type::Label => out.push_str("label"),
            Type::Token => out.push_str("token"),
            Type::Metadata => out.push_str("metadata"),
            Type::Compound(compound) => match &compound.name {
                Some(name) => out.push_str(name),
                None => compound.shape.write(out),
            },
        }
    }
}

impl Shape {
    fn write(&self, out: &mut String) {
        match self {
            Shape::Array { length, element } => {
                out.push('[');
                write_number(out, *length);
                out.push_str(" x ");
                element.write(out);
                out.push(']');
            }
            Shape::Struct { fields, packed } => {
                out.push_str(if *packed { "<{ " } else { "{ " });
                write_list(fields, out);
                out.push_str(if *packed { " }>" } else { " }" });
            }
            Shape::Function { result, parameters, variadic } => {
                result.write(out);
                out.push_str(" (");
                write_list(parameters, out);
                out.push_str(match (variadic, parameters.is_empty()) {
                    (true, true) => "...)",
                    (true, false) => ", ...)",
                    (false, _) => ")",
                });
            }
            Shape::Opaque => out.push_str("opaque"),
        }
    }
}

#[inline]
pub(crate) fn write_number(out: &mut String, number: impl itoa::Integer) {
    out.push_str(itoa::Buffer::new().format(number));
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
