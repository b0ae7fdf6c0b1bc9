//! The prompt: editing, history and completion.

use std::borrow::Cow;
use std::sync::Arc;

use ado_protocol::chat::{ChatState, CompleteInput};
use ado_protocol::{Attempt, Result, clean, one_line};
use crossterm::event::Event;
use parking_lot::Mutex;
use reedline::{
    Color, ColumnarMenu, Completer, CompletionResult, EditCommand, EditMode, Emacs, Highlighter,
    HistoryItem, KeyCode, KeyModifiers, MenuBuilder, Prompt, PromptEditMode, PromptHistorySearch,
    Reedline, ReedlineEvent, ReedlineMenu, ReedlineRawEvent, Signal, SimpleMatchHighlighter, Span,
    StyledText, Suggestion, ValidationResult, Validator, default_emacs_keybindings,
};

use super::Line;
use super::screen::in_colour;
use super::text::{ACCENT, QUIET, Text};

const MENU: &str = "completions";

pub(super) struct Editor {
    reedline: Reedline,
    before_cursor: BeforeCursor,
}

pub(super) enum Input {
    Message(String),
    PickSession,
    Exit,
}

impl Editor {
    pub fn new<'a>(line: Line, chat: String, earlier: impl Iterator<Item = &'a str>) -> Self {
        let mut keys = default_emacs_keybindings();
        let newline = ReedlineEvent::Edit(vec![EditCommand::InsertNewline]);
        keys.add_binding(KeyModifiers::ALT, KeyCode::Enter, newline.clone());
        keys.add_binding(KeyModifiers::SHIFT, KeyCode::Enter, newline.clone());
        keys.add_binding(KeyModifiers::CONTROL, KeyCode::Char('j'), newline);
        keys.add_binding(KeyModifiers::SHIFT, KeyCode::BackTab, ReedlineEvent::MenuPrevious);
        let before_cursor = BeforeCursor::default();
        let menu =
            ColumnarMenu::default().with_name(MENU).with_marker("› ").with_word_chars("/#@:-_.");
        let mut reedline = Reedline::create()
            .use_bracketed_paste(true)
            .with_ansi_colors(in_colour())
            .with_edit_mode(Box::new(Keys {
                usual: Emacs::new(keys),
                before_cursor: before_cursor.clone(),
            }))
            .with_highlighter(Box::new(before_cursor.clone()))
            .with_validator(Box::new(Backslash))
            .with_completer(Box::new(Completions { line, chat }))
            .with_quick_completions(true)
            .with_menu(ReedlineMenu::EngineCompleter(Box::new(menu)))
            .with_transient_prompt(Box::new(Heading("\n".into())));
        for text in earlier {
            // It is kept in memory, which cannot fail.
            _ = reedline.history_mut().save(HistoryItem::from_command_line(clean(text)));
        }
        Self { reedline, before_cursor }
    }

    pub fn prefill(&mut self, text: &str) {
        self.reedline.run_edit_commands(&[EditCommand::InsertString(text.into())]);
    }

    pub fn read(&mut self, state: &ChatState) -> Result<Input> {
        let title = state.session.as_ref().map_or("temporary", |it| &it.title);
        let heading = Text::styled(ACCENT, &state.model).then(QUIET, &format!(" · {title}"));
        let heading = Heading(format!("\n{}\n", heading.painted(in_colour())));
        let mut is_warned = false;
        loop {
            self.before_cursor.take();
            match self.reedline.read_line(&heading).or_cannot("read the keyboard")? {
                Signal::Success(text) if !text.trim().is_empty() => {
                    return Ok(Input::Message(text.replace("\\\n", "\n")));
                }
                Signal::HostCommand(_) => return Ok(Input::PickSession),
                Signal::CtrlD => return Ok(Input::Exit),
                // One can have been meant for a turn that had just ended.
                Signal::CtrlC(text) if text.is_empty() => {
                    match std::mem::replace(&mut is_warned, true) {
                        true => return Ok(Input::Exit),
                        false => crate::output::remark("Ctrl-C again, or Ctrl-D, leaves."),
                    }
                }
                _ => {}
            }
        }
    }
}

/// Reedline shows the input to a highlighter and not to a key binding, and Tab depends on it.
#[derive(Clone, Default)]
struct BeforeCursor(Arc<Mutex<Option<String>>>);

impl BeforeCursor {
    /// `None` if a key has come since the input was last drawn.
    fn take(&self) -> Option<String> {
        self.0.lock().take()
    }
}

impl Highlighter for BeforeCursor {
    fn highlight(&self, line: &str, cursor: usize) -> StyledText {
        *self.0.lock() = line.get(..cursor).map(Into::into);
        SimpleMatchHighlighter::default().highlight(line, cursor)
    }
}

struct Keys {
    usual: Emacs,
    before_cursor: BeforeCursor,
}

impl EditMode for Keys {
    fn parse_event(&mut self, event: ReedlineRawEvent) -> ReedlineEvent {
        let event = Event::from(event);
        let text = self.before_cursor.take();
        if event.as_key_press_event().is_none_or(|key| key.code != KeyCode::Tab) {
            return event.try_into().map_or(ReedlineEvent::None, |it| self.usual.parse_event(it));
        }
        let is_plain = text.is_some_and(|text| {
            let input = CompleteInput { chat: String::new(), text };
            !input.text.starts_with('/') && !input.word().starts_with(['#', '@'])
        });
        match is_plain {
            true => ReedlineEvent::ExecuteHostCommand("sessions".into()),
            false => ReedlineEvent::UntilFound(vec![
                ReedlineEvent::Menu(MENU.into()),
                ReedlineEvent::MenuNext,
            ]),
        }
    }

    fn edit_mode(&self) -> PromptEditMode {
        self.usual.edit_mode()
    }
}

/// One at the end of a line continues it.
struct Backslash;

impl Validator for Backslash {
    fn validate(&self, line: &str) -> ValidationResult {
        if line.ends_with('\\') { ValidationResult::Incomplete } else { ValidationResult::Complete }
    }
}

struct Completions {
    line: Line,
    chat: String,
}

impl Completer for Completions {
    fn complete(&mut self, line: &str, end: usize) -> CompletionResult {
        let asked = CompleteInput { chat: self.chat.clone(), text: line[..end].into() };
        // Typing must not be interrupted. A message will say what is wrong.
        let found = self.line.call(&asked).unwrap_or_default();
        let suggestions = found.iter().map(|it| Suggestion {
            value: one_line(&it.text),
            description: Some(one_line(&it.description)),
            span: Span::new(end.saturating_sub(it.replaces.len()), end),
            append_whitespace: true,
            ..Suggestion::default()
        });
        CompletionResult::fresh(suggestions.collect::<Vec<_>>())
    }
}

/// The lines above the input.
struct Heading(String);

impl Prompt for Heading {
    fn render_prompt_left(&self) -> Cow<'_, str> {
        self.0.as_str().into()
    }

    fn render_prompt_right(&self) -> Cow<'_, str> {
        "".into()
    }

    fn render_prompt_indicator(&self, _: PromptEditMode) -> Cow<'_, str> {
        "› ".into()
    }

    fn render_prompt_multiline_indicator(&self) -> Cow<'_, str> {
        "  ".into()
    }

    fn render_prompt_history_search_indicator(&self, search: PromptHistorySearch) -> Cow<'_, str> {
        format!("(search: {}) ", search.term).into()
    }

    fn get_prompt_color(&self) -> Color {
        Color::Default
    }
}
