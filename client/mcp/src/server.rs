//! MCP's methods.

use std::future::ready;
use std::sync::Arc;

use ado_link::{Link, input};
use ado_protocol::safety::{AllowPending, DenyPending, PendingRequest, Verdict};
use ado_protocol::tools::{CallTool, INSTRUCTIONS, ToolAnswer, ToolDefinition};
use ado_protocol::{Caller, Consent, Context, Error, ErrorKind, Event};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, CustomRequest,
    CustomResult, ErrorCode, GetPromptRequestParams, GetPromptResponse, Implementation,
    ListPromptsResult, ListResourceTemplatesResult, ListToolsResult, PaginatedRequestParams,
    ProgressNotificationParam, ReadResourceRequestParams, ReadResourceResponse, ServerCapabilities,
    ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::time::Instant;

use crate::approval::{self, Dialog, Questions};
use crate::{Settings, prompts, resources};

type Host = RequestContext<RoleServer>;
type Paging = Option<PaginatedRequestParams>;

/// A change that comes out differently each time is not asked about for ever.
const MOST_QUESTIONS: usize = 3;

pub(crate) struct Bridge {
    settings: Settings,
    link: Arc<Link>,
    questions: Questions,
}

impl ServerHandler for Bridge {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_prompts().enable_resources();
        ServerConfig::new(capabilities.enable_tools().build())
            .with_server_info(Implementation::new("ado", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(&self, _: Paging, _: Host) -> Result<ListToolsResult, ErrorData> {
        let definitions = self.settings.set.definitions().map_err(invalid)?;
        Ok(ListToolsResult::with_all_items(definitions.into_iter().map(tool).collect()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        host: Host,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut answered = Vec::new();
        if let Some((request, verdict)) = self.questions.answered_by(&call) {
            answered.push(self.record(&request, verdict).await);
        }
        let Settings { set, limits, client_approvals, .. } = &self.settings;
        let (name, arguments) = (call.name.into(), call.arguments.unwrap_or_default().into());
        let call = CallTool { name, arguments, set: set.clone(), limits: *limits };
        let deadline = Instant::now() + limits.wait();
        loop {
            let (answer, waiting) = self.forward(call.clone(), &host).await;
            let is_new =
                |it: &PendingRequest| !answered.contains(&it.id) && answered.len() < MOST_QUESTIONS;
            let Some(request) = waiting.filter(is_new) else { return Ok(result(answer).into()) };
            let verdict = match Dialog::of(&host) {
                _ if *client_approvals => Verdict::Allowed,
                Some(Dialog::DuringCall) => approval::ask(&host, &request, deadline).await,
                Some(Dialog::BetweenCalls) => return Ok(self.questions.pose(request).into()),
                None => return Ok(result(answer).into()),
            };
            // Even with no verdict the call goes again: a terminal may have allowed it meanwhile.
            answered.push(self.record(&request, verdict).await);
        }
    }

    async fn list_prompts(&self, _: Paging, _: Host) -> Result<ListPromptsResult, ErrorData> {
        Ok(prompts::list())
    }

    async fn get_prompt(
        &self,
        asked: GetPromptRequestParams,
        _: Host,
    ) -> Result<GetPromptResponse, ErrorData> {
        Ok(prompts::get(asked).map_err(invalid)?.into())
    }

    async fn list_resource_templates(
        &self,
        _: Paging,
        _: Host,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(resources::templates())
    }

    async fn read_resource(
        &self,
        asked: ReadResourceRequestParams,
        host: Host,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let (answer, _) = self.forward(resources::call_for(&asked.uri)?, &host).await;
        Ok(resources::contents(asked.uri, answer)?.into())
    }

    async fn on_custom_request(
        &self,
        CustomRequest { method, params, .. }: CustomRequest,
        _: Host,
    ) -> Result<CustomResult, ErrorData> {
        Err(match params.unwrap_or_default()["why"].as_str() {
            Some(why) if method == input::REFUSED => {
                ErrorData::invalid_request(why.to_owned(), None)
            }
            _ => ErrorData::new(ErrorCode::METHOD_NOT_FOUND, method, None),
        })
    }
}

impl Bridge {
    pub fn new(mut settings: Settings, link: Arc<Link>) -> Self {
        // Nobody sees the daemon wait. The asking is done here, or else left to the model.
        settings.context.approval_wait = Some(0);
        Self { settings, link, questions: Questions::default() }
    }

    /// The tool's answer, and the request that it has left waiting for a person.
    async fn forward(&self, call: CallTool, host: &Host) -> (ToolAnswer, Option<PendingRequest>) {
        let (mut waiting, mut reports) = (None, 0_u32);
        let call = self.link.call(self.settings.context.clone(), call, |event| {
            let message = match event {
                Event::Progress(progress) => Some(progress.to_string()),
                Event::Note(note) => Some(note),
                Event::Pending(request) => {
                    waiting = Some(request);
                    None
                }
                _ => None,
            };
            reports += 1;
            report(host, reports, message)
        });
        let cancelled = || Err(Error::new(ErrorKind::Cancelled, "the call was cancelled"));
        let answer = host.ct.run_until_cancelled(call).await.unwrap_or_else(cancelled);
        let answer = answer.map_or_else(
            |it| ToolAnswer::of_error(&it, self.settings.limits.max_bytes()),
            |it| it.value,
        );
        let waiting = waiting.filter(|_| answer.error == Some(ErrorKind::Unconfirmed));
        (answer, waiting)
    }

    /// Passes on what the person said, and gives the request's id.
    async fn record(&self, request: &PendingRequest, verdict: Verdict) -> u64 {
        let consent = Consent::To(request.to_string());
        let context = Context { caller: Caller::Person, consent, ..Context::default() };
        let (id, link) = (Some(request.id), &self.link);
        // If this fails the request has expired or still waits, which the next call finds out.
        match verdict {
            Verdict::Allowed => drop(link.call(context, AllowPending { id }, |_| ready(())).await),
            Verdict::Denied => drop(link.call(context, DenyPending { id }, |_| ready(())).await),
            Verdict::Waiting => {}
        }
        request.id
    }
}

/// MCP's progress must only rise, and ours starts again with each phase. So it counts the reports.
async fn report(host: &Host, number: u32, message: Option<String>) {
    if let (Some(token), Some(message)) = (host.meta.get_progress_token(), message) {
        let progress = ProgressNotificationParam::new(token, number.into());
        let _ =
            host.peer.notify_progress(progress.with_message(ado_protocol::clean(&message))).await;
    }
}

fn tool(ToolDefinition { name, description, input_schema, annotations }: ToolDefinition) -> Tool {
    let mut hints = ToolAnnotations::new().read_only(annotations.read_only_hint);
    hints.destructive_hint = annotations.destructive_hint;
    Tool::new(name, description, input_schema).with_annotations(hints)
}

/// No structured content: beside any, some hosts hide the text from the model.
fn result(ToolAnswer { text, images, error }: ToolAnswer) -> CallToolResult {
    let images = images.into_iter().map(|image| ContentBlock::image(image.data, image.media_type));
    let content = [ContentBlock::text(text)].into_iter().chain(images).collect();
    if error.is_some() { CallToolResult::error(content) } else { CallToolResult::success(content) }
}

fn invalid(error: Error) -> ErrorData {
    ErrorData::invalid_params(error.to_string(), None)
}
