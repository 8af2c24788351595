//! A plugin's memory is limited, and the objects that it cites count too.

use std::cell::Cell;
use std::rc::Rc;

/// Counts the bytes that one purpose has in use.
#[derive(Default)]
pub struct Allowance(Rc<Cell<usize>>);

/// Bytes that are given back when it is dropped.
pub struct Share {
    used: Rc<Cell<usize>>,
    bytes: usize,
}

impl Allowance {
    /// `None` if more than `limit` would then be in use.
    #[must_use]
    pub fn take(&self, bytes: usize, limit: usize) -> Option<Share> {
        let total = self.0.get() + bytes;
        (total <= limit).then(|| {
            self.0.set(total);
            let used = self.0.clone();
            Share { used, bytes }
        })
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.used.set(self.used.get() - self.bytes);
    }
}
