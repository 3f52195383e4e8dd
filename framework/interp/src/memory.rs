//! Objects, their addresses and their lifetimes.
//!
//! Invariant: an [`Object`] is never reused within a run, so a dangling pointer finds nothing.
//! Globals and inputs keep their address and `initial` contents from one run to the next, which
//! is what lets validation compare two runs.

use std::collections::BTreeMap;

use phiral_sdk::Symbol;
use phiral_sdk::semantics::{Cell, Object, Storage, Word};
use rustc_hash::FxHashMap;

use crate::Halt;
use crate::pages::Pages;

/// Where each kind of storage starts and ends, so that small programs fit 32-bit pointers.
const LOW_REGIONS: [u64; 5] = [0x1_0000, 0x1000_0000, 0x5000_0000, 0x6000_0000, 0x8000_0000];
/// The size of the region that each kind of storage overflows into.
const HIGH_REGION: u64 = 1 << 56;
/// An object with a smaller alignment is placed so that it has no greater one by luck.
const LUCKY_ALIGNMENT: u64 = 128;
/// What an empty object counts for against the limit.
const OBJECT_COST: u64 = 32;
const MOST_OBJECTS: u32 = 1 << 29;

/// What an object holds where nothing was written.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Blank {
    Undef,
    Zero,
    /// Made up when it is first read.
    Input,
    /// It cannot be accessed at all.
    Unknown,
}

#[derive(Clone)]
pub(crate) struct Allocation {
    pub(crate) base: u64,
    pub(crate) size: u64,
    /// The offset at which its first pointer pointed.
    pub(crate) origin: u64,
    pub(crate) blank: Blank,
    pub(crate) symbol: Option<Symbol>,
    pub(crate) alive: bool,
    pub(crate) constant: bool,
    pub(crate) trusted_unchanged: bool,
    /// How many pointers lie between the function's arguments and this input.
    pub(crate) depth: u32,
    pub(crate) initial: Pages,
    pub(crate) written: Pages,
}

impl Allocation {
    pub(crate) fn new(size: u64, blank: Blank) -> Self {
        Self {
            base: 0,
            size,
            origin: 0,
            blank,
            symbol: None,
            alive: true,
            constant: false,
            trusted_unchanged: false,
            depth: 0,
            initial: Pages::default(),
            written: Pages::default(),
        }
    }

    pub(crate) fn blank_cell(&self) -> Cell {
        if self.blank == Blank::Undef { Cell::UNDEF } else { Cell::new(0) }
    }

    pub(crate) fn read(&self, offset: u64, cells: &mut [Cell]) {
        cells.fill(self.blank_cell());
        self.initial.read_over(offset, cells);
        self.written.read_over(offset, cells);
    }

    fn cost(&self) -> u64 {
        OBJECT_COST + self.initial.held() + self.written.held()
    }

    fn describe(&self, object: Object) -> String {
        let kind = match (self.symbol, object.storage()) {
            (Some(symbol), _) => return format!("{symbol}, which has {}", bytes(self.size)),
            (_, Storage::Stack) => "a stack object",
            (_, Storage::Heap) => "a heap object",
            _ => "a buffer",
        };
        format!("{kind} of {}", bytes(self.size))
    }
}

fn bytes(count: u64) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

/// The next free address of one kind of storage, in its low and in its high region.
type Cursor = [u64; 2];

fn first_cursor(storage: Storage) -> Cursor {
    [LOW_REGIONS[storage as usize], (storage as u64 + 1) * HIGH_REGION]
}

pub(crate) struct Memory {
    objects: FxHashMap<Object, Allocation>,
    /// The objects that a number can reach, by their first address.
    exposed: BTreeMap<u64, Object>,
    cursors: [Cursor; 4],
    serials: [u32; 2],
    /// Each stack object, with the cursor from before it.
    stack: Vec<(Object, Cursor)>,
    /// The globals and inputs that this run has written or freed.
    changed: Vec<Object>,
    held: u64,
    limit: u64,
}

impl Memory {
    pub(crate) fn new(limit: u64) -> Self {
        let kinds = [Storage::Global, Storage::Input, Storage::Stack, Storage::Heap];
        Self {
            objects: FxHashMap::default(),
            exposed: BTreeMap::new(),
            cursors: kinds.map(first_cursor),
            serials: [1; 2],
            stack: Vec::new(),
            changed: Vec::new(),
            held: 0,
            limit,
        }
    }

