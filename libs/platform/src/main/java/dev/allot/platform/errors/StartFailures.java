package dev.allot.platform.errors;

import com.google.common.base.Throwables;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/**
 * Explains the usual reasons why a service cannot start. It runs before Spring's own failure
 * analyzers, because those would print a setting's value, which may be a secret.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class StartFailures implements FailureAnalyzer {
  private static final String DATABASE_FIX =
      "Check that the server runs, and the spring.datasource url, username and password.";

  @Override
  public @Nullable FailureAnalysis analyze(Throwable failure) {
    FailureAnalysis vague = null;
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      String message = Objects.requireNonNullElse(cause.getMessage(), "");
      switch (cause) {
        case SettingException setting -> {
          return new FailureAnalysis(message, setting.fix(), cause);
        }
        case SQLException _ -> {
          return new FailureAnalysis(
              "PostgreSQL: " + message.replaceAll("jdbc:\\S+", "(the URL)"), DATABASE_FIX, cause);
        }
        case UnboundConfigurationPropertiesException unknown -> {
          List<String> names =
              unknown.getUnboundProperties().stream()
                  .map(ConfigurationProperty::getName)
                  .map(String::valueOf)
                  .toList();
          return new FailureAnalysis(
              "Unknown settings: " + String.join(", ", names) + ".",
              "Correct or remove them.",
              cause);
        }
        case BindException bind ->
            vague =
                new FailureAnalysis(
                    "The value of "
                        + bind.getName()
                        + " is not a valid "
                        + bind.getTarget().getType().toClass().getSimpleName()
                        + ".",
                    "Correct it. In a URL, special characters must be percent-encoded.",
                    cause);
        default -> {
          if (message.contains("jdbcUrl")) {
            vague =
                new FailureAnalysis(
                    "spring.datasource.url is not a URL of PostgreSQL.",
                    "Write it like jdbc:postgresql://HOST:5432/DATABASE.",
                    cause);
          }
        }
      }
    }
    return vague;
  }
}
