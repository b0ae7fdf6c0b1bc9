//! What a command runs in: it makes calls, asks for consent and prints.

use ado_link::Link;
use ado_protocol::{
    Caller, Consent, Context, Effect, Error, ErrorKind, Event, Operation, Render, Reply, Result,
    Service,
};
use ado_rpc::Home;
use clap::ArgMatches;

use crate::command::Command;
use crate::output::{self, Format, Output, ProgressBar};
use crate::{Host, commands, globals};

pub(crate) struct Shell {
    pub host: Host,
    pub home: Home,
    pub context: Context,
    pub format: Format,
    pub out: Output,
    in_process: bool,
    service: Option<Box<dyn Service>>,
    /// Held back so that they follow the answer that they qualify.
    notices: Vec<String>,
    failures: Vec<Error>,
    answer_is_no: bool,
    has_written: bool,
}

impl Shell {
    pub fn new(host: Host, command: &Command, matches: &ArgMatches) -> Result<Self> {
        Ok(Self {
            host,
            home: Home::from_environment()?,
            context: globals::context(matches),
            format: chosen_format(command, matches)?.unwrap_or(Format::Text),
            out: Output::new(),
            in_process: globals::switch(matches, "no-daemon"),
            service: None,
            notices: Vec::new(),
            failures: Vec::new(),
            answer_is_no: false,
            has_written: false,
        })
    }

    /// Runs another command of ours, in this one's context.
    pub fn run_line<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let root = commands::root();
        let matches = root.parse(["ado"].into_iter().chain(words).map(Into::into).collect());
        let (command, matches) = root.chosen(&matches);
        if self.format != Format::Json {
            self.format = chosen_format(command, matches)?.unwrap_or(self.format);
        }
        command.run(self, matches)?;
        self.notices.drain(..).for_each(|notice| output::notice(&notice));
        Ok(())
    }

    /// Calls the operation and shows its result.
    pub fn run<O: Operation>(&mut self, operation: &O) -> Result<()> {
        let result = self.call(operation)?;
        self.show(&result)
    }

    /// Calls the operation, asking first if the daemon wants a person's yes.
    pub fn call<O: Operation>(&mut self, operation: &O) -> Result<O::Output> {
        let reply = loop {
            match self.call_once(operation) {
                Err(asked) if asked.kind == ErrorKind::Unconfirmed => self.confirm(asked)?,
                reply => break reply?,
            }
        };
        self.has_written |=
            O::EFFECT != Effect::Read && !self.context.dry_run && reply.failures.is_empty();
        self.notices.extend(reply.notices);
        self.failures.extend(reply.failures);
        self.answer_is_no = reply.value.is_no();
        Ok(reply.value)
    }

    /// A line of its own to where this command's calls go.
    pub fn service(&mut self) -> Result<Box<dyn Service + Send>> {
        let service = self.take_service()?;
        Ok(self.service.insert(service).another())
    }

    fn take_service(&mut self) -> Result<Box<dyn Service>> {
        Ok(match self.service.take() {
            Some(service) => service,
            None => self.link()?.into_service(),
        })
    }

    fn call_once<O: Operation>(&mut self, operation: &O) -> Result<Reply<O::Output>> {
        let service = self.take_service()?;
        let service = self.service.insert(service);
        let (mut bar, mut written) = (ProgressBar::default(), Ok(()));
        let reply = service.call(&self.context, operation, &mut |event| match event {
            Event::Progress(progress) => bar.show(&progress),
            Event::Note(note) => bar.above(|| output::remark(&note)),
            Event::Pending(request) => bar.above(|| output::remark(&request.to_string())),
            Event::Output(text) if written.is_ok() => written = bar.above(|| self.out.exact(&text)),
            Event::Output(_) | Event::Chat(_) => {}
        });
        written.and(reply)
    }

    pub fn is_in_process(&self) -> bool {
        self.in_process
    }

    /// Where this command's calls go.
    pub fn link(&self) -> Result<Link> {
        Ok(match self.in_process {
            true => Link::in_process((self.host.in_process)(self.home.clone())?),
            false => Link::Daemon(self.home.clone()),
        })
    }

    /// Makes the calls from now on in this process.
    pub fn leave_daemon(&mut self) {
        (self.in_process, self.service) = (true, None);
    }

    fn confirm(&mut self, asked: Error) -> Result<()> {
        if self.context.caller != Caller::Person {
            let message = format!("this needs your confirmation:\n{}", asked.message);
            return Err(Error { message, ..asked }.hint("pass --yes to go ahead"));
        }
        output::remark(&asked.message);
        match dialoguer::Confirm::new().with_prompt("Go ahead?").default(false).interact() {
            Ok(true) => self.context.consent = Consent::To(asked.message),
            _ => return Err(Error::refused("nothing was changed")),
        }
        Ok(())
    }

    /// For those of a call that was made on a line of its own.
    pub fn note_failures(&mut self, failures: Vec<Error>) {
        self.failures.extend(failures);
    }

    /// Whether a part of any call so far has failed.
    pub fn has_failures(&self) -> bool {
        !self.failures.is_empty()
    }

    /// Prints a result in the format that was asked for.
    pub fn show(&mut self, result: &impl Render) -> Result<()> {
        self.answer_is_no = result.is_no();
        self.out.show(result, self.format).map_err(|error| match self.has_written {
            true => error
                .about("the command was carried out, but its result is lost")
                .hint("do not repeat it"),
            false => error,
        })
    }

    /// Reports what qualifies the answer, and gives the exit code.
    pub fn finish(self, outcome: Result<()>) -> u8 {
        self.notices.iter().for_each(|notice| output::notice(notice));
        let codes = self.failures.iter().chain(outcome.as_ref().err()).map(output::report);
        codes.max().unwrap_or(self.answer_is_no.into())
    }
}

fn chosen_format(command: &Command, matches: &ArgMatches) -> Result<Option<Format>> {
    if globals::switch(matches, "json") {
        return Ok(Some(Format::Json));
    }
    let name = globals::value(matches, "format").filter(|_| !command.reads_format);
    name.map(|name| Format::parse(&name, command.formats)).transpose()
}
