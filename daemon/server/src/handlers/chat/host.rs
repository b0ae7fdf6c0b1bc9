//! A call, as a chat sees it.

use std::path::Path;

use ado_assistant::chat::{Gate, Host};
use ado_assistant::model::Model;
use ado_assistant::workspace::Workspace;
use ado_protocol::chat::ChatEvent;
use ado_protocol::tools::{CallTool, ToolAnswer};
use ado_protocol::workspace::Variables;
use ado_protocol::{Context, Error, Event, Result};
use futures::future::BoxFuture;
use jiff::ZonedDateTime;

use crate::call::Call;

impl Host for Call {
    fn context(&self) -> &Context {
        self.context()
    }

    fn now(&self) -> Result<ZonedDateTime> {
        self.now()
    }

    fn model<'a>(&'a self, name: Option<&'a str>) -> BoxFuture<'a, Result<Model>> {
        Box::pin(self.model_named(name))
    }

    fn workspace(&self, root: &Path, variables: Option<&Variables>) -> Result<Workspace> {
        self.workspace(root, variables)
    }

    fn tool<'a>(
        &'a self,
        asked: CallTool,
        directory: &'a Path,
        gate: Gate,
    ) -> BoxFuture<'a, ToolAnswer> {
        let call = self.within(directory).behind(gate);
        Box::pin(async move { call.tool(&asked).await })
    }

    fn emit(&self, event: ChatEvent) -> BoxFuture<'_, ()> {
        Box::pin(self.emit(Event::Chat(event)))
    }

    fn progress(&self, label: &str) {
        self.progress(label, 0, None);
    }

    fn notice(&self, notice: String) {
        self.notice(notice);
    }

    fn fail_part(&self, error: Error) {
        self.fail_part(error);
    }
}

impl Call {
    /// A session's workspace chooses the organization, wherever its client was started.
    pub(super) fn within(&self, workspace: &Path) -> Self {
        let context = Context { directory: Some(workspace.into()), ..self.context().clone() };
        self.nested(context, self.effect())
    }
}
