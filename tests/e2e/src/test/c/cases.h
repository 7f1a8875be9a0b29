/* What the fuzzing programs share. A case is a frame, so that their file needs no format of its own. */
#pragma once

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "basics.h"
#include "frames.h"

static void try_case(const struct fields *bytes, int number);

/* A socket from which these bytes come, and then no more. The caller closes both ends. */
static void bring(const struct fields *bytes, int ends[2]) {
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) die("No socket.\n");
  send(ends[1], bytes->bytes, bytes->size, MSG_DONTWAIT);
  shutdown(ends[1], SHUT_WR);
}

/* Prints how many cases it has tried, as its last line. */
int main(int count, char **arguments) {
  if (count != 2) die("Name the file of cases.\n");
  signal(SIGPIPE, SIG_IGN);
  int cases = open(arguments[1], O_RDONLY), done = 0;
  for (struct frame one; frame_receive(cases, &one); done++) {
    try_case(&one.body, done);
    free(one.body.bytes);
  }
  printf("\n%d\n", done);
  return 0;
}
