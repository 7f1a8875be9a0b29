#include "step_log.h"

#include <stdlib.h>
#include <string.h>

#include "basics.h"
#include "journal.h"

/* The first is also StepRequest.MAX_RECORDED. The second counts names and lists of nodes. */
enum { MOST_STEPS = 25000, MOST_TEXT_BYTES = 512 << 10, MOST_OTHER_BYTES = 1024 };

static int log_file = -1;
static int64_t recorded;
static size_t text_bytes;

void step_log_open(int file) { log_file = file; }

static bool append(int64_t step, const struct fields *said, const char *time_key) {
  struct fields record = {0};
  size_t cursor = 0, other_bytes = 0;
  for (char *field; (field = fields_next(said, &cursor)) != NULL;) {
    if (field_value(field, "credential") || field_value(field, "ask") ||
        field_value(field, "cpus") || field_value(field, "step") || field_value(field, "complete")) {
      continue;
    }
    bool is_text = field_value(field, "name") || field_value(field, "node_list");
    *(is_text ? &text_bytes : &other_bytes) += strlen(field) + (is_text ? 0 : 1);
    if (is_text) text_bytes -= strcspn(field, "=") + 1;
    if (is_text ? text_bytes > MOST_TEXT_BYTES : other_bytes > MOST_OTHER_BYTES) continue;
    char *whole = format("step.%d.%s", (int)step, field);
    fields_add_all(&record, &(struct fields){whole, strlen(whole) + 1});
    free(whole);
  }
  char *key = format("step.%d.%s", (int)step, time_key);
  fields_add_number(&record, key, wall_ms());
  bool written = (step < recorded || text_bytes <= MOST_TEXT_BYTES) &&
                 journal_append(log_file, &record);
  free(key);
  free(record.bytes);
  return written;
}

bool step_log_start(int64_t step, const struct fields *request) {
  if (step != recorded) return false;
  recorded += step < MOST_STEPS && append(step, request, "started");
  return step == recorded;
}

void step_log_end(int64_t step, const struct fields *result) {
  if (step < recorded) append(step, result, "ended");
}
