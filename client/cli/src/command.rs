//! A node of the command tree.

use std::ffi::OsString;

use ado_protocol::{Effect, Error, Operation, Result, TEXT_OR_FILE, with_spellings};
use clap::{Arg, ArgAction, ArgMatches, Args};

use crate::shell::Shell;
use crate::{aliases, globals, input};

type Run = Box<dyn Fn(&mut Shell, &ArgMatches) -> Result<()>>;

pub(crate) struct Command {
    name: &'static str,
    about: Option<&'static str>,
    arguments: fn(clap::Command) -> clap::Command,
    run: Option<Run>,
    writes: bool,
    /// Values of `--format` that this command has besides the usual ones.
    pub formats: &'static [&'static str],
    /// Whether its operation reads `--format`, so that any value is let through.
    pub reads_format: bool,
    children: Vec<Command>,
}

impl Command {
    /// Calls the operation and shows its result.
    pub fn of<O: Operation>(name: &'static str) -> Self {
        let command = Self::custom(name, |shell, operation: O| shell.run(&operation));
        Self { writes: matches!(O::EFFECT, Effect::Write | Effect::Weighty), ..command }
    }

    /// For a command with flags or output of its own. The doc comment of `A` is its help.
    pub fn custom<A: Args + 'static>(
        name: &'static str,
        run: fn(&mut Shell, A) -> Result<()>,
    ) -> Self {
        let run = move |shell: &mut Shell, matches: &ArgMatches| {
            run(shell, A::from_arg_matches(matches).map_err(|it| Error::bad_input(it.to_string()))?)
        };
        Self {
            about: None,
            arguments: A::augment_args,
            run: Some(Box::new(run)),
            ..Self::group(name, "")
        }
    }

    /// Holds subcommands and does nothing itself.
    pub fn group(name: &'static str, about: &'static str) -> Self {
        let about = Some(about);
        Self {
            name,
            about,
            arguments: |it| it,
            run: None,
            writes: false,
            formats: &[],
            reads_format: false,
            children: Vec::new(),
        }
    }

    pub fn with(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Gives a custom command `--dry-run` and `--yes`.
    pub fn writing(self) -> Self {
        Self { writes: true, ..self }
    }

    pub fn with_formats(self, formats: &'static [&'static str]) -> Self {
        Self { formats, ..self }
    }

    pub fn reading_its_format(self) -> Self {
        Self { reads_format: true, ..self }
    }

    pub fn has_child(&self, name: &str) -> bool {
        self.children.iter().any(|child| child.name == name)
    }

    /// Parses a whole command line, or prints help or what is wrong with it and exits.
    pub fn parse(&self, arguments: Vec<OsString>) -> ArgMatches {
        let arguments = aliases::expand(arguments);
        let parsed = globals::add_to(self.parser(&arguments[1..])).try_get_matches_from(&arguments);
        parsed.unwrap_or_else(|help| match help.print() {
            Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
                let error = Error::cannot("write to standard output", cause);
                std::process::exit(crate::output::report(&error).into())
            }
            _ => std::process::exit(help.exit_code()),
        })
    }

    /// The parser for `arguments`. Building every command's would take longer than a search, so
    /// where they name a subcommand, its siblings are left out.
    pub fn parser(&self, arguments: &[OsString]) -> clap::Command {
        let rest = &arguments[globals::leading(arguments)..];
        let named =
            self.children.iter().find(|child| rest.first().is_some_and(|word| word == child.name));
        let parser = clap::Command::new(self.name);
        let is_value = |word: &OsString| word != "help" && word != "-h";
        let parser = match named {
            Some(child) => parser.subcommand(child.parser(&rest[1..])),
            // `pr 42 complete` must not run `pr complete`, which would never see the 42.
            None if self.run.is_some() && rest.first().is_some_and(is_value) => {
                self.describe(parser)
            }
            None => {
                self.describe(parser).subcommands(self.children.iter().map(|it| it.parser(&[])))
            }
        };
        let is_group = self.run.is_none();
        parser
            .subcommand_negates_reqs(!is_group)
            .subcommand_required(is_group)
            .arg_required_else_help(is_group)
    }

    fn describe(&self, parser: clap::Command) -> clap::Command {
        let mut parser = (self.arguments)(parser).mut_args(|arg| match arg.get_value_names() {
            Some([name]) if name == TEXT_OR_FILE => arg.value_parser(input::text_or_file),
            _ => arg,
        });
        if let Some(about) = self.about {
            parser = parser.about(about);
        }
        let describes_formats = parser.get_arguments().any(|arg| arg.get_id() == "format");
        if !self.formats.is_empty() && !describes_formats {
            let help = format!("{}, json, markdown or csv", self.formats.join(", "));
            parser = parser.arg(Arg::new("format").long("format").value_name("FORMAT").help(help));
        }
        if self.writes {
            let switch = |name| Arg::new(name).long(name).action(ArgAction::SetTrue);
            parser = parser
                .arg(switch("dry-run").help("Show the exact change without making it"))
                .arg(switch("yes").help("Do not ask before a weighty change"));
        }
        with_spellings(parser)
    }

    /// The command that was typed, with its arguments.
    pub fn chosen<'a>(&'a self, matches: &'a ArgMatches) -> (&'a Self, &'a ArgMatches) {
        let child = |(name, matches)| {
            Some(self.children.iter().find(|it| it.name == name)?.chosen(matches))
        };
        matches.subcommand().and_then(child).unwrap_or((self, matches))
    }

    pub fn run(&self, shell: &mut Shell, matches: &ArgMatches) -> Result<()> {
        self.run.as_ref().map_or(Ok(()), |run| run(shell, matches))
    }
}
