//! `loop-idiom`: turns a store that walks along an array into a `memset`, a `memcpy` or a `memmove`
//! before the loop.
//!
//! All the stores then happen first. So every iteration must be certain to run, and nothing else in
//! the loop may touch what is stored to, or change what is copied.

use chrec_analysis::users;
use chrec_ir::{Body, Effects, FunctionFlags, Int, Intrinsic, Op, Origin, Type, ValueId};
use chrec_scev::{Analysis, Expansion, Request};

use crate::utilities::{SimpleLoop, StridedAccess};
use crate::{Declined, Expander, PassContext};

super::pass!(LoopIdiom { expansion_budget: u32 }, "loop-idiom", Nest, run);

/// A loop that never runs more often than this is unrolled, which costs less than a call.
const FEW_TRIPS: u128 = 8;
/// How many instructions that touch memory a loop may have.
const MAX_ACCESSES: usize = 32;

struct IdiomPlan<'db> {
    store: ValueId,
    intrinsic: Intrinsic,
    /// The first address that is stored to.
    destination: &'db Expansion,
    source: Source<'db>,
    /// How many bytes all iterations store.
    length: &'db Expansion,
    /// The size of one store, if the addresses fall.
    falls_by: Option<Int>,
}

enum Source<'db> {
    Byte(Byte),
    /// The first address that is loaded from.
    Memory(&'db Expansion),
}

/// What every byte of a stored value is.
#[derive(Clone, Copy)]
enum Byte {
    Constant(u8),
    Value(ValueId),
}

fn run(context: &mut PassContext<'_>, options: &LoopIdiom) {
    let flow = context.flow();
    let mut expander = None;
    for id in flow.loops.ids() {
        let shape = SimpleLoop::of(flow, id);
        match plan(context, shape, options.expansion_budget) {
            Ok(plans) => {
                for plan in plans {
                    plan.apply(expander.get_or_insert_with(|| context.expander()), shape);
                    context.changed(
                        id,
                        format_args!("replaced a store by a {}", plan.intrinsic.keyword()),
                    );
                }
            }
            Err(reason) => context.declined(id, reason),
        }
    }
    if let Some(expander) = expander {
        context.commit_tidy(expander.editor);
    }
}

/// A plan for each store that has one. If none has, the reason is that of the last.
fn plan<'db>(
    context: &PassContext<'db>,
    shape: SimpleLoop,
    budget: u32,
) -> Result<Vec<IdiomPlan<'db>>, Declined> {
    let flow = context.flow();
    let body = &*flow.body;
    if !flow.loops.is_leaf(shape.id) {
        return Err("it holds other loops".into());
    }
    let touches_memory = |&value: &ValueId| body.get(value).effects().intersects(Effects::MEMORY);
    let accesses: Vec<ValueId> = flow.instructions_of(shape.id).filter(touches_memory).collect();
    if accesses.len() > MAX_ACCESSES {
        return Err("it has too many accesses".into());
    }

    let planner = Planner { context, shape, accesses: &accesses, budget };
    let mut plans = Vec::new();
    let mut reason = "it stores neither one byte throughout nor what it has loaded".into();
    for &store in accesses.iter().filter(|&&access| body.op(access) == Op::Store) {
        let stored = body.operand(store, 0);
        let byte = repeated_byte(body, stored).filter(|_| !flow.is_inside(stored, shape.id));
        if byte.is_some() || body.op(stored) == Op::Load && flow.is_inside(stored, shape.id) {
            match planner.plan(store, byte) {
                Ok(plan) => plans.push(plan),
                Err(own) => reason = own,
            }
        }
    }
    if plans.is_empty() { Err(reason) } else { Ok(plans) }
}

