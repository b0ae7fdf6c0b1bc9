//! A raw connection to a user's daemon.

use std::io::{self, BufRead, BufReader, Write};

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{GenericFilePath, Stream};
use serde_json::{Value, json};

use super::User;

pub struct Socket(BufReader<Stream>);

impl Socket {
    pub fn open(user: &User) -> Self {
        let status = user.ado("daemon start").json();
        Self::at(status["address"].as_str().unwrap()).unwrap()
    }

    pub fn at(address: &str) -> io::Result<Self> {
        Stream::connect(address.to_fs_name::<GenericFilePath>()?).map(BufReader::new).map(Self)
    }

    pub fn send(&mut self, message: impl std::fmt::Display) {
        self.try_send(message).unwrap();
    }

    pub fn try_send(&mut self, message: impl std::fmt::Display) -> io::Result<()> {
        self.0.get_mut().write_all(format!("{message}\n").as_bytes())
    }

    /// The response, past any events, or `None` if the daemon goes away first.
    pub fn call(&mut self, method: &str, params: Value) -> Option<Value> {
        self.try_send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
            .ok()?;
        let lines = (&mut self.0).lines().map_while(Result::ok);
        let mut messages = lines.map_while(|line| serde_json::from_str::<Value>(&line).ok());
        messages.find(|message| message.get("id").is_some())
    }

    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }
}
