//! One running plugin: its store, its limits, and what its failures mean.

use std::sync::{Arc, Mutex, PoisonError};

use wasmtime::{ResourceLimiter, Store, Trap};

use super::abi::{self, debug};
use super::info::Trace;
use super::load::compile::Prepared;
use super::runtime::TICK;
use crate::Limits;
use crate::limits::size;
use crate::mask::{self, Masker};

/// What one call may return.
const RESULT_BYTES: usize = 16 << 20;
/// What one call may log. A trace explains every event of a batch, so it gets more.
const LOG_BYTES: usize = 1 << 20;
const TRACED_LOG_BYTES: usize = 64 << 20;
/// Each message counts as at least this much, so that empty ones cannot flood either.
const LOG_OVERHEAD: usize = 32;
const LAST_WORDS_CHARS: usize = 500;
const TABLE_ELEMENT_BYTES: usize = 8;
/// Core instances, tables and memories. A Python plugin has about 30 instances.
const PARTS: usize = 200;

pub(crate) type OnTrace = Arc<dyn Fn(Trace<'_>) + Send + Sync>;

/// A trace that is switched on for one plugin.
#[derive(Clone)]
pub(crate) struct Tracer {
    plugin: String,
    on_trace: OnTrace,
    /// Knows the secrets in the events that were sent, which the plugin may repeat out of context.
    masker: Arc<Mutex<Masker>>,
}

impl Tracer {
    pub(crate) fn new(plugin: String, on_trace: OnTrace) -> Self {
        Self {
            plugin,
            on_trace,
            masker: Arc::default(),
        }
    }

    pub(crate) fn learn(&self, event: &str) {
        self.masker
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .learn(event);
    }

    pub(crate) fn say(&self, message: &str) {
        let masked = self
            .masker
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .text(message);
        (self.on_trace)(Trace {
            plugin: &self.plugin,
            message: &mask::printable(&masked),
        });
    }
}

#[derive(Debug, thiserror::Error)]
enum Breach {
    #[error("it needed more than {} of memory; if you trust it, raise --max-plugin-memory", size(*.0))]
    Memory(usize),
    #[error("it needed more memory than the system would give it")]
    SystemMemory,
    #[error("it flooded the debug log with more than {} in one call", size(*.0))]
    Log(usize),
}

/// The host's side of a store.
pub(crate) struct Sandbox {
    memory_limit: usize,
    /// Over all its memories and tables: a limit for each could be multiplied at will.
    memory_used: usize,
    logged: usize,
    /// The last thing that it logged in this call, which after a trap is the panic message.
    last_words: String,
    tracer: Option<Tracer>,
}

impl Sandbox {
    fn grow(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.memory_used = self.memory_used.saturating_add(bytes);
        // An error, not a refusal, so that the report names the limit instead of the guest's abort.
        if self.memory_used > self.memory_limit {
            Err(Breach::Memory(self.memory_limit).into())
        } else {
            Ok(true)
        }
    }
}

impl ResourceLimiter for Sandbox {
    fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        maximum: Option<usize>,
    ) -> wasmtime::Result<bool> {
        // A maximum that the plugin set itself is its own affair.
        if maximum.is_some_and(|maximum| desired > maximum) {
            return Ok(false);
        }
        self.grow(desired.saturating_sub(current))
    }

    fn memory_grow_failed(&mut self, _: wasmtime::Error) -> wasmtime::Result<()> {
        Err(Breach::SystemMemory.into())
    }

    fn table_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.grow(
            desired
                .saturating_sub(current)
                .saturating_mul(TABLE_ELEMENT_BYTES),
        )
    }

    fn instances(&self) -> usize {
        PARTS
    }

    fn tables(&self) -> usize {
        PARTS
    }

    fn memories(&self) -> usize {
        PARTS
    }
}

impl debug::Host for Sandbox {
    fn tracing(&mut self) -> wasmtime::Result<bool> {
        Ok(self.tracer.is_some())
    }

