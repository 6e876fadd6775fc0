// Turns ClickHouse's library build into a program that takes the arguments of "clickhouse local".
// It is C because the engine installs signal handlers that a Go runtime does not survive.
#include <stdio.h>

void *chdb_query_cmdline(int argc, char **argv);
const char *chdb_result_error(void *result);

int main(int argc, char **argv) {
  const char *error = chdb_result_error(chdb_query_cmdline(argc, argv));
  if (error) fprintf(stderr, "%s\n", error);
  return error != NULL;
}
