/*
 * Gives each case in a file to what reads srun's frames on a node, and to the PMI client as its
 * server's replies. A case is a frame, so that the file needs no format of its own.
 */
#include <signal.h>

#include "frames.h"
#include "pmi/client.c"
#include "signals.h"
#include "task.c"

/* A socket from which these bytes come, and then no more. The caller closes both ends. */
static void bring(const struct fields *bytes, int ends[2]) {
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) die("No socket.\n");
  send(ends[1], bytes->bytes, bytes->size, MSG_DONTWAIT);
  shutdown(ends[1], SHUT_WR);
}

/* All that tasks_start reads, with none of what it does. */
static void read_launch(const struct fields *launch) {
  struct step_launch step = {0};
  split(&step, launch);
  struct environment environment = {0};
  add_variables(&environment, &step.common);
  size_t size = step.common.size;
  for (size_t index = 0; index < step.count; index++) {
    add_variables(&environment, &step.tasks[index].own);
    task_resize(-1, fields_text(&step.tasks[index].own, "terminal"));
    size += step.tasks[index].own.size;
  }
  if (size > launch->size) die("The parts are larger than the launch.\n");
  fields_number(&step.common, "umask", 0);
  free(command_of(&step.common));
  free(environment.entries);
  free(step.tasks);
}

static void as_frames(const struct fields *bytes) {
  int ends[2];
  bring(bytes, ends);
  struct frame frame = {0};
  for (; frame_receive(ends[0], &frame); frame.body.bytes = NULL) {
    read_launch(&frame.body);
    task_resize(-1, frame.body.bytes);
    if (signal_number(frame.body.bytes) >= NSIG) die("That is no signal.\n");
    free(frame.body.bytes);
  }
  free(frame.body.bytes);
  close(ends[0]);
  close(ends[1]);
}

static void as_reply(const struct fields *bytes, int length) {
  int ends[2];
  bring(bytes, ends);
  server = ends[0];
  char *value = resize(NULL, (size_t)length);
  int result = length % 2 ? PMI_KVS_Get("2.3", "k", value, length) : PMI_KVS_Get_my_name(value, length);
  if (result == SUCCESS && strlen(value) >= (size_t)length) die("The value has no end.\n");
  free(value);
  close(ends[0]);
  close(ends[1]);
}

int main(int count, char **arguments) {
  if (count != 2) die("Name the file of cases.\n");
  int cases = open(arguments[1], O_RDONLY), done = 0;
  for (struct frame one; frame_receive(cases, &one); done++) {
    read_launch(&one.body);
    as_frames(&one.body);
    as_reply(&one.body, 1 + done % 16);
    free(one.body.bytes);
  }
  printf("%d\n", done);
  return 0;
}
