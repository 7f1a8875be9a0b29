/* Programs of the site's, run as the agent's user and under a deadline. */
#pragma once

#include <stdint.h>

/*
 * Returns NULL if the command succeeds in time, or else a sentence that begins with the title and
 * ends with the last line that it printed. At the deadline its process group is killed.
 */
const char *hook_run(const char *title, char **command, char **variables, int64_t limit_ms);
