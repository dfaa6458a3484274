//! Reports as JSON. Numbers that may need more than 53 bits are strings.

use chrec::analysis::{
    Count, DependenceReport, Distance, Expression, FunctionReport, LoopReport, NoWrap, Range,
    ValueReport,
};
use serde::{Serialize, Serializer};

/// Pairs that are written as an object, in their order.
struct Object<'r, T>(Vec<(&'r str, T)>);

impl<T: Serialize> Serialize for Object<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

#[derive(Serialize)]
struct Module<'r> {
    functions: Vec<Function<'r>>,
}

#[derive(Serialize)]
struct Function<'r> {
    name: &'r str,
    values: Object<'r, &'r str>,
    ranges: Object<'r, Bounds>,
    no_wrap: Object<'r, Vec<&'static str>>,
    exit_values: Object<'r, &'r str>,
    loops: Vec<Loop<'r>>,
}

#[derive(Serialize)]
struct Bounds {
    unsigned: [String; 2],
    signed: [String; 2],
    trailing_zeros: u32,
}

#[derive(Serialize)]
struct Loop<'r> {
    header: &'r str,
    depth: u32,
    #[serde(flatten)]
    count: Counted<'r>,
    trip_multiple: String,
    exits: Object<'r, Counted<'r>>,
    invariance_depth: Object<'r, Option<u32>>,
    reductions: Object<'r, &'r str>,
    dependences: Option<Vec<Dependence<'r>>>,
}

#[derive(Serialize)]
struct Dependence<'r> {
    from: &'r str,
    to: &'r str,
    kind: &'static str,
    distance: Vec<Option<i64>>,
    direction: Vec<&'static str>,
    unknown_because: Option<String>,
}

#[derive(Serialize)]
struct Counted<'r> {
    backedge_count: Option<&'r str>,
    max_backedge_count: Option<String>,
    symbolic_max_backedge_count: Option<&'r str>,
    unknown_because: Option<&'r str>,
}

pub fn text(reports: &[FunctionReport]) -> serde_json::Result<String> {
    Ok(serde_json::to_string(&Module { functions: reports.iter().map(function).collect() })? + "\n")
}

fn function(report: &FunctionReport) -> Function<'_> {
    fn by_value<'r, T>(
        report: &'r FunctionReport,
        get: impl Fn(&'r ValueReport) -> Option<T>,
    ) -> Object<'r, T> {
        Object(
            report
                .values
                .iter()
                .filter_map(|value| Some((value.name.as_str(), get(value)?)))
                .collect(),
        )
    }
    let words =
        [(NoWrap::UNSIGNED, "nuw"), (NoWrap::SIGNED, "nsw"), (NoWrap::UNSIGNED_BY_SIGNED, "nusw")];
    let flags = |no_wrap: NoWrap| {
        words.iter().filter(|word| no_wrap.contains(word.0)).map(|word| word.1).collect()
    };
    Function {
        name: &report.name,
        values: by_value(report, |value| Some(value.expression.text.as_str())),
        ranges: by_value(report, |value| {
            (value.range != Range::full(value.range.width())).then(|| bounds(value.range))
        }),
        no_wrap: by_value(report, |value| {
            (!value.no_wrap.is_empty()).then(|| flags(value.no_wrap))
        }),
        exit_values: by_value(report, |value| value.exit_value.as_ref().map(expression)),
        loops: report.loops.iter().map(one_loop).collect(),
    }
}

fn expression(expression: &Expression) -> &str {
    &expression.text
}

fn bounds(Range { unsigned, signed, zeros }: Range) -> Bounds {
    Bounds {
        unsigned: [unsigned.0, unsigned.1].map(|bound| bound.unsigned().to_string()),
        signed: [signed.0, signed.1].map(|bound| bound.signed().to_string()),
        trailing_zeros: zeros,
    }
}

fn one_loop(report: &LoopReport) -> Loop<'_> {
    Loop {
        header: &report.header,
        depth: report.depth,
        count: counted(&report.count),
        trip_multiple: report.trip_multiple.to_string(),
        exits: Object(
            report.exits.iter().map(|(block, count)| (block.as_str(), counted(count))).collect(),
        ),
        invariance_depth: Object(
            report.invariance_depths.iter().map(|(phi, depth)| (phi.as_str(), *depth)).collect(),
        ),
        reductions: Object(report.reductions.iter().map(|(phi, kind)| (&**phi, &**kind)).collect()),
        dependences: (!report.has_too_many_accesses)
            .then(|| report.dependences.iter().map(dependence).collect()),
    }
}

fn dependence(report: &DependenceReport) -> Dependence<'_> {
    let direction = |distance: &Distance| match (distance.least, distance.greatest) {
        (Some(0), Some(0)) => "=",
        (Some(1..), _) => "<",
        (_, Some(..0)) => ">",
        (Some(0), _) => "<=",
        (_, Some(0)) => ">=",
        _ => "*",
    };
    Dependence {
        from: report.from.trim_start_matches('%'),
        to: report.to.trim_start_matches('%'),
        kind: report.kind.name(),
        distance: report.distances.iter().map(|distance| distance.exact()).collect(),
        direction: report.distances.iter().map(direction).collect(),
        unknown_because: report.unknown_because(),
    }
}

fn counted(count: &Count) -> Counted<'_> {
    Counted {
        backedge_count: count.exact.as_ref().ok().map(expression),
        max_backedge_count: count.max.map(|max| max.to_string()),
        symbolic_max_backedge_count: count.symbolic_max.as_ref().map(expression),
        unknown_because: count.exact.as_ref().err().map(|unknown| unknown.message.as_str()),
    }
}
