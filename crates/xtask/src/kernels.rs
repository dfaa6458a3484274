//! `cargo xtask kernels`: how fast the kernels run after our pipeline and after LLVM's like one.
//!
//! Both start from the same front-end output and end in the same code generator, whose own
//! strength reduction is off.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::bench::geometric_mean;
use crate::process::output;
use crate::setup::{LLVM_DEFAULT, Setup, root};

/// No kernel may be slower than this, as a fraction of its speed after LLVM.
const LEAST_RATIO: f64 = 0.8;

#[derive(clap::Args)]
pub struct Options {
    /// Measure only the kernels whose names contain this
    #[arg(default_value = "")]
    filter: String,
    /// Arguments for `chrec opt`, such as "--max-unroll-count 2". Each use adds a column
    #[arg(long, value_name = "ARGUMENTS", allow_hyphen_values = true)]
    with: Vec<String>,
    /// How many turns each side gets; the fastest counts
    #[arg(long, value_name = "N", default_value = "200")]
    turns: std::num::NonZeroUsize,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(options: &Options) -> Result<()> {
    let chrec = options.setup.chrec("quick")?;
    let folder = folder()?;
    let driver = text(&folder.join("driver"));
    output("clang-22", &["-O2", &source("driver.c"), "-o", &driver], "")?;

    let variants: Vec<&str> =
        [""].into_iter().chain(options.with.iter().map(String::as_str)).collect();
    let mut ratios = vec![Vec::new(); variants.len()];
    println!(
        "{:24}{:>10}  speed after chrec, as a multiple {:?}",
        "kernel", "LLVM ns", options.with
    );
    for (language, raw) in raw_modules()? {
        let stem = |side: &str| folder.join(format!("{language}-{side}"));
        fs::write(stem("raw.ll"), &raw)?;
        let reference = output("opt-22", &["-S", &format!("-passes={LLVM_DEFAULT}")], &raw)?;
        let mut libraries = vec![build(stem("llvm"), &reference)?];
        for (column, variant) in variants.iter().enumerate() {
            let arguments: Vec<&str> =
                ["opt", "-"].into_iter().chain(variant.split_whitespace()).collect();
            libraries
                .push(build(stem(&format!("chrec{column}")), &output(&chrec, &arguments, &raw)?)?);
        }
        for name in kernel_names(&raw).filter(|name| name.contains(&options.filter)) {
            let times = time(&driver, name, options.turns.get(), &libraries)?;
            print!("{name:24}{:>10.0}", times[0]);
            for (time, ratios) in times[1..].iter().zip(&mut ratios) {
                ratios.push(times[0] / time);
                print!("{:>7.2}", times[0] / time);
            }
            println!();
        }
    }
    ensure!(!ratios[0].is_empty(), "no kernel's name contains `{}`", options.filter);
    let means: Vec<f64> = ratios.iter().map(|ratios| geometric_mean(ratios)).collect();
    let row: String = means.iter().map(|mean| format!("{mean:>7.2}")).collect();
    println!("{:34}{row}\nThe IR and the objects are in {}", "geometric mean", folder.display());
    ensure!(means[0] >= 1.0, "the kernels are slower than after LLVM");
    ensure!(ratios[0].iter().all(|&ratio| ratio >= LEAST_RATIO), "a kernel is below {LEAST_RATIO}");
    Ok(())
}

fn text(path: &Path) -> String {
    path.display().to_string()
}

fn source(name: &str) -> String {
    text(&root().join("test-data/kernels").join(name))
}

/// Where what is built goes.
pub fn folder() -> Result<PathBuf> {
    let folder = root().join("target/kernels");
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// The kernels of each language, as its front end emits them.
pub fn raw_modules() -> Result<[(&'static str, String); 2]> {
    Ok([("c", compile_c()?), ("rust", compile_rust()?)])
}

fn compile_c() -> Result<String> {
    let flags = "-O2 -Xclang -disable-llvm-passes -ffp-contract=off -fPIC -S -emit-llvm -o -";
    let path = source("kernels.c");
    output("clang-22", &flags.split(' ').chain([&*path]).collect::<Vec<_>>(), "")
}

/// Rust's loops only take shape after inlining, so LLVM does that and nothing else.
fn compile_rust() -> Result<String> {
    let flags = "--edition=2021 --crate-type=lib -O -Cno-prepopulate-passes -Cpanic=abort \
        -Ccodegen-units=1 --emit=llvm-ir=-";
    let path = source("kernels.rs");
    let raw = output("rustc", &flags.split(' ').chain([&*path]).collect::<Vec<_>>(), "")?;
    output("opt-22", &["-S", "-passes=cgscc(inline),globaldce", "-inline-threshold=5000"], &raw)
}

pub fn kernel_names(module: &str) -> impl Iterator<Item = &str> {
    let headers = module.lines().filter(|line| line.starts_with("define "));
    headers.filter_map(|line| Some(line.split_once("@kernel_")?.1.split_once('(')?.0))
}

/// Makes a shared library of `module`, and gives its path.
fn build(stem: PathBuf, module: &str) -> Result<String> {
    let [listing, object] = ["ll", "o"].map(|suffix| text(&stem.with_extension(suffix)));
    fs::write(&listing, module)?;
    let flags = "-O2 -disable-lsr -align-loops=64 -relocation-model=pic -filetype=obj -o";
    output("llc-22", &flags.split(' ').chain([&*object, &*listing]).collect::<Vec<_>>(), "")?;
    link(&object)
}

/// Makes a shared library of an object file, and gives its path.
pub fn link(object: &str) -> Result<String> {
    let library = text(&Path::new(object).with_extension("so"));
    // No kernel panics, so Rust's runtime can stay undefined.
    output("llvm-objcopy-22", &["--wildcard", "--weaken-symbol=_*", object], "")?;
    output("clang-22", &["-shared", object, "-o", &library], "")?;
    Ok(library)
}

/// The nanoseconds that a call takes in each library. All must give the same result.
fn time(driver: &str, name: &str, turns: usize, libraries: &[String]) -> Result<Vec<f64>> {
    let (symbol, turns) = (format!("kernel_{name}"), turns.to_string());
    let arguments: Vec<&str> =
        [&symbol, &turns].into_iter().chain(libraries).map(String::as_str).collect();
    let report = output(driver, &arguments, "")?;
    let lines: Option<Vec<(&str, &str)>> =
        report.lines().map(|line| line.split_once(' ')).collect();
    let lines = lines.context("the driver's report is garbled")?;
    ensure!(
        lines.iter().all(|line| line.0 == lines[0].0),
        "{name} gives another result after chrec"
    );
    lines.iter().map(|line| Ok(line.1.parse()?)).collect()
}
