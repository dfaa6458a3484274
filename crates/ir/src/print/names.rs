//! Chooses a name for every value and block.
//!
//! What survives keeps its name. Numbers must rise through the text, so a numbered value that
//! has moved out of order gets a word in front: `%12` becomes `%v12`.

use la_arena::IdxRange;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Printing;
use crate::{BlockId, OriginRef, Table, Type, ValueId};

pub(super) struct Names<'a> {
    values: Table<ValueId, Name<'a>>,
    blocks: Table<BlockId, Name<'a>>,
    /// The entry's name is the number that it would have without a label.
    pub(super) entry_is_implicit: bool,
}

#[derive(Clone)]
enum Name<'a> {
    Kept(&'a str),
    Made(SmolStr),
}

impl Name<'_> {
    #[inline]
    fn as_str(&self) -> &str {
        match self {
            Name::Kept(name) => name,
            Name::Made(name) => name,
        }
    }
}

impl<'a> Names<'a> {
    pub(super) fn choose(view: Printing<'a>) -> Names<'a> {
        let (body, sources) = (view.body, view.sources);
        let value = |value| match view.origin(value).as_kept() {
            Some(kept) if sources.is_own(kept) => sources.value_name(kept),
            _ => "",
        };
        let block = |block| match (body.roots().label(block), view.block_origin(block).as_kept()) {
            (Some(label), _) => label.as_str(),
            (None, Some(kept)) if sources.is_own_block(kept) => sources.block_name(kept),
            _ => "",
        };
        let named = body.parameters().chain(body.all_instructions());
        let mut names = Names {
            values: named.map(value).map(Name::Kept).collect(),
            blocks: body.blocks().map(block).map(Name::Kept).collect(),
            entry_is_implicit: false,
        };
        if view.origins.is_some() {
            names.drop_unordered_numbers(view);
            names.name_the_rest(view);
        }
        let last = body.parameters().rev().find_map(|parameter| number(names.value(parameter)));
        names.entry_is_implicit =
            number(names.block(body.entry())) == Some(last.map_or(0, |last| last + 1));
        names
    }

    #[inline]
    pub(super) fn value(&self, value: ValueId) -> &str {
        self.values[value].as_str()
    }

    #[inline]
    pub(super) fn block(&self, block: BlockId) -> &str {
        self.blocks[block].as_str()
    }

    /// Blocks come first, since a `blockaddress` elsewhere may name them.
    fn drop_unordered_numbers(&mut self, view: Printing<'a>) {
        let body = view.body;
        let mut limits = Table::filled(body.block_count(), u64::MAX);
        let mut limit = u64::MAX;
        for block in body.blocks().rev() {
            limits[block] = limit;
            match number(self.block(block)) {
                Some(number) if number < limit => limit = number,
                Some(_) => self.blocks[block] = Name::Kept(""),
                None => {}
            }
        }
        let mut next = body
            .parameters()
            .rev()
            .find_map(|value| number(self.value(value)))
            .map_or(0, |last| last + 1);
        for block in body.blocks() {
            next = number(self.block(block)).map_or(next, |number| number + 1);
            for value in body.instructions(block) {
                match number(self.value(value)) {
                    Some(number) if (next..limits[block]).contains(&number) => next = number + 1,
                    Some(_) => self.values[value] = Name::Kept(""),
                    None => {}
                }
            }
        }
    }

    fn name_the_rest(&mut self, view: Printing<'a>) {
        let (body, sources) = (view.body, view.sources);
        let all = self.values.items().iter().chain(self.blocks.items()).map(Name::as_str);
        let words = all.filter(|name| !name.is_empty() && number(name).is_none());
        let mut taken =
            FxHashMap::with_capacity_and_hasher(body.value_count() / 2, Default::default());
        taken.extend(words.map(|name| (SmolStr::new(name), 0)));
        let mut namer = Namer {
            taken,
            copyings: view.origins.map_or(&[], |origins| &origins.copyings),
            text: String::new(),
        };
        let name_values = |names: &mut Self, namer: &mut Namer<'_>, values: IdxRange<_>| {
            for value in values {
                if *body.ty(value) != Type::Void && names.value(value).is_empty() {
                    let origin = view.origin(value);
                    let base = origin.source.map_or("", |source| sources.value_name(source));
                    let is_moved = origin.source.is_some_and(|source| !sources.is_own(source));
                    names.values[value] = Name::Made(namer.make(base, "v", origin, is_moved));
                }
            }
        };
        name_values(self, &mut namer, body.parameters());
        for block in body.blocks() {
            if self.block(block).is_empty() {
                let origin = view.block_origin(block);
                let base = origin.source.map_or("", |source| sources.block_name(source));
                let is_moved = origin.source.is_some_and(|source| !sources.is_own_block(source));
                self.blocks[block] = Name::Made(namer.make(base, "b", origin, is_moved));
            }
            name_values(self, &mut namer, body.instructions(block));
        }
    }
}

#[inline]
fn number(name: &str) -> Option<u64> {
    name.as_bytes().first().filter(|first| first.is_ascii_digit()).and_then(|_| name.parse().ok())
}

struct Namer<'a> {
    /// Each name in use, with the last counter that was put after it.
    taken: FxHashMap<SmolStr, u32>,
    copyings: &'a [&'static str],
    text: String,
}

impl Namer<'_> {
    /// What has moved in from another function gets `.i`, as it does in LLVM.
    fn make<I>(
        &mut self,
        base: &str,
        prefix: &str,
        origin: OriginRef<'_, I>,
        is_moved: bool,
    ) -> SmolStr {
        let (base, quote) = base.strip_suffix('"').map_or((base, None), |open| (open, Some('"')));
        let copying = origin.copies.last().map_or("", |&copy| self.copyings[copy as usize]);
        self.text.clear();
        if number(base).is_some() {
            self.text.push_str(prefix);
        }
        for part in [base, if is_moved { "i" } else { "" }, origin.role, copying] {
            if !part.is_empty() {
                self.text.push_str(part);
                self.text.push('.');
            }
        }
        self.text.pop();
        if self.text.is_empty() {
            self.text.push_str(prefix);
        }
        let stem = self.text.len();
        self.text.extend(quote);
        let plain = SmolStr::new(&self.text);
        // A copy always gets a counter, even if the value that it copies is gone.
        let plain_will_do = origin.copies.is_empty() || !copying.is_empty();
        let mut counter = match self.taken.get(&plain) {
            None if plain_will_do => {
                self.taken.insert(plain.clone(), 0);
                return plain;
            }
            counter => counter.copied().unwrap_or(0),
        };
        loop {
            counter += 1;
            self.text.truncate(stem);
            self.text.push('.');
            self.text.push_str(itoa::Buffer::new().format(counter));
            self.text.extend(quote);
            let name = SmolStr::new(&self.text);
            if let std::collections::hash_map::Entry::Vacant(free) = self.taken.entry(name.clone())
            {
                free.insert(0);
                self.taken.insert(plain, counter);
                return name;
            }
        }
    }
}
