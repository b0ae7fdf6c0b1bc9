//! A chat for scripts: the model's Markdown on standard output, and all else on standard error.

use std::io::{self, BufRead, Read};

use ado_protocol::chat::{Activity, ChatEvent, ChatState, Ending, SendMessage, Standing};
use ado_protocol::wire::MAX_REQUEST_BYTES;
use ado_protocol::{Error, Event, Reply, Result};

use super::Line;
use crate::input;
use crate::output::{self, Format};
use crate::shell::Shell;

/// All of the input is one message if `once`, and otherwise each line is.
pub(super) fn converse(
    shell: &mut Shell,
    line: &Line,
    opened: Reply<ChatState>,
    once: bool,
) -> Result<()> {
    opened.notices.iter().for_each(|notice| output::notice(notice));
    let message = |text| SendMessage { chat: opened.value.chat.clone(), text };
    let unreadable = |cause| Error::bad_input(format!("cannot read standard input: {cause}"));
    if once {
        let text = input::read(io::stdin()).map_err(unreadable)?;
        return exchange(shell, line, &message(text)).map(drop);
    }
    loop {
        let mut bytes = Vec::new();
        let read = io::stdin().lock().take(MAX_REQUEST_BYTES as u64).read_until(b'\n', &mut bytes);
        let text = read
            .map_err(|it| it.to_string())
            .and_then(|_| input::read(&*bytes))
            .map_err(unreadable)?;
        if bytes.is_empty()
            || !text.trim().is_empty() && exchange(shell, line, &message(text))? == Ending::Exit
        {
            return Ok(());
        }
    }
}

fn exchange(shell: &mut Shell, line: &Line, message: &SendMessage) -> Result<Ending> {
    let mut printer = Printer { shell, thought: String::new(), is_in_text: false };
    let mut printed = Ok(());
    let reply = line.stream(message, &mut |event| {
        if printed.is_ok() {
            printed = printer.print(event);
        }
    });
    printed.and(printer.end_message())?;
    let Reply { value: turn, notices, failures } = reply?;
    notices.iter().for_each(|notice| output::notice(notice));
    shell.note_failures(failures);
    match (turn.ending, &turn.state.session) {
        (Ending::PickSession, _) => {
            return Err(Error::bad_input("only a terminal can offer a choice of sessions")
                .hint("use /session NAME"));
        }
        (Ending::Switched, Some(session)) => {
            output::notice(&format!("the session is now {}", session.name))
        }
        _ => {}
    }
    if shell.format == Format::Json {
        shell.show(&turn)?;
    }
    Ok(turn.ending)
}

struct Printer<'a> {
    shell: &'a Shell,
    thought: String,
    is_in_text: bool,
}

impl Printer<'_> {
    fn print(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Chat(ChatEvent::Thought { text }) => self.thought += &text,
            Event::Chat(ChatEvent::Text { text }) if self.shell.format != Format::Json => {
                self.end_thought();
                self.is_in_text = !text.ends_with('\n');
                self.shell.out.text(&text)?;
            }
            Event::Chat(ChatEvent::Tool(Activity {
                name,
                arguments,
                standing: Standing::Running,
                ..
            })) => {
                self.end_message()?;
                output::remark(format!("tool: {name} {arguments}").trim_end());
            }
            Event::Chat(ChatEvent::Tool(call)) => {
                if let Some(fault) = call.fault() {
                    output::remark(&format!("tool: {} failed: {fault}", call.name));
                }
            }
            Event::Chat(ChatEvent::Notice { text }) | Event::Note(text) => output::notice(&text),
            _ => {}
        }
        Ok(())
    }

    fn end_thought(&mut self) {
        if !self.thought.is_empty() {
            output::remark(&format!("thought: {}", std::mem::take(&mut self.thought).trim()));
        }
    }

    fn end_message(&mut self) -> Result<()> {
        self.end_thought();
        self.shell.out.text(if std::mem::take(&mut self.is_in_text) { "\n" } else { "" })
    }
}
