//! Which operations are tools. Sign-in, settings and approval never are.

use std::sync::LazyLock;

use super::parameter::Kind;
use super::tool::{Tool, tool};
use crate::{
    api, attachments, comments, graph, identity, mirror, pipelines, planning, policies,
    pull_requests, reports, repos, status, testing, wiki, work_items,
};

pub struct Area {
    /// As `--tools` takes it.
    pub name: &'static str,
    pub tools: Vec<Tool>,
}

pub static CATALOGUE: LazyLock<Vec<Area>> = LazyLock::new(|| {
    let areas = [
        ("search", search()),
        ("work-items", work_items()),
        ("graphs", graphs()),
        ("pull-requests", pull_requests()),
        ("repos", repos()),
        ("pipelines", pipelines()),
        ("boards", boards()),
        ("tests", tests()),
        ("wiki", wiki()),
        ("reports", reports()),
        ("organization", organization()),
    ];
    areas.map(|(name, tools)| Area { name, tools }).into()
});

fn search() -> Vec<Tool> {
    use mirror::*;
    vec![
        tool::<Search>().common(),
        tool::<Grep>(),
        tool::<ListChildren>(),
        tool::<Show>(),
        tool::<FindSimilar>(),
        // Filters are remembered, so they are the user's settings.
        tool::<Sync>()
            .described("Fill the local mirror that search reads, or bring it up to date.")
            .with_only(&["projects"])
            .waits(),
        tool::<Fetch>().with_only(&["ids"]),
    ]
}

fn work_items() -> Vec<Tool> {
    use attachments::*;
    use comments::*;
    use work_items::*;
    let tags_as_list = |tool: Tool| tool.amend("tags", |tags| tags.kind = Kind::Joined);
    vec![
        tool::<GetWorkItems>().common(),
        tool::<ListWorkItems>().common(),
        tool::<ListBugs>(),
        // A model reads a page at a time, and each page would fetch every row.
        tool::<RunWiql>().common().amend("top", |top| {
            top.description = "The most rows to list (default 200).".into();
            top.preset = Some(200.into());
        }),
        tool::<ListQueries>(),
        tool::<GetImages>().common(),
        tags_as_list(tool::<CreateWorkItem>()).common().only_adds(),
        tags_as_list(tool::<UpdateWorkItems>())
            .common()
            .described("Change a work item. Only what is given changes.")
            .without(&["query"])
            .amend("ids", |ids| {
                (ids.name, ids.kind, ids.required) = ("id".into(), Kind::ListOfOne, true);
                ids.description = "Its id or URL.".into();
            }),
        tags_as_list(tool::<UpdateWorkItems>()).named("work_item_update_many"),
        tool::<DeleteWorkItems>(),
        tool::<RestoreWorkItems>().only_adds(),
        tool::<ApplyWorkItems>().amend("text", |text| text.kind = Kind::Json),
        tool::<UndoWrite>(),
        tool::<ListJournal>(),
        tool::<StartWork>().everyday(),
        tool::<LocateWorkItem>(),
        tool::<GetFields>(),
        tool::<GetHistory>(),
        tool::<AddComment>().common().only_adds(),
        tool::<EditComment>(),
        tool::<ListComments>(),
        tool::<ListMentions>(),
        tool::<AddLink>().everyday().only_adds(),
        tool::<RemoveLink>(),
        tool::<ListLinks>(),
        tool::<UploadAttachments>().only_adds(),
        tool::<ListAttachments>(),
        tool::<DownloadAttachments>().saves_files(),
        tool::<ListTypes>(),
        tool::<ListFields>(),
        tool::<ListStates>(),
        tool::<ListAreas>(),
        tool::<ListIterationPaths>(),
    ]
}

fn graphs() -> Vec<Tool> {
    let draw = || {
        tool::<graph::DrawGraph>().selects_items().amend("format", |format| {
            format.kind = Kind::Choice(graph::Format::names());
            format.description = "The default is tree, and graph is JSON.".into();
        })
    };
    vec![
        draw().without(&["output"]),
        draw()
            .named("graph_save")
            .described(
                "Save a graph of work items in the workspace, as a picture or a page to send.",
            )
            .saves_files()
            .requiring("output"),
    ]
}

fn pull_requests() -> Vec<Tool> {
    use pull_requests::*;
    vec![
        tool::<ListPullRequests>().common(),
        tool::<GetPullRequest>().common(),
        tool::<DiffPullRequest>().common().without(&["no_binary"]),
        tool::<ListCommits>(),
        tool::<CheckPullRequest>().everyday().waits(),
        tool::<RequeueBuilds>().everyday(),
        tool::<ListThreads>(),
        tool::<CommentOnPullRequest>().requiring("text").common().only_adds(),
        tool::<ReplyToThread>().everyday().requiring("text").only_adds(),
        tool::<ResolveThread>(),
        tool::<CastVote>().everyday().requiring("vote"),
        tool::<EditReviewers>(),
        tool::<CreatePullRequest>().everyday().only_adds(),
        tool::<UpdatePullRequest>(),
        tool::<LinkWorkItems>(),
        tool::<CompletePullRequest>(),
        tool::<SetAutoComplete>(),
        tool::<AbandonPullRequest>(),
        tool::<policies::ListPolicies>(),
        tool::<policies::ListEvaluations>(),
    ]
}

