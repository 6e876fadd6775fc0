//go:build cgo

package duckdb

/*
#include <malloc.h>
#include <stddef.h>
#include <sys/types.h>

// DuckDB's copy of jemalloc. The reference is weak, so that a DuckDB without one still links.
extern int duckdb_je_mallctl(const char *name, void *old, size_t *old_size, void *new, size_t new_size) __attribute__((weak));

static int release_at_once(void) {
	ssize_t delay = 0;
#ifdef __GLIBC__
	// What DuckDB does not count comes from the C library, which would keep large blocks for reuse in every thread.
	mallopt(M_MMAP_THRESHOLD, 128 << 10);
	mallopt(M_ARENA_MAX, 2);
#endif
	if (!duckdb_je_mallctl) return 0;
	return !duckdb_je_mallctl("arenas.dirty_decay_ms", NULL, NULL, &delay, sizeof delay) &&
		!duckdb_je_mallctl("arenas.muzzy_decay_ms", NULL, NULL, &delay, sizeof delay) &&
		!duckdb_je_mallctl("arena.0.dirty_decay_ms", NULL, NULL, &delay, sizeof delay) &&
		!duckdb_je_mallctl("arena.0.muzzy_decay_ms", NULL, NULL, &delay, sizeof delay);
}
*/
import "C"

// releaseMemoryAtOnce makes DuckDB give freed memory back to the system at once, and reports whether that worked. It
// otherwise keeps it for some seconds, outside its limit, which adds about 100 MB under heavy writes. No setting of
// DuckDB's does this. Call it before the first database is opened.
func releaseMemoryAtOnce() bool { return C.release_at_once() != 0 }
