//! What a closed sprint passed on. The service keeps no such list, but can say what a sprint held
//! at any moment.

use std::collections::{BTreeMap, HashSet};

use ado_protocol::planning::{Days, Sprint};
use ado_protocol::{Result, Time};
use futures::future::try_join_all;
use jiff::Span;

use crate::call::Call;

/// A sprint that ends on a Sunday is closed on the Friday.
const CLOSING_DAYS: usize = 3;
/// How far back to look for the day on which a sprint was emptied. Each day costs a request.
const MOST_DAYS: usize = 45;

pub(crate) struct Closing {
    /// The midnight after the sprint's last day.
    pub end: Time,
    /// The midnights that have passed, from `end` back to the start of the closing days.
    late: Vec<Time>,
    /// Those before, latest first, if the sprint may have been closed ahead of time.
    early: Vec<Time>,
}

impl Closing {
    /// A sprint is closed once it is over, or once it has begun and nothing in it is open.
    pub fn of(call: &Call, sprint: &Sprint, has_open_work: bool) -> Result<Option<Self>> {
        let today = call.today()?;
        let is_closed = |days: &Days| days.end < today || (days.start <= today && !has_open_work);
        let Some(days) = sprint.days().filter(is_closed) else { return Ok(None) };
        let after = days.end.saturating_add(Span::new().days(1));
        let (mut late, mut early) = (Vec::new(), Vec::new());
        let back = after.series(Span::new().days(-1)).take_while(|day| days.start <= *day);
        for (ago, day) in back.enumerate().filter(|(_, day)| *day <= today).take(MOST_DAYS) {
            if ago <= CLOSING_DAYS {
                late.push(call.start_of(day)?);
            } else if !has_open_work {
                early.push(call.start_of(day)?);
            }
        }
        Ok(Some(Self { end: call.start_of(after)?, late, early }))
    }

    /// The items that have left since the closing days began, or else on the last day that any did.
    /// Each has the last midnight that found it there: if it was finished since, it was elsewhere.
    pub async fn gone<F>(
        &self,
        staying: HashSet<u32>,
        members: impl Fn(Time) -> F,
    ) -> Result<BTreeMap<u32, Time>>
    where
        F: Future<Output = Result<Vec<u32>>>,
    {
        let at =
            |moments: &[Time]| try_join_all(Vec::from_iter(moments.iter().copied().map(&members)));
        let left = |(ids, moment): (Vec<u32>, &Time)| {
            let gone = ids.into_iter().filter(|id| !staying.contains(id));
            BTreeMap::from_iter(gone.map(|id| (id, *moment)))
        };
        let late = at(&self.late).await?.into_iter().zip(&self.late);
        let mut gone = BTreeMap::new();
        gone.extend(late.rev().flat_map(left));
        if gone.is_empty() {
            let early = at(&self.early).await?.into_iter().zip(&self.early);
            gone = early.map(left).find(|gone| !gone.is_empty()).unwrap_or_default();
        }
        Ok(gone)
    }
}
