//! The searchable local mirror of an organization.
//!
//! A [`Mirror`] is one SQLite file. [`sync`] fills it from the service, and [`Folder`] fills it
//! from JSONL files or writes it to them. Reading it never touches the network.

pub mod sync;

mod at_hand;
mod definitions;
mod folder;
mod index;
mod read;
mod state;
mod store;
mod wiql;
mod words;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use ado_protocol::same_name;
pub use at_hand::{Outline, Titled};
pub use definitions::Definitions;
pub use folder::{Contents, Folder, FolderSettings, Only, Update, WantedFile};
pub use read::{History, NamesInUse};
pub use state::{Covered, Filter, State, Status};
pub use store::{Mirror, Page};
pub use wiql::{Answer, Question};
pub use words::Beginnings;

/// The same from run to run. If another compiler changes it, something is only read again.
fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
