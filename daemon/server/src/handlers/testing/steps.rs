//! A test case's steps: XML whose texts are escaped HTML. An edit replaces only the bytes of the
//! text that changes, so whatever else the XML holds survives.

use std::ops::Range;

use ado_protocol::testing::Step;
use ado_protocol::work_items::{Passage, WorkItem};
use ado_protocol::{Attempt, Error, Result};
use quick_xml::Reader;
use quick_xml::escape::{partial_escape, unescape};
use quick_xml::events::{BytesStart, Event};

pub(crate) const STEPS: &str = "Microsoft.VSTS.TCM.Steps";

/// A step, and where its parts are in the XML.
#[derive(Default)]
pub(super) struct Written {
    pub step: Step,
    id: u32,
    opening: Range<usize>,
    /// Empty if the element closes itself.
    closing: Range<usize>,
    /// The elements of its action and its expected result, if it has them.
    texts: Vec<Range<usize>>,
}

pub(super) fn of(item: &WorkItem) -> Result<Vec<Written>> {
    parse(item.text(STEPS)).or_cannot(format_args!("read the steps of {}", item.id))
}

/// For a page about the whole item, which does not fetch shared steps.
pub(crate) fn passage(item: &WorkItem) -> Option<Passage> {
    let steps: Vec<_> = of(item).ok()?.into_iter().map(|written| written.step).collect();
    (!steps.is_empty()).then(|| Passage::of_field(STEPS, Step::numbered(&steps, "")))
}

/// A value for the whole field. Any other text would be taken, and would erase every step.
pub(crate) fn whole(xml: &str) -> Result<&str> {
    let is_steps = xml.starts_with("<steps") && xml.ends_with("</steps>") && parse(xml).is_ok();
    is_steps.then_some(xml).ok_or_else(|| {
        Error::bad_input("Steps holds all of a test case's steps, as one <steps> element of XML")
            .hint("change, add or remove one with `ado test step`")
    })
}

/// The steps that follow shared steps are nested inside the reference to them. Reading the
/// elements in order, whatever their depth, gives the order that a tester sees.
fn parse(xml: &str) -> quick_xml::Result<Vec<Written>> {
    let (mut reader, mut steps) = (Reader::from_str(xml), Vec::<Written>::new());
    let mut unclosed = Vec::<usize>::new();
    loop {
        let start = reader.buffer_position() as usize;
        let (element, has_content) = match reader.read_event()? {
            Event::Start(element) => (element, true),
            Event::Empty(element) => (element, false),
            Event::End(element) if matches!(element.name().0, "step" | "compref") => {
                if let Some(place) = unclosed.pop() {
                    steps[place].closing = start..reader.buffer_position() as usize;
                }
                continue;
            }
            Event::Eof => return Ok(steps),
            _ => continue,
        };
        let opening = start..reader.buffer_position() as usize;
        match (element.name().0, steps.last_mut()) {
            ("step" | "compref", _) => {
                let shared = attribute(&element, "ref")?.parse().ok();
                let (step, closing) =
                    (Step { shared, ..Step::default() }, opening.end..opening.end);
                let id = attribute(&element, "id")?.parse().unwrap_or_default();
                unclosed.extend(has_content.then_some(steps.len()));
                steps.push(Written { step, id, opening, closing, texts: Vec::new() });
            }
            ("parameterizedString", Some(Written { step, texts, .. })) if texts.len() < 2 => {
                let inner = if has_content { reader.read_to_end(element.name())? } else { 0..0 };
                let text = readable(&element, &xml[inner.start as usize..inner.end as usize])?;
                *(if texts.is_empty() { &mut step.action } else { &mut step.expected }) = text;
                texts.push(start..reader.buffer_position() as usize);
            }
            _ => {}
        }
    }
}

fn attribute(element: &BytesStart, name: &str) -> quick_xml::Result<String> {
    Ok(element.try_get_attribute(name)?.map(|it| it.value.into_owned()).unwrap_or_default())
}

fn readable(element: &BytesStart, inner: &str) -> quick_xml::Result<String> {
    let text = match inner.strip_prefix("<![CDATA[").and_then(|it| it.strip_suffix("]]>")) {
        Some(literal) => literal.into(),
        None => unescape(inner)?,
    };
    let is_html = attribute(element, "isformatted")?.eq_ignore_ascii_case("true");
    Ok(if is_html { ado_text::to_plain(&text) } else { text.into_owned() }.trim().into())
}

impl Written {
    /// `xml` with new plain text for this step's action, its expected result or both.
    pub fn edit(&self, xml: &str, action: Option<&str>, expected: Option<&str>) -> String {
        let mut opening = xml[self.opening.clone()].to_owned();
        // The test runner asks for a verdict only on a step of this type.
        if expected.is_some_and(|expected| !expected.is_empty()) {
            opening = opening.replace("ActionStep", "ValidateStep");
        }
        let text = |index, new: Option<&str>| match (new, self.texts.get(index)) {
            (None, Some(old)) => xml[Range::clone(old)].to_owned(),
            (new, _) => element(new.unwrap_or_default()),
        };
        let texts = text(0, action) + &text(1, expected);
        let step = match opening.strip_suffix("/>") {
            Some(unclosed) => format!("{unclosed}>{texts}</step>"),
            None => opening + &texts,
        };
        let end = self.texts.last().unwrap_or(&self.opening).end;
        [&xml[..self.opening.start], &step, &xml[end..]].concat()
    }

