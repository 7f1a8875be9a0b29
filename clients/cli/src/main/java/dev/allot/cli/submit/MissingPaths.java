package dev.allot.cli.submit;

import dev.allot.api.v1.SubmitJobRequest;
import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** Warns of folders and files that a job will need and that the submitting host lacks. */
final class MissingPaths {
  private MissingPaths() {}

  static List<String> of(SubmitJobRequest request) {
    if (request.hasContainerImage()) {
      return List.of();
    }
    File directory = new File(request.getWorkDir());
    if (!directory.isDirectory()) {
      return List.of(warning("working directory", directory.getPath()));
    }
    List<String> warnings = new ArrayList<>();
    for (String pattern : List.of(request.getStdoutPath(), request.getStderrPath())) {
      String folder =
          pattern.substring(0, pattern.lastIndexOf('/') + 1).replace("%x", request.getName());
      // No folder can be named after a job that has no id yet. Other symbols may well match one.
      boolean byId = folder.contains("%j") || folder.contains("%J") || folder.contains("%A");
      if (!byId && folder.contains("%")) {
        folder = folder.substring(0, folder.lastIndexOf('/', folder.indexOf('%')) + 1);
      }
      File place = resolve(directory, folder);
      if (!place.isDirectory()) {
        String warning =
            warning("output folder", place.getPath())
                + (folder.startsWith("~") || folder.contains("$")
                    ? " (~ and $ are not expanded)"
                    : "");
        if (!warnings.contains(warning)) {
          warnings.add(warning);
        }
      }
    }
    String input = request.getStdinPath();
    if (!input.contains("%")
        && !input.equalsIgnoreCase("none")
        && !resolve(directory, input).exists()) {
      warnings.add(warning("input file", resolve(directory, input).getPath()));
    }
    return warnings;
  }

  private static File resolve(File directory, String path) {
    return path.startsWith("/") ? new File(path) : new File(directory, path);
  }

  private static String warning(String what, String path) {
    return "the "
        + what
        + " "
        + path
        + " does not exist here; create it before the job starts, or the job will fail";
  }
}
