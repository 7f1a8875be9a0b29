package dev.allot.cli.steps;

import dev.allot.cli.shell.Attendant;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.steps.port.JobNode;
import dev.allot.cli.steps.port.PortFailures;
import dev.allot.cli.steps.port.StepFrame;
import dev.allot.cli.steps.port.StepLink;
import dev.allot.cli.steps.port.StepNodes;
import dev.allot.slurm.launch.RawText;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Copies one of the caller's files to some of a job's nodes, as its owner.
 *
 * @param replaces whether a file that is there already is replaced
 * @param preserves whether the copies get the file's time
 */
public record Broadcast(Shell shell, boolean replaces, boolean preserves) {
  private static final int KIND_BITS = 0170000;
  private static final int FOLDER = 0040000;

  /** It speaks before it reads, so that no node has the file before all have looked for one. */
  private static final String SCRIPT =
      """
      to=$1
      [ ! -d "$to" ] || to=$to/$2
      if [ -e "$to" ] && [ "$3" = false ]; then echo "$to: File exists; --force replaces it" >&2; exit 1; fi
      part=$(mktemp -- "$to.XXXXXX") || exit
      echo
      cat >"$part" && chmod "$4" "$part" && { [ -z "$5" ] || touch -t "$5" "$part"; } && mv -f "$part" "$to" && exit
      rm -f "$part"
      exit 1
      """;

  /** Each copy appears whole, or not at all. */
  public void send(String source, String destination, List<JobNode> targets)
      throws InterruptedException {
    try (StepNodes nodes = StepNodes.openUnbooked(targets)) {
      Attendant.OpenFile file = shell.process().attendant().open(source, Attendant.Access.READ);
      if ((file.mode() & KIND_BITS) == FOLDER) {
        throw new IOException("it is a folder");
      }
      List<String> names = targets.stream().map(JobNode::name).toList();
      byte[] launch = launch(source, destination, file);
      IntStream.range(0, nodes.size())
          .forEach(index -> nodes.link(index).send(StepLink.LAUNCH, 0, launch));
      await(nodes, names, StepLink.OUTPUT);
      for (boolean more = true; more; ) {
        byte[] piece = file.read();
        more = piece.length > 0;
        IntStream.range(0, nodes.size())
            .forEach(index -> nodes.link(index).send(StepLink.INPUT, 0, piece));
        await(nodes, names, more ? StepLink.TAKEN : StepLink.DONE);
      }
    } catch (IOException e) {
      throw new CommandException(
          "Can't open `%s`: %s".formatted(RawText.shown(source), e.getMessage()));
    }
  }

  private byte[] launch(String source, String destination, Attendant.OpenFile file) {
    String time =
        preserves
            ? DateTimeFormatter.ofPattern("yyyyMMddHHmm.ss")
                .format(Instant.ofEpochSecond(file.modifiedSeconds()).atZone(ZoneOffset.UTC))
            : "";
    List<String> fields =
        new ArrayList<>(List.of("work_dir=/", "env=PATH=/usr/bin:/bin", "env=TZ=UTC0"));
    Stream.of(
            "sh",
            "-c",
            SCRIPT,
            "sbcast",
            RawText.resolve(shell.process().attendant().directory(), destination),
            source.substring(source.lastIndexOf('/') + 1),
            Boolean.toString(replaces),
            Integer.toOctalString(file.mode() & 0777),
            time)
        .forEach(word -> fields.add("arg=" + word));
    fields.add("task=0");
    return StepFrame.fields(fields);
  }

  /** Waits for a frame of this kind from each node, and fails if one ends badly. */
  private static void await(StepNodes nodes, List<String> names, char kind) {
    for (int index = 0; index < nodes.size(); index++) {
      try {
        await(nodes.link(index), kind);
      } catch (IOException e) {
        throw new CommandException(
            "cannot write the copy on "
                + names.get(index)
                + ": "
                + Objects.requireNonNullElse(e.getMessage(), "the job has ended there"));
      }
    }
  }

  private static void await(StepLink link, char kind) throws IOException {
    StringBuilder said = new StringBuilder();
    boolean failed = false;
    while (true) {
      StepFrame frame = link.receive();
      switch (frame.kind()) {
        case StepLink.ERRORS -> said.append(frame.text());
        case StepLink.EXIT -> failed = !frame.text().matches("0( .*)?");
        case StepLink.FAILURE -> throw new IOException(PortFailures.describe(frame));
        default -> {}
      }
      if (frame.kind() == StepLink.DONE && (failed || kind != StepLink.DONE)) {
        throw new IOException(said.isEmpty() ? "it was killed" : said.toString().strip());
      }
      if (frame.kind() == kind
          && said.isEmpty()
          && !failed
          && (kind != StepLink.TAKEN || !frame.body().isEmpty())) {
        return;
      }
      if (frame.kind() == StepLink.DONE) {
        return;
      }
    }
  }
}
