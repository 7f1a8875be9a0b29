package dev.allot.cli.allot.parsing;

import com.google.protobuf.FieldMask;
import com.google.protobuf.util.Durations;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.TimeSpans;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Applies the options that were given to a message, and collects their update mask. */
public final class ChangedFields {
  private final FieldMask.Builder mask = FieldMask.newBuilder();

  /** Applies an option's value, if the option was given. */
  public <T> ChangedFields set(String path, @Nullable T value, Consumer<T> setter) {
    if (value != null) {
      setter.accept(value);
      mask.addPaths(path);
    }
    return this;
  }

  /** Applies an option whose empty value clears the field. */
  public ChangedFields text(String path, @Nullable String text, Consumer<String> setter) {
    return set(
        path,
        text,
        given -> {
          if (!given.isEmpty()) {
            setter.accept(given);
          }
        });
  }

  /** Names a second field that an option sets or clears. */
  public ChangedFields along(String path, @Nullable String text) {
    return set(path, text, _ -> {});
  }

  /** Applies a time limit. No limit is an absent field. */
  public ChangedFields limit(
      String path, @Nullable String text, Consumer<com.google.protobuf.Duration> setter) {
    return set(
        path,
        text,
        given -> {
          long seconds = TimeSpans.parseLimitWithUnits(given).toSeconds();
          if (seconds > 0) {
            setter.accept(Durations.fromSeconds(seconds));
          }
        });
  }

  public FieldMask mask() {
    if (mask.getPathsCount() == 0) {
      throw new SyntaxException("nothing to change; --help lists the options");
    }
    return mask.build();
  }
}
