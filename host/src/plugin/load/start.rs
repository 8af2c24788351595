//! Starts one plugin with the user's settings.

use super::choice::Choice;
use super::compile::Prepared;
use super::files::File;
use crate::names::suggestion;
use crate::plugin::abi;
use crate::plugin::instance::{Instance, Tracer};
use crate::{Error, Limits, mask};

pub(crate) struct Started {
    pub(crate) prepared: Prepared,
    pub(crate) instance: Instance,
    pub(crate) plan: abi::Plan,
    pub(crate) settings: Vec<(String, String)>,
    pub(crate) tracer: Option<Tracer>,
    /// The name that it had before its settings gave it another.
    pub(crate) described_as: String,
}

/// A broken plugin is reported and the others run; a wrong setting stops everything.
pub(crate) enum NotStarted {
    Broken(String),
    Refused(Error),
}

impl From<String> for NotStarted {
    fn from(cause: String) -> Self {
        Self::Broken(cause)
    }
}

pub(crate) fn start(
    file: &File,
    prepared: Prepared,
    choice: &Choice,
    limits: &Limits,
) -> Result<Started, NotStarted> {
    let mut instance = Instance::new(&prepared, limits, None)?;
    let (mut settings, mut tracer) = (Vec::new(), None);
    let (described_as, mut plan) = if file.is_pack {
        let text = String::from_utf8(file.content.clone()?.into_owned())
            .map_err(|_| "it is not UTF-8 text".to_owned())?;
        let name = file.path.as_ref().map_or_else(
            || format!("{}.yaml", file.stem),
            |path| path.display().to_string(),
        );
        settings = vec![
            ("pack".into(), text.trim_start_matches('\u{feff}').into()),
            ("file".into(), name),
        ];
        (String::new(), instance.start(&settings)??)
    } else {
        let description = instance.describe()?;
        let asked = Asked::of(&description, choice)?;
        settings.extend_from_slice(asked.settings);
        tracer.clone_from(&asked.tracer);
        if tracer.is_some() {
            instance = Instance::new(&prepared, limits, tracer.clone())?;
        }
        (asked.name.clone(), asked.start(&mut instance, &settings)?)
    };
    // Settings can give a plugin another name and other settings, as a pack does its interpreter.
    if plan.description.name != described_as {
        let asked = Asked::of(&plan.description, choice)?;
        if asked.tracer.is_some() || !asked.settings.is_empty() {
            settings.extend_from_slice(asked.settings);
            tracer = asked.tracer.clone().or(tracer);
            instance = Instance::new(&prepared, limits, tracer.clone())?;
            plan = asked.start(&mut instance, &settings)?;
        }
    }
    Ok(Started {
        prepared,
        instance,
        plan,
        settings,
        tracer,
        described_as,
    })
}

/// What the user asked of the plugin with one name.
struct Asked<'a> {
    name: String,
    settings: &'a [(String, String)],
    tracer: Option<Tracer>,
}

impl<'a> Asked<'a> {
    fn of(description: &abi::Description, choice: &'a Choice) -> Result<Self, NotStarted> {
        let name = &description.name;
        let traced = choice.traced.iter().find(|(plugin, _)| plugin == name);
        let asked = Self {
            name: name.clone(),
            settings: choice.settings.get(name).map_or(&[][..], Vec::as_slice),
            tracer: traced.map(|(plugin, on_trace)| Tracer::new(plugin.clone(), on_trace.clone())),
        };
        let keys = || {
            description
                .settings
                .iter()
                .map(|setting| setting.name.as_str())
        };
        if let Some((key, _)) = asked
            .settings
            .iter()
            .find(|(key, _)| !keys().any(|known| known == key))
        {
            let hint = Some(suggestion(key, keys()))
                .filter(|hint| !hint.is_empty())
                .unwrap_or_else(|| format!("; `whydown explain {name}` lists its settings"));
            return Err(asked.refuse(&format!("there is no setting `{key}`{hint}")));
        }
        Ok(asked)
    }

    fn start(
        &self,
        instance: &mut Instance,
        settings: &[(String, String)],
    ) -> Result<abi::Plan, NotStarted> {
        instance.start(settings)?.map_err(|cause| {
            if self.settings.is_empty() {
                cause.into()
            } else {
                self.refuse(&cause)
            }
        })
    }

    fn refuse(&self, cause: &str) -> NotStarted {
        NotStarted::Refused(Error::Configuration(mask::sanitize(&format!(
            "plugin {}: {cause}",
            self.name
        ))))
    }
}