    fn log(&mut self, message: String) -> wasmtime::Result<()> {
        let limit = if self.tracer.is_some() {
            TRACED_LOG_BYTES
        } else {
            LOG_BYTES
        };
        self.logged += message.len() + LOG_OVERHEAD;
        if self.logged > limit {
            return Err(Breach::Log(limit).into());
        }
        if let Some(tracer) = &self.tracer {
            tracer.say(&message);
        }
        self.last_words = message;
        Ok(())
    }
}

/// After any failed call it must be dropped: a trap poisons the store.
pub(crate) struct Instance {
    store: Store<Sandbox>,
    bindings: abi::Plugin,
    limits: Limits,
}

impl Instance {
    pub(crate) fn new(
        prepared: &Prepared,
        limits: &Limits,
        tracer: Option<Tracer>,
    ) -> Result<Self, String> {
        let sandbox = Sandbox {
            memory_limit: limits.plugin_memory_bytes,
            memory_used: 0,
            logged: 0,
            last_words: String::new(),
            tracer,
        };
        let mut store = Store::new(prepared.engine(), sandbox);
        store.limiter(|sandbox| sandbox);
        store.set_hostcall_fuel(RESULT_BYTES);
        let bindings = guarded(&mut store, limits, "start-up", |store| {
            prepared.instantiate(store)
        })?;
        Ok(Self {
            store,
            bindings,
            limits: limits.clone(),
        })
    }

    fn call<T>(
        &mut self,
        name: &str,
        call: impl FnOnce(&abi::Guest, &mut Store<Sandbox>) -> wasmtime::Result<T>,
    ) -> Result<T, String> {
        let guest = self.bindings.whydown_analyzer_analyzer();
        guarded(&mut self.store, &self.limits, name, |store| {
            call(guest, store)
        })
    }

    pub(crate) fn describe(&mut self) -> Result<abi::Description, String> {
        self.call("describe", |guest, store| guest.call_describe(store))
    }

    /// The inner error is the plugin's own refusal of the settings.
    pub(crate) fn start(
        &mut self,
        settings: &[(String, String)],
    ) -> Result<Result<abi::Plan, String>, String> {
        self.call("start", |guest, store| guest.call_start(store, settings))
    }

    pub(crate) fn observe(&mut self, batch: &abi::Batch) -> Result<abi::Retention, String> {
        self.call("observe", |guest, store| guest.call_observe(store, batch))
    }

    pub(crate) fn conclude(
        &mut self,
        end: Option<i64>,
        context: &abi::Attributes,
    ) -> Result<abi::Conclusion, String> {
        self.call("conclude", |guest, store| {
            guest.call_conclude(store, end, context)
        })
    }
}

/// Runs guest code under a fresh deadline, and words its failure.
fn guarded<T>(
    store: &mut Store<Sandbox>,
    limits: &Limits,
    name: &str,
    call: impl FnOnce(&mut Store<Sandbox>) -> wasmtime::Result<T>,
) -> Result<T, String> {
    let ticks = limits.plugin_call_time.as_millis() / TICK.as_millis();
    // One more, because the first tick may be about to fall.
    store.set_epoch_deadline(u64::from(u32::try_from(ticks).unwrap_or(u32::MAX)) + 2);
    store.data_mut().logged = 0;
    store.data_mut().last_words.clear();
    call(store).map_err(|error| {
        let cause = match (error.downcast_ref::<Breach>(), error.downcast_ref::<Trap>()) {
            (Some(breach), _) => breach.to_string(),
            (_, Some(Trap::Interrupt)) => {
                format!("it ran for more than {:?} in one call, so it may be in an endless loop; if you trust it, raise --max-plugin-time", limits.plugin_call_time)
            }
            (_, Some(Trap::StackOverflow)) => "it overflowed its stack, by recursing too deeply".into(),
            (_, Some(trap)) => match mask::text(&store.data().last_words).chars().take(LAST_WORDS_CHARS).collect::<String>() {
                words if words.is_empty() => format!("it trapped: {}", trap.to_string().trim_start_matches("wasm trap: ")),
                words => format!("it trapped, after saying: {words}"),
            },
            // wasmtime keeps this error's type private.
            _ if format!("{error:#}").contains("fuel") => format!("it handed over an oversized result, of more than {}", size(RESULT_BYTES)),
            _ => format!("{error:#}"),
        };
        format!("in {name}, {cause}")
    })
}
