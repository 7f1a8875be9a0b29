#include "signals.h"

#include <signal.h>
#include <string.h>

#define NAMED(name) {#name, SIG##name}

static const struct {
  const char *name;
  int number;
} SIGNALS[] = {
    NAMED(HUP),    NAMED(INT),  NAMED(QUIT),  NAMED(ILL),  NAMED(TRAP), NAMED(ABRT),
    NAMED(BUS),    NAMED(FPE),  NAMED(KILL),  NAMED(USR1), NAMED(SEGV), NAMED(USR2),
    NAMED(PIPE),   NAMED(ALRM), NAMED(TERM),  NAMED(CHLD), NAMED(CONT), NAMED(STOP),
    NAMED(TSTP),   NAMED(TTIN), NAMED(TTOU),  NAMED(URG),  NAMED(XCPU), NAMED(XFSZ),
    NAMED(VTALRM), NAMED(PROF), NAMED(WINCH), NAMED(IO),   NAMED(SYS),
#ifdef SIGPWR
    NAMED(PWR),
#endif
#ifdef SIGSTKFLT
    NAMED(STKFLT),
#endif
};

int signal_number(const char *name) {
  for (size_t index = 0; index < sizeof SIGNALS / sizeof *SIGNALS; index++) {
    if (strcmp(SIGNALS[index].name, name) == 0) return SIGNALS[index].number;
  }
  return 0;
}
