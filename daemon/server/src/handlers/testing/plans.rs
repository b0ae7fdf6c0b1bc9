//! `test plans`, `plan`, `suites`, `suite` and `points`.

use ado_protocol::testing::{
    GetTestPlan, GetTestSuite, ListTestPlans, ListTestPoints, ListTestSuites, PlanDetail,
    SuiteDetail, TestPlan, TestPoint, TestSuite,
};
use ado_protocol::{Error, Result};

use crate::call::Call;
use crate::handlers::meta::with_current_metadata;
use crate::handlers::named::only_named;
use crate::session::Session;
use crate::target::{Location, Reference};

pub(super) async fn list(call: Call, asked: ListTestPlans) -> Result<Vec<TestPlan>> {
    let session = call.session().await?;
    Ok(call.listed(session.client.test_plans(session.project()?, asked.active, asked.top).await?))
}

pub(super) async fn get(call: Call, asked: GetTestPlan) -> Result<PlanDetail> {
    let (session, id) = named_plan(&call, &asked.plan).await?;
    read_plan(&session, id).await
}

pub(super) async fn suites(call: Call, asked: ListTestSuites) -> Result<Vec<TestSuite>> {
    let (session, id) = named_plan(&call, &asked.plan).await?;
    Ok(session.client.test_suites(session.project()?, id).await?)
}

pub(super) async fn suite(call: Call, asked: GetTestSuite) -> Result<SuiteDetail> {
    let place = Place::find(&call, &asked.plan, asked.suite).await?;
    Ok(SuiteDetail { points: place.points(&[]).await?, suite: place.suite })
}

pub(super) async fn points(call: Call, asked: ListTestPoints) -> Result<Vec<TestPoint>> {
    let case = asked.case.as_deref().map(Reference::work_item).transpose()?.map(|it| it.id);
    let Place { session, plan, suite } = Place::find(&call, &asked.plan, asked.suite).await?;
    let points =
        session.client.test_points(session.project()?, (plan.id, suite.id), case, asked.top);
    Ok(call.listed(points.await?))
}

pub(super) async fn named_plan(call: &Call, text: &str) -> Result<(Session, u32)> {
    let (session, id) = call.id_or_name(text, "test plan", &["planId", "plans"]).await?;
    let find = || async {
        let all = session.client.test_plan_names(session.project()?).await?;
        Ok(only_named("test plan", text, &all, |plan| (plan.id, vec![plan.name.clone()]))?.id)
    };
    let id = match id {
        Some(id) => id,
        None => with_current_metadata(&session, find).await?,
    };
    Ok((session, id))
}

async fn read_plan(session: &Session, id: u32) -> Result<PlanDetail> {
    let (client, project) = (&session.client, session.project()?);
    let (plan, suites) =
        tokio::join!(client.test_plan(project, id), client.test_suites(project, id));
    Ok(PlanDetail { plan: plan?, suites: suites? })
}

/// A suite of a plan, with the suites inside it.
pub(super) struct Place {
    pub session: Session,
    pub plan: TestPlan,
    pub suite: TestSuite,
}

impl Place {
    pub async fn find(call: &Call, plan: &str, suite: Option<String>) -> Result<Self> {
        let in_url = |text: &str| Location::parse(text)?.value("suiteId");
        let suite = suite.map(|text| in_url(&text).unwrap_or(text)).or_else(|| in_url(plan));
        let (session, id) = named_plan(call, plan).await?;
        let PlanDetail { plan, suites } = read_plan(&session, id).await?;
        let wanted = suite.unwrap_or_else(|| plan.root_suite.to_string());
        let suite = match suites.iter().find(|suite| suite.id.to_string() == wanted.trim()) {
            Some(suite) => suite,
            None => only_named("suite", &wanted, &suites, |it| (it.id, vec![it.name.clone()]))?,
        };
        Ok(Self { suite: suite.clone(), session, plan })
    }

    /// Those of `cases`, each of which must have one, or with no cases all of them.
    pub async fn points(&self, cases: &[u32]) -> Result<Vec<TestPoint>> {
        let Self { session, plan, suite } = self;
        let only = cases.first().copied().filter(|_| cases.len() == 1);
        let all = session.client.test_points(session.project()?, (plan.id, suite.id), only, None);
        let mut points = all.await?.items;
        points.retain(|point| cases.is_empty() || cases.contains(&point.case));
        match cases.iter().find(|case| !points.iter().any(|point| point.case == **case)) {
            Some(case) => {
                Err(Error::not_found(format!("test case {case} is not in {}", suite.name))
                    .hint(format!("`ado test cases {}` lists the plan's", plan.id)))
            }
            None => Ok(points),
        }
    }
}
