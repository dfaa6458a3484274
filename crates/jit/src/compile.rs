//! From a body to relocatable machine code.

use std::borrow::Cow;
use std::cell::Cell;
use std::sync::LazyLock;

use chrec_ir::{Body, Symbols, ValueId};
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{ExternalName, LibCall, TrapCode};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{Context, FinalizedMachReloc, FinalizedRelocTarget};

use crate::host::{Builtin, RelocationKind};
use crate::translate::{Translated, translate};
use crate::{Name, Signature};

/// A thread keeps Cranelift's tables for the next function, unless one this large has grown them.
const MAX_VALUES_FOR_REUSE: usize = 2000;

/// A function's machine code, which does not yet know any address.
#[derive(Debug, PartialEq, Eq)]
pub struct Compiled {
    pub(crate) signature: Signature,
    pub(crate) bytes: Vec<u8>,
    pub(crate) imports: Vec<Import>,
    pub(crate) relocations: Vec<Relocation>,
    /// The offsets of the instructions that trap on purpose, rising.
    pub(crate) traps: Vec<(u32, TrapCode)>,
}

/// Something whose address the code needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Import {
    Address(Name),
    /// A function that is called with this signature.
    Callee(Name, Signature),
    Builtin(Builtin),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Relocation {
    pub(crate) offset: usize,
    /// A position in [`Compiled::imports`].
    pub(crate) import: usize,
    pub(crate) addend: i64,
    pub(crate) kind: RelocationKind,
}

/// Why a function or a variable cannot be compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsupported {
    /// What the JIT lacks, as a noun.
    pub subject: Cow<'static, str>,
    /// The instruction that needs it, if one does.
    pub at: Option<ValueId>,
}

pub(crate) type Supported<T> = Result<T, Unsupported>;

#[cold]
pub(crate) fn refuse<T>(subject: impl Into<Cow<'static, str>>) -> Supported<T> {
    Err(Unsupported { subject: subject.into(), at: None })
}

/// A form in which compiled code can be read.
///
/// ```
/// let session = chrec::Session::new("define void @f() { ret void }");
/// let code = session.listing(Some("f"), &"none".parse()?, chrec::jit::Listing::Assembly)?;
/// assert!(code.contains("retq"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// What Cranelift is given.
    Clif,
    /// The machine instructions.
    Assembly,
}

impl Compiled {
    /// What the function takes and gives.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    pub(crate) fn uses(&self) -> impl Iterator<Item = &Name> {
        self.imports.iter().filter_map(|import| match import {
            Import::Address(name) | Import::Callee(name, _) => Some(name),
            Import::Builtin(_) => None,
        })
    }
}

/// Compiles a verified body. `symbols` has the names of its globals.
pub fn compile(body: &Body, symbols: &Symbols) -> Result<Compiled, Unsupported> {
    // Setting up the register allocator's tables is much of the time for a small function.
    thread_local!(static SPARE: Cell<Option<Box<Context>>> = const { Cell::new(None) });
    let mut context = SPARE.take().unwrap_or_else(|| Box::new(Context::new()));
    let compiled = compile_in(&mut context, body, symbols);
    if body.value_count() <= MAX_VALUES_FOR_REUSE {
        context.clear();
        SPARE.set(Some(context));
    }
    compiled
}

fn compile_in(context: &mut Context, body: &Body, symbols: &Symbols) -> Supported<Compiled> {
    let Translated { function, mut imports, labels } = translate(isa()?, body, symbols)?;
    context.func = function;
    let buffer = &generate(context)?.buffer;
    let mut relocation = |found: &FinalizedMachReloc| {
        let import = match &found.target {
            FinalizedRelocTarget::ExternalName(ExternalName::LibCall(call)) => {
                imports.push(Import::Builtin(Builtin::Helper(library_name(*call)?.into())));
                Some(imports.len() - 1)
            }
            FinalizedRelocTarget::ExternalName(name) => labels.get(name).copied(),
            FinalizedRelocTarget::Func(_) => None,
        };
        match import.zip(RelocationKind::of(found.kind)) {
            Some((import, kind)) => {
                Ok(Relocation { offset: found.offset as usize, import, addend: found.addend, kind })
            }
            None => refuse(format!("the relocation {}", found.kind)),
        }
    };
    let relocations = buffer.relocs().iter().map(&mut relocation).collect::<Supported<_>>()?;
    let traps = buffer.traps().iter().filter(|trap| trap.code != TrapCode::HEAP_OUT_OF_BOUNDS);
    Ok(Compiled {
        signature: Signature::of_body(body),
        bytes: buffer.data().to_vec(),
        imports,
        relocations,
        traps: traps.map(|trap| (trap.offset, trap.code)).collect(),
    })
}

/// What [`compile`] makes of a body, as text.
pub fn listing(body: &Body, symbols: &Symbols, form: Listing) -> Result<String, Unsupported> {
    let Translated { function, .. } = translate(isa()?, body, symbols)?;
    if form == Listing::Clif {
        return Ok(function.display().to_string());
    }
    let mut context = Context::for_function(function);
    context.set_disasm(true);
    Ok(generate(&mut context)?.vcode.clone().unwrap_or_default())
}

fn generate(context: &mut Context) -> Supported<&cranelift_codegen::CompiledCode> {
    let compiled = context.compile(&**isa()?, &mut ControlPlane::default());
    compiled.or_else(|error| refuse(format!("code that Cranelift refuses ({:?})", error.inner)))
}

fn isa() -> Supported<&'static OwnedTargetIsa> {
    const SETTINGS: [(&str, &str); 7] = [
        // Cranelift's optimiser moves invariant code back into loops, which made the kernels 13%
        // slower. It also keeps values in registers across `setjmp`, merges volatile loads and makes
        // 128-bit instructions that it cannot compile.
        ("opt_level", "none"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        // A large frame must not step over the stack's guard page.
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        // `va_start` finds the caller's arguments from the frame pointer.
        ("preserve_frame_pointers", "true"),
        ("enable_multi_ret_implicit_sret", "true"),
        ("unwind_info", "false"),
    ];
    static ISA: LazyLock<Result<OwnedTargetIsa, String>> = LazyLock::new(|| {
        let mut flags = settings::builder();
        for (name, value) in SETTINGS {
            flags.set(name, value).map_err(|error| error.to_string())?;
        }
        cranelift_native::builder()?
            .finish(settings::Flags::new(flags))
            .map_err(|error| error.to_string())
    });
    ISA.as_ref().or_else(|error| refuse(format!("this machine ({error})")))
}

/// The function that Cranelift calls when the processor lacks an instruction.
fn library_name(call: LibCall) -> Supported<&'static str> {
    Ok(match call {
        LibCall::Memcpy => "memcpy",
        LibCall::CeilF32 => "ceilf",
        LibCall::CeilF64 => "ceil",
        LibCall::FloorF32 => "floorf",
        LibCall::FloorF64 => "floor",
        LibCall::TruncF32 => "truncf",
        LibCall::TruncF64 => "trunc",
        LibCall::NearestF32 => "nearbyintf",
        LibCall::NearestF64 => "nearbyint",
        LibCall::FmaF32 => "fmaf",
        LibCall::FmaF64 => "fma",
        _ => return refuse(format!("the library call {call}")),
    })
}
