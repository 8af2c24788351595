//! `events`.

use std::io::{self, Write};

use crate::analyze::{inputs, with_progress};
use crate::args::{Events, PluginLimits};
use crate::output::{self, is_dash};
use crate::progress::Bar;
use crate::{Exit, Outcome, config, destinations};

pub(crate) fn run(arguments: &Events) -> Outcome {
    let path = arguments.output.as_deref().filter(|path| !is_dash(path));
    let file = path
        .map(|path| destinations::claim(path, arguments.force, &arguments.paths))
        .transpose()?;
    let analyzer = config::bare_builder(&PluginLimits::default(), &arguments.reading)
        .without_builtin_plugins()
        .build()?;
    let analysis = analyzer.analysis(inputs(&arguments.paths)?);
    let problems = if let Some(file) = file {
        file.write_with(|out| with_progress(analysis, &Bar::new()).write_events(out))
            .map_err(destinations::refusal)?
    } else {
        let mut stdout = io::BufWriter::new(io::stdout().lock());
        match analysis.write_events(&mut stdout).and_then(|problems| {
            stdout
                .flush()
                .map(|()| problems)
                .map_err(whydown::Error::Write)
        }) {
            Err(whydown::Error::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
                Vec::new()
            }
            written => written?,
        }
    };
    output::warn_of_problems(&problems);
    Ok(if problems.is_empty() {
        Exit::Clear
    } else {
        Exit::Incomplete
    })
}
