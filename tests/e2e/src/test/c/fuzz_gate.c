/* Gives each case to the step port as a caller's request. Some callers stay, for later ones to meet. */
#include "cases.h"
#include "gate.c"

enum { STAYING = 8 };

static void try_case(const struct fields *bytes, int number) {
  static struct fields record;
  static int far[STAYING];
  if (number == 0) {
    fields_add(&record, "step_credential", "secret");
    launch = &record;
    supervisor = -1;
    most_callers = MOST_CALLERS;
    step_log_open(open("/dev/null", O_WRONLY));
    signal(SIGCHLD, SIG_IGN);
  }
  int ends[2];
  bring(bytes, ends);
  if (number >= STAYING) close(far[number % STAYING]);
  far[number % STAYING] = ends[1];
  callers = resize(callers, (caller_count + 1) * sizeof *callers);
  callers[caller_count++] = (struct caller){.socket = ends[0]};
  hear(&callers[caller_count - 1]);
  if (caller_count > STAYING) dismiss(&callers[0]);
  for (size_t index = 0; index < caller_count; index++) flush(&callers[index]);
  forget_the_gone();
  if (number % 16 == 0 && holder_count == 0) next_step = 0;
  if (holder_count > caller_count) die("A step is held by nobody.\n");
}
