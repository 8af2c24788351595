//! Makes the client, which may run a credential plugin, and words its failures without the credentials.

use std::io::{self, IsTerminal};
use std::time::Duration;

use http::HeaderValue;
use kube::client::AuthError;
use kube::config::{AuthInfo, ExecInteractiveMode};
use kube::{Client, Config};
use rustls::AlertDescription;

use super::old_certificates;

/// Of what a failed plugin wrote to standard error. Its standard output is where a token would be.
const QUOTED_LINES: usize = 3;

#[derive(Debug, thiserror::Error)]
pub(super) enum BadCredentials {
    #[error("cannot run the credential plugin `{program}`: {source}{hint}")]
    PluginMissing {
        program: String,
        source: io::Error,
        hint: String,
    },
    #[error("the credential plugin `{program}` failed ({status}){said}")]
    PluginFailed {
        program: String,
        status: std::process::ExitStatus,
        said: String,
    },
    #[error("the credential plugin `{0}` printed no valid ExecCredential")]
    PluginOutput(String),
    #[error("the credential plugin `{0}` did not finish within --max-collect-time")]
    PluginHangs(String),
    #[error("the token has a line end or another character that HTTP does not allow")]
    Token,
    #[error(
        "the kubeconfig's certificate authority, client certificate or key cannot be used: {0}"
    )]
    Tls(String),
    #[error("the server refuses the client certificate, or the lack of one ({0:?})")]
    Refused(AlertDescription),
    #[error("the proxy's address does not begin with http://, https:// or socks5://")]
    Proxy,
    #[error("the kubeconfig's credentials cannot be used: {0}")]
    Other(String),
}

impl BadCredentials {
    /// Where a server ends the handshake over who calls. A proxy in front of the API does that in place of a 401.
    pub(super) fn in_handshake(mut cause: &(dyn std::error::Error + 'static)) -> Option<Self> {
        use AlertDescription as Alert;
        while let Some(inner) = cause.downcast_ref().and_then(io::Error::get_ref) {
            cause = inner;
        }
        match cause.downcast_ref()? {
            rustls::Error::AlertReceived(
                alert @ (Alert::BadCertificate
                | Alert::CertificateExpired
                | Alert::CertificateRequired
                | Alert::CertificateRevoked
                | Alert::DecryptError
                | Alert::UnknownCA),
            ) => Some(Self::Refused(*alert)),
            _ => None,
        }
    }

    pub(super) fn of(error: kube::Error, user: &AuthInfo) -> Self {
        use kube::client::RustlsTlsError::InvalidIdentityPem;
        match error {
            kube::Error::Auth(AuthError::AuthExecStart(source)) => {
                let hint = user.exec.as_ref().and_then(|it| it.install_hint.as_deref());
                Self::PluginMissing {
                    program: plugin(user),
                    source,
                    hint: last_lines(hint.unwrap_or_default()),
                }
            }
            kube::Error::Auth(AuthError::AuthExecRun { cmd, out }) => Self::PluginFailed {
                program: cmd,
                status: out.status,
                said: last_lines(&String::from_utf8_lossy(&out.stderr)),
            },
            kube::Error::Auth(AuthError::AuthExecParse(_) | AuthError::ExecPluginFailed) => {
                Self::PluginOutput(plugin(user))
            }
            kube::Error::RustlsTls(InvalidIdentityPem(_)) => Self::Tls("it is not PEM".into()),
            kube::Error::RustlsTls(error) => Self::Tls(error.to_string()),
            // These would quote the address, which may hold a login.
            kube::Error::ProxyProtocolUnsupported { .. }
            | kube::Error::ProxyProtocolDisabled { .. } => Self::Proxy,
            other => Self::Other(other.to_string()),
        }
    }
}

fn plugin(user: &AuthInfo) -> String {
    let program = user.exec.as_ref().and_then(|exec| exec.command.clone());
    program.unwrap_or_default()
}

/// As the end of a message. Each is masked while it is still a line.
fn last_lines(text: &str) -> String {
    let masked = whydown::redact(text);
    let lines = Vec::from_iter(masked.lines().map(str::trim).filter(|it| !it.is_empty()));
    match &lines[lines.len().saturating_sub(QUOTED_LINES)..] {
        [] => String::new(),
        last => format!(": {}", last.join(" ")),
    }
}

/// `kube` panics on any other. Serializing is the one way to see the token without depending on its wrapper's crate.
fn has_sendable_token(user: &AuthInfo) -> bool {
    let fields = serde_json::to_value(user).unwrap_or_default();
    HeaderValue::from_str(fields["token"].as_str().unwrap_or_default()).is_ok()
}

/// Someone may have to log in, which can take up to `patience`.
pub(super) async fn client(
    mut config: Config,
    patience: Duration,
) -> Result<Client, BadCredentials> {
    // `Api` does its own waiting and retrying.
    (config.connect_timeout, config.default_retry) = (None, false);
    // Standard input may be evidence, and what a plugin writes to a job's log must be masked.
    if !(io::stdin().is_terminal() && io::stderr().is_terminal())
        && let Some(exec) = &mut config.auth_info.exec
    {
        exec.interactive_mode = Some(ExecInteractiveMode::Never);
    }
    let user = config.auth_info.clone();
    if !has_sendable_token(&user) {
        return Err(BadCredentials::Token);
    }
    let building = tokio::task::spawn_blocking(|| old_certificates::client(config));
    match tokio::time::timeout(patience, building).await {
        Ok(Ok(built)) => built.map_err(|error| BadCredentials::of(error, &user)),
        Ok(Err(_panic)) => Err(BadCredentials::Token),
        Err(_elapsed) => Err(BadCredentials::PluginHangs(plugin(&user))),
    }
}
