package dev.allot.nodes.drivers.kubernetes;

import dev.allot.api.internal.v1.Run;
import dev.allot.api.v1.User;
import io.fabric8.kubernetes.api.model.SecretBuilder;

/** The secret that records that a run was launched, and holds the files of its pods. */
final class RunSecret {
  static final String PASSWD = "passwd";

  private RunSecret() {}

  static SecretBuilder of(Run run) {
    User user = run.getLaunch().getUser();
    return new SecretBuilder()
        .withNewMetadata()
        .withName(JobNamespace.name(run.getId()))
        .withLabels(JobNamespace.labels(run.getId()))
        .addToAnnotations(JobNamespace.HEAD, run.getShares(0).getNode())
        .endMetadata()
        .withImmutable(true)
        .addToStringData(
            PASSWD,
            """
            root:x:0:0::/root:/bin/sh
            %s:x:%d:%d::%s:/bin/sh
            nobody:x:65534:65534::/:/bin/false
            """
                .formatted(user.getName(), user.getUid(), gid(user), home(user)));
  }

  static long gid(User user) {
    return user.getGid() == 0 ? user.getUid() : user.getGid();
  }

  static String home(User user) {
    return "/home/" + user.getName();
  }
}
