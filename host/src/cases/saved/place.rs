//! Gives a saved report a page and a JSON file that the index can link to.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;

use super::find::Found;
use super::{OWN_FOLDER, Unlisted};
use crate::cases::case::link;
use crate::cases::{Case, names, store};
use crate::report::Report;
use crate::{Error, Format, RenderOptions, Replace, input, mask, render};

/// The index's folder.
pub(super) struct Site<'a> {
    pub(super) out: &'a Path,
    /// With its links resolved.
    pub(super) real_out: &'a Path,
    pub(super) replace: Replace,
}

impl Site<'_> {
    /// The outer error is the folder's, and ends the work. The inner is this report's alone.
    pub(super) fn place(&self, name: &str, file: &Found) -> Result<Result<Case, Unlisted>, Error> {
        let report = match read(&file.path) {
            Ok(report) => report,
            Err(gap) => return Ok(Err(gap)),
        };
        let mut case = Case::new(name, &report).or_dated_by(&file.path);
        let inside = self.link_inside(&file.real);
        let beside = file.real.with_extension("html");
        let page = inside.as_ref().and_then(|_| self.link_inside(&beside));
        let page = page.filter(|page| shows(&beside, &report, &options(&case, page)));
        case.html = match page {
            Some(page) => page,
            None => self.render_page(&case, &report)?,
        };
        case.json = match inside {
            Some(json) => json,
            None => self.copy_json(&case, &report)?,
        };
        Ok(Ok(case))
    }

    /// `None` for a file outside the folder, and for one whose link would give away a secret.
    fn link_inside(&self, real: &Path) -> Option<String> {
        let relative = real.strip_prefix(self.real_out).ok()?;
        let parts = relative.iter().map(|part| {
            let part = part.to_str().filter(|part| mask::text(part) == *part)?;
            Some(link(part))
        });
        Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
    }

    fn render_page(&self, case: &Case, report: &Report) -> Result<String, Error> {
        let (file_name, page) = own_file(case, "html");
        let options = options(case, &page);
        if !shows(
            &self.out.join(OWN_FOLDER).join(&file_name),
            report,
            &options,
        ) {
            self.write(&file_name, &report.render(Format::Html, &options))?;
        }
        Ok(page)
    }

    /// The copy is written anew, and so has its secrets masked as the page has.
    fn copy_json(&self, case: &Case, report: &Report) -> Result<String, Error> {
        let (file_name, json) = own_file(case, "json");
        let text = report.render(Format::Json, &RenderOptions::default());
        let path = self.out.join(OWN_FOLDER).join(&file_name);
        if !(path.is_file() && fs::read(&path).is_ok_and(|copy| copy == text.as_bytes())) {
            self.write(&file_name, &text)?;
        }
        Ok(json)
    }

    fn write(&self, file_name: &str, content: &str) -> Result<(), Error> {
        let folder = self.out.join(OWN_FOLDER);
        fs::create_dir_all(&folder).map_err(|source| Error::Output {
            path: folder.clone(),
            source,
        })?;
        store::regular_output(folder.join(file_name), self.replace)?.write(content)
    }
}

fn read(path: &Path) -> Result<Report, Unlisted> {
    let mut text = String::new();
    File::open(path)
        .and_then(|file| DecodeReaderBytes::new(file).read_to_string(&mut text))
        .map_err(|error| Unlisted::damaged(path, error))?;
    Report::from_json(&text).map_err(|error| Unlisted::damaged(path, error))
}

/// The name of a case's file in [`OWN_FOLDER`], and the link to it.
fn own_file(case: &Case, extension: &str) -> (String, String) {
    let file_name = format!("{}.{extension}", names::as_file_name(&case.name));
    let address = format!("{OWN_FOLDER}/{}", link(&file_name));
    (file_name, address)
}

/// For the page that the index links to as `page`.
fn options(case: &Case, page: &str) -> RenderOptions {
    let mut options = case.render_options();
    let upwards = "../".repeat(page.matches('/').count());
    options.index = options.index.map(|index| upwards + &index);
    options
}

/// Whether the file is the page that these would give.
fn shows(page: &Path, report: &Report, options: &RenderOptions) -> bool {
    let mut head = Vec::new();
    let read = |file: File| file.take(input::HEAD_BYTES as u64).read_to_end(&mut head);
    page.is_file()
        && File::open(page).and_then(read).is_ok()
        && String::from_utf8_lossy(&head).contains(&render::page_digest(report, options))
}
