//! The dominator tree, held against the definition of dominance.

use chrec_ir::{BlockId, Cfg, DominatorTree, Id};

use crate::Function;

fn graph(blocks: usize, edges: &[(usize, usize)]) -> Cfg {
    Cfg::from_edges(blocks, edges.iter().map(|&(from, to)| (BlockId::at(from), BlockId::at(to))))
}

/// Whether a path from the entry reaches each block without passing through `avoided`.
fn reached_without(cfg: &Cfg, avoided: Option<BlockId>) -> Vec<bool> {
    let mut reached = vec![false; cfg.block_count()];
    let mut pending = vec![BlockId::at(0)];
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && !std::mem::replace(&mut reached[block.index()], true) {
            pending.extend(cfg.successors(block));
        }
    }
    reached
}

/// One block dominates another if taking it away cuts the other off from the entry.
#[track_caller]
fn assert_meets_the_definition(cfg: &Cfg) {
    let tree = DominatorTree::of(cfg);
    let reachable = reached_without(cfg, None);
    for above in cfg.blocks() {
        assert_eq!(tree.is_reachable(above), reachable[above.index()], "{cfg:?}");
        let still_reached = reached_without(cfg, Some(above));
        for below in cfg.blocks() {
            let dominates = reachable[below.index()] && !still_reached[below.index()];
            assert_eq!(tree.dominates(above, below), dominates, "{above:?} {below:?} {cfg:?}");
            if reachable[below.index()] {
                assert_eq!(tree.ancestors(below).any(|block| block == above), dominates);
            }
            if dominates {
                assert!(tree.rank(above) <= tree.rank(below));
                assert!(tree.position(above) <= tree.position(below));
            }
        }
    }
}

#[test]
fn every_graph_of_four_blocks_meets_the_definition() {
    // Nothing may branch to the entry.
    let possible: Vec<_> = (0..4).flat_map(|from| (1..4).map(move |to| (from, to))).collect();
    for chosen in 0..1_u32 << possible.len() {
        let positions = (0..possible.len()).filter(|position| chosen >> position & 1 == 1);
        let edges: Vec<_> = positions.map(|position| possible[position]).collect();
        assert_meets_the_definition(&graph(4, &edges));
    }
}

#[test]
fn random_graphs_meet_the_definition() {
    for seed in 0..500 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let blocks = rng.usize(2..60);
        // Mostly a chain, so that the tree is deep and the search has paths to compress.
        let mut edges: Vec<_> = (1..blocks).map(|to| (to - 1, to)).collect();
        edges.retain(|_| rng.u8(..10) > 0);
        for _ in 0..rng.usize(..blocks) {
            edges.push((rng.usize(..blocks), rng.usize(1..blocks)));
        }
        assert_meets_the_definition(&graph(blocks, &edges));
    }
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    const BLOCKS: usize = 200_000;
    let forward = (1..BLOCKS).map(|to| (to - 1, to));
    let edges: Vec<_> = forward.chain((2..BLOCKS).map(|from| (from, 1))).collect();
    let tree = DominatorTree::of(&graph(BLOCKS, &edges));
    assert_eq!(tree.ancestors(BlockId::at(BLOCKS - 1)).count(), BLOCKS);
}

#[test]
fn an_edge_dominates_only_if_it_is_the_one_way_in() {
    let [entry, first, second, third] = [0, 1, 2, 3].map(BlockId::at);
    let cfg = graph(4, &[(0, 1), (0, 2), (1, 1), (1, 2), (2, 3), (2, 3)]);
    let tree = DominatorTree::of(&cfg);
    assert!(tree.edge_dominates(&cfg, entry, first, first), "a back edge is no way in");
    assert!(!tree.edge_dominates(&cfg, entry, second, third), "there is a way round it");
    assert!(!tree.edge_dominates(&cfg, second, third, third), "there are two such edges");
}

#[test]
fn the_result_of_an_invoke_is_available_only_where_it_has_returned() {
    let function = Function::read(
        "define i8 @f(ptr %callee) personality ptr null {
           %result = invoke i8 %callee() to label %returned unwind label %thrown
         returned:
           %use = add i8 %result, 1
           ret i8 %use
         thrown:
           %pad = landingpad i8 cleanup
           ret i8 %pad
         }",
    );
    let tree = DominatorTree::of(function.body().cfg());
    let is_available =
        |value, at| tree.is_available(function.body(), function.value(value), function.value(at));
    assert!(is_available("result", "use") && is_available("callee", "pad"));
    assert!(!is_available("result", "pad") && !is_available("use", "use"));
}
