//! Follows one turn: draws what arrives, asks for approvals, and listens for Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use ado_protocol::chat::{
    AnswerApproval, Approval, ChatEvent, Ending, SendMessage, StopTurn, Turn,
};
use ado_protocol::{Error, ErrorKind, Event, Reply, Result};
use crossterm::event::KeyCode;

use super::Line;
use super::screen::{Key, Screen};
use super::text::{ACCENT, PLAIN, QUIET, Text, WARNING};
use super::view::View;

const FRAME: Duration = Duration::from_millis(40);
const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];

/// Gives the turn's outcome, and what was typed ahead meanwhile.
pub(super) fn run(line: &Line, message: SendMessage) -> Result<(Result<Reply<Turn>>, String)> {
    let mut watch = Watch {
        line,
        chat: message.chat.clone(),
        view: View::new(Screen::open()?),
        began: Instant::now(),
        doing: None,
        is_stopping: false,
        typed: String::new(),
        question: None,
    };
    let ((sender, events), own_line) = (mpsc::channel(), line.clone());
    let call =
        std::thread::spawn(move || own_line.stream(&message, &mut |event| _ = sender.send(event)));
    let mut shown = String::new();
    'turn: loop {
        let (next_frame, mut has_news) = (Instant::now() + FRAME, false);
        while let Some(left) = next_frame.checked_duration_since(Instant::now()) {
            match events.recv_timeout(left) {
                Ok(event) => watch.take(event)?,
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => break 'turn,
            }
            has_news = true;
        }
        watch.listen()?;
        // Redrawing under somebody who has scrolled up to read a long change would disturb them.
        let status = watch.status();
        if has_news || shown != status.painted(false) {
            shown = status.painted(false);
            watch.view.draw(status, watch.question.is_some())?;
        }
    }
    let reply = call.join().map_err(|_| Error::other("ado ran into a bug of its own"))?;
    if reply.as_ref().is_ok_and(|it| it.value.ending == Ending::Stopped) {
        watch.view.add([Text::styled(WARNING, "Stopped.")]);
    }
    watch.view.close()?;
    Ok((reply, watch.typed.trim().into()))
}

struct Watch<'a> {
    line: &'a Line,
    chat: String,
    view: View,
    began: Instant,
    doing: Option<String>,
    is_stopping: bool,
    /// For the next prompt.
    typed: String,
    /// With the answer so far.
    question: Option<(Approval, String)>,
}

impl Watch<'_> {
    fn take(&mut self, event: Event) -> Result<()> {
        self.doing = None;
        match event {
            Event::Chat(event) => {
                if let ChatEvent::Approval(approval) = &event {
                    // No key that was pressed before the question may answer it.
                    self.listen()?;
                    self.question =
                        Some((approval.clone(), String::new())).filter(|_| !self.is_stopping);
                }
                self.view.show(event);
            }
            Event::Note(text) => self.view.show(ChatEvent::Notice { text }),
            Event::Progress(progress) => self.doing = Some(progress.label),
            _ => {}
        }
        Ok(())
    }

    fn listen(&mut self) -> Result<()> {
        while let Some(key) = self.view.screen.key(Duration::ZERO)? {
            let input = self.question.as_mut().map_or(&mut self.typed, |(_, answer)| answer);
            match key {
                Key::Interrupt if self.is_stopping => {
                    return Err(Error::new(
                        ErrorKind::Cancelled,
                        "left before the turn had stopped",
                    )
                    .hint("a write that had begun may still be made"));
                }
                Key::Interrupt | Key::Other(KeyCode::Esc) => {
                    (self.is_stopping, self.question) = (true, None);
                    // If this fails, so has the turn, which says why.
                    _ = self.line.call(&StopTurn { chat: self.chat.clone() });
                }
                Key::Character(character) => input.push(character),
                Key::Other(KeyCode::Backspace) => _ = input.pop(),
                Key::Other(KeyCode::Enter) => input.push('\n'),
                Key::Other(KeyCode::Tab) => input.push('\t'),
                Key::Other(_) => {}
            }
        }
        // Only once no more keys wait, so that pasted text is judged as a whole.
        self.answer();
        Ok(())
    }

    /// Takes only a lone yes or no. Anything else decides nothing, and waits at the next prompt.
    fn answer(&mut self) {
        let Some((approval, answer)) = &mut self.question else { return };
        if !answer.contains('\n') {
            return;
        }
        let said = std::mem::take(answer);
        let allow = match &*said.trim().to_lowercase() {
            "y" | "yes" => true,
            "n" | "no" => false,
            _ => return self.typed.push_str(&said),
        };
        let answer =
            AnswerApproval { chat: self.chat.clone(), approval: approval.id.clone(), allow };
        if let Err(error) = self.line.call(&answer) {
            self.view.show(ChatEvent::Notice { text: error.to_string() });
        }
        (self.question, self.began) = (None, Instant::now());
    }

    fn status(&self) -> Text {
        if let Some((approval, answer)) = &self.question {
            // A long change has pushed its own first line off the screen.
            let room = self.view.screen.width().saturating_sub(30);
            let summary = Text::styled(PLAIN, &approval.summary).cut(room);
            let question = Text::styled(WARNING.bold(), "┗ Allow? ").and(summary);
            return question.then(WARNING.bold(), " [y/n, Enter] ").then(PLAIN, answer);
        }
        let taken = self.began.elapsed();
        let spinner = SPINNER[taken.as_millis() as usize / 100 % SPINNER.len()];
        let (doing, key) = match self.is_stopping {
            true => ("Stopping, once what has begun is done", "leaves"),
            false => (self.doing.as_deref().unwrap_or("Working"), "stops"),
        };
        let status = format!(" {doing} · {} s · Ctrl-C {key}  ", taken.as_secs());
        Text::styled(ACCENT, &spinner.to_string())
            .then(QUIET, &status)
            .then(PLAIN, &self.typed.replace('\n', " "))
    }
}
