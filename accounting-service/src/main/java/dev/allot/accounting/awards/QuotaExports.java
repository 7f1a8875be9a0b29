package dev.allot.accounting.awards;

import com.google.api.HttpBody;
import com.google.common.base.Joiner;
import com.google.protobuf.ByteString;
import dev.allot.api.v1.AccountQuotas;
import dev.allot.api.v1.CloudQuota;
import dev.allot.api.v1.QuotaFormat;
import dev.allot.api.v1.StorageQuota;
import dev.allot.mapping.accounts.AwardFields;
import dev.allot.platform.errors.ApiErrors;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/**
 * Writes quotas as files for other systems. An ended quota is written as the smallest possible,
 * because those systems keep a quota that is left out, and a file system reads 0 as no limit. The
 * names and numbers have been validated, so none needs escaping.
 */
record QuotaExports(Quotas quotas) {
  private static final StorageQuota LEAST =
      StorageQuota.newBuilder().setBytes(1).setFiles(1).build();
  private static final int BLOCK_BYTES = 1024;
  private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9]([a-z0-9-]*[a-z0-9])?");

  HttpBody export(QuotaFormat format, String given) {
    String system = given.isEmpty() ? "" : AwardFields.name("fileSystem", given);
    return switch (format) {
      case QUOTA_FORMAT_CSV -> body("text/csv", csv(system));
      case QUOTA_FORMAT_SETQUOTA -> body("text/plain", setquota(system));
      case QUOTA_FORMAT_KUBERNETES -> body("application/yaml", kubernetes(system));
      case QUOTA_FORMAT_UNSPECIFIED, UNRECOGNIZED ->
          throw ApiErrors.invalid("format", "is missing. Use csv, setquota or kubernetes.");
    };
  }

  private String csv(String system) {
    StringBuilder text = new StringBuilder("account,file_system,bytes,files,state\n");
    for (PastQuota past : storage(system)) {
      boolean inForce = quotas.of(past.account()).containsStorage(past.fileSystem());
      StorageQuota quota = quota(past);
      text.append(
              Joiner.on(',')
                  .join(
                      past.account(),
                      past.fileSystem(),
                      quota.getBytes(),
                      quota.getFiles(),
                      inForce ? "active" : "ended"))
          .append('\n');
    }
    return text.toString();
  }

  private String setquota(String system) {
    if (system.isEmpty()) {
      throw ApiErrors.invalid(
          "fileSystem", "is missing. setquota takes one file system at a time, so name it.");
    }
    StringBuilder text = new StringBuilder();
    for (PastQuota past : storage(system)) {
      if (past.account().chars().allMatch(Character::isDigit)) {
        throw ApiErrors.precondition(
            "setquota would take the account %s for a group's number. Export CSV instead."
                .formatted(past.account()));
      }
      StorageQuota quota = quota(past);
      long blocks = Math.ceilDiv(quota.getBytes(), BLOCK_BYTES);
      text.append(
              Joiner.on(' ')
                  .join(past.account(), blocks, blocks, quota.getFiles(), quota.getFiles()))
          .append('\n');
    }
    return text.toString();
  }

  private String kubernetes(String system) {
    if (!system.isEmpty()) {
      throw ApiErrors.invalid("fileSystem", "has no effect on cloud quotas. Leave it out.");
    }
    Map<String, String> accounts = new HashMap<>();
    StringBuilder text = new StringBuilder();
    for (PastQuota past :
        quotas.held().stream().filter(one -> one.fileSystem().equals(PastQuota.CLOUD)).toList()) {
      String namespace = past.account().replaceAll("[_.]", "-");
      String other = accounts.put(namespace, past.account());
      if (other != null || !NAMESPACE.matcher(namespace).matches()) {
        throw ApiErrors.precondition(
            "The account %s would have the namespace %s, which is %s. Give its cloud award to another account."
                .formatted(
                    past.account(),
                    namespace,
                    other == null ? "not a valid name" : "also that of " + other));
      }
      text.append(
          """
          ---
          apiVersion: v1
          kind: ResourceQuota
          metadata:
            name: allot-award
            namespace: "%s"
          spec:
            hard:
          """
              .formatted(namespace));
      AccountQuotas all = quotas.of(past.account());
      CloudQuota cloud = all.getCloud();
      BiConsumer<String, String> limit =
          (resource, amount) -> {
            if (!all.hasCloud() || !amount.startsWith("0")) {
              text.append("    ").append(resource).append(": \"").append(amount).append("\"\n");
            }
          };
      limit.accept("requests.cpu", Long.toString(cloud.getVcpus()));
      limit.accept("requests.memory", cloud.getMemoryMib() + "Mi");
      limit.accept("requests.nvidia.com/gpu", Long.toString(cloud.getGpus()));
      limit.accept("requests.storage", Long.toString(cloud.getVolumeBytes()));
      limit.accept("pods", Long.toString(cloud.getInstances()));
    }
    return text.toString();
  }

  private List<PastQuota> storage(String system) {
    List<PastQuota> held =
        quotas.held().stream()
            .filter(
                one ->
                    system.isEmpty()
                        ? !one.fileSystem().equals(PastQuota.CLOUD)
                        : one.fileSystem().equals(system))
            .toList();
    if (held.isEmpty() && !system.isEmpty()) {
      throw ApiErrors.notFound(
          "No award up to that day names the file system " + ApiErrors.quote(system) + ".");
    }
    return held;
  }

  private StorageQuota quota(PastQuota past) {
    return quotas.of(past.account()).getStorageOrDefault(past.fileSystem(), LEAST);
  }

  private static HttpBody body(String type, String text) {
    return HttpBody.newBuilder()
        .setContentType(type + "; charset=utf-8")
        .setData(ByteString.copyFromUtf8(text))
        .build();
  }
}