    #[inline]
    pub(crate) fn get(&self, object: Object) -> Option<&Allocation> {
        self.objects.get(&object)
    }

    pub(crate) fn get_mut(&mut self, object: Object) -> Option<&mut Allocation> {
        self.objects.get_mut(&object)
    }

    /// The serial of the next stack or heap object.
    pub(crate) fn next_local(&self) -> u32 {
        self.serials[1]
    }

    /// Fails if memory and `more` bytes together exceed the limit.
    #[inline]
    pub(crate) fn check_limit(&self, more: u64) -> Result<(), Halt> {
        if self.held + more > self.limit { Err(Halt::Memory(self.limit)) } else { Ok(()) }
    }

    fn place(&mut self, storage: Storage, size: u64, align: u64) -> Option<u64> {
        let ends = [LOW_REGIONS[storage as usize + 1], first_cursor(storage)[1] + HIGH_REGION];
        let skew = if align < LUCKY_ALIGNMENT { align } else { 0 };
        self.cursors[storage as usize].iter_mut().zip(ends).find_map(|(next, end)| {
            let base = next.checked_next_multiple_of(align.max(LUCKY_ALIGNMENT))? + skew;
            // The gap keeps a pointer past one object's end apart from the next object.
            *next = base.checked_add(size)?.checked_add(1).filter(|&next| next <= end)?;
            Some(base)
        })
    }

    /// Gives `allocation` an address, and returns a pointer to its origin.
    pub(crate) fn allocate(
        &mut self,
        storage: Storage,
        align: u64,
        mut allocation: Allocation,
    ) -> Result<Word, Halt> {
        self.check_limit(OBJECT_COST)?;
        let before = self.cursors[storage as usize];
        let serial = &mut self.serials[usize::from(Object::new(storage, 0).is_local())];
        let object = Object::new(storage, *serial);
        *serial += 1;
        let has_serial = *serial < MOST_OBJECTS;
        let base = self.place(storage, allocation.size, align).filter(|_| has_serial);
        allocation.base = base.ok_or(Halt::Memory(self.limit))?;
        if storage == Storage::Stack {
            self.stack.push((object, before));
        } else if !object.is_local() {
            self.exposed.insert(allocation.base, object);
        }
        let pointer = Word { object, ..Word::new(allocation.base + allocation.origin) };
        self.held += allocation.cost();
        self.objects.insert(object, allocation);
        Ok(pointer)
    }

    fn remove(&mut self, object: Object) {
        if let Some(allocation) = self.objects.remove(&object) {
            self.held -= allocation.cost();
            self.exposed.remove(&allocation.base);
        }
    }

    pub(crate) fn expose(&mut self, object: Object) {
        if let Some(allocation) = self.objects.get(&object) {
            self.exposed.insert(allocation.base, object);
        }
    }

    /// What `pointer` was derived from, or else the exposed object at its address.
    #[inline]
    pub(crate) fn resolve(&self, pointer: Word) -> Option<(Object, &Allocation)> {
        if pointer.object != Object::NONE {
            return Some((pointer.object, self.get(pointer.object)?));
        }
        let (&base, &object) = self.exposed.range(..=pointer.bits).next_back()?;
        Some((object, self.get(object).filter(|found| pointer.bits - base <= found.size)?))
    }

    /// The object and the offset of an access, which `verb` names, if it is allowed.
    #[inline]
    pub(crate) fn locate(
        &self,
        verb: &str,
        pointer: Word,
        length: usize,
        align: u64,
    ) -> Result<(Object, &Allocation, u64), Halt> {
        let Some((object, allocation)) = self.resolve(pointer).filter(|found| found.1.alive) else {
            return Err(Halt::Undefined(format!("{verb} {}", self.describe_dangling(pointer))));
        };
        if allocation.blank == Blank::Unknown {
            let name = allocation.symbol.map(|symbol| symbol.to_string()).unwrap_or_default();
            return Err(Halt::Unsupported(format!("the contents of {name}")));
        }
        let offset = pointer.bits.wrapping_sub(allocation.base);
        if offset > allocation.size || length as u64 > allocation.size - offset {
            let (offset, place) = (offset as i64, allocation.describe(object));
            let access = format!("{verb} {} at offset {offset} of {place}", bytes(length as u64));
            return Err(Halt::Undefined(format!("out of bounds: {access}")));
        }
        if pointer.bits & align.wrapping_sub(1) != 0 {
            let actual = 1u64 << pointer.bits.trailing_zeros();
            let cause = format!("{verb} an address that is aligned to {actual}, not {align}");
            return Err(Halt::Undefined(format!("misaligned access: {cause}")));
        }
        Ok((object, allocation, offset))
    }

