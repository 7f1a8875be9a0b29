/* Signals travel by name, because their numbers differ between systems. */
#pragma once

/* The number for a name without "SIG", or 0. */
int signal_number(const char *name);
