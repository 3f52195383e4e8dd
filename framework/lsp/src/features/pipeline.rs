//! The command that shows one function after a pipeline, and the code action that offers it.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use lsp_types::{CodeActionParams, Command, ExecuteCommandParams, MessageType, Position};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use phiral_engine::Pipeline;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::file::{View, path_of};
use crate::server::Shared;
use crate::transport::{Client, Refusal};

/// Its arguments are the document's URI, a position or a function's name, and perhaps a pipeline.
pub(crate) const COMMAND: &str = "phiral.showAfterPipeline";

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// The files in which the editor shows results. They go when the server ends.
#[derive(Default)]
pub(crate) struct Previews {
    requests: AtomicUsize,
    files: Mutex<Vec<NamedTempFile>>,
}

impl Previews {
    fn show(&self, client: &Client, language: &str, text: &str) -> std::io::Result<()> {
        // As text: one function alone would be full of errors about what it refers to.
        let mut file = tempfile::Builder::new()
            .prefix("after-")
            .suffix(&format!(".{language}.txt"))
            .tempfile()?;
        file.write_all(text.as_bytes())?;
        let path = percent_encode(file.path().as_os_str().as_encoded_bytes(), ESCAPED);
        let id = self.requests.fetch_add(1, Ordering::Relaxed);
        let params = json!({"uri": format!("file://{path}"), "takeFocus": true});
        client.send(json!({"id": id, "method": "window/showDocument", "params": params}));
        self.files.lock().unwrap_or_else(PoisonError::into_inner).push(file);
        Ok(())
    }
}

pub(crate) fn offer(
    shared: &Shared,
    view: &View<'_>,
    params: CodeActionParams,
) -> Result<Value, Refusal> {
    let (offset, passes) = (view.offset(params.range.start), &shared.settings.passes);
    let is_in_function =
        view.snapshot.symbols().any(|it| it.has_body && it.range.contains(&offset));
    let arguments = vec![json!(view.uri), json!(params.range.start), json!(passes)];
    let command = Command::new(
        format!("Show this function after {passes}"),
        COMMAND.to_owned(),
        Some(arguments),
    );
    // It is of no kind, so an editor that asks for certain kinds does not want it.
    let is_wanted =
        params.context.only.is_none_or(|kinds| kinds.iter().any(|it| it.as_str().is_empty()));
    Ok(json!((is_in_function && is_wanted).then_some([command])))
}

pub(crate) fn execute(
    shared: &Shared,
    view: &View<'_>,
    params: ExecuteCommandParams,
) -> Result<Value, Refusal> {
    let (snapshot, argument) =
        (view.snapshot, |index: usize| params.arguments.get(index).unwrap_or(&Value::Null));
    if params.command != COMMAND {
        return Err(Refusal::invalid(format!("there is no command `{}`", params.command)));
    }
    let offset = match argument(1).as_str().map(|name| name.strip_prefix('@').unwrap_or(name)) {
        Some(name) => {
            let found = snapshot
                .symbols()
                .find(|it| it.has_body && it.symbol.to_string() == format!("@{name}"));
            found
                .ok_or_else(|| Refusal::invalid(format!("there is no function `@{name}`")))?
                .range
                .start
        }
        None => view.offset(
            serde_json::from_value::<Position>(argument(1).clone()).map_err(Refusal::invalid)?,
        ),
    };
    let passes = argument(2).as_str().unwrap_or(&shared.settings.passes);
    let pipeline = Pipeline::parse(passes, snapshot.registry()).map_err(Refusal::invalid)?;
    let text = snapshot.preview(offset, &pipeline);
    let text =
        text.map_err(|errors| Refusal::failed(snapshot.render(&path_of(&view.uri), &errors)))?;
    let text = String::from_utf8_lossy(&text);
    if shared.editor.opens_files {
        shared
            .previews
            .show(&shared.client, snapshot.language(), &text)
            .map_err(Refusal::failed)?;
    } else {
        shared.client.show(MessageType::INFO, text.to_string());
    }
    Ok(json!(text))
}
