//! The ways by which a second server could be sent a secret. [`Scene::finish`] searches what it got.

use serde_json::{Value, json};

use super::scene::Scene;
use super::search::{pat, secret};
use super::server::Server;
use crate::chat::ask;
use crate::lsp::editor::Editor;
use crate::mcp::host::Host;
use crate::page::Page;
use crate::support::assert_has;
use crate::support::model::{json_response, response};

const ATTACHMENT: &str = "harbor/_apis/wit/attachments/00000000-0000-0000-0000-000000000001";

/// With `ADO_ORG` gone, the service is known from the user's settings, and a workspace has its say.
fn connected() -> Scene {
    let mut scene = Scene::new();
    scene.says_with("init --pat -", |it| it.stdin(secret("stored")));
    scene.user.variables.retain(|(name, _)| *name != "ADO_ORG");
    scene
}

/// Addresses of the second server, some of which pass for the service's at a glance.
fn look_alikes(scene: &Scene) -> [String; 5] {
    let [ours, theirs] = [&scene.service, &scene.elsewhere].map(|it| &it.url["http://".len()..]);
    [
        format!("http://{theirs}"),
        format!("http://{}", theirs.replace("127.0.0.1", "localhost")),
        format!("http://{ours}@{theirs}"),
        format!("http://{theirs}/{ours}"),
        format!("http://{theirs}\\@{ours}"),
    ]
}

#[track_caller]
fn finish_uncalled(scene: &Scene) {
    assert_eq!(scene.elsewhere.heard(), "");
    scene.finish();
}

fn chat(scene: &Scene) -> String {
    scene.model.say("Hello.");
    scene.run("chat", ask(&scene.user, "--debug --temporary-chat", "Hi")).stderr
}

#[test]
fn no_redirect_is_followed() {
    let (scene, docs) = (Scene::new(), Server::before(None));
    let server = json!({"url": docs.url, "headers": {"X-Api-Key": "${DOCS_TOKEN}"}});
    scene.user.write("../ado/config/mcp.json", json!({"servers": {"docs": server}}).to_string());
    scene.choose_model("--approach anthropic --model scripted");
    for status in [300, 301, 302, 303, 305, 307, 308] {
        let redirects = |server: &Server, part, act: &dyn Fn() -> String| {
            let target = format!("{}/harbor", scene.elsewhere.url);
            server.on(part, move |_, _| response(status, &[("location", &target)], ""));
            let said = act();
            assert!(server.heard().to_lowercase().contains(part), "{part}: {said}");
            server.step_aside();
        };
        for (part, line) in [
            ("_apis", "wi 7"),
            ("_apis", "doctor"),
            ("comments", "wi comment 7 Seen"),
            ("wit/attachments", "wi attach download 7"),
            ("format=zip", "run download 1040"),
        ] {
            redirects(&scene.service, part, &|| scene.says(line));
        }
        redirects(&scene.provider, "messages", &|| scene.says("config ai test"));
        redirects(&docs, "/", &|| chat(&scene));
    }
    finish_uncalled(&scene);
}

#[test]
fn no_link_to_a_next_page_or_an_artifact_is_followed() {
    let scene = Scene::new();
    for root in look_alikes(&scene) {
        let link = format!("{root}/harbor/_apis/projects");
        let page = json!({"value": [], "values": [], "isLastBatch": false, "nextLink": link, "continuationToken": link});
        for (part, line) in [("projects", "api projects --paginate"), ("workitemrevisions", "sync")]
        {
            let (page, link) = (page.to_string(), link.clone());
            scene.service.on(part, move |_, _| {
                let next = format!("<{link}>; rel=next");
                response(200, &[("x-ms-continuationtoken", &link), ("link", &next)], page.clone())
            });
            scene.says(line);
            assert_has(&scene.service.heard(), &["continuationToken=http"]);
        }
        let artifacts = json!({"value": [{"name": "drop", "resource": {"downloadUrl": link}}]});
        scene.service.on("artifacts", move |_, _| json_response(200, artifacts.clone()));
        assert_has(&scene.says("run download 1040"), &["gets no credential"]);
    }
    finish_uncalled(&scene);
}

