//! From a body to relocatable machine code.

mod alignment;
mod backend;
mod processor;
mod unwind_tables;

use std::cell::Cell;

use chrec_analysis::Flow;
use chrec_ir::{Id, Symbols, ValueId};
use cranelift_codegen::entity::EntityRef;
use cranelift_codegen::ir::{ExternalName, LibCall, TrapCode};
use cranelift_codegen::{CompiledCode, FinalizedMachReloc, FinalizedRelocTarget};

use crate::compiled::{Compiled, Import, Relocation, Supported, Unsupported, refuse};
use crate::host::{Builtin, Mode, RelocationKind, epilogue};
use crate::translate::{Mark, REFUSED, Translated, translate};
use crate::{Name, Signature};
use backend::Backend;
pub(crate) use processor::{has_features, isa};
pub(crate) use unwind_tables::{LandingPads, common_information_entry};

/// A thread keeps Cranelift's tables for the next function, unless one this large has grown them.
const MAX_VALUES_FOR_REUSE: usize = 2000;

/// All that a function's machine code depends on.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    /// A verified body.
    pub(crate) flow: &'a Flow,
    /// The globals whose names start with `@llvm.`, in order. No other name bears on the code.
    pub(crate) intrinsics: &'a [(ValueId, Name)],
    pub(crate) mode: Mode,
    /// Whether to note where the code of each instruction lies.
    pub(crate) notes_sites: bool,
}

/// A form in which compiled code can be read.
///
/// ```
/// let session = chrec::Session::new("define void @f() { ret void }");
/// let code = session.listing(Some("f"), &"none".parse()?, chrec::jit::Listing::Assembly)?;
/// assert!(code.contains("ret"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// What Cranelift is given.
    Clif,
    /// The machine instructions.
    Assembly,
}

pub(crate) fn compile(input: Input<'_>) -> Supported<Compiled> {
    // Setting up the register allocator's tables is much of the time for a small function.
    thread_local!(static SPARE: Cell<Option<Box<Backend>>> = const { Cell::new(None) });
    let mut backend = SPARE.take().unwrap_or_else(|| Box::new(Backend::new()));
    let compiled = compile_in(&mut backend, input);
    if compiled.is_ok() && input.flow.body.value_count() <= MAX_VALUES_FOR_REUSE {
        backend.function.clear();
        SPARE.set(Some(backend));
    }
    compiled
}

fn compile_in(backend: &mut Backend, input: Input<'_>) -> Supported<Compiled> {
    let Translated { mut imports, marks, landing_pads } =
        translate(&mut backend.function, &mut backend.tables, input, None)?;
    let mut code = backend.generate(false)?;
    unwind_tables::define_frame_before_probes(&mut code);
    let code = &code;
    let entry = alignment::best_entry(code);
    let relocations =
        code.buffer.relocs().iter().map(|found| relocation(found, entry, &mut imports));
    let relocations = relocations.collect::<Supported<_>>()?;
    let traps = code
        .buffer
        .traps()
        .iter()
        .filter(|trap| ![TrapCode::HEAP_OUT_OF_BOUNDS, REFUSED].contains(&trap.code));
    let mut compiled = Compiled {
        signature: Signature::of_body(&input.flow.body),
        bytes: [&vec![0; entry], code.buffer.data()].concat(),
        entry,
        imports,
        relocations,
        traps: traps.map(|trap| (entry + trap.offset as usize, trap.code)).collect(),
        frame_size: code.buffer.frame_layout().map_or(0, |frame| frame.frame_to_fp_offset as usize),
        refusals: Vec::new(),
        sites: Vec::new(),
        labels: input.flow.body.roots().labels.iter().map(|(_, label)| label.clone()).collect(),
        frame_instructions: unwind_tables::frame_instructions(code, entry)?,
        lsda: None,
    };
    replace_calls(&mut compiled);
    apply_marks(&mut compiled, code, &marks)?;
    landing_pads.append_table(&mut compiled, code);
    Ok(compiled)
}

fn relocation(
    found: &FinalizedMachReloc,
    entry: usize,
    imports: &mut Vec<Import<ValueId>>,
) -> Supported<Relocation> {
    let import = match &found.target {
        FinalizedRelocTarget::ExternalName(ExternalName::User(name)) => Some(name.index()),
        FinalizedRelocTarget::ExternalName(ExternalName::LibCall(call)) => {
            imports.push(Import::Builtin(Builtin::Helper(library_name(*call)?.into())));
            Some(imports.len() - 1)
        }
        _ => None,
    };
    match import.zip(RelocationKind::of(found.kind)) {
        Some((import, kind)) => Ok(Relocation {
            offset: entry + found.offset as usize,
            import,
            addend: found.addend,
            kind,
        }),
        None => refuse(format!("the relocation {}", found.kind)),
    }
}

/// Writes each [`Builtin::Instruction`] over its call.
fn replace_calls(compiled: &mut Compiled) {
    let Compiled { relocations, imports, bytes, .. } = compiled;
    relocations.retain(|call| {
        let Import::Builtin(Builtin::Instruction(word)) = imports[call.import] else { return true };
        bytes[call.offset..][..4].copy_from_slice(&word.to_le_bytes());
        false
    });
}

/// An instruction's source location is the position of its mark.
fn apply_marks(compiled: &mut Compiled, code: &CompiledCode, marks: &[Mark]) -> Supported<()> {
    for range in code.buffer.get_srclocs_sorted() {
        let (start, end) =
            (compiled.entry + range.start as usize, compiled.entry + range.end as usize);
        match marks.get(range.loc.bits() as usize) {
            Some(Mark::Site(value)) => compiled.sites.push((start as u32, *value)),
            Some(Mark::Return) => epilogue::shorten_return(&mut compiled.bytes[start..end]),
            Some(Mark::TailCall { is_variadic }) => {
                let is_adjusted = epilogue::adjust_tail_call(&mut compiled.bytes[start..end]);
                if *is_variadic && !is_adjusted {
                    return refuse("a variadic tail call of this form");
                }
            }
            Some(Mark::Refusal(unsupported)) => {
                compiled.sites.extend(unsupported.at.map(|at| (start as u32, at)));
                compiled.refusals.push((start..end, unsupported.clone()))
            }
            None => {}
        }
    }
    Ok(())
}

/// What [`compile`] makes of a body, as text, and the instructions that it refuses.
pub(crate) fn listing(
    input: Input<'_>,
    symbols: &Symbols,
    form: Listing,
) -> Supported<(String, Vec<Unsupported>)> {
    let mut backend = Backend::new();
    let Translated { marks, .. } =
        translate(&mut backend.function, &mut backend.tables, input, Some(symbols))?;
    let mut refusals: Vec<_> = marks.into_iter().filter_map(Mark::into_refusal).collect();
    refusals.sort_by_key(|refusal| refusal.at.map(Id::index));
    if form == Listing::Clif {
        backend.function.srclocs.clear();
        return Ok((backend.function.display().to_string(), refusals));
    }
    Ok((backend.generate(true)?.vcode.unwrap_or_default(), refusals))
}

/// The function that Cranelift calls when the processor lacks an instruction.
fn library_name(call: LibCall) -> Supported<&'static str> {
    Ok(match call {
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
