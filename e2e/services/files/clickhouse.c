// Turns ClickHouse's library build into a program that takes the arguments of "clickhouse local".
// It is C so that the engine shares its signals with no other runtime.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

void *chdb_query_cmdline(int argc, char **argv);
const char *chdb_result_error(void *result);

// When a connection ends in an error, such as a wrong password or an unknown database, Poco's ErrorHandler::handle
// calls a handler. The real server's only logs, but the one of "clickhouse local" aborts, and no setting or exported
// function replaces it. So that one call is blanked out in memory. The offset is that of the pinned version: for
// another, take it from the backtrace of the abort.
static int survive_failed_connections(void) {
  static const unsigned char expected[] = {0x48, 0x8b, 0x07, 0x48, 0x89, 0xde, 0xff, 0x50, 0x10};  // mov, mov, call
  Dl_info library;
  if (!dladdr(dlsym(RTLD_NEXT, "chdb_query_cmdline"), &library)) return 0;
  unsigned char *code = (unsigned char *)library.dli_fbase + 0x1c8f99e3;
  void *page = (void *)((uintptr_t)code & ~(uintptr_t)4095);
  if (memcmp(code, expected, sizeof expected) || mprotect(page, 4096, PROT_READ | PROT_WRITE)) return 0;
  memset(code + 6, 0x90, 3);
  return !mprotect(page, 4096, PROT_READ | PROT_EXEC);
}

int main(int argc, char **argv) {
  signal(SIGPIPE, SIG_IGN);
  const char *error = "this is not the pinned build of libchdb.so";
  if (survive_failed_connections()) error = chdb_result_error(chdb_query_cmdline(argc, argv));
  if (error) fprintf(stderr, "%s\n", error);
  return error != NULL;
}
