//! What the copy of a callee asks of its caller's frame.

use chrec_ir::{Body, DataLayout, FunctionFlags, Op, SizedType, Type, Value, ValueId};

use crate::utilities::is_static_alloca;

/// The alignment in bytes that a frame has without being realigned.
const STACK_ALIGN: u64 = 16;
/// A larger value is spilled.
const MAX_BYTES_IN_REGISTERS: u64 = 64;
/// How many words, and how many floats or vectors, x86-64 passes in registers.
const WORD_REGISTERS: u64 = 6;
const FLOAT_REGISTERS: usize = 8;
/// How the constraints of assembly name the frame and base pointers of x86, AArch64, Arm and RISC-V.
/// LLVM saves x86's base pointer around assembly.
const FRAME_REGISTERS: [&str; 15] = [
    "rbp", "ebp", "bp", "bpl", "fp", "x29", "w29", "x19", "w19", "r6", "r7", "r11", "x8", "x9",
    "s0",
];
/// What assembly may clobber without taking a register for integers.
const FREE_CLOBBERS: [&str; 5] = ["~{memory}", "~{cc}", "~{flags}", "~{fpsr}", "~{dirflag}"];
/// How many registers 32-bit x86, which has fewest, has left beside a frame and a base pointer.
const SPARE_REGISTERS: usize = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct FrameNeeds {
    /// For its variables, its spills, and the copies that it is given or passes to a call.
    pub(super) bytes: u64,
    pub(super) has_dynamic_allocas: bool,
    /// Whether a variable or a copy is aligned more than the stack is.
    pub(super) realigns: bool,
    /// Whether it may break if other registers are set aside for the frame than in its own.
    pub(super) depends_on_frame_registers: bool,
}

impl FrameNeeds {
    pub(super) fn of(body: &Body) -> FrameNeeds {
        let mut needs = FrameNeeds::default();
        // Each `byval` parameter becomes a variable, where all calls used to share one piece of the frame.
        for attributes in body.parameters().map(|own| body.get(own).attributes()) {
            if let Some(ty) = attributes.by_value() {
                let room = needs.room_for(ty, 1, attributes.align);
                needs.bytes = needs.bytes.saturating_add(room);
            }
        }
        // A frame has room for the arguments of its largest call, even where it does not make that call.
        let mut outgoing_bytes = 0;
        for value in body.all_instructions() {
            let data = body.get(value);
            if data.op == Op::Alloca {
                needs.add_variable(body, value);
            } else if data.op.has_callee() {
                let bytes = needs.room_for_copies(data).saturating_add(stacked_bytes(data));
                outgoing_bytes = bytes.max(outgoing_bytes);
                needs.depends_on_frame_registers |= depends_on_frame_registers(data);
            }
            outgoing_bytes = spilled_bytes(data).max(outgoing_bytes);
        }
        needs.bytes = needs.bytes.saturating_add(outgoing_bytes);
        needs
    }

    fn add_variable(&mut self, body: &Body, alloca: ValueId) {
        let data = body.get(alloca);
        // The count is unsigned, however narrow it is.
        let count = data
            .operands
            .first()
            .map_or(Some(1), |&count| u64::try_from(body.as_int(count)?.unsigned()).ok());
        let room = self.room_for(data.element(), count.unwrap_or(0), data.align);
        self.bytes = self.bytes.saturating_add(room);
        self.has_dynamic_allocas |= !is_static_alloca(body, alloca);
    }

    /// How many bytes a call passes as `byval`.
    fn room_for_copies(&mut self, call: Value<'_>) -> u64 {
        let mut bytes: u64 = 0;
        for position in 0..call.arguments().len() {
            if let Some(ty) = call.copied_argument(position) {
                let align = call.argument_attributes(position).filter_map(|own| own.align).max();
                bytes = bytes.saturating_add(self.room_for(ty, 1, align));
            }
        }
        bytes
    }

    /// How many bytes so many elements take. It notes their alignment, whose logarithm may be stated.
    fn room_for(&mut self, element: &SizedType, count: u64, stated_align: Option<u8>) -> u64 {
        let align = stated_align.map(|power| 1 << power).max(element.align()).unwrap_or(1);
        self.realigns |= align > STACK_ALIGN;
        // Nothing here bounds the size of a scalable type.
        let bytes = count.saturating_mul(element.size().unwrap_or(u64::MAX));
        // A frame is padded to its greatest alignment.
        bytes.max(align)
    }
}

/// How many bytes the largest value that it takes or gives has, if that fits in no registers.
fn spilled_bytes(data: Value<'_>) -> u64 {
    let may_be_large =
        |ty: &&Type| ty.member(0).is_some() || matches!(ty, Type::Vector(_) | Type::Int(129..));
    let types = data.arguments().iter().map(|&argument| data.values().ty(argument));
    let sizes = types.chain([data.ty]).filter(may_be_large).filter_map(least_bytes);
    sizes.filter(|&bytes| bytes > MAX_BYTES_IN_REGISTERS).max().unwrap_or(0)
}

/// About how many bytes of a call's arguments find no register.
fn stacked_bytes(call: Value<'_>) -> u64 {
    let (mut word_bytes, mut floats, mut float_bytes) = (0u64, 0, 0u64);
    for ty in call.arguments().iter().map(|&argument| call.values().ty(argument)) {
        let bytes = least_bytes(ty).unwrap_or(0).max(8);
        if matches!(ty, Type::Float(_) | Type::Vector(_)) {
            floats += 1;
            if floats > FLOAT_REGISTERS {
                float_bytes = float_bytes.saturating_add(bytes);
            }
        } else {
            word_bytes = word_bytes.saturating_add(bytes);
        }
    }
    word_bytes.saturating_sub(WORD_REGISTERS * 8).saturating_add(float_bytes)
}

/// Registers grow with `vscale` too, so a scalable vector counts with its least size.
fn least_bytes(ty: &Type) -> Option<u64> {
    let layout = DataLayout::unstated();
    match ty {
        Type::Pointer(_) | Type::Int(..=64) => Some(8),
        _ => layout.sized(ty.clone()).size().or_else(|| Some(layout.target.bits(ty)? / 8)),
    }
}

/// Whether a call names such a register, or is assembly that may need all the others.
fn depends_on_frame_registers(call: Value<'_>) -> bool {
    let Some(assembly) = call.callee_assembly() else {
        return call.call_has(FunctionFlags::NAMES_FRAME_POINTER);
    };
    let text = assembly.constraints.trim_matches('"').to_ascii_lowercase();
    let demands = text.split(',').filter(|constraint| !FREE_CLOBBERS.contains(constraint));
    demands.count() > SPARE_REGISTERS
        || text.split(['{', '}']).any(|name| FRAME_REGISTERS.contains(&name))
}
