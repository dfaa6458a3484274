//! What a module dwells on.
//!
//! A fault across functions shows only if a caller, its callee and the arguments all play their
//! parts. Functions that each draw their own statements seldom do, so a theme leans them all one way.

use super::Role;
use crate::generate::Generator;
use crate::sketch::Type;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Theme {
    #[default]
    Mixed,
    /// Throws that pass several landing pads.
    Exceptions,
    /// `noalias` parameters and loops. Each argument of a call is another cell.
    DistinctCells,
    /// One cell is passed for several parameters, by value too.
    SharedCells,
    /// Cells are left in holders, where other functions find them.
    Escapes,
    /// Loops that may never end, called from functions that must make progress.
    Progress,
}

impl Theme {
    /// Each is listed as often as it is to occur.
    pub(super) const SHARES: &[Theme] = &[
        Theme::Mixed,
        Theme::Mixed,
        Theme::Mixed,
        Theme::Mixed,
        Theme::Mixed,
        Theme::Exceptions,
        Theme::Exceptions,
        Theme::DistinctCells,
        Theme::DistinctCells,
        Theme::SharedCells,
        Theme::SharedCells,
        Theme::Escapes,
        Theme::Progress,
    ];

    /// The kinds of statement that most of its functions have.
    pub(super) fn statements(self) -> &'static [fn(&mut Generator)] {
        match self {
            Theme::Mixed => &[],
            Theme::Exceptions => &[Generator::try_block, Generator::throw_sometimes],
            Theme::DistinctCells => {
                &[Generator::walk_cell, Generator::with_chosen_cell, Generator::with_swapping_cells]
            }
            Theme::SharedCells => &[Generator::interleaved_accesses, Generator::load_from_cell],
            Theme::Escapes => {
                &[Generator::lend_cell, Generator::leave_cell, Generator::use_any_held_cell]
            }
            Theme::Progress => &[Generator::spin],
        }
    }

    /// The roles that most of its parameters have.
    pub(super) fn roles(self) -> &'static [Role] {
        const CELL: Role = Role::Plain(Type::Cell);
        match self {
            Theme::Mixed | Theme::Exceptions | Theme::Progress => &[],
            Theme::DistinctCells => &[CELL, CELL, CELL, Role::Plain(Type::View)],
            Theme::SharedCells => &[CELL, Role::ByValue],
            Theme::Escapes => &[CELL, CELL, CELL, Role::Plain(Type::Holder)],
        }
    }

    /// The choices for [`Plan::candour`](super::Plan::candour). What is declared need not be inferred.
    pub(super) fn candours(self) -> &'static [u32] {
        match self {
            Theme::SharedCells => &[0, 70, 95],
            Theme::Escapes => &[0],
            _ => &[0, 0, 25, 70],
        }
    }

    /// How often, in percent, a function keeps to its arguments and its own variables.
    pub(super) fn quiet_share(self) -> u32 {
        match self {
            Theme::DistinctCells | Theme::Progress => 85,
            Theme::Escapes => 20,
            _ => 50,
        }
    }

    /// How often, in percent, a pointer parameter of such a function is `noalias`.
    pub(super) fn noalias_share(self) -> u32 {
        match self {
            Theme::DistinctCells => 80,
            Theme::SharedCells | Theme::Escapes => 0,
            _ => 35,
        }
    }
}
