#include "step.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "basics.h"
#include "confine.h"
#include "frames.h"
#include "notice.h"
#include "owner.h"
#include "signals.h"
#include "task.h"
#include "tracking.h"

enum { CHUNK_BYTES = 65536, LINGER_MS = 200, KILL_AGAIN_MS = 10 };
enum { ECHO_WAIT_MS = 250, ECHO_MS = 2000 };

static struct step_launch step;
static int peer;
static int child_ended[2];
static size_t running;
static struct fields outgoing; /* Tasks are read only while this is empty: the back-pressure. */
static size_t sent;
static struct fields input;
static bool input_waits;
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
  while ((child = waitpid(-1, &status, WNOHANG)) > 0) {
    for (size_t index = 0; index < step.count; index++) {
      if (step.tasks[index].id != child) continue;
      step.tasks[index].id = 0;
      running--;
      int code = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
      frame_add(&outgoing, FRAME_EXIT, index, text, (size_t)sprintf(text, "%d", code));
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
  while (reap()) {
    signal_tasks(SIGKILL);
    signal_everything(SIGKILL);
    poll(&(struct pollfd){.fd = child_ended[0], .events = POLLIN}, 1, KILL_AGAIN_MS);
  }
}

/* Closing first could reset the connection, and lose what srun has not read yet. */
static _Noreturn void finish(char kind, const char *text) {
  kill_everything();
  frame_add(&outgoing, kind, 0, text, strlen(text));
  write_all(peer, outgoing.bytes + sent, outgoing.size - sent);
  for (struct frame frame; frame_receive(peer, &frame);) free(frame.body.bytes);
  _exit(0);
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
  if (frame.kind == FRAME_WINDOW) task_resize(task->ends[OUTPUT], frame.body.bytes);
  free(frame.body.bytes);
}

/* Returns whether there was anything to read. */
static bool relay(size_t index, int channel) {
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
  if (poll(sources, count + 2, wait_ms) <= 0) return;
  for (size_t slot = 0; slot < count; slot++) {
    if (slot % CHANNELS != INPUT && sources[slot].revents) relay(slot / CHANNELS, slot % CHANNELS);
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

static void become_owner(const struct claim *claim) {
  struct owner owner;
  const char *refusal = owner_find(&owner, fields_text(&claim->launch, "owner"), claim->allow_root);
  if (refusal == NULL && !confine_enter(&claim->launch)) {
    refusal = format("cannot hold the step to the job's CPUs and memory: %s", strerror(errno));
  }
  if (refusal == NULL) refusal = owner_log_in(&owner);
  if (refusal != NULL) finish(FRAME_FAILURE, refusal);
}

/* The alarm interrupts the opening of a file that blocks. */
static const char *start_in_time(const struct fields *launch, int64_t limit_ms) {
  struct sigaction interrupting = {.sa_handler = on_job_signal}, usual;
  sigaction(SIGALRM, &interrupting, &usual);
  alarm((unsigned)((limit_ms + 999) / 1000));
  const char *failure = tasks_start(&step, launch);
  alarm(0);
  sigaction(SIGALRM, &usual, NULL);
  return failure;
}

/* The time limit is kept on the first node alone, and srun takes its TERM to the others. */
static void tell_of_ending(void) {
  static bool told;
  if (told || signalled_at[SIGTERM] == 0) return;
  told = true;
  frame_add(&outgoing, FRAME_ENDING, 0, "", 0);
}

static void tell_of_memory(const struct fields *launch, int64_t earlier_kills) {
  int64_t kills = confine_take_untold_kills(launch, earlier_kills);
  if (kills == 0) return;
  const char *line = notice_of_memory(launch, fields_text(&step.common, "step"), kills);
  frame_add(&outgoing, FRAME_MEMORY, 0, line, strlen(line));
}

void step_serve(const struct claim *claim, int socket) {
  peer = socket;
  fcntl(peer, F_SETFD, FD_CLOEXEC);
  shield();
  step.folder = claim->folder;
  step.kept_limits = fields_text(&claim->launch, "kept_limits");
  step.pmi_library = open("bin/libpmi.so", O_RDONLY | O_CLOEXEC);
  become_owner(claim);

  struct fields devices = {0};
  size_t cursor = 0;
  for (char *field, *entry; (field = fields_next(&claim->launch, &cursor)) != NULL;) {
    if ((entry = field_value(field, "device_env")) != NULL) fields_add(&devices, "env", entry);
  }
  struct frame launch;
  if (!frame_send(peer, FRAME_READY, devices.bytes, devices.size) ||
      !frame_receive(peer, &launch) || launch.kind != FRAME_LAUNCH) {
    _exit(0);
  }
  int64_t earlier_kills = confine_memory_kills(&claim->launch);
  const char *failure = start_in_time(&launch.body, fields_number(&claim->launch, "launch_ms", 0));
  if (failure != NULL) {
    step.count = 0;
    finish(FRAME_FAILURE, failure);
  }

  running = step.count;
  struct pollfd *sources = resize(NULL, (step.count * CHANNELS + 2) * sizeof *sources);
  /* The wait lets a process such as tee write out what a task last gave it. */
  for (int64_t end = NEVER; reap() && steady_ms() < end;) {
    if (running == 0 && end == NEVER) end = steady_ms() + LINGER_MS;
    tell_of_ending();
    carry(sources, running == 0 ? KILL_AGAIN_MS : -1);
  }
  tell_of_ending();
  kill_everything();
  for (size_t index = 0; index < step.count; index++) {
    while (relay(index, OUTPUT) || relay(index, ERRORS) || relay(index, PMI)) continue;
  }
  tell_of_memory(&claim->launch, earlier_kills);
  finish(FRAME_DONE, "");
}
