//! Pipelines, their runs, and the operations on them.

mod approvals;
mod artifacts;
mod log;
mod pipeline;
mod run;
mod timeline;
mod why;

pub use approvals::{Approval, Approve, Decision, ListApprovals, Reject};
pub use artifacts::{Artifact, DownloadArtifacts, Downloaded, ListArtifacts};
pub use log::{LogLine, LogText, ReadLog, StepLog};
pub use pipeline::{GetPipeline, ListPipelines, Pipeline, PipelineDetail, RunPipeline};
pub use run::{
    CancelRun, GetRun, ListRuns, RetryRun, Run, RunChoice, RunDetail, RunList, Status, WatchRun,
    WatchedRun,
};
pub use timeline::{GetTimeline, Issue, Record, Timeline};
pub use why::{Cause, ExplainRun, Explanation};
