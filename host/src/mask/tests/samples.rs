//! Secrets, each marked `«like this»`, and lines that only look as if they held one.
//!
//! A `¦` is dropped. It breaks up the prefixes that would set off a scanner for leaked credentials.

use std::io::Write;

use base64::Engine;

const MARKED: &[&str] = &[
    "failed to open datastore k3s:«not-a-real-one»@tcp(db.example:3306)/k3s",
    "subscription-manager register --org=7 --activationkey=«not-a-real-one»",
    // Pull secrets
    r#"pullSecret: '«{"auths":{"r.example":{"auth":"ZmFrZTpGQUtF"}}}»'"#,
    "pullSecret: '«{\"auths\": {\"r.example\":»\n  «{\"auth\":»\n  «\"ZmFrZTpGQUtF\"}}}»'\nsshKey: ssh-rsa AAAA",
    "pullSecret: |\n  «{\"auths\":»\n    «{}}»\nfips: false",
    r#"{"auths":{"r.example":{"auth":"«ZmFrZTpGQUtF»","email":"a@example.com"}}}"#,
    "{\"auths\": {\"r.example\": {\"auth\":\n  \"«ZmFrZTpGQUtF»\"}}}",
    r#"msg="bad config {\"auths\":{\"r\":{\"auth\":\"«ZmFrZTpGQUtF»\"}}}" n=1"#,
    "source: data:,%7B%22auths%22%3A%7B%22r%22%3A%7B%22auth%22%3A%22«ZmFrZTpGQUtFMQ%3D%3D»%22%7D%7D%7D",
    "source: data:,password%3A%20«FAKE%20word»%0Auser%3A%20bob",
    // The kubeadmin password
    r#"level=info msg="Login to the console with user: \"kubeadmin\", and password: \"«FAKE2-fake3-FAKE4-fake5»\"""#,
    "INFO Login to the console with user: kubeadmin, password: «FAKE2-fake3-FAKE4-fake5»",
    "«FAKE2-fake3-FAKE4-fake5»",
    "+ oc login -u kubeadmin -p «fakeword» https://api.example:6443",
    // Tokens
    r#"curl -H "Authorization: Bearer «fakefake»" https://api.example"#,
    r#"{"Authorization":["Basic «ZmFrZTpGQUtF»"]}"#,
    "headers map[Authorization:[Bearer «FAKE0token»] Accept:[*/*]]",
    "rejected «ey¦JhbGciOiJub25lIn0.eyJzdWIiOiJmYWtlIn0.RkFLRQ».",
    "logged in with «sha256~FAKEfakeFAKEfake_FAKE-fake»",
    "kubeadm join 10.0.0.1:6443 --token «fake00.fakefakefake0000» --discovery-token-ca-cert-hash sha256:0a1b2c",
    "[bootstrap-token] Using token: «fake00.fakefakefake0000»",
    "created «fake00.fakefakefake0000», valid for a day",
    "--control-plane --certificate-key «fa4efa4efa4efa4efa4efa4efa4efa4e»",
    "[upload-certs] Using certificate key:\n«fa4efa4efa4efa4efa4efa4efa4efa4e»\n[mark-control-plane]",
    "joining with «K10fa4efa4efa4efa4e::server:fakefake» now",
    "K3S_TOKEN=«fake» sh -",
    "push with «gh¦p_FAKEfakeFAKEfake0000» or «xo¦xb-0000-FAKEfake»",
    "https://hooks.slack.com/¦services/«T0/B0/FAKE»",
    "admin:«$2¦y$05$FAKEfakeFAKEfakeFAKEfakeFAKEfakeFAKEfake00»",
    // Private keys
    "-----BEGIN RSA PRIVATE¦ KEY-----\n«FAKEfakeFAKEfakeFAKEfake»\n«FAKE»\n-----END RSA PRIVATE KEY-----\nnext",
    r#"{"k":"-----BEGIN PRIVATE¦ KEY-----\n«FAKEfakeFAKEfakeFAKEfake»\n«FA==»\n-----END PRIVATE KEY-----\n"}"#,
    "  -----BEGIN EC PRIVATE¦ KEY-----\n  «FAKEfakeFAKEfakeFAKEfake»",
    "m0 sh: -----BEGIN PRIVATE¦ KEY-----\nm0 sh: «FAKEfakeFAKEfakeFAKEfake»\nm0 sh: «FA==»\nm0 sh: -----END PRIVATE KEY-----",
    "Oct 02 02:14:14 m0 sh[1]: «FAKEfakeFAKEfakeFAKEfakeFAKEfakeFAKEfakeFAKEfakeFAKEfakeFAKEfake»",
    "    client-key-data: «RkFLRWZha2U0»",
    // Cloud keys
    "user «AK¦IAFAKEFAKEFAKEFAKE» is not authorized",
    "aws_secret_access_key = «FAKE/fake+FAKE»",
    "AWS_SESSION_TOKEN=«FAKE/fake+FAKE==» aws s3 ls",
    r#"{"aadClientId":"app","aadClientSecret":"«fake»"}"#,
    "AccountName=a;AccountKey=«RkFLRQ==»;EndpointSuffix=core.windows.net",
    "secret «abc8Q¦~FAKEfakeFAKEfakeFAKEfakeFAKEfake00» was refused",
    r#"{"private_key_id":"1","api":"«AI¦zaFAKEfakeFAKEfakeFAKEfakeFAKEfake000»"}"#,
    "    application_credential_secret: «fakefake»",
    "X-Auth-Token: «fakefake»",
    "[Global]\nuser = \"administrator@vsphere.local\"\npassword = \"«FAKE \\\" word»\"",
    "<password>«FAKE»</password>",
    // URLs
    "proxyconnect http://bob:«FAKE»@proxy.example:3128: refused",
    "https://administrator@vsphere.local:«FAKE@1»@vc.example/sdk",
    "postgres://bob:«FA/KE»@db.example/app",
    "https://«FAKEfake0000FAKEfake»@git.example/repo",
    "GET https://s.example/a.iso?sv=1&sig=«FAKE%2Bfake»&se=2 failed",
    r#"{"url":"https://s.example/a?X-Amz-Signature=«fa4e»\u0026b=1"}"#,
    // Keys, flags and variables
    "vsphere:\n  password: «FAKE two words» # rotate\n  username: bob",
    "- password: '«it''s FAKE»'\n  user: bob",
    "password: >-\n  «FAKE»\n\n  «word»\nuser: bob",
    "password:\n  «FAKE»\nuser: bob",
    "password: «FAKE»\r\nuser: bob\r\n",
    "bmc: {username: bob, password: «fake», port: 1}",
    "Oct 02 02:14:14 m0 sh[1]:   password: «fakeword»",
    "level=info db_password=«FA&KE,wörd» user=bob",
    "{'ansible_become_pass': '«FAKE»', 'user': 'bob'}",
    "{User:bob Password:«fake» Port:1}",
    "tool --password «fake» --token=«fake» --verbose",
    r#"["tool","--client-secret","«fake»","--v=2"]"#,
    "args:\n- --password\n- «fake»\n- --v=2",
    "curl -u bob:«FAKE» https://h.example; skopeo copy --dest-creds «bob:FAKE» a b",
    r#"{"cmd": ["podman", "login", "-u", "bob", "-p", "«FAKE»", "r.example"]}"#,
    "HTTPS_PROXY=bob:«FAKE»@proxy.example:3128 HTTP_PROXY=http://bob:«FAKE»@proxy.example",
    "the password is «$FAKE0word»",
    "ipmitool -U root -P «FAKE» power on",
    "sshpass -p «FAKE» ssh -p 22 m0",
    "env:\n- name: DB_PASSWORD\n  value: «fake»\n- name: DB_USER\n  value: bob",
    "env:\n- name: API_TOKEN\n  value: |\n    «fake»\n- name: B",
    r#"[{"name":"API_TOKEN","value":"«fake»"},{"name":"A","value":"b"}]"#,
    "EnvVar{Name:DB_PASSWORD,Value:«fake»,ValueFrom:nil,}",
    "SESSION_SECRET=«fake» OAUTH_SECRET=«fakeword» run",
    r#"{"install-config":"platform:\n  password: «FAKE two words»\n  user: bob\n"}"#,
    r#"password="«FAKE cut sh»"#,
    // Secret objects
    "data:\n  a: «ZmFrZQ==»\n  b: |\n    «x: y»\nkind: Secret\nmetadata:\n  name: s\n---\ndata:\n  a: b\nkind: ConfigMap",
    "items:\n- data:\n    a: b\n  kind: ConfigMap\n- kind: Secret\n  stringData:\n    a: «fake»\n- data:\n    c: d",
    r#"{"items":[{"data":{"a":"«ZmFrZQ==»"},"type":"Opaque"},{"data":{"a":"b"},"kind":"ConfigMap"}]}"#,
    r#"{"applied":"{\"kind\":\"Secret\",\"stringData\":{\"a\":\"«fake»\"},\"metadata\":{\"name\":\"s\"}}\n"}"#,
    r#"{"data":{"s.yaml":"kind: Secret\ndata:\n  a: «ZmFrZQ==»\n"},"kind":"ConfigMap"}"#,
];

