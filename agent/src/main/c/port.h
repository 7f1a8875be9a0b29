/*
 * The run's step port, as the supervisor sees it. The first caller has a gate started (gate.h),
 * which alone reads what callers send. The two exchange nothing but the message below.
 */
#pragma once

#include <poll.h>
#include <stdbool.h>
#include <stdint.h>

#include "supervise.h"

enum { MOST_CPU_SLOTS = 8192, MOST_GPU_SLOTS = 1024 };

/* A step's part of what the run holds on this node. A slot is a place in the run's own list. */
struct grant {
  uint8_t cpus[MOST_CPU_SLOTS / 8];
  uint8_t gpus[MOST_GPU_SLOTS / 8];
  int64_t memory_bytes; /* 0 for no limit of its own. */
  uint8_t books;        /* Whether its CPUs are taken from the steps that borrow. */
  uint8_t borrows;      /* Whether it also has the CPUs that no other step books. */
};

struct port_message {
  enum { PORT_RUN, PORT_OWNED, PORT_OWNER_LEFT, PORT_SIGNAL } kind;
  int32_t number; /* A step's, or for PORT_OWNER_LEFT the exit code or -1. */
  union {
    struct grant grant; /* PORT_RUN, which also brings the caller's socket. */
    char signal[16];    /* PORT_SIGNAL, which alone goes to the gate. */
  };
};

/* Listens, and adds step_address to the launch. False and errno on failure. */
bool port_open(struct fields *launch);

struct pollfd port_source(void);

/* Call it when the source is ready. It never waits. */
void port_serve(const struct claim *claim);

/* Has srun signal one step. The order is its number, a space and the signal's name. */
void port_signal_step(const char *order);

/* Whether a caller that owned the job has hung up. If so, sets its exit code, or -1 for none. */
bool port_owner_left(int *exit_code);

/* Takes no more steps. Those that run go on. */
void port_close(void);

/* Makes the record of steps outlast a power failure. */
void port_sync(void);
