//! From text as people type it to a field's value.

use ado_azure::Client;
use ado_azure::process::{Field, ItemType};
use ado_protocol::work_items::fields;
use ado_protocol::{Error, ErrorKind, Result, Time};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::draft::{Draft, split_tags};
use crate::call::Call;
use crate::handlers::meta::one_of;
use crate::handlers::testing::steps;
use crate::session::Session;

/// The service's limits, in characters.
const LONGEST_STRING: usize = 255;
const LONGEST_TEXT: usize = 1 << 20;

/// Reads values for one type of one project.
pub(super) struct Reader<'a> {
    pub call: &'a Call,
    pub session: &'a Session,
    pub project: &'a str,
    pub kind: &'a ItemType,
}

impl Reader<'_> {
    pub async fn read(&self, field: &Field, text: &str, draft: &mut Draft) -> Result<()> {
        let (client, name) = (&self.session.client, field.reference_name.as_str());
        let short = short_text(text);
        let line = short.trim();
        let longest = if field.kind == "string" { LONGEST_STRING } else { LONGEST_TEXT };
        if line.chars().count() > longest {
            return Err(Error::bad_input(format!(
                "{} holds at most {longest} characters",
                field.name
            )));
        }
        let unfit =
            |why: &str| Error::bad_input(format!("{} cannot be `{line}`: {why}", field.name));
        let value = match (name, field.kind.as_str()) {
            (fields::STATE, _) => {
                let problem = format!("a {} has no state `{line}`", self.kind.name);
                one_of(&self.kind.states, |state| &state.name, line, problem)?.name.as_str().into()
            }
            (fields::AREA, _) => self.session.area(self.project, line).await?.into(),
            (fields::ITERATION, _) => {
                self.session.iteration(self.call, self.project, line).await?.into()
            }
            _ if line.is_empty() => Value::Null,
            (fields::TAGS, _) => {
                match split_tags(&short_text(&text.replace('\n', ";")))
                    .collect::<Vec<_>>()
                    .join("; ")
                {
                    tags if tags.is_empty() => Value::Null,
                    tags => tags.into(),
                }
            }
            (steps::STEPS, _) => steps::whole(line)?.into(),
            (_, "html") => return self.long_text(name, text, draft).await,
            (_, "history") => as_html(text).into(),
            _ if field.is_identity => person(client, line).await?.into(),
            (_, "integer" | "picklistInteger") => integer(line).map_err(unfit)?.into(),
            (_, "double" | "picklistDouble") => number(line).map_err(unfit)?.into(),
            (_, "boolean") => boolean(line).map_err(unfit)?.into(),
            (_, "dateTime") => instant(line, self.call.zone()?).map_err(unfit)?.to_string().into(),
            (_, "plainText") => text.trim().into(),
            _ => line.into(),
        };
        draft.set(name, value);
        Ok(())
    }

    /// Text is converted to the format that the field has. An empty field has none yet, and
    /// takes Markdown where the server knows it.
    async fn long_text(&self, field: &str, text: &str, draft: &mut Draft) -> Result<()> {
        let before = &draft.before;
        if before.text(field).trim() == text.trim() {
            return Ok(());
        }
        let (is_html, text) = (ado_text::is_html(text), text.trim_end());
        let is_unused =
            before.text(field).is_empty() && !before.multiline_fields_format.contains_key(field);
        let stored = if before.is_markdown(field) {
            let markdown = if is_html { &ado_text::to_markdown(text) } else { text };
            ado_text::to_stored_markdown(markdown)
        } else if is_unused && !is_html && self.session.client.signed_in().await?.hosted {
            draft.markdown.push(field.into());
            ado_text::to_stored_markdown(text)
        } else {
            as_html(text)
        };
        draft.set(field, stored.into());
        Ok(())
    }
}

/// A short text with no control characters, and with its accents composed as keyboards type them.
pub(super) fn short_text(text: &str) -> String {
    text.nfc().map(|it| if it.is_control() { ' ' } else { it }).collect()
}