pub(super) const HARMLESS: &[&str] = &[
    r#"{"msg":"added member","added-peer-id":"8e9e05c52164694d","peer-urls":["https://10.0.0.5:2380"]}"#,
    "quay.io/a/b@sha256:0a1b2c3d0a1b2c3d0a1b2c3d0a1b2c3d0a1b2c3d0a1b2c3d0a1b2c3d0a1b2c3d",
    "docker-pullable://nginx:1.25@sha256:0a1b2c3d",
    "image: registry.example/vault-token:v1.20.3",
    "https://10.0.0.5:6443/api/v1/users/bob@example.com",
    "https://[fd00::5]:2380,admin@example.com",
    "ssh://core@10.0.0.5:22",
    r#"MountVolume.SetUp failed for volume "cert" : secret "serving-cert" not found"#,
    r#"failed to get secret "db-password": not found"#,
    r#"secret="openshift-etcd/etcd-peer-m0" key="kube-system/Foo1""#,
    "secretName: etcd-client\nsecret: etcd-all-certs-3\ntopologyKey: kubernetes.io/hostname",
    "secret:\n  defaultMode: 420\n  secretName: x",
    "password:\n  description: the user's password\n  type: string",
    "pullSecret: \"\"\npassword: ''\ntoken: null",
    "pullSecret:\n  name: pull-secret",
    "pullSecret: pull-secret",
    "automountServiceAccountToken: false",
    "  \"automountServiceAccountToken\": false,",
    "AutomountServiceAccountToken:(*bool)(nil), TLS_SECRET=serving-cert",
    "LimitSIGPENDINGSoft=63448",
    "the password is incorrect",
    "NoAPIServerOAuthCAConfig",
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: password\n      name: db",
    "DB_PASSWORD:  <set to the key 'password' in secret 'db'>  Optional: false",
    "invalid bearer token, token has expired",
    "invalid bearer token: token has expired",
    "failed to fetch token: Post \"https://10.0.0.5:6443/token\": dial tcp 10.0.0.5:6443: i/o timeout",
    "unable to retrieve auth token: invalid username/password: unauthorized: authentication required",
    "failed to read password: EOF",
    "platform.vsphere.password: Required value: must specify the password",
    "Failed password for core from 10.0.0.9 port 5000 ssh2",
    "/etc/passwd: Group \"hugetlbfs\" already exists.",
    "passwd: files sss systemd",
    "core ALL=(ALL) NOPASSWD: ALL",
    r#"msg="enter a password:" user="bob""#,
    "password= user=bob",
    "the --token flag is required",
    "--initial-cluster-token=etcd-cluster-1 ETCD_INITIAL_CLUSTER_TOKEN=k8s_etcd",
    r#"{"initial-cluster-token":"etcd-cluster","auth-token":"simple"}"#,
    "auth: simple token is not cryptographically signed",
    "--key-file=/etc/etcd/peer.key --tls-private-key-file /etc/tls/tls.key --token-auth-file=/etc/tokens.csv",
    "--private-key=/home/core/.ssh/id_rsa PWD=/root --kubelet-client-key=/etc/k/client.key",
    "TOKEN=$(cat /var/run/token) PASSWORD=${PASSWORD} --token \"$TOKEN\" password: {{ vault }}",
    "Authorization: Bearer <masked>",
    "basic authentication is disabled",
    "authorization: RBAC",
    "event master.16a7c3f1b2c3d4e5 and pod kube-proxy-abcde-fghij-klmno-pqrst",
    "node infra-east1-rack2-host3 in Asia/Singapore",
    "mkdir -p /etc/foo; podman run -u 1000:1000 -p 80:80 x; journalctl -u kubelet; date -u +%H:%M",
    "oc get pods --user system:admin",
    "source: data:,%5BService%5D%0AEnvironment%3D%22KUBELET_NODE_IP%3D10.0.0.5%22%0A",
    "source: data:text/plain;charset=utf-8;base64,W1VuaXRdCkRlc2NyaXB0aW9uPU5vZGUgSVAK",
    "-----BEGIN CERTIFICATE-----\nFAKEfakeFAKEfakeFAKEfakeFAKEfakeFAKEfakeFAKEfakeFAKEfakeFAKEfake\n-----END CERTIFICATE-----",
    "tls: failed to find PEM block with type ending in \"PRIVATE KEY\" in key input",
    "KubeAPIServerOperatorDegradedCondition1",
    "data:\n  a: b\nkind: ConfigMap\nref:\n  kind: Secret\n  name: s",
    r#"{"data":{"a":"b"},"involvedObject":{"kind":"Secret"},"kind":"ConfigMap"}"#,
];

