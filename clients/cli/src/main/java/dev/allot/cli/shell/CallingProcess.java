package dev.allot.cli.shell;

import dev.allot.slurm.jobs.UnixUsers;
import java.io.IOException;
import java.util.Map;
import java.util.OptionalInt;

/** The process that was called as a command. It is this JVM, unless the JVM is the warm process. */
public interface CallingProcess {
  /** The same for every run of one call, or empty if it is run only once. */
  String callId();

  /** Whether a person types the input and reads the output. */
  boolean isOnTerminal();

  OptionalInt umask();

  /** By the names that --propagate uses. */
  Map<String, Long> softLimits();

  /** Empty if it is not known. */
  String hostName();

  UnixUsers users();

  /** Only srun, salloc, sattach and sbcast have one. */
  Attendant attendant();

  /** The first bytes of a file. */
  byte[] read(String file, int most) throws IOException;

  void write(String file, byte[] content) throws IOException;
}
