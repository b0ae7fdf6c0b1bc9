//! Where templates are: in the workspace, then in the user's folder, then in the program.

use std::path::{Path, PathBuf};

use ado_protocol::reports::{TemplateOrigin, TemplateSummary};
use ado_protocol::{Attempt, Error, Result, slug};
use ado_report::{BUNDLED, Template};

use crate::call::Call;
use crate::config::Workspace;
use crate::files::{draft, read_text};

const FOLDER: &str = "reports";
const EXTENSIONS: [&str; 2] = ["jinja", "j2"];
const LONGEST_ID: usize = 64;

pub(super) struct Library<'a>(&'a Call);

pub(super) struct Entry {
    pub id: String,
    pub origin: TemplateOrigin,
    pub place: Place,
}

pub(super) enum Place {
    File(PathBuf),
    Program(&'static str),
}

/// Where a new template is to be kept.
pub(super) struct Slot {
    pub path: PathBuf,
    replace: bool,
}

impl<'a> Library<'a> {
    pub fn of(call: &'a Call) -> Self {
        Self(call)
    }

    /// In the order of the search, with those that an earlier one hides.
    pub fn entries(&self) -> Vec<Entry> {
        let workspace = Workspace::folders(self.0.context(), &self.0.daemon().home);
        let folders = workspace.map(|folder| (folder.join(FOLDER), TemplateOrigin::Workspace));
        let folders = folders.chain([(self.users_folder(), TemplateOrigin::User)]);
        let bundled = BUNDLED.map(|(id, text)| Entry {
            id: id.into(),
            origin: TemplateOrigin::Bundled,
            place: Place::Program(text),
        });
        folders.flat_map(|(folder, origin)| entries_in(&folder, origin)).chain(bundled).collect()
    }

    /// By its id, or else by its path.
    pub fn find(&self, name: &str) -> Result<Entry> {
        let mut entries = self.entries();
        match entries.iter().position(|it| it.id.eq_ignore_ascii_case(name.trim())) {
            Some(place) => Ok(entries.swap_remove(place)),
            None if name.contains(['/', '\\', '.']) => self.file(name.as_ref()),
            None => Err(Error::bad_input(format!("there is no template `{name}`"))
                .suggest(name, entries.iter().map(|it| &it.id))),
        }
    }

    pub fn file(&self, given: &Path) -> Result<Entry> {
        let place = Place::File(self.0.path(given)?);
        Ok(Entry { id: id_of(given), origin: TemplateOrigin::File, place })
    }

    pub fn slot(&self, id: &str, in_workspace: bool, replace: bool) -> Result<Slot> {
        if id.is_empty() || id.len() > LONGEST_ID || id != id_for(id) {
            return Err(Error::bad_input(format!("`{id}` cannot be a template's id")).hint(
                format!(
                    "give a --template-id of up to {LONGEST_ID} small letters, digits and hyphens"
                ),
            ));
        }
        let nearest = || Workspace::folders(self.0.context(), &self.0.daemon().home).next();
        let folder = match in_workspace {
            true => nearest().map_or_else(|| self.0.path(".ado".as_ref()), Ok)?.join(FOLDER),
            false => self.users_folder(),
        };
        let existing = entries_in(&folder, TemplateOrigin::File).into_iter().find(|it| it.id == id);
        match existing.map(|it| it.place) {
            Some(Place::File(path)) if replace => Ok(Slot { path, replace }),
            Some(Place::File(path)) => Err(Error::conflict(format!("{} exists", path.display()))
                .hint("pass --force to replace it, or another --template-id")),
            _ => Ok(Slot { path: folder.join(id).with_extension(EXTENSIONS[0]), replace }),
        }
    }

    /// Says so if another template answers to the id of the one just kept at `path`.
    pub fn note_hiding(&self, id: &str, path: &Path) {
        let others = self.entries().into_iter().filter(|it| it.id == id).map(|it| it.place);
        match &Vec::from_iter(others)[..] {
            [Place::File(first), ..] if first != path => {
                self.0.notice(format!("in this workspace, {} comes first", first.display()));
            }
            [.., Place::Program(_)] => {
                self.0.notice(format!("it takes the place of the bundled `{id}`"))
            }
            _ => {}
        }
    }

    fn users_folder(&self) -> PathBuf {
        self.0.daemon().home.path().join(FOLDER)
    }
}

fn entries_in(folder: &Path, origin: TemplateOrigin) -> Vec<Entry> {
    let is_template = |path: &PathBuf| {
        path.extension()
            .is_some_and(|it| EXTENSIONS.iter().any(|ours| it.eq_ignore_ascii_case(ours)))
    };
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    let mut paths = Vec::from_iter(paths.filter(is_template));
    paths.sort();
    let entries =
        paths.into_iter().map(|it| Entry { id: id_of(&it), origin, place: Place::File(it) });
    entries.filter(|it| !it.id.is_empty()).collect()
}

/// `Weekly Report.md.jinja` is `weekly-report`.
fn id_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    id_for(name.split('.').next().unwrap_or_default())
}

pub(super) fn id_for(name: &str) -> String {
    slug(name).to_lowercase()
}

impl Entry {
    pub fn is_bundled(&self) -> bool {
        self.origin == TemplateOrigin::Bundled
    }

    pub fn template(&self) -> Result<Template> {
        let path = match &self.place {
            Place::Program(text) => return Template::parse(&self.id, text),
            Place::File(path) => path,
        };
        let label = path.display().to_string();
        let missing = || Error::bad_input(format!("there is no file {label}"));
        // A pipe or a device would never end.
        let file = path.metadata().ok().filter(|it| it.is_file()).ok_or_else(missing)?;
        if file.len() > Template::MOST_BYTES as u64 {
            let most = Template::MOST_BYTES >> 10;
            return Err(Error::bad_input(format!(
                "{label} is larger than a template may be, {most} KB"
            )));
        }
        Template::parse(&label, &read_text(path)?.ok_or_else(missing)?)
    }

    pub fn summary(self, template: &Template) -> TemplateSummary {
        let front = template.front.clone();
        TemplateSummary {
            name: front.name.unwrap_or_else(|| self.id.clone()),
            id: self.id,
            description: front.description,
            format: front.format,
            category: front.category,
            tags: front.tags,
            origin: self.origin,
            path: if let Place::File(path) = self.place { Some(path) } else { None },
        }
    }
}

impl Slot {
    /// Whole or not at all.
    pub fn fill(&self, template: &Template) -> Result<()> {
        let Self { path, replace } = self;
        let write = || {
            std::fs::create_dir_all(path.parent().unwrap_or(path))?;
            let file = draft(path, template.text.as_bytes())?;
            let kept = if *replace { file.persist(path) } else { file.persist_noclobber(path) };
            kept.map(drop).map_err(|failed| failed.error)
        };
        write().or_cannot(format_args!("write {}", path.display()))
    }
}
