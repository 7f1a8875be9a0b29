/*
 * What srun and a node say to each other: a kind, a task's index on the node and a length, the last
 * two as four bytes with the highest first, and then that many bytes.
 */
#pragma once

#include "fields.h"

enum frame_kind {
  FRAME_READY = 'R',
  FRAME_FAILURE = 'F', /* A word for the cause, and perhaps a subject and errno's text, with zeros. */
  FRAME_LAUNCH = 'L',  /* Fields for all tasks, and then for each after a "task". */
  FRAME_INPUT = 'I',   /* For every task that takes input. Empty at its end. */
  FRAME_TAKEN = 'T',   /* The tasks have taken the last input, and more may be sent. */
  FRAME_OUTPUT = 'O',
  FRAME_ERRORS = 'E',
  FRAME_PMI = 'P',
  FRAME_SIGNAL = 'S', /* Its name. */
  FRAME_WINDOW = 'W', /* "ROWS COLUMNS". */
  FRAME_EXIT = 'X',   /* "CODE PEAK_BYTES". A signal's number is negated. */
  FRAME_ENDING = 'N', /* The job has had TERM on this node. */
  FRAME_TIME = 'Z',   /* The step has run for as long as it may. */
  FRAME_CHANNEL = 'C', /* A byte that names one of channels.h's, and then its bytes, or none to close. */
  FRAME_ATTACH = 'A', /* To a step's holder, with the ticket as its task. */
  FRAME_DONE = 'D',   /* Fields that say what the step used. */
};

struct frame {
  char kind;
  uint32_t task;
  struct fields body;
};

void frame_add(struct fields *queue, char kind, size_t task, const char *bytes, size_t size);

bool frame_send(int socket, char kind, const char *bytes, size_t size);

/* Waits for a whole frame, whose body the caller frees. False once the other side is gone. */
bool frame_receive(int socket, struct frame *frame);
