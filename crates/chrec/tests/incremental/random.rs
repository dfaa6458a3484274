//! Seeded sequences of edits, each step compared with a fresh session.
//!
//! `CHREC_EDITS=100000 cargo test --profile quick --test incremental random` makes a long run.

mod calls;

use chrec::{Pipeline, Session};
use fastrand::Rng;

use crate::{MODULE, pipeline};

const EDITS_PER_SEED: usize = 100;

const EXTRA: &str = "
@target = global ptr blockaddress(@jumps, %there)
define void @jumps(ptr %to) {
  indirectbr ptr %to, [label %there]
there:
  ret void
}
";

/// Pairs of which either may stand for the other.
#[rustfmt::skip]
const SWAPS: [(&str, &str); 18] = [
    ("%scaled", "%times"), ("%7", "%7.named"), ("!1", "!41"), ("!2", "!42"), ("#0", "#7"), ("#1", "#8"),
    (", ", " ,  "), ("\n  ret", " ; why\n  ret"), ("@plain", "@simple"), ("@helper", "@plain"),
    ("{ nounwind }", "{ nounwind willreturn memory(none) }"), ("{ mustprogress }", "{ optsize }"),
    ("{ i32, i32 }", "{ i64, i32, i8 }"), ("= constant", "= global"), ("n8:16:32:64", "n8:16:32"),
    ("add nsw", "add nuw"), ("icmp slt", "icmp ult"), ("unroll.count\", i32 2", "unroll.disable\""),
];

/// Text that ends, starts or hides an item, or is no token at all.
#[rustfmt::skip]
const DAMAGE: [&str; 22] = [
    "/*", "*/", ";", "\"", "\n", " ", "}", "{", "=", "x", ":", "é", "define ", "declare ", "@table = ", "@calls",
    "%Pair = type ", "%Pair", "!1 = ", "attributes ", "target ", "type",
];

struct Walk {
    random: Rng,
    session: Session,
    /// The versions without errors so far.
    good: Vec<String>,
}

impl Walk {
    fn step(&mut self) {
        let text = self.session.text();
        match self.random.usize(..10) {
            0 | 1 => {
                let (one, other) = SWAPS[self.random.usize(..SWAPS.len())];
                let (old, new) = if text.contains(other) { (other, one) } else { (one, other) };
                self.set_text(&text.replace(old, new));
            }
            2 => {
                let new = self.with_new_number(&text);
                self.set_text(&new);
            }
            3 => {
                let mut paragraphs: Vec<&str> = text.split("\n\n").collect();
                let (one, other) =
                    (self.random.usize(..paragraphs.len()), self.random.usize(..paragraphs.len()));
                paragraphs.swap(one, other);
                self.set_text(&paragraphs.join("\n\n"));
            }
            4 | 5 => self.damage(text),
            6 | 7 => self.define(&text),
            8 => self.remove(),
            _ if self.random.usize(..10) == 0 => self.session.renew(),
            _ => self.undo(),
        }
    }

    fn set_text(&mut self, text: &str) {
        self.session.set_text(text);
        assert_eq!(self.session.text(), text);
    }

    fn undo(&mut self) {
        let recent = &self.good[self.good.len().saturating_sub(3)..];
        let text = recent[self.random.usize(..recent.len())].clone();
        self.set_text(&text);
    }

    /// Puts a digit in front of some constant operand.
    fn with_new_number(&mut self, text: &str) -> String {
        let is_number = |&at: &usize| text[at..].starts_with(|first: char| first.is_ascii_digit());
        let places: Vec<usize> =
            text.match_indices(", ").map(|found| found.0 + 2).filter(is_number).collect();
        let mut text = text.to_owned();
        self.random
            .choice(places)
            .into_iter()
            .for_each(|at| text.insert(at, self.random.char('1'..='9')));
        text
    }

