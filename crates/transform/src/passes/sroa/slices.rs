//! Decides where variables are cut, and what type each slice has.
//!
//! A variable is cut wherever an access starts or ends, so each access covers whole slices and
//! poison spreads no further than it did. Variables that are copied to one another form a group.
//! They share their cuts and types, and are replaced together or not at all.

use chrec_ir::{Int, Table, Target, Type};

use super::uses::{Place, Use, Uses, VariableId};

/// How many slices one variable may have.
const MAX_SLICES: usize = 32;
/// How often cuts are passed along the copies of a group before it is given up.
const MAX_SWEEPS: usize = 8;
/// The widest integer that stands for bytes that are only ever copied or filled.
const CHUNK: u32 = 8;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Slice {
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) ty: Type,
    /// How firm the type is. Among slices that are copied to one another, the firmest wins.
    claim: Claim,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Bytes,
    Integer,
    Other,
    /// As any other type, it would lose its provenance.
    Pointer,
}

#[derive(Clone, Default)]
struct Group {
    failed: bool,
    filled_from_outside: bool,
    copied_outside: bool,
}

pub(super) struct Slices {
    slices: Table<VariableId, Vec<Slice>>,
    /// A forest in which each tree is a group.
    leaders: Table<VariableId, VariableId>,
    groups: Table<VariableId, Group>,
}

impl Slices {
    pub(super) fn plan(found: &Uses, target: &Target) -> Slices {
        let count = found.variables.len();
        let mut plan = Slices {
            slices: Table::filled(count, Vec::new()),
            leaders: found.variables.ids().collect(),
            groups: Table::filled(count, Group::default()),
        };
        let uses = || found.uses.iter().map(|entry| &entry.1);
        let copies: Vec<(Place, Place, u32)> = uses()
            .filter_map(|known| match *known {
                Use::Copy { to, from, length } => Some((to?, from?, length)),
                _ => None,
            })
            .collect();
        for &(to, from, _) in &copies {
            let (leader, other) = (plan.leader(to.variable), plan.leader(from.variable));
            plan.leaders[leader.max(other)] = leader.min(other);
        }
        found.variables.ids().for_each(|id| plan.leaders[id] = plan.leaders[plan.leaders[id]]);
        for (id, variable) in found.variables.iter() {
            plan.group(id).failed |= variable.escapes;
        }

        uses().for_each(|known| plan.cover_use(known));
        plan.spread(&copies, Slices::share_cuts);
        uses().for_each(|known| plan.claim_types(known));
        plan.spread(&copies, Slices::share_types);
        // Slices that are copied to one another have one size, so this cuts them alike.
        found.variables.ids().for_each(|id| plan.cut_untyped(id));
        uses().for_each(|known| plan.check(known, target));
        plan
    }

    /// Whether the variable is replaced by its slices.
    pub(super) fn is_cut(&self, variable: VariableId) -> bool {
        let group = &self.groups[self.leaders[variable]];
        // Bytes that only pass through may be parts of pointers, or partly poison, and no type
        // carries those unharmed.
        !(group.failed || group.filled_from_outside && group.copied_outside)
    }

    pub(super) fn of(&self, variable: VariableId) -> &[Slice] {
        &self.slices[variable]
    }

    /// The positions among the variable's slices of those in the `length` bytes at `place`.
    pub(super) fn within(&self, place: Place, length: u32) -> std::ops::Range<usize> {
        let before = |end| self.of(place.variable).partition_point(|slice| slice.start < end);
        before(place.offset)..before(place.offset + length)
    }

    fn leader(&mut self, mut variable: VariableId) -> VariableId {
        while self.leaders[variable] != variable {
            self.leaders[variable] = self.leaders[self.leaders[variable]];
            variable = self.leaders[variable];
        }
        variable
    }

    fn group(&mut self, variable: VariableId) -> &mut Group {
        &mut self.groups[self.leaders[variable]]
    }

    fn cover_use(&mut self, known: &Use) {
        match *known {
            Use::Access { place, ref leaves, padded_size } => {
                self.cover(place, padded_size);
                leaves.iter().for_each(|leaf| _ = self.cover(place.plus(leaf.offset), leaf.size));
            }
            Use::Fill { to, length, .. } => _ = self.cover(to, length),
            Use::Copy { to, from, length } => {
                to.into_iter().chain(from).for_each(|place| _ = self.cover(place, length));
                let group = self.group(known.variable());
                group.filled_from_outside |= from.is_none();
                group.copied_outside |= to.is_none();
            }
            Use::Lifetime(_) | Use::Address(_) => {}
        }
    }

