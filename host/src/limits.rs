//! The bounds that keep bad input and bad plugins from exhausting the machine.

use std::time::Duration;

const MIB: usize = 1 << 20;

/// Past one of these, the file or plugin concerned is refused by name and the rest is analyzed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// How many archives and compressions may lie inside one another. A `.tar.gz` is two.
    pub nesting_depth: u32,
    /// How many times its packed size a file may unpack to, once it has passed 256 MiB.
    pub expansion_ratio: u64,
    /// How many files the input's folders may hold, and how many may be read from its archives. Archives may have
    /// four times as many members of any type. A file counts once more for each 512 bytes of its path.
    pub files: u64,
    /// The longest line, in bytes.
    pub line_bytes: usize,
    /// The largest YAML or JSON document, in bytes.
    pub document_bytes: usize,
    /// How many nodes the aliases of one YAML document may expand to. A file's documents share the allowance, and
    /// each of their bytes restores one node.
    pub yaml_aliases: usize,
    /// One plugin's memory, in bytes. The events kept for it to cite may take as much again.
    pub plugin_memory_bytes: usize,
    /// The time for one call into a plugin. A run may make any number of calls.
    pub plugin_call_time: Duration,
    /// The time for compiling one plugin.
    pub plugin_compile_time: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            nesting_depth: 12,
            expansion_ratio: 1000,
            files: 200_000,
            line_bytes: 16 * MIB,
            document_bytes: 512 * MIB,
            yaml_aliases: 100_000,
            plugin_memory_bytes: 256 * MIB,
            plugin_call_time: Duration::from_secs(10),
            plugin_compile_time: Duration::from_secs(120),
        }
    }
}

/// A size for a message.
pub(crate) fn size(bytes: usize) -> String {
    match bytes {
        _ if bytes >= MIB && bytes.is_multiple_of(MIB) => format!("{} MiB", bytes / MIB),
        _ => format!("{bytes} bytes"),
    }
}