fn repeated_byte(body: &Body, value: ValueId) -> Option<Byte> {
    let data = body.get(value);
    let bits = match data.op {
        _ if *data.ty == Type::Int(8) => return Some(Byte::Value(value)),
        Op::Null => return Some(Byte::Constant(0)),
        Op::Float => data.float_bits()?.into(),
        _ => data.as_int()?.unsigned(),
    };
    let bytes = bits.to_le_bytes();
    let used = bytes.get(..body.target().store_size(data.ty)? as usize)?;
    used.iter().all(|&byte| byte == bytes[0]).then_some(Byte::Constant(bytes[0]))
}

struct Planner<'a, 'db> {
    context: &'a PassContext<'db>,
    shape: SimpleLoop,
    /// All that touches memory in the loop.
    accesses: &'a [ValueId],
    budget: u32,
}

impl<'db> Planner<'_, 'db> {
    fn analysis(&self) -> Analysis<'db> {
        self.context.scalar_evolution().within(self.shape.id)
    }

    /// `store` stores `byte` throughout, or else the result of a load.
    fn plan(&self, store: ValueId, byte: Option<Byte>) -> Result<IdiomPlan<'db>, Declined> {
        let (flow, body, id) = (self.context.flow(), &*self.context.flow().body, self.shape.id);
        let runs_always = body
            .block_of(store)
            .is_some_and(|block| flow.dominators.dominates(block, self.shape.latch));
        if !runs_always
            || !self.shape.ends_at_only_exit(flow)
            || self.shape.exit_branch(flow, self.shape.latch).is_none()
        {
            return Err("a store may not run on every iteration".into());
        }
        let analysis = self.analysis();
        let (written, step) = self.contiguous(store)?;
        let (intrinsic, source) = match byte {
            Some(byte) => {
                self.check_undisturbed(written, Effects::MEMORY, &[store])?;
                (Intrinsic::MemorySet, Source::Byte(byte))
            }
            None => {
                let (read, _) = self.contiguous(body.operand(store, 0))?;
                let intrinsic = self.kind_of_copy(written, read, step)?;
                (intrinsic, Source::Memory(read.first_address(analysis, id, self.budget)?))
            }
        };
        let attributes = &body.header().attributes;
        if attributes.has(FunctionFlags::NO_BUILTIN | FunctionFlags::SANITIZED)
            || !attributes.knows_library(intrinsic.keyword())
        {
            return Err("the function may get no new calls of the library".into());
        }
        let size = Int::new(step.width(), written.size.into());
        Ok(IdiomPlan {
            store,
            intrinsic,
            destination: written.first_address(analysis, id, self.budget)?,
            source,
            length: self.length(size)?,
            falls_by: step.is_negative().then_some(size),
        })
    }

    /// An access that leaves no gaps between its iterations, and its step.
    fn contiguous(&self, access: ValueId) -> Result<(StridedAccess<'db>, Int), Declined> {
        let (analysis, body) = (self.analysis(), self.analysis().body());
        let (address, ty) = body.get(access).access().expect("it is a load or a store");
        // An `i20` has bits of padding, and a collector must see each store of its pointers.
        let is_plain_bytes = ty.scalar().is_scalar()
            && !matches!(ty.scalar(), Type::Pointer(1..))
            && body.target().bits(ty).is_some_and(|bits| bits % 8 == 0)
            && *body.ty(address) == Type::POINTER;
        if is_plain_bytes
            && let Some(strided) = StridedAccess::of(analysis, self.shape.id, access)
            && let Some(step) = analysis.as_constant(strided.step)
            && step.signed().unsigned_abs() == strided.size.into()
        {
            return Ok((strided, step));
        }
        Err(Declined::about(address, "the access at {} does not cover a run of plain bytes"))
    }

    /// A copy within one array is a `memmove` if each element is read before it is overwritten. The
    /// other way round, the loop repeats its first elements:
    ///
    /// ```text
    /// for i in 0..n { a[i + 1] = a[i] }
    /// ```
    fn kind_of_copy(
        &self,
        written: StridedAccess<'db>,
        read: StridedAccess<'db>,
        step: Int,
    ) -> Result<Intrinsic, Declined> {
        let (store, load) = (written.access, read.access);
        if read.step != written.step {
            return Err("it copies in reverse".into());
        }
        let reads_ahead = read
            .distance_from(self.analysis(), written)
            .is_some_and(|distance| distance.signum() == step.signed().signum());
        // Any other user of the load would see what the `memmove` has written.
        if reads_ahead && users(self.context.db(), self.context.code())[load] == [store] {
            self.check_undisturbed(written, Effects::MEMORY, &[store, load])?;
            self.check_undisturbed(read, Effects::WRITES, &[store])?;
            return Ok(Intrinsic::MemoryMove);
        }
        self.check_undisturbed(written, Effects::MEMORY, &[store])?;
        self.check_undisturbed(read, Effects::WRITES, &[])?;
        Ok(Intrinsic::MemoryCopy)
    }

    /// Declines if anything but `exempt` may do one of `effects` to a byte that `strided` ever touches.
    fn check_undisturbed(
        &self,
        strided: StridedAccess<'db>,
        effects: Effects,
        exempt: &[ValueId],
    ) -> Result<(), Declined> {
        let (aliasing, body) = (self.context.aliasing(), &*self.context.flow().body);
        let whole = aliasing.in_all_iterations(body.get(strided.access), self.shape.id);
        let disturbs = |other: &ValueId| {
            !exempt.contains(other) && aliasing.may_touch(body.get(*other), effects, &whole)
        };
        if self.accesses.iter().any(disturbs) {
            return Err(Declined::about(
                strided.address,
                "something else in it may touch the array at {}",
            ));
        }
        Ok(())
    }

    /// The product does not wrap, since the loop does store to that many bytes of one object.
    fn length(&self, size: Int) -> Result<&'db Expansion, Declined> {
        let (analysis, id) = (self.analysis(), self.shape.id);
        let count = analysis.trip_count(id);
        let back_edges = count.exact.map_err(Declined::uncounted)?;
        if count.max.is_some_and(|max| max < FEW_TRIPS) {
            return Err("it runs too few times".into());
        }
        let trips = analysis.plus(analysis.resize(back_edges, size.width(), false), 1);
        let mut request = Request::new(analysis.scale(trips, size), id);
        // The first iteration is certain to branch on it, so it is not poison.
        request.conditions.extend(
            self.shape.exit_branch(analysis.flow, self.shape.latch).map(|exit| exit.condition),
        );
        match analysis.expansion(request) {
            Ok(plan) if plan.cost <= self.budget => Ok(plan),
            _ => Err("its count is too costly to compute".into()),
        }
    }
}

