//! Takes the client's messages, makes the edits, and hands the questions to other threads.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use chrec::{Cancelled, Pipeline};
use crossbeam_channel::Sender;
use lsp_server::{Connection, ErrorCode, Message, ReqQueue, RequestId, Response};
use lsp_types::notification::{self as notifications, Notification};
use lsp_types::request::{self as requests, Request};
use lsp_types::{
    CancelParams, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, ExecuteCommandOptions, ExecuteCommandParams, LogMessageParams,
    MessageType, NumberOrString, OneOf, PublishDiagnosticsParams, RenameOptions,
    ServerCapabilities, ShowDocumentParams, TextDocumentIdentifier, TextDocumentPositionParams,
    TextDocumentSyncKind, Uri,
};
use serde::Serialize;
use serde_json::{Value, from_value, json, to_value};
use threadpool::ThreadPool;

use crate::document::{Document, View};
use crate::{commands, hints, hover, navigation, rename};

/// With three, neither errors nor hovers wait for the hints, which run the passes.
const WORKERS: usize = 3;

struct Server {
    /// By the text of their URIs.
    documents: HashMap<String, Document>,
    pipeline: Arc<Pipeline>,
    workers: ThreadPool,
    client: Client,
    /// Where the texts that commands show are written.
    pages: PathBuf,
}

/// The way to the client, for any thread.
#[derive(Clone)]
struct Client {
    sender: Sender<Message>,
    /// The requests that have no answer yet, in both directions.
    pending: Arc<Mutex<ReqQueue<(), ()>>>,
}

/// Serves the client at the other end of `connection`, until it says to exit.
pub fn serve(connection: Connection, pipeline: Pipeline) -> Result<()> {
    let (id, _) = connection.initialize_start()?;
    let about = json!({ "name": "chrec", "version": env!("CARGO_PKG_VERSION") });
    connection
        .initialize_finish(id, json!({ "capabilities": capabilities(), "serverInfo": about }))?;

    let pages = tempfile::Builder::new().prefix("chrec-").tempdir()?;
    let mut server = Server {
        documents: HashMap::new(),
        pipeline: Arc::new(pipeline),
        workers: ThreadPool::new(WORKERS),
        client: Client { sender: connection.sender.clone(), pending: Arc::default() },
        pages: pages.path().to_owned(),
    };
    let was_shut_down = server.take_messages(&connection);
    server.documents.into_values().for_each(Document::close);
    server.workers.join();
    ensure!(was_shut_down?, "the client has gone without a request to shut down");
    Ok(())
}

fn capabilities() -> ServerCapabilities {
    let renames = RenameOptions {
        prepare_provider: Some(true),
        work_done_progress_options: Default::default(),
    };
    ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncKind::INCREMENTAL.into()),
        hover_provider: Some(true.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(renames)),
        code_action_provider: Some(true.into()),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: commands::ALL.map(str::to_owned).to_vec(),
            ..ExecuteCommandOptions::default()
        }),
        ..ServerCapabilities::default()
    }
}

impl Server {
    /// Says whether the client asked to shut down before it went.
    fn take_messages(&mut self, connection: &Connection) -> Result<bool> {
        for message in &connection.receiver {
            match message {
                Message::Request(request) if connection.handle_shutdown(&request)? => {
                    return Ok(true);
                }
                Message::Request(request) => {
                    let id = request.id.clone();
                    self.client.pending().incoming.register(id.clone(), ());
                    if let Err(error) = self.on_request(request) {
                        self.client.refuse(id, ErrorCode::InvalidParams, format!("{error:#}"));
                    }
                }
                Message::Notification(exit) if exit.method == notifications::Exit::METHOD => break,
                Message::Notification(notification) => {
                    if let Err(error) = self.on_notification(notification) {
                        let message = format!("{error:#}");
                        let log = LogMessageParams { typ: MessageType::ERROR, message };
                        self.client.notify::<notifications::LogMessage>(log);
                    }
                }
                Message::Response(response) => {
                    _ = self.client.pending().outgoing.complete(response.id)
                }
            }
        }
        Ok(false)
    }

