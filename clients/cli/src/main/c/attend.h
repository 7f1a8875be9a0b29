/*
 * What srun and its like need of their own process besides printing: its signals, its terminal,
 * files that stay open, and a child. Frame.java describes the frames.
 */
#pragma once

#include <stdbool.h>

#include "buffer.h"

/* Does what a frame asks. False if it is none of those that this file knows. */
bool attend_obey(int socket, char type, const struct buffer *asked);

/* Waits for the next frame, and meanwhile sends standard input if that has been asked for. */
void attend_await(int socket);

/* Whether a failure to print is for the warm process to deal with. If so, tells it. */
bool attend_tell_of_failure(int socket);

/* Says whether this process is inside a write, in which a second INT or TERM ends it. */
void attend_set_writing(bool now);

/* Gives the terminal its settings back. */
void attend_end(void);