fn as_html(text: &str) -> String {
    if ado_text::is_html(text) { text.into() } else { ado_text::to_html(text) }
}

async fn person(client: &Client, text: &str) -> Result<String> {
    match client.person(text).await {
        // A token for work items alone cannot look people up, but the service still checks them.
        Err(error) if error.kind() == ErrorKind::SignIn => Ok(text.into()),
        found => Ok(found?.with_address()),
    }
}

fn number(text: &str) -> Result<f64, &'static str> {
    if text.split_once(',').is_some_and(|(_, after)| after.len() == 3) {
        return Err("its comma could mark thousands or decimals; leave it out, or use a point");
    }
    let number = text.replacen(',', ".", 1).parse::<f64>().ok();
    number.filter(|it| it.is_finite()).ok_or("it takes a number, such as 1.5")
}

fn integer(text: &str) -> Result<i32, &'static str> {
    let whole = number(text).ok().and_then(|it| it.to_string().parse().ok());
    let has_thousands = text.split_once('.').is_some_and(|(_, after)| after.len() == 3);
    whole.filter(|_| !has_thousands).ok_or("it takes a whole number, with no separators")
}

fn boolean(text: &str) -> Result<bool, &'static str> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "y" | "1" => Ok(true),
        "false" | "no" | "n" | "0" => Ok(false),
        _ => Err("it takes true or false"),
    }
}

/// A time with no offset is in `zone`, and a day starts at midnight there, as in the browser.
fn instant(text: &str, zone: TimeZone) -> Result<Time, &'static str> {
    const UNREADABLE: &str = "it takes a date, such as 2027-03-31 or 2027-03-31T14:00";
    const DAYS: [&str; 10] = [
        "%Y/%m/%d",
        "%d.%m.%Y",
        "%m/%d/%Y",
        "%d/%m/%Y",
        "%d %B %Y",
        "%d %b %Y",
        "%d-%b-%Y",
        "%B %d, %Y",
        "%b %d, %Y",
        "%Y-%m-%d",
    ];
    const TIMES: [&str; 5] = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"];
    if let Ok(instant) = text.parse::<Timestamp>() {
        return Ok(Time(instant));
    }
    let formats = DAYS.iter().flat_map(|day| TIMES.map(|time| format!("{day}{time}")));
    let spelt = formats.filter_map(|format| DateTime::strptime(format, text).ok());
    let mut readings = text.parse().into_iter().chain(spelt).filter(is_in_our_era);
    let reading = readings.next().ok_or(UNREADABLE)?;
    if readings.any(|other| other != reading) {
        return Err("its day and month could be either way round; write it as YYYY-MM-DD");
    }
    zone.to_timestamp(reading).map(Time).map_err(|_| UNREADABLE)
}

/// A year of two digits would be read as one of the first century.
fn is_in_our_era(time: &DateTime) -> bool {
    time.year() >= 1900
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_in_any_spelling_that_has_one_meaning() {
        let read = |text| instant(text, TimeZone::UTC).map(|time| time.to_string());
        for text in [
            "2027-03-31",
            "2027/3/31",
            "31.03.2027",
            "3/31/2027",
            "31/03/2027 00:00",
            "3/31/2027 12:00:00 AM",
            "31 March 2027",
            "31-Mar-2027",
            "Mar 31, 2027",
            "2027-03-31T02:00+02:00",
        ] {
            assert_eq!(read(text).as_deref(), Ok("2027-03-31T00:00:00Z"), "{text}");
        }
        assert!(read("03/04/2027").unwrap_err().contains("either way round"));
        assert!(read("3/31/27").is_err() && read("46477").is_err());
    }

    #[test]
    fn a_number_with_two_meanings_is_refused() {
        assert_eq!((number("1,5"), number("1.5"), integer("2.0")), (Ok(1.5), Ok(1.5), Ok(2)));
        assert!(number("1,500").is_err() && number("1.500,5").is_err() && number("NaN").is_err());
        assert!(integer("1.000").is_err() && integer("1.5").is_err());
    }
}
