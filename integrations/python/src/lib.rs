//! `whydown._native`: the library's calls, with reports as JSON text. `_native.pyi` has their types, and all that can
//! be said in Python is said there.

mod analyzer;
mod attend;
mod error;
mod reports;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::analyzer::{Analyzer, serve_compiler};
    #[pymodule_export]
    use crate::reports::{
        anonymized, case_files, case_name, failure, index, is_own, is_temporary, load, render,
        sanitize,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
