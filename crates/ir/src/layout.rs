//! The data layout: sizes and alignments of types, and what the optimiser knows of the target.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;

use crate::{Compound, Layout, Shape, SizedType, Type, VectorType};

/// The pointers of one address space. Widths are in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PointerLayout {
    /// The address space.
    pub space: u32,
    /// The size of a pointer, in bits.
    pub width: u32,
    /// The width in which offsets are computed.
    pub index_width: u32,
    /// Whether the address as an integer is stable and is all that there is to the pointer.
    pub integral: bool,
}

/// The family of processors that a module's triple names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Architecture {
    /// `x86_64`.
    X86_64,
    /// `aarch64` or `arm64`.
    AArch64,
    /// Any other.
    Other,
}

/// The part of a data layout that a body carries. Type layouts travel with the types instead,
/// so that a change to them reaches only the functions that use those types.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// What the triple names, if there is one.
    pub triple_architecture: Option<Architecture>,
    /// Whether the highest byte of a value comes first in memory.
    pub big_endian: bool,
    /// The integer widths that fit a register.
    pub legal_widths: Vec<u32>,
    /// The address space of what an `alloca` gives.
    pub stack_space: u32,
    pointers: Vec<PointerLayout>,
}

impl Target {
    /// What the code is for. A module without a triple is taken to be for x86-64.
    pub fn architecture(&self) -> Architecture {
        self.triple_architecture.unwrap_or(Architecture::X86_64)
    }

    /// The pointers of an address space. One that the layout leaves out has those of space 0.
    pub fn pointer(&self, space: u32) -> PointerLayout {
        *self.pointers.iter().find(|pointer| pointer.space == space).unwrap_or(&self.pointers[0])
    }

    /// The pointers of every address space that the layout speaks of.
    pub fn pointers(&self) -> &[PointerLayout] {
        &self.pointers
    }

    fn pointer_mut(&mut self, space: u32) -> &mut PointerLayout {
        let position = self.pointers.iter().position(|pointer| pointer.space == space);
        let position = position.unwrap_or_else(|| {
            self.pointers.push(PointerLayout { space, ..self.pointers[0] });
            self.pointers.len() - 1
        });
        &mut self.pointers[position]
    }

    /// The width of an integer, a float, a pointer or a vector of them; the least, if scalable.
    pub fn bits(&self, ty: &Type) -> Option<u64> {
        let scalar = match ty.scalar() {
            Type::Int(width) => width,
            Type::Float(kind) => kind.bits(),
            Type::Pointer(space) => self.pointer(space).width,
            _ => return None,
        };
        Some(u64::from(scalar) * u64::from(ty.lanes().map_or(1, |(length, _)| length)))
    }

    /// How many bytes a load or store of `ty` touches, if that is a constant.
    pub fn store_size(&self, ty: &Type) -> Option<u64> {
        match ty {
            Type::Compound(compound) => compound.layout.map(|layout| layout.size),
            Type::Vector(VectorType { scalable: true, .. }) => None,
            _ => self.bits(ty).map(|bits| bits.div_ceil(8)),
        }
    }
}

/// A module's `target datalayout`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    /// The part that every body shares.
    pub target: Arc<Target>,
    /// The address space of functions.
    pub program_space: u32,
    /// Each is the letter of a specification, its bit width or address space, and the alignment.
    alignments: Vec<(u8, u32, u64)>,
    /// Whether the module has no layout, so that it gets one from whoever compiles it.
    guessed: bool,
}

const X86_64: &str = "e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128";
/// The families of architectures that are big-endian, unless a name ends in `el` or `le`.
const BIG_ENDIAN: [&str; 10] =
    ["armeb", "thumbeb", "lanai", "m68k", "mips", "powerpc", "ppc", "s390x", "sparc", "systemz"];
const LANGREF_DEFAULTS: &str = "i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-f128:128\
    -v64:64-v128:128-a:0-p:64:64";

fn is_x86(architecture: &str) -> bool {
    architecture == "x86_64" || architecture.starts_with('i') && architecture.ends_with("86")
}

