#include "step_log.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "basics.h"
#include "journal.h"

/* The first is also StepShape.MAX_RECORDED. */
enum { MOST_STEPS = 1000, MOST_TEXT_BYTES = 128 << 10, MOST_NAME_BYTES = 64 };

static int64_t recorded;
static size_t text_bytes;

static const char *key(int64_t step, const char *name) {
  static char text[64];
  snprintf(text, sizeof text, "step.%d.%s", (int)step, name);
  return text;
}

static bool append(int journal, struct fields *record) {
  bool written = journal_append(journal, record);
  free(record->bytes);
  return written;
}

bool step_log_start(int journal, int64_t step, const struct fields *request) {
  if (step != recorded || step == MOST_STEPS) return false;
  char name[MOST_NAME_BYTES + 1];
  snprintf(name, sizeof name, "%s", fields_text(request, "name"));
  const char *nodes = fields_text(request, "node_list");
  text_bytes += strlen(name) + strlen(nodes);
  if (text_bytes > MOST_TEXT_BYTES) return false;
  struct fields record = {0};
  fields_add(&record, key(step, "name"), name);
  fields_add(&record, key(step, "node_list"), nodes);
  const char *counts[] = {"nodes", "tasks", "cpu_count"};
  for (size_t index = 0; index < sizeof counts / sizeof *counts; index++) {
    int64_t count = fields_number(request, counts[index], 0);
    fields_add_number(&record, key(step, counts[index]), count & INT32_MAX);
  }
  fields_add_number(&record, key(step, "started"), wall_ms());
  recorded += append(journal, &record);
  return recorded > step;
}

void step_log_end(int journal, int64_t step, const struct fields *request) {
  if (step >= recorded) return;
  struct fields record = {0};
  fields_add_number(&record, key(step, "status"), fields_number(request, "status", -SIGKILL) % 256);
  fields_add_number(&record, key(step, "ended"), wall_ms());
  append(journal, &record);
}
