#include "supervise.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "basics.h"
#include "confine.h"
#include "helper.h"
#include "journal.h"
#include "launch.h"
#include "notice.h"
#include "port.h"
#include "room.h"
#include "sessions.h"
#include "signals.h"
#include "step_table.h"
#include "suspension.h"
#include "tracking.h"

enum {
  /* Lets a process such as tee write out what the script last gave it. */
  LINGER_MS = 200,
  LEFTOVER_GRACE_MS = 2000,
  KILL_AGAIN_MS = 100,
  EARLIEST_WARNING_MS = 5000,
  TOUCH_MS = 60000,
  MOST_HELD_SIGNALS = 16,
};

enum reach { ALL, SCRIPT, STEPS };

struct job {
  const struct claim *claim;
  struct confinement confinement;
  pid_t script;
  bool script_ended;
  int status;
  bool released; /* Its srun or salloc ended it, and gave the status. */
  int report; /* The launch's pipe; -1 once the launch is over. */
  struct fields reported;
  bool started;
  int64_t since; /* When the launch began, and then when the script did. */
  int64_t limit_ms;
  int64_t term_at;
  int64_t kill_at;
  int64_t give_up_at;
  bool warned; /* Whether the signal before the time limit has been sent. */
  bool suspended;
  struct suspension suspension;
  struct outcome outcome; /* The first cause stands. */
  struct fields orders;
  struct {
    int number;
    enum reach reach;
  } held[MOST_HELD_SIGNALS];
  size_t held_count;
};

static int child_ended[2];

static void on_child(int number) {
  (void)number;
  int saved = errno;
  write_all(child_ended[1], "", 1);
  errno = saved;
}

static int64_t earlier(int64_t left, int64_t right) { return left < right ? left : right; }

struct outcome node_failure(const char *step) {
  struct outcome outcome = {.cause = "LAUNCH_FAILED"};
  fields_add(&outcome.details, "message",
             format("The node cannot %s: %s. Tell an administrator.", step, strerror(errno)));
  fields_add_number(&outcome.details, "by_node", 1);
  return outcome;
}

static void begin_ending(struct job *job, const char *cause, const char *message) {
  if (job->outcome.cause != NULL) return;
  job->outcome.cause = cause;
  if (message != NULL) fields_add(&job->outcome.details, "message", message);
  port_close();
  sessions_kill();
  suspension_lift(&job->suspension, job->confinement.cgroup, job->script);
  if (job->started && !job->script_ended && fields_number(&job->claim->launch, "holds", 0)) {
    kill(job->script, SIGKILL);
  }
  int64_t now = steady_ms();
  if (!job->started) {
    job->kill_at = now;
  } else if (job->script_ended) {
    job->term_at = now + LINGER_MS;
    job->kill_at = job->term_at + earlier(job->claim->grace_ms, LEFTOVER_GRACE_MS);
  } else {
    job->term_at = now;
    job->kill_at = now + job->claim->grace_ms;
  }
}

/* The words say in the job's output why it is killed. */
static void kill_job(struct job *job, const char *cause, const char *words) {
  const struct fields *launch = &job->claim->launch;
  if (job->outcome.cause == NULL && job->started) {
    notice_write(launch, &job->reported, notice_of_ending(launch, words));
  }
  begin_ending(job, cause, NULL);
}

static void set_suspended(struct job *job, bool suspended) {
  job->suspended = suspended;
  if (!suspended) suspension_lift(&job->suspension, job->confinement.cgroup, job->script);
}

static void hold_signal(struct job *job, const char *name, enum reach reach) {
  int number = signal_number(name);
  if (number == 0 || job->held_count == MOST_HELD_SIGNALS) return;
  job->held[job->held_count].number = number;
  job->held[job->held_count++].reach = reach;
}