    fn on_notification(&mut self, notification: lsp_server::Notification) -> Result<()> {
        let lsp_server::Notification { method, params } = notification;
        match method.as_str() {
            notifications::DidOpenTextDocument::METHOD => {
                let DidOpenTextDocumentParams { text_document } = from_value(params)?;
                let uri = text_document.uri.clone();
                if let Some(old) =
                    self.documents.insert(uri.to_string(), Document::open(text_document))
                {
                    old.close();
                }
                self.publish_errors(&uri)?;
            }
            notifications::DidChangeTextDocument::METHOD => {
                let DidChangeTextDocumentParams { text_document, content_changes } =
                    from_value(params)?;
                let document = self.documents.get_mut(text_document.uri.as_str());
                document
                    .context("the file is not open")?
                    .edit(&content_changes, text_document.version)?;
                self.publish_errors(&text_document.uri)?;
            }
            notifications::DidCloseTextDocument::METHOD => {
                let DidCloseTextDocumentParams { text_document } = from_value(params)?;
                self.documents
                    .remove(text_document.uri.as_str())
                    .context("the file is not open")?
                    .close();
                let none = PublishDiagnosticsParams::new(text_document.uri, Vec::new(), None);
                self.client.notify::<notifications::PublishDiagnostics>(none);
            }
            notifications::Cancel::METHOD => {
                let id = match from_value::<CancelParams>(params)?.id {
                    NumberOrString::Number(number) => number.into(),
                    NumberOrString::String(text) => text.into(),
                };
                self.client.refuse(id, ErrorCode::RequestCanceled, "it was cancelled".to_owned());
            }
            _ => {}
        }
        Ok(())
    }

    /// The errors are sent while the version is being read. An edit waits for that, so they cannot
    /// overtake those of a later version.
    fn publish_errors(&self, uri: &Uri) -> Result<()> {
        // A function that a command shows lacks the rest of its module, which is no fault.
        let path = url::Url::parse(uri.as_str()).ok().and_then(|url| url.to_file_path().ok());
        if path.is_some_and(|path| path.starts_with(&self.pages)) {
            return Ok(());
        }
        let version = self.document(uri)?.version();
        let (client, pipeline) = (self.client.clone(), Arc::clone(&self.pipeline));
        self.workers.execute(move || {
            _ = version.read(&pipeline, |view| {
                client.notify::<notifications::PublishDiagnostics>(view.diagnostics());
            });
        });
        Ok(())
    }

    fn on_request(&self, request: lsp_server::Request) -> Result<()> {
        use requests::*;
        match request.method.as_str() {
            HoverRequest::METHOD => {
                self.ask::<HoverRequest>(request, |view, at| Ok(hover::hover(view, at)))
            }
            InlayHintRequest::METHOD => {
                self.ask::<InlayHintRequest>(request, |view, range| Ok(hints::hints(view, range)))
            }
            GotoDefinition::METHOD => {
                self.ask::<GotoDefinition>(request, |view, at| Ok(navigation::definition(view, at)))
            }
            References::METHOD => {
                self.ask::<References>(request, |view, at| Ok(navigation::references(view, at)))
            }
            DocumentSymbolRequest::METHOD => self
                .ask::<DocumentSymbolRequest>(request, |view, all| {
                    Ok(navigation::outline(view, all))
                }),
            PrepareRenameRequest::METHOD => {
                self.ask::<PrepareRenameRequest>(request, rename::prepare)
            }
            Rename::METHOD => self.ask::<Rename>(request, rename::rename),
            CodeActionRequest::METHOD => {
                self.ask::<CodeActionRequest>(request, |view, at| Ok(commands::offer(view, at)))
            }
            ExecuteCommand::METHOD => self.execute(request.id, from_value(request.params)?),
            method => {
                self.client.refuse(
                    request.id,
                    ErrorCode::MethodNotFound,
                    format!("there is no `{method}`"),
                );
                Ok(())
            }
        }
    }