fn repos() -> Vec<Tool> {
    use repos::*;
    vec![
        tool::<ListRepos>(),
        tool::<GetRepo>(),
        tool::<ListBranches>(),
        tool::<GetFile>().without(&["output", "force"]),
        tool::<GetFile>()
            .named("repo_file_download")
            .described("Save a file of a repository in the workspace.")
            .without(&["force"])
            .saves_files()
            .requiring("output"),
    ]
}

fn pipelines() -> Vec<Tool> {
    use pipelines::*;
    vec![
        tool::<ListPipelines>(),
        tool::<GetPipeline>(),
        tool::<RunPipeline>().everyday(),
        tool::<ListRuns>().common(),
        tool::<GetRun>(),
        tool::<ExplainRun>().common().amend("run", |run| run.aliases.push("id".into())),
        tool::<GetTimeline>(),
        tool::<ReadLog>(),
        tool::<WatchRun>().everyday().waits(),
        tool::<CancelRun>(),
        tool::<RetryRun>(),
        tool::<ListApprovals>(),
        tool::<Approve>().everyday(),
        tool::<Reject>(),
        tool::<ListArtifacts>(),
        tool::<DownloadArtifacts>().saves_files().without(&["force"]),
    ]
}

fn boards() -> Vec<Tool> {
    use planning::*;
    vec![
        tool::<ShowSprint>().common(),
        tool::<ListSprints>(),
        tool::<ListSprintItems>(),
        tool::<CloseSprint>().everyday(),
        tool::<AddSprint>().only_adds(),
        tool::<RemoveSprint>(),
        tool::<GetCapacity>(),
        tool::<SetCapacity>(),
        tool::<ReplaceCapacity>().amend("people", |people| people.kind = Kind::Json),
        tool::<ShowBoard>(),
        tool::<ListBoards>(),
        tool::<ListColumns>(),
        tool::<SetColumn>(),
        tool::<ReplaceColumns>().amend("columns", |columns| {
            columns.kind = Kind::Json;
            columns.description =
                columns.description.replace("board columns --json`", "board_columns` with `raw`");
        }),
        tool::<ListTeams>(),
        tool::<ListMembers>(),
    ]
}

fn tests() -> Vec<Tool> {
    use testing::*;
    vec![
        tool::<ListTestPlans>(),
        tool::<GetTestPlan>(),
        tool::<ListTestSuites>(),
        tool::<GetTestSuite>(),
        tool::<ListTestCases>().everyday(),
        tool::<GetTestCase>(),
        tool::<EditTestStep>(),
        tool::<ListTestPoints>(),
        tool::<ListTestRuns>(),
        tool::<GetTestRun>(),
        tool::<ListTestResults>(),
        tool::<StartTestRun>().only_adds(),
        tool::<RecordOutcomes>().everyday(),
        tool::<CompleteTestRun>(),
    ]
}

fn wiki() -> Vec<Tool> {
    use wiki::*;
    vec![
        tool::<GetPage>().common(),
        tool::<ListWikis>(),
        tool::<ListPages>(),
        tool::<CreatePage>().only_adds(),
        tool::<EditPage>(),
    ]
}

fn reports() -> Vec<Tool> {
    use reports::*;
    vec![
        tool::<GenerateReport>().everyday().selects_items().without(&["output"]),
        tool::<GenerateReport>()
            .selects_items()
            .named("report_save")
            .described(
                "Save a report as a file in the workspace, such as an HTML page with charts.",
            )
            .saves_files()
            .requiring("output"),
        tool::<ListTemplates>(),
        tool::<ShowTemplate>(),
        tool::<ValidateTemplate>(),
        tool::<PromptForTemplate>(),
    ]
}

fn organization() -> Vec<Tool> {
    vec![
        tool::<identity::WhoAmI>(),
        tool::<status::GetStatus>().everyday(),
        // With no method and no body, it is a GET.
        tool::<api::CallApi>()
            .named("api_get")
            .described("GET anything from the REST API that has no tool of its own.")
            .with_only(&["path", "fields", "paginate"])
            .amend("fields", |fields| fields.description = "Query parameters, as NAME=TEXT.".into())
            .only_reads(),
        tool::<api::CallApi>().amend("body", |body| body.kind = Kind::Json),
    ]
}
