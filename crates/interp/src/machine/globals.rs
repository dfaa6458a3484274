//! Gives the globals their addresses and first contents, and functions their constants.

use std::rc::Rc;

use chrec_ir::{Id, Intrinsic, Op, Symbols, Type, ValueId};
use smallvec::SmallVec;

use super::{Callee, LoadedFunction, Machine};
use crate::encoding::member_offset;
use crate::memory::{Byte, ObjectKind, advanced};
use crate::stop::{Result, Stop, unsupported};
use crate::{Definition, Function, IrValue, Scalar, Value, Variable};

impl<'a> Machine<'a> {
    pub(super) fn load_globals(&mut self) -> Result<()> {
        let definitions = &self.program.definitions;
        let mut variables = Vec::new();
        let mut aliases = Vec::new();
        for &(name, definition) in definitions {
            match definition {
                Definition::Function(function) => _ = self.add_callee(name, Some(function))?,
                Definition::Variable(variable) => variables.push((name, variable)),
                Definition::Alias(alias) => aliases.push((name, alias)),
            }
        }
        for &(name, variable) in &variables {
            let size = variable.ty.size().unwrap_or(0);
            let zeros = || Rc::new(vec![Byte::new(0); size as usize]);
            let pointer = self.memory.allocate_named(
                name,
                ObjectKind::Global,
                size,
                variable.align,
                zeros,
            )?;
            self.symbols.insert(name, pointer);
            if !variable.is_constant {
                self.visible.push((name.into(), pointer));
                if !variable.linkage.is_local() {
                    self.shared_variables.push(pointer);
                }
            }
        }
        self.resolve_aliases(aliases)?;
        for (name, variable) in variables {
            let pointer = self.symbols[name];
            if let Some(initializer) = variable.initializer {
                self.initialize(pointer, variable, initializer)?;
            }
            if variable.is_constant
                && let Some(object) = self.memory.object_mut(pointer)
            {
                object.kind = ObjectKind::Constant;
            }
        }
        Ok(())
    }

    fn resolve_aliases(&mut self, mut waiting: Vec<(&'a str, Variable<'a>)>) -> Result<()> {
        while !waiting.is_empty() {
            let is_ready = |(_, alias): &(&str, Variable<'_>)| {
                alias.symbols.items().iter().all(|name| waiting.iter().all(|other| other.0 != name))
            };
            let Some(ready) = waiting.iter().position(is_ready) else {
                return unsupported("aliases that stand for one another");
            };
            let (name, alias) = waiting.swap_remove(ready);
            if let Some(initializer) = alias.initializer {
                let pointer = self.initial_value(alias, initializer)?.scalar()?;
                self.symbols.insert(name, pointer);
            }
        }
        Ok(())
    }

    fn add_callee(&mut self, name: &'a str, function: Option<Function<'a>>) -> Result<Scalar> {
        let kind = ObjectKind::Function(self.callees.len());
        let pointer = self.memory.allocate_named(name, kind, 0, 16, Rc::default)?;
        self.callees.push(Callee { name, function, loaded: None });
        self.symbols.insert(name, pointer);
        Ok(pointer)
    }

    /// A constant that a pass has made, and that the program therefore lacks.
    fn add_table(&mut self, name: &'a str, bytes: &[u8], align: u8) -> Result<Scalar> {
        let pointer = self.memory.allocate(
            ObjectKind::Global,
            bytes.len() as u64,
            1 << align,
            Byte::new(0),
        )?;
        for (place, &byte) in
            self.memory.write(pointer, bytes.len() as u64, 1)?.iter_mut().zip(bytes)
        {
            *place = Byte::new(byte);
        }
        if let Some(object) = self.memory.object_mut(pointer) {
            object.kind = ObjectKind::Constant;
        }
        self.symbols.insert(name, pointer);
        Ok(pointer)
    }

