//! Growing and freeing vectors and heaps, with their memory charged to a [`Meter`].

use std::collections::{BinaryHeap, VecDeque};

use super::{Meter, Stop, Work};

/// The work of first writing to a kibibyte of newly allocated memory, which the operating system
/// has yet to map.
const WORK_PER_FRESH_KIB: Work = Work::ticks(400);

impl Meter<'_> {
    /// Makes room in `items` for `extra` more, and charges for any growth. Fails with
    /// [`Stop::Memory`] if the memory is refused.
    #[inline(always)]
    pub(crate) fn reserve<T>(&mut self, items: &mut Vec<T>, extra: usize) -> Result<(), Stop> {
        if items.capacity() - items.len() >= extra {
            Ok(())
        } else {
            self.grow(items, extra)
        }
    }

    /// Makes room in `items` for at least `extra` more, and charges for the growth. A vector under
    /// a mebibyte at least doubles and gains room for at least 256 items, and a larger one grows by
    /// at least a quarter. Fails with [`Stop::Memory`] if the memory is refused, or if the vector
    /// would outgrow 32-bit indices.
    #[cold]
    fn grow<T>(&mut self, items: &mut Vec<T>, extra: usize) -> Result<(), Stop> {
        let step = if size_of_val(&items[..]) < 1 << 20 {
            items.len().max(256)
        } else {
            items.len() / 4
        };
        let extra = extra.max(step);
        // Searches link their items by 32-bit indices.
        if items.len() + extra >= i32::MAX as usize {
            return Err(Stop::Memory);
        }
        self.charge((items.len() + extra - items.capacity()) * size_of::<T>())?;
        items.try_reserve_exact(extra).map_err(|_| Stop::Memory)
    }

    /// Appends `item` to `items`, and charges for any growth of the vector.
    #[inline(always)]
    pub(crate) fn push<T>(&mut self, items: &mut Vec<T>, item: T) -> Result<(), Stop> {
        self.reserve(items, 1)?;
        items.push(item);
        Ok(())
    }

    /// Makes room in `heap` for `extra` more items, and charges for any growth. The heap grows in
    /// small steps, since a search may have thousands of heaps.
    #[inline]
    pub(crate) fn reserve_in_heap<T>(
        &mut self,
        heap: &mut BinaryHeap<T>,
        extra: usize,
    ) -> Result<(), Stop> {
        if heap.capacity() - heap.len() >= extra {
            return Ok(());
        }
        let extra = extra + heap.len() / 4;
        self.charge((heap.len() + extra - heap.capacity()) * size_of::<T>())?;
        heap.try_reserve_exact(extra).map_err(|_| Stop::Memory)
    }

    /// Makes room in `queue` for `extra` more items, and charges for any growth.
    #[inline(always)]
    pub(crate) fn reserve_in_queue<T>(
        &mut self,
        queue: &mut VecDeque<T>,
        extra: usize,
    ) -> Result<(), Stop> {
        if queue.capacity() - queue.len() >= extra {
            return Ok(());
        }
        let extra = extra + queue.len();
        self.charge((queue.len() + extra - queue.capacity()) * size_of::<T>())?;
        queue.try_reserve_exact(extra).map_err(|_| Stop::Memory)
    }

    /// Frees the spare capacity of a vector that was charged to this meter, and refunds it.
    pub(crate) fn shrink<T>(&mut self, items: &mut Vec<T>) {
        self.refund((items.capacity() - items.len()) * size_of::<T>());
        items.shrink_to_fit();
    }

    /// Returns `vec![item; length]`, after charging for its memory and counting the work of filling
    /// it.
    pub(crate) fn filled_vec<T: Clone>(&mut self, item: T, length: usize) -> Result<Vec<T>, Stop> {
        self.charge(length.saturating_mul(size_of::<T>()))?;
        self.count_work(WORK_PER_FRESH_KIB * (length * size_of::<T>() / 1024));
        let mut items = Vec::new();
        items.try_reserve_exact(length).map_err(|_| Stop::Memory)?;
        items.resize(length, item);
        Ok(items)
    }

    /// Frees a vector whose capacity was charged to this meter, and refunds that memory.
    pub(crate) fn release<T>(&mut self, items: Vec<T>) {
        self.refund(items.capacity() * size_of::<T>());
    }
}