/* Signals wait for the script to start, because they are meant for it. */
static void deliver_signals(struct job *job) {
  if (!job->started) return;
  for (size_t index = 0; index < job->held_count; index++) {
    if (job->suspended && job->held[index].number == SIGCONT) continue;
    /* The end of what stands in for the script would pass for the node's loss of the job. */
    if (job->held[index].reach == STEPS || fields_number(&job->claim->launch, "holds", 0)) {
      tracking_signal_steps(job->held[index].number);
    } else if (job->held[index].reach == ALL) {
      tracking_signal(job->script, job->held[index].number);
    } else if (!job->script_ended) {
      kill(job->script, job->held[index].number);
    }
  }
  job->held_count = 0;
}

static void read_orders(struct job *job) {
  if (fields_read(&job->orders, job->claim->orders) <= 0) return;
  size_t cursor = 0;
  for (char *order, *value; (order = fields_next(&job->orders, &cursor)) != NULL;) {
    if ((value = field_value(order, "stop"))) kill_job(job, "STOPPED", value);
    if ((value = field_value(order, "run_limit"))) job->limit_ms = strtoll(value, NULL, 10);
    if ((value = field_value(order, "suspended"))) set_suspended(job, strcmp(value, "1") == 0);
    if ((value = field_value(order, "signal"))) hold_signal(job, value, ALL);
    if ((value = field_value(order, "signal_script"))) hold_signal(job, value, SCRIPT);
    if ((value = field_value(order, "signal_steps"))) hold_signal(job, value, STEPS);
    if ((value = field_value(order, "signal_step"))) port_signal_step(value);
    if ((value = field_value(order, "adopt"))) sessions_adopt(&job->claim->launch, value);
    if ((value = field_value(order, "notice"))) {
      notice_write(&job->claim->launch, &job->reported, value);
    }
    deliver_signals(job);
  }
  job->orders.size -= cursor;
  memmove(job->orders.bytes, job->orders.bytes + cursor, job->orders.size);
}

static void read_report(struct job *job) {
  if (job->report < 0 || !fields_read_all(&job->reported, job->report)) return;
  close(job->report);
  job->report = -1;
  const char *failure = fields_find(&job->reported, "failure");
  if (failure == NULL && fields_find(&job->reported, "started") == NULL) {
    failure = "The launch was killed before the script started. Submit the job again.";
  }
  if (failure != NULL) {
    begin_ending(job, "LAUNCH_FAILED", failure);
    fields_add(&job->outcome.details, "by_node", fields_text(&job->reported, "by_node"));
    return;
  }
  job->started = true;
  job->since = steady_ms();
  if (journal_commit(job->claim->journal, &job->reported)) {
    write_all(job->claim->events, "", 1);
  } else {
    /* With the disk full the job goes on, and its start is written with its end. */
    fields_add_all(&job->outcome.details, &job->reported);
  }
  deliver_signals(job);
}

/* Returns whether any child is left. */
static bool reap(struct job *job) {
  char wake_ups[256];
  while (read(child_ended[0], wake_ups, sizeof wake_ups) > 0) continue;
  int status;
  pid_t child;
  while ((child = waitpid(-1, &status, WNOHANG)) > 0) {
    step_table_reaped(job->claim, child);
    if (child == job->script && !job->script_ended) {
      job->script_ended = true;
      if (!job->released) job->status = status;
    }
  }
  return child == 0;
}

/* Sends the signal of --signal when it is due, and again if the limit has been raised since. */
static int64_t warn_of_limit(struct job *job, int64_t now, int64_t due) {
  const struct fields *launch = &job->claim->launch;
  int number = signal_number(fields_text(launch, "warning"));
  if (number == 0 || due == NEVER) return NEVER;
  int64_t warn_at = due - fields_number(launch, "warning_ms", 0);
  /* A script needs a moment to set its trap, or to start its steps. */
  int64_t soonest = job->since + earlier(EARLIEST_WARNING_MS, (due - job->since) / 2);
  if (warn_at < soonest) warn_at = soonest;
  bool sends = now >= warn_at && !job->warned;
  job->warned = now >= warn_at;
  if (sends && !fields_number(launch, "warning_script", 0)) {
    tracking_signal_steps(number);
  } else if (sends && !fields_number(launch, "holds", 0)) {
    kill(job->script, number);
  }
  return job->warned ? NEVER : warn_at;
}