    /// Half of the damage is done around the start of a line, where items meet.
    fn damage(&mut self, mut text: String) {
        let mut start = text.floor_char_boundary(self.random.usize(..=text.len()));
        if self.random.bool() {
            let unindented = |&at: &usize| !text[at..].starts_with("\n ");
            let lines = text.match_indices('\n').map(|found| found.0).filter(unindented);
            let line = self.random.choice(lines.collect::<Vec<_>>()).unwrap_or(0);
            start = text.floor_char_boundary(line + self.random.usize(..3));
        }
        let length = [0, 1, self.random.usize(..400)][self.random.usize(..3)];
        let range = start..text.floor_char_boundary(start + length);
        let new = self.random.choice(DAMAGE).filter(|_| self.random.bool()).unwrap_or("");
        self.session.edit(range.clone(), new).unwrap();
        text.replace_range(range, new);
        assert_eq!(self.session.text(), text);
    }

    fn define(&mut self, before: &str) {
        let donor = Session::new(&self.good[self.random.usize(..self.good.len())]);
        let Some(name) = self.random.choice(donor.functions().collect::<Vec<_>>()) else { return };
        let mut text = self.with_new_number(donor.source(name).unwrap().trim_end());
        match self.random.usize(..5) {
            0 => text = text.replacen(name, &format!("new{}", self.random.usize(..3)), 1),
            1 => text += self.random.choice(DAMAGE).unwrap(),
            2 => text += "\n%Pair = type { i16, i32 }\n%Other = type {}\ndeclare i32 @plain(i32)",
            _ => {}
        }
        match self.session.define(&text) {
            Ok(()) => assert!(self.session.text().contains(text.lines().next().unwrap())),
            Err(_) => assert_eq!(self.session.text(), before),
        }
    }

    fn remove(&mut self) {
        let names: Vec<String> = self.session.functions().map(str::to_owned).collect();
        if let Some(name) = self.random.choice(names) {
            self.session.remove(&name).unwrap();
            assert_eq!(self.session.source(&name), None);
        }
    }

    /// Asks for nothing, one function or everything, since what is left stale matters too.
    /// Says whether the module was found to be free of errors.
    fn compare(&mut self, pipeline: &Pipeline) -> Option<bool> {
        let (session, text) = (&self.session, self.session.text());
        let fresh = Session::new(&text);
        let names: Vec<&str> = fresh.functions().collect();
        assert_eq!(session.functions().collect::<Vec<_>>(), names, "{text}");
        if let Some(name) = self.random.choice(names).filter(|_| self.random.bool()) {
            let expected = fresh.optimize_function(name, pipeline);
            assert_eq!(session.optimize_function(name, pipeline), expected, "{text}");
        }
        if self.random.usize(..4) == 0 {
            return None;
        }
        let expected = fresh.optimize(pipeline);
        assert_eq!(session.optimize(pipeline), expected, "{text}");
        assert_eq!(session.remarks(pipeline), fresh.remarks(pipeline), "{text}");
        match &expected {
            Ok(_) => self.good.push(text),
            Err(errors) => {
                assert!(!errors.to_string().contains("a bug in chrec"), "{errors}{text}")
            }
        }
        Some(expected.is_ok())
    }
}

fn edit_count() -> usize {
    std::env::var("CHREC_EDITS").map_or(600, |edits| edits.parse().unwrap())
}

#[test]
fn random_edits_give_what_a_fresh_session_gives() {
    let edits = edit_count();
    let (mut good, mut broken) = (0, 0);
    for seed in 0..edits / EDITS_PER_SEED {
        println!("seed {seed}");
        let text = [MODULE, EXTRA].concat();
        let mut walk = Walk {
            random: Rng::with_seed(seed as u64),
            session: Session::new(&text),
            good: vec![text],
        };
        let pipeline = pipeline(["default", "loops"][seed % 2]);
        for _ in 0..EDITS_PER_SEED {
            walk.step();
            match walk.compare(&pipeline) {
                Some(true) => good += 1,
                Some(false) => {
                    broken += 1;
                    if walk.random.usize(..3) > 0 {
                        walk.undo();
                    }
                }
                None => {}
            }
        }
    }
    println!("{good} whole results and {broken} lists of errors were compared");
    assert!(good > edits / 5 && broken > edits / 10, "{good} good, {broken} broken");
}
