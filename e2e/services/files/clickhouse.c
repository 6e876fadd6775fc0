// Turns ClickHouse's library build into a program that takes the arguments of "clickhouse local".
// It is C so that the engine shares its signals with no other runtime.
#include <signal.h>
#include <stdio.h>

void *chdb_query_cmdline(int argc, char **argv);
const char *chdb_result_error(void *result);

int main(int argc, char **argv) {
  // The real server does the same, or a client that hangs up would end it.
  signal(SIGPIPE, SIG_IGN);
  const char *error = chdb_result_error(chdb_query_cmdline(argc, argv));
  if (error) fprintf(stderr, "%s\n", error);
  return error != NULL;
}
