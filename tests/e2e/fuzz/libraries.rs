//! The parsers that a crate makes public, called in this process.

use ado_assistant::model::Request;
use ado_azure::OrganizationUrl;
use ado_protocol::identity::Person;
use ado_protocol::prompts::Prompt;
use ado_protocol::reports::ReportFormat;
use ado_protocol::{Time, front_matter, limits};
use ado_report::{Job, Template};
use ado_text::mentions;
use ado_wiql::Gap;
use pulldown_cmark::{Event, Parser, Tag};
use serde_json::{Value, json};

use super::corpus::{HTML, MARKDOWN, WIQL};
use super::fuzz;
use crate::models::model;
use crate::support::ModelServer;
use crate::support::model::{messages, sse};

#[test]
fn wiql_reads_back_as_it_is_printed_or_laid_out() {
    let now = jiff::civil::date(2027, 3, 31).to_zoned_datetime(jiff::tz::TimeZone::UTC).unwrap();
    fuzz("WIQL", 1000, &WIQL, |text| {
        for offset in [text.len() / 3, text.len() / 2, text.len()] {
            let span = Gap::at(text, offset).span;
            assert!(text.get(span.start..span.end).is_some());
            ado_wiql::name_at(text, offset);
        }
        let Ok(query) = ado_wiql::parse(text) else { return false };
        _ = (query.with_days_fixed(&now, &|_| true), query.needs_time_precision());
        let printed = query.to_string();
        let spellings = [Some(printed.clone()), ado_wiql::format(text, "  ")];
        for spelling in
            spellings.into_iter().flatten().filter(|it| it.len() <= ado_wiql::MAX_LENGTH)
        {
            assert_eq!(ado_wiql::parse(&spelling).unwrap().to_string(), printed);
        }
        true
    });
}

#[test]
fn html_and_markdown_become_each_other_and_inert_markdown_loads_nothing() {
    fuzz("HTML", 500, &HTML, |html| {
        _ = (ado_text::to_markdown(html), ado_text::to_plain(html), ado_text::image_sources(html));
        ado_text::is_html(html)
    });
    fuzz("Markdown", 500, &MARKDOWN, |markdown| {
        ado_text::to_markdown(&ado_text::to_html(markdown));
        ado_text::from_stored_markdown(&ado_text::to_stored_markdown(markdown));
        for event in Parser::new(&ado_text::inert(markdown)) {
            let is_live = matches!(
                event,
                Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. })
            );
            assert!(!is_live, "{event:?}");
        }
        true
    });
}

#[test]
fn a_mention_is_linked_only_to_someone_who_was_found() {
    let people = [Person {
        id: "0f8fad5b-d9cb-469f-a165-70867728950e".into(),
        display_name: "Priya Raman".into(),
        unique_name: "priya@example.com".into(),
    }];
    let marks = |html: &str| html.matches("data-vss-mention=").count();
    let corpus =
        [MARKDOWN[2], HTML[2], "@priya, (@DOCK\\priya) @&lt;priya@example.com&gt; @Priya."];
    fuzz("mentions", 500, &corpus, |text| {
        _ = (mentions::searches(text), mentions::with_names(text, &people));
        _ = [true, false].map(|is_markdown| mentions::is_mentioned(&people[0], text, is_markdown));
        let (linked, found) = mentions::link(text, &people);
        let sure = found.iter().filter(|it| it.people.len() == 1).count();
        assert!(marks(&linked) <= marks(text) + sure && (sure > 0) <= (marks(&linked) > 0));
        true
    });
    let crowded = "@&lt;".repeat(20_000) + " @priya@example.com @Priya Raman @";
    assert_eq!(marks(&mentions::link(&crowded, &people).0), 2);
}

#[test]
fn prompts_and_their_arguments() {
    let files = [
        "---\nname: p\ndescription: Use when: 1\nargument-hint: <id> [why]\narguments: {id: It}\n---\n$1 ${2:-none} ${@:2} $@",
        "\n--- \nAllowed-Tools: [a, &b c, *b]\n---\r\n{{1}} {{ query }} $5",
    ];
    fuzz("front matter", 1000, &files, |file| {
        front_matter::split::<Value>(file).inspect(|(_, body)| assert!(file.contains(body))).is_ok()
    });
    fuzz("prompt files", 60, &files, |file| {
        Prompt::parse("p", file).and_then(|it| it.answer("7 \"a b\" c")).is_ok()
    });
    let echo = Prompt::parse("p", &"$@".repeat(10_000)).unwrap();
    assert!(echo.answer(&"a".repeat(1 << 20)).unwrap_err().message.contains("32 MB"));
    let prompt = Prompt::parse("p", files[0]).unwrap();
    fuzz("prompt arguments", 60, &["7 \"a b\" it's “c d” 'e'"], |typed| {
        prompt.answer(typed).is_ok()
    });
}

