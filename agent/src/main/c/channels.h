/*
 * A step's connections besides its tasks' streams, which are carried to srun as they are. Channel 0
 * leads to the PMIx server, which the first client starts. The others are X11 clients.
 */
#pragma once

#include <poll.h>
#include <stdbool.h>

#include "environment.h"
#include "fields.h"

enum { MOST_CHANNELS = 64, CHANNEL_SOURCES = MOST_CHANNELS + 2 };

/* Listens for what the launch asks, and adds the variables that lead there. False and errno if not. */
bool channels_open(const struct fields *common, struct fields *variables);

void channels_sources(struct pollfd sources[CHANNEL_SOURCES], bool may_read);

/* Adds a frame for whatever has come. */
void channels_serve(const struct pollfd sources[CHANNEL_SOURCES], struct fields *outgoing);

/* The same for all that the PMIx server has said, which must not be overtaken by a task's end. */
void channels_drain(struct fields *outgoing);

/* Passes on the body of a frame from srun. */
void channels_write(const struct fields *body);

/* Ends the PMIx server, and removes the file for X11. */
void channels_close(void);
