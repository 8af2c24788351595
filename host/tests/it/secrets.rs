//! Plants each kind of secret on a line that becomes evidence, and finds it in nothing that the binary prints.

use crate::common::{Finished, Workspace};
use base64::Engine;

/// Every planted secret holds this, in some case or encoding.
const MARK: &str = "fake";

/// Makes each failed step a finding of its own, and copies the line's last word into the title.
const PACK: &str = r"
format: 1
name: planted
version: 1.0.0
summary: Quotes every failed step
rules:
  - name: in-journal
    title: Step {step} failed at {word}
    severity: error
    match:
      - regex: 'deployment step (?<step>\d+) failed: .*?(?<word>[\w-]+)\W*$'
    subjects: [step]
    meaning: A step failed.
    next_steps: [Read its log.]
  - name: in-json
    title: Step {step} failed at {word}
    severity: error
    match:
      - regex: 'installation step (?<step>\d+) failed: .*?(?<word>[\w-]+)\W*$'
    subjects: [step]
    meaning: A step failed.
    next_steps: [Read its log.]
";

fn base64(plain: &str) -> String {
    base64::engine::general_purpose::STANDARD.encode(plain)
}

/// `¦` breaks up the prefixes that would set off a scanner for leaked credentials.
fn secrets() -> Vec<String> {
    let auth = base64("fake:fake-registry");
    let config = format!(r#"{{"auths":{{"r.example":{{"auth":"{auth}"}}}}}}"#);
    let key =
        r"-----BEGIN EC PRIVATE¦ KEY-----\nFAKEfakeFAKEfakeFAKEfake\n-----END EC PRIVATE KEY-----";
    [
        &format!("pullSecret: '{config}'"),
        &format!("config {}", config.replace('"', "\\\"")),
        &format!("data:,%7B%22auths%22%3A%7B%22r%22%3A%7B%22auth%22%3A%22{auth}%22%7D%7D%7D"),
        &format!("data:text/plain;base64,{}", base64(&config)),
        r#"Login to the console with user: "kubeadmin", and password: "FAKE2-fake3-FAKE4-fake5""#,
        "Authorization: Bearer fake-bearer",
        "ey¦JhbGciOiJub25lIn0.eyJzdWIiOiJ4In0.FAKEfake",
        "sha256~FAKEfakeFAKEfakeFAKEfake",
        "kubeadm join --token fake00.fakefakefake0000 --certificate-key fake0000",
        "K100123456789abcdef::server:fake-k3s",
        "gh¦p_FAKEfakeFAKEfake0000",
        key,
        &format!(
            "client-key-data: {}",
            base64(&key.replace('¦', "").replace(r"\n", "\n"))
        ),
        "AK¦IAFAKEFAKEFAKEFAKE aws_secret_access_key=fake-aws",
        r#"{"aadClientSecret":"fake-azure"}"#,
        "http://bob:fake-proxy@proxy.example:3128",
        "https://s.example/a.iso?sig=fake-signature",
        "GOVC_PASSWORD='two fake-words'",
        r#""level=error password=""fake-csv"" x""#,
        "{&quot;password&quot;:&quot;fake-page&quot;}",
        "https://s.example/?a=1&amp;sig=fake-link",
        "{“password”: “fake-quotes”}",
        r#"{"value":"fake-first","name":"DB_PASSWORD"}"#,
        r#"{"key":"password","value":{"stringValue":"fake-otlp"}}"#,
        "{Name:DB_PASSWORD Value:fake-variable ValueFrom:nil}",
        "Env:[{DB_PASSWORD fake-list nil}]",
        "map[X-Auth-Token:[fake-header]]",
        r#"map["apiVersion":"v1" "data":map["db":"fake-object"] "kind":"Secret"]"#,
        "ETCDCTL_USER=root:fake-etcd",
        "psk=fake-shared",
        "mysql -uroot -pfake-mysql",
        "htpasswd -b users bob fake-apache",
        r#"["redis-cli","-a","fake-redis"]"#,
        "kubectl create secret generic s --from-literal=dsn=fake-literal",
        "echo root:fake-login | chpasswd",
        "bob:fake-bare@db.example:5432",
    ]
    .map(|secret| secret.replace('¦', ""))
    .into()
}

fn planted() -> Workspace {
    planted_with(&secrets())
}

fn planted_with(secrets: &[String]) -> Workspace {
    let mut log = String::new();
    for (step, secret) in secrets.iter().enumerate() {
        let message = format!("deployment step {step} failed: {secret}");
        let json = serde_json::json!({ "level": "error", "ts": "2024-03-08T14:00:01Z", "msg": message, "token": MARK });
        log += &format!("Mar 08 14:00:00 m0 deploy[7]: {message}\n");
        log += &format!(
            "{}\n",
            json.to_string().replace("deployment", "installation")
        );
    }
    let workspace = Workspace::new();
    workspace
        .write("input/deploy.log", log)
        .write("planted.yaml", PACK);
    workspace
}

#[track_caller]
fn assert_masked(Finished { stdout, stderr, .. }: &Finished) {
    // The mark as it stands, and as the base64 of the auth value, the configuration and the key begin.
    let traces = [MARK, "zmfrztpm", "eyjhdxrocy", "ls0tls1crudjt"];
    for line in stdout.lines().chain(stderr.lines()) {
        let lowercase = line.to_lowercase();
        assert!(
            !traces.iter().any(|trace| lowercase.contains(trace)),
            "a secret was printed: {line}"
        );
    }
    assert!(
        stdout.contains("redacted") || stderr.contains("redacted"),
        "nothing was quoted: {stdout}{stderr}"
    );
}

#[test]
fn no_report_format_holds_a_secret() {
    // Few enough that each is a finding of its own.
    secrets().chunks(18).for_each(assert_no_format_holds);
}

fn assert_no_format_holds(secrets: &[String]) {
    let workspace = planted_with(secrets);
    let report = workspace.analyze(&["input", "--plugins", "planted.yaml", "--only", "planted"]);
    assert_eq!(
        report.findings.len(),
        2 * secrets.len(),
        "every planted line is evidence"
    );
    for format in ["text", "json", "jsonl", "markdown", "html", "junit"] {
        assert_masked(&workspace.run(&[
            "analyze",
            "input",
            "--plugins",
            "planted.yaml",
            "-v",
            "--format",
            format,
        ]));
    }
}

#[test]
fn a_trace_holds_no_secret() {
    let run = planted().run(&[
        "analyze",
        "input",
        "--plugins",
        "planted.yaml",
        "--trace",
        "planted",
    ]);
    assert_masked(&Finished {
        stdout: String::new(),
        ..run
    });
}

#[test]
fn events_hold_no_secret_and_give_the_same_evidence() {
    let workspace = planted();
    workspace.write(
        "input/secret.yaml",
        "apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\nstringData:\n  dsn: fake\n",
    );
    workspace.write(
        "input/pod.json",
        r#"{"apiVersion":"v1","kind":"Pod","metadata":{"name":"p"},
            "spec":{"containers":[{"env":[{"name":"DB_PASSWORD","value":"fake"}]}]}}"#,
    );
    workspace.write(
        "input/pod.yaml",
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: q\nspec:\n  containers:\n  \
         - args:\n    - -pfake\n    command:\n    - mysql\n    env:\n    - value: fake\n      name: API_TOKEN\n",
    );
    workspace.write(
        "input/key.pem",
        [
            "-----BEGIN PRIVATE",
            " KEY-----\nFAKEfake\nfake\n-----END PRIVATE KEY-----\n",
        ]
        .concat(),
    );
    let events = workspace.run(&["events", "input"]);
    assert_masked(&events);

    workspace.write("events.jsonl", events.stdout);
    let cited = |path| {
        let report = workspace.analyze(&[path, "--plugins", "planted.yaml", "--only", "planted"]);
        let evidence = report
            .findings
            .into_iter()
            .flat_map(|finding| finding.evidence);
        evidence
            .map(|quote| (quote.line, quote.text))
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(cited("events.jsonl"), cited("input"));
}

#[test]
fn an_error_holds_no_secret() {
    let workspace = planted();
    workspace.write(
        "broken.yaml",
        PACK.replace("severity: error", "severity: https://bob:fake@h.example"),
    );
    for arguments in [
        &["analyze", "https://bob:fake@h.example/bundle.tar.gz"][..],
        &["analyze", "logs/token=fake/a.log"],
        &["analyze", "input", "--since", "mysql -pfake"],
        &["plugin", "test", "broken.yaml"],
        &["analyze", "input", "--plugins", "broken.yaml"],
        &["analyze", "input", "--since", "https://bob:fake@h.example"],
    ] {
        let run = workspace.run(arguments);
        assert_ne!(run.status, 0, "{run:?}");
        assert_masked(&run);
    }
}

#[test]
fn events_hide_a_secret_that_only_a_neighbouring_line_marks() {
    let fragments = [
        "Our pod has\n  env:\n  - name: DB_PASSWORD\n    value: planted-value-1\nand fails\n",
        "Containers:\n  db:\n    Command:\n      redis-cli\n    Args:\n      -a\n      planted-value-4\n    State:  Running\n",
        "Mar 08 14:00:00 m0 sh[7]: - name: API_TOKEN\nMar 08 14:00:00 m0 sh[7]:   value: planted-value-5\n",
        "We set\npassword: |\n  planted-value-2\nand it fails\n",
        "{\n  \"apiVersion\": \"v1\",\n  \"data\": {\n    \"x\": \"planted-value-3\"\n  },\n  \"kind\": \"Secret\",\n  \"meta",
    ];
    for fragment in fragments {
        let run =
            crate::common::Workspace::new().run_with_stdin(&["events", "-"], fragment.as_bytes());
        assert!(
            run.stdout.contains("<redacted>") && !run.stdout.contains("planted-value"),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn a_secret_is_masked_wherever_a_pack_cuts_it() {
    let space = Workspace::new();
    let rule =
        "{ name: all, title: 'Saw {rest}', match: [{ regex: 'deployment said (?<rest>.*)' }] }";
    space.write(
        "cut.yaml",
        format!("format: 1\nname: cut\nrules: [{rule}]\n"),
    );
    let line = format!(
        "deployment said {} https://ci:{MARK}{{Q7w9E8r6T5y4U3i2O1p0}}@proxy\n",
        "x".repeat(232)
    );
    let run = space.write("a.log", line).run(&[
        "analyze",
        "a.log",
        "--plugins",
        "cut.yaml",
        "--format",
        "json",
    ]);
    assert!(run.stdout.contains("Saw xxx"), "{run:#?}");
    assert_masked(&run);
}

#[test]
fn a_listed_secret_of_any_type_is_masked() {
    let item = format!(
        r#"{{"metadata":{{"name":"a"}},"data":{{"value":"{MARK}Zm9vYmFy"}},"type":"example.test/own"}}"#
    );
    let yaml = format!(
        "apiVersion: v1\nkind: SecretList\nitems:\n- data:\n    value: {MARK}Zm9vYmFy\n  metadata:\n    name: a\n"
    );
    for list in [
        format!(r#"{{"kind":"SecretList","apiVersion":"v1","items":[{item}]}}"#),
        yaml,
    ] {
        let run = Workspace::new().run_with_stdin(&["events", "-"], list.as_bytes());
        assert!(run.stdout.contains(r#""kind":"Secret""#), "{run:#?}");
        assert_masked(&run);
    }
}

#[test]
fn a_secret_in_a_path_is_masked_and_the_rest_of_the_path_is_kept() {
    let space = Workspace::new();
    space.write("planted.yaml", PACK);
    let paths = [
        ("token=fake-1/m0/a.log", "token=<redacted>/m0/a.log"),
        (
            "bob:fake-2@h.example/b.log",
            "bob:<redacted>@h.example/b.log",
        ),
        ("case-FAKE2-fake3-FAKE4-fake5.log", "case-<redacted>.log"),
        ("keys/AK¦IAFAKEFAKEFAKEFAKE.log", "keys/<redacted>.log"),
    ];
    for (step, (path, _)) in paths.iter().enumerate() {
        let line = format!("deployment step {step} failed: timeout\n");
        space.write(&format!("input/{}", path.replace('¦', "")), line);
    }
    space
        .write(
            "input/password=fake-3.log.gz",
            b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b",
        )
        .write(
            "input/password=fake-4.png",
            b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        );
    let analyze = ["analyze", "input", "--plugins", "planted.yaml", "-v"];
    for format in ["text", "json", "jsonl", "markdown", "html", "junit"] {
        assert_masked(
            &space.run(&[&analyze[..], &["--format", format, "--trace", "planted"]].concat()),
        );
    }
    assert_masked(&space.run(&["events", "input"]));

    let report = space.analyze(&analyze[1..]);
    for (_, masked) in paths {
        let mut quotes = report.findings.iter().flat_map(|finding| &finding.evidence);
        assert!(
            quotes.any(|quote| quote.source.ends_with(masked)),
            "{masked}: {report:#?}"
        );
    }
}

#[test]
fn a_short_secret_is_masked_in_a_gist_when_another_field_names_it() {
    let space = Workspace::new();
    let line = r#"{"level":"error","msg":"installation step 1 failed: x","name":"DB_PASSWORD","value":"fake"}"#;
    space
        .write("planted.yaml", PACK)
        .write("a.log", format!("{line}\n"));
    assert_masked(&space.run(&[
        "analyze",
        "a.log",
        "--plugins",
        "planted.yaml",
        "--format",
        "json",
    ]));
}

#[test]
fn events_hide_a_secret_whose_name_is_in_another_window_of_the_file() {
    // Each line but a few is half of a pair, in either order, so windows end between the halves.
    let pairs = "- name: A_TOKEN\n  value: planted\n- value: planted\n  name: B_TOKEN\n";
    for padding in [0, 17, 34, 51] {
        let log = "x".repeat(padding) + "\n" + &pairs.repeat(4200);
        let run = Workspace::new().run_with_stdin(&["events", "-"], log.as_bytes());
        assert!(run.stdout.matches("<redacted>").count() >= 2 * 4200);
        assert!(
            !run.stdout.contains("planted"),
            "with {padding} bytes before"
        );
    }
}
