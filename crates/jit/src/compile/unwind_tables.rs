//! What an unwinder reads of a function: how to restore its caller's registers, and where its
//! landing pads are. The latter is in the format of GCC's `.gcc_except_table`, which the
//! personalities of C, C++ and Rust all read.

use cranelift_codegen::gimli::write::{
    Address, CommonInformationEntry, EhFrame, EndianVec, FrameDescriptionEntry, FrameTable,
};
use cranelift_codegen::gimli::{self, NativeEndian, leb128};
use cranelift_codegen::isa::unwind::{UnwindInfo, UnwindInfoKind, UnwindInst};
use cranelift_codegen::{CompiledCode, FinalizedMachExceptionHandler};

use super::isa;
use crate::compiled::{Compiled, Relocation, Supported, refuse};
use crate::host::backend::{INSTRUCTION_ALIGN, SET_FRAME_POINTER_SIZE};
use crate::host::{MAX_FRAME_INSTRUCTIONS, RelocationKind, epilogue};

const WORD: usize = size_of::<usize>();

/// The part of an unwind table that all its entries share.
pub(crate) fn common_information_entry(personality: usize) -> Vec<u8> {
    let mut common = plain_common_entry();
    common.personality = Some((gimli::DW_EH_PE_absptr, Address::Constant(personality as u64)));
    common.lsda_encoding = Some(gimli::DW_EH_PE_absptr);
    // It is written only if some entry uses it.
    let mut user = FrameDescriptionEntry::new(Address::Constant(0), 0);
    user.lsda = Some(Address::Constant(0));
    write_entries(common, user).0
}

/// Cranelift's tables find the caller through the stack pointer until the frame has been probed, but
/// the probes move that. This makes them use the frame pointer as soon as it is set.
pub(super) fn define_frame_before_probes(code: &mut CompiledCode) {
    if let [
        (pushed, UnwindInst::PushFrameRegs { .. }),
        (defined, UnwindInst::DefineNewFrame { .. }),
        ..,
    ] = &mut code.buffer.unwind_info[..]
    {
        *defined = *pushed + SET_FRAME_POINTER_SIZE;
    }
}

/// The instructions of a function's entry in the unwind table.
pub(super) fn frame_instructions(code: &CompiledCode, entry: usize) -> Supported<Vec<u8>> {
    /// The length, the distance to the common entry, and the range of code.
    const HEADER_SIZE: usize = 4 + 4 + 2 * WORD;
    let Ok(Some(UnwindInfo::SystemV(info))) =
        code.create_unwind_info_of_kind(&**isa()?, UnwindInfoKind::SystemV)
    else {
        return refuse("a frame that no unwind table can describe");
    };
    let (_, own) = write_entries(plain_common_entry(), info.to_fde(Address::Constant(0)));
    let skip_padding = gimli::DW_CFA_advance_loc.0 | (entry / INSTRUCTION_ALIGN) as u8;
    let instructions =
        [&[skip_padding], &own[HEADER_SIZE..], &epilogue::frame_instructions()].concat();
    if instructions.len() > MAX_FRAME_INSTRUCTIONS {
        return refuse("a frame that saves so many registers");
    }
    Ok(instructions)
}

fn plain_common_entry() -> CommonInformationEntry {
    isa()
        .ok()
        .and_then(|isa| isa.create_systemv_cie())
        .expect("code has been made for this machine")
}

/// The bytes of a common entry, and those of one entry that uses it.
fn write_entries(common: CommonInformationEntry, own: FrameDescriptionEntry) -> (Vec<u8>, Vec<u8>) {
    let (mut table, mut section) = (FrameTable::default(), EhFrame(EndianVec::new(NativeEndian)));
    let common = table.add_cie(common);
    table.add_fde(common, own);
    table.write_eh_frame(&mut section).expect("all addresses are constants");
    let mut bytes = section.0.into_vec();
    let length = u32::from_ne_bytes(*bytes.first_chunk().expect("an entry starts with its length"));
    let own = bytes.split_off(4 + length as usize);
    (bytes, own)
}

