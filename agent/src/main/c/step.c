#include "step.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "basics.h"
#include "channels.h"
#include "frames.h"
#include "memory.h"
#include "owner.h"
#include "signals.h"
#include "task.h"
#include "tracking.h"

enum { CHUNK_BYTES = 65536, LINGER_MS = 200, KILL_AGAIN_MS = 10 };
enum { ECHO_WAIT_MS = 250, ECHO_MS = 2000 };
enum { TICK_MS = 1000 };

static struct step_launch step;
static int peer;
static int child_ended[2];
static size_t running;
static struct fields outgoing; /* Tasks are read only while this is empty: the back-pressure. */
static size_t sent;
static struct fields input;
static bool input_waits;
static bool killing;
static volatile int64_t signalled_at[NSIG];

/* Those that srun passes on and that may also be sent to a whole job. */
static const int ECHOED[] = {SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};

static void on_job_signal(int number) { signalled_at[number] = steady_ms(); }

static void on_child(int number) {
  (void)number;
  int saved = errno;
  write_all(child_ended[1], "", 1);
  errno = saved;
}

/* Returns whether any child is left. */
static bool reap(void) {
  char text[256];
  while (read(child_ended[0], text, sizeof text) > 0) continue;
  int status;
  pid_t child;
  struct rusage used;
  while ((child = wait4(-1, &status, WNOHANG, &used)) > 0) {
    for (size_t index = 0; index < step.count; index++) {
      struct task *task = &step.tasks[index];
      if (task->id != child) continue;
      if (!task->in_epilog) {
        channels_drain(&outgoing);
        int code = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
        int length = sprintf(text, "%d %lld", code, used.ru_maxrss * MAX_RSS_UNIT);
        frame_add(&outgoing, FRAME_EXIT, index, text, (size_t)length);
      } else if (status != 0 && !killing) {
        char *line = format("srun: error: --task-epilog: %s has failed, or cannot be run\n",
                            fields_text(&step.common, "task_epilog"));
        frame_add(&outgoing, FRAME_ERRORS, index, line, strlen(line));
        free(line);
      }
      if (!killing && task_start_epilog(&step, task)) continue;
      task->id = 0;
      running--;
    }
  }
  return child == 0;
}

static void signal_tasks(int number) {
  for (size_t index = 0; index < step.count; index++) {
    if (step.tasks[index].id > 0) kill(step.tasks[index].id, number);
  }
}

static void signal_everything(int number) {
#ifdef __linux__
  tracking_signal(0, number);
#else
  signal_tasks(number);
#endif
}

/*
 * A signal to the whole job reaches the tasks, and also an srun in the job, which passes it on. It
 * reaches this process too, though perhaps after the echo, and so the echo can be dropped.
 */
static void pass_signal(int number) {
  for (int64_t end = steady_ms() + ECHO_WAIT_MS; number != SIGKILL && steady_ms() < end;) {
    if (signalled_at[number] > 0 && steady_ms() - signalled_at[number] < ECHO_MS) {
      signalled_at[number] = 0;
      return;
    }
    poll(NULL, 0, KILL_AGAIN_MS);
  }
  signal_everything(number);
}

static void kill_everything(void) {
  killing = true;
  channels_close();
  while (reap()) {
    signal_tasks(SIGKILL);
    signal_everything(SIGKILL);
    poll(&(struct pollfd){.fd = child_ended[0], .events = POLLIN}, 1, KILL_AGAIN_MS);
  }
}

/* Closing first could reset the connection, and lose what srun has not read yet. */
static _Noreturn void finish(char kind, const struct fields *body) {
  kill_everything();
  frame_add(&outgoing, kind, 0, body->bytes, body->size);
  write_all(peer, outgoing.bytes + sent, outgoing.size - sent);
  for (struct frame frame; frame_receive(peer, &frame);) free(frame.body.bytes);
  _exit(0);
}

static _Noreturn void fail(const char *cause, const char *subject) {
  const char *texts[] = {cause, subject, errno == EINTR ? "it blocks" : strerror(errno)};
  struct fields body = {0};
  for (size_t index = 0; index < sizeof texts / sizeof *texts; index++) {
    fields_add_all(&body, &(struct fields){(char *)texts[index], strlen(texts[index]) + 1});
  }
  step.count = 0;
  finish(FRAME_FAILURE, &body);
}

static _Noreturn void abandon(void) {
  kill_everything();
  _exit(0);
}

static void close_end(struct task *task, int channel) {
  close(task->ends[channel]);
  task->ends[channel] = -1;
}

