//! The bundle while it grows: a `.tar.gz` in an unlinked file.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use flate2::Compression;
use flate2::write::GzEncoder;

const ROOT: &str = "whydown-bundle";
/// The default level takes twice as long, for a tenth less.
const LEVEL: u32 = 3;

pub(super) struct Archive(Arc<Mutex<tar::Builder<GzEncoder<File>>>>);

impl Archive {
    pub(super) fn new() -> io::Result<Self> {
        let packer = GzEncoder::new(tempfile::tempfile()?, Compression::new(LEVEL));
        Ok(Self(Arc::new(Mutex::new(tar::Builder::new(packer)))))
    }

    /// Adds the text, with its secrets masked.
    pub(super) async fn add_text(&self, path: &str, text: &str) -> io::Result<()> {
        let masked = whydown::redact(text).into_owned();
        self.add_masked(path, Cursor::new(masked)).await
    }

    /// Packs on another thread, or the requests that wait meanwhile would time out.
    pub(super) async fn add_masked(
        &self,
        path: &str,
        mut content: impl Read + Seek + Send + 'static,
    ) -> io::Result<()> {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.seek(SeekFrom::End(0))?);
        header.set_mode(0o600);
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(jiff::Timestamp::now().as_second().unsigned_abs());
        content.rewind()?;
        let (tar, path) = (Arc::clone(&self.0), format!("{ROOT}/{path}"));
        tokio::task::spawn_blocking(move || {
            let mut tar = tar.lock().unwrap_or_else(PoisonError::into_inner);
            tar.append_data(&mut header, path, content)
        })
        .await?
    }

    /// The whole bundle, to be read from its start.
    pub(super) fn finish(&self) -> io::Result<File> {
        let mut tar = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        tar.finish()?;
        tar.get_mut().try_finish()?;
        let mut file = tar.get_ref().get_ref().try_clone()?;
        file.rewind()?;
        Ok(file)
    }
}
