use serde_json::{Value, json};

use super::{Chat, ask, calls, reply, sent, start, trail_off};
use crate::support::{ModelServer, User, assert_has, wait_until};

const TEMPORARY: &str = "--temporary-chat";

#[test]
fn a_question_is_answered_from_a_tool_with_or_without_the_daemon() {
    let (org, user, model) = start();
    let title =
        org.api("GET", "_apis/wit/workitems/7", Value::Null)["fields"]["System.Title"].take();
    for flags in ["--temporary-chat", "--temporary-chat --no-daemon"] {
        model.call("work_item_get", json!({"ids": ["7"]})).say("It is **open**.\u{1b}[2J");
        let ran = ask(&user, flags, "\u{feff}What of 7?\r\nBe brief.\r\n").exits(0);
        assert_eq!(ran.stdout, "It is **open**.[2J\n");
        assert_has(&ran.stderr, &["tool: work_item_get"]);
        let sent = sent(&model);
        assert_eq!(sent[0], "user: What of 7?\nBe brief.");
        assert_has(&sent[2], &["tool: <untrusted", title.as_str().unwrap()]);
    }
    let tools = model.asked().pop().unwrap().body["tools"].to_string();
    assert!(tools.contains("\"call_write\"") && !tools.contains("\"work_item_images\""));
    assert_has(&ask(&user, TEMPORARY, " \n").fails(2), &["empty"]);
}

#[test]
fn reads_run_side_by_side_and_their_results_keep_their_order() {
    let (org, user, model) = start();
    org.fault(json!({"fault": "hang", "path": "pullrequests"}));
    let wiql = json!({"query": "SELECT ID FROM WorkItems WHERE ID = 7"});
    calls(&model, &[("pull_request_list", json!({})), ("wiql", wiql), ("no_such_tool", json!({}))]);
    model.say("Done.");
    let running = ask(&user, TEMPORARY, "Look.").spawn();
    wait_until("the second has passed the first", || !org.requests("wiql").is_empty());
    org.clear_faults();
    assert_eq!(running.wait().stdout, "Done.\n");
    let sent = sent(&model);
    assert_has(&sent[3], &["| 7 |"]);
    assert_has(&sent[4], &["there is no tool `no_such_tool`"]);
}

#[test]
fn a_model_that_never_answers_is_stopped() {
    let user = User::new();
    let model = ModelServer::of(&user);
    (0..41).for_each(|_| _ = model.call("describe_operation", json!({"name": "none"})));
    assert_has(&ask(&user, "--temporary-chat --tools wiki", "Go.").fails(2), &["40 steps"]);
    assert_eq!(model.asked().len(), 40);
}

#[test]
fn a_stopped_turn_keeps_what_was_shown_and_a_second_must_wait() {
    let user = User::new();
    let model = ModelServer::of(&user);
    let mut chat = Chat::open(&user, json!({"temporary_chat": true}));
    trail_off(&model, "Once upon");
    assert_eq!(chat.send("Tell a story.").next("text")["text"], "Once upon");
    assert_eq!(chat.call("chat.send", json!({"text": "Hurry."}))["kind"], "conflict");
    chat.call("chat.stop", json!({}));
    assert_eq!(chat.end()["ending"], "stopped");
    model.say("Yes.");
    assert_eq!(chat.send("Still there?").end()["text"], "Yes.");
    assert_eq!(sent(&model)[1], "assistant: Once upon\n\n*Stopped by the user.*");
}

#[test]
fn thoughts_are_shown_and_a_transcript_is_written_only_on_request() {
    let user = User::new();
    let model = ModelServer::of(&user);
    let think = || {
        reply(
            &model,
            &[json!({"thinking": "Hm, "}), json!({"thinking": "two."}), json!({"content": "2"})],
        )
    };
    think();
    let ran = ask(&user, TEMPORARY, "A zebra's ears?").exits(0);
    assert_eq!((&*ran.stdout, &*ran.stderr), ("2\n", ""));
    assert!(!user.home.join("sessions").exists() && !user.home.join("chats").exists());
    think();
    let ran = ask(&user, "--temporary-chat --show-thoughts --record --json", "1 + 1?").exits(0);
    assert_has(&ran.stderr, &["thought: Hm, two."]);
    assert_eq!(ran.json()["text"], "2");
    let transcript = std::fs::read_to_string(ran.json()["state"]["transcript"].as_str().unwrap());
    assert_eq!(
        transcript.unwrap(),
        "## You\n\n1 + 1?\n\n## Thoughts\n\n> Hm, two.\n\n## Assistant\n\n2\n\n"
    );
}

