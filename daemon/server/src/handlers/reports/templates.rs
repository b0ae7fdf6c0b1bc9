//! `report template list`, `show`, `validate`, `import` and `remove`.

use std::collections::HashSet;

use ado_protocol::reports::{
    ImportTemplate, ListTemplates, RemoveTemplate, ShowTemplate, TemplateFile, TemplateOrigin,
    TemplateSummary, ValidateTemplate,
};
use ado_protocol::{Attempt, Done, Error, Result};

use super::library::{Library, Place};
use super::render;
use crate::call::Call;

pub(super) async fn list(call: Call, asked: ListTemplates) -> Result<Vec<TemplateSummary>> {
    let fits = |wanted: &Option<String>, has: &[String]| {
        wanted.as_ref().is_none_or(|wanted| has.iter().any(|it| it.eq_ignore_ascii_case(wanted)))
    };
    let (mut summaries, mut seen) = (Vec::new(), HashSet::new());
    for entry in Library::of(&call).entries().into_iter().filter(|it| seen.insert(it.id.clone())) {
        match entry.template() {
            Ok(template) => summaries.push(entry.summary(&template)),
            Err(error) => call.fail_part(error),
        }
    }
    summaries
        .retain(|it| fits(&asked.category, it.category.as_slice()) && fits(&asked.tag, &it.tags));
    Ok(summaries)
}

pub(super) async fn show(call: Call, asked: ShowTemplate) -> Result<TemplateFile> {
    let entry = Library::of(&call).find(&asked.template)?;
    let template = entry.template()?;
    Ok(TemplateFile { summary: entry.summary(&template), text: template.text })
}

pub(super) async fn validate(call: Call, asked: ValidateTemplate) -> Result<Done> {
    render::check(&call, &Library::of(&call).find(&asked.template)?.template()?).await?;
    Ok(Done::new(format!("{} works on the sample items.", asked.template)))
}

pub(super) async fn import(call: Call, asked: ImportTemplate) -> Result<Done> {
    let library = Library::of(&call);
    let entry = library.file(&asked.file)?;
    let (template, id) = (entry.template()?, asked.template_id.unwrap_or(entry.id));
    let slot = library.slot(&id, asked.workspace, asked.overwrite)?;
    render::check(&call, &template).await?;
    slot.fill(&template)?;
    library.note_hiding(&id, &slot.path);
    Ok(Done::new(format!("Saved {}. Try `ado report generate {id}`.", slot.path.display())))
}

pub(super) async fn remove(
    call: Call,
    RemoveTemplate { template }: RemoveTemplate,
) -> Result<Done> {
    let entry = Library::of(&call).find(&template)?;
    let problem = match (entry.origin, entry.place) {
        (TemplateOrigin::File, _) => format!("`{template}` is a path, not the id of a template"),
        (_, Place::Program(_)) => format!("`{template}` is bundled, and so cannot be removed"),
        (_, Place::File(path)) if call.context().dry_run => {
            return Ok(Done::new(format!("Dry run: Remove {}", path.display())));
        }
        (_, Place::File(path)) => {
            std::fs::remove_file(&path).or_cannot(format_args!("remove {}", path.display()))?;
            return Ok(Done::new(format!("Removed {}.", path.display())));
        }
    };
    Err(Error::bad_input(problem).hint("`ado report template list` shows which are yours"))
}
