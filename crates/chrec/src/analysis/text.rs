//! A report as text.

use std::fmt::{Display, Formatter, Result};

use super::{Count, FunctionReport, LoopReport, NoWrap, Range, ValueReport};

/// How many dependences of one loop are shown.
const MAX_DEPENDENCES: usize = 12;

impl Display for FunctionReport {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        writeln!(out, "function @{}", self.name.escape_debug())?;
        // Each loop's own values, after those that are in no loop.
        let mut groups = vec![Vec::new(); self.loops.len() + 1];
        let says_nothing = |value: &ValueReport| {
            value.expression.text.strip_prefix('%') == Some(&value.name)
                && value.range == Range::full(value.range.width())
        };
        for value in self.values.iter().filter(|value| !says_nothing(value)) {
            groups[self.blocks[value.block].innermost_loop.map_or(0, |position| position + 1)]
                .push(value);
        }
        groups[0].iter().try_for_each(|value| writeln!(out, "  {value}"))?;
        for (report, values) in self.loops.iter().zip(&groups[1..]) {
            let indent = "  ".repeat(report.depth.min(8) as usize);
            report.to_string().lines().try_for_each(|line| writeln!(out, "{indent}{line}"))?;
            values.iter().try_for_each(|value| writeln!(out, "{indent}  {value}"))?;
        }
        Ok(())
    }
}

impl Display for LoopReport {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        writeln!(out, "loop %{}, depth {}", self.header.escape_debug(), self.depth)?;
        writeln!(out, "  back edges: {}", self.count)?;
        if self.trip_multiple > 1
            && self.count.exact.as_ref().is_ok_and(|count| count.constant.is_none())
        {
            writeln!(out, "  trips are a multiple of {}", self.trip_multiple)?;
        }
        for (block, count) in self.exits.iter().filter(|_| self.exits.len() > 1) {
            writeln!(out, "  exit at %{}: {count}", block.escape_debug())?;
        }
        for (phi, depth) in
            self.invariance_depths.iter().filter_map(|(phi, depth)| Some((phi, (*depth)?)))
        {
            writeln!(out, "  invariance depth of %{}: {depth}", phi.escape_debug())?;
        }
        for (phi, kind) in &self.reductions {
            writeln!(out, "  reduction %{}: {kind}", phi.escape_debug())?;
        }
        let lines = self.dependence_lines();
        lines.iter().take(MAX_DEPENDENCES).try_for_each(|line| writeln!(out, "  {line}"))?;
        if lines.len() > MAX_DEPENDENCES {
            writeln!(out, "  and {} more dependences", lines.len() - MAX_DEPENDENCES)?;
        }
        Ok(())
    }
}

impl LoopReport {
    /// A line for each dependence that lies in no inner loop. A pair of which nothing is known has one.
    pub fn dependence_lines(&self) -> Vec<String> {
        if self.has_too_many_accesses {
            return vec!["its nest has too many accesses to look for dependences".to_owned()];
        }
        let (mut lines, mut last) = (Vec::new(), None);
        for own in self.dependences.iter().filter(|own| own.distances.len() == self.depth as usize)
        {
            if own.obstacle.is_none() || last != Some((&own.to, &own.from)) {
                lines.push(own.to_string());
            }
            last = own.obstacle.map(|_| (&own.from, &own.to));
        }
        lines
    }
}

impl Display for Count {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match &self.exact {
            Ok(count) if count.constant.is_some() => return out.write_str(&count.text),
            Ok(count) => out.write_str(&count.text)?,
            Err(unknown) => write!(out, "unknown, because {}", unknown.message)?,
        }
        if let Some(bound) = self
            .symbolic_max
            .as_ref()
            .filter(|bound| self.exact.is_err() && bound.constant.is_none())
        {
            write!(out, "; at most {}", bound.text)?;
        }
        self.max.iter().try_for_each(|max| write!(out, "; at most {max}"))
    }
}

impl Display for ValueReport {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        write!(out, "%{} = {}", self.name.escape_debug(), self.expression.text)?;
        for (flag, word) in [
            (NoWrap::UNSIGNED, "nuw"),
            (NoWrap::SIGNED, "nsw"),
            (NoWrap::UNSIGNED_BY_SIGNED, "nusw"),
        ] {
            if self.no_wrap.contains(flag)
                && (word != "nusw" || !self.no_wrap.contains(NoWrap::UNSIGNED))
            {
                write!(out, " {word}")?;
            }
        }
        if self.expression.constant.is_some() {
            return Ok(());
        }
        let Range { unsigned, signed, zeros } = self.range;
        let any = Range::full(self.range.width());
        let is_rounded = |bounds: (_, super::Int), all: (_, super::Int)| {
            bounds.0 == all.0 && (all.1 - bounds.1).unsigned() >> zeros.min(127) == 0
        };
        if unsigned != signed && !is_rounded(unsigned, any.unsigned) {
            write!(out, "; unsigned {}..={}", unsigned.0.unsigned(), unsigned.1.unsigned())?;
        }
        if !is_rounded(signed, any.signed) {
            write!(
                out,
                "; {} {}..={}",
                if unsigned == signed { "in" } else { "signed" },
                signed.0.signed(),
                signed.1.signed()
            )?;
        }
        if (1..self.range.width()).contains(&zeros) {
            write!(out, "; a multiple of {}", 1_u128 << zeros)?;
        }
        self.exit_value.iter().try_for_each(|last| write!(out, "; ends as {}", last.text))
    }
}
