//! What the C standard and the C++ ABI say of their functions.

use std::sync::Arc;

use chrec_ir::{
    AttributeFlags, Detail, Effects, FloatKind, FunctionFlags, Intrinsic, LibraryFunction, Payload,
    SharedDetail, Signature, Type,
};

/// What is known of one function.
struct Entry {
    /// The result and then the parameters: `v`oid, `i`nt, `z` for `size_t`, `d`ouble or `f`loat. A
    /// pointer is `r` if it is only read through, `w` if only written, `u` if both, and in upper
    /// case if it may be returned; `p` is any pointer, and `n` a new object.
    types: &'static str,
    memory: Effects,
    meaning: Option<LibraryFunction>,
}

const READS: Effects = Effects::READS_ARGUMENTS;
const UPDATES: Effects = Effects::ARGUMENT_MEMORY;
/// An allocator sets `errno` only when it fails.
const HEAP: Effects = Effects::INACCESSIBLE_MEMORY;

fn entry(name: &str) -> Option<Entry> {
    use LibraryFunction::*;
    let (types, memory, meaning) = match name {
        "memcpy" => ("pWrz", UPDATES, Some(Block(Intrinsic::MemoryCopy))),
        "memmove" => ("pWrz", UPDATES, Some(Block(Intrinsic::MemoryMove))),
        "memset" => ("pWiz", Effects::WRITES_ARGUMENTS, Some(Block(Intrinsic::MemorySet))),
        "memcmp" | "bcmp" => ("irrz", READS, Some(MemoryCompare)),
        "memchr" => ("pRiz", READS, None),
        "strlen" => ("zr", READS, Some(StringLength)),
        "strnlen" => ("zrz", READS, None),
        "strcmp" => ("irr", READS, Some(StringCompare)),
        "strncmp" => ("irrz", READS, None),
        "strchr" | "strrchr" => ("pRi", READS, None),
        "strstr" | "strpbrk" => ("pRr", READS, None),
        "strspn" | "strcspn" => ("zrr", READS, None),
        "strcpy" => ("pWr", UPDATES, None),
        "strncpy" => ("pWrz", UPDATES, None),
        "strcat" => ("pUr", UPDATES, None),
        "abs" => ("ii", Effects::empty(), Some(Abs)),
        "labs" | "llabs" => ("zz", Effects::empty(), Some(Abs)),
        "malloc" => ("nz", HEAP, Some(Allocate)),
        "aligned_alloc" => ("nzz", HEAP, None),
        "calloc" => ("nzz", HEAP, Some(AllocateZeroed)),
        "realloc" => ("nuz", HEAP.union(UPDATES), None),
        "free" => ("vu", HEAP.union(UPDATES), Some(Free)),
        // A program may replace these, and the new handler may do anything.
        "_Znwm" | "_Znam" => ("pz", Effects::MEMORY, Some(Allocate)),
        "_ZdlPv" | "_ZdaPv" => ("vp", Effects::MEMORY, Some(Free)),
        "_ZdlPvm" | "_ZdaPvm" => ("vpz", Effects::MEMORY, Some(Free)),
        _ => return mathematical(name),
    };
    Some(Entry { types, memory, meaning })
}

fn mathematical(name: &str) -> Option<Entry> {
    use Intrinsic::*;
    let (stem, types) = match name.strip_suffix('f') {
        Some(stem) => (stem, ["ff", "fff"]),
        None => (name, ["dd", "ddd"]),
    };
    let (intrinsic, arguments) = match stem {
        "fabs" => (FloatAbs, 1),
        "floor" => (Floor, 1),
        "ceil" => (Ceil, 1),
        "trunc" => (FloatTrunc, 1),
        "round" => (Round, 1),
        "rint" => (Rint, 1),
        "nearbyint" => (NearbyInt, 1),
        "sqrt" => (Sqrt, 1),
        "copysign" => (CopySign, 2),
        "fmin" => (MinNum, 2),
        "fmax" => (MaxNum, 2),
        // These set `errno`, which is other memory, and read none.
        "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh" | "exp"
        | "exp2" | "log" | "log2" | "log10" | "cbrt" => {
            return Some(Entry { types: types[0], memory: Effects::WRITES_OTHER, meaning: None });
        }
        "pow" | "atan2" | "fmod" | "hypot" => {
            return Some(Entry { types: types[1], memory: Effects::WRITES_OTHER, meaning: None });
        }
        _ => return None,
    };
    let memory = if intrinsic == Sqrt { Effects::WRITES_OTHER } else { Effects::empty() };
    Some(Entry {
        types: types[arguments - 1],
        memory,
        meaning: Some(LibraryFunction::Mathematical(intrinsic)),
    })
}

