#include "rlimits.h"

#include <dlfcn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "basics.h"

#ifdef __linux__

#define SERVICE "allot"
#define NONE RLIM_INFINITY

/* The little of PAM's interface that is used, so that the build needs no headers. */
enum { PAM_SUCCESS = 0, PAM_CONV_ERR = 19, PAM_SILENT = 0x8000 };

enum { USUAL_LOCKED_BYTES = 8 << 20 };

struct conversation {
  int (*converse)(int count, const void **messages, void **responses, void *data);
  void *data;
};

/* Without the right to raise a hard limit, as in many containers, the present one is the most. */
static void set(int resource, rlim_t soft, rlim_t hard) {
  struct rlimit present;
  if (setrlimit(resource, &(struct rlimit){soft, hard}) == 0) return;
  if (getrlimit(resource, &present) != 0) return;
  present.rlim_cur = soft < present.rlim_max ? soft : present.rlim_max;
  setrlimit(resource, &present);
}

/* What the kernel gives its first process. */
static rlim_t usual_processes(void) {
  unsigned long threads = 0;
  FILE *file = fopen("/proc/sys/kernel/threads-max", "re");
  if (file == NULL) return NONE;
  bool known = fscanf(file, "%lu", &threads) == 1;
  fclose(file);
  return known ? threads / 2 : NONE;
}

/* pam_limits leaves alone what its files do not name, so it starts from what systemd gives sshd. */
static void set_usual(void) {
  const int unlimited[] = {RLIMIT_AS,  RLIMIT_CPU,   RLIMIT_DATA,  RLIMIT_FSIZE,
                           RLIMIT_RSS, RLIMIT_LOCKS, RLIMIT_RTTIME};
  for (size_t index = 0; index < sizeof unlimited / sizeof *unlimited; index++) {
    set(unlimited[index], NONE, NONE);
  }
  rlim_t processes = usual_processes();
  set(RLIMIT_NPROC, processes, processes);
  set(RLIMIT_SIGPENDING, processes, processes);
  set(RLIMIT_CORE, 0, NONE);
  set(RLIMIT_STACK, 8 << 20, NONE);
  set(RLIMIT_NOFILE, 1024, 524288);
  set(RLIMIT_MEMLOCK, USUAL_LOCKED_BYTES, USUAL_LOCKED_BYTES);
  set(RLIMIT_MSGQUEUE, 819200, 819200);
  set(RLIMIT_NICE, 0, 0);
  set(RLIMIT_RTPRIO, 0, 0);
}

static int stay_silent(int count, const void **messages, void **responses, void *data) {
  (void)count, (void)messages, (void)responses, (void)data;
  return PAM_CONV_ERR;
}

static void *load(void) { return dlopen("libpam.so.0", RTLD_NOW | RTLD_GLOBAL); }

/* Reads the service's file, and loads the modules that it names. */
static int start_service(void *library, const char *user, void **session) {
  int (*start)(const char *, const char *, const struct conversation *, const char *, void **) =
      dlsym(library, "pam_start_confdir");
  int (*start_in_etc)(const char *, const char *, const struct conversation *, void **) =
      dlsym(library, "pam_start");
  static const struct conversation silence = {stay_silent, NULL};
  /* Before version 1.4, Linux-PAM reads services from /etc/pam.d alone. */
  return start != NULL ? start(SERVICE, user, &silence, "pam", session)
                       : start_in_etc(SERVICE, user, &silence, session);
}

/* The session is never closed: this process becomes the job, and limits need no undoing. */
static const char *open_session(void *library, const char *user) {
  int (*begin)(void *, int) = dlsym(library, "pam_open_session");
  const char *(*describe)(void *, int) = dlsym(library, "pam_strerror");
  void *session = NULL;
  int status = start_service(library, user, &session);
  if (status == PAM_SUCCESS) status = begin(session, PAM_SILENT);
  if (status == PAM_SUCCESS) return NULL;
  return format("The node cannot give '%s' their resource limits: %s. An administrator should "
                "check limits.conf and %s; the system log has PAM's reason.",
                user, describe(session, status),
                dlsym(library, "pam_start_confdir") != NULL ? "pam/" SERVICE " in the agent's spool"
                                                            : "/etc/pam.d/" SERVICE);
}

void rlimits_preload(void) {
  void *library = geteuid() == 0 ? load() : NULL;
  void *unused;
  if (library != NULL) start_service(library, "root", &unused);
}

/*
 * InfiniBand locks every buffer, and the job's memory is limited anyway. This comes after PAM,
 * because Debian's pam_limits resets what its files do not name.
 */
static void allow_locking(void) {
  struct rlimit locked;
  if (getrlimit(RLIMIT_MEMLOCK, &locked) == 0 && locked.rlim_max <= USUAL_LOCKED_BYTES) {
    set(RLIMIT_MEMLOCK, NONE, NONE);
  }
}

const char *rlimits_take(const struct owner *owner) {
  if (geteuid() != 0) return NULL;
  void *library = load();
  set_usual();
  /* On a node without PAM, limits.conf means nothing to a login either. */
  const char *refusal = library == NULL ? NULL : open_session(library, owner->name);
  allow_locking();
  return refusal;
}

#else

void rlimits_preload(void) {}

const char *rlimits_take(const struct owner *owner) {
  (void)owner;
  return NULL;
}

#endif
