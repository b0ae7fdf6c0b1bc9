//! What the commands for graphs and reports share: `--ai`, and `--output`.

use std::path::Path;

use ado_protocol::questions::ReadQuestion;
use ado_protocol::work_items::ItemSelection;
use ado_protocol::{Error, Generated, Result};
use clap::Args;

use crate::output;
use crate::shell::Shell;

#[derive(Args)]
pub(crate) struct Asking {
    /// Choose the items by a question, such as "all epics and their child features".
    #[arg(long, value_name = "TEXT")]
    #[arg(conflicts_with_all = ["ids", "wiql"], conflicts_with_all = ItemSelection::FILTERS)]
    ai: Option<String>,
    /// Run the question's WIQL without asking.
    #[arg(id = "yes", long)]
    _yes: bool,
    /// Only print the question's WIQL.
    #[arg(id = "dry-run", long)]
    dry_run: bool,
}

impl Shell {
    /// Turns `--ai` into queries that were agreed on. False if there is nothing more to do.
    pub fn choose_items(&mut self, asking: Asking, selection: &mut ItemSelection) -> Result<bool> {
        let Some(question) = asking.ai else {
            let error = Error::bad_input("--dry-run shows how --ai is read");
            return if asking.dry_run { Err(error.hint("leave it out")) } else { Ok(true) };
        };
        let question = ReadQuestion { question, local: selection.filter.local };
        selection.queries = self.agree_on(&question)?.unwrap_or_default();
        Ok(!selection.queries.is_empty())
    }

    /// The file is written here and not by the daemon, so that it can be a pipe or a device.
    pub fn deliver(&mut self, generated: Generated, output: Option<&Path>) -> Result<()> {
        match (generated, output.filter(|path| *path != Path::new("-"))) {
            (Generated::Text(text), None) => self.out.exact(&text),
            (Generated::Text(text), Some(path)) => {
                crate::files::overwrite(path, &text)?;
                output::remark(&format!("Saved {}.", path.display()));
                Ok(())
            }
            (saved, _) => self.show(&saved),
        }
    }
}