/// The layout of a module that states none. A target may align a type less than this does, though not
/// below four bytes, and only `x86_fp80` more, whose size is never certain. So padding of under four bytes is certain.
fn guess_layout(architecture: &str, triple: &str) -> String {
    let wide = architecture.contains("64")
        || matches!(architecture, "s390x" | "systemz" | "amdgcn" | "sparcv9" | "ve")
        || architecture.starts_with("bpf");
    // LLVM takes each part of a module's triple by its position.
    let [system, environment] = [2, 3].map(|part| triple.split('-').nth(part).unwrap_or_default());
    let is_windows = system.starts_with("win");
    let types = match architecture {
        "" | "unknown" => X86_64,
        "x86_64" => &format!("{X86_64}-n8:16:32:64"),
        "avr" => "p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16",
        "msp430" => "p:16:16-i32:16-i64:16-f32:16-f64:16-n8:16",
        "m68k" => "p:32:16-i32:16-a:0:16-n8:16:32",
        _ if is_x86(architecture) && is_windows => "p:32:32-i64:64-f80:32-n8:16:32",
        _ if is_x86(architecture) => "p:32:32-f64:32-f80:32-n8:16:32",
        _ if wide && !architecture.ends_with("_32") => "i64:64-i128:128-n32:64",
        _ => "p:32:32-i64:64-i128:128-n32",
    };
    let has_narrow_pointers =
        ["x32", "ilp32", "abin32"].iter().any(|end| environment.ends_with(end));
    let is_big_endian = architecture.ends_with("eb")
        || architecture.ends_with("_be")
        || BIG_ENDIAN.iter().any(|family| architecture.starts_with(family))
            && !(architecture.ends_with("el") || architecture.ends_with("le"));
    let order = if is_big_endian { "-E" } else { "" };
    let pointers = if has_narrow_pointers { "-p:32:32" } else { "" };
    format!("{types}{order}{pointers}")
}

impl Default for DataLayout {
    fn default() -> Self {
        DataLayout::parse("", "").expect("the built-in layouts are well formed")
    }
}

