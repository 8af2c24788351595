//! A plugin as the manual, the example and the template of 1.0.0 teach it, with each name's types spelt out.

use whydown_sdk::prelude::*;
use whydown_sdk::testing::{Harness, Input};

const LEAST: Setting = Setting::new("count", "2", "How many it takes");

const SEEN: Rule = Rule::new("seen", "Something was seen")
    .meaning("It was.")
    .look_alikes("Nothing.")
    .next_steps(&["Look."])
    .collect("A log.")
    .explains(&["other/rule"])
    .examples(&[Example::alarm("seen\nseen"), Example::quiet("seen")]);

const UNSEEN: Rule = Rule::new("unseen", "Nothing was seen");

struct Counting {
    least: u64,
    seen: Tally,
}

/// Has only the items that a plugin must have, so that no other can become required.
struct Smallest;

impl Plugin for Smallest {
    const ABOUT: About = About::new("smallest", "1.0.0", "Does nothing");

    fn start(_: &Settings) -> Result<Self, String> {
        Ok(Self)
    }

    fn plan(&self) -> Plan {
        Plan::new([UNSEEN])
    }

    fn conclude(&self, _: &mut Conclusion) {}
}

impl Plugin for Counting {
    const ABOUT: About = About::new("counting", "1.0.0", "Counts").settings(&[LEAST]);

    fn start(settings: &Settings) -> Result<Self, String> {
        Ok(Self {
            least: settings.parse(&LEAST)?,
            seen: Tally::default(),
        })
    }

    fn plan(&self) -> Plan {
        Plan::new([SEEN, UNSEEN])
            .subscribe(Subscription::logs(["seen"]))
            .subscribe(Subscription::metrics(["seen_total"]))
            .subscribe(Subscription::resources(["Pod"]))
    }

    fn log(&mut self, log: &Log<'_>) {
        let (text, _): (&str, Proof) = (log.text(), log.cite());
        trace!("saw {text}");
        self.seen.add(log.cite_at("seen"));
    }

    fn sample(&mut self, sample: &Sample<'_>) {
        self.seen.add(sample.cite());
    }

    fn resource(&mut self, resource: &Resource<'_>) {
        self.seen.add(resource.cite("/metadata/name"));
    }

    fn conclude(&self, out: &mut Conclusion) {
        let (count, end): (u64, Option<Time>) = (self.seen.count(), out.end());
        if self.seen.is_empty() {
            return out.no_evidence(&UNSEEN, "no input");
        }
        out.ruled_out(&UNSEEN, "something was", None::<&Proof>);
        out.alias([("node", "a"), ("ip", "192.0.2.1")]);
        if count >= self.least {
            let state: State = self.seen.state(end);
            let finding = Finding::new(&SEEN)
                .title(format!("{count} were seen"))
                .subject("network", "a");
            out.report(finding.tally(&self.seen).state(state));
        }
    }
}

export_plugin!(Counting);

#[test]
fn a_plugin_that_follows_the_first_manual_builds_and_runs() {
    let mut plugin = Harness::<Counting>::new();
    plugin.send(Input::log("seen"));
    assert!(plugin.conclude().alarm(&SEEN).is_none());

    plugin
        .send(Input::sample("seen_total", 1.0))
        .send(Input::resource(r#"{"kind":"Pod","metadata":{"name":"a"}}"#));
    let conclusion: Conclusion = plugin.conclude();
    let alarm: &Finding = conclusion.alarm(&SEEN).unwrap();
    assert_eq!(alarm.title, "3 were seen");
    assert!(
        Harness::<Smallest>::new()
            .conclude()
            .alarm(&UNSEEN)
            .is_none()
    );
}
