//! Who wrote a record, by its labels.

/// The labels that the records of one stream share. Those that are not known are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Stream {
    pub(crate) node: String,
    /// The machine that sent it. That is the node, unless the lines name another.
    pub(crate) host: String,
    pub(crate) namespace: String,
    pub(crate) pod: String,
    pub(crate) container: String,
    /// With its suffix.
    pub(crate) unit: String,
    /// Set where a group of records names it. A single record has its own.
    pub(crate) program: String,
    /// The store's name for it, where the other labels do not tell it from its neighbours.
    pub(super) name: String,
}

/// The hexadecimal digits that end the name of a container's log file, and of a control plane's stream in EKS.
const CONTAINER_ID_DIGITS: usize = 64;
const EKS_ID_DIGITS: usize = 32;

impl Stream {
    pub(super) fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
        .settled()
    }

    /// Takes the labels that it lacks from the envelope around it.
    pub(super) fn within(mut self, outer: &Self) -> Self {
        for (own, outer) in [
            (&mut self.node, &outer.node),
            (&mut self.host, &outer.host),
            (&mut self.namespace, &outer.namespace),
            (&mut self.pod, &outer.pod),
            (&mut self.container, &outer.container),
            (&mut self.unit, &outer.unit),
            (&mut self.program, &outer.program),
            (&mut self.name, &outer.name),
        ] {
            if own.is_empty() {
                own.clone_from(outer);
            }
        }
        self
    }

    /// Adds what its name says, and drops what adds nothing.
    pub(super) fn settled(mut self) -> Self {
        if let Some(named) = Self::from_name(&self.name) {
            self = self.within(&named);
        }
        if !self.pod.is_empty() && !self.container.is_empty() {
            self.name.clear();
        }
        // A container's host name is that of its pod.
        if !self.node.is_empty() || self.host == self.pod {
            self.host.clear();
        }
        if !self.unit.is_empty() && !self.unit.contains('.') {
            self.unit.push_str(".service");
        }
        self
    }

    /// Collectors name a stream after the file that they read, with slashes or with dots.
    fn from_name(name: &str) -> Option<Self> {
        // Most records have no such name, and this is asked of each.
        if !name.contains(['/', '.', '-']) {
            return None;
        }
        let of = |namespace: &str, pod: &str, container: &str| Self {
            namespace: namespace.into(),
            pod: pod.into(),
            container: container.into(),
            ..Self::default()
        };
        if let Some((_, path)) = name.split_once("/log/pods/") {
            let mut folders = path.split('/');
            let mut names = folders.next()?.split('_');
            return Some(of(names.next()?, names.next()?, folders.next()?));
        }
        let file = name
            .split_once("/log/containers/")
            .or_else(|| name.split_once(".log.containers."));
        if let Some((_, file)) = file {
            let mut names = file.splitn(3, '_');
            let (pod, namespace) = (names.next()?, names.next()?);
            let container = before_id(names.next()?.strip_suffix(".log")?, CONTAINER_ID_DIGITS)?;
            return Some(of(namespace, pod, container));
        }
        Some(of("", name, before_id(name, EKS_ID_DIGITS)?))
    }
}

fn before_id(name: &str, digits: usize) -> Option<&str> {
    let (before, id) = name.rsplit_once('-')?;
    (id.len() == digits && id.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(before)
}