    /// Takes a request about one document.
    fn ask<R: Request + 'static>(
        &self,
        request: lsp_server::Request,
        answer: fn(&View<'_>, R::Params) -> Result<R::Result>,
    ) -> Result<()> {
        let document: TextDocumentIdentifier = from_value(request.params["textDocument"].clone())?;
        let parameters = from_value(request.params)?;
        self.answer_later(request.id, &document.uri, move |view| answer(view, parameters))
    }

    /// Has the client open the command's text as a file, and answers with that text too.
    fn execute(&self, id: RequestId, mut command: ExecuteCommandParams) -> Result<()> {
        let argument =
            command.arguments.pop().context("a command takes a document and a position")?;
        let place: TextDocumentPositionParams = from_value(argument)?;
        let (client, pages) = (self.client.clone(), self.pages.clone());
        self.answer_later(id, &place.text_document.uri, move |view| {
            let page = commands::execute(view, &command.command, place.position)?;
            // An editor would not read a file again that it has open already.
            let path = tempfile::tempdir_in(pages)?.keep().join(page.file_name);
            std::fs::write(&path, &page.text)?;
            let uri =
                url::Url::from_file_path(&path).map_err(|()| anyhow!("{path:?} is no URI"))?;
            let uri = uri.as_str().parse()?;
            client.show(ShowDocumentParams {
                uri,
                external: None,
                take_focus: Some(true),
                selection: None,
            });
            Ok(page.text)
        })
    }

    fn answer_later<T: Serialize>(
        &self,
        id: RequestId,
        uri: &Uri,
        answer: impl FnOnce(&View<'_>) -> Result<T> + Send + 'static,
    ) -> Result<()> {
        let version = self.document(uri)?.version();
        let (client, pipeline) = (self.client.clone(), Arc::clone(&self.pipeline));
        self.workers.execute(move || {
            if client.pending().incoming.is_completed(&id) {
                return;
            }
            let read = |view: &View<'_>| -> Result<Value> { Ok(to_value(answer(view)?)?) };
            match catch_unwind(AssertUnwindSafe(|| version.read(&pipeline, read))) {
                Ok(Ok(Ok(result))) => client.respond(Response::new_ok(id, result)),
                Ok(Ok(Err(error))) => {
                    client.refuse(id, ErrorCode::RequestFailed, format!("{error:#}"))
                }
                Ok(Err(Cancelled)) => {
                    client.refuse(id, ErrorCode::ContentModified, "the file has changed".to_owned())
                }
                Err(_) => {
                    client.refuse(id, ErrorCode::InternalError, "this is a bug in chrec".to_owned())
                }
            }
        });
        Ok(())
    }

    fn document(&self, uri: &Uri) -> Result<&Document> {
        self.documents.get(uri.as_str()).context("the file is not open")
    }
}

/// Once the client has gone, what is sent is dropped. The main thread notices that by itself.
impl Client {
    fn pending(&self) -> MutexGuard<'_, ReqQueue<(), ()>> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn notify<N: Notification>(&self, parameters: N::Params) {
        _ = self
            .sender
            .send(lsp_server::Notification::new(N::METHOD.to_owned(), parameters).into());
    }

    fn show(&self, page: ShowDocumentParams) {
        let request =
            self.pending().outgoing.register(requests::ShowDocument::METHOD.to_owned(), page, ());
        _ = self.sender.send(request.into());
    }

    /// Only the first answer to a request is sent.
    fn respond(&self, response: Response) {
        if self.pending().incoming.complete(&response.id).is_some() {
            _ = self.sender.send(response.into());
        }
    }

    fn refuse(&self, id: RequestId, code: ErrorCode, message: String) {
        self.respond(Response::new_err(id, code as i32, message));
    }
}
