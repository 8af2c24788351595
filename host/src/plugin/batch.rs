//! The ABI's batch, in a form that reaches a guest's memory quickly.
//!
//! The generated bindings look that memory up anew for each of an event's 21 numbers, which takes a tenth of the time on
//! a dense log. This looks it up once, and writes the same bytes. wasmtime still checks the guest's type against the WIT's.

use std::mem::MaybeUninit;

use wasmtime::component::__internal::{
    CanonicalAbiInfo, InstanceType, InterfaceType, LowerContext,
};
use wasmtime::component::{ComponentType, Lower};

use super::abi;

/// As the canonical ABI lays an event out: its fields in order, and two bytes of padding.
const EVENT_BYTES: usize = 96;
const _: () = assert!(abi::Event::SIZE32 == EVENT_BYTES);

#[derive(Default, ComponentType, Lower)]
#[component(record)]
pub(super) struct Batch {
    pub(super) sources: Vec<abi::Source>,
    pub(super) text: Vec<u8>,
    pub(super) events: Vec<Event>,
    pub(super) fields: Vec<u32>,
    pub(super) hits: Vec<u32>,
}

pub(super) struct Event(pub(super) abi::Event);

impl Event {
    fn write(&self, mut out: &mut [u8]) {
        let event = &self.0;
        let mut put = |bytes: &[u8]| {
            let (place, rest) = std::mem::take(&mut out).split_at_mut(bytes.len());
            place.copy_from_slice(bytes);
            out = rest;
        };
        put(&event.id.to_le_bytes());
        put(&event.time.to_le_bytes());
        put(&event.value.to_le_bytes());
        put(&event.line.to_le_bytes());
        put(&event.source.to_le_bytes());
        for span in [
            event.raw,
            event.text,
            event.message,
            event.host,
            event.program,
            event.fields,
            event.hits,
        ] {
            put(&span.start.to_le_bytes());
            put(&span.end.to_le_bytes());
        }
        put(&[event.kind, event.level]);
    }
}

#[allow(unsafe_code)]
// SAFETY: all of it is that of the generated type.
unsafe impl ComponentType for Event {
    type Lower = <abi::Event as ComponentType>::Lower;
    const ABI: CanonicalAbiInfo = abi::Event::ABI;

    fn typecheck(ty: &InterfaceType, types: &InstanceType<'_>) -> wasmtime::Result<()> {
        abi::Event::typecheck(ty, types)
    }
}

#[allow(unsafe_code)]
// SAFETY: `flat` is filled by the generated type, and the guest's memory is only written through a checked slice.
unsafe impl Lower for Event {
    fn linear_lower_to_flat<T>(
        &self,
        cx: &mut LowerContext<'_, T>,
        ty: InterfaceType,
        flat: &mut MaybeUninit<Self::Lower>,
    ) -> wasmtime::Result<()> {
        self.0.linear_lower_to_flat(cx, ty, flat)
    }

    fn linear_lower_to_memory<T>(
        &self,
        cx: &mut LowerContext<'_, T>,
        _: InterfaceType,
        offset: usize,
    ) -> wasmtime::Result<()> {
        self.write(cx.get::<EVENT_BYTES>(offset));
        Ok(())
    }
}