pub(super) fn base64(plain: impl AsRef<[u8]>) -> String {
    base64::engine::general_purpose::STANDARD.encode(plain)
}

pub(super) fn secrets() -> Vec<String> {
    let config = r#"{"auths":{"r.example":{"auth":"ZmFrZTpGQUtF"}}}"#;
    let encoded = base64(config);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(config.as_bytes()).unwrap();
    let key = base64(unmarked(
        "-----BEGIN EC PRIVATE¦ KEY-----\nFAKEfake\n-----END EC PRIVATE KEY-----\n",
    ));
    let encodings = [
        format!("source: data:text/plain;charset=utf-8;base64,«{encoded}»"),
        format!("source: data:;base64,«{}»", base64(gzip.finish().unwrap())),
        format!("cannot parse «{encoded}» as a file name"),
        format!(
            "config: >\n  «{}»\n  «{}»\nnext: 1",
            &encoded[..30],
            &encoded[30..]
        ),
        format!("tls.key: «{key}»"),
        format!(
            "value «{}»",
            base64(format!(
                "apiVersion: v1\nusers:\n- user:\n    client-key-data: {key}\n"
            ))
        ),
    ];
    MARKED
        .iter()
        .map(|sample| sample.replace('¦', ""))
        .chain(encodings)
        .collect()
}

pub(super) fn unmarked(sample: &str) -> String {
    sample.replace(['«', '»', '¦'], "")
}

pub(super) fn expected(sample: &str) -> String {
    sample
        .split(['«', '»'])
        .step_by(2)
        .collect::<Vec<_>>()
        .join("<redacted>")
}