#[test]
fn a_model_is_checked_once_and_a_missing_one_is_named() {
    let user = User::new();
    let chat = || user.ado("ai-chat --exit-chat").stdin("/model");
    assert_has(&chat().fails(2), &["no AI model is set"]);
    let model = ModelServer::of(&user);
    model.say("I have no tools.");
    assert_has(&chat().fails(2), &["did not call the tool", "--skip-model-checks"]);
    model.call("get_weather", json!({"city": "Paris"})).say("Sunny.");
    assert_has(&chat().ok(), &["`scripted`"]);
    chat().arg("--no-daemon").ok();
    assert_eq!(model.asked().len(), 3);
    assert!(super::sessions(&user).is_empty(), "nothing was said");
}

#[test]
fn each_line_of_a_pipe_is_a_message_or_a_command() {
    let user = User::new();
    let model = ModelServer::of(&user);
    model.say("One.").say("Two.");
    let chat = |input| user.ado("chat --temporary-chat --skip-model-checks").stdin(input);
    let printed =
        chat("/help\n\nFirst\n/new\n/MODEL other\n/usr/bin is a path\nexit\nNever\n").ok();
    assert_has(
        &printed,
        &["`/compact`", "/azure-devops-triage", "One.\nThe model is now `other`.\nTwo.\n"],
    );
    assert_eq!(sent(&model), ["user: /usr/bin is a path"]);
    assert_eq!(model.asked()[1].body["model"], "other");
    assert_has(&chat("/compakt").fails(2), &["no command /compakt", "/compact"]);
    assert_has(&chat("/session").fails(2), &["temporary chat"]);
    for flags in [
        "--persist --temporary-chat",
        "-c --continue-session x",
        "-c --temporary-chat",
        "--workspace-root none",
        "--tools none",
    ] {
        ask(&user, flags, "Hello").fails(2);
    }
}

#[test]
fn commands_items_and_sprints_are_completed() {
    let (org, user, _model) = start();
    org.set_fields(7, &[("System.Title", "Zeppelin mast")]);
    let chat = Chat::open(&user, json!({"temporary_chat": true}));
    let first = |text| chat.call("chat.complete", json!({"text": text}))[0].clone();
    assert_eq!(first("/comp")["text"], "/compact");
    assert_eq!(first("/triage")["text"], "/azure-devops-triage");
    let item = first("close (#zepp");
    assert_eq!((&item["replaces"], &item["text"]), (&json!("#zepp"), &json!("#7")));
    assert_has(first("#7")["description"].as_str().unwrap(), &["Zeppelin mast"]);
    assert_has(first("plan @spr")["description"].as_str().unwrap(), &["current"]);
    assert_eq!(first("plan @sprint28")["text"], "Sprint 28");
    assert_eq!(first("ask @robin")["text"], "@Robin Okafor");
    assert_eq!(first("plain"), Value::Null);
}

#[test]
fn reasoning_in_tags_is_no_part_of_the_answer_however_it_is_split() {
    let user = User::new();
    let model = ModelServer::of(&user);
    let mut chat = Chat::open(&user, json!({"temporary_chat": true}));
    let replies = [
        ("\n<think>é < 2 </thin></think>\n\nUse <think>.", "Use <think>."),
        ("<thing> it is", "<thing> it is"),
        ("<thi", "<thi"),
    ];
    for (said, answer) in replies {
        for size in [1, 3, 100] {
            let characters: Vec<_> = said.chars().collect();
            let piece = |part| json!({"content": String::from_iter(part)});
            reply(&model, &characters.chunks(size).map(piece).collect::<Vec<_>>());
            assert_eq!(chat.send("/* Well? */").end()["text"], answer);
        }
    }
}

#[test]
fn calls_with_one_id_are_told_apart() {
    let user = User::new();
    let model = ModelServer::of(&user);
    let mut chat = Chat::open(&user, json!({"temporary_chat": true}));
    let call = |name| json!({"id": "same", "function": {"name": name, "arguments": {}}});
    reply(&model, &[json!({"tool_calls": [call("first"), call("second")]})]);
    model.say("Done.");
    chat.send("Go.").end();
    let history = chat.call("chat.history", json!({}));
    assert_eq!([1, 2].map(|at| &history["events"][at]["name"]), ["first", "second"]);
}
