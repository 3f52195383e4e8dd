//! The thread that owns the open files. It applies edits, and hands everything else to threads
//! that the next edit cancels.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::JoinHandle;

use lsp_server::{ErrorCode, Message, Notification, Request};
use lsp_types::MessageType;
use lsp_types::notification::{self as said, Notification as _, PublishDiagnostics};
use lsp_types::request::{self as asked, Request as _};
use phiral_engine::Growth;
use serde_json::{Value, json};

use crate::Settings;
use crate::editor::Editor;
use crate::features::{completion, diagnostics, hover, navigation, outline, pipeline, rename};
use crate::file::{OpenFile, View, path_of, unescaped};
use crate::transport::{Client, Refusal};
use crate::workspace::{Loaded, Workspace};

/// What one process tells the next, in place of `initialize`.
pub(crate) const RESUME: &str = "phiral/resume";

const PANICKED: &str = "an internal error; see the log";

/// What a request may use besides its file.
pub(crate) struct Shared {
    pub(crate) settings: Settings,
    pub(crate) editor: Editor,
    pub(crate) client: Client,
    pub(crate) previews: pipeline::Previews,
}

type Handler<R> = fn(&Shared, &View<'_>, <R as asked::Request>::Params) -> Result<Value, Refusal>;

pub(crate) struct Server {
    shared: Arc<Shared>,
    /// By their [`unescaped`] URI.
    files: HashMap<Vec<u8>, OpenFile>,
    workspace: Workspace,
    threads: Vec<JoinHandle<()>>,
    is_shut_down: bool,
    /// What the editor said that it can do.
    capabilities: Value,
    growth: Growth,
}

impl Server {
    /// Answers `initialize`.
    pub(crate) fn initialize(settings: Settings, client: Client, request: &Request) -> Self {
        let server = Self::new(settings, client, &request.params["capabilities"]);
        server.shared.client.answer(&request.id, Ok(capabilities(&server.shared.editor)));
        server
    }

    /// Goes on from [`hand_over`](Self::hand_over). The editor has its diagnostics already.
    pub(crate) fn resume(settings: Settings, client: Client, state: &Value) -> Self {
        let mut server = Self::new(settings, client, &state["capabilities"]);
        for item in state["documents"].as_array().into_iter().flatten() {
            let (uri, text) = (item["uri"].as_str().unwrap_or(""), item["text"].as_str());
            if Workspace::holds(&path_of(uri)) {
                server.workspace.open(&path_of(uri), uri, text.unwrap_or(""));
                continue;
            }
            let loaded = server.loaded_for(uri);
            match OpenFile::new(&server.shared.settings.options, loaded, uri, item) {
                Ok(file) => {
                    // All that the text needs is there before growth is counted.
                    drop(catch_unwind(AssertUnwindSafe(
                        file.task(|view| view.snapshot.diagnostics()),
                    )));
                    server.files.insert(unescaped(uri), file);
                }
                Err(cause) => {
                    server.shared.client.show(MessageType::ERROR, format!("phiral: {cause}"))
                }
            }
        }
        Self { growth: Growth::from_now(), ..server }
    }

    pub(crate) fn is_outgrown(&self) -> bool {
        let text_bytes = self.files.values().map(OpenFile::size).sum();
        self.shared.settings.can_restart
            && !self.is_shut_down
            && self.growth.calls_for_restart(text_bytes)
    }

    /// Lets the answers that are under way go out. Returns the message for the next process.
    pub(crate) fn hand_over(mut self) -> std::io::Result<Vec<u8>> {
        self.wait_for_threads();
        // Dialect files come first, so that documents are read with them.
        let mut documents: Vec<Value> = self
            .workspace
            .open_texts()
            .map(|(uri, text)| json!({"uri": uri, "text": text}))
            .collect();
        documents.extend(self.files.values().map(OpenFile::as_item));
        let state = json!({"capabilities": self.capabilities, "documents": documents});
        let mut bytes = Vec::new();
        Message::from(Notification::new(RESUME.to_owned(), state)).write(&mut bytes)?;
        Ok(bytes)
    }

    fn new(settings: Settings, client: Client, capabilities: &Value) -> Self {
        let editor = Editor::new(capabilities);
        let previews = pipeline::Previews::default();
        let shared = Arc::new(Shared { settings, editor, client, previews });
        Self {
            shared,
            files: HashMap::new(),
            workspace: Workspace::default(),
            threads: Vec::new(),
            is_shut_down: false,
            capabilities: capabilities.clone(),
            growth: Growth::from_now(),
        }
    }

    pub(crate) fn handle(&mut self, message: Message) {
        self.threads.retain(|thread| !thread.is_finished());
        match message {
            Message::Request(request) => {
                let id = request.id.clone();
                if let Some(answer) = self.request(request).transpose() {
                    self.shared.client.answer(&id, answer);
                }
            }
            Message::Notification(_) if self.is_shut_down => {}
            Message::Notification(notification) => {
                let method = notification.method.clone();
                let outcome = catch_unwind(AssertUnwindSafe(|| self.notification(notification)));
                if let Err(cause) = outcome.unwrap_or_else(|_| Err(PANICKED.to_owned())) {
                    self.shared
                        .client
                        .show(MessageType::ERROR, format!("phiral: `{method}` failed: {cause}"));
                }
            }
            Message::Response(_) => {}
        }
    }

    /// Lets the answers that are under way go out. Returns whether the editor said `shutdown`.
    pub(crate) fn finish(mut self) -> bool {
        self.wait_for_threads();
        self.is_shut_down
    }

    fn wait_for_threads(&mut self) {
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }

    /// The answer, or none if a thread will give it.
    fn request(&mut self, request: Request) -> Result<Option<Value>, Refusal> {
        match request.method.as_str() {
            _ if self.is_shut_down => {
                Err(Refusal(ErrorCode::InvalidRequest, "the server is shut down".to_owned()))
            }
            asked::Initialize::METHOD => {
                Err(Refusal(ErrorCode::InvalidRequest, "the server is initialized".to_owned()))
            }
            asked::Shutdown::METHOD => {
                self.wait_for_threads();
                self.is_shut_down = true;
                Ok(Some(Value::Null))
            }
            asked::GotoDefinition::METHOD => {
                self.start::<asked::GotoDefinition>(request, navigation::definition)
            }
            asked::References::METHOD => {
                self.start::<asked::References>(request, navigation::references)
            }
            asked::DocumentHighlightRequest::METHOD => {
                self.start::<asked::DocumentHighlightRequest>(request, navigation::highlights)
            }
            asked::PrepareRenameRequest::METHOD => {
                self.start::<asked::PrepareRenameRequest>(request, rename::prepare)
            }
            asked::Rename::METHOD => self.start::<asked::Rename>(request, rename::rename),
            asked::HoverRequest::METHOD => self.start::<asked::HoverRequest>(request, hover::hover),
            asked::Completion::METHOD => {
                self.start::<asked::Completion>(request, completion::complete)
            }
            asked::DocumentSymbolRequest::METHOD => {
                self.start::<asked::DocumentSymbolRequest>(request, outline::symbols)
            }
            asked::FoldingRangeRequest::METHOD => {
                self.start::<asked::FoldingRangeRequest>(request, outline::folds)
            }
            asked::CodeActionRequest::METHOD => {
                self.start::<asked::CodeActionRequest>(request, pipeline::offer)
            }
            asked::ExecuteCommand::METHOD => {
                self.start::<asked::ExecuteCommand>(request, pipeline::execute)
            }
            method => {
                Err(Refusal(ErrorCode::MethodNotFound, format!("`{method}` is not supported")))
            }
        }
    }

    fn start<R: asked::Request + 'static>(
        &mut self,
        mut request: Request,
        handler: Handler<R>,
    ) -> Result<Option<Value>, Refusal> {
        let uri = request.params["textDocument"]["uri"]
            .as_str()
            .or(request.params["arguments"][0].as_str());
        let uri = uri.ok_or_else(|| Refusal::invalid("the request names no document"))?;
        if self.workspace.is_open(&path_of(uri)) {
            return Ok(Some(Value::Null));
        }
        let file = self
            .files
            .get(&unescaped(uri))
            .ok_or_else(|| Refusal::invalid(format!("`{uri}` is not open")))?;
        // A handler has its URI from the view, and these might not pass for one.
        for (pointer, blank) in
            [("/textDocument/uri", json!("")), ("/context/diagnostics", json!([]))]
        {
            request.params.pointer_mut(pointer).into_iter().for_each(|it| *it = blank.clone());
        }
        let params: R::Params = serde_json::from_value(request.params).map_err(Refusal::invalid)?;
        let (shared, client) = (Arc::clone(&self.shared), self.shared.client.clone());
        let task = file.task(move |view| handler(&shared, view, params));
        self.spawn(move || {
            let answer = match catch_unwind(AssertUnwindSafe(task)) {
                Ok(Some(answer)) => answer,
                Ok(None) => {
                    Err(Refusal(ErrorCode::ContentModified, "the document has changed".to_owned()))
                }
                Err(_) => Err(Refusal(ErrorCode::InternalError, PANICKED.to_owned())),
            };
            client.answer(&request.id, answer);
        })
        .map_err(Refusal::failed)?;
        Ok(None)
    }

    fn spawn(&mut self, work: impl FnOnce() + Send + 'static) -> Result<(), String> {
        let thread = std::thread::Builder::new().spawn(work);
        self.threads.push(thread.map_err(|error| format!("cannot start a thread: {error}"))?);
        Ok(())
    }

    fn notification(
        &mut self,
        Notification { method, mut params }: Notification,
    ) -> Result<(), String> {
        let item = params.get_mut("textDocument").map(Value::take).unwrap_or_default();
        let uri = item["uri"].as_str().ok_or("it names no document");
        match method.as_str() {
            said::Initialized::METHOD => {
                let complaints = self.shared.settings.complaints.iter();
                complaints.for_each(|complaint| {
                    self.shared.client.show(MessageType::ERROR, complaint.clone())
                });
            }
            said::DidOpenTextDocument::METHOD if Workspace::holds(&path_of(uri?)) => {
                let text = item["text"].as_str().ok_or("it has no text")?;
                self.workspace.open(&path_of(uri?), uri?, text);
                self.follow_workspace()?;
            }
            said::DidChangeTextDocument::METHOD if self.workspace.is_open(&path_of(uri?)) => {
                let changes = serde_json::from_value(params["contentChanges"].take());
                self.workspace.change(&path_of(uri?), changes.map_err(|error| error.to_string())?);
                self.follow_workspace()?;
            }
            said::DidCloseTextDocument::METHOD if self.workspace.is_open(&path_of(uri?)) => {
                self.workspace.close(&path_of(uri?));
                self.follow_workspace()?;
            }
            said::DidOpenTextDocument::METHOD => {
                let loaded = self.loaded_for(uri?);
                let file = OpenFile::new(&self.shared.settings.options, loaded, uri?, &item)?;
                self.files.insert(unescaped(uri?), file).into_iter().for_each(OpenFile::close);
                self.publish_diagnostics(uri?)?;
                self.follow_workspace()?;
            }
            said::DidChangeTextDocument::METHOD => {
                let file =
                    self.files.get_mut(&unescaped(uri?)).ok_or("the document is not open")?;
                let changes = serde_json::from_value(params["contentChanges"].take());
                file.change(item["version"].clone(), changes.map_err(|error| error.to_string())?)?;
                self.publish_diagnostics(uri?)?;
            }
            said::DidCloseTextDocument::METHOD => {
                self.files.remove(&unescaped(uri?)).into_iter().for_each(OpenFile::close);
                let none = json!({"uri": uri?, "diagnostics": []});
                self.shared.client.notify::<PublishDiagnostics>(none);
            }
            _ => {}
        }
        Ok(())
    }

    fn loaded_for(&mut self, uri: &str) -> Arc<Loaded> {
        let Settings { registry, files, .. } = &self.shared.settings;
        self.workspace.loaded_for(&path_of(uri), registry, files)
    }

    pub(crate) fn follow_saved_files(&mut self) {
        if !self.is_shut_down {
            // It is tried again soon, so a failure is not shown each time.
            drop(catch_unwind(AssertUnwindSafe(|| self.follow_workspace())));
        }
    }

    /// Checks again each file whose dialects have changed, and reports on their files.
    fn follow_workspace(&mut self) -> Result<(), String> {
        for uri in Vec::from_iter(self.files.values().map(|file| file.uri().to_owned())) {
            let loaded = self.loaded_for(&uri);
            let file = self.files.get_mut(&unescaped(&uri)).expect("it is open");
            if !Arc::ptr_eq(&file.loaded, &loaded) {
                file.reload(&self.shared.settings.options, loaded)?;
                self.publish_diagnostics(&uri)?;
            }
        }
        self.workspace.follow_proofs(&self.shared.settings);
        for (uri, problem) in self.workspace.take_reports() {
            self.shared
                .client
                .notify::<PublishDiagnostics>(diagnostics::of_problem(&uri, &problem));
        }
        Ok(())
    }

    /// They are sent while the snapshot is held, which an edit waits for, so versions stay in order.
    fn publish_diagnostics(&mut self, uri: &str) -> Result<(), String> {
        let (shared, client) = (Arc::clone(&self.shared), self.shared.client.clone());
        let publish = move |view: &View<'_>| {
            shared.client.notify::<PublishDiagnostics>(diagnostics::of(&shared.editor, view));
        };
        let task = self.files[&unescaped(uri)].task(publish);
        self.spawn(move || {
            if catch_unwind(AssertUnwindSafe(task)).is_err() {
                client.show(MessageType::ERROR, format!("phiral: checking failed: {PANICKED}"));
            }
        })
    }
}

fn capabilities(editor: &Editor) -> Value {
    let rename =
        if editor.prepares_renames { json!({"prepareProvider": true}) } else { json!(true) };
    json!({
        "serverInfo": {"name": "phiral", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": {"openClose": true, "change": lsp_types::TextDocumentSyncKind::INCREMENTAL},
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": rename,
            "hoverProvider": true,
            "completionProvider": {"triggerCharacters": ["%", "@", "!", "#", "^", "$", "."]},
            "documentSymbolProvider": true,
            "foldingRangeProvider": true,
            "codeActionProvider": true,
            "executeCommandProvider": {"commands": [pipeline::COMMAND]},
        },
    })
}
