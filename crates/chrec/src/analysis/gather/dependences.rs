//! Asks the dependence queries about one nest.

use chrec_analysis::{Code, LoopId};
use chrec_dependence::{Access, DependenceKind, Distance, accesses, dependences, reductions};
use chrec_ir::{Op, Type, ValueId};
use rustc_hash::FxHashMap;
use salsa::Database;

use super::View;
use crate::analysis::{DependenceReport, LoopReport};
use crate::plain_name;

impl<'db> View<'_, 'db> {
    fn bytes_of(&self, instruction: ValueId) -> std::ops::Range<usize> {
        let range = self.value(instruction).source.and_then(|own| self.source.range(own));
        range.map_or(0..0, |range| range.start as usize..range.end as usize)
    }

    /// Adds the reductions of a loop, and those of its nest's dependences that lie in it.
    pub(super) fn add_dependences(
        &self,
        db: &'db dyn Database,
        nest: Code<'db>,
        id: LoopId,
        report: &mut LoopReport,
    ) {
        for reduction in reductions(db, nest, id) {
            if let Some(phi) = self.value(reduction.phi).as_kept() {
                let name = plain_name(self.source.annotations.value_name(phi));
                report.reductions.push((name, reduction.kind.to_string()));
            }
        }
        let loops = &self.analysis.flow.loops;
        let outermost = loops.ancestors(Some(id)).last().unwrap_or(id);
        let Some(found) = dependences(db, nest, outermost) else {
            report.has_too_many_accesses = true;
            return;
        };
        // A nest that only reads may have any number of accesses, and of loops that would go through them.
        if found.known.is_empty() && found.unknown.is_empty() {
            return;
        }
        let inside: FxHashMap<ValueId, (&Access<'db>, String)> = accesses(db, nest, outermost)
            .iter()
            .filter(|access| loops.contains(id, access.block))
            .map(|access| (access.value, (access, self.access_name(access.value))))
            .collect();

        let mut add = |from: ValueId, to: ValueId, distances: Option<&[Distance]>, obstacle| {
            let (Some(from), Some(to)) = (inside.get(&from), inside.get(&to)) else { return };
            let around = loops.ancestors(loops.innermost(from.0.block));
            let common = around.filter(|&own| loops.contains(own, to.0.block)).count();
            report.dependences.push(DependenceReport {
                from: from.1.clone(),
                to: to.1.clone(),
                kind: DependenceKind::of(from.0, to.0),
                distances: distances.map_or(vec![Distance::default(); common], <[_]>::to_vec),
                obstacle,
                ranges: [from.0.value, to.0.value].map(|access| self.bytes_of(access)),
            });
        };
        for known in &found.known {
            add(known.from, known.to, Some(&known.distances), None);
        }
        for unknown in &found.unknown {
            add(unknown.first, unknown.second, None, Some(unknown.obstacle));
            if unknown.first != unknown.second {
                add(unknown.second, unknown.first, None, Some(unknown.obstacle));
            }
        }
    }

    fn access_name(&self, access: ValueId) -> String {
        let data = self.analysis.body().get(access);
        let (words, named) = match data.op {
            _ if *data.ty != Type::Void => ("", access),
            Op::Store => ("store to ", data.operands[1]),
            Op::Intrinsic(intrinsic) => return format!("call of llvm.{}", intrinsic.keyword()),
            op if op.has_callee() => ("call of ", data.operands[0]),
            _ => return "fence".to_owned(),
        };
        let mut name = words.to_owned();
        self.write_value(named, &mut name);
        name
    }
}
