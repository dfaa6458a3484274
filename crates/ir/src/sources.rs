//! The functions whose text a body comes from.
//!
//! At first that is one function. Each call whose callee's code is moved in adds a *frame*. The
//! values and blocks of all frames are numbered on from one another, so an [`Origin`](crate::Origin)
//! names one of them by a single id, however deep the calls were.

use std::ops::Range;
use std::sync::Arc;

use crate::{
    Annotations, BlockId, Body, BuiltBody, BuiltItem, Id, Origins, Symbols, Table, ValueId,
};

/// A function definition, as it was read.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceFunction {
    /// Its code.
    pub body: Arc<Body>,
    /// The names of the globals that it uses.
    pub symbols: Arc<Symbols>,
    /// Its own names and its debug information.
    pub annotations: Annotations,
    /// How it has come into the module.
    pub provider: Provider,
}

/// The two ways to give a module a function.
#[derive(Debug, PartialEq, Eq)]
pub enum Provider {
    /// As text. This says where each parameter and instruction stands in that.
    Text(Table<ValueId, Range<u32>>),
    /// As a front end has built it.
    Builder(Arc<BuiltItem>),
}

impl SourceFunction {
    /// Where a parameter or an instruction stands in its text.
    pub fn range(&self, value: ValueId) -> Option<Range<u32>> {
        let ranges = match &self.provider {
            Provider::Text(ranges) => ranges,
            Provider::Builder(item) => item.ranges(),
        };
        ranges.get(value).cloned()
    }

    /// Its code as it was built, unless it was read from text.
    pub fn built(&self) -> Option<&BuiltBody> {
        if let Provider::Builder(item) = &self.provider { item.body() } else { None }
    }

    /// Its name, with the `@`.
    pub fn name(&self) -> &str {
        self.annotations.get(self.annotations.header.name)
    }
}

/// One function's part in a body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The function.
    pub function: Arc<SourceFunction>,
    /// Where its ids begin.
    pub start: Offsets,
    /// The call that it stands in for. The first frame has none.
    pub call: Option<ValueId>,
}

/// A number of values and of blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Offsets {
    /// The values.
    pub values: u32,
    /// The blocks.
    pub blocks: u32,
}

impl Offsets {
    /// `value`, numbered on from here.
    #[inline]
    pub fn value(self, value: ValueId) -> ValueId {
        ValueId::at(self.values as usize + value.index())
    }

    /// `block`, numbered on from here.
    #[inline]
    pub fn block(self, block: BlockId) -> BlockId {
        BlockId::at(self.blocks as usize + block.index())
    }

    /// Where the ids go on after those of `body`.
    pub fn after(self, body: &Body) -> Offsets {
        Offsets {
            values: self.values + body.value_count() as u32,
            blocks: self.blocks + body.block_count() as u32,
        }
    }
}

/// The frames of a body, each after the one that holds its call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sources {
    frames: Vec<Frame>,
    end: Offsets,
}

impl Sources {
    /// Those of a function that holds only its own code.
    pub fn of(function: Arc<SourceFunction>) -> Sources {
        let (start, end) = (Offsets::default(), Offsets::default().after(&function.body));
        Sources { frames: vec![Frame { function, start, call: None }], end }
    }

    /// The function that the body is.
    #[inline]
    pub fn function(&self) -> &Arc<SourceFunction> {
        &self.frames[0].function
    }

    /// All frames.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Adds the frames of a callee whose code stands in for `call`, and gives where its ids begin.
    pub fn append(&mut self, callee: &Sources, call: Option<ValueId>) -> Offsets {
        let base = self.end;
        let moved = |by: Offsets| Offsets {
            values: base.values + by.values,
            blocks: base.blocks + by.blocks,
        };
        self.frames.extend(callee.frames.iter().enumerate().map(|(position, frame)| Frame {
            function: Arc::clone(&frame.function),
            start: moved(frame.start),
            call: if position == 0 { call } else { frame.call.map(|inner| base.value(inner)) },
        }));
        self.end = moved(callee.end);
        base
    }

