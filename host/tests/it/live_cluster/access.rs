//! Kubeconfigs and credentials.

use serde_json::{Value, json};

use super::api::refusal;
use super::objects::healthy;
use super::{BUNDLE, Cluster, TOKEN};
use crate::common::finish;

fn plugin(script: &str) -> Value {
    json!({"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": "/bin/sh", "args": ["-c", script]}})
}

/// It must end with status 2, say this, print no credential and write no bundle.
#[track_caller]
fn refused(cluster: &Cluster, flags: &[&str], complaint: &str) {
    let run = cluster.run(&[&["collect", "-o", BUNDLE], flags].concat());
    assert!(run.status == 2 && run.stderr.contains(complaint), "{run:?}");
    assert!(
        !run.stderr.contains(TOKEN) && !run.stderr.contains("panicked"),
        "{run:?}"
    );
    assert!(!cluster.home.path(BUNDLE).exists());
}

#[test]
fn a_token_may_come_from_a_plugin_or_a_file() {
    let cluster = Cluster::new(healthy(), |it| {
        let is_known = it.authorization == Some(format!("Bearer {TOKEN}"));
        (!is_known).then(|| refusal(401, "Unauthorized"))?
    });
    cluster.log_in(&json!({"token": "another"}));
    refused(&cluster, &[], "rejects the credentials");

    let credential = json!({"kind": "ExecCredential", "status": {"token": TOKEN}});
    cluster.home.write("token", format!("{TOKEN}\n"));
    for user in [
        plugin(&format!("echo '{credential}'")),
        json!({"tokenFile": "token"}),
    ] {
        cluster.log_in(&user);
        cluster.diagnose(&[], 0);
    }
}

#[test]
fn bad_credentials_are_named_and_never_printed() {
    let cluster = Cluster::new(healthy(), |_| None);
    let absent = json!({"exec": {"command": "./absent", "installHint": "Ask the\nplatform team."}});
    for (user, complaint) in [
        (
            plugin(&format!(
                "echo {TOKEN}; echo the session is over >&2; exit 7"
            )),
            "7): the session is over",
        ),
        (
            plugin(&format!("echo 'status: [{TOKEN}'")),
            "no valid ExecCredential",
        ),
        (absent, "Ask the platform team."),
        (json!({"token": format!("{TOKEN}\n")}), "line end"),
        (
            json!({"client-certificate-data": TOKEN, "client-key-data": TOKEN}),
            "cannot be used",
        ),
    ] {
        cluster.log_in(&user);
        refused(&cluster, &[], complaint);
    }
    assert!(cluster.api.requests().is_empty());
}

#[test]
fn a_missing_kubeconfig_context_or_namespace_is_an_error() {
    let cluster = Cluster::new(healthy(), |it| {
        it.path
            .ends_with("/shpo")
            .then(|| refusal(404, "not found"))?
    });
    refused(
        &cluster,
        &["--context", "prod"],
        "no context `prod`. It has: lab",
    );
    refused(&cluster, &["--user", "you"], "no user `you`");
    refused(&cluster, &["--kubeconfig", "absent"], "cannot read absent");
    refused(&cluster, &["-n", "shpo"], "no namespace `shpo`");
    refused(
        &cluster,
        &["-n", "../secrets"],
        "no namespace can have that name",
    );
    cluster.home.write(
        "kubeconfig",
        format!("users:\n- name: me\n  user: {{token: {TOKEN}\n"),
    );
    refused(&cluster, &[], "is not a valid kubeconfig: see line");
    std::fs::remove_file(cluster.home.path("kubeconfig")).unwrap();
    refused(&cluster, &[], "there is no kubeconfig at");
}

#[test]
fn kubeconfigs_are_merged_as_kubectl_does() {
    let cluster = Cluster::new(healthy(), |_| None);
    let first =
        json!({"current-context": "", "users": [{"name": "me", "user": {"token": "first"}}]});
    cluster.home.write("first", first.to_string());
    let proxy = Cluster::new(Vec::new(), |_| None);
    let mut command = cluster.command(&["collect", "-o", BUNDLE]);
    command.env("KUBECONFIG", "absent:first:kubeconfig");
    command.env("HTTPS_PROXY", format!("http://{}", proxy.api.address));
    assert_eq!(finish(&mut command, b"").status, 0);
    assert_eq!(
        cluster.api.requests()[0].authorization.as_deref(),
        Some("Bearer first")
    );
    assert!(proxy.api.requests().is_empty());
}

#[test]
fn the_login_of_a_proxy_that_cannot_be_used_is_not_printed() {
    let cluster = Cluster::new(healthy(), |_| None);
    let mut kubeconfig = cluster.kubeconfig(&json!({}));
    kubeconfig["clusters"][0]["cluster"]["proxy-url"] =
        format!("ftp://me:{TOKEN}@127.0.0.1:1").into();
    cluster.home.write("kubeconfig", kubeconfig.to_string());
    refused(&cluster, &[], "proxy");
}
