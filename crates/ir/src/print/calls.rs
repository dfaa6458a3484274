//! Writes `call`, `invoke` and `callbr`, and declares what passes have made calls to.

use smallvec::SmallVec;

use super::instructions::opcode;
use super::{Printer, Written};
use crate::types::write_number;
use crate::{
    AttributeFlags, Attributes, Call, Convention, FunctionFlags, Intrinsic, Marks, Op, Symbol,
    Type, Value, ValueId,
};

type Types<'a> = SmallVec<[&'a Type; 4]>;

fn argument_types(call: Value<'_>) -> Types<'_> {
    call.arguments().iter().map(|&argument| call.values().ty(argument)).collect()
}

/// Whether a call that was valid through a pointer may not verify once it names its function. LLVM
/// then adds that function's attributes to the call's, and allows no `"ptrauth"` bundle.
fn must_stay_indirect(data: Value<'_>, call: &Call) -> bool {
    let Some(declared) = data.callee_signature() else { return false };
    let gains_pin = |(parameter, argument): (&Attributes, &Attributes)| {
        let is_error = |side: &Attributes| side.has(AttributeFlags::SWIFT_ERROR);
        parameter.is_pinned()
            && (is_error(parameter) != is_error(argument)
                || parameter.pointee() != argument.pointee())
    };
    call.bundles.iter().any(|bundle| bundle.tag == "\"ptrauth\"")
        || declared.parameters.iter().zip(&call.arguments).any(gains_pin)
        || declared.function.has(FunctionFlags::CONVERGENT)
            && !call.function.has(FunctionFlags::CONVERGENT)
}

impl<'a> Printer<'a> {
    pub(super) fn call(&mut self, value: ValueId) {
        let data = self.view.body.get(value);
        let plain = Call::default();
        let call = data.call().unwrap_or(&plain);
        let written = self.view.origin(value).as_instance().map(|source| self.view.written(source));

        if let Some(tail) = call.tail {
            self.out.extend([tail.keyword(), " "]);
        }
        self.out.extend([opcode(data.op), " "]);
        data.flags.write(&mut self.out);
        if call.convention != Convention::C {
            self.out.extend([call.convention.keyword(), " "]);
        }
        self.result_attributes(data);
        if let Some(space) = call.address_space {
            self.out.push_str("addrspace(");
            write_number(&mut self.out, space);
            self.out.push_str(") ");
        }
        data.ty.write(&mut self.out);
        self.out.push(' ');
        if let Some(fixed) = call.fixed_arguments {
            self.out.push('(');
            for ty in &argument_types(data)[..fixed as usize] {
                ty.write(&mut self.out);
                self.out.push_str(", ");
            }
            self.out.push_str("...) ");
        }
        match data.op {
            Op::Intrinsic(intrinsic) => self.intrinsic_name(intrinsic, data, written),
            _ if written.is_some_and(|old| old.value.callee_signature().is_none())
                && must_stay_indirect(data, call) =>
            {
                self.hidden_callee(data)
            }
            _ => self.callee(data),
        }
        self.arguments(data, call);

        // A group's number is shorter than its attributes, and is what the user wrote.
        match written
            .filter(|old| old.value.call().is_some_and(|old| old.function == call.function))
        {
            Some(old) => {
                self.out.push_str(old.annotations.get(old.annotations.values[old.id].attributes))
            }
            None => call.function.write(&mut self.out),
        }
        self.bundles(data, call);
        self.destinations(data);
    }

    fn result_attributes(&mut self, data: Value<'_>) {
        if !data.marks.contains(Marks::RANGE_IS_ATTACHED) {
            return data.attributes().write(&mut self.out);
        }
        let mut attributes = data.attributes().clone();
        attributes.set_range(None);
        attributes.write(&mut self.out);
    }

    fn callee(&mut self, data: Value<'_>) {
        self.value(data.operands[0]);
        if let Some(Symbol::Named(name)) = self.view.body.get(data.operands[0]).symbol() {
            self.declare(name, data.ty, &argument_types(data));
        }
    }

    /// Writes the callee under two casts, which LLVM's parser does not fold.
    fn hidden_callee(&mut self, data: Value<'_>) {
        let ty = data.values().ty(data.operands[0]);
        self.out.push_str("inttoptr (i64 ptrtoint (");
        ty.write(&mut self.out);
        self.out.push(' ');
        self.callee(data);
        self.out.push_str(" to i64) to ");
        ty.write(&mut self.out);
        self.out.push(')');
    }

    fn intrinsic_name(
        &mut self,
        intrinsic: Intrinsic,
        data: Value<'_>,
        written: Option<Written<'_>>,
    ) {
        let types = argument_types(data);
        let is_same_function = |old: &Written<'_>| {
            self.view.origins.is_none()
                || (old.value.op, old.value.ty) == (data.op, data.ty)
                    && argument_types(old.value) == types
        };
        let written = written.filter(is_same_function);
        if let Some(Written { id, annotations, .. }) = written
            && let Ok(found) =
                annotations.intrinsic_names.binary_search_by_key(&id, |entry| entry.0)
        {
            return self.out.push_str(annotations.get(annotations.intrinsic_names[found].1));
        }
        let start = self.out.len();
        intrinsic.write_name(data.ty, &types, &mut self.out);
        if written.is_none() && intrinsic != Intrinsic::ScopeDeclaration {
            let name = self.out[start..].to_owned();
            self.declare(&name, data.ty, &types);
        }
    }

    /// Notes a declaration, which is written if the module turns out to lack one.
    fn declare(&mut self, name: &str, result: &Type, parameters: &[&Type]) {
        if self.declarations.iter().all(|(declared, _)| declared != name) {
            let parameters: Vec<String> = parameters.iter().map(ToString::to_string).collect();
            let line = format!("declare {result} {name}({})\n", parameters.join(", "));
            self.declarations.push((name.to_owned(), line));
        }
    }

    fn arguments(&mut self, data: Value<'a>, call: &Call) {
        self.out.push('(');
        if data.op == Op::Intrinsic(Intrinsic::ScopeDeclaration) {
            let declared = data.scopes().map_or(&[][..], |scopes| &scopes.inside);
            self.out.extend(["metadata ", self.metadata.scope_list(declared)]);
        }
        // A marker that a pass has made must fit the module's declaration.
        if data.op.is_lifetime_marker()
            && data.operands.len() == 1
            && self.view.origins.is_some()
            && self.metadata.has_sized_lifetime_markers()
        {
            self.out.push_str("i64 -1, ");
        }
        let mut separator = "";
        for (position, &argument) in data.arguments().iter().enumerate() {
            self.out.push_str(std::mem::replace(&mut separator, ", "));
            self.with_attributes(
                argument,
                call.arguments.get(position).unwrap_or(&Attributes::NONE),
            );
        }
        if call.forwards_variadic {
            self.out.extend([separator, "..."]);
        }
        self.out.push(')');
    }

    fn bundles(&mut self, data: Value<'_>, call: &Call) {
        if call.bundles.is_empty() {
            return;
        }
        let count: usize = call.bundles.iter().map(|bundle| bundle.length as usize).sum();
        let mut operands = &data.operands[data.operands.len() - count..];
        for (position, bundle) in call.bundles.iter().enumerate() {
            self.out.extend([if position == 0 { " [" } else { ", " }, &bundle.tag, "("]);
            let own;
            (own, operands) = operands.split_at(bundle.length as usize);
            self.typed_list(own);
            self.out.push(')');
        }
        self.out.push(']');
    }

    fn destinations(&mut self, data: Value<'_>) {
        let Some((&normal, others)) = data.targets.split_first() else { return };
        self.label(" to label ", normal);
        if data.op == Op::Invoke {
            self.label(" unwind label ", others[0]);
        } else {
            self.out.push(' ');
            self.label_list(others);
        }
    }
}