    /// `xml` without this step. Those that are nested in a reference to shared steps stay.
    pub fn remove(&self, xml: &str) -> String {
        let Self { opening, closing, .. } = self;
        let nested = self.step.shared.map_or("", |_| &xml[opening.end..closing.start]);
        [&xml[..opening.start], nested, &xml[closing.end..]].concat()
    }

    /// `xml` with `step` after this one, which is the last.
    fn follow_with(&self, xml: &str, step: &str) -> String {
        let Self { opening, closing, .. } = self;
        match self.step.shared {
            None => [&xml[..closing.end], step, &xml[closing.end..]].concat(),
            Some(_) if closing.is_empty() => {
                let unclosed = xml[..opening.end].trim_end_matches("/>");
                format!("{unclosed}>{step}</compref>{}", &xml[opening.end..])
            }
            Some(_) => [&xml[..closing.start], step, &xml[closing.start..]].concat(),
        }
    }
}

/// `xml`, whose steps are `all`, with a new one at `index`.
pub(super) fn insert(
    xml: &str,
    all: &[Written],
    index: usize,
    action: &str,
    expected: &str,
) -> String {
    // Old results refer to steps by id, so that of a removed step is never used again.
    let last = last_id(xml).unwrap_or_default();
    let id = all.iter().map(|it| it.id).fold(last, u32::max).saturating_add(1);
    let kind = if expected.is_empty() { "ActionStep" } else { "ValidateStep" };
    let texts = element(action) + &element(expected);
    let step = format!(r#"<step id="{id}" type="{kind}">{texts}<description/></step>"#);
    let longer = match (all.get(index), all.last()) {
        (Some(next), _) => [&xml[..next.opening.start], &step, &xml[next.opening.start..]].concat(),
        (None, Some(before)) => before.follow_with(xml, &step),
        (None, None) => return format!(r#"<steps id="0" last="{id}">{step}</steps>"#),
    };
    longer.replacen(&format!(r#" last="{last}""#), &format!(r#" last="{id}""#), 1)
}

fn last_id(xml: &str) -> Option<u32> {
    match Reader::from_str(xml.trim_start()).read_event().ok()? {
        Event::Start(root) | Event::Empty(root) => attribute(&root, "last").ok()?.parse().ok(),
        _ => None,
    }
}

fn element(text: &str) -> String {
    // XML has no way to write most control characters.
    let text = text.replace(|it: char| it.is_control() && !matches!(it, '\n' | '\t'), "");
    let html = partial_escape(text).replace('\n', "<BR/>");
    format!(
        r#"<parameterizedString isformatted="true">{}</parameterizedString>"#,
        partial_escape(html)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const XML: &str = concat!(
        r#"<steps id="0" last="9"><step id="2" type="ActionStep">"#,
        r#"<parameterizedString isformatted="false">a|b &lt;c&gt;</parameterizedString>"#,
        r#"<parameterizedString isformatted="true"/><description>kept</description></step>"#,
        r#"<compref id="3" ref="113"><step id="9" type="ValidateStep">"#,
        r#"<parameterizedString isformatted="true"><![CDATA[<b>Go</b>]]></parameterizedString>"#,
        r#"</step><step id="4"/></compref></steps>"#,
    );

    fn read(xml: &str) -> Vec<Step> {
        parse(xml).unwrap().into_iter().map(|written| written.step).collect()
    }

    #[test]
    fn steps_inside_a_reference_follow_it() {
        let steps = read(XML);
        let seen: Vec<_> = steps.iter().map(|step| (step.action.as_str(), step.shared)).collect();
        assert_eq!(seen, [("a|b <c>", None), ("", Some(113)), ("Go", None), ("", None)]);
    }

    #[test]
    fn any_edit_reads_back_as_it_was_typed_and_changes_nothing_else() {
        let mut random = fastrand::Rng::with_seed(5);
        let pieces = ["a", "<c>", "&amp;", "]]>", "</step>", "\"", "é", "x y", "x\ny", "|"];
        let (mut xml, mut model) = (XML.to_owned(), read(XML));
        for _ in 0..500 {
            let mut text = || {
                let parts = (0..random.usize(..4)).map(|_| pieces[random.usize(..pieces.len())]);
                Some(parts.collect::<String>()).filter(|_| random.bool())
            };
            let (action, expected, index) = (text(), text(), [0, 2, 3][random.usize(..3)]);
            xml = parse(&xml).unwrap()[index].edit(&xml, action.as_deref(), expected.as_deref());
            let step = &mut model[index];
            step.action = action.unwrap_or(step.action.clone());
            step.expected = expected.unwrap_or(step.expected.clone());
            assert_eq!(read(&xml), model, "{xml}");
            assert!(xml.contains("<description>kept</description>"));
        }
    }

    #[test]
    fn xml_that_is_cut_anywhere_never_panics() {
        let failures = (0..XML.len()).filter(|end| parse(&XML[..*end]).is_err());
        assert!(failures.count() > 0);
    }
}
