//! Puts a function's code into memory, with the addresses that it holds.

use std::sync::Arc;

use super::Link;
use crate::compiled::Import;
use crate::host::{Code, Routine, Storage};
use crate::runtime::FunctionUnit;
use crate::runtime::symbols::{StubKind, Target};
use crate::{LinkError, Name};

impl Link<'_> {
    pub(super) fn place_code(
        &mut self,
        name: &Name,
        function: &Arc<FunctionUnit>,
    ) -> Result<(), LinkError> {
        let code = match self.reserved.remove(name) {
            Some(code) => code,
            None => Code::for_function(function.compiled.bytes.len())?,
        };
        let has_label_table = function.imports.contains(&Import::LabelTable);
        let label_table = has_label_table.then(|| self.label_table(name, function)).transpose()?;
        let table_address = label_table.as_ref().map_or(0, Storage::address);
        let imports: Result<Arc<[usize]>, _> =
            function.imports.iter().map(|import| self.import(import, table_address)).collect();
        match imports {
            Ok(imports) if self.symbol(name).resolved.as_ref() == Some(&imports) => {}
            Ok(imports) => {
                let routine = Routine::compiled(
                    &mut self.code,
                    self.instance,
                    code,
                    (name, function),
                    &imports,
                    label_table,
                );
                self.retarget(
                    name,
                    Target::Code(Arc::new(routine), Arc::clone(function)),
                    Some(imports),
                );
            }
            Err(error) if error.is_of_system() => return Err(error),
            Err(cause) => {
                let error = LinkError::CannotRun { name: name.clone(), cause: Box::new(cause) };
                self.retarget(name, Target::Failure(error), None);
                // Its callers may have been given the address of its room already.
                if self.symbol(name).entry.is_some() {
                    let stub =
                        self.stub(name, StubKind::Call(function.compiled.signature.clone()))?;
                    self.diversions.push(Routine::diverted(
                        &mut self.code,
                        code,
                        function.compiled.entry,
                        &stub,
                    ));
                }
            }
        }
        Ok(())
    }

    /// What [`Import::LabelTable`] asks for. A label that the function no longer has gets a
    /// position past the end.
    fn label_table(&mut self, name: &Name, function: &FunctionUnit) -> Result<Storage, LinkError> {
        let labels = &function.compiled.labels;
        let numbers: Vec<usize> =
            labels.iter().map(|label| self.label_number(name, label)).collect::<Result<_, _>>()?;
        let highest = self.symbol(name).labels.len();
        let mut table = vec![highest as u32; highest + 1];
        for (position, number) in (0..).zip(numbers) {
            table[number] = position;
        }
        let storage = Storage::new(size_of_val(&table[..]), align_of::<u32>())?;
        storage.write(0, &table.into_iter().flat_map(u32::to_ne_bytes).collect::<Vec<_>>());
        Ok(storage)
    }
}
