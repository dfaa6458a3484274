//! Snapshots, cancellation, and failures of chrec's own.

use std::num::NonZeroUsize;
use std::sync::mpsc;
use std::thread;

use chrec::{Cancelled, Session};
use expect_test::expect;
use tracing::{Subscriber, span};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::edits::heavy;
use crate::{MODULE, logged, pipeline, replaced};

#[test]
fn snapshots_share_their_work_with_the_session() {
    let (session, pipeline) = (logged(MODULE), pipeline("default"));
    let (snapshot, expected) = (session.snapshot(), Session::new(MODULE).optimize(&pipeline));
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                assert_eq!(snapshot.read(|read| read.optimize(&pipeline)).unwrap(), expected)
            });
        }
    });
    assert_eq!(session.take_log().executed.of("printed"), 4);
    assert_eq!(session.optimize(&pipeline), expected);
    assert_eq!(session.take_log().executed.total(), 0);
}

#[test]
fn an_idle_snapshot_holds_up_no_edit_and_outlives_its_session() {
    let mut session = Session::new(MODULE);
    let old = session.snapshot();
    let inner = old.read(Session::snapshot).unwrap();
    session.remove("plain").unwrap();
    assert_eq!(old.read(Session::text), Err(Cancelled));
    assert_eq!(inner.read(Session::text), Err(Cancelled));
    let (new, text) = (session.snapshot(), session.text());
    drop(session);
    assert_eq!(new.read(Session::text), Ok(text));
}

#[test]
fn every_kind_of_edit_stops_a_reader_in_the_middle_of_its_work() {
    // Enough text for the reader to start threads of its own.
    let text = [MODULE, &heavy(0), &replaced(&heavy(1), "@heavy", "@heavier")].concat();
    let edits: [fn(&mut Session); 4] = [
        |session| session.edit(0..0, "; new\n").unwrap(),
        |session| session.define(&heavy(2)).unwrap(),
        |session| session.remove("plain").unwrap(),
        Session::renew,
    ];
    for edit in edits {
        let mut session = Session::new(&text);
        session.set_jobs(NonZeroUsize::new(2).unwrap());
        let (snapshot, (started, has_started)) = (session.snapshot(), mpsc::channel());
        // Only a cancellation ends this.
        let endless = move |session: &Session| {
            let mut pipeline = pipeline("loops");
            loop {
                _ = started.send(());
                pipeline.options.peel_budget += 1;
                session.optimize(&pipeline).unwrap();
            }
        };
        let reader = thread::spawn(move || snapshot.read::<()>(endless));
        has_started.recv().unwrap();
        edit(&mut session);
        assert_eq!(reader.join().unwrap(), Err(Cancelled));
        let pipeline = pipeline("loops");
        assert_eq!(session.optimize(&pipeline), Session::new(&session.text()).optimize(&pipeline));
    }
}

/// Stands in for a bug: it panics inside any query that opens a span of this name.
struct PanicIn(&'static str);

impl<S: Subscriber> Layer<S> for PanicIn {
    fn on_new_span(&self, span: &span::Attributes<'_>, _: &span::Id, _: Context<'_, S>) {
        assert!(span.metadata().name() != self.0, "index out of range");
    }
}

#[test]
fn a_panic_is_reported_as_a_bug_in_its_function_and_the_session_goes_on() {
    let (mut session, pipeline) = (logged(MODULE), pipeline("loops"));
    session.optimize(&pipeline).unwrap();
    session.set_text(&replaced(MODULE, "%total, 31", "%total, 33"));
    // With one subscriber, `tracing` lets whichever thread first reaches a span decide for all
    // threads whether anyone listens. With a second it asks them all.
    let _second = tracing::Dispatch::new(tracing_subscriber::registry());
    tracing::subscriber::with_default(
        tracing_subscriber::registry().with(PanicIn("run_pass")),
        || {
            expect![[r#"
                error: this is a bug in chrec, met while working on @lookup: index out of range
                  --> input:37:1
                   |
                37 | define i32 @lookup(i64 %rounds) {
                   | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
            "#]]
            .assert_eq(&session.optimize(&pipeline).unwrap_err().to_string());
            assert!(session.optimize_function("lookup", &pipeline).is_err());
            assert!(session.optimize_function("fields", &pipeline).is_ok());
        },
    );
    assert_eq!(session.optimize(&pipeline), Session::new(&session.text()).optimize(&pipeline));
}
