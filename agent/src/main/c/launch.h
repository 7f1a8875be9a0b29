/* The child that turns into a job's script. Every step that can hang is taken here. */
#pragma once

#include "fields.h"

/*
 * Becomes the owner and runs the script. Just before, it writes work_dir, stdout_path, stderr_path
 * and started to the report, which exec then closes. If it cannot, it writes a failure and exits.
 */
_Noreturn void launch_script(const struct fields *launch, const char *folder, bool allow_root,
                             int report);
