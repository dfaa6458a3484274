//! For how long the alias scopes of a body hold.
//!
//! A scope lasts from its declaration to the next time that the declaration runs. Here `%a` and
//! `%b` are apart within one iteration, but the store may write what the next iteration loads:
//!
//! ```llvm
//! loop:
//!   call void @llvm.experimental.noalias.scope.decl(metadata !1)
//!   %x = load i32, ptr %a, !alias.scope !1
//!   store i32 %x, ptr %b, !noalias !1
//! ```

use std::sync::Arc;

use chrec_ir::{Intrinsic, Op, Scope, Scopes};

use crate::{Flow, LoopId};

/// How often a scope starts anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Renewal {
    /// It is declared nowhere, or once outside all cycles.
    Never,
    /// It is declared once, and this is the innermost loop around that.
    EachIteration(LoopId),
    /// It is declared twice, or in a cycle that is no loop.
    Anywhere,
}

/// The renewal of each scope, by its number.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Declarations(Vec<Renewal>);

impl Declarations {
    pub(crate) fn of(flow: &Flow) -> Declarations {
        let body = &*flow.body;
        let count = body.header().scope_count as usize;
        if count == 0 {
            return Declarations::default();
        }
        let has_other_cycles = flow.has_irreducible_cycle();
        let mut renewals = vec![None; count];
        for value in body.all_instructions() {
            let data = body.get(value);
            let Some(declared) =
                data.scopes().filter(|_| data.op == Op::Intrinsic(Intrinsic::ScopeDeclaration))
            else {
                continue;
            };
            for scope in &declared.inside {
                let renewal = &mut renewals[scope.number as usize];
                *renewal = Some(match flow.loop_of(value) {
                    _ if renewal.is_some() || has_other_cycles => Renewal::Anywhere,
                    Some(id) => Renewal::EachIteration(id),
                    None => Renewal::Never,
                });
            }
        }
        Declarations(
            renewals.into_iter().map(|renewal| renewal.unwrap_or(Renewal::Never)).collect(),
        )
    }

    /// Those of `scopes` that never start anew, or only in a loop that `accepts` agrees to.
    pub(crate) fn filter(
        &self,
        scopes: &Arc<Scopes>,
        accepts: impl Fn(LoopId) -> bool,
    ) -> Option<Arc<Scopes>> {
        let lasts = |scope: &Scope| match self.0.get(scope.number as usize) {
            Some(Renewal::Never) => true,
            Some(&Renewal::EachIteration(id)) => accepts(id),
            Some(Renewal::Anywhere) | None => false,
        };
        if scopes.inside.iter().chain(&scopes.apart).all(lasts) {
            return Some(Arc::clone(scopes));
        }
        // An access is apart from another only if that holds for all its scopes of one domain. So
        // with one of them, all of that domain must go.
        let domains = scopes.inside.chunk_by(|one, next| one.domain == next.domain);
        let kept = Scopes {
            inside: domains.filter(|domain| domain.iter().all(lasts)).flatten().copied().collect(),
            apart: scopes.apart.iter().copied().filter(lasts).collect(),
        };
        (kept != Scopes::default()).then(|| Arc::new(kept))
    }
}
