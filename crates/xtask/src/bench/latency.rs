//! The time of one edit through the library, against the size of the module.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use chrec::{Pipeline, Session};
use plotters::prelude::*;

use super::Options;
use super::modules::{function, module};
use super::timing::{command, in_turns, percentile};
use crate::setup::LLVM_LOOPS;

const EDITS_PER_TURN: usize = 100;

/// A session whose `@f0` is replaced again and again.
struct Subject {
    session: Session,
    pipeline: Pipeline,
    /// The first version that the session has not seen.
    version: usize,
}

impl Subject {
    fn new(functions: usize) -> Result<Subject> {
        let mut session = Session::new(&module(functions));
        session.set_jobs(NonZeroUsize::MIN);
        session.check()?;
        Ok(Subject { session, pipeline: "loops".parse()?, version: functions })
    }

    fn next_version(&mut self, name: usize) -> String {
        self.version += 1;
        function(name, self.version)
    }

    /// From the function's new text to its result.
    fn replace(&mut self) -> Result<Duration> {
        let (text, start) = (self.next_version(0), Instant::now());
        self.session.define(&text)?;
        self.session.optimize_function("f0", &self.pipeline)?;
        Ok(start.elapsed())
    }

    /// The same for a function that is new, and then removing it.
    fn add_and_remove(&mut self) -> Result<Duration> {
        let (text, start) = (self.next_version(usize::MAX), Instant::now());
        let name = format!("f{}", usize::MAX);
        self.session.define(&text)?;
        self.session.optimize_function(&name, &self.pipeline)?;
        self.session.remove(&name)?;
        Ok(start.elapsed())
    }

    /// From the module's new text to the whole result.
    fn set_text(&mut self) -> Result<Duration> {
        let new = self.next_version(0);
        let text =
            self.session.text().replacen(self.session.source("f0").unwrap_or_default(), &new, 1);
        let start = Instant::now();
        self.session.set_text(&text);
        self.session.optimize(&self.pipeline)?;
        Ok(start.elapsed())
    }

    fn times(
        &mut self,
        count: usize,
        edit: fn(&mut Subject) -> Result<Duration>,
    ) -> Result<Vec<Duration>> {
        (0..count).map(|_| edit(self)).collect()
    }
}

/// The median processor time of `opt-22` on a module of so many functions. Load on the machine
/// stretches its long runs more than our short ones, so its wall time would flatter us.
fn llvm(turns: usize, functions: usize) -> Result<Duration> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(module(functions).as_bytes())?;
    let mut command = command("opt-22", &["-S", "-passes", LLVM_LOOPS]);
    command.arg(file.path());
    Ok(in_turns(turns, [command])?[0].cpu)
}

pub fn replace(options: &Options) -> Result<()> {
    const SIZES: [usize; 2] = [100, 100_000];
    /// LLVM's time for one function is lost in its start-up, so it gets this many.
    const LLVM_FUNCTIONS: u32 = 100;
    let mut subjects = [Subject::new(SIZES[0])?, Subject::new(SIZES[1])?];
    let (mut replaced, mut added, mut theirs) = ([vec![], vec![]], [vec![], vec![]], vec![]);
    for _ in 0..options.turns.get() {
        for (side, subject) in subjects.iter_mut().enumerate() {
            replaced[side].extend(subject.times(EDITS_PER_TURN, Subject::replace)?);
            added[side].extend(subject.times(EDITS_PER_TURN, Subject::add_and_remove)?);
        }
        theirs.push(llvm(1, LLVM_FUNCTIONS as usize)?.saturating_sub(llvm(1, 0)?) / LLVM_FUNCTIONS);
    }
    let theirs = percentile(theirs, 50);
    println!("opt-22 takes {theirs:.0?} for the function, without its start-up");
    for (name, times) in [("replace", replaced), ("add and remove", added)] {
        for (size, times) in SIZES.into_iter().zip(times) {
            let time = percentile(times, 50);
            println!(
                "  {name:14} among {size:6} functions {time:8.0?} {:5.1}x",
                theirs.div_duration_f64(time)
            );
        }
    }
    Ok(())
}

pub fn plot(options: &Options, output: &Path) -> Result<()> {
    let mut lines = [
        ("opt-22 on the whole module", RED, vec![]),
        ("set_text, then optimize", BLUE, vec![]),
        ("define, then optimize_function", BLACK, vec![]),
    ];
    for size in [10, 30, 100, 300, 1_000, 3_000] {
        let mut subject = Subject::new(size)?;
        let times = [
            llvm(options.turns.get(), size)?,
            percentile(subject.times(EDITS_PER_TURN, Subject::set_text)?, 50),
            percentile(subject.times(EDITS_PER_TURN, Subject::replace)?, 50),
        ];
        println!("{size:6} functions: {times:.2?}");
        for (line, time) in lines.iter_mut().zip(times) {
            line.2.push((size as f64, time.as_secs_f64() * 1e3));
        }
    }

    let page = SVGBackend::new(output, (720, 420)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .margin(24)
        .x_label_area_size(44)
        .y_label_area_size(64)
        .build_cartesian_2d((10.0..3_000.0).log_scale(), (0.05..50_000.0).log_scale())?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(("sans-serif", 15))
        .x_label_formatter(&f64::to_string)
        .y_label_formatter(&f64::to_string)
        .x_desc("functions in the module")
        .y_desc("milliseconds for one edit")
        .draw()?;
    for (label, color, points) in lines {
        let style = color.stroke_width(2);
        let drawn = chart.draw_series(LineSeries::new(points, style))?;
        drawn.label(label).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::UpperLeft).label_font(("sans-serif", 15));
    legend.background_style(WHITE).draw()?;
    Ok(page.present()?)
}
