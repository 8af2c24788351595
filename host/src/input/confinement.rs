//! Keeps paths that someone else chose inside one folder.
//!
//! Nothing outside the folder is looked at, so no answer can tell what exists there. That is why links are resolved
//! here, step by step, and not by the system.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::walk::SPECIAL_FILE;
use super::{Given, Input};
use crate::Error;

/// As many as Linux follows in one path.
const MAX_LINKS: u32 = 40;

/// A folder that inputs cannot leave, for a program that takes paths from others.
///
/// ```
/// use whydown::{Confinement, Error};
///
/// let cases = Confinement::new(std::env::temp_dir())?;
/// assert!(matches!(cases.input("../etc/passwd"), Err(Error::Outside { .. })));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Confinement {
    /// Absolute, and without links.
    real: Arc<Path>,
    /// Absolute, as its owner spells it.
    named: Arc<Path>,
}

/// Why a path does not lead to something in the folder.
pub(super) enum Stray {
    Outside,
    Unreachable(io::Error),
}

impl From<io::Error> for Stray {
    fn from(error: io::Error) -> Self {
        Self::Unreachable(error)
    }
}

impl Confinement {
    /// Confines to `folder`, which may itself be reached through links.
    ///
    /// # Errors
    /// If it is not a folder that can be listed.
    pub fn new(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let confine = || {
            fs::read_dir(folder)?;
            Ok(Self {
                real: fs::canonicalize(folder)?.into(),
                named: std::path::absolute(folder)?.into(),
            })
        };
        confine().map_err(|source| Error::Path {
            path: folder.into(),
            source,
        })
    }

    /// The file, archive or folder at `path`, which reports cite from this folder on. It cannot be followed.
    ///
    /// # Errors
    /// As for [`resolve`](Self::resolve).
    pub fn input(&self, path: impl AsRef<Path>) -> Result<Input, Error> {
        Ok(Input(Given::Confined(self.clone(), self.resolve(path)?)))
    }

    /// Where `path` is, without links. A relative one starts at the folder.
    ///
    /// # Errors
    /// [`Error::Outside`] if any step of it leaves the folder, whether or not something is there. [`Error::Path`] if
    /// it is missing, or is neither a file nor a folder.
    pub fn resolve(&self, path: impl AsRef<Path>) -> Result<PathBuf, Error> {
        let path = path.as_ref();
        let readable = self.follow(path).and_then(|real| {
            let kind = real.symlink_metadata()?.file_type();
            if kind.is_file() || kind.is_dir() {
                Ok(real)
            } else {
                Err(special().into())
            }
        });
        let path = path.into();
        readable.map_err(|stray| match stray {
            Stray::Outside => Error::Outside { path },
            Stray::Unreachable(source) => Error::Path { path, source },
        })
    }

    /// What reports call `real`, which is inside.
    pub(super) fn cite<'a>(&self, real: &'a Path) -> &'a Path {
        let inside = real.strip_prefix(&self.real).unwrap_or(real);
        if inside.as_os_str().is_empty() {
            Path::new(".")
        } else {
            inside
        }
    }

    /// As [`fs::canonicalize`].
    pub(super) fn follow(&self, path: &Path) -> Result<PathBuf, Stray> {
        let mut place = self.real.to_path_buf();
        self.step_along(path, &mut place, &mut 0)?;
        Ok(place)
    }

    /// Whether there is anything at `path`, be it a link that leads out.
    pub(super) fn holds(&self, path: &Path) -> bool {
        let Some((above, name)) = path.parent().zip(path.file_name()) else {
            return false;
        };
        self.follow(above)
            .is_ok_and(|above| above.join(name).symlink_metadata().is_ok())
    }

    fn step_along(&self, path: &Path, place: &mut PathBuf, links: &mut u32) -> Result<(), Stray> {
        let mut rest = path;
        if path.is_absolute() {
            let inside = path.strip_prefix(&self.real);
            rest = inside
                .or_else(|_| path.strip_prefix(&self.named))
                .map_err(|_| Stray::Outside)?;
            *place = self.real.to_path_buf();
        }
        for step in rest.components() {
            match step {
                Component::CurDir => {}
                Component::ParentDir if **place != *self.real => {
                    place.pop();
                }
                Component::Normal(name) => {
                    place.push(name);
                    if place.symlink_metadata()?.is_symlink() {
                        *links += 1;
                        if *links > MAX_LINKS {
                            return Err(io::Error::other("its links form a loop").into());
                        }
                        let target = fs::read_link(&*place)?;
                        place.pop();
                        self.step_along(&target, place, links)?;
                    }
                }
                _ => return Err(Stray::Outside),
            }
        }
        Ok(())
    }

    /// Opens a file that was listed, unless a link or a pipe has since taken its place or that of a folder above.
    #[cfg(unix)]
    pub(super) fn open(&self, real: &Path) -> io::Result<File> {
        use rustix::fs::{Mode, OFlags, openat};

        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let mut file = File::open(&self.real)?;
        for step in self.cite(real) {
            file = openat(&file, step, flags, Mode::empty())?.into();
        }
        if file.metadata()?.is_file() {
            Ok(file)
        } else {
            Err(special())
        }
    }

    #[cfg(not(unix))]
    pub(super) fn open(&self, real: &Path) -> io::Result<File> {
        File::open(self.resolve(real).map_err(io::Error::other)?)
    }
}

fn special() -> io::Error {
    io::Error::other(format!("it is {SPECIAL_FILE}"))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_link_that_replaces_a_listed_file_or_its_folder_is_not_opened() {
        let scratch = tempfile::tempdir().unwrap();
        let at = |path: &str| scratch.path().join(path);
        for folder in ["root/case", "other"] {
            fs::create_dir_all(at(folder)).unwrap();
            fs::write(at(folder).join("a.log"), "text").unwrap();
        }
        let root = Confinement::new(at("root")).unwrap();
        let listed = root.resolve("case/a.log").unwrap();
        assert!(root.open(&listed).is_ok());

        fs::remove_file(&listed).unwrap();
        symlink(at("other/a.log"), &listed).unwrap();
        assert!(root.open(&listed).is_err());

        fs::remove_dir_all(at("root/case")).unwrap();
        symlink(at("other"), at("root/case")).unwrap();
        assert!(root.open(&listed).is_err());
    }
}