static int64_t watch_launch(struct job *job, int64_t now) {
  const struct fields *launch = &job->claim->launch;
  int64_t allowed_ms = fields_number(launch, "launch_ms", -1);
  int64_t due = allowed_ms < 0 ? NEVER : job->since + allowed_ms;
  if (now >= due) {
    begin_ending(job, "LAUNCH_FAILED",
                 format("The launch did not finish within %d s. Check that the node's user "
                        "directory answers, and that the working directory '%s' and the output "
                        "file '%s' can be opened there.",
                        (int)(allowed_ms / 1000), fields_text(launch, "work_dir"),
                        fields_text(launch, "stdout_path")));
  }
  return due;
}

static int64_t limit_at(const struct job *job) {
  return job->limit_ms < 0 ? NEVER : job->since + job->suspension.still_ms + job->limit_ms;
}

static int64_t watch_run(struct job *job, int64_t now) {
  int64_t next = confine_watch(&job->confinement, now);
  int64_t due = limit_at(job);
  if (job->suspended) {
    next = earlier(next, suspension_hold(&job->suspension, job->confinement.cgroup, job->script));
    /* On whichever node it runs on, it uses up its time. */
    bool over = job->suspension.ran_on && job->suspension.looked_at >= limit_at(job);
    due = over ? now : NEVER;
  } else {
    next = earlier(next, warn_of_limit(job, now, due));
    /* The script's node keeps the time, and its end stops the others. */
    if (fields_number(&job->claim->launch, "holds", 0)) due = NEVER;
  }
  if (now >= due) kill_job(job, "TIME_LIMIT", "TIME LIMIT");
  return earlier(due, next);
}

/* Acts on the deadlines that have passed, and returns the next. */
static int64_t enforce_deadlines(struct job *job) {
  int64_t now = steady_ms();
  const struct fields *launch = &job->claim->launch;
  if (job->outcome.cause == NULL) {
    return job->started ? watch_run(job, now) : watch_launch(job, now);
  }
  if (now >= job->term_at) {
    tracking_signal(job->script, SIGTERM);
    tracking_signal(job->script, SIGCONT);
    job->term_at = NEVER;
  }
  if (now >= job->kill_at) {
    if (!job->script_ended) kill(job->script, SIGKILL);
    confine_kill(job->confinement.cgroup);
    tracking_signal(job->script, SIGKILL);
    job->kill_at = now + KILL_AGAIN_MS;
    job->give_up_at = earlier(job->give_up_at, now + fields_number(launch, "unkillable_ms", 0));
  }
  return earlier(job->term_at, job->kill_at);
}

static void follow_owner(struct job *job) {
  int code;
  if (job->outcome.cause != NULL || !port_owner_left(&code)) return;
  job->released = true;
  job->status = code < 0 ? W_EXITCODE(0, SIGHUP) : W_EXITCODE(code & 0xff, 0);
  begin_ending(job, "EXITED", NULL);
}

static void wait_for_event(const struct job *job, int64_t deadline) {
  enum { PORT = 3, HELPER, SOURCES };
  struct pollfd sources[SOURCES] = {{.fd = child_ended[0], .events = POLLIN},
                                    {.fd = job->claim->orders, .events = POLLIN},
                                    {.fd = job->report, .events = POLLIN},
                                    port_source(),
                                    helper_source()};
  bool takes_steps = job->started && (!job->suspended || job->outcome.cause != NULL);
  int64_t wait_ms = earlier(deadline - steady_ms(), TOUCH_MS);
  /* The journal's time tells, after a power failure, about when the job died. */
  int ready = poll(sources, takes_steps ? SOURCES : PORT, wait_ms < 0 ? 0 : (int)wait_ms);
  if (ready == 0) futimens(job->claim->journal, NULL);
  if (sources[PORT].revents != 0) port_serve(job->claim);
  if (sources[HELPER].revents != 0) helper_serve(job->claim, fields_number(&job->reported, "uid", -1));
}

