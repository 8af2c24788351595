//! Lays values out in a guest's memory, as the component model's canonical ABI does.

/// The bytes of one value. Strings and lists point into a [`Heap`].
#[derive(Clone)]
pub(crate) struct Value {
    bytes: Vec<u8>,
    align: usize,
}

impl Value {
    /// A number, given as its little-endian bytes; or a bool or an enum, given as one byte.
    pub(crate) fn number<const N: usize>(bytes: [u8; N]) -> Self {
        Self {
            bytes: bytes.into(),
            align: N,
        }
    }

    /// A string or a list that stands at `address`.
    pub(crate) fn slice(address: usize, length: usize) -> Self {
        Self::record(
            &[address, length]
                .map(|number| Self::number(u32::try_from(number).unwrap().to_le_bytes())),
        )
    }

    pub(crate) fn empty() -> Self {
        Self::slice(0, 0)
    }

    /// A record or a tuple; or an option or a result, as its case and its largest payload.
    pub(crate) fn record(fields: &[Self]) -> Self {
        let align = fields.iter().map(|field| field.align).max().unwrap_or(1);
        let mut bytes = Vec::new();
        for field in fields {
            bytes.resize(bytes.len().next_multiple_of(field.align), 0);
            bytes.extend(&field.bytes);
        }
        bytes.resize(bytes.len().next_multiple_of(align), 0);
        Self { bytes, align }
    }
}

/// The data that a guest starts with.
pub(crate) struct Heap {
    start: usize,
    bytes: Vec<u8>,
}

impl Heap {
    pub(crate) fn at(start: usize) -> Self {
        Self {
            start,
            bytes: Vec::new(),
        }
    }

    fn store(&mut self, bytes: &[u8]) -> usize {
        self.bytes.resize(self.bytes.len().next_multiple_of(8), 0);
        self.bytes.extend(bytes);
        self.start + self.bytes.len() - bytes.len()
    }

    pub(crate) fn address_of(&mut self, value: &Value) -> usize {
        self.store(&value.bytes)
    }

    pub(crate) fn text(&mut self, text: &str) -> Value {
        Value::slice(self.store(text.as_bytes()), text.len())
    }

    pub(crate) fn list<T>(
        &mut self,
        items: &[T],
        mut lay_out: impl FnMut(&mut Self, &T) -> Value,
    ) -> Value {
        let bytes: Vec<u8> = items
            .iter()
            .flat_map(|item| lay_out(self, item).bytes)
            .collect();
        Value::slice(self.store(&bytes), items.len())
    }

    pub(crate) fn texts(&mut self, texts: &[String]) -> Value {
        self.list(texts, |heap, text| heap.text(text))
    }

    /// As a data segment in WAT.
    pub(crate) fn segment(&self) -> String {
        let escaped: String = self
            .bytes
            .iter()
            .map(|byte| format!("\\{byte:02x}"))
            .collect();
        format!("(data (i32.const {}) \"{escaped}\")", self.start)
    }
}
