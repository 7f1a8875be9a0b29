/* Reaches this caller's warm process, and starts it if there is none. */
#pragma once

/* Returns a socket on which the warm process has said that it is ready, or -1. */
int warm_connect(const char *home, const char *launcher);
