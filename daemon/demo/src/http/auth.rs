//! Who a token belongs to, and what it may see.

use super::{Incoming, Reply};
use crate::TOKEN;
use crate::control::Settings;
use crate::core::people::{COLLEAGUE, ME, PEOPLE, Person};
use crate::core::projects::{FLEET, Project};

/// A part of the service that a token can be denied.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Code,
}

#[derive(Clone, Copy)]
pub struct Caller {
    pub person: &'static Person,
    lacks: &'static [Scope],
    confined_to: Option<&'static Project>,
}

impl Caller {
    pub fn has(&self, scope: Scope) -> bool {
        !self.lacks.contains(&scope)
    }

    pub fn sees(&self, project: &Project) -> bool {
        self.confined_to.is_none_or(|only| only == project)
    }
}

pub fn caller(incoming: &Incoming, settings: &Settings) -> Option<Caller> {
    let token = incoming.token()?;
    let main = Caller { person: ME, lacks: &[], confined_to: None };
    match token.as_str() {
        _ if settings.revoked_tokens.contains(&token) => None,
        TOKEN => Some(main),
        "demo-colleague" => Some(Caller { person: COLLEAGUE, ..main }),
        "demo-owner" => Some(Caller { person: &PEOPLE[8], ..main }),
        "demo-no-code" => Some(Caller { lacks: &[Scope::Code], ..main }),
        "demo-fleet-only" => Some(Caller { confined_to: Some(&FLEET), ..main }),
        _ => settings.accepted_tokens.contains(&token).then_some(main),
    }
}

pub fn refuse(incoming: &Incoming) -> Reply {
    match incoming.header("x-tfs-fedauthredirect") {
        Some(value) if value.eq_ignore_ascii_case("suppress") => {
            Reply::empty(401).header("www-authenticate", "Basic realm=\"demo\"")
        }
        _ => sign_in_page(),
    }
}

/// What a browser would be shown, with a status that passes for success.
pub fn sign_in_page() -> Reply {
    let page = "<!DOCTYPE html>\r\n<html><head><title>Azure DevOps Services | Sign In</title>\
        </head><body><h1>Sign in to your account</h1></body></html>";
    Reply::bytes("text/html; charset=utf-8", page).status(203)
}
