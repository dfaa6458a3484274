//! Reports as a Graphviz graph: a box for each function, and one inside it for each loop.

use std::fmt::{Result, Write};

use chrec::analysis::FunctionReport;

pub fn write(reports: &[FunctionReport], out: &mut String) -> Result {
    writeln!(out, "digraph chrec {{\n  node [shape=box];")?;
    for (function, report) in reports.iter().enumerate() {
        let mut groups = vec![Vec::new(); report.loops.len() + 1];
        for (position, block) in report.blocks.iter().enumerate() {
            groups[block.innermost_loop.map_or(0, |innermost| innermost + 1)].push(position);
        }
        let labels = report
            .loops
            .iter()
            .map(|one| (one.depth + 1, format!("loop %{}: {}", one.header, one.count)));
        let mut open = 0;
        for (cluster, ((depth, label), blocks)) in
            [(1, format!("@{}", report.name))].into_iter().chain(labels).zip(groups).enumerate()
        {
            (depth..=open).try_for_each(|_| writeln!(out, "  }}"))?;
            open = depth;
            writeln!(
                out,
                "  subgraph cluster_{function}_{cluster} {{\n    label={};",
                quoted(&label)
            )?;
            for block in blocks {
                writeln!(
                    out,
                    "    b{function}_{block} [label={}];",
                    quoted(&format!("%{}", report.blocks[block].name))
                )?;
            }
        }
        (0..open).try_for_each(|_| writeln!(out, "  }}"))?;
        for (from, block) in report.blocks.iter().enumerate() {
            block
                .successors
                .iter()
                .try_for_each(|to| writeln!(out, "  b{function}_{from} -> b{function}_{to};"))?;
        }
    }
    writeln!(out, "}}")
}

/// Graphviz reads escapes and HTML entities in a label, so both are written as entities.
fn quoted(text: &str) -> String {
    let escape = |character: char| match character {
        '\\' => "\\\\".to_owned(),
        '"' | '&' => format!("&#{};", u32::from(character)),
        _ if character.is_control() => character.escape_default().to_string().replace('\\', "\\\\"),
        _ => character.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
