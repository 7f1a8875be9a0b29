/* One call of a command, which the warm process runs. Frame.java describes what the two say. */
#pragma once

#include "buffer.h"

struct call {
  struct buffer request;
  char repeat;            /* When it may be run again, as the warm process has said. */
  struct buffer answers;  /* What it has been given of standard input and files, to give again. */
  size_t printed;         /* The bytes that have gone to standard output. */
  struct buffer last_words; /* What to say if it is cut off and cannot be run again. */
};

enum { CALL_DIRECTLY = -1, CALL_CUT_OFF = -2 };

/* False if this process cannot be described, as when its directory is gone. */
bool call_describe(struct call *call, const char *command, char **arguments);

/* Returns the command's exit status, or one of the constants above. */
int call_relay(struct call *call, int socket);

bool call_may_be_repeated(const struct call *call);
