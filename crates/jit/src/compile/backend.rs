//! Runs Cranelift's back end on a function, with its blocks in the order in which they were made.
//!
//! Cranelift's own driver would lay them out in some reverse postorder. That tears loops apart, and
//! its register allocator takes all that lies between a header and a latch for a loop. But the back
//! end asks the dominator tree for nothing except that order. So it is given the tree of a stand-in
//! function whose blocks form one chain.

use cranelift_codegen::CompiledCode;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::dominator_tree::DominatorTree;
use cranelift_codegen::entity::EntitySet;
use cranelift_codegen::flowgraph::ControlFlowGraph;
use cranelift_codegen::ir::{Block, Function, InstBuilder};
use cranelift_frontend::FunctionBuilderContext;

use super::isa;
use crate::compiled::{Supported, refuse};
use crate::translate::outgoing_slot;

/// The tables, which serve one function after another.
pub(super) struct Backend {
    /// What is to be compiled. Each block must come after its dominators.
    pub(super) function: Function,
    pub(super) tables: FunctionBuilderContext,
    chain: Function,
    graph: ControlFlowGraph,
    order: DominatorTree,
    allocator: regalloc2::Ctx,
}

impl Backend {
    pub(super) fn new() -> Backend {
        Backend {
            function: Function::new(),
            tables: FunctionBuilderContext::new(),
            chain: Function::new(),
            graph: ControlFlowGraph::new(),
            order: DominatorTree::new(),
            allocator: regalloc2::Ctx::default(),
        }
    }

    pub(super) fn generate(&mut self, wants_text: bool) -> Supported<CompiledCode> {
        let (_span, isa) = (tracing::debug_span!("cranelift").entered(), isa()?);
        if cfg!(debug_assertions)
            && let Err(errors) = cranelift_codegen::verify_function(&self.function, &**isa)
        {
            panic!("Cranelift's IR is not well formed: {errors}");
        }
        crate::host::backend::adapt(&mut self.function);
        self.keep_order();
        let code = isa.compile_function(
            &self.function,
            &self.order,
            &mut self.allocator,
            wants_text,
            &mut ControlPlane::default(),
        );
        let code = code
            .or_else(|error| refuse(format!("code that Cranelift refuses ({error})")))?
            .apply_params(&self.function.params);
        let frame = code.buffer.frame_layout().expect("every function has a frame");
        assert_eq!(
            frame.stackslots[outgoing_slot()].offset,
            0,
            "arguments lie at the stack pointer"
        );
        Ok(code)
    }

    fn keep_order(&mut self) {
        let reachable = reachable(&self.function);
        self.chain.clear();
        for _ in 0..self.function.dfg.num_blocks() {
            self.chain.dfg.make_block();
        }
        let mut cursor = FuncCursor::new(&mut self.chain);
        for block in self.function.layout.blocks().filter(|&block| reachable.contains(block)) {
            if cursor.current_block().is_some() {
                cursor.ins().jump(block, &[]);
            }
            cursor.insert_block(block);
        }
        cursor.ins().return_(&[]);
        self.graph.compute(&self.chain);
        self.order.compute(&self.chain, &self.graph);
    }
}

fn reachable(function: &Function) -> EntitySet<Block> {
    let (mut reached, mut work) = (EntitySet::new(), Vec::from_iter(function.layout.entry_block()));
    while let Some(block) = work.pop() {
        if reached.insert(block) {
            work.extend(function.block_successors(block));
        }
    }
    reached
}
