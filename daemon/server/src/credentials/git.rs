//! The credential that git has stored for an organization.

use std::path::PathBuf;

use ado_azure::{Credential, Issuer, OrganizationUrl, Token};
use ado_protocol::{Context, Environment, Error, Result};
use futures::future::BoxFuture;
use jiff::{SignedDuration, Timestamp};

use crate::{git, program};

pub(super) const ORIGIN: &str = "git's credential helper";

/// git does not say when a credential expires or is replaced, so it is asked again this often.
const LIFETIME: SignedDuration = SignedDuration::from_mins(5);

pub(super) fn credential(context: &Context, organization: &OrganizationUrl) -> Credential {
    let tree = git::work_tree(context).map(PathBuf::from);
    let homes = ["HOME", "USERPROFILE", "XDG_CONFIG_HOME"].map(|it| context.environment.get(it));
    let settings = Vec::from_iter(context.environment.for_git());
    let identity = format!("{tree:?} {homes:?} {settings:?}");
    let issuer =
        Git { organization: organization.clone(), environment: context.environment.clone(), tree };
    Credential::issued(ORIGIN, &identity, issuer)
}

struct Git {
    organization: OrganizationUrl,
    environment: Environment,
    tree: Option<PathBuf>,
}

impl Issuer for Git {
    fn issue(&self) -> BoxFuture<'_, Result<Token>> {
        Box::pin(async {
            let mut git = git::command(&self.environment, self.tree.as_deref());
            git.env("GIT_ASKPASS", "").args(["credential", "fill"]);
            let answer = program::run(&mut git, &format!("url={}\n\n", self.organization)).await;
            let answer = answer.unwrap_or_default();
            let secret = answer
                .lines()
                .find_map(|line| line.strip_prefix("password="))
                .ok_or_else(|| {
                    Error::sign_in(format!("you have no credential for {}", self.organization))
                        .hint("run `ado auth login`, or set ADO_PAT to a personal access token")
                })?;
            // Git Credential Manager can hand out an Entra token, which is a JWT.
            let token =
                if secret.starts_with("eyJ") { Token::bearer(secret) } else { Token::pat(secret) };
            Ok(token?.good_until(Timestamp::now() + LIFETIME))
        })
    }
}
