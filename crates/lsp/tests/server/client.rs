//! An editor with one file open. It counts lines and columns without the server's code.

use std::ops::Range;
use std::thread::JoinHandle;
use std::time::Duration;

use lsp_server::{Connection, Message, Notification, Request, RequestId, ResponseError};
use serde_json::{Value, json};

const URI: &str = "file:///sample.ll";
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    connection: Connection,
    server: Option<JoinHandle<anyhow::Result<()>>>,
    pub text: String,
    version: i32,
    requests: i32,
    /// The latest errors that were published.
    published: Value,
    /// The documents that the server has asked to show.
    pub shown: Vec<String>,
}

/// Runs a test on the text with each kind of line end.
pub fn with_both_line_ends(text: &str, test: impl Fn(&mut Client)) {
    test(&mut Client::open(text));
    test(&mut Client::open(&text.replace('\n', "\r\n")));
}

impl Client {
    pub fn open(text: &str) -> Client {
        let (connection, theirs) = Connection::memory();
        let server =
            Some(std::thread::spawn(|| chrec_lsp::serve(theirs, chrec::Pipeline::default())));
        let (text, published, shown) = (text.to_owned(), Value::Null, Vec::new());
        let mut client =
            Client { connection, server, text, version: 0, requests: 0, published, shown };
        client.ask("initialize", json!({ "capabilities": {} })).unwrap();
        client.notify("initialized", json!({}));
        let document =
            json!({ "uri": URI, "languageId": "llvm", "version": 0, "text": client.text });
        client.notify("textDocument/didOpen", json!({ "textDocument": document }));
        client
    }

    pub fn notify(&self, method: &str, parameters: Value) {
        self.connection
            .sender
            .send(Notification::new(method.to_owned(), parameters).into())
            .unwrap();
    }

    pub fn send(&mut self, method: &str, parameters: Value) -> i32 {
        self.requests += 1;
        let request = Request::new(self.requests.into(), method.to_owned(), parameters);
        self.connection.sender.send(request.into()).unwrap();
        self.requests
    }

    pub fn answer(&mut self, id: i32) -> Result<Value, ResponseError> {
        loop {
            if let Some(response) =
                self.receive().filter(|response| response.id == RequestId::from(id))
            {
                return response.response_result;
            }
        }
    }

    pub fn ask(&mut self, method: &str, parameters: Value) -> Result<Value, ResponseError> {
        let id = self.send(method, parameters);
        self.answer(id)
    }

    fn receive(&mut self) -> Option<lsp_server::Response> {
        match self.connection.receiver.recv_timeout(PATIENCE).unwrap() {
            Message::Response(response) => return Some(response),
            Message::Request(show) => {
                self.shown.push(show.params["uri"].as_str().unwrap().to_owned())
            }
            Message::Notification(errors) => {
                assert_eq!(errors.method, "textDocument/publishDiagnostics", "{:?}", errors.params);
                assert!(errors.params["version"].as_i64() >= self.published["version"].as_i64());
                self.published = errors.params;
            }
        }
        None
    }

    /// The errors of the present version, each with its bytes.
    pub fn errors(&mut self) -> Vec<(Range<usize>, String)> {
        while self.published["version"] != self.version {
            self.receive();
        }
        let error = |error: &Value| {
            (self.bytes(&error["range"]), error["message"].as_str().unwrap().to_owned())
        };
        self.published["diagnostics"].as_array().unwrap().iter().map(error).collect()
    }

    /// Makes the edits in order, as one change.
    pub fn edit(&mut self, edits: &[(Range<usize>, &str)]) {
        let mut changes = Vec::new();
        for (bytes, new) in edits {
            changes.push(json!({ "range": self.range(bytes.clone()), "text": new }));
            self.text.replace_range(bytes.clone(), new);
        }
        self.version += 1;
        let document = json!({ "uri": URI, "version": self.version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
    }

    pub fn replace(&mut self, old: &str, new: &str) {
        let start = self.text.find(old).unwrap();
        self.edit(&[(start..start + old.len(), new)]);
    }

    /// The document, and the place that `|` marks in a piece of its text.
    pub fn at(&self, marked: &str) -> Value {
        let offset = self.text.find(&marked.replace('|', "")).unwrap() + marked.find('|').unwrap();
        json!({ "textDocument": { "uri": URI }, "position": self.position(offset) })
    }

    pub fn whole(&self) -> Value {
        json!({ "textDocument": { "uri": URI }, "range": self.range(0..self.text.len()) })
    }

    fn range(&self, bytes: Range<usize>) -> Value {
        json!({ "start": self.position(bytes.start), "end": self.position(bytes.end) })
    }

    fn position(&self, offset: usize) -> Value {
        let before = &self.text[..offset];
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        json!({ "line": before.matches('\n').count(), "character": column })
    }

    pub fn offset(&self, position: &Value) -> usize {
        let [line, column] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let start: usize = self.text.split_inclusive('\n').take(line).map(str::len).sum();
        let units: Vec<u16> = self.text[start..].encode_utf16().take(column).collect();
        start + String::from_utf16(&units).unwrap().len()
    }

    pub fn bytes(&self, range: &Value) -> Range<usize> {
        self.offset(&range["start"])..self.offset(&range["end"])
    }

    /// The line of a range, with that part in `«»`.
    pub fn marked(&self, range: &Value) -> String {
        let Range { start, end } = self.bytes(range);
        let (before, after) =
            (self.text[..start].rsplit('\n').next(), self.text[end..].lines().next());
        format!(
            "{}«{}»{}",
            before.unwrap().trim_start(),
            &self.text[start..end],
            after.unwrap_or("")
        )
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.ask("shutdown", Value::Null).unwrap();
            self.notify("exit", Value::Null);
            self.server.take().unwrap().join().unwrap().unwrap();
        }
    }
}
