//! The hiding itself: nothing of a secret stays, and nothing else goes.

use ado_protocol::Error;
use ado_protocol::secrets::{Secrets, hide_likely, is_secret, without_passwords};
use base64::prelude::{BASE64_STANDARD, Engine};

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
