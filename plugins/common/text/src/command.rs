//! Commands for the reader to run. Their names come from evidence, which anyone may have written.

/// One word of a shell command. Nothing in it can end the word, or the backticks around the command. No quotes keep a
/// program from taking `-x` as an option, so such a word becomes `NAME`.
#[must_use]
pub fn shell(word: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._/:=,@".contains(&byte);
    if word.starts_with('-') {
        return "NAME".into();
    }
    if !word.is_empty() && word.bytes().all(is_plain) {
        return word.into();
    }
    let word = word.replace(|c: char| c == '`' || c.is_control(), "?");
    ["'", &word.replace('\'', r"'\''"), "'"].concat()
}

/// A command between backticks. `words` are ours, and hold the flags. The `names` are quoted: they fill each `{}`, and
/// the rest follow.
#[must_use]
pub fn kubectl(namespace: &str, words: &str, names: &[&str]) -> String {
    let mut command = match namespace {
        "" => "`kubectl ".into(),
        _ => ["`kubectl -n ", &shell(namespace), " "].concat(),
    };
    let mut names = names.iter().map(|name| shell(name));
    for piece in words.split_inclusive("{}") {
        command += piece.trim_end_matches("{}");
        if piece.ends_with("{}") {
            command += &names.next().unwrap_or_default();
        }
    }
    for name in names {
        command = command + " " + &name;
    }
    command + "`"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_escape_from_a_command() {
        assert_eq!(
            kubectl("a b", "get", &["x'; rm -rf $HOME `id`\n", ""]),
            r"`kubectl -n 'a b' get 'x'\''; rm -rf $HOME ?id??' ''`"
        );
        assert_eq!(
            kubectl("", "patch {} -p", &["--all", "{}"]),
            "`kubectl patch NAME -p '{}'`"
        );
    }
}
