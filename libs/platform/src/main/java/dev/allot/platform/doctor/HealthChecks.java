package dev.allot.platform.doctor;

import dev.allot.api.v1.Finding;
import dev.allot.api.v1.Severity;
import java.util.List;

/** Some of the checks that {@code allot doctor} shows. A service declares each group as a bean. */
@FunctionalInterface
public interface HealthChecks {
  List<Finding> run();

  static Finding ok(String check, String text) {
    return finding(check, Severity.SEVERITY_OK, text, "");
  }

  static Finding warning(String check, String text, String advice) {
    return finding(check, Severity.SEVERITY_WARNING, text, advice);
  }

  static Finding failed(String check, String text, String advice) {
    return finding(check, Severity.SEVERITY_FAILED, text, advice);
  }

  private static Finding finding(String check, Severity severity, String text, String advice) {
    return Finding.newBuilder()
        .setCheck(check)
        .setSeverity(severity)
        .setText(text)
        .setAdvice(advice)
        .build();
  }
}