#[test]
fn addresses_and_instants_read_back_as_they_are_printed() {
    let corpus =
        ["contoso", "https://Contoso.visualstudio.com/", "http://tfs.example:8080/tfs/A%20B/"];
    fuzz("organization URLs", 1000, &corpus, |text| {
        let Ok(url) = OrganizationUrl::parse(text) else { return false };
        _ = (url.name(), url.join(["a b"]));
        assert_eq!(OrganizationUrl::parse(&url.to_string()).unwrap(), url);
        true
    });
    fuzz("instants", 1000, &["2027-02-03T09:15:00.123Z", "0001-01-01T00:00:00"], |text| {
        text.parse::<Time>().inspect(|it| assert!(it.to_string().parse::<Time>().is_ok())).is_ok()
    });
}

#[test]
fn the_depth_of_json_is_judged_as_a_parser_would() {
    fn depth(value: &Value) -> usize {
        match value {
            Value::Array(all) => 1 + all.iter().map(depth).max().unwrap_or(0),
            Value::Object(all) => 1 + all.values().map(depth).max().unwrap_or(0),
            _ => 0,
        }
    }
    let nested = format!(r#"{}"]\"[\\", [1], 2{}"#, "[".repeat(98), "]".repeat(98));
    fuzz("JSON limits", 1000, &[&nested, r#"["{[", "\\", "\u005d", 1]"#], |text| {
        let verdict = limits::check_json("it", text.as_bytes());
        let Ok(value) = text.parse::<Value>() else { return false };
        assert_eq!(verdict.is_ok(), depth(&value) <= limits::DEEPEST);
        true
    });
}

#[test]
fn reports_convert_to_each_format() {
    let render = |file: &str, format| {
        let template = Template::parse("t", file).ok()?;
        let (_, data) = ado_report::samples(&template).remove(0);
        Job { template, data, format }.render().ok()
    };
    let texts = [("markdown", &MARKDOWN[..]), ("csv", &["A,B\n1,\"x,\"\"y\"\"\n=z\"\n"])];
    for (from, corpus) in texts {
        fuzz(&format!("reports from {from}"), 60, corpus, |text| {
            let file = format!("---\nformat: {from}\n---\n{{% raw %}}{text}{{% endraw %}}");
            _ = [ReportFormat::Html, ReportFormat::Text, ReportFormat::Csv]
                .map(|to| render(&file, to));
            render(&file, ReportFormat::Json).map(|json| json.parse::<Value>().unwrap()).is_some()
        });
    }
    let helpers = [
        "---\nparams: {n: 3}\nneeds: [history]\n---\n{{ items | percentile('points', 85) }} {{ 1.5 | number(2) }} \
         {{ items | total('points') | counted('point', 'points') }} {{ 40 | meter }} {{ '2027-03-01' | days_until('2027-03-09') }}",
        "---\nformat: html\nneeds: [history]\n---\n{{ [{'a': 1, 'b': 2}, {'a': 3, 'b': 40}] | chart('bars', x='a', y='b') }} \
         {{ '2027-03-01' | date }} {{ items[0] | link }}",
    ];
    fuzz("templates", 200, &helpers, |file| render(file, ReportFormat::Html).is_some());
}

#[test]
fn a_models_stream_gives_a_reply_or_an_error() {
    let arguments = json!({"id": 7});
    let delta = |delta, reason| json!({"choices": [{"delta": delta, "finish_reason": reason}]});
    let call =
        json!({"index": 0, "id": "c", "function": {"name": "look", "arguments": "{\"id\": 7}"}});
    let item = json!({"type": "function_call", "call_id": "c", "name": "look", "arguments": "{}"});
    let ollama = json!({"message": {"content": "a</think> b", "tool_calls": [call]}, "done": true, "eval_count": 5});
    let ended = json!({"type": "response.completed", "response": {"usage": {"input_tokens": 5}}});
    // A stream that fails before its first word is asked for again, after a pause.
    let streams = [
        (
            "native-chat",
            "{\"message\": {\"content\": \"<think>Hm\"}}\n".into(),
            format!("{ollama}\n"),
        ),
        (
            "openai-chat",
            sse(&[delta(json!({"content": "<think>Hm"}), "")]),
            sse(&[delta(json!({"content": "</think>a", "tool_calls": [call]}), "tool_calls")])
                + "data: [DONE]\n\n",
        ),
        (
            "openai-responses",
            sse(&[json!({"type": "response.output_text.delta", "delta": "Hm"})]),
            sse(&[json!({"type": "response.output_item.done", "item": item}), ended]),
        ),
        (
            "anthropic-messages",
            sse(&messages("Hm", None)[..4]),
            sse(&messages("", Some(("c", "look", &arguments)))),
        ),
    ];
    for (dialect, opening, rest) in streams {
        let server = ModelServer::start();
        let model = model(dialect, &server.url);
        fuzz(&format!("{dialect} streams"), 100, &[&rest], |rest| {
            server.send(200, &[], format!("{opening}{rest}"));
            server.runtime.block_on(model.ask(&Request::new("", "Is it sunny?"))).is_ok()
        });
    }
}
