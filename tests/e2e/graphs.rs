//! `visualize graph`, and the choosing of items that it shares with reports.
//!
//! In the demo, epic 1 has the features 2 (over 3, 4 and 7) and 8 (over 9, 11 and 12). Story 4 has
//! the tasks 5 and 6, comes after 3, and is related to 30 in Fleet. Story 9 has the task 10.

use std::fs::read_to_string;

use serde_json::{Value, json};

use crate::support::{ModelServer, Org, Socket, User, assert_has, ids};

pub const FORMATS: [&str; 12] = [
    "tree",
    "markdown",
    "svg",
    "html",
    "graphviz",
    "graph",
    "graphml",
    "mermaid-flowchart",
    "mermaid-er",
    "mermaid-requirement",
    "mermaid-kanban",
    "mermaid-gantt",
];

pub fn precede(org: &Org, before: u32, after: u32) {
    let url = format!("{}/_apis/wit/workItems/{after}", org.url);
    let link = json!({"rel": "System.LinkTypes.Dependency-Forward", "url": url});
    let patch = json!([{"op": "add", "path": "/relations/-", "value": link}]);
    org.api("PATCH", &format!("_apis/wit/workitems/{before}"), patch);
}

fn setting() -> (Org, User) {
    let org = Org::with_items(80);
    let user = User::of(&org);
    (org, user)
}

fn graph(user: &User, arguments: &str) -> Value {
    user.ado(&format!("visualize graph {arguments}")).json()
}

fn node(graph: &Value, id: u32) -> &Value {
    graph["nodes"].as_array().unwrap().iter().find(|node| node["id"] == id).unwrap()
}

#[test]
fn the_tree_has_progress_and_the_links_that_its_shape_cannot_show() {
    let (org, user) = setting();
    precede(&org, 7, 6);
    let tree = user.ado("visualize graph --ids 4 --depth 1").ok();
    let (tree, summary) = tree.split_once("\n\n").unwrap();
    let without_people = |line: &str| {
        let parts: Vec<_> = line.split(" · ").collect();
        let remarks = line.find("  [").map_or("", |at| &line[at..]);
        format!("{}{remarks}\n", parts[0])
    };
    assert_eq!(
        tree.lines().map(without_people).collect::<String>(),
        "\
◐ Feature #2 Book a gate slot online  Active
├─ ● User Story #3 Show free slots for the next three days  Closed
└─ ◐ User Story #4 Rebook a slot when the vessel is late  Active  [after #3]  [related to #30]
   ├─ ● Task #5 Subscribe to vessel delay events  Closed
   └─ ◐ Task #6 Send the driver a text message  Active  [blocked by #7]
◐ Product Backlog Item #30 Accept a towage job with one tap  Committed  [related to #4]
"
    );
    assert_has(tree, &["2/5 done, 1/16 pts", "1/2 done, 13 pts"]);
    assert_has(summary, &["6 items", "4 in progress, 2 done", "open predecessors: #6"]);
}

#[test]
fn a_walk_goes_as_far_as_it_is_told_and_never_turns_round() {
    let (org, user) = setting();
    precede(&org, 4, 17);
    precede(&org, 17, 22);
    precede(&org, 21, 17);
    for (arguments, expected) in [
        ("--ids 4", &[1, 2, 3, 4, 5, 6, 17, 22, 30][..]),
        ("--ids 4 --direction down", &[4, 5, 6, 17, 22, 30]),
        ("--ids 4 --direction UP --links hierarchy,dependency", &[1, 2, 3, 4]),
        ("--ids 4 --links dependency --depth 1", &[3, 4, 17]),
        ("--ids 4 --links related", &[4, 30]),
        ("--ids 8 '#4',AB#4 --depth 0", &[4, 8]),
        ("--ids 1 --depth 1", &[1, 2, 8]),
        ("--ids 2 --direction down --links hierarchy,dependency", &[2, 3, 4, 5, 6, 7, 17, 22]),
    ] {
        assert_eq!(ids(&graph(&user, arguments)["nodes"]), expected, "{arguments}");
    }
    let chain = user.ado("visualize graph --ids 3 --links dependency").ok();
    assert_has(&chain, &["\n└▸ ◐ User Story #4", "\n      └▸ ◐ User Story #22"]);
}