    /// Drops the frames of which nothing is left in `body`, and renumbers its origins to match.
    /// Otherwise a function that calls another twice, and folds to a constant, would double them.
    pub fn drop_unused_frames(&mut self, body: &Body, origins: &mut Origins) {
        let mut is_used = vec![false; self.frames.len()];
        is_used[0] = true;
        for source in body.all_instructions().filter_map(|value| origins.value(value).source) {
            is_used[self.frame_of(source)] = true;
        }
        for (position, frame) in self.frames.iter().enumerate().rev() {
            if let Some(call) = frame.call.filter(|_| is_used[position]) {
                is_used[self.frame_of(call)] = true;
            }
        }
        if is_used.iter().all(|&is_used| is_used) {
            return;
        }
        let mut end = Offsets::default();
        let place = |(frame, is_used): (&Frame, bool)| {
            let start = end;
            is_used.then(|| end = start.after(&frame.function.body)).map(|()| start)
        };
        let starts: Vec<Option<Offsets>> = self.frames.iter().zip(is_used).map(place).collect();
        let value = |old: ValueId| Some(starts[self.frame_of(old)]?.value(self.locate(old).1));
        let block =
            |old: BlockId| Some(starts[self.frame_of_block(old)]?.block(self.locate_block(old).1));
        origins.renumber_sources(value, block);
        let moved = |(frame, start): (&Frame, &Option<Offsets>)| {
            Some(Frame {
                function: Arc::clone(&frame.function),
                start: (*start)?,
                call: frame.call.and_then(value),
            })
        };
        *self =
            Sources { frames: self.frames.iter().zip(&starts).filter_map(moved).collect(), end };
    }

    /// The position of the frame that holds `block`.
    #[inline]
    pub fn frame_of_block(&self, block: BlockId) -> usize {
        self.frames[1..].partition_point(|frame| frame.start.blocks as usize <= block.index())
    }

    /// The position of the frame that holds `value`.
    #[inline]
    pub fn frame_of(&self, value: ValueId) -> usize {
        self.frames[1..].partition_point(|frame| frame.start.values as usize <= value.index())
    }

    /// The frame that holds `value`, and the id that it has in that frame's function.
    #[inline]
    pub fn locate(&self, value: ValueId) -> (&Frame, ValueId) {
        let frame = &self.frames[self.frame_of(value)];
        (frame, ValueId::at(value.index() - frame.start.values as usize))
    }

    /// The same for a block.
    #[inline]
    pub fn locate_block(&self, block: BlockId) -> (&Frame, BlockId) {
        let frame = &self.frames[self.frame_of_block(block)];
        (frame, BlockId::at(block.index() - frame.start.blocks as usize))
    }

    /// Whether `value` is the function's own, and no callee's.
    #[inline]
    pub fn is_own(&self, value: ValueId) -> bool {
        value.index() < self.function().body.value_count()
    }

    /// Whether `block` is the function's own, and no callee's.
    #[inline]
    pub fn is_own_block(&self, block: BlockId) -> bool {
        block.index() < self.function().body.block_count()
    }

    /// The name that `value` has in its text.
    #[inline]
    pub fn value_name(&self, value: ValueId) -> &str {
        let (frame, own) = self.locate(value);
        frame.function.annotations.value_name(own)
    }

    /// The name that `block` has in its text.
    #[inline]
    pub fn block_name(&self, block: BlockId) -> &str {
        let (frame, own) = self.locate_block(block);
        frame.function.annotations.block_name(own)
    }

    /// The block that held `value`.
    pub fn block_of(&self, value: ValueId) -> Option<BlockId> {
        let (frame, own) = self.locate(value);
        Some(frame.start.block(frame.function.body.block_of(own)?))
    }
}
