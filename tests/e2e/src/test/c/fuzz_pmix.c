/* Gives each case to what reads srun's frames in the PMIx server, without the library. */
#include "cases.h"
#include "pmix_server.c"

static int as_it_is(const char *text, char **result) {
  *result = (char *)text;
  return 0;
}

static void take(int status, const char *data, size_t size, void *caller, void (*release)(void *),
                 void *released) {
  (void)status, (void)caller;
  if (strnlen(data, size) > size) die("The data has no end.\n");
  release(released);
}

static void try_case(const struct fields *bytes, int number) {
  pmix.PMIx_generate_regex = pmix.PMIx_generate_ppn = as_it_is;
  free(read_description(bytes).items);
  if (number % 16 == 0) remember(take, NULL);
  int ends[2];
  bring(bytes, ends);
  for (struct frame frame; frame_receive(ends[0], &frame);) complete(&frame);
  close(ends[0]);
  close(ends[1]);
}
