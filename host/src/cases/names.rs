//! What an entry's reports are called.

use std::ffi::OsStr;

use sha2::{Digest, Sha256};
use xxhash_rust::xxh3::xxh3_64;

use crate::mask;

/// The name of the index's two files.
pub(super) const INDEX: &str = "index";
/// File systems allow 255, and `.html` takes five.
const NAME_BYTES: usize = 250;

/// The name of an entry's reports. That is the entry's own, unless it holds a secret, would take the index's or is
/// too long.
pub(super) fn of_entry(entry: &OsStr, salt: &str) -> String {
    let bytes = entry.as_encoded_bytes();
    let name = match (without_secrets(bytes, salt), entry.to_str()) {
        (Some(masked), _) => masked,
        (None, Some(name)) if name.trim_end_matches('_').eq_ignore_ascii_case(INDEX) => {
            format!("{name}_")
        }
        (None, Some(name)) => name.into(),
        (None, None) => {
            percent_encoding::percent_encode(bytes, percent_encoding::CONTROLS).to_string()
        }
    };
    with_suffix(&name, "")
}

/// `None` if the name holds no secret. Names that differ only in their secrets stay apart by a digest, and the salt
/// keeps those who see it from trying out passwords against it.
pub(super) fn without_secrets(name: &[u8], salt: &str) -> Option<String> {
    let text = String::from_utf8_lossy(name);
    let masked = mask::text(&text);
    if masked == text {
        return None;
    }
    let digest = Sha256::new().chain_update(salt).chain_update(name);
    let digest = &format!("{:x}", digest.finalize())[..12];
    // Without its `=` or `:`, no later masking takes the rest of the name for a secret.
    let plain = masked.replace(mask::REDACTED, "redacted");
    let plain = with_suffix(&plain.replace(is_odd, "_"), &format!("-{digest}"));
    Some(if mask::text(&plain) == plain {
        plain
    } else {
        format!("redacted-{digest}")
    })
}

/// A name that any file system takes, and that no other name gives.
pub(super) fn as_file_name(name: &str) -> String {
    if name.contains(is_odd) {
        let hash = xxh3_64(name.as_bytes());
        with_suffix(&name.replace(is_odd, "_"), &format!("-{hash:016x}"))
    } else {
        with_suffix(name, "")
    }
}

fn is_odd(letter: char) -> bool {
    !letter.is_alphanumeric() && !"-_.".contains(letter)
}

/// Cuts `name` and gives it a hash, if it would be too long with `suffix`.
pub(super) fn with_suffix(name: &str, suffix: &str) -> String {
    if name.len() + suffix.len() <= NAME_BYTES {
        return format!("{name}{suffix}");
    }
    let suffix = format!("-{:016x}{suffix}", xxh3_64(name.as_bytes()));
    let end = name.floor_char_boundary(NAME_BYTES - suffix.len());
    format!("{}{suffix}", &name[..end])
}
