//! The IR's own tools, with no pass or analysis in between.

mod cloner;
mod dominators;
mod editor;
mod origins;

use std::sync::Arc;

use chrec_ir::{
    BlockId, Body, DominatorTree, Editor, Origins, Printing, SourceFunction, Sources, Type,
    ValueId, print_function, verify,
};
use chrec_lower::{Module, ModuleMetadata, read_item};
use expect_test::Expect;
use salsa::DatabaseImpl;

/// A function that was read from text, so that a test can name its values and blocks.
struct Function {
    db: DatabaseImpl,
    module: Module,
    source: Arc<SourceFunction>,
}

impl Function {
    /// The function `@f` of a module.
    fn read(text: &str) -> Function {
        let db = DatabaseImpl::new();
        let module = Module::from_text(&db, text);
        let read = read_item(&db, module, *module.names(&db).get("@f").unwrap());
        assert_eq!(read.errors, []);
        let source = read.function.clone().unwrap();
        Function { db, module, source }
    }

    fn body(&self) -> &Body {
        &self.source.body
    }

    fn editor(&self) -> Editor {
        Editor::new(self.body())
    }

    #[track_caller]
    fn value(&self, name: &str) -> ValueId {
        let (body, names) = (self.body(), &self.source.annotations);
        let mut named = body.parameters().chain(body.all_instructions());
        let found =
            named.find(|&value| *body.ty(value) != Type::Void && names.value_name(value) == name);
        found.expect("there is such a value")
    }

    #[track_caller]
    fn block(&self, name: &str) -> BlockId {
        let names = &self.source.annotations;
        let found = self.body().blocks().find(|&block| names.block_name(block) == name);
        found.expect("there is such a block")
    }

    /// The text of a body that was made from this one.
    fn print(&self, body: &Body, origins: &Origins) -> String {
        let printed = print_function(Printing {
            body,
            symbols: &self.source.symbols,
            sources: &Sources::of(Arc::clone(&self.source)),
            origins: Some(origins),
            module: &ModuleMetadata { db: &self.db, module: self.module },
            first_metadata_number: 100,
        });
        printed.text
    }

    /// Finishes an edit. The result must verify, and be the body that its own text reads as.
    #[track_caller]
    fn check(&self, editor: Editor, expected: Expect) {
        let (body, origins) = editor.finish();
        assert_eq!(verify(&body, &DominatorTree::of(body.cfg())), []);
        let text = self.print(&body, &origins);
        expected.assert_eq(&text);
        assert!(*Function::read(&text).body() == body, "it is not numbered canonically");
    }
}