/* The child names itself before it lets go of the events, so it is never alive and unknown. */
static _Noreturn void become_script(const struct claim *claim, int report) {
  setsid();
  reset_signals();
  struct fields identity = {0};
  fields_add_number(&identity, "birth", tracking_birth(getpid()));
  fields_add_number(&identity, "pid", getpid());
  fields_add_number(&identity, "supervisor", getppid());
  journal_append(claim->journal, &identity);
  close_others(report);
  launch_script(&claim->launch, claim->folder, claim->allow_root, report);
}

static bool fork_script(struct job *job) {
  int report[2];
  if (!open_pipe(child_ended) || !open_pipe(report)) return false;
  fcntl(child_ended[0], F_SETFL, O_NONBLOCK);
  fcntl(child_ended[1], F_SETFL, O_NONBLOCK);
  fcntl(report[0], F_SETFL, O_NONBLOCK);
  struct sigaction action = {.sa_handler = on_child, .sa_flags = SA_RESTART | SA_NOCLDSTOP};
  sigaction(SIGCHLD, &action, NULL);
  tracking_begin();
  job->script = fork();
  if (job->script < 0) return false;
  if (job->script == 0) become_script(job->claim, report[1]);
  close(report[1]);
  job->report = report[0];
  return true;
}

static bool has_strays(const struct job *job) {
  return tracking_has_strays(job->script) || confine_is_populated(job->confinement.cgroup);
}

/* A script's success does not outweigh a kill for memory, since its results may be cut short. */
static void add_result(struct job *job) {
  const struct fields *launch = &job->claim->launch;
  confine_report(&job->confinement, &job->outcome.details);
  fields_add_number(&job->outcome.details, "suspended_ms", job->suspension.still_ms);
  int64_t untold = confine_untold_kills(&job->confinement);
  if (untold > 0) notice_write(launch, &job->reported, notice_of_memory(launch, untold));
  if (WIFEXITED(job->status)) {
    fields_add_number(&job->outcome.details, "exit_code", WEXITSTATUS(job->status));
  } else {
    fields_add_number(&job->outcome.details, "signal", WTERMSIG(job->status));
  }
  if (strcmp(job->outcome.cause, "EXITED") != 0) return;
  if (confine_memory_kills(&job->confinement) > 0) {
    job->outcome.cause = "OUT_OF_MEMORY";
    return;
  }
  const char *problem = job->status == 0 ? NULL : room_problem(launch, &job->reported);
  if (problem != NULL) fields_add(&job->outcome.details, "message", problem);
}

/* The job is ended all the same, so that it does not hold its other nodes for ever. */
static void give_up(struct job *job) {
  if (!job->script_ended) job->status = W_EXITCODE(0, SIGKILL);
  fields_add(&job->outcome.details, "fault",
             format("Processes of job %s outlive KILL, so they are stuck in the kernel. Look for a "
                    "hung file system or device, and reboot the node.",
                    fields_text(&job->claim->launch, "job")));
}

struct outcome supervise(const struct claim *claim) {
  struct job job = {.claim = claim,
                    .since = steady_ms(),
                    .limit_ms = fields_number(&claim->launch, "run_limit", -1),
                    .term_at = NEVER,
                    .kill_at = NEVER,
                    .give_up_at = NEVER};
  set_suspended(&job, fields_number(&claim->launch, "suspended", 0) != 0);
  read_orders(&job);
  if (job.outcome.cause != NULL) return job.outcome;
  const char *failed_step = confine_prepare(&job.confinement, &claim->launch);
  if (failed_step != NULL) return node_failure(failed_step);
  if (!fork_script(&job)) return node_failure("start a process");

  for (;;) {
    read_report(&job);
    bool has_children = reap(&job);
    if (job.script_ended) {
      read_report(&job);
      if (job.report < 0) begin_ending(&job, "EXITED", NULL);
      if (job.report < 0 && !has_children && !has_strays(&job)) break;
    }
    if (steady_ms() > job.give_up_at) {
      give_up(&job);
      break;
    }
    read_orders(&job);
    follow_owner(&job);
    wait_for_event(&job, enforce_deadlines(&job));
  }

  sessions_kill();
  if (job.started) add_result(&job);
  return job.outcome;
}
