//! The names of the fields that whydown itself gives to events. Events files store them, so they are frozen.

/// A resource that was read from a printout: `row` or `description`.
pub(crate) const PARTIAL: &str = "partial";
/// A resource's `resourceVersion`.
pub(crate) const VERSION: &str = "version";
/// A resource that was written to be applied, and did not come from a cluster.
pub(crate) const MANIFEST: &str = "manifest";
/// A resource of which the evidence holds a better form.
pub(crate) const SUPERSEDED: &str = "superseded";
/// A partial resource whose line has a time of its own, and not only that of a line before it.
pub(crate) const DATED: &str = "dated";
/// A partial resource whose lines were decoded from a string, and so all stand at one line.
pub(crate) const ONE_LINE: &str = "one-line";
/// The seconds from a partial Event's last and first occurrence until it was printed.
pub(crate) const AGE: &str = "age";
pub(crate) const FIRST_AGE: &str = "first-age";
/// A log record that is also a partial resource of this kind.
pub(crate) const READ_AS: &str = "read-as";