/// What a function's landing pads catch. Globals are given by their positions among its imports.
#[derive(Default)]
pub(crate) struct LandingPads {
    /// `None` as long as no `invoke` has been translated.
    pub(crate) personality: Option<usize>,
    /// A type's selector is its position here, from one. `None` catches everything.
    types: Vec<Option<usize>>,
    /// Lists of selectors, each of which ends in zero.
    filters: Vec<u8>,
    /// Chains of clauses, each of which is a selector and the distance to the next.
    actions: Vec<u8>,
}

impl LandingPads {
    /// What a landing pad is given when it catches this type.
    pub(crate) fn selector(&mut self, ty: Option<usize>) -> i64 {
        let position = self.types.iter().position(|&known| known == ty).unwrap_or_else(|| {
            self.types.push(ty);
            self.types.len() - 1
        });
        position as i64 + 1
    }

    /// The selector of a clause that catches all but the types of these selectors.
    pub(crate) fn filter(&mut self, selectors: &[i64]) -> i64 {
        let own = -1 - self.filters.len() as i64;
        for &selector in selectors.iter().chain(&[0]) {
            unsigned(&mut self.filters, selector as usize);
        }
        own
    }

    /// The number by which a call names a pad with these clauses. Cranelift gets it as the call's
    /// tag.
    pub(crate) fn action(&mut self, selectors: &[i64], is_cleanup: bool) -> u32 {
        if selectors.is_empty() {
            return 0;
        }
        let own = self.actions.len() as u32 + 1;
        let mut chain = selectors.iter().chain(is_cleanup.then_some(&0)).peekable();
        while let Some(&selector) = chain.next() {
            self.actions.extend(leb128::write::Leb128::signed(selector).bytes());
            self.actions.push(chain.peek().is_some().into());
        }
        own
    }

    /// Puts the personality's address and the table behind the code.
    pub(super) fn append_table(&self, compiled: &mut Compiled, code: &CompiledCode) {
        let Some(personality) = self.personality else { return };
        let sites = call_sites(code, compiled.entry);
        let mut body = vec![gimli::DW_EH_PE_uleb128.0];
        unsigned(&mut body, sites.len());
        body.extend(sites);
        body.extend(&self.actions);

        compiled.bytes.resize(compiled.bytes.len().next_multiple_of(WORD), 0);
        append_address(compiled, Some(personality));
        compiled.lsda = Some(compiled.bytes.len());
        // Landing pads count from the start of the code, and types are whole addresses.
        compiled.bytes.extend([gimli::DW_EH_PE_omit.0, gimli::DW_EH_PE_absptr.0]);
        unsigned(&mut compiled.bytes, body.len() + self.types.len() * WORD);
        compiled.bytes.extend(body);
        for &ty in self.types.iter().rev() {
            append_address(compiled, ty);
        }
        compiled.bytes.extend(&self.filters);
    }
}

/// Ranges of code, each with its landing pad or zero, and its action. A call in no range would end
/// the program, so they cover all.
fn call_sites(code: &CompiledCode, entry: usize) -> Vec<u8> {
    let (mut sites, mut done) = (Vec::new(), 0);
    let mut add = |end: usize, pad: usize, action: usize| {
        for field in [done, end - done, pad, action] {
            unsigned(&mut sites, field);
        }
        done = end;
    };
    // Where the last call without a pad returns to, unless a range holds it already.
    let mut plain_end = None;
    for site in code.buffer.call_sites() {
        let end = entry + site.ret_addr as usize;
        let [FinalizedMachExceptionHandler::Tag(action, pad)] = *site.exception_handlers else {
            plain_end = Some(end);
            continue;
        };
        if let Some(plain_end) = plain_end.take() {
            add(plain_end, 0, 0);
        }
        add(end, entry + pad as usize, action.as_u32() as usize);
    }
    add(entry + code.buffer.data().len() + 1, 0, 0);
    sites
}

fn append_address(compiled: &mut Compiled, import: Option<usize>) {
    let (offset, kind) = (compiled.bytes.len(), RelocationKind::Absolute);
    compiled.relocations.extend(import.map(|import| Relocation {
        offset,
        import,
        addend: 0,
        kind,
    }));
    compiled.bytes.extend([0; WORD]);
}

fn unsigned(bytes: &mut Vec<u8>, number: usize) {
    bytes.extend(leb128::write::Leb128::unsigned(number as u64).bytes());
}
