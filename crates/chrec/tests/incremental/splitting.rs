//! An edit lexes only a part of the text. However items run into one another, it must cut the text
//! where lexing the whole would.

use chrec::database::{ItemKind, Module, define, salsa};
use chrec_syntax::split_items;
use fastrand::Rng;

/// Joined without spaces, so that they also grow into one another.
#[rustfmt::skip]
const FRAGMENTS: [&str; 22] = [
    "define", "declare", "@a", "@b", "@a=", "%t", "=", "type", "%t=type", "!1", "attributes", "#0", "target", "triple",
    "x", ":", " ", "\n", ";", "\"", "/*", "*/",
];

const DEFINITIONS: [&str; 3] = ["declare void @a()", "@b = global i8 0 ; why", "%t = type {}"];

fn items(db: &dyn salsa::Database, module: Module) -> Vec<(&str, ItemKind, Option<&str>, bool)> {
    let names = module.names(db);
    let filled = module.items(db).iter().filter(|item| !item.text(db).is_empty());
    let described = filled.map(|item| {
        let name = item.name(db).as_deref();
        (item.text(db), item.kind(db), name, name.and_then(|name| names.get(name)) == Some(item))
    });
    described.collect()
}

#[test]
fn edits_cut_a_text_as_reading_it_afresh_does() {
    let (mut db, mut random) = (salsa::DatabaseImpl::new(), Rng::with_seed(0));
    let module = Module::from_text(&db, "");
    for _ in 0..30_000 {
        let before = module.text(&db);
        match random.usize(..10) {
            0 => _ = module.remove(&mut db, random.choice(["@a", "@b", "%t"]).unwrap()),
            1 => _ = define(&mut db, module, random.choice(DEFINITIONS).unwrap()),
            _ => {
                let (start, mut text) = (random.usize(..=before.len()), before.clone());
                let end = before.len().min(start + random.usize(..=before.len() / 4));
                let new: String =
                    (0..random.usize(..4)).flat_map(|_| random.choice(FRAGMENTS)).collect();
                text.replace_range(start..end, &new);
                module.set_text(&mut db, &text);
                assert_eq!(module.text(&db), text);
            }
        }
        let text = module.text(&db);
        assert_eq!(
            items(&db, module),
            items(&db, Module::from_text(&db, &text)),
            "from {before:?}"
        );
        assert_eq!(module.size(&db).bytes, text.len());
        for name in ["@a", "@b", "%t", "!1"] {
            let rank = split_items(&text, 0).position(|item| item.name.as_deref() == Some(name));
            assert_eq!(module.names(&db).rank(name), rank, "{name} in {text:?}");
        }
    }
}
