//! Microsoft Entra tokens, from the Azure CLI or Azure PowerShell.

use ado_azure::Token;
use ado_protocol::{Environment, Error, Result};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use tokio::process::Command;

use crate::program;

/// Azure DevOps, as Entra knows it.
const RESOURCE: &str = "499b84ac-1321-427f-aa17-267ca6975798";
/// A token is renewed this long before it expires, in case of a slow request or a wrong clock.
const MARGIN: SignedDuration = SignedDuration::from_mins(2);
/// Older versions of `az` give the expiry only in local time. They renew this far ahead.
const LEAST_LIFE: SignedDuration = SignedDuration::from_mins(5);

#[derive(Clone, Copy)]
pub(super) enum Program {
    AzureCli,
    PowerShell,
}

#[derive(Deserialize)]
struct Answer {
    #[serde(rename = "accessToken")]
    token: String,
    /// In Unix seconds.
    expires_on: Option<i64>,
}

impl Program {
    /// `tenant` has passed [`ado_azure::probe::is_tenant`].
    pub async fn token(self, environment: &Environment, tenant: Option<&str>) -> Result<Token> {
        let (mut command, login) = match self {
            Self::AzureCli => (az(environment, tenant), ["az login", "--tenant"]),
            Self::PowerShell => (powershell(environment, tenant), ["Connect-AzAccount", "-Tenant"]),
        };
        let failed = |error: Error| {
            let [login, flag] = login;
            let login = tenant.map_or(login.into(), |tenant| format!("{login} {flag} {tenant}"));
            let whose = tenant.map(|tenant| format!(" for tenant {tenant}")).unwrap_or_default();
            Error::sign_in(format!("cannot get a token{whose}: {}", error.message))
                .hint(error.hint.unwrap_or_else(|| format!("run `{login}`")))
        };
        let printed = program::run(&mut command, "").await.map_err(failed)?;
        // Warnings can come first. What was printed is never shown, since it may hold a token.
        let Answer { token, expires_on } = (printed.match_indices('{'))
            .find_map(|(start, _)| serde_json::from_str(&printed[start..]).ok())
            .ok_or_else(|| failed(Error::other("the program printed none")))?;
        let now = Timestamp::now();
        let expires = expires_on.and_then(|it| Timestamp::from_second(it).ok());
        let life = expires.map_or(LEAST_LIFE, |expires| expires.duration_since(now));
        Ok(Token::bearer(&token)?.good_until(now + (life - MARGIN).max(life / 2)))
    }
}

fn az(environment: &Environment, tenant: Option<&str>) -> Command {
    let mut az = program::command("az", environment);
    az.args(["account", "get-access-token", "--resource", RESOURCE, "--output", "json"]);
    az.args(tenant.into_iter().flat_map(|tenant| ["--tenant", tenant]));
    az
}

fn powershell(environment: &Environment, tenant: Option<&str>) -> Command {
    let tenant = tenant.map(|tenant| format!(" -TenantId '{tenant}'")).unwrap_or_default();
    // Since Az 14 the token is a SecureString. NetworkCredential takes either kind, in any version.
    let script = format!(
        "$ErrorActionPreference = 'Stop'; \
         $it = Get-AzAccessToken -ResourceUrl '{RESOURCE}'{tenant}; \
         @{{ accessToken = [System.Net.NetworkCredential]::new('', $it.Token).Password; \
         expires_on = $it.ExpiresOn.ToUnixTimeSeconds() }} | ConvertTo-Json -Compress"
    );
    // Windows always has the old PowerShell, and may not have the new.
    let only_old = cfg!(windows) && !program::is_on_path("pwsh.exe", environment);
    let mut shell = program::command(if only_old { "powershell" } else { "pwsh" }, environment);
    shell.args(["-NoProfile", "-NonInteractive", "-Command", &script]);
    shell
}