    #[cold]
    fn describe_dangling(&self, pointer: Word) -> String {
        match (pointer.object.storage(), self.resolve(pointer)) {
            (Storage::Stack, None) => "a stack object that no longer exists".into(),
            (Storage::Stack, Some(_)) => "a stack object outside its lifetime".into(),
            (Storage::Heap | Storage::Input, _) => "memory that was freed".into(),
            _ if pointer.bits == 0 => "through a null pointer".into(),
            _ => format!("address {:#x}, where there is no object", pointer.bits),
        }
    }

    fn note_change(&mut self, object: Object) {
        let untouched = |found: &Allocation| found.written.is_empty();
        if !object.is_local() && self.get(object).is_some_and(untouched) {
            self.changed.push(object);
        }
    }

    #[inline]
    pub(crate) fn write(&mut self, object: Object, offset: u64, cells: &[Cell]) {
        self.note_change(object);
        if let Some(allocation) = self.objects.get_mut(&object) {
            self.held += allocation.written.write(offset, cells);
        }
    }

    /// Sets what every run starts with.
    pub(crate) fn initialize(&mut self, object: Object, offset: u64, cells: &[Cell]) {
        if let Some(allocation) = self.objects.get_mut(&object) {
            self.held += allocation.initial.write(offset, cells);
        }
    }

    pub(crate) fn free(&mut self, pointer: Word) -> Result<(), Halt> {
        let undefined = |cause: String| Err(Halt::Undefined(cause));
        let Some((object, allocation)) = self.resolve(pointer).filter(|found| found.1.alive) else {
            return undefined(format!("freeing {}", self.describe_dangling(pointer)));
        };
        if !matches!(object.storage(), Storage::Heap | Storage::Input) {
            return undefined("freeing memory that is not on the heap".into());
        }
        if pointer.bits != allocation.base + allocation.origin {
            return undefined("freeing a pointer that is not the start of its object".into());
        }
        if object.is_local() {
            self.remove(object);
        } else {
            self.note_change(object);
            self.set_alive(object, false);
        }
        Ok(())
    }

    pub(crate) fn set_alive(&mut self, object: Object, alive: bool) {
        if let Some(allocation) = self.objects.get_mut(&object) {
            self.held -= std::mem::take(&mut allocation.written).held();
            allocation.alive = alive;
        }
    }

    pub(crate) fn stack_height(&self) -> usize {
        self.stack.len()
    }

    pub(crate) fn cut_stack(&mut self, height: usize) {
        while self.stack.len() > height
            && let Some((object, cursor)) = self.stack.pop()
        {
            self.cursors[Storage::Stack as usize] = cursor;
            self.remove(object);
        }
    }

    /// The globals and inputs that this run has written or freed.
    pub(crate) fn changed(&self) -> &[Object] {
        &self.changed
    }

    /// The objects of one kind, in no order.
    pub(crate) fn all(&self, storage: Storage) -> Vec<Object> {
        self.objects.keys().copied().filter(|object| object.storage() == storage).collect()
    }

    fn remove_all(&mut self, storage: Storage) {
        self.all(storage).into_iter().for_each(|object| self.remove(object));
        self.cursors[storage as usize] = first_cursor(storage);
    }

    /// Undoes all that a run did.
    pub(crate) fn rewind(&mut self) {
        self.cut_stack(0);
        self.remove_all(Storage::Heap);
        self.serials[1] = 1;
        for object in std::mem::take(&mut self.changed) {
            self.set_alive(object, true);
        }
    }

    /// Forgets all that was made up for the last runs.
    pub(crate) fn forget_inputs(&mut self) {
        self.remove_all(Storage::Input);
        for allocation in self.objects.values_mut().filter(|found| found.blank == Blank::Input) {
            self.held -= std::mem::take(&mut allocation.initial).held();
            allocation.trusted_unchanged = false;
        }
    }
}
