package dev.allot.slurm.submit.sbatch;

import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.options.GivenOption;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Applies a script's #SBATCH lines to a submission, in time linear in the script's size. */
public final class Directives {
  /** A submission with its directives applied, and what it asked for that has no effect. */
  public record Applied(SubmitJobRequest request, List<String> warnings) {}

  private Directives() {}

  /**
   * Drops a byte-order mark and DOS line ends, and fills each field that the request leaves unset.
   * Applying it again, or to what {@link Sbatch} made, changes nothing.
   *
   * @param now what relative and clock times count from, and their zone
   * @throws SyntaxException if the script is none, or a directive is wrong or unsupported
   */
  public static Applied apply(SubmitJobRequest request, ZonedDateTime now) {
    if (request.getIgnoreDirectives()) {
      return new Applied(
          request.toBuilder().setScript(BatchScript.checked(request.getScript())).build(),
          List.of());
    }
    MergedOptions mergedOptions =
        new MergedOptions(
            request,
            List.of(new OptionSource(List.of())),
            new OptionSource(List.of()),
            Directives::noFile,
            now);
    mergedOptions
        .directive("test-only")
        .ifPresent(
            given -> {
              throw new RefusalException(
                  given
                      .word()
                      .locate(
                          "only sbatch obeys --test-only; remove it, and send the script to /v1/jobs:test"));
            });
    mergedOptions
        .directive("export-file")
        .ifPresent(
            given -> {
              throw new RefusalException(
                  given
                      .word()
                      .locate(
                          "only sbatch reads --export-file; send the variables with the script"));
            });
    if (!request.containsEnvironment(ExportOption.VARIABLE)) {
      mergedOptions.get("export").ifPresent(given -> export(given, mergedOptions));
    }
    return new Applied(mergedOptions.request().build(), mergedOptions.warnings());
  }

  /** The words of one directive, after its mark. */
  public static List<Argument> words(String text, String origin, Consumer<String> warn) {
    List<Argument> words = new ArrayList<>();
    BatchScript.split(text, origin, words, warn);
    return words;
  }

  /** Stands in for the reading of files where there are none to read. */
  @SuppressWarnings("DoNotCallSuggester") // It is passed as a reader of files.
  public static String noFile(String name) {
    throw new RefusalException(
        "only sbatch reads a file of nodes such as "
            + SyntaxException.quote(name)
            + "; in a line of the script, give the names, as in -w n[1-4],g1");
  }

  private static void export(GivenOption given, MergedOptions mergedOptions) {
    ExportOption export = ExportOption.parse(given.value());
    SubmitJobRequest.Builder request = mergedOptions.request();
    export
        .assignments()
        .forEach(
            (name, value) -> {
              if (!request.containsEnvironment(name)) {
                request.putEnvironment(name, value);
              }
            });
    export.names().stream()
        .filter(name -> !request.containsEnvironment(name))
        .findFirst()
        .ifPresent(
            name ->
                mergedOptions.warn(
                    given
                        .word()
                        .locate(
                            "--export names "
                                + SyntaxException.quote(name)
                                + ", which the request's environment lacks; add it there or write NAME=VALUE")));
  }
}
