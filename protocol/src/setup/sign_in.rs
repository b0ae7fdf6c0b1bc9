//! Signing in to a connection, and out of it.

use std::fmt;

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Connected, Trial};
use crate::{Done, Effect, Operation, TEXT_OR_FILE};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AuthMethod {
    /// A personal access token.
    Pat,
    /// The account that `az login` signed in to.
    #[value(aliases = ["az", "azure-cli"])]
    AzCli,
    /// The account that `Connect-AzAccount` signed in to.
    AzPowershell,
}

impl fmt::Display for AuthMethod {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pat => "a personal access token",
            Self::AzCli => "the Azure CLI",
            Self::AzPowershell => "Azure PowerShell",
        })
    }
}

// Not `Debug`: it holds a token.
#[derive(Clone, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SignInOptions {
    /// How to sign in.
    #[arg(long, value_name = "METHOD")]
    pub auth_method: Option<AuthMethod>,
    /// A personal access token to store. `-` reads it from standard input, out of your history.
    #[arg(long, value_name = TEXT_OR_FILE)]
    pub pat: Option<String>,
    /// The Microsoft Entra tenant to ask for tokens [default: the organization's]
    #[arg(long, value_name = "ID", conflicts_with = "pat")]
    pub tenant: Option<String>,
    /// Save without asking the service whether it works.
    #[arg(long)]
    pub no_test: bool,
}

/// Sign in to the organization in use. With --project, to that project only.
#[derive(Clone, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct LogIn {
    #[command(flatten)]
    #[serde(flatten)]
    pub sign_in: SignInOptions,
}

impl Operation for LogIn {
    const METHOD: &'static str = "auth.login";
    const EFFECT: Effect = Effect::Admin;
    type Output = Connected;
}

/// Forget the credentials of the connection in use. With --project, that project's only.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct LogOut {}

impl Operation for LogOut {
    const METHOD: &'static str = "auth.logout";
    const EFFECT: Effect = Effect::Admin;
    type Output = Done;
}

/// Show who each credential of the organization in use signs in as, and where it comes from.
#[derive(Debug, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct AuthStatus {}

impl Operation for AuthStatus {
    const METHOD: &'static str = "auth.status";
    const EFFECT: Effect = Effect::Read;
    type Output = Vec<Trial>;
}
