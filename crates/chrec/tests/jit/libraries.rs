//! Calls between compiled code and a shared library, which the system's C compiler builds.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use chrec::jit::Jit;

use crate::{assert_mentions, call, trap};

const LIBRARY: &str = "
typedef short Lanes __attribute__((vector_size(16)));
Lanes native_twice(Lanes lanes) { return lanes + lanes; }
void *native_pointer(void) { return native_twice; }
long native_variable = 17;

#ifdef __x86_64__
typedef struct { long a, b, c; } Plain;
typedef struct __attribute__((aligned(16))) { long a, b, c; } Aligned;
#define WINDOWS __attribute__((ms_abi))

long native_sum(Plain first, Aligned second) { return first.c + second.a + 10 * second.c; }
long native_calls_sum(long (*sum)(Plain, Aligned)) { return sum((Plain){1, 2, 3}, (Aligned){4, 5, 6}); }
WINDOWS long native_windows(long a, double b, long c, long d, long e) { return a + 2 * b + 3 * c + 4 * d + 5 * e; }
long native_calls_windows(long (WINDOWS *f)(long, double, long, long, long)) { return f(1, 2, 3, 4, 5); }
#else
typedef struct { float x, y, z; } Point;
typedef struct { long a, b, c; } Large;

// The pair skips a register, and the third point and the last float find none.
Large native_sum(long a, __int128 b, Point c, Point d, Point e, float f) {
  return (Large){0, 0, a + (long)(b >> 64) + (long)(c.x + d.y + e.x + 10 * e.z + 100 * f)};
}
long native_calls_sum(Large (*sum)(long, __int128, Point, Point, Point, float)) {
  Point point = {1, 2, 3};
  return sum(1, (__int128)2 << 64, point, point, point, 4).c;
}
#endif
";

#[cfg(target_arch = "aarch64")]
const OWN_ABI: &str = "
declare void @native_sum(ptr sret([3 x i64]), i64, i128, [3 x float], [3 x float], [3 x float], float)
declare i64 @native_calls_sum(ptr)
define void @own_sum(ptr sret([3 x i64]) %r, i64 %a, i128 %b, [3 x float] %c, [3 x float] %d, [3 x float] %e, float %f) {
  call void @native_sum(ptr sret([3 x i64]) %r, i64 %a, i128 %b, [3 x float] %c, [3 x float] %d, [3 x float] %e, float %f)
  ret void }
define i64 @aligned() { %r = call i64 @native_calls_sum(ptr @own_sum)  ret i64 %r }
";

#[cfg(target_arch = "x86_64")]
const OWN_ABI: &str = "
%Three = type { i64, i64, i64 }
@first = constant %Three { i64 1, i64 2, i64 3 }
@second = constant %Three { i64 4, i64 5, i64 6 }, align 16
declare i64 @native_sum(ptr byval(%Three) align 8, ptr byval(%Three) align 16)
declare i64 @native_calls_sum(ptr)
declare win64cc i64 @native_windows(i64, double, i64, i64, i64)
declare i64 @native_calls_windows(ptr)

define i64 @own_sum(ptr byval(%Three) align 8 %a, ptr byval(%Three) align 16 %b) {
  %r = call i64 @native_sum(ptr byval(%Three) align 8 %a, ptr byval(%Three) align 16 %b)  ret i64 %r }
define i64 @aligned() { %r = call i64 @native_calls_sum(ptr @own_sum)  ret i64 %r }

define win64cc i64 @own_windows(i64 %a, double %b, i64 %c, i64 %d, i64 %e) {
  %r = call win64cc i64 @native_windows(i64 %a, double %b, i64 %c, i64 %d, i64 %e)  ret i64 %r }
define i64 @windows() { %r = call i64 @native_calls_windows(ptr @own_windows)  ret i64 %r }
";

const MODULE: &str = r#"
@native_variable = external global i64
declare <8 x i16> @native_twice(<8 x i16>)
declare ptr @native_pointer()

define i16 @vector() {
  %v = call <8 x i16> @native_twice(<8 x i16> <i16 0, i16 1, i16 2, i16 3, i16 4, i16 5, i16 6, i16 7>)
  %r = extractelement <8 x i16> %v, i32 7  ret i16 %r }