#[test]
fn a_roll_up_counts_all_beneath_once_and_nothing_that_was_removed() {
    let (_org, user) = setting();
    let graph = graph(&user, "--ids 1,19,28,12 --depth 0");
    let rollup = |items, done, points: f64, points_done: f64| json!({"items": items, "itemsDone": done, "points": points, "pointsDone": points_done});
    // The features' own estimates give way to those of their stories: 1 + 13 + 2, and 5.
    assert_eq!(node(&graph, 1)["rollup"], rollup(11, 3, 21.0, 1.0));
    assert_eq!(node(&graph, 19)["rollup"], rollup(3, 0, 16.0, 0.0));
    // Fleet calls its last state Moored.
    assert_eq!(node(&graph, 28)["rollup"], rollup(5, 1, 13.0, 8.0));
    assert_eq!(node(&graph, 12)["rollup"], Value::Null);
}

#[test]
fn cycles_orphans_and_blocked_items_are_pointed_out() {
    let (org, user) = setting();
    // Task 6 waits for 9, which waits for 4, which waits for its task. 16 is resolved.
    for (before, after) in [(4, 9), (9, 6), (16, 12), (24, 11), (24, 10)] {
        precede(&org, before, after);
    }
    let graph = graph(&user, "--ids 1,24,25,27 --links hierarchy");
    assert_eq!(graph["cycles"], json!([["n4", "n6", "n9"]]));
    let having = |key: &str| {
        let nodes = graph["nodes"].as_array().unwrap().iter();
        ids(&nodes.filter(|it| it[key] != false && it[key] != json!([])).cloned().collect())
    };
    assert_eq!(having("blockedBy"), [6, 9, 11]);
    assert_eq!(node(&graph, 11)["blockedBy"], json!(["#24"]));
    assert_eq!(having("orphan"), [24]);
    for format in FORMATS.into_iter().filter(|it| !["graph", "graphml"].contains(it)) {
        let drawn = user.ado("visualize graph --ids 1,24 --format").arg(format).ok();
        assert_has(&drawn, &["in a cycle", "blocked by", "no parent"]);
    }
}

#[test]
fn the_mirror_and_the_service_give_the_same_graph() {
    let (org, user) = setting();
    precede(&org, 7, 6);
    user.ado("sync '*'").ok();
    for arguments in [
        "--json",
        "--ids 4,28 --json",
        "--sprint next --all --json",
        "--sprint current --mine --format svg",
        "--wiql 'Epic tree' --json",
        "--type bug --area Gate --format mermaid-gantt",
    ] {
        let command = format!("visualize graph {arguments}");
        let live = user.ado(&command).arg("--live").ok();
        org.forget_requests();
        assert_eq!(user.ado(&command).ok(), live, "{arguments}");
        assert_eq!(
            [org.requests("/wiql"), org.requests("workitemsbatch")].concat(),
            [Value::Null; 0]
        );
    }
}

#[test]
fn the_service_answers_what_the_mirror_cannot_and_a_gap_is_said_in_the_file() {
    let (org, user) = setting();
    user.ado("sync").ok();
    let partial = user.ado("visualize graph --ids 4 --format svg").exits(0);
    for text in [partial.stdout, partial.stderr] {
        assert_has(&text, &["lacks 1 linked item outside the mirror"]);
    }
    assert_eq!(ids(&graph(&user, "--ids 31 --depth 1")["nodes"]), [30, 31]);
    assert_eq!(ids(&graph(&user, "--project Fleet --type Epic --depth 0")["nodes"]), [28]);
    assert_has(&user.ado("visualize graph --ids 31 --local").fails(1), &["not in the mirror"]);

    let some = user.ado("visualize graph --ids 3,9999 --depth 0 --format markdown").exits(1);
    assert_has(&some.stdout, &["Show free slots", "no work item 9999"]);
    let cut = user.ado("visualize graph --top 2 --depth 0 --format html").exits(0);
    assert_has(&cut.stdout, &["2 items", "more than these 2"]);

    org.fault(json!({"fault": "unauthorized"}));
    user.age_mirror(5);
    assert_has(&user.ado("visualize graph --ids 3 --format markdown").ok(), &["5 hours ago"]);
}

