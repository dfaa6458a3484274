//! Keystrokes through `chrec lsp`, beside `opt-22` verifying the file.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use super::Options;
use super::timing::{command, in_turns, percentile};

const URI: &str = "file:///module.ll";
/// What is typed into the name of a value, letter by letter, and then erased.
const LETTERS: usize = 5;

struct Server {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    version: i32,
}

pub fn keystrokes(options: &Options, count: usize, module: Option<&Path>) -> Result<()> {
    let path = match module {
        Some(module) => module.to_owned(),
        None => options.setup.corpus()?.join("images.ssa.ll"),
    };
    let text = std::fs::read_to_string(&path)?;
    let is_arithmetic = |line: &&str| line.starts_with("  %") && line.contains(" = add ");
    let places: Vec<(usize, &str)> =
        text.lines().enumerate().filter(|entry| is_arithmetic(&entry.1)).collect();
    let mut server = Server::start(&options.setup.chrec("release")?, &text)?;
    println!("{} lines; {} MB at first", text.lines().count(), server.peak_megabytes()?);

    let (mut random, mut times) = (fastrand::Rng::with_seed(1), Vec::new());
    while times.len() < count {
        let &(line, own) = random.choice(&places).context("there is nothing to edit")?;
        // Half of the words are typed into a name, which breaks its uses, and half into a constant.
        let column = match own.rsplit_once(", ").filter(|_| random.bool()) {
            Some((_, operand)) if operand.parse::<u8>().is_ok() => own.len(),
            _ => own.find(" = ").context("it has a result")?,
        };
        for typed in 0..LETTERS {
            times.push(server.press(line, column + typed, 0, &random.digit(10).to_string())?);
        }
        for left in (0..LETTERS).rev() {
            times.push(server.press(line, column + left, 1, "")?);
        }
        if times.len().is_multiple_of(20_000) {
            println!("{} keystrokes: {} MB", times.len(), server.peak_megabytes()?);
        }
    }
    println!("at most {} MB", server.peak_megabytes()?);
    server.process.kill()?;

    let verify = command("opt-22", &["-disable-output", &path.display().to_string()]);
    let [llvm] = in_turns(options.turns.get(), [verify])?;
    println!("opt-22 verifies it in {:.0?}; errors and a hover follow a keystroke in", llvm.wall);
    for (name, percent) in [("median", 50), ("99th percentile", 99)] {
        let time = percentile(times.iter().copied(), percent);
        println!("  {name:16} {time:9.2?} {:6.1}x", llvm.wall.div_duration_f64(time));
    }
    Ok(())
}

impl Server {
    fn start(chrec: &Path, text: &str) -> Result<Server> {
        let mut process =
            command(chrec, &["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) =
            process.stdin.take().zip(process.stdout.take()).context("no pipes")?;
        let mut server = Server { process, input, output: BufReader::new(output), version: 0 };
        server.request("initialize", json!({ "capabilities": {} }))?;
        server.receive()?;
        server.notify("initialized", json!({}))?;
        let document = json!({ "uri": URI, "languageId": "llvm", "version": 0, "text": text });
        server.notify("textDocument/didOpen", json!({ "textDocument": document }))?;
        server.receive()?;
        Ok(server)
    }

    /// The time until both the errors and a hover on the line's value have come.
    fn press(
        &mut self,
        line: usize,
        column: usize,
        erased: usize,
        typed: &str,
    ) -> Result<Duration> {
        let at = |column: usize| json!({ "line": line, "character": column });
        let change =
            json!({ "range": { "start": at(column), "end": at(column + erased) }, "text": typed });
        self.version += 1;
        let (document, start) = (json!({ "uri": URI, "version": self.version }), Instant::now());
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [change] }),
        )?;
        self.request("textDocument/hover", json!({ "textDocument": document, "position": at(3) }))?;
        for _ in 0..2 {
            if let Message::Response(hover) = self.receive()? {
                ensure!(
                    hover.response_result.is_ok_and(|hover| !hover.is_null()),
                    "there is no hover"
                );
            }
        }
        Ok(start.elapsed())
    }

    fn notify(&mut self, method: &str, parameters: Value) -> Result<()> {
        Ok(Message::from(Notification::new(method.to_owned(), parameters))
            .write(&mut self.input)?)
    }

    fn request(&mut self, method: &str, parameters: Value) -> Result<()> {
        Ok(Message::from(Request::new(self.version.into(), method.to_owned(), parameters))
            .write(&mut self.input)?)
    }

    fn receive(&mut self) -> Result<Message> {
        Message::read(&mut self.output)?.context("the server has ended")
    }

    fn peak_megabytes(&self) -> Result<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        Ok(peak.context("no peak")?.trim().parse::<u64>()? >> 10)
    }
}
