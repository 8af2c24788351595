//! Turns the library's errors into the exceptions of `whydown._errors`.

use pyo3::prelude::*;
use whydown::Error;

pub(crate) fn exception(python: Python<'_>, error: &Error) -> PyErr {
    instance(python, error).map_or_else(|failure| failure, PyErr::from_value)
}

fn instance<'py>(python: Python<'py>, error: &Error) -> PyResult<Bound<'py, PyAny>> {
    let errors = python.import("whydown._errors")?;
    let class = match error {
        Error::Path { path, source, .. } => {
            let arguments = (source.raw_os_error(), source.to_string(), path.as_os_str());
            return errors.call_method1("path_error", arguments);
        }
        Error::NothingReadable(_) => "NothingReadableError",
        Error::SeveralClusters(_) => "SeveralClustersError",
        Error::Configuration(_) => "ConfigurationError",
        Error::Report(_) => "ReportError",
        Error::System(_) => "ResourceError",
        _ => "Error",
    };
    errors.call_method1(class, (whydown::sanitize(&error.to_string()),))
}
