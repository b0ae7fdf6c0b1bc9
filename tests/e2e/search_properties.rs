//! What a search finds and in which order, on more items than anyone would write by hand.

use serde_json::{Value, json};

use crate::support::User;

fn folder_of(items: impl IntoIterator<Item = Value>) -> User {
    let user = User::new();
    user.write(".ado-search/work-items.jsonl", lines(items));
    user
}

fn lines(values: impl IntoIterator<Item = Value>) -> String {
    values.into_iter().map(|value| format!("{value}\n")).collect()
}

fn item(id: usize, title: &str, description: &str) -> Value {
    json!({"id": id, "title": title, "description": description, "type": "Bug", "state": "New"})
}

fn found(user: &User, command: &str) -> Vec<Value> {
    let hits = user.ado(&format!("{command} --json")).run().json();
    hits.as_array().unwrap().iter().map(|hit| hit["id"].clone()).collect()
}

#[test]
fn filters_leave_the_same_items_in_search_grep_and_children() {
    const FLAGS: [(&str, &str, &[&str]); 5] = [
        ("type", "type", &["Bug", "User Story", "Tâche"]),
        ("state", "state", &["New", "New 2", "Done"]),
        ("area", "area", &["D", "D\\Gate", "D\\Gates", "D\\Gate 2", "D\\Gate\\Ü", "Dx\\Gate"]),
        ("assigned-to", "assigned_to", &["", "a@example.com", "a@example.com.au"]),
        ("tag", "tags", &["", "c#", "c#,a b", "a"]),
    ];
    let mut random = fastrand::Rng::with_seed(10);
    let mut items = Vec::from_iter((2..120).map(|id| item(id, "crane", "")));
    for item in &mut items {
        item["parent_id"] = json!(1);
        for (_, key, values) in FLAGS {
            item[key] = json!(random.choice(values));
        }
    }
    let user = folder_of(items.iter().cloned().chain([item(1, "Parent", "")]));
    for _ in 0..25 {
        let (mut flags, mut left) = (String::new(), Vec::from_iter(&items));
        for (flag, key, values) in random.choose_multiple(FLAGS, 2) {
            let value = random.choice(values).unwrap().split(',').next_back().unwrap();
            let length = if flag == "area" { random.usize(1..10) } else { usize::MAX };
            let value: String = value.to_uppercase().chars().take(length).collect();
            if !value.is_empty() {
                flags += &format!(" --{flag} '{value}'");
                left.retain(|item| match item[key].as_str().unwrap().to_uppercase() {
                    area if flag == "area" => format!("{area}\\").starts_with(value.trim()),
                    others => others.split(',').any(|it| it == value),
                });
            }
        }
        for command in ["search crane -n 500", "grep crane -n 500", "children 1"] {
            let mut ids = found(&user, &format!("{command}{flags}"));
            ids.sort_by_key(Value::as_u64);
            assert_eq!(
                ids,
                Vec::from_iter(left.iter().map(|it| it["id"].clone())),
                "{command}{flags}"
            );
        }
    }
}

#[test]
fn short_titles_and_rare_words_rank_first() {
    let filler = (10..40).map(|id| item(id, "Other", "the yard"));
    let user = folder_of(filler.chain([
        item(1, "Reefer alarm", ""),
        item(2, "The reefer alarm rings at night for nothing", ""),
        item(3, "Other", "hoist hoist hoist yard"),
        item(4, "Other", "hoist yard yard yard"),
        item(5, "Other", "hoist yard, and much else that has nothing to do with it"),
    ]));
    assert_eq!(found(&user, "search reefer alarms"), [1, 2]);
    assert_eq!(found(&user, "search yard hoist"), [3, 4, 5]);
    assert_eq!(found(&user, "search yar hois"), [3, 4, 5]);
}

#[test]
fn a_prefix_finds_all_its_words_however_many() {
    let word = |id| format!("{}{id}", if id <= 200 { "lane" } else { "quay" });
    let user = folder_of((1..=230).map(|id| item(id, "Other", &format!("crane::{}", word(id)))));
    for (query, count) in [("lan", 200), ("qua", 30), ("crane::lan", 200), ("crane::qua", 30)] {
        assert_eq!(found(&user, &format!("search {query} -n 500")).len(), count, "{query}");
    }
}

#[test]
fn many_items_crowd_out_neither_pages_nor_each_other() {
    let user = folder_of((1..=1200).map(|id| item(id, "Move the crane", "")));
    user.write(
        ".ado-search/wiki-pages.jsonl",
        lines([json!({"path": "/Crane", "title": "Crane"})]),
    );
    assert_eq!(found(&user, "search crane -n 3"), [json!("/Crane"), json!(1200), json!(1199)]);
    assert_eq!(found(&user, "search crane -n 5000").len(), 1201);
}
