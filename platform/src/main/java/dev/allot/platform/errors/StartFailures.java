package dev.allot.platform.errors;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;

/** Puts the usual reasons why a service cannot start into words. */
final class StartFailures implements FailureAnalyzer {
  @Override
  public @Nullable FailureAnalysis analyze(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SettingException setting) {
        return new FailureAnalysis(setting.getMessage(), setting.fix(), cause);
      }
      if (cause instanceof SQLException) {
        return new FailureAnalysis(
            "PostgreSQL: " + cause.getMessage(),
            "Check that the server runs, and the spring.datasource url, username and password.",
            cause);
      }
    }
    return null;
  }
}
