//! `chrec analyze`

#[derive(clap::Args)]
pub struct Options {}

pub fn run(_: &Options, _: Option<std::num::NonZeroUsize>) -> anyhow::Result<()> {
    anyhow::bail!("not written yet")
}
