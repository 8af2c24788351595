//! Finds the server and the credentials by kubectl's rules, where those of the `kube` crate differ.

use std::net::IpAddr;
use std::path::PathBuf;

use kube::Config;
use kube::config::{AuthInfo, InClusterError, KubeConfigOptions, Kubeconfig, KubeconfigError};

use super::args::Access;

const NAMED_CONTEXTS: usize = 10;

/// None of these quotes a kubeconfig's text, in which any line may be a key.
#[derive(Debug, thiserror::Error)]
pub(super) enum Unusable {
    #[error("there is no kubeconfig at {0}; name one with --kubeconfig or $KUBECONFIG")]
    Missing(String),
    #[error("cannot read {}: {source}", .path.display())]
    File {
        path: PathBuf,
        source: std::io::Error,
    },
    #[error("{} is not a valid kubeconfig{}", .path.display(), .line.map(|line| format!(": see line {line}")).unwrap_or_default())]
    Malformed { path: PathBuf, line: Option<u64> },
    #[error("the kubeconfig has no current context; choose one with --context. It has: {0}")]
    NoCurrentContext(String),
    #[error("the kubeconfig has no context `{name}`. It has: {known}")]
    NoSuchContext { name: String, known: String },
    #[error("the kubeconfig has no user `{0}`")]
    NoSuchUser(String),
    #[error("the kubeconfig's server is no http or https address")]
    Server,
    #[error("the kubeconfig cannot be used: {0}")]
    Other(#[from] KubeconfigError),
    #[error("there is no kubeconfig, and this pod's service account cannot be used: {0}")]
    InCluster(#[from] InClusterError),
}

pub(super) struct Chosen {
    pub(super) config: Config,
    /// `None` for a pod's service account.
    pub(super) context: Option<String>,
}

pub(super) async fn choose(access: &Access) -> Result<Chosen, Unusable> {
    let is_in_a_pod = std::env::var_os("KUBERNETES_SERVICE_HOST").is_some();
    let mut chosen = match merged(access) {
        Err(Unusable::Missing(_)) if is_in_a_pod && access.context.is_none() => Chosen {
            config: Config::incluster()?,
            context: None,
        },
        kubeconfig => from_context(kubeconfig?, access).await?,
    };
    let Config {
        auth_info: user,
        accept_invalid_certs,
        ..
    } = &mut chosen.config;
    *accept_invalid_certs |= access.insecure_skip_tls_verify;
    if access.impersonate.is_some() {
        user.impersonate.clone_from(&access.impersonate);
        user.impersonate_groups = Some(access.impersonate_groups.clone());
    }
    // `kube` would send the line end that an editor leaves.
    if let Some(path) = user.token_file.take().map(PathBuf::from) {
        let token =
            std::fs::read_to_string(&path).map_err(|source| Unusable::File { path, source })?;
        user.token = Some(token.trim().to_owned().into());
    }
    Ok(chosen)
}

/// The file of the flag must be there. Of those in `$KUBECONFIG`, any may be missing, and the first to set a value wins.
fn merged(access: &Access) -> Result<Kubeconfig, Unusable> {
    if let Some(path) = &access.kubeconfig {
        return read(path.clone());
    }
    let paths = match std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
        Some(list) => Vec::from_iter(std::env::split_paths(&list)),
        None => vec![
            std::env::home_dir()
                .unwrap_or_default()
                .join(".kube/config"),
        ],
    };
    if !paths.iter().any(|path| path.exists()) {
        let paths = Vec::from_iter(paths.iter().map(|path| path.display().to_string()));
        return Err(Unusable::Missing(paths.join(" or ")));
    }
    let mut present = paths.into_iter().filter(|path| path.exists());
    present.try_fold(Kubeconfig::default(), |all, path| {
        Ok(all.merge(read(path)?)?)
    })
}

fn read(path: PathBuf) -> Result<Kubeconfig, Unusable> {
    let mut kubeconfig = Kubeconfig::read_from(&path).map_err(|error| match error {
        KubeconfigError::ReadConfig(source, path) => Unusable::File { path, source },
        KubeconfigError::Parse(error) => Unusable::Malformed {
            path,
            line: error.location().map(|place| place.line()),
        },
        other => other.into(),
    })?;
    kubeconfig.current_context.take_if(|name| name.is_empty());
    Ok(kubeconfig)
}

async fn from_context(mut kubeconfig: Kubeconfig, access: &Access) -> Result<Chosen, Unusable> {
    let name = access.context.clone().or(kubeconfig.current_context.take());
    let name = name.ok_or_else(|| Unusable::NoCurrentContext(contexts(&kubeconfig)))?;
    let named = kubeconfig.contexts.iter().find(|it| it.name == name);
    let Some(context) = named.and_then(|it| it.context.clone()) else {
        let known = contexts(&kubeconfig);
        return Err(Unusable::NoSuchContext { name, known });
    };
    if let Some(user) = &access.user
        && kubeconfig.auth_infos.iter().all(|it| it.name != *user)
    {
        return Err(Unusable::NoSuchUser(user.clone()));
    }
    let mut clusters = kubeconfig.clusters.iter_mut();
    let cluster = clusters.find(|it| it.name == context.cluster);
    let mut names_a_proxy = false;
    if let Some(cluster) = cluster.and_then(|it| it.cluster.as_mut()) {
        names_a_proxy = cluster.proxy_url.is_some();
        if let Some(server) = cluster.server.as_mut().filter(|it| !it.contains("://")) {
            server.insert_str(0, "https://");
        }
    }

    let options = KubeConfigOptions {
        context: Some(name.clone()),
        user: access.user.clone(),
        cluster: None,
    };
    let mut config = Config::from_custom_kubeconfig(kubeconfig, &options).await?;
    let is_plain = match config.cluster_url.scheme_str() {
        Some("http") => true,
        Some("https") => false,
        _ => return Err(Unusable::Server),
    };
    let is_local = config.cluster_url.host().is_some_and(is_loopback);
    // `$HTTPS_PROXY` is for neither.
    if !names_a_proxy && (is_local || is_plain) {
        config.proxy_url = None;
    }
    // Credentials never cross a network unencrypted.
    if is_plain && !is_local {
        config.auth_info = AuthInfo::default();
    }
    Ok(Chosen {
        config,
        context: Some(name),
    })
}

fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.is_loopback())
}

fn contexts(kubeconfig: &Kubeconfig) -> String {
    let names = Vec::from_iter(kubeconfig.contexts.iter().map(|it| it.name.as_str()));
    match names.len() {
        0 => "none".into(),
        count => super::gaps::some_of(&names, NAMED_CONTEXTS, count),
    }
}
