package dev.allot.agent.limits;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Prepares the cgroup v2 subtree that was delegated to the agent, and writes nothing else. */
final class CgroupTree {
  private static final List<String> CONTROLLERS = List.of("cpuset", "memory");

  private CgroupTree() {}

  /** Lets the jobs' cgroups, which are its children, have their controllers. */
  static void prepare(Path tree) throws IOException {
    if (!Files.exists(tree.resolve("cgroup.type"))) {
      throw new IOException(
          "%s is not a cgroup v2 below the root. Give one that is delegated to the agent, as by systemd's Delegate=yes."
              .formatted(tree));
    }
    if (!List.of(Files.readString(tree.resolve("cgroup.controllers")).strip().split(" ", -1))
        .containsAll(CONTROLLERS)) {
      throw new IOException(
          "The cgroup %s lacks the cpuset or the memory controller. Delegate both to it."
              .formatted(tree));
    }
    // A cgroup that hands controllers down may hold no process itself.
    String self = Long.toString(ProcessHandle.current().pid());
    if (Files.readAllLines(tree.resolve("cgroup.procs")).contains(self)) {
      Files.writeString(
          Files.createDirectories(tree.resolve("agent")).resolve("cgroup.procs"), self);
    }
    try {
      Files.writeString(
          tree.resolve("cgroup.subtree_control"), "+" + String.join(" +", CONTROLLERS));
    } catch (IOException e) {
      throw new IOException(
          "Cannot hand down the controllers of the cgroup %s (%s). The agent must be able to write it, and no other process may be in it."
              .formatted(tree, e.getMessage()),
          e);
    }
  }
}
