//! The way from Rust to one function.

use std::sync::Arc;

use crate::host::abi::Class;
use crate::host::{Arguments, Instance, PendingCall, Storage, Stub};
use crate::translate::returns_in_memory;
use crate::typed::class_of;
use crate::{LinkError, Signature, Trap, Value};

/// The stub for a function and one signature. It keeps the program's code and data alive.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(super) instance: Arc<Instance>,
    pub(super) stub: Arc<Stub>,
}

impl Entry {
    #[inline(always)]
    pub(crate) fn call(&self, arguments: &mut Arguments) -> Result<(), Trap> {
        self.instance.call(&self.stub, arguments, None)
    }

    /// `signature` is the stub's, and has been made for these values.
    pub(super) fn call_with_values(
        &self,
        pending: &PendingCall,
        signature: &Signature,
        values: &[Value],
    ) -> Result<Result<Value, Trap>, LinkError> {
        let (mut arguments, mut texts) = (Arguments::default(), Vec::new());
        let (ty, mut room) = (signature.result(), None);
        if let Some(layout) = ty.compound().and_then(|compound| compound.layout)
            && returns_in_memory(signature)
        {
            let storage = room.insert(Storage::new(layout.size as usize, layout.align as usize)?);
            arguments.push(Class::ResultAddress, storage.address() as u128);
        }
        for (ty, value) in signature.parameters().zip(values) {
            let mut text_address = 0;
            if let Value::Text(text) = value {
                let copy = Storage::new(text.len() + 1, 1)?;
                copy.write(0, text.as_bytes());
                text_address = copy.address();
                texts.push(copy);
            }
            arguments
                .push(class_of(ty), value.bits(ty, text_address).expect("the value fits its type"));
        }
        let result = self.instance.call(&self.stub, &mut arguments, Some(pending));
        if !texts.is_empty() && self.instance.may_hold_pointers() {
            for text in texts {
                self.instance.keep(Arc::new(text));
            }
        }
        let returned = |()| match room {
            Some(room) => {
                let mut bytes = vec![0; room.size()];
                room.read(0, &mut bytes);
                Value::from_bytes(ty, &bytes)
            }
            None => {
                let mut next = arguments.members();
                Value::from_scalars(ty, 0, &mut |ty, _| Some(next(class_of(ty))))
            }
        };
        Ok(result.map(returned).map(|value| value.expect("a value can hold the result")))
    }
}