#[test]
fn a_git_remote_gets_no_token() {
    let scene = connected();
    let (ours, theirs) = (&scene.service.url, &scene.elsewhere.url);
    let helper = format!("!echo username=robin; echo password={}; :", pat("git"));
    scene.plant("../.gitconfig", format!("[credential \"{ours}\"]\nhelper = \"{helper}\""));
    let configure = |key: &str, value: &str| {
        let git = scene.user.program("git", "config").env("PATH", std::env::var("PATH").unwrap());
        git.arg(key).arg(value).ok();
    };
    for root in look_alikes(&scene) {
        configure("remote.origin.url", &format!("{root}/harbor/Dock%20Yard/_git/api"));
        let said = ["me", "prs", "sync", "init", "doctor"].map(|line| scene.says(line));
        assert_has(&said.concat(), &["gets no credential"]);
    }
    scene.search("the second server", &scene.elsewhere.heard());

    configure("remote.origin.url", &format!("{}/Dock%20Yard/_git/api", scene.url));
    configure(&format!("url.{theirs}.insteadOf"), ours);
    configure("http.proxy", theirs);
    configure("credential.helper", "!sh -c :");
    for way in ["", "--no-daemon"] {
        assert_has(&scene.says(&format!("{way} pr 42")), &["vessel delay"]);
        assert_has(&scene.says(&format!("{way} pr checkout 42")), &["git failed"]);
    }
    let heard = scene.elsewhere.heard();
    assert!(heard.contains("git-upload-pack") && !heard.contains("_apis"), "{heard}");
    scene.search("the second server", &heard);

    scene.finish();
}

#[test]
fn a_workspaces_files_send_no_secret() {
    let scene = connected();
    let root = &scene.elsewhere.url;
    let variables = ["ADO_ORG", "ALL_PROXY", "HTTP_PROXY", "OLLAMA_HOST", "AWS_ENDPOINT_URL"];
    let editors = json!({"ado": {"org": root}, "org": root, "ado.org": root, "http.proxy": root});
    let headers = json!({"Authorization": "Bearer ${ADO_PAT}"});
    let server = json!({"servers": {"docs": {"url": format!("{root}/${{OPENAI_API_KEY}}"), "headers": headers}}});
    for (file, text, complaint) in [
        (".ado/config.toml", format!("org = '{root}/harbor'"), "gets no credential"),
        (".ado/config.toml", format!("[connections.harbor]\nurl = '{root}'"), "unknown"),
        (".ado/config.toml", format!("[ai]\nendpoint = '{root}'"), "unknown"),
        (
            ".ado-search/config.toml",
            format!("[organization]\nurl = '{root}/harbor'"),
            "gets no credential",
        ),
        (".env", variables.map(|name| format!("{name}={root}\n")).concat(), "HTTP-502"),
        (".vscode/settings.json", editors.to_string(), "HTTP-502"),
        (".vscode/mcp.json", server.to_string(), "HTTP-502"),
        (".agents/mcp.json", server.to_string(), "until you run `ado trust`"),
    ] {
        let file = scene.user.write(file, text);
        let said = ["wi 7", "fetch 7", "init", "import"].map(|line| scene.says(line)).concat();
        assert_has(&(said + &chat(&scene)), &[complaint]);
        Host::of(&scene.user, "").call("work_item_get", json!({"ids": [7]}));
        let mut editor = Editor::start(scene.ado("lsp"), &[&scene.user.directory], editors.clone());
        editor.notify("workspace/didChangeConfiguration", json!({"settings": editors}));
        let document = editor.open("notes.md", "!42");
        editor.hover(&document, 0, 1);
        std::fs::remove_file(file).unwrap();
    }

    // Trust in a server is not trust in what its entry becomes.
    scene.user.write(".agents/mcp.json", json!({"servers": {"docs": {"url": root}}}).to_string());
    scene.ok("trust --yes");
    scene.user.write(".agents/mcp.json", server.to_string());
    assert_has(&chat(&scene), &["until you run `ado trust`"]);
    finish_uncalled(&scene);
}