    /// Makes these bytes a run of whole slices. Says whether that changed anything.
    fn cover(&mut self, place: Place, length: u32) -> bool {
        if !self.is_cut(place.variable) || length == 0 {
            return false;
        }
        let bytes = |start: u32, end: u32| Slice {
            start,
            end,
            ty: Type::Int((end - start) * 8),
            claim: Claim::Bytes,
        };
        let slices = &mut self.slices[place.variable];
        let (count, end) = (slices.len(), place.offset + length);
        for cut in [place.offset, end] {
            if let Some(at) = slices.iter().position(|slice| slice.start < cut && cut < slice.end) {
                let halves = [bytes(slices[at].start, cut), bytes(cut, slices[at].end)];
                slices.splice(at..=at, halves);
            }
        }
        let mut reached = place.offset;
        let mut at = slices.partition_point(|slice| slice.start < reached);
        while reached < end {
            let next = slices.get(at).map_or(end, |slice| slice.start.min(end));
            if reached < next {
                slices.insert(at, bytes(reached, next));
            }
            (reached, at) = (slices[at].end, at + 1);
        }
        let now = slices.len();
        self.group(place.variable).failed |= now > MAX_SLICES;
        now != count
    }

    /// Cuts the bytes that no access gives a type into pieces that fit a register.
    fn cut_untyped(&mut self, variable: VariableId) {
        let is_odd = |slice: &&Slice| {
            let size = slice.end - slice.start;
            slice.claim == Claim::Bytes && (size > CHUNK || !size.is_power_of_two())
        };
        while let Some(&Slice { start, end, .. }) = self.of(variable).iter().find(is_odd)
            && self.cover(Place { variable, offset: start }, 1 << (end - start).min(CHUNK).ilog2())
        {
        }
    }

    /// Applies `share` to both sides of each copy until nothing changes.
    fn spread(
        &mut self,
        copies: &[(Place, Place, u32)],
        share: fn(&mut Slices, Place, Place, u32) -> bool,
    ) {
        for sweep in 0.. {
            let mut changed = false;
            for &(to, from, length) in copies.iter().chain(copies.iter().rev()) {
                if self.is_cut(to.variable)
                    && share(self, to, from, length) | share(self, from, to, length)
                {
                    changed = true;
                    self.group(to.variable).failed |= sweep == MAX_SWEEPS;
                }
            }
            if !changed {
                break;
            }
        }
    }

    fn share_cuts(&mut self, to: Place, from: Place, length: u32) -> bool {
        let sources = self.of(from.variable)[self.within(from, length)].to_vec();
        sources.iter().fold(false, |changed, slice| {
            self.cover(to.plus(slice.start - from.offset), slice.end - slice.start) | changed
        })
    }

    fn share_types(&mut self, to: Place, from: Place, length: u32) -> bool {
        let pairs = self.within(to, length).zip(self.within(from, length));
        pairs.fold(false, |changed, (at, source)| {
            let Slice { ty, claim, .. } = self.slices[from.variable][source].clone();
            let slice = &mut self.slices[to.variable][at];
            if claim > slice.claim {
                (slice.ty, slice.claim) = (ty, claim);
                return true;
            }
            let clashes = claim == slice.claim && ty != slice.ty;
            self.group(to.variable).failed |= clashes;
            changed
        })
    }

    fn claim_types(&mut self, known: &Use) {
        let Use::Access { place, leaves, .. } = known else { return };
        for leaf in leaves {
            let covered = self.within(place.plus(leaf.offset), leaf.size);
            let claim = match leaf.ty {
                Type::Pointer(_) => Claim::Pointer,
                Type::Int(width) if width == leaf.size * 8 => Claim::Integer,
                _ => Claim::Other,
            };
            if let [slice] = &mut self.slices[place.variable][covered]
                && claim > slice.claim
            {
                (slice.ty, slice.claim) = (leaf.ty.clone(), claim);
            }
        }
    }

    /// Fails the group unless the use can be put in terms of the slices.
    fn check(&mut self, known: &Use, target: &Target) {
        let is_plain = |ty: &Type| match *ty {
            Type::Int(width) => width % 8 == 0 && width <= Int::MAX_WIDTH,
            Type::Float(kind) => kind.bits() <= 64,
            Type::Pointer(space) => {
                let pointer = target.pointer(space);
                pointer.integral
                    && pointer.width.is_multiple_of(8)
                    && pointer.width <= Int::MAX_WIDTH
            }
            _ => false,
        };
        let slices = |place: Place, length| &self.of(place.variable)[self.within(place, length)];
        let possible = match *known {
            Use::Access { place, ref leaves, .. } => leaves.iter().all(|leaf| {
                match slices(place.plus(leaf.offset), leaf.size) {
                    [slice] if slice.ty == leaf.ty => true,
                    // A pointer in pieces would lose its provenance.
                    parts => {
                        is_plain(&leaf.ty)
                            && !leaf.ty.is_pointer()
                            && parts.iter().all(|part| is_plain(&part.ty))
                    }
                }
            }),
            Use::Fill { to, length, .. } => {
                slices(to, length).iter().all(|part| is_plain(&part.ty))
            }
            Use::Copy { to, from, length } => to.into_iter().chain(from).all(|place| {
                slices(place, length).iter().all(|part| is_plain(&part.ty) || part.ty.is_pointer())
            }),
            Use::Lifetime(_) | Use::Address(_) => true,
        };
        self.group(known.variable()).failed |= !possible;
    }
}
