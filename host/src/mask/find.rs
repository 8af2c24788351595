//! Finds secrets: one pass for the literals that announce them, then a close look at each hit.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::commands::{self, Tool};
use super::{
    Span, encoded, from_literal, keyed, keys, logged, logins, pem, piped, retyped, secret_object,
    sentences, shapes,
};

/// How many encodings, one inside the other, are undone.
pub(super) const MAX_DEPTH: usize = 5;

/// Examines the text around a literal, and returns the secret.
type Examine = fn(&[u8], Span) -> Option<Span>;

/// Literals, each with the function that looks for a secret beside it.
const CONTEXTS: &[(&str, Examine)] = &[
    ("://", logins::url_password),
    ("proxy=", logins::url_password),
    ("@tcp(", logins::connection_password),
    ("@unix(", logins::connection_password),
    ("@", logins::before_host),
    ("-u", logins::after_flag),
    ("--user", logins::after_flag),
    ("--proxy-user", logins::after_flag),
    ("stats auth ", logins::after_directive),
    ("bearer ", shapes::unusual_word),
    ("password is ", shapes::unusual_word),
    ("basic ", shapes::basic_credential),
    ("cookie", shapes::cookies),
    ("hooks.slack.com/services/", shapes::any_word),
    ("certificate key:", shapes::certificate_key),
    ("K10", shapes::k3s_token),
    ("Q~", shapes::azure_client_secret),
    (" by ", sentences::identified_by),
    ("--from-literal", from_literal::value),
    ("chpasswd:", piped::password_list),
    ("chpasswd", piped::password),
    ("--password-stdin", piped::password),
    ("| passwd ", piped::password),
    ("|passwd ", piped::password),
    ("passwd --stdin", piped::password),
    ("htpasswd -i", piped::password),
    ("sudo -S", piped::password),
    (" kinit", piped::password),
];

#[derive(Clone, Copy)]
enum Trigger {
    KeyEnding,
    Prefix(&'static shapes::Prefixed),
    Base64,
    Context(Examine),
    Program(&'static Tool),
    Retyped,
    PrivateKey,
    SecretObject,
}

fn triggers() -> Vec<(&'static str, Trigger)> {
    let mut all = vec![(pem::TRIGGER, Trigger::PrivateKey)];
    all.extend(
        keys::ENDINGS
            .iter()
            .map(|ending| (*ending, Trigger::KeyEnding)),
    );
    all.extend(
        shapes::PREFIXED
            .iter()
            .map(|shape| (shape.prefix, Trigger::Prefix(shape))),
    );
    all.extend(
        encoded::BASE64_OPENINGS
            .iter()
            .map(|opening| (*opening, Trigger::Base64)),
    );
    all.extend(
        CONTEXTS
            .iter()
            .map(|(literal, examine)| (*literal, Trigger::Context(*examine))),
    );
    all.extend(
        secret_object::TRIGGERS
            .iter()
            .map(|literal| (*literal, Trigger::SecretObject)),
    );
    all.extend(retyped::triggers().map(|literal| (literal, Trigger::Retyped)));
    for tool in commands::TOOLS {
        all.extend(
            tool.names
                .split(' ')
                .map(|name| (name, Trigger::Program(tool))),
        );
    }
    all
}

/// The search for all literals at once, in any case, and what each means.
static TRIGGERS: LazyLock<(AhoCorasick, Vec<Trigger>)> = LazyLock::new(|| {
    let (literals, triggers): (Vec<_>, Vec<_>) = triggers().into_iter().unzip();
    let searcher = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::DFA))
        .build(literals)
        .expect("a few hundred short literals fit any automaton");
    (searcher, triggers)
});

