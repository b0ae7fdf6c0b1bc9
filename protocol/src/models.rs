//! Which language model ado uses, and how it reaches it.

use std::fmt;

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::setup::Diagnosis;
use crate::{Document, Done, Effect, Operation, Render, TEXT_OR_FILE};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Approach {
    /// Your GitHub Copilot subscription.
    #[value(aliases = ["github-copilot-sdk", "copilot"])]
    GithubCopilot,
    /// Claude models.
    Anthropic,
    /// OpenAI's models, or any server with their API.
    Openai,
    /// A model on your own machine.
    Ollama,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Provider {
    /// Anthropic itself.
    Anthropic,
    /// OpenAI itself.
    Openai,
    /// Azure OpenAI, or Claude in Microsoft Foundry.
    #[value(aliases = ["azure", "foundry"])]
    MicrosoftFoundry,
    /// Claude in Amazon Bedrock.
    #[value(alias = "bedrock")]
    AwsBedrock,
    /// A server with OpenAI's Chat Completions API.
    Http,
    /// The approach's own.
    #[value(alias = "local")]
    Default,
}

impl Approach {
    /// The default is first.
    pub fn providers(self) -> &'static [Provider] {
        match self {
            Self::Anthropic => {
                &[Provider::Anthropic, Provider::MicrosoftFoundry, Provider::AwsBedrock]
            }
            Self::Openai => &[Provider::Openai, Provider::MicrosoftFoundry, Provider::Http],
            Self::GithubCopilot | Self::Ollama => &[Provider::Default],
        }
    }
}

impl fmt::Display for Approach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

// The `[ai]` table of config.toml.
#[derive(Debug, Clone, Default, PartialEq, Eq, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    /// The kind of model.
    #[arg(long)]
    pub approach: Option<Approach>,
    /// Who serves it.
    #[arg(long)]
    pub provider: Option<Provider>,
    /// The model's name, as its provider spells it.
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// The provider's base URL.
    #[arg(long, value_name = "URL")]
    pub endpoint: Option<String>,
    /// The deployment in Microsoft Foundry [default: the model's name]
    #[arg(long, value_name = "NAME")]
    pub deployment: Option<String>,
    /// The region of Amazon Bedrock [env: AWS_REGION]
    #[arg(long, value_name = "REGION")]
    pub aws_region: Option<String>,
    /// How many tokens of context Ollama gives the model [default: 16384]
    #[arg(long, value_name = "TOKENS")]
    pub context_size: Option<u32>,
}

impl ModelSettings {
    /// The approach, and the provider that is meant for it.
    pub fn service(&self) -> Option<(Approach, Provider)> {
        let approach = self.approach?;
        let named = self.provider.filter(|it| *it != Provider::Default);
        Some((approach, named.unwrap_or(approach.providers()[0])))
    }
}

/// Choose the model. --approach starts afresh; without it, what you leave out stays as it is.
// Not `Debug`: it holds a key.
#[derive(Clone, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SetModel {
    #[command(flatten)]
    pub settings: ModelSettings,
    /// A key to store. `-` reads it from standard input, out of your history.
    #[arg(long, value_name = TEXT_OR_FILE)]
    pub api_key: Option<String>,
}

impl Operation for SetModel {
    const METHOD: &'static str = "config.ai.set";
    const EFFECT: Effect = Effect::Admin;
    type Output = ChosenModel;
}

/// Show the model in use, and where its key comes from. Exits with 1 if there is none.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct ShowModel {}

impl Operation for ShowModel {
    const METHOD: &'static str = "config.ai.show";
    const EFFECT: Effect = Effect::Admin;
    type Output = ChosenModel;
}

/// The settings with their defaults filled in.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ChosenModel {
    #[serde(flatten)]
    pub settings: ModelSettings,
    /// Where the key comes from, and never the key.
    pub key_source: Option<String>,
    /// The Copilot CLI that would run.
    pub program: Option<String>,
    /// The npm package that Copilot needs and lacks.
    pub to_install: Option<String>,
}

impl Render for ChosenModel {
    fn render(&self) -> Document {
        fn shown(value: &Option<impl ToString>) -> String {
            value.as_ref().map(ToString::to_string).unwrap_or_default()
        }
        let it = &self.settings;
        let lack =
            self.to_install.as_ref().map(|_| "missing: `ado config ai set --yes` installs it");
        Document::new()
            .field("Approach", shown(&it.approach))
            .field("Provider", shown(&it.provider.filter(|it| *it != Provider::Default)))
            .field("Model", shown(&it.model))
            .field("Deployment", shown(&it.deployment))
            .field("Endpoint", shown(&it.endpoint))
            .field("Region", shown(&it.aws_region))
            .field("Context size", shown(&it.context_size))
            .field("Credential", shown(&self.key_source))
            .field("Program", shown(&self.program) + lack.unwrap_or_default())
    }

    fn is_no(&self) -> bool {
        self.settings.approach.is_none()
    }
}

/// Install the Copilot CLI that ado is tested with, under `$ADO_HOME`.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct InstallCopilot {}

impl Operation for InstallCopilot {
    const METHOD: &'static str = "config.ai.install_copilot";
    const EFFECT: Effect = Effect::Admin;
    type Output = Done;
}

/// Forget the model, and every key that is stored for one.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct ClearModel {}

impl Operation for ClearModel {
    const METHOD: &'static str = "config.ai.clear";
    const EFFECT: Effect = Effect::Admin;
    type Output = Done;
}

/// Ask the model for a reply, for JSON and for a tool call, and say how to fix each fault. Exits
/// with 1 if a check fails.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct TestModel {}

impl Operation for TestModel {
    const METHOD: &'static str = "config.ai.test";
    const EFFECT: Effect = Effect::Admin;
    type Output = Diagnosis;
}
