package dev.allot.slurm.json;

import static dev.allot.slurm.options.Option.works;

import com.google.gson.GsonBuilder;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.options.ThisCluster;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** A whole answer: its content, and the members that Slurm adds to every one. */
public final class JsonAnswer {
  /** The newest version of Slurm's data parser, whose shape all answers have. */
  public static final String PARSER = "v0.0.46";

  /** The versions whose shape is the same in all that Allot gives. */
  public static final Pattern PARSERS = Pattern.compile("v0\\.0\\.4[0-6]");

  public static final List<Option> OPTIONS =
      List.of(
          works("json[=PARSER]", "JSON, in the shape of Slurm's " + PARSER),
          works("yaml[=PARSER]", "The same as YAML"));

  private final JsonRecord content;
  private final List<JsonRecord> errors = new ArrayList<>();
  private final List<JsonRecord> warnings = new ArrayList<>();

  public JsonAnswer(JsonRecord content) {
    this.content = content;
  }

  public static <T> JsonAnswer of(String name, List<T> items, Function<T, JsonRecord> convert) {
    return new JsonAnswer(new JsonRecord().set(name, JsonRecord.lazily(items, convert)));
  }

  /** Whether --json or --yaml is given. It refuses a version whose shape differs. */
  public static boolean isAskedFor(Arguments arguments) {
    Optional<String> parser = arguments.last("json").or(() -> arguments.last("yaml"));
    if (parser.filter(name -> !name.isEmpty() && !PARSERS.matcher(name).matches()).isPresent()) {
      throw new RefusalException(
          "the data parser "
              + SyntaxException.quote(parser.orElseThrow())
              + " is not supported; use one from v0.0.40 to "
              + PARSER
              + ", or leave it out");
    }
    return parser.isPresent();
  }

  /** Says when the answer was made, under each of these names. */
  public JsonAnswer dated(Instant now, String... names) {
    for (String name : names) {
      content.number(name, now.getEpochSecond());
    }
    return this;
  }

  public JsonAnswer error(String description, int number, String words, String source) {
    errors.add(
        new JsonRecord()
            .set("description", description)
            .set("error_number", number)
            .set("error", words)
            .set("source", source));
    return this;
  }

  public JsonAnswer warning(String description, String source) {
    warnings.add(new JsonRecord().set("description", description).set("source", source));
    return this;
  }

  public void write(String parser, boolean asYaml, Writer out) throws IOException {
    JsonRecord meta =
        new JsonRecord()
            .set("plugin.type", "")
            .set("plugin.name", "Allot")
            .set("plugin.data_parser", "data_parser/" + parser)
            .set("plugin.accounting_storage", "accounting_storage/slurmdbd")
            .set("command", List.of())
            .set("slurm.version.major", "26")
            .set("slurm.version.minor", "11")
            .set("slurm.version.micro", "0")
            .set("slurm.release", "26.11.0")
            .set("slurm.cluster", ThisCluster.NAME);
    Map<String, Object> whole =
        content.set("meta", meta).set("errors", errors).set("warnings", warnings).members();
    if (asYaml) {
      DumperOptions options = new DumperOptions();
      options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
      new Yaml(options).dump(whole, out);
    } else {
      new GsonBuilder()
          .setPrettyPrinting()
          .disableHtmlEscaping()
          .create()
          .toJson(whole, Map.class, out);
      out.write('\n');
    }
    out.flush();
  }
}
