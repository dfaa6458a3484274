//! Folds calls of the C library, and turns them into intrinsics that other passes understand.

use std::cmp::Ordering;

use chrec_ir::{
    CastOp, Editor, Flags, FunctionFlags, Int, Intrinsic, LibraryFunction, Op, Type, ValueId,
};

/// What can stand in for a `call`, which then has nothing else to do.
pub(super) fn fold_call(editor: &mut Editor, call: ValueId) -> Option<ValueId> {
    let data = editor.get(call);
    let function = data.library_function()?;
    let (ty, flags, sets_errno) =
        (data.ty.clone(), data.flags & Flags::FAST, data.effects().writes());
    let arguments = data.arguments().to_vec();
    let number = |editor: &mut Editor, number: i128| {
        Some(editor.int(Int::from_signed(ty.int_width()?, number)))
    };
    match function {
        LibraryFunction::StringLength => {
            let length = string(editor, arguments[0])?.len();
            number(editor, length as i128)
        }
        LibraryFunction::StringCompare => {
            let order = string(editor, arguments[0])?.cmp(string(editor, arguments[1])?);
            number(editor, order as i128)
        }
        LibraryFunction::MemoryCompare => {
            match u64::try_from(editor.as_int(arguments[2])?.unsigned()).ok()? {
                1 => Some(compare_one_byte(editor, call, [arguments[0], arguments[1]])),
                length => {
                    let order = if length == 0 {
                        Ordering::Equal
                    } else {
                        bytes(editor, arguments[0], length)?.cmp(bytes(
                            editor,
                            arguments[1],
                            length,
                        )?)
                    };
                    number(editor, order as i128)
                }
            }
        }
        // The least number has no absolute value, and C leaves that case undefined.
        LibraryFunction::Abs => {
            let least_is_poison = editor.bool(true);
            Some(editor.before(call, "abs").intrinsic(
                Intrinsic::Abs,
                ty,
                &[arguments[0], least_is_poison],
            ))
        }
        LibraryFunction::Block(intrinsic) => {
            let is_volatile = editor.bool(false);
            let mut builder = editor.before(call, "byte");
            let source = if intrinsic.is_block_fill() {
                builder.resize(arguments[1], 8, false)
            } else {
                arguments[1]
            };
            builder.intrinsic(
                intrinsic,
                Type::Void,
                &[arguments[0], source, arguments[2], is_volatile],
            );
            Some(arguments[0])
        }
        LibraryFunction::Mathematical(intrinsic)
            if !sets_errno && !editor.has_attribute(FunctionFlags::STRICT_FP) =>
        {
            let result = editor.before(call, "result").intrinsic(intrinsic, ty, &arguments);
            editor.set_flags(result, flags);
            Some(result)
        }
        _ => None,
    }
}

fn string(editor: &Editor, pointer: ValueId) -> Option<&[u8]> {
    let (contents, offset) = editor.contents_at(pointer)?;
    contents.string(offset)
}

fn bytes(editor: &Editor, pointer: ValueId, length: u64) -> Option<&[u8]> {
    let (contents, offset) = editor.contents_at(pointer)?;
    contents.read(offset, length)
}

fn compare_one_byte(editor: &mut Editor, call: ValueId, pointers: [ValueId; 2]) -> ValueId {
    let ty = editor.ty(call).clone();
    let mut builder = editor.before(call, "byte");
    let [left, right] = pointers.map(|pointer| {
        let byte = builder.load(Type::Int(8), pointer, Some(0));
        builder.cast(CastOp::ZExt, byte, ty.clone())
    });
    builder.role("difference").sub(left, right)
}

/// Whether a call is known to do nothing: it frees null, or copies or fills no bytes.
#[inline]
pub(crate) fn does_nothing(editor: &Editor, call: ValueId) -> bool {
    match editor.op(call) {
        Op::Call => {
            let data = editor.get(call);
            data.arguments()
                .first()
                .is_some_and(|&first| editor.op(editor.resolve(first)) == Op::Null)
                && data.library_function() == Some(LibraryFunction::Free)
        }
        Op::Intrinsic(intrinsic) if intrinsic.is_block_operation() => {
            let data = editor.get(call);
            let is_in_place =
                intrinsic.is_block_copy() && editor.operand(call, 0) == editor.operand(call, 1);
            (is_in_place || editor.resolved(data.operands[2]).int() == Some(0))
                && data.is_plain_block_operation()
        }
        _ => false,
    }
}
