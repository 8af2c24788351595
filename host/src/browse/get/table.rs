//! Lays objects out as kubectl does: a table for each kind.

use std::fmt::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::view::UNKNOWN;
use super::{Object, ObjectForm, ObjectFormat, Objects};

const GAP: usize = 3;
/// It may be of any width, so it stays at the end of a row.
const LAST_HEADING: &str = "MESSAGE";

type Row<'a> = Vec<(&'a str, String)>;

/// `deployment.apps/web`.
pub(super) fn qualified_name(object: &Object) -> String {
    let dot = if object.group.is_empty() { "" } else { "." };
    let name = if object.name.is_empty() {
        UNKNOWN
    } else {
        &object.name
    };
    format!("{}{dot}{}/{name}", object.kind.to_lowercase(), object.group)
}

pub(super) fn write(objects: &Objects, out: &mut dyn Write) -> fmt::Result {
    let is_same_kind = |a: &Object, b: &Object| (&a.kind, &a.group) == (&b.kind, &b.group);
    let names_kinds = objects.has_several_kinds || objects.items.chunk_by(is_same_kind).count() > 1;
    let is_same_table = |a: &Object, b: &Object| {
        is_same_kind(a, b)
            && a.cells
                .iter()
                .map(|it| &it.0)
                .eq(b.cells.iter().map(|it| &it.0))
    };
    for (place, table) in objects.items.chunk_by(is_same_table).enumerate() {
        if place > 0 && !objects.query.no_headers {
            out.write_char('\n')?;
        }
        let has_namespaces = table.iter().any(|it| it.namespace.is_some());
        let is_mixed = table.iter().any(|it| it.namespace != table[0].namespace);
        let layout = Layout {
            objects,
            names_kinds,
            names_namespaces: is_mixed || (has_namespaces && objects.query.all_namespaces),
            names_forms: table.iter().any(|it| it.form != ObjectForm::Whole),
        };
        let rows: Vec<Row<'_>> = table.iter().map(|object| layout.row(object)).collect();
        write_rows(&rows, !objects.query.no_headers, out)?;
    }
    Ok(())
}

/// The columns that a table has beside those of its kind.
struct Layout<'a> {
    objects: &'a Objects,
    names_kinds: bool,
    names_namespaces: bool,
    names_forms: bool,
}

impl Layout<'_> {
    fn row<'o>(&self, object: &'o Object) -> Row<'o> {
        let query = &self.objects.query;
        let mut row = Row::new();
        if self.names_namespaces {
            row.push((
                "NAMESPACE",
                object.namespace.as_deref().unwrap_or(UNKNOWN).into(),
            ));
        }
        let name = match object.name.as_str() {
            _ if self.names_kinds => qualified_name(object),
            "" => UNKNOWN.into(),
            name => name.into(),
        };
        row.extend(
            object
                .cells
                .iter()
                .map(|(heading, text)| (heading.as_str(), text.clone())),
        );
        let message = row.iter().position(|(heading, _)| *heading == LAST_HEADING);
        let message = message.map(|at| row.remove(at));
        // An Event's name tells nothing.
        if !row.iter().any(|(heading, _)| *heading == "LAST SEEN") {
            row.insert(usize::from(self.names_namespaces), ("NAME", name));
        } else if query.format == ObjectFormat::Wide {
            row.push(("NAME", name));
        }
        if self.names_forms {
            row.push(("FROM", object.form.to_string()));
        }
        if query.show_source {
            row.push(("SOURCE:LINE", format!("{}:{}", object.source, object.line)));
        }
        row.extend(message);
        row
    }
}

fn write_rows(rows: &[Row<'_>], has_headings: bool, out: &mut dyn Write) -> fmt::Result {
    let headings = rows[0]
        .iter()
        .map(|(heading, _)| (*heading, (*heading).to_owned()));
    let headings: Option<Row<'_>> = has_headings.then(|| headings.collect());
    let all = || headings.iter().chain(rows);
    let width = |column: usize| all().map(|row| row[column].1.width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    for row in all() {
        let mut line = String::new();
        for ((_, text), width) in row.iter().zip(&widths) {
            line.push_str(text);
            line.extend(std::iter::repeat_n(' ', width + GAP - text.width()));
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
