//! The processor that code is made for, and Cranelift's settings.

use std::sync::LazyLock;

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};

use crate::compiled::{Supported, refuse};
use crate::host::backend::LEVELS;

/// The variable that limits the instructions to those of one of [`LEVELS`].
const LEVEL_VARIABLE: &str = "CHREC_CPU";

const SETTINGS: [(&str, &str); 7] = [
    // Cranelift's optimiser gains nothing after our passes. It also keeps values in registers
    // across `setjmp`, merges volatile loads and makes 128-bit instructions that it cannot
    // compile.
    ("opt_level", "none"),
    // A large frame must not step over the stack's guard page.
    ("enable_probestack", "true"),
    ("probestack_strategy", "inline"),
    // Arguments on the stack are found from the frame pointer.
    ("preserve_frame_pointers", "true"),
    // A third integer result is in a register.
    ("enable_llvm_abi_extensions", "true"),
    ("unwind_info", "true"),
    // It tells where the loops are.
    ("machine_code_cfg_info", "true"),
];

pub(crate) fn isa() -> Supported<&'static OwnedTargetIsa> {
    static ISA: LazyLock<Result<OwnedTargetIsa, String>> = LazyLock::new(detect);
    ISA.as_ref().or_else(|error| refuse(format!("another machine ({error})")))
}

/// Whether code may use all these features, by Cranelift's names for them.
pub(crate) fn has_features(names: &[&str]) -> bool {
    static FEATURES: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let flags = isa().map(|isa| isa.isa_flags()).unwrap_or_default();
        flags.iter().filter(|flag| flag.as_bool() == Some(true)).map(|flag| flag.name).collect()
    });
    names.iter().all(|name| FEATURES.contains(name))
}

fn detect() -> Result<OwnedTargetIsa, String> {
    crate::host::check_machine().map_err(|error| error.to_string())?;
    let (mut flags, mut processor) = (settings::builder(), cranelift_native::builder()?);
    for (name, value) in SETTINGS {
        flags.set(name, value).map_err(|error| error.to_string())?;
    }
    if let Some(wanted) = std::env::var_os(LEVEL_VARIABLE).filter(|level| !level.is_empty()) {
        let Some(position) = LEVELS.iter().position(|level| level.0 == wanted) else {
            let names = Vec::from_iter(LEVELS.iter().map(|level| level.0)).join(", ");
            return Err(format!("{LEVEL_VARIABLE} must be one of {names}"));
        };
        for feature in LEVELS[position + 1..].iter().flat_map(|level| level.1) {
            processor.set(feature, "false").map_err(|error| error.to_string())?;
        }
    }
    processor.finish(settings::Flags::new(flags)).map_err(|error| error.to_string())
}
