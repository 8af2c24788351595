//! Says what there is, when what was asked for is not.

use std::collections::{BTreeMap, BTreeSet};

use super::collect::{Collector, Found};
use super::kinds::Wanted;
use crate::browse::words::listing;
use crate::names::suggestion;
use crate::sanitize;
use crate::words::count;

/// Adds to `notes`, and returns whether an object or a kind that was named is missing.
pub(super) fn not_found(collector: &Collector<'_>, found: &Found, notes: &mut Vec<String>) -> bool {
    let (census, request) = (collector.census, &collector.request.0);
    let is_collected = |wanted: &Wanted| census.kinds.iter().any(|kind| wanted.is_kind(kind));
    let is_found = |wanted: &Wanted| {
        let mut objects = found.objects.iter();
        objects.any(|it| wanted.is_kind(&it.kind) && wanted.is_name(&it.name))
    };
    let (mut is_any_missing, mut lacks_a_kind) = (false, false);
    for wanted in request
        .iter()
        .filter(|it| it.word != "all" && !is_found(it))
    {
        if !is_collected(wanted) {
            is_any_missing |= wanted.known.is_none() || wanted.name.is_some();
            lacks_a_kind = true;
            let kinds = census.kind_names();
            let hint = suggestion(&wanted.word, kinds.iter().map(String::as_str));
            let end = if hint.is_empty() || wanted.known.is_some() {
                "."
            } else {
                &hint
            };
            notes.push(sanitize(&format!(
                "The evidence holds no `{}`{end}",
                wanted.word
            )));
        } else if let Some(name) = &wanted.name {
            is_any_missing = true;
            notes.push(sanitize(&no_such_name(collector, wanted, name)));
        }
    }
    let is_empty = found.objects.is_empty() && !request.is_empty();
    if is_empty && !is_any_missing && request.iter().any(is_collected) {
        notes.push(empty_list(collector, found));
    } else if lacks_a_kind || (is_empty && !is_any_missing) || census.kinds.is_empty() {
        notes.push(match listing(census.kind_names()).as_str() {
            "" => "It holds no objects at all; `whydown logs` shows its text.".into(),
            kinds => format!("It holds these kinds: {kinds}."),
        });
    }
    let wants_pods = request
        .iter()
        .any(|it| it.is_kind("Pod") && !is_collected(it));
    if wants_pods && census.kinds.contains("Container") {
        notes.push("`containers` lists the pods that the runtime knew.".into());
    }
    if found.without_labels > 0 {
        notes.push(format!(
            "The selector leaves out {} whose labels the evidence does not show.",
            count(found.without_labels, "object")
        ));
    }
    if let Some(field) = &found.absent_field {
        notes.push(sanitize(&format!("No object has the field in `{field}`.")));
    }
    notes.dedup();
    is_any_missing || (is_empty && request.iter().any(|it| it.name.is_some()))
}

fn no_such_name(collector: &Collector<'_>, wanted: &Wanted, name: &str) -> String {
    let objects = collector.census.objects.iter();
    let of_kind = objects.filter(|((kind, _), _)| wanted.is_kind(kind));
    let names = of_kind.clone().map(|((_, name), _)| name.as_str());
    let homes = of_kind
        .filter(|((_, known), _)| known == name)
        .flat_map(|(_, homes)| homes);
    let homes: BTreeSet<&String> = homes
        .filter(|home| !home.is_empty() && collector.namespace().is_some_and(|it| it != *home))
        .collect();
    let longer: BTreeSet<&str> = names
        .clone()
        .filter(|it| it.contains(name) && *it != name)
        .collect();
    let not_found = format!("{} \"{name}\" not found", wanted.word);
    if !homes.is_empty() {
        let namespace = collector.namespace().unwrap_or_default();
        format!(
            "{not_found} in namespace {namespace}, but in {}; add -n or -A.",
            listing(homes)
        )
    } else if !longer.is_empty() {
        format!("{not_found}. These names hold it: {}.", listing(longer))
    } else {
        match suggestion(name, names.filter(|it| *it != name)).as_str() {
            "" => not_found + ".",
            hint => not_found + hint,
        }
    }
}

fn empty_list(collector: &Collector<'_>, found: &Found) -> String {
    let mut counts = BTreeMap::<&str, u64>::new();
    for namespace in collector.census.objects.values().flatten() {
        *counts.entry(namespace).or_default() += 1;
    }
    let is_namespaced =
        counts.keys().any(|it| !it.is_empty()) || collector.query.namespace.is_some();
    let namespace = collector.namespace().filter(|_| is_namespaced);
    let place = namespace.map(|it| format!(" in {} namespace", sanitize(it)));
    let mut note = format!("No resources found{}.", place.unwrap_or_default());
    counts.retain(|it, _| namespace.is_some_and(|wanted| wanted != *it));
    if found.turned_down > 0 {
        note += &format!(
            " Without the selector there would be {}.",
            found.turned_down
        );
    } else if !counts.is_empty() {
        let homes = counts.iter().map(|(namespace, count)| match *namespace {
            "" => format!("no known namespace ({count})"),
            _ => format!("{namespace} ({count})"),
        });
        note += &format!(" Add -A, or -n with one of: {}.", listing(homes));
    }
    note
}
