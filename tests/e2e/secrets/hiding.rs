//! The hiding itself: nothing of a secret stays, and nothing else goes.

use ado_protocol::Error;
use ado_protocol::secrets::{Secrets, hide_likely, is_secret, without_passwords};
use ado_protocol::tools::ToolAnswer;
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::assert_has;

#[test]
fn no_long_part_of_a_secret_stays_however_it_is_cut_or_encoded() {
    const SEED: u64 = 4;
    let mut random = fastrand::Rng::with_seed(SEED);
    let letters = Vec::from_iter("abcXYZ0189-_./+=:@%é鍵".chars());
    for round in 0..300 {
        let length = random.usize(16..90);
        let secret = String::from_iter((0..length).map(|_| letters[random.usize(..letters.len())]));
        let secrets = Secrets::default().among([("X-Api-Key", &secret)]);
        assert_eq!(secrets.hide(&format!("<{secret}>")), "<***>", "seed {SEED}, round {round}");
        for form in [BASE64_STANDARD.encode(" ".repeat(round % 3) + &secret), secret] {
            let cut = &form[..form.floor_char_boundary(random.usize(..=form.len()))];
            let shown = secrets.hide_in(Error::other(cut)).message;
            let longest = shown.split("***").map(|rest| rest.chars().count()).max();
            assert!(longest < Some(20), "seed {SEED}, round {round}: {shown}");
        }
    }
}

#[test]
fn what_is_no_secret_stays() {
    let placeholders = [("API_KEY", "none"), ("URL", "postgres://postgres:postgres@db/yard")];
    let secrets = Secrets::default().among(placeholders);
    for text in [
        "none of the postgres servers take Basic authentication.",
        "cannot get a token: AADSTS700082: the refresh token has expired",
        "ssh://git@ssh.dev.azure.com/v3/harbor and https://harbor@dev.azure.com/harbor",
        "http://127.0.0.1:8080/people/robin@example.com",
        "no commit 6ce954b1ce1f45d1b94de6bf2464ba2c6ce954b1",
        "no project Visual Basic 6-Migration, or Basic Infrastructure2027",
        "duplicate key: Custom.DevelopmentNotes",
        "unknown field `include_coments`, expected `include_comments`",
    ] {
        assert_eq!(secrets.hide_in(Error::other(text)).message, text);
        assert_eq!([hide_likely(text), without_passwords(text)], [text; 2]);
    }
    for name in ["PATH", "SSH_AUTH_SOCK", "XAUTHORITY", "GNOME_KEYRING_CONTROL", "AWS_TOKEN_FILE"] {
        assert!(!is_secret(name), "{name}");
    }
}

#[test]
fn a_setting_that_is_no_secret_stays_in_a_result() {
    for (name, value) in [
        ("JIRA_EMAIL", "christopher.montgomery@example.com"),
        ("", "mcp-server-of-the-yard@latest"),
        (
            "ADO_ORG",
            "https://harbor-platform-engineering@dev.azure.com/harbor-platform-engineering",
        ),
        ("KEY_VAULT_NAME", "harbor-prod-01"),
        ("TOKEN_ENDPOINT", "https://login.example.com/oauth2/token"),
        ("GIT_SSL_KEY", "/home/robin/projects/client.pem"),
        ("GIT_CONFIG_KEY_0", "safe.directory"),
        ("-v", "/srv/secret:/var/lib/yard/data"),
    ] {
        assert_eq!(Secrets::default().among([(name, value)]).hide(value), value);
    }
}

#[test]
fn a_secret_is_known_inside_a_header_or_an_address() {
    for (name, value) in [
        ("--header", "Authorization: Bearer s3cret-of-ours"),
        ("GIT_CONFIG_VALUE_0", "AUTHORIZATION: bearer s3cret-of-ours"),
        ("HTTPS_PROXY", "robin:s3cret-of-ours@proxy:3128"),
    ] {
        assert_eq!(Secrets::default().among([(name, value)]).hide("a s3cret-of-ours"), "a ***");
    }
    let header = format!("Basic {}", BASE64_STANDARD.encode("robin:s3cret-of-ours"));
    for length in 14..=header.len() {
        assert_eq!(hide_likely(&header[..length]), "Basic ***");
    }
}

#[test]
fn a_model_is_told_when_a_result_was_changed() {
    let secrets = Secrets::default().among([("API_KEY", "s3cret-of-ours")]);
    let answer = |text| ToolAnswer::of_program(text, &secrets, 10_000).text;
    assert_has(&answer("key = s3cret-of-ours"), &["key = ***", "Do not write it back"]);
    assert!(!answer("key = ***").contains("Changed"));
}
