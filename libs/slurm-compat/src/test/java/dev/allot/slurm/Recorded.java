package dev.allot.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.submit.sbatch.Sbatch;
import dev.allot.slurm.submit.sbatch.SbatchOptions;
import java.io.IOException;
import java.io.InputStream;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What real Slurm answered. */
public final class Recorded {
  /** About when the submissions were recorded. */
  public static final ZonedDateTime NOW = ZonedDateTime.parse("2026-12-25T10:44:14Z");

  private Recorded() {}

  public static List<JsonObject> cases(String name) throws IOException {
    try (InputStream in = Recorded.class.getResourceAsStream("/recorded/" + name + ".jsonl")) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(line -> JsonParser.parseString(line).getAsJsonObject())
          .toList();
    }
  }

  public static Map<String, String> map(JsonElement object) {
    Map<String, String> map = new TreeMap<>();
    object.getAsJsonObject().asMap().forEach((key, value) -> map.put(key, value.getAsString()));
    return map;
  }

  public static Sbatch.Submission submit(
      String script, JsonElement argv, Map<String, String> environment) {
    return submit(
        script,
        argv.getAsJsonArray().asList().stream().map(JsonElement::getAsString).toList(),
        environment);
  }

  public static Sbatch.Submission submit(
      String script, List<String> argv, Map<String, String> environment) {
    Sbatch sbatch =
        new Sbatch(SbatchOptions.TABLE.parseLeading(Argument.ofCommandLine(argv)), environment);
    return sbatch.submission(
        SubmitJobRequest.newBuilder()
            .setScript(sbatch.wrappedScript().orElse(script))
            .setSubmitDir("$DIR/work")
            .build(),
        file -> "n1\nn2 # of " + file + "\r\nn1\n",
        NOW);
  }
}
