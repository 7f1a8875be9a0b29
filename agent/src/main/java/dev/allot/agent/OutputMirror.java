package dev.allot.agent;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Copies a job's output files to its pod's log, which outlasts a kill for memory and a folder that
 * was the pod's own.
 */
final class OutputMirror {
  private static final System.Logger LOG = System.getLogger(OutputMirror.class.getName());

  /** A file is polled, because a shared file system tells nobody of a write. */
  private static final Duration PAUSE = Duration.ofMillis(200);

  private final PrintStream log;
  private final List<FileChannel> files = new ArrayList<>();
  private boolean following;

  OutputMirror(PrintStream log) {
    this.log = log;
  }

  void note(String sentence) {
    log.println("allot: " + sentence);
  }

  /** Only the first call counts. */
  synchronized void follow(List<String> paths) {
    if (following) {
      return;
    }
    following = true;
    for (Path path :
        paths.stream().distinct().map(Path::of).filter(Files::isRegularFile).toList()) {
      try {
        files.add(FileChannel.open(path));
      } catch (IOException e) {
        note("cannot show " + path + " here: " + e);
      }
    }
    Future<?> _ =
        Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory())
            .scheduleWithFixedDelay(this::copy, 0, PAUSE.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Returns once all that has been written so far is in the log. */
  synchronized void copy() {
    for (FileChannel file : files) {
      try {
        if (file.size() < file.position()) {
          file.position(0);
        }
        Channels.newInputStream(file).transferTo(log);
      } catch (IOException e) {
        LOG.log(System.Logger.Level.WARNING, "Cannot copy the job's output to the pod's log", e);
      }
    }
    log.flush();
  }
}
