package dev.allot.standalone;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Runs the examples with the commands that a user would type, and shows each command first. */
final class Demo {
  private static final String SCRIPT =
      """
      . "$1"
      ids=
      echo
      for script in examples/*.sh; do
        echo "\\$ sbatch $script"
        answer=$(sbatch "$script") || exit
        echo "$answer"
        ids="$ids ${answer##* }"
      done
      show() { printf '\\n$ %s\\n' "$*"; "$@"; }
      show squeue
      for id in $ids; do show allot logs -f "$id"; done
      allot wait $ids >/dev/null
      show sacct -j "$(echo $ids | tr ' ' ,)"
      show allot usage
      """;

  private Demo() {}

  /**
   * Works in a copy, so that output files land under the data folder. Says whether all went well.
   */
  static boolean run(Path home, DataFolder folder) throws IOException, InterruptedException {
    Path work = folder.resolve("demo");
    Path copies = Files.createDirectories(work.resolve("examples"));
    try (DirectoryStream<Path> scripts =
        Files.newDirectoryStream(home.resolve("examples"), "*.sh")) {
      for (Path script : scripts) {
        Files.copy(
            script, copies.resolve(script.getFileName()), StandardCopyOption.REPLACE_EXISTING);
      }
    }
    ProcessBuilder shell = new ProcessBuilder("sh", "-c", SCRIPT, "demo", folder.env().toString());
    return shell.directory(work.toFile()).inheritIO().start().waitFor() == 0;
  }
}