define i64 @variable() { %r = load i64, ptr @native_variable  ret i64 %r }

define swiftcc i64 @own_swift(ptr swiftself) { ret i64 5 }
define i64 @swift_through(ptr %f) { %r = call swiftcc i64 %f(ptr swiftself null)  ret i64 %r }
define i64 @swift_to_native() { %f = call ptr @native_pointer()  %r = call i64 @swift_through(ptr %f)  ret i64 %r }
"#;

static PATH: LazyLock<PathBuf> = LazyLock::new(|| {
    let [source, library] =
        ["native.c", "native.so"].map(|name| Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
    std::fs::write(&source, LIBRARY).unwrap();
    // Under an emulator, Cargo has been told of a compiler for the processor.
    let processor = std::env::consts::ARCH.to_uppercase();
    let setting =
        |name| std::env::var(format!("CARGO_TARGET_{processor}_UNKNOWN_LINUX_GNU_{name}"));
    let flags = setting("RUSTFLAGS").unwrap_or_default();
    let status = Command::new(setting("LINKER").unwrap_or("cc".into()))
        .args(flags.split_whitespace().filter_map(|flag| flag.strip_prefix("-Clink-arg=")))
        .args(["-O2", "-shared", "-fPIC", "-o"])
        .args([&library, &source])
        .status();
    assert!(status.unwrap().success());
    library
});

#[test]
fn both_sides_agree_on_where_arguments_go() {
    let mut jit = Jit::new(&[MODULE, OWN_ABI].concat());
    assert_mentions(trap(&mut jit, "aligned", &[]), &["@native_calls_sum is not defined"]);
    assert_mentions(jit.call("variable", &[]), &["@native_variable is not defined"]);
    jit.load_library(&*PATH).unwrap();
    assert_eq!(["vector", "variable"].map(|name| call(&mut jit, name, &[])), [14, 17]);
    match cfg!(target_arch = "x86_64") {
        true => assert_eq!(["aligned", "windows"].map(|name| call(&mut jit, name, &[])), [67, 55]),
        false => assert_eq!(call(&mut jit, "aligned", &[]), 437),
    }
}

#[test]
fn what_they_would_not_agree_on_is_refused() {
    for (header, result, arguments, culprit) in [
        ("swiftcc i64 @native_sum()", "swiftcc i64", "", "`swiftcc`"),
        ("tailcc i64 @native_sum()", "tailcc i64", "", "`tailcc`"),
        ("i64 @native_sum(ptr nest)", "i64", "ptr nest null", "`nest`"),
        ("i64 @native_sum(<4 x i64>)", "i64", "<4 x i64> zeroinitializer", "<4 x i64>"),
        (
            "i64 @native_sum(ptr byval(i64) align 32)",
            "i64",
            "ptr byval(i64) align 32 @g",
            "aligned to over 16",
        ),
    ] {
        let mut jit = Jit::new(&format!(
            "@g = global i64 0  declare {header}
             define i64 @f() {{ %r = call {result} @native_sum({arguments})  ret i64 %r }}"
        ));
        jit.load_library(&*PATH).unwrap();
        assert_mentions(trap(&mut jit, "f", &[]), &["cannot", "@native_sum", culprit]);
    }

    let mut jit = Jit::new(MODULE);
    jit.load_library(&*PATH).unwrap();
    let own = jit.address("own_swift").unwrap() as i128;
    assert_eq!(call(&mut jit, "swift_through", &[own]), 5);
    assert_mentions(
        trap(&mut jit, "swift_to_native", &[]),
        &["cannot", "`swiftcc` towards native code"],
    );
}

#[test]
fn a_library_does_not_lead_around_the_stand_ins() {
    let mut jit = Jit::new(
        "declare void @exit(i32)  define void @f() { call void @exit(i32 3)  unreachable }",
    );
    jit.load_library("libm.so.6").unwrap();
    assert_mentions(trap(&mut jit, "f", &[]), &["not enabled"]);
    jit.enable_libc().unwrap();
    assert_eq!(trap(&mut jit, "f", &[]), chrec::jit::TrapKind::Exited(3));
}
