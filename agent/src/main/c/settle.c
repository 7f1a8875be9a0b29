#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "basics.h"
#include "care.h"
#include "confine.h"
#include "journal.h"
#include "modes.h"
#include "notice.h"
#include "script.h"
#include "tracking.h"

enum { KILL_AGAIN_MICROSECONDS = 20000 };

static void kill_what_is_left(const struct fields *known, const char *cgroup, bool same_boot) {
  pid_t script = (pid_t)fields_number(known, "pid", 0);
  while (same_boot && script > 0 &&
         tracking_kill_abandoned(script, fields_number(known, "birth", 0),
                                 fields_text(known, "folder"))) {
    usleep(KILL_AGAIN_MICROSECONDS);
  }
  while (confine_is_populated(cgroup)) {
    confine_kill(cgroup);
    usleep(KILL_AGAIN_MICROSECONDS);
  }
  confine_remove(cgroup);
}

static void clean_up(const struct fields *launch, struct fields *known, struct fields *details) {
  const char *folder = format("%s", fields_text(known, "folder"));
  if (*folder == '\0') return;
  const char *refusal = care_identify(launch);
  care_after(launch, folder, known);
  const char *fault = fields_find(known, "fault");
  if (refusal != NULL && fields_find(launch, "epilog") != NULL) {
    fault = format("The epilog of job %s was not run. %s", fields_text(launch, "job"), refusal);
  }
  if (fault != NULL) fields_add(details, "fault", fault);
  script_remove(folder);
}

int settle_run(const char *run) {
  int journal = journal_open(run);
  struct fields known = {0};
  struct stat status;
  if (journal < 0 || fstat(journal, &status) != 0 || !fields_read_all(&known, journal)) {
    die(format("Cannot read %s in the spool: %s.", run_path(run, "journal"), strerror(errno)));
  }
  if (fields_find(&known, "ended") != NULL) return 0;

  /* A field that a power failure cut short would swallow the next one. */
  size_t whole = 0;
  while (fields_next(&known, &whole) != NULL) continue;
  if (ftruncate(journal, (off_t)whole) != 0) die(format("%s.", strerror(errno)));
  known.size = whole;

  struct fields details = {0}, launch = {0};
  fields_read_all(&launch, open(run_path(run, "claimed"), O_RDONLY | O_CLOEXEC));
  bool same_boot = strcmp(fields_text(&known, "boot"), tracking_boot()) == 0;
  kill_what_is_left(&known, fields_find(&launch, "cgroup"), same_boot);
  clean_up(&launch, &known, &details);

  int64_t touched_ms = (int64_t)status.st_mtime * 1000;
  int64_t started_ms = fields_number(&known, "started", 0);
  int64_t last_ms = touched_ms > started_ms ? touched_ms : started_ms;
  if (fields_find(&known, "cause") != NULL) {
    journal_end(journal, &details, fields_text(&known, "cause"),
                fields_number(&known, "finished", last_ms));
  } else if (fields_find(&known, "boot") == NULL || fields_find(&known, "user_us") != NULL) {
    /* The script may have run to its end, so the job must not pass for one that can be requeued. */
    journal_end(journal, &details, "DAMAGED", last_ms);
  } else if (same_boot) {
    notice_write(&launch, &known, notice_of_ending(&launch, "NODE FAILURE"));
    fields_add_number(&details, "signal", SIGKILL);
    fields_add(&details, "message",
               "The job's supervisor was killed, so its processes were killed too.");
    journal_end(journal, &details, "EXITED", wall_ms());
  } else {
    fields_add(&details, "message", "The node restarted while the job ran.");
    journal_end(journal, &details, "NODE_DIED", last_ms);
  }
  return 0;
}
