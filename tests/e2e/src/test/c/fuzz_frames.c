/* Gives each case to what reads srun's frames on a node, and to the PMI client as a reply. */
#include "cases.h"
#include "channels.c"
#include "pmi/client.c"
#include "signals.h"
#include "task.c"

/* All that tasks_start reads, with none of what it does. */
static void read_launch(const struct fields *bytes) {
  struct step_launch step = {0};
  tasks_read(&step, bytes);
  struct environment environment = {0};
  add_variables(&environment, &step.common);
  size_t size = step.common.size;
  for (size_t index = 0; index < step.count; index++) {
    add_variables(&environment, &step.tasks[index].own);
    task_resize(-1, fields_text(&step.tasks[index].own, "terminal"));
    size += step.tasks[index].own.size;
  }
  if (size > bytes->size) die("The parts are larger than the launch.\n");
  fields_number(&step.common, "umask", 0);
  free(fields_hex(&step.common, "x11_authority").bytes);
  size_t cursor = 0;
  for (char *line; (line = fields_next(bytes, &cursor)) != NULL;) task_prolog_obey(line, &environment);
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
    for (size_t index = 0; index < CHANNEL_SOURCES; index++) sockets[index] = ends[1];
    channels_write(&frame.body);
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

static void try_case(const struct fields *bytes, int number) {
  read_launch(bytes);
  as_frames(bytes);
  as_reply(bytes, 1 + number % 16);
}
