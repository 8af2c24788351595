//! Analyzes each path on a thread of its own, with one shared analyzer, and prints its root cause.

use whydown::Analyzer;
use whydown::report::Report;

fn main() -> Result<(), whydown::Error> {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let analyzer = Analyzer::new()?;
    std::thread::scope(|scope| {
        let threads: Vec<_> = paths
            .iter()
            .map(|path| scope.spawn(|| analyzer.analyze([path.as_str()])))
            .collect();
        for (path, thread) in paths.iter().zip(threads) {
            print(path, &thread.join().expect("an analysis does not panic")?);
        }
        Ok(())
    })
}

fn print(path: &str, report: &Report) {
    let Some(root) = report.roots().find(|root| root.is_alarm()) else {
        return println!("{path}: {}", report.verdict());
    };
    // Titles and quotes hold text from the logs, which may hold terminal escapes.
    println!("{path}: {} [{}]", whydown::sanitize(&root.title), root.rule);
    for quote in &root.evidence {
        println!(
            "  {}:{}  {}",
            quote.source,
            quote.line,
            whydown::sanitize(&quote.gist)
        );
    }
}