static void feed_tasks(void) {
  if (!input_waits) return;
  bool taken = true, wanted = false;
  for (size_t index = 0; index < step.count; index++) {
    struct task *task = &step.tasks[index];
    if (task->ends[INPUT] < 0) continue;
    size_t left = input.size - task->input_taken;
    ssize_t count = left == 0 ? 0 : write(task->ends[INPUT], input.bytes + task->input_taken, left);
    if (count > 0) task->input_taken += (size_t)count;
    if (input.size == 0 && task->on_terminal) write_all(task->ends[INPUT], "\4", 1);
    if (input.size == 0 || (count < 0 && errno != EAGAIN)) {
      close_end(task, INPUT);
    } else {
      wanted = true;
      taken &= task->input_taken == input.size;
    }
  }
  input_waits = !taken;
  if (taken) frame_add(&outgoing, FRAME_TAKEN, 0, "1", wanted);
}

static void obey(void) {
  struct frame frame;
  if (!frame_receive(peer, &frame) || frame.task >= step.count) abandon();
  struct task *task = &step.tasks[frame.task];
  if (frame.kind == FRAME_INPUT) {
    free(input.bytes);
    input = frame.body;
    input_waits = true;
    for (size_t index = 0; index < step.count; index++) step.tasks[index].input_taken = 0;
    return;
  }
  if (frame.kind == FRAME_PMI) write_all(task->ends[PMI], frame.body.bytes, frame.body.size);
  if (frame.kind == FRAME_SIGNAL) pass_signal(signal_number(frame.body.bytes));
  if (frame.kind == FRAME_CHANNEL) channels_write(&frame.body);
  if (frame.kind == FRAME_WINDOW) task_resize(task->ends[OUTPUT], frame.body.bytes);
  free(frame.body.bytes);
}

/* Returns whether there was anything to read. */
static bool pass_on(size_t index, int channel) {
  static const char kinds[] = {0, FRAME_OUTPUT, FRAME_ERRORS, FRAME_PMI};
  static char chunk[CHUNK_BYTES];
  ssize_t count = read(step.tasks[index].ends[channel], chunk, sizeof chunk);
  if (count > 0) frame_add(&outgoing, kinds[channel], index, chunk, (size_t)count);
  if (count == 0 || (count < 0 && errno != EAGAIN)) close_end(&step.tasks[index], channel);
  return count > 0;
}

static void send_some(void) {
  if (outgoing.size == 0) return;
  ssize_t count = send(peer, outgoing.bytes + sent, outgoing.size - sent, MSG_DONTWAIT);
  if (count < 0 && errno != EAGAIN && errno != EINTR) abandon();
  if (count > 0) sent += (size_t)count;
  if (sent == outgoing.size) outgoing.size = sent = 0;
}

static void carry(struct pollfd *sources, int wait_ms) {
  size_t count = step.count * CHANNELS;
  for (size_t slot = 0; slot < count; slot++) {
    const struct task *task = &step.tasks[slot / CHANNELS];
    bool writes = slot % CHANNELS == INPUT;
    bool wanted = writes ? input_waits && task->input_taken < input.size : outgoing.size == 0;
    sources[slot] = (struct pollfd){.fd = wanted ? task->ends[slot % CHANNELS] : -1,
                                    .events = writes ? POLLOUT : POLLIN};
  }
  sources[count] = (struct pollfd){.fd = peer, .events = POLLIN | (outgoing.size ? POLLOUT : 0)};
  sources[count + 1] = (struct pollfd){.fd = child_ended[0], .events = POLLIN};
  channels_sources(sources + count + 2, outgoing.size == 0);
  if (poll(sources, count + 2 + CHANNEL_SOURCES, wait_ms) <= 0) return;
  channels_serve(sources + count + 2, &outgoing);
  for (size_t slot = 0; slot < count; slot++) {
    if (slot % CHANNELS != INPUT && sources[slot].revents) pass_on(slot / CHANNELS, slot % CHANNELS);
  }
  if (sources[count].revents & ~POLLOUT) obey();
  feed_tasks();
  send_some();
}

/* Signals for the whole job are meant for the tasks, whose ends this process must still report. */
static void shield(void) {
  for (int number = 1; number < NSIG; number++) signal(number, SIG_IGN);
  if (!open_pipe(child_ended)) _exit(1);
  fcntl(child_ended[0], F_SETFL, O_NONBLOCK);
  fcntl(child_ended[1], F_SETFL, O_NONBLOCK);
  struct sigaction action = {.sa_handler = on_child, .sa_flags = SA_RESTART | SA_NOCLDSTOP};
  sigaction(SIGCHLD, &action, NULL);
  action.sa_handler = on_job_signal;
  for (size_t index = 0; index < sizeof ECHOED / sizeof *ECHOED; index++) {
    sigaction(ECHOED[index], &action, NULL);
  }
  tracking_begin();
}

