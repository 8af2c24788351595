//! Reads a list page by page into a temporary file, in the form that `kubectl get -o json` prints.

use std::cell::Cell;
use std::io::{self, BufWriter, Write};

use http::StatusCode;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tempfile::SpooledTempFile;

use super::api::{Api, Keep, Miss};
use super::kinds::Kind;
use super::targets::Targets;
use super::trim::trim;

const PAGE_ITEMS: usize = 500;
/// A page that is too large is asked for again with so many times fewer items.
const PAGE_DIVISOR: usize = 10;
/// How often a list is begun again because its `continue` token has expired.
const RESTARTS: u32 = 2;
/// Of all lists together, as they are stored.
const TOTAL_BYTES: usize = 2 << 30;
const IN_MEMORY_BYTES: usize = 4 << 20;
/// An analysis holds a whole document in memory, so a longer list goes on in another.
const DOCUMENT_BYTES: usize = 32 << 20;
const OPENING: &str = "{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"List\",\n  \"items\": [";
const CLOSING: &str = "\n  ]\n}\n";

#[derive(Debug, thiserror::Error)]
pub(super) enum Unlisted {
    #[error(transparent)]
    Miss(#[from] Miss),
    #[error(transparent)]
    Disk(#[from] io::Error),
}

#[derive(Deserialize)]
pub(super) struct Page {
    #[serde(default)]
    metadata: PageMetadata,
    /// It may be null, but a reply without it is no list.
    #[serde(deserialize_with = "Option::deserialize")]
    items: Option<Vec<Box<RawValue>>>,
}

#[derive(Default, Deserialize)]
struct PageMetadata {
    #[serde(rename = "continue")]
    next: Option<String>,
}

impl Page {
    pub(super) async fn get(api: &Api, path: &str) -> Result<Self, Miss> {
        let reply = api.get(path, Keep::All).await?;
        serde_json::from_slice(&reply.body).map_err(|_| Miss::Malformed("it is no list"))
    }

    /// One at a time, since a parsed object takes many times its text.
    pub(super) fn objects(&self) -> impl Iterator<Item = Result<Value, Miss>> {
        self.items.iter().flatten().map(|item| {
            let object = serde_json::from_str(item.get()).ok();
            object
                .filter(Value::is_object)
                .ok_or(Miss::Malformed("an item is no object"))
        })
    }
}

/// A whole list.
pub(super) struct Listed {
    /// `None` if it is empty.
    pub(super) text: Option<SpooledTempFile>,
    pub(super) seen: Targets,
}

pub(super) struct Lister<'a> {
    api: &'a Api,
    stored_bytes: Cell<usize>,
}

impl<'a> Lister<'a> {
    pub(super) fn new(api: &'a Api) -> Self {
        Self {
            api,
            stored_bytes: Cell::new(0),
        }
    }

    pub(super) async fn list(
        &self,
        kind: &Kind,
        namespace: Option<&str>,
        is_wanted: impl Fn(&Value) -> bool,
    ) -> Result<Listed, Unlisted> {
        let mut restarts = 0;
        loop {
            let (mut text, mut seen) = (ListText::new(), Targets::default());
            let store = |mut object: Value| {
                if !is_wanted(&object) {
                    return Ok(());
                }
                seen.see(kind, &object);
                if let Value::Object(fields) = &mut object {
                    trim(kind, fields);
                }
                let added = text.add(&object)?;
                self.stored_bytes.update(|bytes| bytes + added);
                match self.stored_bytes.get() {
                    ..=TOTAL_BYTES => Ok(()),
                    _ => Err(Miss::TooLarge(TOTAL_BYTES).into()),
                }
            };
            let Err(failure) = self.read_pages(kind, namespace, store).await else {
                let text = text.finish()?;
                return Ok(Listed { text, seen });
            };
            self.stored_bytes.update(|bytes| bytes - text.bytes);
            match failure {
                Unlisted::Miss(miss) if miss.is(StatusCode::GONE) && restarts < RESTARTS => {
                    restarts += 1;
                }
                failure => return Err(failure),
            }
        }
    }

    async fn read_pages(
        &self,
        kind: &Kind,
        namespace: Option<&str>,
        mut store: impl FnMut(Value) -> Result<(), Unlisted>,
    ) -> Result<(), Unlisted> {
        let (mut limit, mut token) = (PAGE_ITEMS, None::<String>);
        loop {
            let mut path = kind.path(namespace, limit);
            if let Some(token) = &token {
                path += &format!("&continue={}", utf8_percent_encode(token, NON_ALPHANUMERIC));
            }
            let page = match Page::get(self.api, &path).await {
                Err(Miss::TooLarge(_)) if limit >= PAGE_DIVISOR => {
                    limit /= PAGE_DIVISOR;
                    continue;
                }
                page => page?,
            };
            for object in page.objects() {
                store(object?)?;
            }
            match page.metadata.next.filter(|next| !next.is_empty()) {
                None => return Ok(()),
                next if next == token => return Err(Miss::Malformed("a page repeats").into()),
                next => token = next,
            }
        }
    }
}

struct ListText {
    file: BufWriter<SpooledTempFile>,
    bytes: usize,
    /// Where the open document began.
    document_start: usize,
}

impl ListText {
    fn new() -> Self {
        Self {
            file: BufWriter::new(SpooledTempFile::new(IN_MEMORY_BYTES)),
            bytes: 0,
            document_start: 0,
        }
    }

    /// Returns by how many bytes it grew.
    fn add(&mut self, object: &Value) -> io::Result<usize> {
        if self.bytes == 0 {
            self.file.write_all(OPENING.as_bytes())?;
        } else if self.bytes - self.document_start > DOCUMENT_BYTES {
            write!(self.file, "{CLOSING}{OPENING}")?;
            self.document_start = self.bytes;
        } else {
            self.file.write_all(b",")?;
        }
        let item = format!("\n{}", whydown::redact(&format!("{object:#}"))).replace('\n', "\n    ");
        self.file.write_all(item.as_bytes())?;
        self.bytes += item.len();
        Ok(item.len())
    }

    fn finish(mut self) -> io::Result<Option<SpooledTempFile>> {
        if self.bytes == 0 {
            return Ok(None);
        }
        self.file.write_all(CLOSING.as_bytes())?;
        Ok(Some(self.file.into_inner().map_err(|it| it.into_error())?))
    }
}
