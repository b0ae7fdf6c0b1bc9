//! A report's data as its template and the helpers see it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ado_protocol::reports::ReportFormat;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use minijinja::value::{Object, Serde};
use minijinja::{State, Value, context};

use super::item::ItemValue;
use super::{Helped, misuse};
use crate::{Data, Need, Template};

#[derive(Debug)]
pub(super) struct World {
    pub data: Data,
    pub zone: TimeZone,
    pub today: Date,
    /// What the template is written in.
    pub language: ReportFormat,
    /// What the report ends up as.
    pub target: ReportFormat,
    pub field_names: Vec<String>,
    needs: Vec<Need>,
    /// Places in `data.items`, by their parent's origin and id.
    children: HashMap<(usize, u32), Vec<usize>>,
    /// The names that several assignees have.
    pub namesakes: HashSet<String>,
}

impl Object for World {}

impl World {
    /// The global that helpers find it by. No template can spell it.
    pub const NAME: &str = "#";

    pub fn new(template: &Template, data: Data, target: ReportFormat) -> Self {
        let (mut children, mut namesakes) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
        let mut addresses = HashMap::new();
        for (place, item) in data.items.iter().enumerate() {
            let row = &item.row;
            if let Some(parent) = row.parent.filter(|_| template.needs(Need::Descendants)) {
                children.entry((item.origin, parent)).or_default().push(place);
            }
            let first = addresses.entry(&row.assignee).or_insert(&row.assignee_address);
            if !first.eq_ignore_ascii_case(&row.assignee_address) {
                namesakes.insert(row.assignee.clone());
            }
        }
        let zone = data.zone.clone().unwrap_or_else(TimeZone::system);
        Self {
            today: zone.to_datetime(data.now).date(),
            language: template.front.format,
            field_names: template.front.fields.keys().cloned().collect(),
            needs: Vec::from_iter(
                [Need::History, Need::Descendants].into_iter().filter(|it| template.needs(*it)),
            ),
            data,
            zone,
            target,
            children,
            namesakes,
        }
    }

    pub fn of(state: &State) -> Arc<Self> {
        state.lookup(Self::NAME).and_then(|it| it.downcast_object()).expect("it is a global")
    }

    pub fn context(self: &Arc<Self>) -> Value {
        let data = &self.data;
        let chosen = (0..data.items.len()).filter(|place| data.items[*place].is_chosen);
        let report = context! {
            title => &data.title,
            scope => &data.scope,
            format => self.target.to_string(),
            notes => Value::from(Serde(&data.notes)),
            is_query => data.is_query,
            types => Value::from(Serde(&data.types)),
            now => self.time(data.now),
            today => self.today.to_string(),
            zone => self.zone.iana_name().unwrap_or("local time"),
            since => data.period.start.to_string(),
            until => data.period.end.to_string(),
            working_days => Value::from(Serde(&data.working_days)),
        };
        context! {
            report,
            items => Value::from_iter(chosen.map(|place| self.item(place))),
            sprint => Value::from(Serde(&data.sprint)),
            release => Value::from(Serde(&data.release)),
            params => Value::from(Serde(&data.params)),
        }
    }

    pub fn item(self: &Arc<Self>, place: usize) -> Value {
        Value::from_object(ItemValue { world: self.clone(), place })
    }

    pub fn children_of(&self, place: usize) -> &[usize] {
        let item = &self.data.items[place];
        self.children.get(&(item.origin, item.row.id)).map_or(&[], Vec::as_slice)
    }

    /// Each once, even where parents go round in a circle.
    pub fn descendants_of(&self, place: usize) -> Vec<usize> {
        let (mut found, mut next) = (vec![place], 0);
        while let Some(&parent) = found.get(next) {
            // An item has one parent, so only the first can come up again.
            found.extend(self.children_of(parent).iter().filter(|child| **child != place));
            next += 1;
        }
        found.split_off(1)
    }

    pub fn require(&self, need: Need) -> Helped<()> {
        if self.needs.contains(&need) {
            return Ok(());
        }
        let need = format!("{need:?}").to_lowercase();
        Err(misuse(format!("this takes `needs: [{need}]` in the front matter")))
    }

    /// In the caller's zone, so that its first ten characters are the caller's date.
    pub fn time(&self, time: Timestamp) -> Value {
        format!("{:.0}", time.display_with_offset(self.zone.to_offset(time))).into()
    }

    pub fn day(&self, time: Timestamp) -> Date {
        self.zone.to_datetime(time).date()
    }

    /// The format in which what a helper lays out is shown.
    pub fn shown(&self) -> ReportFormat {
        if self.language == ReportFormat::Markdown { self.target } else { self.language }
    }

    /// Whether programs read the report, and so want plain and whole data.
    pub fn is_for_programs(&self) -> bool {
        matches!(self.target, ReportFormat::Csv | ReportFormat::Json)
    }
}

pub(super) fn days_between(first: Date, last: Date) -> i64 {
    last.duration_since(first).as_hours() / 24
}
