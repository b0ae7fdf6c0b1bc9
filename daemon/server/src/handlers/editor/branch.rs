//! The current branch: its work item, its pull request, and that one's open threads.

use std::path::{Component, Path};

use ado_azure::pull_requests::Push;
use ado_protocol::editor::{Act, BranchView, Data, GetBranchView, Offer, ReviewThread};
use ado_protocol::pull_requests::{PullRequest, ResolveThread, Thread, Which};
use ado_protocol::{Result, Tone, clean, counted, one_line};

use super::entries::standing;
use super::folder::{Folder, promptly};
use crate::call::Call;
use crate::git;
use crate::handlers::branch_item::item_of;

pub(super) async fn view(call: Call, _: GetBranchView) -> Result<Data<Option<BranchView>>> {
    let folder = Folder::of(&call).await.ok().filter(|folder| folder.is_ours);
    let (Some(folder), Some(branch)) = (folder, call.current_branch().await?) else {
        return Ok(Data(None));
    };
    let item = async {
        let Some(id) = item_of(&branch) else { return Ok(None) };
        folder.outline(id).await
    };
    let (item, reviews) = tokio::join!(item, promptly(folder.reviews(&branch)));
    let (mut texts, mut notes) = (Vec::new(), Vec::new());
    let (mut entries, mut threads, mut tone) = (Vec::new(), Vec::new(), Tone::Plain);
    if let Ok(Some(item)) = item {
        texts.push(format!("#{} {}", item.id, item.state));
        entries.push(folder.item_entry(&item));
        notes.extend(folder.age());
    }
    let reviews = reviews.unwrap_or_else(|error| {
        notes.push(format!("its pull request is unknown: {}", error.message));
        call.fail_part(error);
        Vec::new()
    });
    for Review { pull, open, placed } in reviews {
        let news = if open == 0 { standing(&pull).into() } else { counted(open, "open thread") };
        tone = if open == 0 { tone } else { Tone::Warning };
        texts.push(format!("!{} {news}", pull.id));
        entries.push(folder.pull_entry(&pull));
        threads.extend(placed);
    }
    let lines = entries.iter().map(|it| format!("{} ({})", it.label, it.description));
    let tooltip = lines.chain(notes.iter().map(|it| one_line(it))).collect::<Vec<_>>().join("\n");
    let text = one_line(&texts.join(" · "));
    Ok(Data((!entries.is_empty()).then_some(BranchView { text, tooltip, tone, entries, threads })))
}

struct Review {
    pull: PullRequest,
    open: usize,
    /// Those of the open threads that are about a file.
    placed: Vec<ReviewThread>,
}

impl Folder {
    async fn reviews(&self, branch: &str) -> Result<Vec<Review>> {
        let (session, mut reviews) = (self.session()?, Vec::new());
        for pull in self.call.pull_requests_from(session, branch).await? {
            let client = &session.client;
            let (mut threads, pushes) =
                tokio::try_join!(client.threads(&pull), client.pushes(&pull))?;
            threads.retain(Thread::is_open);
            let mut placed = Vec::new();
            for thread in &threads {
                placed.extend(self.place(&pull, &pushes, thread).await);
            }
            reviews.push(Review { pull, open: threads.len(), placed });
        }
        Ok(reviews)
    }

    async fn place(
        &self,
        pull: &PullRequest,
        pushes: &[Push],
        thread: &Thread,
    ) -> Option<ReviewThread> {
        let place = thread.thread_context.as_ref()?;
        let path = place.file_path.trim_start_matches('/');
        let is_inside = Path::new(path).components().all(|it| matches!(it, Component::Normal(_)));
        let tree = git::work_tree(self.call.context()).filter(|_| is_inside && !path.is_empty())?;
        let start = place.right_file_start.or(place.left_file_start);
        let row = start.map_or(0, |start| start.line.saturating_sub(1));
        let quote = match place.right_file_start {
            Some(_) => self.quote(commit_of(thread, pull, pushes), path, row).await,
            None => None,
        };
        let is_on_old_line = start.is_some() && place.right_file_start.is_none();
        let aside = is_on_old_line.then(|| format!("On line {} of the old file:", row + 1));
        let comments = (thread.comments.iter())
            .map(|comment| format!("{}: {}", comment.author.display_name, comment.content.trim()));
        let which = Which { id: Some(pull.id.to_string()) };
        let author = &thread.comments.first()?.author.display_name;
        Some(ReviewThread {
            file: tree.join(path),
            line: row,
            quote,
            text: clean(&aside.into_iter().chain(comments).collect::<Vec<_>>().join("\n")).into(),
            url: format!("{}?discussionId={}", pull.web_url, thread.id),
            resolve: Offer {
                title: one_line(&format!("Resolve {author}'s thread in !{}", pull.id)),
                act: Act::Resolve(ResolveThread { which, thread: Some(thread.id), status: None }),
            },
        })
    }

    /// A line of a file, if the clone has that commit.
    async fn quote(&self, commit: &str, path: &str, row: usize) -> Option<String> {
        let object = format!("{commit}:{path}");
        let text = self.call.git(&["cat-file", "blob", "--end-of-options", &object]).await.ok()?;
        text.lines().nth(row).map(Into::into)
    }
}

/// The commit whose lines the thread counts: that of the push on which it was begun.
fn commit_of<'a>(thread: &Thread, pull: &'a PullRequest, pushes: &'a [Push]) -> &'a str {
    let context = thread.rest.get("pullRequestThreadContext");
    let begun = context.and_then(|it| it["iterationContext"]["secondComparingIteration"].as_u64());
    let push = pushes.iter().find(|push| begun == Some(push.id.into()));
    let commit = push.and_then(|push| push.source_ref_commit.as_ref());
    &commit.unwrap_or(&pull.last_merge_source_commit).commit_id
}
