package dev.allot.slurm.launch;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Builds the words that run a command in a container image on an ordinary node. */
public final class Apptainer {
  private static final Pattern FILE = Pattern.compile("[./].*|[^:]*\\.(sif|sqsh|simg|img)");

  /** These keep MPI libraries from reaching into the processes of other ranks on their node. */
  public static final Map<String, String> MPI_DEFAULTS =
      Map.of(
          "UCX_POSIX_USE_PROC_LINK",
          "n",
          "UCX_TLS",
          "^cma",
          "UCX_WARN_INVALID_CONFIG",
          "n",
          "FI_SHM_DISABLE_CMA",
          "1",
          "MPIR_CVAR_CH4_CMA_ENABLE",
          "0",
          "OMPI_MCA_btl_vader_single_copy_mechanism",
          "none",
          "OMPI_MCA_smsc",
          "^cma");

  private Apptainer() {}

  /**
   * The variables that bring Apptainer's own into the image, where it would hide them from the
   * script's steps.
   */
  public static Map<String, String> keptInside(Map<String, String> variables) {
    return variables.entrySet().stream()
        .filter(
            one ->
                one.getKey()
                    .matches(
                        "APPTAINER_(?!BIND$|CONTAINER$|NAME$|ENVIRONMENT$|COMMAND$|APPNAME$).*"))
        .collect(Collectors.toMap(one -> "APPTAINERENV_" + one.getKey(), Map.Entry::getValue));
  }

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
    List<String> bound = List.of(variables.getOrDefault("APPTAINER_BIND", "").split(",", -1));
    folders.stream()
        .filter(folder -> folder.matches("/[^:,]+") && !bound.contains(folder))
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
