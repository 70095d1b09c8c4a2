//! Settings of the C library's allocator. They hold for the whole process.

/// Keeps the allocator from holding much more than the searches are allowed.
pub(super) fn tune_allocator(memory_limit: usize) {
    // By default glibc comes to serve blocks of up to 32 MiB from heaps that it seldom gives
    // back. Under a limit of 64 MiB, hard levels then peaked at 139 MiB, and with this at 84
    // MiB. There is no safe call for it.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code)]
    {
        let largest_heap_block = (memory_limit / 64).clamp(1 << 20, 16 << 20) as libc::c_int;
        // SAFETY: `mallopt` takes two integers, and does its own locking.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, largest_heap_block);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * largest_heap_block);
        }
    }
}
