/* Cgroup v2 has no device files: the kernel asks a BPF program that is attached to the cgroup. */
#include "devices.h"

#ifdef __linux__

#include <fcntl.h>
#include <linux/bpf.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "basics.h"

struct program {
  struct bpf_insn *steps;
  size_t count;
};

static void add(struct program *program, struct bpf_insn step) {
  program->steps = resize(program->steps, (program->count + 1) * sizeof step);
  program->steps[program->count++] = step;
}

static void load(struct program *program, uint8_t target, size_t offset) {
  add(program, (struct bpf_insn){BPF_LDX | BPF_MEM | BPF_W, target, BPF_REG_1, (int16_t)offset, 0});
}

static void skip_unless(struct program *program, uint8_t source, unsigned value, int16_t steps) {
  add(program, (struct bpf_insn){BPF_JMP | BPF_JNE | BPF_K, source, 0, steps, (int32_t)value});
}

static void answer(struct program *program, bool allowed) {
  add(program, (struct bpf_insn){BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_0, 0, 0, allowed});
  add(program, (struct bpf_insn){BPF_JMP | BPF_EXIT, 0, 0, 0, 0});
}

static bool attach(const struct program *program, const char *cgroup) {
  union bpf_attr loading = {0};
  loading.prog_type = BPF_PROG_TYPE_CGROUP_DEVICE;
  loading.insns = (uintptr_t)program->steps;
  loading.insn_cnt = (uint32_t)program->count;
  loading.license = (uintptr_t) "Apache-2.0";
  int loaded = (int)syscall(SYS_bpf, BPF_PROG_LOAD, &loading, sizeof loading);
  int folder = loaded < 0 ? -1 : open(cgroup, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return false;
  union bpf_attr attaching = {0};
  attaching.target_fd = (uint32_t)folder;
  attaching.attach_bpf_fd = (uint32_t)loaded;
  attaching.attach_type = BPF_CGROUP_DEVICE;
  attaching.attach_flags = BPF_F_ALLOW_MULTI;
  return syscall(SYS_bpf, BPF_PROG_ATTACH, &attaching, sizeof attaching) == 0 &&
         close(folder) == 0 && close(loaded) == 0;
}

bool devices_deny(const char *cgroup, const struct fields *launch) {
  if (fields_find(launch, "denied_device") == NULL) return true;
  struct program program = {0};
  load(&program, BPF_REG_2, offsetof(struct bpf_cgroup_dev_ctx, access_type));
  add(&program, (struct bpf_insn){BPF_ALU | BPF_AND | BPF_K, BPF_REG_2, 0, 0, 0xffff});
  load(&program, BPF_REG_3, offsetof(struct bpf_cgroup_dev_ctx, major));
  load(&program, BPF_REG_4, offsetof(struct bpf_cgroup_dev_ctx, minor));
  size_t cursor = 0;
  for (char *field; (field = fields_next(launch, &cursor)) != NULL;) {
    const char *path = field_value(field, "denied_device");
    struct stat device;
    if (path == NULL || stat(path, &device) != 0) continue;
    skip_unless(&program, BPF_REG_2, BPF_DEVCG_DEV_CHAR, 4);
    skip_unless(&program, BPF_REG_3, major(device.st_rdev), 3);
    skip_unless(&program, BPF_REG_4, minor(device.st_rdev), 2);
    answer(&program, false);
  }
  answer(&program, true);
  bool attached = attach(&program, cgroup);
  free(program.steps);
  return attached;
}

#else

bool devices_deny(const char *cgroup, const struct fields *launch) {
  (void)cgroup;
  (void)launch;
  return true;
}

#endif