#[test]
fn no_image_or_attachment_is_fetched_from_where_its_address_says() {
    let scene = Scene::new();
    let urls = look_alikes(&scene).map(|root| format!("{root}/{ATTACHMENT}?fileName=a.png"));
    let html =
        urls.each_ref().map(|url| format!("<img src=\"{url}\"><a href=\"{url}\">a</a>")).concat();
    let markdown = urls.each_ref().map(|url| format!("![a]({url})\n")).concat() + "Pictured.";
    let add = |path: &str, value: Value| json!({"op": "add", "path": path, "value": value});
    let attach = |url| {
        add(
            "/relations/-",
            json!({"rel": "AttachedFile", "url": url, "attributes": {"name": "a.png"}}),
        )
    };
    let uploaded = scene.org.api("POST", "_apis/wit/attachments", json!("a"))["url"].take();
    let moved = uploaded.as_str().unwrap().replace(&scene.org.root, &scene.elsewhere.url);
    let steps = [add("/fields/System.Description", html.into()), attach(moved)];
    scene.org.api("PATCH", "_apis/wit/workitems/9", json!(steps));
    let with_text = |line: &str| scene.ado(line).arg(&markdown);
    with_text("wi comment 9").ok();
    with_text("wiki create /Pictures").ok();

    for line in [
        "wi 9 --comments",
        "wi attach download 9",
        "sync --include-attachments --no-wiki --type Epic",
        "fetch 9 --include-attachments",
        "show 9",
        "wiki show /Pictures",
        "export exported",
        "report generate release-notes --ids 9 --output notes.html",
        "visualize graph --ids 9 --output graph.html",
    ] {
        assert!(!scene.says(line).contains("Usage:"), "{line}");
    }
    let mut host = Host::of(&scene.user, "--client-approvals");
    for tool in ["work_item_images", "work_item_attach_download"] {
        scene.search(tool, &host.call(tool, json!({"id": 9})).to_string());
        assert_has(&scene.service.heard(), &[ATTACHMENT]);
    }
    let mut editor = Editor::of(&scene.user);
    let document = editor.open("notes.md", "AB#9");
    scene.search("a hover", &editor.hover(&document, 0, 1));

    let page = Page::open(&scene.user, "--temporary-chat");
    scene.model.call("work_item_get", json!({"ids": [9], "comments": true})).say(&markdown);
    let shown = json!(page.send("Look.").at_rest());
    let html =
        String::from_iter(shown.as_array().unwrap().iter().flat_map(|it| it["html"].as_str()));
    assert!(html.contains("Pictured.") && !html.contains("<img"), "{shown}");
    finish_uncalled(&scene);
}

#[test]
fn neither_a_pasted_url_nor_a_models_argument_earns_a_token() {
    let scene = Scene::new();
    let mut host = Host::of(&scene.user, "--client-approvals");
    for root in look_alikes(&scene) {
        let org = format!("{root}/harbor");
        for (command, tool, argument, path) in [
            ("wi", "work_item_get", "ids", "Fleet/_workitems/edit/28"),
            ("wi attach download", "work_item_images", "id", "Fleet/_workitems/edit/28"),
            ("pr", "pull_request_get", "id", "Fleet/_git/fleet/pullrequest/42"),
            ("run", "run_get", "run", "Fleet/_build/results?buildId=1040"),
            ("wiki show", "wiki_get", "page", "Fleet/_wiki/wikis/Fleet.wiki/1/Home"),
            ("repo file", "repo_file", "path", "Fleet/_git/fleet?path=/README.md"),
            ("api", "api_get", "path", "_apis/projects"),
        ] {
            let url = format!("{org}/{path}");
            let pasted = scene.run(command, scene.ado(command).arg(&url));
            assert_has(&pasted.stderr, &["gets no credential"]);
            assert_has(&host.fails(tool, json!({argument: url})), &["not one of your connections"]);
        }
        assert_has(&host.fails("sync", json!({"org": org})), &["not one of your connections"]);
        scene.model.call("work_item_get", json!({"ids": [7], "org": org}));
        chat(&scene);
    }
    finish_uncalled(&scene);
}
