//! Follows the given paths, or else standard input, and prints faults as they come and go. Ctrl-C ends it.

use whydown::{Analyzer, Input, Update, sanitize};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut inputs: Vec<Input> = std::env::args_os().skip(1).map(Input::path).collect();
    if inputs.is_empty() {
        inputs.push(Input::reader("stdin", std::io::stdin()));
    }
    // Compiling the plugins blocks. Following does not: it has threads of its own.
    let analyzer = tokio::task::spawn_blocking(Analyzer::new).await??;
    let mut follow = analyzer.follow(inputs)?;
    loop {
        tokio::select! {
            update = follow.next() => match update {
                Some(Update::Appeared(finding)) => println!("+ {} [{}]", sanitize(&finding.title), finding.rule),
                Some(Update::Recovered(finding) | Update::Withdrawn(finding)) => println!("- [{}]", finding.rule),
                Some(Update::Problem(problem)) => eprintln!("{}", problem.message),
                Some(_) => {}
                None => break,
            },
            _ = tokio::signal::ctrl_c() => follow.stop(),
        }
    }
    println!(
        "alarms at the end: {}",
        follow.finish().await?.alarms().count()
    );
    Ok(())
}