    /// Goes member by member, since an initialiser may be far too large for a register.
    fn initialize(&mut self, at: Scalar, variable: Variable<'a>, value: ValueId) -> Result<()> {
        let data = variable.constants.get(value);
        match data.op {
            Op::Null => {}
            Op::Undef | Op::Poison => {
                let size = self.target.store_size(data.ty).unwrap_or(0);
                let byte = if data.op == Op::Undef { Byte::UNDEF } else { Byte::POISON };
                self.memory.write(at, size, 1)?.fill(byte);
            }
            Op::Bytes if let Some(bytes) = data.bytes() => {
                let places = self.memory.write(at, bytes.len() as u64, 1)?.iter_mut();
                for (place, &byte) in places.zip(bytes.iter()) {
                    *place = Byte::new(byte);
                }
            }
            Op::Aggregate
                if data.ty.lanes().is_none() && self.target.store_size(data.ty).is_some() =>
            {
                for (index, &member) in data.operands.iter().enumerate() {
                    let offset = member_offset(data.ty, index) as u64;
                    self.initialize(advanced(at, offset), variable, member)?;
                }
            }
            _ => {
                let value = self.initial_value(variable, value)?;
                self.write(data.ty, at, None, &value)?;
            }
        }
        Ok(())
    }

    fn initial_value(&mut self, variable: Variable<'a>, value: ValueId) -> Result<Value> {
        let data = variable.constants.get(value);
        let operands = data.operands.iter().map(|&operand| self.initial_value(variable, operand));
        let operands = operands.collect::<Result<SmallVec<[Value; 2]>>>()?;
        let from = data.operands.first().map_or(&Type::Void, |&first| variable.constants.ty(first));
        self.constant(variable.symbols, &data, from, &operands)
    }

    fn constant(
        &mut self,
        symbols: &'a Symbols,
        data: &IrValue<'a>,
        from: &Type,
        operands: &[Value],
    ) -> Result<Value> {
        if data.op == Op::Global
            && let Some(symbol) = data.symbol()
        {
            let name = symbol.name(symbols).as_str();
            return match self.symbols.get(name) {
                Some(&address) => Ok(address.into()),
                None if let Some(table) = data.global().and_then(|own| own.contents.as_ref()) => {
                    Ok(self.add_table(name, table.bytes(), data.known_align().unwrap_or(0))?.into())
                }
                None => Ok(self.add_callee(name, None)?.into()),
            };
        }
        let operands: SmallVec<[&Value; 4]> = operands.iter().collect();
        self.evaluator().evaluate(data, from, &operands)
    }

    /// The callee at this position, ready to run; `None` if it has no body.
    pub(super) fn load_function(&mut self, callee: usize) -> Option<Rc<LoadedFunction<'a>>> {
        let Callee { name, function, ref loaded } = self.callees[callee];
        if loaded.is_some() {
            return loaded.clone();
        }
        let Function { body, symbols, .. } = function?;
        let first_constant = body.all_instructions().end().index();
        let mut constants: Vec<Result<Value>> = Vec::new();
        for (_, data) in body.values().skip(first_constant) {
            let operands = data.operands.iter().map(|operand| {
                let earlier = constants.get(operand.index() - first_constant).cloned();
                earlier.unwrap_or(Err(Stop::Unsupported("a constant that is out of order".into())))
            });
            let from = data.operands.first().map_or(&Type::Void, |&first| body.ty(first));
            let operands = operands.collect::<Result<SmallVec<[Value; 2]>>>();
            constants
                .push(operands.and_then(|operands| self.constant(symbols, &data, from, &operands)));
        }
        let starts =
            body.values().filter(|(_, data)| data.op.intrinsic() == Some(Intrinsic::LifetimeStart));
        let mut initially_dead: Vec<_> =
            starts.filter_map(|(_, data)| data.arguments().last().copied()).collect();
        initially_dead.sort();
        let loaded =
            Some(Rc::new(LoadedFunction { name, body, first_constant, constants, initially_dead }));
        self.callees[callee].loaded.clone_from(&loaded);
        loaded
    }
}
