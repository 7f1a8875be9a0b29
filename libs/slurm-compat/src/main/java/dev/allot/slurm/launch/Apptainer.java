package dev.allot.slurm.launch;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Builds the words that run a command in a container image on an ordinary node. */
public final class Apptainer {
  private static final Pattern FILE = Pattern.compile("[./].*|[^:]*\\.(sif|sqsh|simg|img)");

  private Apptainer() {}

  /** Whether an image is a file or a folder, and not a name in a registry. */
  public static boolean isFile(String image) {
    return FILE.matcher(image).matches();
  }

  /**
   * The words before the command. Apptainer passes on the variables and the open descriptors.
   *
   * @param program the node's own, or empty to look for one on the job's PATH
   * @param folders those that the command needs besides the home and /tmp
   * @param variables the command's, which say whether it has GPUs
   */
  public static List<String> words(
      String program, String image, Collection<String> folders, Map<String, String> variables) {
    List<String> words =
        new ArrayList<>(
            program.isEmpty() ? List.of("/usr/bin/env", "apptainer") : List.of(program));
    words.addAll(List.of("--quiet", "exec"));
    if (!variables.getOrDefault(GpuVariables.NVIDIA, "").isEmpty()) {
      words.add("--nv");
    }
    if (!variables.getOrDefault(GpuVariables.AMD, "").isEmpty()) {
      words.add("--rocm");
    }
    folders.stream()
        .filter(folder -> folder.matches("/[^:,]+"))
        .distinct()
        .forEach(folder -> words.add("--bind=" + folder));
    words.add("--");
    words.add(
        isFile(image)
            ? image
            : (image.contains("://") ? "" : "docker://") + image.replace('#', '/'));
    return words;
  }
}