#[test]
fn organizations_keep_their_items_apart() {
    let (orgs, mut user) = ([Org::with_items(40), Org::with_items(40)], User::new());
    let connection = |(org, name): (&Org, &str)| {
        format!("[connections.{name}]\nurl = '{}'\nproject = 'Dock Yard'\n", org.url)
    };
    user.configure(&orgs.iter().zip(["east", "west"]).map(connection).collect::<String>());
    user.variables.push(("ADO_PAT", ado_demo::TOKEN.into()));
    precede(&orgs[1], 7, 4);
    let both =
        "visualize graph --connections east,west --search Rebook --depth 1 --links dependency";
    let graph = user.ado(both).json();
    assert_eq!(ids(&graph["nodes"]), [3, 4, 3, 4, 7]);
    assert_eq!(graph["nodes"][3]["blockedBy"], json!(["west#7"]));
    assert_eq!(graph["links"][1]["source"], graph["nodes"][2]["key"]);

    let by_id = user.ado("visualize graph --connections east,west --ids 7 --depth 0").ok();
    assert_has(&by_id, &["Bug east#7", "Bug west#7"]);

    orgs[0].fault(json!({"fault": "forbidden"}));
    let one = user.ado(both).exits(4);
    assert_has(&one.stdout, &["west#4"]);
    assert_has(&one.stderr, &["error: east: "]);
}

#[test]
fn a_question_over_links_is_drawn_as_it_was_asked() {
    let (_org, user) = setting();
    let _model = ModelServer::of(&user);
    let ask = "visualize graph --ai 'all epics and their child features'";
    let chart = user.ado(&format!("{ask} --format mermaid-flowchart --yes")).exits(0);
    assert!(chart.stdout.starts_with("flowchart LR\n") && !chart.stdout.contains("User Story"));
    assert_has(&chart.stdout, &["n1 --- n2", "n13 --- n14"]);
    assert_has(&chart.stderr, &["FROM WorkItemLinks"]);
    assert_has(&user.ado(ask).fails(7), &["--yes"]);
    assert!(user.ado(ask).arg("--dry-run").ok().starts_with("SELECT"));
    let few = graph(&user, "--ai 'top 2 bugs' --yes --depth 0");
    assert_eq!(ids(&few["nodes"]).len(), 2);
}

#[test]
fn a_bar_has_the_items_own_dates_in_the_callers_zone_or_else_its_sprints() {
    let (org, user) = setting();
    let planned = [
        ("Microsoft.VSTS.Scheduling.StartDate", "2026-02-28T23:00:00Z"),
        ("Microsoft.VSTS.Scheduling.TargetDate", "2026-03-19T23:00:00Z"),
    ];
    org.set_fields(2, &planned);
    let chart = user.ado("visualize graph --ids 2 --format mermaid-gantt").env("TZ", "CET-1").ok();
    let sprints = user.ado("sprint list").json();
    let sprint = sprints.as_array().unwrap().iter().find(|it| it["when"] == "current").unwrap();
    let [start, finish] = ["start", "finish"].map(|key| sprint[key].as_str().unwrap());
    assert_has(&chart, &["n2, 2026-03-01, 2026-03-20", &format!("active, n4, {start}, {finish}")]);
    // Feature 8 has no dates, and its last story is in the next sprint.
    let chart = user.ado("visualize graph --ids 8 --format mermaid-gantt").ok();
    let end = |key| chart.lines().find(|it| it.contains(key)).unwrap().rsplit(' ').next();
    assert_eq!(end("n8, "), end("n12, "));
}

