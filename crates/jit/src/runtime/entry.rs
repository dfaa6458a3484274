//! The way from Rust to one function.

use std::sync::Arc;

use crate::host::{Arguments, Instance, PendingCall, Storage, Stub};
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
        let ty = signature.result();
        Ok(result.map(|()| {
            Value::from_bits(ty, arguments.result(class_of(ty)))
                .expect("a value can hold the result")
        }))
    }
}
