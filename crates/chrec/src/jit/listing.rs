//! Shows the code that the JIT makes.

use chrec_jit::{Listing, listing};
use chrec_program::{Definition, Fault, Retention};

use crate::{Diagnostics, Pipeline, Session};

impl Session {
    /// What `chrec run` makes of one function, or of all, as text.
    pub fn listing(
        &self,
        name: Option<&str>,
        pipeline: &Pipeline,
        form: Listing,
    ) -> Result<String, Diagnostics> {
        let list = |definition: &Definition<'_>| listing(definition, pipeline, form);
        let results: Vec<Result<String, Fault>> = match name {
            Some(name) => vec![self.with_function(name, list)?],
            None => self.map_definitions(Retention::Everything, list)?,
        };
        if results.iter().any(Result::is_err) {
            let faults = results.into_iter().filter_map(Result::err);
            return Err(Diagnostics::in_items(self.db(), self.module(), faults));
        }
        Ok(results.into_iter().flatten().collect::<Vec<_>>().join("\n"))
    }
}
