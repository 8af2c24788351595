//! What the keys of an envelope mean. To read another store, add its keys here.
//!
//! A key is spelled as its whole path in lower case, without separators and without the [`GROUPS`] that it begins
//! with. So `kubernetes.pod_name`, `kubernetes_pod_name` and `{"kubernetes":{"pod":{"name":…}}}` are one key.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The line as the program wrote it.
    Line,
    /// The same, unless it is a program's own field of that name.
    LikelyLine,
    /// The line, or only the message that a collector took out of it.
    Message,
    /// The object that a collector parsed the line into.
    Payload,
    Time,
    Level,
    /// Says whether a container runtime split the line.
    Partial,
    Node,
    /// The machine that sent it, which may have relayed it for another.
    Host,
    Namespace,
    Pod,
    Container,
    Unit,
    Program,
    Pid,
    /// Tells streams apart, and may be a path that holds the other labels.
    Name,
    /// The store's own bookkeeping.
    Other,
}

/// Objects whose members count as the record's own.
pub(super) const RECORDS: [&str; 2] = ["_source", "result"];
/// Objects whose names say nothing about their members.
pub(super) const GROUPS: [&str; 7] = [
    "attributes",
    "fields",
    "labels",
    "resource",
    "resources",
    "stream",
    "structuredMetadata",
];

/// Of two keys with one role, the earlier wins. One that ends in `!` is written by stores and collectors alone, so it
/// tells an envelope from a program's own JSON.
const KEYS: &[(Role, &str)] = &[
    (Role::Line, "_raw! textpayload! @message! eventoriginal!"),
    (Role::LikelyLine, "log line body"),
    (Role::Message, "message"),
    (
        Role::Payload,
        "jsonpayload! protopayload! structured logprocessed",
    ),
    (
        Role::Time,
        "realtimetimestamp timeunixnano! tsns! @timestamp timestamp ts date time observedtimeunixnano!",
    ),
    (
        Role::Level,
        "level loglevel severitytext severity priority systemdtpriority",
    ),
    (Role::Partial, "logtag p"),
    (
        Role::Node,
        "kubernetesnodename! kubernetespodnodename! k8snodename! kuberneteshost! nodename node computegoogleapiscomresourcename!",
    ),
    (Role::Host, "hostname hosthostname host"),
    (
        Role::Namespace,
        "kubernetesnamespacename! kubernetesnamespace! kubernetespodnamespace! k8snamespacename! namespacename \
         namespace",
    ),
    (Role::Pod, "kubernetespodname! k8spodname! podname pod"),
    (
        Role::Container,
        "kubernetescontainername! k8scontainername! containername container",
    ),
    // systemd names the unit that it speaks of in UNIT.
    (
        Role::Unit,
        "unit systemduunit! journaldunit! systemdunit! systemdtsystemdunit!",
    ),
    (
        Role::Program,
        "syslogidentifier! systemdusyslogidentifier! logsyslogappname! ident! comm systemdtcomm! processname",
    ),
    (Role::Pid, "pid syslogpid systemdtpid! processpid"),
    (
        Role::Name,
        "logstreamname! @logstream! logstream! logfilepath! filename source tag instance servicename app job",
    ),
    (
        Role::Other,
        "ingestiontime! insertid! receivetimestamp! sourcetype! agenttype! inputtype! ec2instanceid! \
         pipelinemetadata! agent az cloud datastream docker ecs event eventid id index input kubernetes linecount \
         logname logsource logtype offset openshift preview punct score sort splunkserver systemd tags",
    ),
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Key {
    pub(super) role: Role,
    /// The lower, the better.
    pub(super) rank: usize,
    pub(super) is_telling: bool,
}

static BY_PATH: LazyLock<FxHashMap<&str, Key>> = LazyLock::new(|| {
    let with_role = |(role, names): &(Role, &'static str)| {
        let role = *role;
        names.split(' ').map(move |name| (role, name))
    };
    let keyed = |(rank, (role, name)): (usize, (Role, &'static str))| {
        let is_telling = name.ends_with('!');
        let key = Key {
            role,
            rank,
            is_telling,
        };
        (name.trim_end_matches('!'), key)
    };
    KEYS.iter()
        .flat_map(with_role)
        .enumerate()
        .map(keyed)
        .collect()
});

pub(super) fn find(path: &str) -> Option<Key> {
    BY_PATH.get(path).copied()
}

/// Adds a key, which may have dots, to a path.
pub(super) fn extend(path: &mut String, key: &str) {
    for step in key.split('.') {
        if path.is_empty() && (GROUPS.contains(&step) || RECORDS.contains(&step)) {
            continue;
        }
        // Only its underscore tells Splunk's key from a common word.
        if step == "_raw" {
            path.push('_');
        }
        let kept = step
            .chars()
            .filter(|letter| letter.is_alphanumeric() || *letter == '@');
        path.extend(kept.map(|letter| letter.to_ascii_lowercase()));
    }
}
