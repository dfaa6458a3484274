//! chrec's queries in a database that is not a session's.

use chrec::Session;
use chrec::database::{self, Gauge, Module, Recorder, analysis, salsa};

use crate::edits::heavy;
use crate::{MODULE, pipeline, replaced};

#[salsa::db]
struct Compiler {
    storage: salsa::Storage<Self>,
    gauge: Gauge,
    recorder: Recorder,
}

#[salsa::db]
impl salsa::Database for Compiler {}

impl Compiler {
    fn new() -> Compiler {
        let (gauge, recorder) = (Gauge::default(), Recorder::default());
        let listeners = (gauge.clone(), recorder.clone());
        let storage = salsa::Storage::new(Some(Box::new(move |event| {
            listeners.0.observe(&event);
            listeners.1.observe(&event);
        })));
        Compiler { storage, gauge, recorder }
    }
}

#[salsa::tracked(returns(copy))]
fn loops_in_lookup(db: &dyn salsa::Database, module: Module) -> Option<usize> {
    let code = database::function_code(db, module, "lookup").ok()?;
    Some(analysis::flow(db, code).loops.ids().count())
}

#[test]
fn a_query_of_the_users_runs_again_only_if_what_it_read_has_changed() {
    let mut db = Compiler::new();
    let module = Module::from_text(&db, MODULE);
    let versions = [
        (MODULE.to_owned(), Some(1), 1),
        (replaced(MODULE, "%x, 1", "%x, 2"), Some(1), 0),
        (replaced(MODULE, "%again, label %round", "%again, label %nowhere"), None, 1),
    ];
    for (text, loops, runs) in versions {
        module.set_text(&mut db, &text);
        assert_eq!(loops_in_lookup(&db, module), loops);
        assert_eq!(db.recorder.take(&db, module).executed.of("loops_in_lookup"), runs);
        let pipeline = pipeline("default");
        assert_eq!(
            database::optimize(&db, module, &pipeline),
            Session::new(&text).optimize(&pipeline)
        );
    }
}

#[test]
fn the_owner_of_a_database_is_told_when_to_renew_it() {
    let mut db = Compiler::new();
    let (mut module, mut renewals) = (Module::from_text(&db, MODULE), 0);
    for version in 0..100 {
        database::define(&mut db, module, &heavy(version)).unwrap();
        if db.gauge.is_time_to_renew(&db, module) {
            let fresh = Compiler::new();
            (module, db) = (database::renew(&db, module, &fresh), fresh);
            renewals += 1;
        }
    }
    assert_eq!(renewals, 1);
    assert!(
        database::optimize_function(&db, module, "heavy", &pipeline("none"))
            .unwrap()
            .contains("99999")
    );
    assert_eq!(module.text(&db), [MODULE, &heavy(99)].concat());
}