/// The detail of a declared function, with what its name says added. The name has no `@`.
pub fn describe_library_function(
    name: &str,
    declared: &Detail,
    pointer_width: u32,
) -> Option<SharedDetail> {
    let Payload::Global(global) = &declared.payload else { return None };
    let mut signature = Signature::clone(global.signature.as_deref()?);
    let library = match entry(name) {
        Some(entry) if has_types(&signature, entry.types, pointer_width) => {
            add_attributes(&mut signature, &entry);
            entry.meaning
        }
        _ => Some(by_allocation_kind(&signature)?),
    };
    let global =
        chrec_ir::Global { signature: Some(Arc::new(signature)), library, ..global.clone() };
    Some(Detail { payload: Payload::Global(global), ..declared.clone() }.into())
}

/// Front ends other than C's mark their allocators with `allockind`.
fn by_allocation_kind(signature: &Signature) -> Option<LibraryFunction> {
    let kind =
        signature.function.unknown().iter().find_map(|text| text.strip_prefix("allockind(\""))?;
    let has = |word: &str| kind.split([',', '"']).any(|other| other == word);
    let frees_first = signature
        .parameters
        .first()
        .is_some_and(|first| first.unknown().iter().any(|text| text == "allocptr"));
    // Passes take any pointer that a `free` is handed for the object that it frees, and not its pool.
    let has_one_pointer =
        signature.parameter_types.iter().filter(|ty| ty.is_pointer()).count() == 1;
    match signature.result_type {
        Type::Void if has("free") && frees_first && has_one_pointer => Some(LibraryFunction::Free),
        Type::Pointer(0) if has("alloc") && has("zeroed") => Some(LibraryFunction::AllocateZeroed),
        Type::Pointer(0) if has("alloc") && has("uninitialized") => Some(LibraryFunction::Allocate),
        _ => None,
    }
}

fn has_types(signature: &Signature, types: &str, pointer_width: u32) -> bool {
    let expected = types.chars().map(|letter| match letter {
        'v' => Type::Void,
        'i' => Type::Int(32),
        'z' => Type::Int(pointer_width),
        'd' => Type::Float(FloatKind::Double),
        'f' => Type::Float(FloatKind::Single),
        _ => Type::POINTER,
    });
    !signature.is_variadic
        && expected
            .eq([&signature.result_type].into_iter().chain(&signature.parameter_types).cloned())
}

fn add_attributes(signature: &mut Signature, entry: &Entry) {
    if entry.memory == Effects::MEMORY {
        return;
    }
    signature.function.memory &= entry.memory;
    signature.function.flags |= FunctionFlags::NO_UNWIND | FunctionFlags::WILL_RETURN;
    if !entry.memory.contains(HEAP.union(UPDATES)) {
        signature.function.flags |= FunctionFlags::NO_FREE | FunctionFlags::NO_SYNC;
    }
    for (letter, attributes) in entry
        .types
        .chars()
        .zip([&mut signature.result].into_iter().chain(&mut signature.parameters))
    {
        attributes.flags |= match letter {
            'n' => AttributeFlags::NOALIAS,
            'r' => AttributeFlags::READONLY | AttributeFlags::NOCAPTURE,
            'R' => AttributeFlags::READONLY,
            'W' => AttributeFlags::WRITEONLY,
            'u' => AttributeFlags::NOCAPTURE,
            _ => AttributeFlags::empty(),
        };
    }
}
