//! Tunes the C library's allocator. The settings apply to the whole process.

/// Keeps the allocator from holding much more than `memory_limit`, the bytes that the searches are
/// allowed. It does nothing except with glibc.
pub(super) fn tune_allocator(memory_limit: usize) {
    // By default glibc comes to serve blocks of up to 32 MiB from heaps that it seldom returns to
    // the system. Under a limit of 64 MiB, hard levels then peaked at 139 MiB. With these settings
    // they peak near 90 MiB. There is no safe wrapper for `mallopt`.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code)]
    {
        let largest_heap_block = (memory_limit / 512).clamp(128 << 10, 16 << 20) as libc::c_int;
        // SAFETY: `mallopt` takes two integers, and does its own locking.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, largest_heap_block);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * largest_heap_block);
        }
    }
    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    let _ = memory_limit;
}
