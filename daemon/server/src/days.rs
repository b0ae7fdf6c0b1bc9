//! Days as people name them, in the caller's time zone.

use ado_protocol::planning::Days;
use ado_protocol::{Attempt, Error, Result, Time};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};

use crate::call::Call;

impl Call {
    /// The caller's time zone, in which "today" and "yesterday" are meant.
    pub fn zone(&self) -> Result<TimeZone> {
        let Some(name) = self.context().environment.get("TZ") else {
            return Ok(TimeZone::system());
        };
        let name = name.trim_start_matches(':');
        if name == "/etc/localtime" {
            return Ok(TimeZone::system());
        }
        let name = name.rsplit("zoneinfo/").next().unwrap_or(name);
        TimeZone::get(name).or_else(|_| TimeZone::posix(name)).map_err(|_| {
            Error::bad_input(format!("TZ names no time zone: `{name}`"))
                .hint("use a name such as Europe/Lisbon, or unset it")
        })
    }

    pub fn now(&self) -> Result<ZonedDateTime> {
        Ok(Timestamp::now().to_zoned_datetime(self.zone()?))
    }

    pub fn today(&self) -> Result<Date> {
        Ok(self.now()?.date())
    }

    pub fn start_of(&self, day: Date) -> Result<Time> {
        let midnight =
            day.to_zoned_datetime(self.zone()?).or_cannot("find the start of that day")?;
        Ok(Time(midnight.timestamp()))
    }
}

/// Reads `today`, `yesterday`, the latest `monday`, `3d` or `2027-02-08`.
pub(crate) fn past_day(text: &str, today: Date) -> Result<Date> {
    let word = text.trim().to_lowercase();
    let ago = |days: u16| today.checked_sub(Span::new().try_days(days).ok()?).ok();
    let is_weekday = |day: &Date| {
        word.len() >= 3 && day.strftime("%A").to_string().to_lowercase().starts_with(&word)
    };
    let day = match (word.as_str(), word.strip_suffix('d').map(str::parse)) {
        ("today", _) => ago(0),
        ("yesterday", _) => ago(1),
        (_, Some(Ok(days))) => ago(days),
        _ => (0..7).filter_map(ago).find(is_weekday).or_else(|| date(&word)),
    };
    let hint =
        "give yesterday, a weekday, a number of days such as 3d, or a date such as 2027-02-08";
    match day {
        Some(day) if day <= today => Ok(day),
        Some(day) => Err(Error::bad_input(format!("{day} is still to come")).hint(hint)),
        None => Err(Error::bad_input(format!("`{text}` is not a day")).hint(hint)),
    }
}

/// Reads `2027-02-08` or `2027-02-08..2027-02-10`.
pub(crate) fn range(text: &str) -> Result<Days> {
    let (start, end) = text.split_once("..").unwrap_or((text, text));
    let days = date(start).zip(date(end)).filter(|(start, end)| start <= end);
    days.map(|(start, end)| Days { start, end }).ok_or_else(|| {
        Error::bad_input(format!("`{text}` is not a day or a range of days"))
            .hint("write 2027-02-08, or 2027-02-08..2027-02-10 with the earlier day first")
    })
}

/// Only year, month, day: any other order is ambiguous.
pub(crate) fn date(text: &str) -> Option<Date> {
    let date = Date::strptime("%Y-%m-%d", text.trim().replace(['/', '.'], "-")).ok()?;
    (date.year() >= 1900).then_some(date)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_are_named_back_from_today() {
        let tuesday = jiff::civil::date(2027, 2, 9);
        let read = |text| past_day(text, tuesday).map(|day| day.to_string()).ok();
        for text in ["yesterday", "Monday", "mon", "1d", "2027-02-08", " 2027/2/8 "] {
            assert_eq!(read(text).as_deref(), Some("2027-02-08"), "{text}");
        }
        assert_eq!(read("tuesday").as_deref(), Some("2027-02-09"));
        assert_eq!(read("wed").as_deref(), Some("2027-02-03"));
        for text in ["", "d", "t", "-1d", "2027-02-10", "08/02/2027", "8/2/27", "99999d"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
