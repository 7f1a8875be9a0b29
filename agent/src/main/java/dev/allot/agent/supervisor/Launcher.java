package dev.allot.agent.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.agent.spool.Fields;
import dev.allot.agent.spool.RunFile;
import dev.allot.api.internal.v1.RunId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The process that forks supervisors. It is started when needed, and they outlive it. */
final class Launcher {
  private final SupervisorProgram program;
  private final Lock turn = new ReentrantLock();
  private volatile @Nullable Process process;
  private volatile boolean closed;

  Launcher(SupervisorProgram program) {
    this.program = program;
  }

  /** Returns once the run is claimed, by the supervisor that this leaves behind or by another. */
  void launch(RunId id) throws IOException, InterruptedException {
    turn.lockInterruptibly();
    try {
      Process present = process;
      if (present == null || !present.isAlive()) {
        present = program.launcher();
        process = present;
      }
      if (closed) {
        present.destroy();
        throw new InterruptedException();
      }
      present.getOutputStream().write(new Fields().add("run", RunFile.stem(id)).bytes());
      present.getOutputStream().flush();
      ByteArrayOutputStream reason = new ByteArrayOutputStream();
      for (int next = present.getInputStream().read();
          next != 0;
          next = present.getInputStream().read()) {
        if (next < 0) {
          SupervisorProgram.finish(present);
          throw new IOException("The launcher has ended.");
        }
        reason.write(next);
      }
      if (reason.size() > 0) {
        throw new IOException(reason.toString(UTF_8));
      }
    } finally {
      turn.unlock();
    }
  }

  void close() {
    closed = true;
    Process present = process;
    if (present != null) {
      present.destroy();
    }
  }
}
