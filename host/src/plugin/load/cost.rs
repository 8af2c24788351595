//! Refuses files that would be costly to compile. The compiler itself can be neither limited nor interrupted.

use wasmparser::{BinaryReaderError, ComponentInstance, FunctionBody, Payload};

/// A Python plugin, with its interpreter, is 18 MB and has 20,000 functions.
pub(crate) const MAX_FILE_BYTES: u64 = 128 << 20;
const MAX_CODE_BYTES: usize = 32 << 20;
const MAX_FUNCTIONS: usize = 200_000;
/// The compiler's cost grows faster than a function's size.
const MAX_FUNCTION_BYTES: usize = 1 << 20;
/// The compiler keeps each local's value for each block, so a small function can take gigabytes.
const MAX_LOCALS_TIMES_BYTES: u64 = 1 << 27;
/// Inner components are expanded in place, so instantiating one twice at each level doubles the work.
const MAX_INNER_INSTANCES: usize = 16;

#[derive(Default)]
pub(crate) struct Cost {
    functions: usize,
    code_bytes: usize,
    largest_function: usize,
    most_locals_times_bytes: u64,
    inner_instances: usize,
}

impl Cost {
    pub(crate) fn add(&mut self, payload: &Payload<'_>) -> Result<(), BinaryReaderError> {
        match payload {
            Payload::CodeSectionEntry(body) => self.add_function(body)?,
            Payload::ComponentInstanceSection(section) => {
                for instance in section.clone() {
                    self.inner_instances +=
                        usize::from(matches!(instance?, ComponentInstance::Instantiate { .. }));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn add_function(&mut self, body: &FunctionBody<'_>) -> Result<(), BinaryReaderError> {
        let bytes = body.as_bytes().len();
        let groups = body.get_locals_reader()?.into_iter();
        let locals: u64 = groups
            .map(|group| group.map(|(count, _)| u64::from(count)))
            .sum::<Result<_, _>>()?;
        self.functions += 1;
        self.code_bytes += bytes;
        self.largest_function = self.largest_function.max(bytes);
        self.most_locals_times_bytes = self
            .most_locals_times_bytes
            .max(locals.saturating_mul(bytes as u64));
        Ok(())
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let excess = if self.functions > MAX_FUNCTIONS {
            format!("more than {MAX_FUNCTIONS} functions")
        } else if self.code_bytes > MAX_CODE_BYTES {
            format!("more than {} MiB of code", MAX_CODE_BYTES >> 20)
        } else if self.largest_function > MAX_FUNCTION_BYTES {
            format!("a function of more than {} MiB", MAX_FUNCTION_BYTES >> 20)
        } else if self.most_locals_times_bytes > MAX_LOCALS_TIMES_BYTES {
            "a long function with very many locals".into()
        } else if self.inner_instances > MAX_INNER_INSTANCES {
            format!("more than {MAX_INNER_INSTANCES} instances of inner components")
        } else {
            return Ok(());
        };
        Err(format!(
            "it is too costly to compile: it has {excess}; build it with optimizations, or split it"
        ))
    }
}
