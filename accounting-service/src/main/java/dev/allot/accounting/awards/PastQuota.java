package dev.allot.accounting.awards;

import dev.allot.api.v1.Award;
import java.util.stream.Stream;

/**
 * Notes that an account has or once had a quota on a file system. The empty name means the cloud.
 */
record PastQuota(String account, String fileSystem) {
  static final String CLOUD = "";

  static Stream<PastQuota> of(Award award) {
    return Stream.concat(
            award.getStorageMap().keySet().stream(),
            award.hasCloud() ? Stream.of(CLOUD) : Stream.empty())
        .map(system -> new PastQuota(award.getAccount(), system));
  }
}