/// Where the secrets stand: sorted, apart, and none across a line end. `depth` counts the encodings undone so far.
pub(super) fn secrets(text: &[u8], depth: usize) -> Vec<Span> {
    let mut search = Search {
        text,
        depth,
        ..Search::default()
    };
    let (searcher, triggers) = &*TRIGGERS;
    for hit in searcher.find_overlapping_iter(text) {
        search.examine(hit.range(), triggers[hit.pattern().as_usize()]);
    }
    tidy(text, search.finish())
}

/// What one pass over a text has found, and has left for afterwards.
#[derive(Default)]
struct Search<'a> {
    text: &'a [u8],
    depth: usize,
    found: Vec<Span>,
    /// Hits inside the last secret, or inside base64 that was decoded, are passed over. That keeps the time linear.
    last_secret: Span,
    decoded_until: usize,
    /// Without a word that hints at a secret, no decoding is worth it.
    has_hint: bool,
    may_hold_object: bool,
    programs: Vec<(Span, &'static Tool)>,
    retyped: Vec<Span>,
    logged: logged::Documents,
}

impl Search<'_> {
    fn examine(&mut self, hit: Span, trigger: Trigger) {
        let text = self.text;
        self.has_hint |= !matches!(trigger, Trigger::Retyped);
        match trigger {
            Trigger::Retyped => self.retyped.push(hit),
            Trigger::PrivateKey => pem::private_key(text, hit, &mut self.found),
            Trigger::SecretObject => {
                if secret_object::is_announced(text, hit.clone()) {
                    self.may_hold_object = true;
                    self.logged.note(text, &hit, logged::OBJECT_REACH);
                }
            }
            _ if self.last_secret.contains(&hit.start) => {}
            Trigger::Program(tool) => {
                if let Some(hit) = commands::program(text, hit) {
                    self.logged.note(text, &hit, logged::FIELD_REACH);
                    self.programs.push((hit, tool));
                }
            }
            Trigger::KeyEnding => {
                self.logged.note(text, &hit, logged::FIELD_REACH);
                self.take(keyed::value(text, hit.end));
            }
            Trigger::Prefix(shape) => self.take(shape.token(text, hit.start)),
            Trigger::Context(examine) => self.take(examine(text, hit)),
            Trigger::Base64 if hit.start < self.decoded_until => {}
            Trigger::Base64 => {
                if let Some(run) = encoded::base64_run(text, hit) {
                    self.decoded_until = run.end;
                    self.take(encoded::base64_secret(text, run, self.depth));
                }
            }
        }
    }

    fn take(&mut self, secret: Option<Span>) {
        if let Some(secret) = secret {
            self.last_secret = secret.clone();
            self.found.push(secret);
        }
    }

    fn finish(self) -> Vec<Span> {
        let Self {
            text,
            depth,
            mut found,
            ..
        } = self;
        commands::search(text, &self.programs, &mut found);
        shapes::bare(text, &mut found);
        pem::stray_lines(text, &mut found);
        if self.may_hold_object {
            secret_object::data(text, &mut found);
        }
        // Under an encoding, a line's neighbours are in view.
        if depth == 0 {
            found.extend(logged::lone_line(text));
        }
        if depth < MAX_DEPTH {
            encoded::in_base64_text(text, depth, &mut found);
        }
        if self.has_hint && depth < MAX_DEPTH {
            encoded::in_strings(text, depth, &mut found);
            encoded::in_percent_runs(text, depth, &mut found);
            retyped::search(text, &self.retyped, depth, &mut found);
            self.logged.search(text, depth, &mut found);
        }
        found
    }
}

/// Joins spans that touch, and cuts them into lines that keep their indentation.
pub(super) fn tidy(text: &[u8], mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    let mut pieces = Vec::with_capacity(spans.len());
    for span in spans {
        let mut start = span.start;
        for line in text[span].split(|byte| matches!(byte, b'\n' | b'\r')) {
            let content = start + line.len() - line.trim_ascii_start().len()
                ..start + line.trim_ascii_end().len();
            if !content.is_empty() {
                pieces.push(content);
            }
            start += line.len() + 1;
        }
    }
    pieces
}