static void become_owner(const struct claim *claim, const struct step_confinement *held) {
  struct owner owner;
  const char *refusal = owner_find(&owner, fields_text(&claim->launch, "owner"), claim->allow_root);
  errno = held->failure;
  if (refusal == NULL && (errno != 0 || !confine_enter_step(&held->limits))) fail("confine", "");
  if (refusal == NULL) refusal = owner_log_in(&owner);
  if (refusal != NULL) fail("owner", refusal);
}

/* The alarm interrupts the opening of a file that blocks. */
static void start_in_time(int64_t limit_ms) {
  struct sigaction interrupting = {.sa_handler = on_job_signal}, usual;
  sigaction(SIGALRM, &interrupting, &usual);
  alarm((unsigned)((limit_ms + 999) / 1000));
  struct task_failure failure = tasks_start(&step);
  if (failure.cause != NULL) fail(failure.cause, failure.subject);
  alarm(0);
  sigaction(SIGALRM, &usual, NULL);
}

/* The time limit is kept on the first node alone, and srun takes its TERM to the others. */
static void tell_of_ending(void) {
  static bool told;
  if (told || signalled_at[SIGTERM] == 0) return;
  told = true;
  frame_add(&outgoing, FRAME_ENDING, 0, "", 0);
}

/* Counts the time in which this process runs, so a suspension costs the step at most two ticks. */
static int64_t keep_time(int64_t now) {
  static int64_t counted_at, left_ms;
  if (counted_at == 0) {
    left_ms = fields_number(&step.common, "limit_ms", 0);
  } else if (left_ms > 0) {
    left_ms -= now - counted_at < 2 * TICK_MS ? now - counted_at : 2 * TICK_MS;
    if (left_ms <= 0) frame_add(&outgoing, FRAME_TIME, 0, "", 0);
  }
  counted_at = now;
  return left_ms <= 0 ? NEVER : now + (left_ms < TICK_MS ? left_ms : TICK_MS);
}

/* Acts on the step's own limits, and returns how long it may be until the next look. */
static int enforce_limits(struct confinement *confinement) {
  int64_t now = steady_ms(), next = confine_watch(confinement, now), tick = keep_time(now);
  if (tick < next) next = tick;
  return next == NEVER ? -1 : next > now ? (int)(next - now) : 0;
}

/* Tells srun what the launch record says of this node: its variables, CPUs, GPUs and libraries. */
static bool introduce(const struct fields *launch) {
  struct fields told = {0};
  size_t cursor = 0;
  for (char *field, *entry; (field = fields_next(launch, &cursor)) != NULL;) {
    if ((entry = field_value(field, "device_env")) != NULL) fields_add(&told, "env", entry);
    if ((entry = field_value(field, "told")) != NULL) {
      fields_add_all(&told, &(struct fields){entry, strlen(entry) + 1});
    }
  }
  return frame_send(peer, FRAME_READY, told.bytes, told.size);
}

void step_serve(const struct claim *claim, struct step_confinement *held, int socket) {
  peer = socket;
  close_others(peer);
  fcntl(peer, F_SETFL, 0);
  fcntl(peer, F_SETFD, FD_CLOEXEC);
  name_process(format("step %d", held->step));
  shield();
  step.folder = claim->folder;
  step.kept_limits = fields_text(&claim->launch, "kept_limits");
  step.pmi_library = open("bin/libpmi.so", O_RDONLY | O_CLOEXEC);
  become_owner(claim, held);
  struct frame launch;
  if (!introduce(&claim->launch) || !frame_receive(peer, &launch) || launch.kind != FRAME_LAUNCH) {
    _exit(0);
  }
  tasks_read(&step, &launch.body);
  const char *helper = fields_find(&claim->launch, "helper_name");
  if (helper != NULL) fields_add(&step.variables, "env", format("ALLOT_STEP_HELPER=%s", helper));
  if (!channels_open(&step.common, &step.variables)) fail("listen", "");
  start_in_time(fields_number(&claim->launch, "launch_ms", 0));
  running = step.count;
  struct pollfd *sources =
      resize(NULL, (step.count * CHANNELS + 2 + CHANNEL_SOURCES) * sizeof *sources);
  /* The wait lets a process such as tee write out what a task last gave it. */
  for (int64_t end = NEVER; reap() && steady_ms() < end;) {
    if (running == 0 && end == NEVER) {
      end = steady_ms() + LINGER_MS;
      channels_close();
    }
    tell_of_ending();
    carry(sources, running == 0 ? KILL_AGAIN_MS : enforce_limits(&held->confinement));
  }
  tell_of_ending();
  kill_everything();
  for (size_t index = 0; index < step.count; index++) {
    while (pass_on(index, OUTPUT) || pass_on(index, ERRORS) || pass_on(index, PMI)) continue;
  }
  struct fields used = {0};
  confine_report(&held->confinement, &used);
  confine_tell_kills(fields_number(&used, "memory_kills", 0));
  finish(FRAME_DONE, &used);
}
