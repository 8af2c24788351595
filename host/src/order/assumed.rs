//! Words what was assumed about years and zones.

use std::collections::{BTreeMap, BTreeSet};

use super::calendar::YearBasis;
use super::clock::civil;
use super::dating::Dated;
use crate::parse::Stamp;
use crate::time::has_year;

/// The paths of the files that each inference was made for.
type Files<'a, Inference> = BTreeMap<Inference, BTreeSet<&'a str>>;

pub(super) fn sentences(sources: &[Dated]) -> Vec<String> {
    let mut years = Files::new();
    let mut zones = Files::new();
    for source in sources {
        let (path, stamps) = (source.scanned.path.as_str(), source.scanned.times.stamps());
        let mut clock = source.clock();
        let yearless = stamps.filter(|stamp| matches!(stamp, Stamp::NoYear(_)));
        if let Some(latest) = yearless.map(|stamp| clock.resolve(stamp)).max()
            && source.year_basis != YearBasis::Given
        {
            let year = has_year(latest).then(|| civil(latest).year());
            years
                .entry((year, source.year_basis))
                .or_default()
                .insert(path);
        }
        if let Some(offset) = source.zone.offset().filter(|_| source.needs_zone()) {
            let is_guessed = offset != 0 && source.is_zone_guessed();
            zones.entry((offset, is_guessed)).or_default().insert(path);
        }
    }
    let years = years
        .iter()
        .map(|(&(year, basis), paths)| about_year(year, basis, &files(paths)));
    let zones = zones
        .iter()
        .map(|(&(offset, is_guessed), paths)| about_zone(offset, is_guessed, &files(paths)));
    years.chain(zones).collect()
}

fn files(paths: &BTreeSet<&str>) -> String {
    match paths.len() {
        1 => "1 file".to_owned(),
        count => format!("{count} files"),
    }
}

fn about_year(year: Option<i16>, basis: YearBasis, files: &str) -> String {
    let Some(year) = year else {
        return "No line has a year, so times are ordered by month and day and not shown (--year)."
            .into();
    };
    let basis = match basis {
        YearBasis::OtherFiles => "dates in other files",
        YearBasis::SameFile => "dates in the same file",
        YearBasis::Collection => "when the bundle was collected",
        YearBasis::Window => "--since and --until",
        YearBasis::ThisMachine => "this machine's clock",
        YearBasis::Given | YearBasis::Nothing => "nothing",
    };
    format!("Year {year} for {files} without one, from {basis} (--year).")
}

fn about_zone(offset: i32, is_guessed: bool, files: &str) -> String {
    if offset == 0 {
        return format!("UTC for {files} without a zone (--timezone).");
    }
    let sign = if offset < 0 { '-' } else { '+' };
    let (hours, minutes) = (offset.abs() / 3600, offset.abs() / 60 % 60);
    let basis = if is_guessed {
        "a guess, since UTC would end after the collection"
    } else {
        "from the evidence"
    };
    format!("UTC{sign}{hours:02}:{minutes:02} for {files} without a zone, {basis} (--timezone).")
}
