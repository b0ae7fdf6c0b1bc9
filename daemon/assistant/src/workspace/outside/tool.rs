//! A tool of an outside MCP server.

use std::sync::Arc;

use ado_protocol::secrets::Secrets;
use ado_protocol::tools::{Image, ToolAnswer};
use ado_protocol::{Error, ErrorKind, Result};
use rmcp::ServiceError;
use rmcp::model::{CallToolRequestParams, CallToolResult, ContentBlock};
use serde_json::{Map, Value};

use super::PATIENCE;
use super::connection::Connection;
use crate::model::Tool;
use crate::workspace::found::visible;
use crate::workspace::limits::matches;

/// What providers take.
const LONGEST_NAME: usize = 64;

#[derive(Clone)]
pub(crate) struct OutsideTool {
    server: Arc<Connection>,
    tool: Arc<rmcp::model::Tool>,
}

impl OutsideTool {
    pub(super) fn new(server: &Arc<Connection>, tool: rmcp::model::Tool) -> Self {
        Self { server: server.clone(), tool: tool.into() }
    }

    /// None of ado's own begins like this. One that must be altered gets a checksum, to stay apart.
    pub(super) fn name(&self) -> String {
        let name = format!("mcp__{}__{}", self.server.name, self.tool.name);
        let plain = name.replace(|it: char| !it.is_ascii_alphanumeric() && it != '-', "_");
        match plain == name && name.len() <= LONGEST_NAME {
            true => name,
            false => format!("{plain:.55}_{:08x}", crc32fast::hash(name.as_bytes())),
        }
    }

    pub(super) fn definition(&self) -> Tool {
        let mut schema = (*self.tool.input_schema).clone();
        // Some providers refuse a whole request over either of these.
        schema.shift_remove("$schema");
        schema.entry("properties").or_insert_with(|| Map::new().into());
        let description = self.tool.description.as_deref().unwrap_or(&self.tool.name).into();
        Tool { name: self.name(), description, parameters: schema.into() }
    }

    /// A server's own word that a tool only reads counts for nothing.
    pub fn approval(&self, arguments: &Map<String, Value>) -> Option<String> {
        let (server, tool) = (&self.server, &self.tool.name);
        let summary = visible(&format!("Call {tool} of the MCP server {}", server.name));
        let lines = arguments.iter().map(|(name, value)| visible(&format!("{name}: {value}")));
        let is_approved = server.approved.iter().any(|pattern| matches(pattern, tool));
        (!is_approved).then(|| lines.fold(summary, |text, line| text + "\n" + &line))
    }

    pub async fn call(self, arguments: Map<String, Value>, max_bytes: usize) -> Result<ToolAnswer> {
        let request = CallToolRequestParams::new(self.tool.name.clone()).with_arguments(arguments);
        let Connection { name, secrets, .. } = &*self.server;
        match tokio::time::timeout(PATIENCE, self.server.client.call_tool(request)).await {
            Ok(Ok(result)) => Ok(answer(result, secrets, max_bytes)),
            Ok(Err(ServiceError::McpError(error))) => {
                let message = format!("the MCP server `{name}` refused:\n{}", error.message);
                Err(secrets.hide_in(Error::other(message)))
            }
            _ => {
                let message = format!("the MCP server `{name}` has stopped, or did not answer");
                Err(Error::new(ErrorKind::OutcomeUnknown, message)
                    .hint("the call may have been carried out; reopening the chat starts it again"))
            }
        }
    }
}

fn answer(result: CallToolResult, secrets: &Secrets, max_bytes: usize) -> ToolAnswer {
    let (mut parts, mut images) = (Vec::new(), Vec::new());
    for block in result.content {
        parts.push(match block {
            ContentBlock::Text(block) => block.text,
            ContentBlock::Resource(block) if !block.get_text().is_empty() => block.get_text(),
            ContentBlock::ResourceLink(link) => format!("{}: {}", link.name, link.uri),
            ContentBlock::Image(image) => {
                images.push(Image { media_type: image.mime_type, data: image.data });
                "(an image)".into()
            }
            _ => "(content that is not text)".into(),
        });
    }
    let structured = result.structured_content.filter(|_| parts.is_empty());
    let text = structured.map_or_else(|| parts.join("\n"), |value| value.to_string());
    let error = (result.is_error == Some(true)).then_some(ErrorKind::Other);
    ToolAnswer { images, error, ..ToolAnswer::of_program(&text, secrets, max_bytes) }
}