#[test]
fn a_files_extension_gives_its_format_and_a_failure_leaves_it_alone() {
    let (_org, user) = setting();
    let read = |file| read_to_string(user.directory.join(file)).unwrap();
    for (file, start) in [("out/a.SVG", "<svg"), ("a.mmd", "flowchart"), ("a.txt", "◐ Epic")] {
        assert_eq!(user.ado("visualize graph --ids 1 -o").arg(file).ok(), "");
        assert!(read(file).starts_with(start), "{file}");
    }
    user.ado("--format dot visualize graph --ids 1 -o a.txt").ok();
    for (arguments, code, said) in [
        ("--ids 9999", 1, "no work item 9999"),
        ("--search zebra", 1, "nothing to draw"),
        ("--ids seven", 2, "`seven`"),
        ("--state Actve", 2, "Active"),
        ("--format mermaid-flow", 2, "mermaid-flowchart"),
        ("--ids 1 --mine", 2, "cannot be used with"),
    ] {
        let ran = user.ado(&format!("visualize graph -o a.txt {arguments}"));
        assert_has(&ran.fails(code), &[said]);
        assert!(read("a.txt").starts_with("digraph"));
    }
    assert_has(&user.ado("visualize graph --ids 1 -o a.png").fails(2), &[".png", ".svg"]);
    assert_eq!(graph(&user, "--search zebra")["nodes"], json!([]));
}

#[test]
fn a_picture_that_is_too_large_is_refused_before_its_items_are_read() {
    let org = Org::with_items(6_000);
    let said = User::of(&org).ado("visualize graph --all --format html").fails(2);
    assert_has(&said, &["5000", "--depth"]);
    assert!(org.requests("workitemsbatch").is_empty());
}

#[test]
fn no_format_passes_on_an_escape_sequence_or_a_line_break() {
    let (org, user) = setting();
    org.set_fields(3, &[("System.Title", "One\r\ntwo \u{1b}[2J\u{9b}\u{202e}\u{ffff}three")]);
    for format in FORMATS {
        let drawn = user.ado("visualize graph --ids 3 --depth 0 --format").arg(format).ok();
        assert_has(&drawn, &["One two ", "2Jthree"]);
        assert!(!drawn.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{ffff}']), "{format}");
    }
}

#[test]
fn a_model_can_draw_and_save_but_not_replace_a_file() {
    let (_org, user) = setting();
    let mut socket = Socket::open(&user);
    let mut call = |name: &str, arguments: Value| {
        let params = json!({"name": name, "arguments": arguments, "tools": ["all"], "context": user.context()});
        socket.send(json!({"jsonrpc": "2.0", "id": 1, "method": "tools.call", "params": params}));
        socket.receive()["result"]["value"]["text"].as_str().unwrap().to_owned()
    };
    assert_has(&call("graph_draw", json!({"ids": [4], "links": "dependency"})), &["Story #3"]);
    let mut save = |file: &str| call("graph_save", json!({"ids": [1], "output": file}));
    assert_has(&save("epic.html"), &["Saved"]);
    assert_has(&read_to_string(user.directory.join("epic.html")).unwrap(), &["<svg"]);
    assert_has(&save("epic.html"), &["exists"]);
    assert_has(&save("../epic.html"), &["outside the workspace"]);
}

#[test]
fn a_saved_tree_says_that_it_is_cut() {
    let org = Org::start();
    let user = User::of(&org);
    let cut = "visualize graph --type Epic --top 1 --depth 0";
    let shown = user.ado(cut).exits(0);
    assert!(shown.stderr.contains("--top") && !shown.stdout.contains("--top"), "{shown:?}");
    user.ado(&format!("{cut} -o tree.txt")).ok();
    assert_has(&read_to_string(user.directory.join("tree.txt")).unwrap(), &["Note: ", "--top"]);
}
