//! Refuses, at once and by cause, the files that are known to be costly to compile.

use wasmparser::{BinaryReaderError, ComponentInstance, FunctionBody, Payload};

/// A Python plugin, with its interpreter, is 18 MB and has 20,000 functions.
pub(crate) const MAX_FILE_BYTES: usize = 128 << 20;
const MAX_CODE_BYTES: usize = 32 << 20;
const MAX_FUNCTIONS: usize = 200_000;
/// The compiler's cost grows faster than a function's size.
const MAX_FUNCTION_BYTES: usize = 1 << 20;
/// The compiler keeps each local's value for each block, so a small function can take gigabytes.
const MAX_LOCALS_TIMES_BYTES: u64 = 1 << 27;
/// Inner components are expanded in place, so instantiating one twice at each level doubles the work.
const MAX_INNER_INSTANCES: usize = 16;

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum Excess {
    #[error("more than {MAX_FUNCTIONS} functions")]
    Functions,
    #[error("more than {} MiB of code", MAX_CODE_BYTES >> 20)]
    Code,
    #[error("a function of more than {} MiB", MAX_FUNCTION_BYTES >> 20)]
    FunctionSize,
    #[error("a long function with very many locals")]
    Locals,
    #[error("more than {MAX_INNER_INSTANCES} instances of inner components")]
    InnerInstances,
}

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

    pub(crate) fn check(&self) -> Result<(), Excess> {
        if self.functions > MAX_FUNCTIONS {
            Err(Excess::Functions)
        } else if self.code_bytes > MAX_CODE_BYTES {
            Err(Excess::Code)
        } else if self.largest_function > MAX_FUNCTION_BYTES {
            Err(Excess::FunctionSize)
        } else if self.most_locals_times_bytes > MAX_LOCALS_TIMES_BYTES {
            Err(Excess::Locals)
        } else if self.inner_instances > MAX_INNER_INSTANCES {
            Err(Excess::InnerInstances)
        } else {
            Ok(())
        }
    }
}
