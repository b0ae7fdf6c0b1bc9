//! Things that go by an id, a name or a pasted URL.

use ado_protocol::{Error, Result, same_name};

use crate::call::Call;
use crate::session::Session;
use crate::target::{Location, Reference};

impl Call {
    /// The session for `text`, and its id unless it is a name.
    pub async fn id_or_name(
        &self,
        text: &str,
        noun: &str,
        keys: &[&str],
    ) -> Result<(Session, Option<u32>)> {
        match Reference::parse(text, noun, keys) {
            Ok(reference) => Ok((self.session_for(&reference).await?, Some(reference.id))),
            Err(error) if text.contains("://") && Location::parse(text).is_some() => Err(error),
            Err(_) => Ok((self.session().await?, None)),
        }
    }
}

/// The one of `all` that has `name`, in any letter case. `describe` gives each one's id and its
/// names, the fullest first.
pub(super) fn only_named<'a, T>(
    noun: &str,
    name: &str,
    all: &'a [T],
    describe: impl Fn(&T) -> (u32, Vec<String>),
) -> Result<&'a T> {
    let has_name = |it: &&T| describe(it).1.iter().any(|known| same_name(known, name));
    let names = || all.iter().filter_map(|it| describe(it).1.into_iter().next());
    match all.iter().filter(has_name).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] => Err(Error::not_found(format!("there is no {noun} `{name}`")).suggest(name, names())),
        ref several => {
            let ids = several.iter().map(|it| describe(it).0.to_string()).collect::<Vec<_>>();
            Err(Error::bad_input(format!("more than one {noun} is named `{name}`"))
                .hint(format!("give its id: {}", ids.join(", "))))
        }
    }
}
