package dev.allot.scheduler.api.jobs;

import com.google.protobuf.ByteString;
import dev.allot.api.internal.v1.Invocation;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.mapping.SlurmNotation;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.scheduler.commit.Content;
import dev.allot.scheduler.links.nodes.LaunchCredentials;
import dev.allot.slurm.launch.ResourceLimit;
import dev.allot.slurm.values.SignalSpec;
import java.util.EnumSet;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Checks and packs each job's arguments and environment, which together are called its invocation.
 * The jobs of one call usually have the same environment, so it is sorted, packed and hashed only
 * once.
 */
final class Invocations {
  private static final int MAX_INVOCATION_BYTES = 1 << 20;
  private static final int DEFAULT_UMASK = 0b000_010_010;
  private static final int WIDEST_UMASK = 0b111_111_111;

  private record Packed(Invocation rest, Map<String, String> environment, Content content) {}

  private @Nullable Packed last;

  Content of(SubmitJobRequest request, String prefix) {
    Invocation rest = withoutEnvironment(request, prefix);
    Map<String, String> environment = request.getEnvironmentMap();
    if (last == null || !last.rest().equals(rest) || !last.environment().equals(environment)) {
      last = new Packed(rest, environment, pack(rest, environment, prefix));
    }
    return last.content();
  }

  private static Content pack(Invocation rest, Map<String, String> environment, String prefix) {
    environment.forEach(
        (name, value) -> {
          if (name.isEmpty() || name.contains("=") || hasNul(name) || hasNul(value)) {
            throw ApiErrors.invalid(
                prefix + "environment",
                ApiErrors.quote(name)
                    + " cannot be a variable. A name is not empty and has no \"=\", and"
                    + " neither name nor value has a NUL character.");
          }
        });
    Invocation invocation =
        rest.toBuilder()
            // Sorted, so that equal environments have equal hashes.
            .putAllEnvironment(new TreeMap<>(environment))
            // The job gets its own, and the submitter's must not be stored.
            .removeEnvironment(LaunchCredentials.TOKEN)
            .build();
    if (invocation.getSerializedSize() > MAX_INVOCATION_BYTES) {
      throw ApiErrors.invalid(
          prefix + "environment",
          "is %,d bytes with the arguments, and the limit is 1 MiB. Send fewer variables."
              .formatted(invocation.getSerializedSize()));
    }
    return Content.of(invocation.toByteString());
  }

  private static Invocation withoutEnvironment(SubmitJobRequest request, String prefix) {
    if (request.getUmask() < 0 || request.getUmask() > WIDEST_UMASK) {
      throw ApiErrors.invalid(prefix + "umask", "is out of range. Give 0 to 511 (octal 777).");
    }
    if (request.getArgsList().stream().anyMatch(Invocations::hasNul)) {
      throw ApiErrors.invalid(prefix + "args", "holds a NUL character, which no argument can.");
    }
    checkBytes(request, prefix);
    request
        .getSoftLimitsMap()
        .forEach(
            (name, amount) -> {
              if (ResourceLimit.named(name).isEmpty() || amount < ResourceLimit.UNLIMITED) {
                throw ApiErrors.invalid(
                    prefix + "softLimits",
                    "cannot set %s to %d. Give 0 or more, or -1 for no limit, to any of %s."
                        .formatted(
                            ApiErrors.quote(name),
                            amount,
                            ResourceLimit.names(EnumSet.allOf(ResourceLimit.class))));
              }
            });
    Invocation.Builder builder =
        Invocation.newBuilder()
            .addAllArgs(request.getArgsList())
            .addAllRawArgs(request.getRawArgsList())
            .addAllRawEnvironment(request.getRawEnvironmentList())
            .putAllSoftLimits(new TreeMap<>(request.getSoftLimitsMap()))
            .setMailType(request.getMailType())
            .setMailUser(request.getMailUser())
            .setProfileScale(request.getProfileScale())
            .setLoginEnvironment(!request.hasLoginEnvironment() || request.getLoginEnvironment())
            .setSubmitDir(
                Names.text(prefix + "submitDir", request.getSubmitDir(), Submission.MAX_PATH))
            .setSubmitHost(JobFields.text(prefix + "submitHost", request.getSubmitHost()))
            .setUmask(request.hasUmask() ? request.getUmask() : DEFAULT_UMASK);
    if (request.hasAppendOutput()) {
      builder.setAppendOutput(request.getAppendOutput());
    }
    if (request.hasSignal()) {
      builder.setWarning(
          SlurmNotation.read(prefix + "signal", () -> SignalSpec.parse(request.getSignal())));
    }
    return builder.build();
  }

  private static void checkBytes(SubmitJobRequest request, String prefix) {
    if (request.getRawArgsCount() > 0 && request.getArgsCount() > 0) {
      throw ApiErrors.invalid(prefix + "rawArgs", "cannot go with args. Send all in one of them.");
    }
    if (request.getRawArgsList().stream().anyMatch(word -> hasNul(word.toStringUtf8()))) {
      throw ApiErrors.invalid(prefix + "rawArgs", "holds a zero byte, which no argument can.");
    }
    for (ByteString bytes : request.getRawEnvironmentList()) {
      String entry = bytes.toStringUtf8();
      if (entry.indexOf('=') < 1
          || hasNul(entry)
          || entry.startsWith(LaunchCredentials.TOKEN + "=")) {
        throw ApiErrors.invalid(
            prefix + "rawEnvironment",
            "holds what cannot be a variable. Give NAME=value with no zero byte, and no token.");
      }
    }
  }

  private static boolean hasNul(String text) {
    return text.indexOf('\0') >= 0;
  }
}