impl IdiomPlan<'_> {
    fn apply(&self, expander: &mut Expander<'_>, shape: SimpleLoop) {
        let (id, store) = (shape.id, self.store);
        let origin = Origin::derived(expander.flow.body.operand(store, 1), "start");
        let mut length =
            expander.expand(self.length, id, &Origin { role: "length", ..origin.clone() });
        let mut destination = expander.expand(self.destination, id, &origin);
        let mut source = match self.source {
            Source::Byte(Byte::Constant(byte)) => expander.editor.int(Int::new(8, byte.into())),
            Source::Byte(Byte::Value(value)) => value,
            Source::Memory(first) => expander.expand(first, id, &origin),
        };

        let editor = &mut expander.editor;
        let (end, is_volatile) = (editor.before_terminator(shape.preheader), editor.bool(false));
        let mut builder = editor.at(end).with_origin(origin);
        if let Some(size) = self.falls_by {
            // The run of bytes starts at the last address. The length is then read more than once.
            if self.length.may_hold_undef {
                length = builder.freeze(length);
            }
            let size = builder.int(size);
            let back = builder.sub(size, length);
            destination = builder.offset(destination, back);
            if let Source::Memory(_) = self.source {
                source = builder.offset(source, back);
            }
        }
        let arguments = [destination, source, length, is_volatile];
        builder.with_origin(Origin::derived(store, "all")).intrinsic(
            self.intrinsic,
            Type::Void,
            &arguments,
        );
        editor.remove(store);
    }
}
