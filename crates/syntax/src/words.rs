//! Which keywords may stand where.

macro_rules! word_set {
    ($(#[$doc:meta])* $name:ident: $($word:literal)*) => {
        $(#[$doc])*
        #[inline]
        pub(crate) fn $name(word: &str) -> bool {
            matches!(word, $($word)|*)
        }
    };
}

word_set! {
    is_type_word:
    "ptr" "void" "half" "bfloat" "float" "double" "x86_fp80" "fp128" "ppc_fp128" "label" "token"
    "metadata" "x86_amx" "x86_mmx" "target"
}

word_set! {
    is_simple_constant: "true" "false" "null" "undef" "poison" "zeroinitializer" "none"
}

word_set! {
    /// What a constant expression with operands in brackets starts with.
    is_constant_operator:
    "getelementptr" "bitcast" "ptrtoint" "ptrtoaddr" "inttoptr" "addrspacecast" "trunc" "add" "sub"
    "xor" "extractelement" "insertelement" "shufflevector" "splat" "ptrauth"
}

word_set! {
    is_binary_operator:
    "add" "sub" "mul" "udiv" "sdiv" "urem" "srem" "shl" "lshr" "ashr" "and" "or" "xor" "fadd" "fsub"
    "fmul" "fdiv" "frem"
}

word_set! {
    is_cast:
    "trunc" "zext" "sext" "fptrunc" "fpext" "fptoui" "fptosi" "uitofp" "sitofp" "ptrtoint"
    "ptrtoaddr" "inttoptr" "bitcast" "addrspacecast"
}

word_set! {
    is_flag:
    "nuw" "nsw" "exact" "disjoint" "nneg" "samesign" "inbounds" "nusw" "fast" "nnan" "ninf" "nsz"
    "arcp" "contract" "afn" "reassoc"
}

word_set! {
    is_ordering: "unordered" "monotonic" "acquire" "release" "acq_rel" "seq_cst"
}

word_set! {
    is_atomic_operation:
    "xchg" "add" "sub" "and" "nand" "or" "xor" "max" "min" "umax" "umin" "fadd" "fsub" "fmax" "fmin"
    "fmaximum" "fminimum" "uinc_wrap" "udec_wrap" "usub_cond" "usub_sat"
}

word_set! {
    takes_type: "byval" "byref" "sret" "elementtype" "inalloca" "preallocated"
}

word_set! {
    takes_string: "section" "partition" "gc" "code_model"
}

word_set! {
    takes_constant: "personality" "prefix" "prologue"
}

word_set! {
    /// Attributes that may be followed by arguments in brackets.
    takes_brackets:
    "addrspace" "align" "alignstack" "allockind" "allocsize" "captures" "comdat" "dereferenceable"
    "dereferenceable_or_null" "initializes" "memory" "nofpclass" "range" "riscv_vls_cc"
    "thread_local" "uwtable" "vscale_range" "syncscope" "inrange"
}

word_set! {
    is_bare_attribute:
    "noundef" "nonnull" "noalias" "zeroext" "signext" "noext" "inreg" "nocapture" "nofree" "nest"
    "returned" "swiftself" "swiftasync" "swifterror" "immarg" "allocalign" "allocptr" "readnone"
    "readonly" "writeonly" "writable" "dead_on_unwind" "dead_on_return"
    "alwaysinline" "argmemonly" "builtin" "cold" "convergent" "coro_elide_safe"
    "coro_only_destroy_when_complete" "disable_sanitizer_instrumentation" "fn_ret_thunk_extern"
    "hot" "hybrid_patchable" "inaccessiblemem_or_argmemonly" "inaccessiblememonly" "inlinehint"
    "jumptable" "minsize" "mustprogress" "naked" "nobuiltin" "nocallback" "nocf_check"
    "nocreateundeforpoison" "nodivergencesource" "noduplicate" "noimplicitfloat" "noinline"
    "nomerge" "nonlazybind" "noprofile" "norecurse" "noredzone" "noreturn" "nosanitize_bounds"
    "nosanitize_coverage" "nosync" "nounwind" "null_pointer_is_valid" "optdebug" "optforfuzzing"
    "optnone" "optsize" "presplitcoroutine" "returns_twice" "safestack" "sanitize_address"
    "sanitize_address_dyninit" "sanitize_alloc_token" "sanitize_hwaddress" "sanitize_memory"
    "sanitize_memtag" "sanitize_numerical_stability" "sanitize_realtime"
    "sanitize_realtime_blocking" "sanitize_thread" "sanitize_type" "no_sanitize_address"
    "no_sanitize_hwaddress" "shadowcallstack" "skipprofile" "speculatable"
    "speculative_load_hardening" "ssp" "sspreq" "sspstrong" "strictfp" "willreturn"
    "private" "internal" "available_externally" "linkonce" "linkonce_odr" "weak" "weak_odr" "common"
    "appending" "extern_weak" "external" "dso_local" "dso_preemptable" "default" "hidden"
    "protected" "dllimport" "dllexport" "unnamed_addr" "local_unnamed_addr" "externally_initialized"
}

/// Whether `word` is `fastcc`, `cc10` or one of their kin.
pub fn is_calling_convention(word: &str) -> bool {
    const TARGETS: [&str; 6] = ["amdgpu_", "spir_", "ptx_", "aarch64_", "intel_ocl_", "cheriot_"];
    let numbered = word.strip_prefix("cc").is_some_and(|number| number.parse::<u32>().is_ok());
    word.ends_with("cc") || numbered || TARGETS.iter().any(|target| word.starts_with(target))
}