impl DataLayout {
    /// That of a module that states neither a layout nor a triple.
    pub fn unstated() -> &'static DataLayout {
        static LAYOUT: std::sync::LazyLock<DataLayout> = std::sync::LazyLock::new(Default::default);
        &LAYOUT
    }

    /// Reads a layout string. If it is empty, the layout is guessed from the triple.
    pub fn parse(text: &str, triple: &str) -> Result<DataLayout, String> {
        let pointer = PointerLayout { space: 0, width: 64, index_width: 64, integral: true };
        let architecture = triple.split('-').next().unwrap_or_default();
        let target = Target {
            triple_architecture: match architecture {
                "" | "unknown" => None,
                "x86_64" => Some(Architecture::X86_64),
                "aarch64" | "arm64" => Some(Architecture::AArch64),
                _ => Some(Architecture::Other),
            },
            big_endian: false,
            legal_widths: vec![],
            stack_space: 0,
            pointers: vec![pointer],
        };
        let guessed = text.is_empty();
        let mut layout =
            DataLayout { target: Arc::new(target), program_space: 0, alignments: vec![], guessed };
        let stated = if guessed { &guess_layout(architecture, triple) } else { text };
        // LLVM adds this to the older x86 layouts when it reads them.
        let upgrade = if is_x86(architecture) { "i128:128" } else { "" };
        for part in
            [LANGREF_DEFAULTS, upgrade, stated].iter().flat_map(|text| text.split_terminator('-'))
        {
            layout.apply(part).ok_or_else(|| format!("`{part}` is not valid in a data layout"))?;
        }
        Ok(layout)
    }

    fn apply(&mut self, part: &str) -> Option<()> {
        let letter = *part.as_bytes().first().filter(|letter| letter.is_ascii())?;
        if matches!(letter, b'm' | b'F' | b's') {
            return Some(());
        }
        let rest = part[1..].trim_start_matches(['i', 'u', 'e']);
        let marks = &part[1..part.len() - rest.len()];
        let number = |field: &str| if field.is_empty() { Some(0) } else { field.parse().ok() };
        let numbers: Vec<u32> = rest.split(':').map(number).collect::<Option<_>>()?;
        let target = Arc::make_mut(&mut self.target);
        let mut align = |key: u32, bits: u32| {
            self.alignments.retain(|&(other, other_key, _)| (other, other_key) != (letter, key));
            self.alignments.push((letter, key, u64::from(bits / 8).max(1)));
            (bits == 0 || bits.is_power_of_two()).then_some(())
        };
        match (letter, numbers.as_slice()) {
            (b'e' | b'E', _) => target.big_endian = letter == b'E',
            (b'n', [_, spaces @ ..]) if marks == "i" => {
                spaces.iter().for_each(|&space| target.pointer_mut(space).integral = false);
            }
            (b'n', _) => target.legal_widths = numbers,
            (b'P', &[space]) => self.program_space = space,
            (b'A', &[space]) => target.stack_space = space,
            (b'S' | b'G', [_]) => {}
            (b'p', &[space, width @ 1..=0xFF_FFFF, alignment, ref rest @ ..]) => {
                align(space, alignment)?;
                let index_width = *rest.get(1).unwrap_or(&width);
                let pointer = target.pointer_mut(space);
                let integral = pointer.integral && marks.is_empty();
                *pointer = PointerLayout { space, width, index_width, integral };
                return (1..=width).contains(&index_width).then_some(());
            }
            (b'i' | b'f' | b'v', &[width, alignment, ..]) => align(width, alignment)?,
            (b'a', &[_, alignment, ..]) => align(0, alignment)?,
            _ => return None,
        }
        Some(())
    }

    fn alignment(&self, letter: u8, key: u64) -> Option<u64> {
        let found = self.alignments.iter().find(|entry| (entry.0, entry.1.into()) == (letter, key));
        found.map(|entry| entry.2)
    }

    /// The size and alignment of `ty`, if they are constants.
    pub fn layout(&self, ty: &Type) -> Option<Layout> {
        match ty {
            Type::Compound(compound) => return compound.layout,
            Type::Vector(_) => return self.vector_layout(ty),
            _ => {}
        }
        let bits = self.target.bits(ty)?;
        let align = match ty {
            Type::Int(width) => {
                let stated = self.alignments.iter().filter(|entry| entry.0 == b'i');
                let next = stated.clone().filter(|entry| entry.1 >= *width).min();
                next.or(stated.max())?.2
            }
            Type::Pointer(space) => {
                self.alignment(b'p', (*space).into()).or(self.alignment(b'p', 0))?
            }
            _ => self.alignment(b'f', bits).unwrap_or(bits.div_ceil(8).next_power_of_two()),
        };
        let size = bits.div_ceil(8).next_multiple_of(align);
        Some(Layout { size, align, certain: !self.guessed || bits <= 64 || bits.is_power_of_two() })
    }

    /// Lanes have no padding, unlike the elements of an array.
    fn vector_layout(&self, ty: &Type) -> Option<Layout> {
        let (bits, bytes) = (self.target.bits(ty)?, self.target.store_size(ty)?);
        let align = self.alignment(b'v', bits).unwrap_or(bytes.next_power_of_two());
        let certain = !self.guessed || bytes.is_power_of_two();
        Some(Layout { size: bytes.next_multiple_of(align), align, certain })
    }

    /// Pairs `ty` with its layout.
    pub fn sized(&self, ty: Type) -> SizedType {
        let layout = match ty {
            Type::Int(8) => return SizedType::BYTE,
            // Targets agree on the size of a scalar that they have at all, but for the x87's.
            Type::Float(kind) if kind.bits() == 80 && self.target.pointer(0).width == 32 => {
                self.layout(&ty)
            }
            _ if ty.is_scalar() => self.layout(&ty).map(|own| Layout { certain: true, ..own }),
            _ => self.layout(&ty),
        };
        SizedType::new(ty, layout)
    }

    /// Makes a compound type and lays it out.
    pub fn compound(&self, shape: Shape, name: Option<SmolStr>) -> Type {
        let mut offsets = Vec::new();
        let layout = self.lay_out(&shape, &mut offsets);
        let hash = FxBuildHasher.hash_one((&shape, &name, layout));
        Type::Compound(Arc::new(Compound { shape, name, layout, offsets, hash }))
    }

    fn lay_out(&self, shape: &Shape, offsets: &mut Vec<u64>) -> Option<Layout> {
        match shape {
            Shape::Array { length, element } => {
                let element = self.layout(element)?;
                offsets.push(element.size);
                Some(Layout { size: element.size.checked_mul(*length)?, ..element })
            }
            Shape::Struct { fields, packed } => {
                let mut whole = Layout { size: 0, align: 1, certain: true };
                // A guess is right about alignments up to four bytes, so about padding that those explain.
                let pad = |whole: &mut Layout, align: u64| {
                    let padded = whole.size.checked_next_multiple_of(align)?;
                    whole.certain &= !self.guessed || padded - whole.size < 4;
                    whole.size = padded;
                    Some(())
                };
                for field in fields {
                    let field = self.layout(field)?;
                    let align = if *packed { 1 } else { field.align };
                    pad(&mut whole, align)?;
                    offsets.push(whole.size);
                    whole.size = whole.size.checked_add(field.size)?;
                    whole.align = whole.align.max(align);
                    whole.certain &= field.certain;
                }
                if !packed {
                    whole.align = whole.align.max(self.alignment(b'a', 0)?);
                }
                let align = whole.align;
                pad(&mut whole, align)?;
                Some(whole)
            }
            _ => None,
        }
    }
}
