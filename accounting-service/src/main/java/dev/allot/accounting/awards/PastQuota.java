package dev.allot.accounting.awards;

import dev.allot.api.v1.Award;
import java.util.stream.Stream;

/** That an account has had a quota on a file system or, where that is empty, in the cloud. */
record PastQuota(String account, String fileSystem) {
  static final String CLOUD = "";

  static Stream<PastQuota> of(Award award) {
    return Stream.concat(
            award.getStorageMap().keySet().stream(),
            award.hasCloud() ? Stream.of(CLOUD) : Stream.empty())
        .map(system -> new PastQuota(award.getAccount(), system));
  }
}
